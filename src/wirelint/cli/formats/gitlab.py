"""GitLab's Code Quality report."""

import json

from wirelint.cli.formats import Run, repository_path

_SEVERITIES = {"error": "major", "warning": "minor", "hint": "info"}


def render(run: Run) -> str:
    issues = [
        {
            "description": finding.message,
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[finding.severity],
            "location": {
                "path": repository_path(finding.path),
                "lines": {"begin": finding.start.line, "end": finding.end.line},
            },
        }
        for finding, fingerprint in run.fingerprinted()
    ]
    return json.dumps(issues, indent=2) + "\n"
