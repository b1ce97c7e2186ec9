"""Offsets to lines and columns."""

import re
import sys
from bisect import bisect_right
from itertools import accumulate, count
from operator import add

# Only these end a line, in editors and in YAML 1.2. `str.splitlines` knows seven more.
_LINE_BREAK = re.compile(r"\n|\r(?!\n)")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_INDENT = re.compile(r"[ \t]*")


class LineIndex:
    """Lines and columns count from 0, and columns count characters."""

    def __init__(self, text: str) -> None:
        self._text = text
        lines = text.split("\n") if text.count("\r") == text.count("\r\n") else _LINE_BREAK.split(text)
        self._starts: list[int] = list(map(add, accumulate(map(len, lines[:-1]), initial=0), count()))

    def locate(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset) - 1
        return line, offset - self._starts[line]

    def offset(self, line: int, column: int) -> int:
        return self._starts[line] + column

    def __len__(self) -> int:
        return len(self._starts)

    def line(self, number: int) -> str:
        start = self._starts[number]
        return self._text[start : line_end(self._text, start)]


def skip(pattern: re.Pattern[str], text: str, offset: int) -> int:
    """The offset after what `pattern` matches there, if anything."""
    match = pattern.match(text, offset)
    return match.end() if match else offset


def line_start(text: str, offset: int) -> int:
    after_feed = text.rfind("\n", 0, offset) + 1
    return text.rfind("\r", after_feed, offset) + 1 or after_feed


def line_end(text: str, offset: int, limit: int = sys.maxsize) -> int:
    """A limit spares a pass over the rest of a minified file."""
    match = _REST_OF_LINE.match(text, offset, limit)
    return match.end() if match else offset


def starts_line(text: str, offset: int) -> bool:
    return not text[line_start(text, offset) : offset].strip()


def indentation(text: str, offset: int) -> str:
    """Of the line that holds `offset`."""
    start = line_start(text, offset)
    return text[start : skip(_INDENT, text, start)]


def indent_at(text: str, offset: int) -> int:
    return len(indentation(text, offset))
