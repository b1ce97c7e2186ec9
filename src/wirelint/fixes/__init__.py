"""From findings to repairs, and from repairs to verified text. It knows no dialect."""

from wirelint.model.findings import Finding
from wirelint.report import Report


def with_fixes(report: Report) -> list[Finding]:
    """A report's findings, each with its fixes. A clean file costs no import."""
    if not report.findings:
        return []
    from wirelint.fixes.listing import Fixer

    return Fixer(report).findings()
