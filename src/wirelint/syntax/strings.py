"""From a part of a decoded string back to its text, through quotes, escapes and folding.

Folding only ever changes white space. So the n-th visible character of the value is the n-th visible
token of the text, in JSON and in all five of YAML's scalar styles.
"""

import re
from bisect import bisect_right
from functools import lru_cache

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
        style = written[start : start + 1]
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


# One string often has many findings or hints, which are asked for one after another.
_tokens_of = lru_cache(maxsize=1)(_Tokens)


def _count_visible(text: str) -> int:
    return len(text) - sum(map(text.count, _BLANKS))
