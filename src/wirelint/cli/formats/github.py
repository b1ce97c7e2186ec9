"""GitHub Actions' workflow commands, which become annotations."""

from wirelint.cli.formats import Run, repository_path
from wirelint.cli.formats.concise import with_related
from wirelint.model.findings import Finding
from wirelint.wording import printable

_COMMANDS = {"error": "error", "warning": "warning", "hint": "notice"}
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def render(run: Run) -> str:
    return "".join(map(_command, run.findings()))


def _command(finding: Finding) -> str:
    properties: dict[str, object] = {
        "title": f"wirelint ({finding.rule})",
        "file": printable(repository_path(finding.path)),
        "line": finding.start.line,
        "endLine": finding.end.line,
    }
    if finding.start.line == finding.end.line:  # GitHub takes columns only within one line.
        properties |= {"col": finding.start.column, "endColumn": finding.end.column}
    listed = ",".join(f"{name}={str(value).translate(_PROPERTY)}" for name, value in properties.items())
    # The job's log shows the message alone, so that repeats the place.
    message = with_related(finding)
    return f"::{_COMMANDS[finding.severity]} {listed}::{message.translate(_DATA)}\n"
