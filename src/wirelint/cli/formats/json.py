"""One array, with a finding on each line."""

import json

from wirelint.cli.formats import Run


def render(run: Run) -> str:
    entries = ",\n".join(json.dumps(finding.to_json()) for finding in run.findings())
    return f"[\n{entries}\n]\n" if entries else "[]\n"
