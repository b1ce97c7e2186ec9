"""YAML's block scalars. They have no closing mark, so what comes to stand after one may become part of it."""

import re
from collections.abc import Iterator

from wirelint.syntax.changes import Edit
from wirelint.syntax.comments import scalars_of
from wirelint.syntax.lines import line_end, skip

_KEEPS_BLANK_LINES = re.compile(r"[|>]\d?\+")
# libyaml allows a tab on a blank line only after a plain scalar, so such lines go with that scalar.
TABBED_LINES = re.compile(r"[ \t\r\n]*[\r\n] *+\t[ \t]*+(?![^\r\n])")
# From the end of a line: the blank lines after it, and the indentation of a comment after those.
_AFTER_LINE = re.compile(r"(?:\r\n?|\n)?(?P<blank>(?:[ \t]*(?:[\r\n]|\Z))*)(?:(?P<indent>[ \t]*)#)?")


def end_of_value(text: str, start: int, end: int) -> int:
    """After its last visible character, or after the last blank line that may be part of a block scalar's text."""
    visible_end = start + len(text[start:end].rstrip(" \t\r\n"))
    if text[line_end(text, visible_end) : end].strip("\r\n") or _KEEPS_BLANK_LINES.search(text, start, visible_end):
        return max(visible_end, end - (2 if text.endswith("\r\n", 0, end) else text[end - 1] in "\r\n"))
    return skip(TABBED_LINES, text, visible_end)


def final_break_matters(text: str) -> bool:
    """Whether a line break at the end of the text would be added to a block scalar."""
    without, with_it = ([value for _, value in scalars_of(each)[-1:]] for each in (text, text + "\n"))
    return without != with_it


def keeping_apart(text: str, before: str, offset: int, indent: str) -> Iterator[Edit]:
    """What follows the line that ends at `offset` is to follow `before`, which ends in a block scalar."""
    after = _AFTER_LINE.match(text, offset)
    assert after
    if after["blank"].strip("\r\n") or _KEEPS_BLANK_LINES.search(before):
        yield Edit(*after.span("blank"), "")
    if len(after["indent"] or "") > len(indent):
        yield Edit(*after.span("indent"), indent)
