"""Findings as the protocol's diagnostics."""

import os

from lsprotocol import types
from pygls.uris import from_fs_path

from wirelint import Finding, SetupError
from wirelint.rules import RULES
from wirelint_server.snapshot import Snapshot

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Hint,
}
_TAGS = {"unnecessary": types.DiagnosticTag.Unnecessary, "deprecated": types.DiagnosticTag.Deprecated}
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


def to_diagnostic(finding: Finding, snapshot: Snapshot) -> types.Diagnostic:
    tag, columns, span_of = RULES[finding.rule].tag, snapshot.columns, snapshot.report.span_of
    related = [
        types.DiagnosticRelatedInformation(types.Location(snapshot.uri, columns.range(span_of(each))), each.message)
        for each in finding.related
    ]
    return types.Diagnostic(
        range=columns.range(span_of(finding)),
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
