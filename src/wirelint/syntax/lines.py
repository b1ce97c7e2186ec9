"""Offsets to lines and columns."""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

# Only LF, CRLF and CR end a line, in editors and in YAML 1.2. `str.splitlines` knows seven more.
_LONE_RETURN = re.compile(r"\r(?!\n)")
_BLOCK = 512
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_INDENT = re.compile(r"[ \t]*")


class LineIndex:
    """Lines and columns count from 0, and columns count characters.

    Most texts are asked about a few places only, so line ends are counted by the block and not listed.
    """

    def __init__(self, text: str) -> None:
        self._text = text = _LONE_RETURN.sub("\n", text) if "\r" in text else text
        counts = (text.count("\n", start, start + _BLOCK) for start in range(0, len(text), _BLOCK))
        self._lines_before = list(accumulate(counts, initial=0))
        self._starts = {0: 0}

    def locate(self, offset: int) -> tuple[int, int]:
        block = offset // _BLOCK
        line = self._lines_before[block] + self._text.count("\n", block * _BLOCK, offset)
        return line, offset - self.offset(line, 0)

    def offset(self, line: int, column: int) -> int:
        if line not in self._starts:
            block = bisect_left(self._lines_before, line) - 1
            piece = self._text[block * _BLOCK : (block + 1) * _BLOCK]
            rest = piece.split("\n", line - self._lines_before[block])[-1]
            self._starts[line] = block * _BLOCK + len(piece) - len(rest)
        return self._starts[line] + column

    def __len__(self) -> int:
        return self._lines_before[-1] + 1

    def line(self, number: int) -> str:
        start = self.offset(number, 0)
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


def blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Spaces in place of the spans, which are in order. Every line and offset is kept."""
    parts: list[str] = []
    done = 0
    for start, end in spans:
        parts += text[done:start], re.sub(r"[^\r\n]", " ", text[start:end])
        done = end
    return "".join(parts) + text[done:]
