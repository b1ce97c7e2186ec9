"""Findings as the protocol's diagnostics. This is the one place where columns change their unit."""

import os
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import from_fs_path

from wirelint import Finding, Position, Related, SetupError
from wirelint.rules import RULES
from wirelint.syntax.lines import LineIndex

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Hint,
}
_TAGS = {"unnecessary": types.DiagnosticTag.Unnecessary, "deprecated": types.DiagnosticTag.Deprecated}
# The codec for each position encoding, and its bytes to a unit.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


class Columns(NamedTuple):
    """Positions in one text, in the unit that the client counts in."""

    lines: LineIndex
    encoding: str
    has_byte_order_mark: bool

    def range_of(self, located: Finding | Related) -> types.Range:
        return types.Range(self._position(located.start), self._position(located.end))

    def _position(self, position: Position) -> types.Position:
        before = self.lines.line(position.line - 1)[: position.column - 1]
        if self.has_byte_order_mark and position.line == 1:
            before = "\ufeff" + before
        codec, unit = _CODECS[self.encoding]
        return types.Position(position.line - 1, len(before.encode(codec)) // unit)


def to_diagnostic(finding: Finding, uri: str, columns: Columns) -> types.Diagnostic:
    tag = RULES[finding.rule].tag
    related = [
        types.DiagnosticRelatedInformation(types.Location(uri, columns.range_of(each)), each.message)
        for each in finding.related
    ]
    return types.Diagnostic(
        range=columns.range_of(finding),
        message=finding.message,
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source="wirelint",
        tags=[_TAGS[tag]] if tag else None,
        related_information=related or None,
    )


def setup_diagnostic(error: SetupError) -> types.Diagnostic:
    """Shown at the top of each workflow that a broken catalog or settings file affects."""
    related = []
    for finding in error.findings:
        line = types.Range(types.Position(finding.start.line - 1, 0), types.Position(finding.start.line, 0))
        location = types.Location(from_fs_path(os.path.abspath(finding.path)) or "", line)
        related.append(types.DiagnosticRelatedInformation(location, finding.message))
    return types.Diagnostic(
        range=_TOP,
        message=f"{error}\nUntil that is mended, this file is checked without catalogs or settings.",
        severity=types.DiagnosticSeverity.Error,
        source="wirelint",
        related_information=related or None,
    )
