"""Findings for people: the source, with the cause marked."""

import os
import sys
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from wirelint.model.findings import Finding, Position, Related
from wirelint.report import Report
from wirelint.wording import printable

_STYLES = {"error": "1;31", "warning": "1;33", "hint": "1;36", "frame": "34", "strong": "1"}
_WIDEST_LINE, _LEAD = 140, 50


class _Mark(NamedTuple):
    start: Position
    end: Position
    sign: str
    style: str
    note: str


def render(report: Report, findings: list[Finding], *, is_concise: bool) -> str:
    painter = Painter(sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb")
    if is_concise:
        from wirelint.cli.formats import concise

        return "".join(concise.line(each, painter) + "\n" for each in findings)
    return "".join("\n".join(painter.excerpt(report, each)) + "\n\n" for each in findings)


def place(located: Finding | Related) -> str:
    # At the start of a line, GitHub Actions would take `::` for a command.
    path = f"./{located.path}" if located.path.lstrip().startswith("::") else located.path
    return f"{printable(path)}:{located.start.line}:{located.start.column}"


class Painter(NamedTuple):
    has_colour: bool

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.has_colour else text

    def heading(self, finding: Finding) -> str:
        return self.paint(f"{finding.severity}[{finding.rule}]", finding.severity)

    def excerpt(self, report: Report, finding: Finding) -> Iterator[str]:
        marks = [_Mark(each.start, each.end, "-", "frame", each.message) for each in finding.related]
        marks = sorted([*marks, _Mark(finding.start, finding.end, "^", finding.severity, "")])
        margin = " " * len(str(marks[-1].start.line))
        yield f"{self.heading(finding)}: {self.paint(finding.summary, 'strong')}"
        yield f"{margin} {self.paint('┌─', 'frame')} {place(finding)}"
        for (number, shift), group in groupby(marks, lambda mark: (mark.start.line, _shift(report, mark))):
            line = report.lines.line(number - 1)
            if not line:
                continue
            lead = "…" if shift else ""
            shown = line[shift : shift + _WIDEST_LINE]
            tail = "…" if shift + _WIDEST_LINE < len(line) else ""
            yield f"{self.paint(f'{number:>{len(margin)}} │', 'frame')} {lead}{_visible(shown)}{tail}"
            for mark in group:
                start = mark.start.column - 1 - shift
                end = mark.end.column - 1 - shift if mark.end.line == number else len(shown)
                underline = f"{mark.sign * max(_width(shown[start:end]), 1)} {mark.note}".rstrip()
                gap = " " * _width(lead + shown[:start])
                yield f"{margin} {self.paint('│', 'frame')} {gap}{self.paint(underline, mark.style)}"
        if finding.advice:
            yield f"{margin} {self.paint('=', 'frame')} fix: {finding.advice}"


def _shift(report: Report, mark: _Mark) -> int:
    """Where the excerpt of a long line starts, so that the mark is in view."""
    is_far = mark.start.column > _WIDEST_LINE - _LEAD and len(report.lines.line(mark.start.line - 1)) > _WIDEST_LINE
    return mark.start.column - _LEAD if is_far else 0


def _visible(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in _visible(text)
    )
