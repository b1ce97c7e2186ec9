"""From a part of a decoded string back to its text, through quotes, escapes and folding.

Folding only ever changes white space. So the n-th visible character of the value is the n-th visible
token of the text, in JSON and in all five of YAML's scalar styles.
"""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from wirelint.syntax.lines import line_end, skip

_BLANKS = " \t\r\n"
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")
_ESCAPED_BLANK = re.compile(r"\\(?:[ntr \t\r\n]|(?:x|u00|U000000)(?:20|0[9aAdD]))")
# An escape, which is one character, or else the group: a run of characters that stand for themselves.
_DOUBLE_QUOTED = re.compile(
    r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\(?:x..|u....|U........|.)|([^\\ \t\r\n]+|\\)",
    re.DOTALL,
)
_SINGLE_QUOTED = re.compile(r"''|([^' \t\r\n]+|')")
_UNQUOTED = re.compile(r"([^ \t\r\n]+)")


def span_within(text: str, start: int, end: int, value: object, part: tuple[int, int]) -> tuple[int, int]:
    """Where `value[part]` stands in `text[start:end]`; the whole scalar if it is written elsewhere."""
    if not isinstance(value, str) or text.startswith("*", start):
        return start, end
    tokens = _tokens_of(text[start:end])
    first, last = _count_visible(value[: part[0]]), _count_visible(value[: part[1]])
    if tokens.count != _count_visible(value) or not tokens.count:
        return start, end
    first = min(first, tokens.count - 1)
    return start + tokens.span(first)[0], start + tokens.span(max(first, last - 1))[1]


def exact_span(text: str, start: int, end: int, value: str, part: tuple[int, int]) -> tuple[int, int] | None:
    """The text that can be replaced to change `value[part]` and nothing else, if there is such text."""
    inner = value[part[0] : part[1]]
    is_exact = inner and inner == inner.strip(_BLANKS) and _tokens_of(text[start:end]).count == _count_visible(value)
    return span_within(text, start, end, value, part) if is_exact else None


class _Tokens:
    """The visible characters of a written scalar, kept in runs, since a string may be megabytes long."""

    def __init__(self, written: str) -> None:
        start, end = skip(_PROPERTIES, written, 0), len(written)
        self.style = style = written[start : start + 1]
        if style in ('"', "'"):
            matches = (_DOUBLE_QUOTED if style == '"' else _SINGLE_QUOTED).finditer(written, start + 1, end - 1)
        else:
            matches = _UNQUOTED.finditer(written, line_end(written, start) if style in ("|", ">") else start)
        self.count = 0
        # For each run: how many characters come before it, where it starts, and how long its first is written.
        self._runs: list[tuple[int, int, int]] = []
        for match in matches:
            if match[1] or not _ESCAPED_BLANK.fullmatch(match[0]):
                self._runs.append((self.count, match.start(), 1 if match[1] else len(match[0])))
                self.count += len(match[1]) if match[1] else 1

    def span(self, position: int) -> tuple[int, int]:
        before, start, width = self._runs[bisect_right(self._runs, position, key=lambda run: run[0]) - 1]
        return start + position - before, start + position - before + width


class Alignment:
    """From offsets in a string's value to offsets in the text, for a string that is asked about often."""

    def __init__(self, tokens: _Tokens, base: int, value: str) -> None:
        # Its first character: a quote, `|`, `>`, or any other if it is plain.
        self.style = tokens.style
        self._tokens = tokens
        self._base = base
        self._value = value
        self._runs = [(0, 0), *(match.span() for match in _UNQUOTED.finditer(value))]
        self._counts = list(accumulate((end - start for start, end in self._runs), initial=0))

    def start(self, offset: int) -> int:
        """Of the first visible character from the offset on."""
        count = self._count_before(offset)
        return self._base + self._tokens.span(count)[0] if count < self._tokens.count else self.end(offset)

    def end(self, offset: int) -> int:
        """Of the last visible character before the offset."""
        count = self._count_before(offset)
        return self._base + self._tokens.span(count - 1)[1] if count else self.start(offset)

    def exact(self, start: int, end: int) -> tuple[int, int] | None:
        """The text of `value[start:end]`. An offset has a certain place only beside a visible character."""
        before_start, after_start, before_end, after_end = (
            index >= 0 and self._value[index : index + 1] not in _BLANKS for index in (start - 1, start, end - 1, end)
        )
        if not (before_start or after_start) or not (before_end or after_end):
            return None
        last = self.end(end) if before_end else self.start(end)
        return last if start == end else self.start(start) if after_start else self.end(start), last

    def _count_before(self, offset: int) -> int:
        index = bisect_right(self._runs, offset, key=lambda run: run[0]) - 1
        start, end = self._runs[index]
        return self._counts[index] + min(offset, end) - start


def aligned(text: str, start: int, end: int, value: str) -> Alignment | None:
    """None if the value is blank, or is not what `text[start:end]` spells."""
    tokens = _Tokens(text[start:end])
    return Alignment(tokens, start, value) if 0 < tokens.count == _count_visible(value) else None


# One string often has many findings or hints, which are asked for one after another.
_tokens_of = lru_cache(maxsize=1)(_Tokens)


def _count_visible(text: str) -> int:
    return len(text) - sum(map(text.count, _BLANKS))
