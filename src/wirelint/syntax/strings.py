"""From a part of a decoded string back to its text, through quotes, escapes and folding.

Folding only ever changes white space. So the n-th visible character of the value is the n-th visible
token of the text, in JSON and in all five of YAML's scalar styles.
"""

import re

from wirelint.syntax.lines import line_end, skip

_BLANKS = " \t\r\n"
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)*")
_ESCAPED_BLANK = re.compile(r"\\(?:[ntr \t\r\n]|(?:x|u00|U000000)(?:20|0[9aAdD]))")
_DOUBLE_QUOTED = re.compile(
    r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\(?:x..|u....|U........|.)|[^ \t\r\n]",
    re.DOTALL,
)
_SINGLE_QUOTED = re.compile(r"''|[^ \t\r\n]")
_UNQUOTED = re.compile(r"[^ \t\r\n]")


def span_within(text: str, start: int, end: int, value: object, part: tuple[int, int]) -> tuple[int, int]:
    """Where `value[part]` stands in `text[start:end]`; the whole scalar if it is written elsewhere."""
    if not isinstance(value, str) or text.startswith("*", start):
        return start, end
    tokens = _visible_tokens(text, start, end)
    first, last = _count_visible(value[: part[0]]), _count_visible(value[: part[1]])
    if len(tokens) != _count_visible(value) or not tokens:
        return start, end
    if first >= last:
        return tokens[min(first, len(tokens) - 1)]
    return tokens[first][0], tokens[last - 1][1]


def exact_span(text: str, start: int, end: int, value: str, part: tuple[int, int]) -> tuple[int, int] | None:
    """The text that can be replaced to change `value[part]` and nothing else, if there is such text."""
    inner = value[part[0] : part[1]]
    is_exact = (
        inner and inner == inner.strip(_BLANKS) and len(_visible_tokens(text, start, end)) == _count_visible(value)
    )
    return span_within(text, start, end, value, part) if is_exact else None


def _visible_tokens(text: str, start: int, end: int) -> list[tuple[int, int]]:
    start = skip(_PROPERTIES, text, start)
    style = text[start : start + 1]
    if style == '"':
        matches = _DOUBLE_QUOTED.finditer(text, start + 1, end - 1)
        return [match.span() for match in matches if not _ESCAPED_BLANK.fullmatch(match[0])]
    if style == "'":
        return [match.span() for match in _SINGLE_QUOTED.finditer(text, start + 1, end - 1)]
    if style in ("|", ">"):
        start = line_end(text, start)
    return [match.span() for match in _UNQUOTED.finditer(text, start, end)]


def _count_visible(text: str) -> int:
    return len(text) - sum(map(text.count, _BLANKS))
