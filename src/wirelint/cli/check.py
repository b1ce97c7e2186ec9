"""`wirelint check`."""

import json
import os
import sys
from argparse import Namespace
from collections import Counter

from wirelint.api import selection
from wirelint.cli.inputs import Linter
from wirelint.engine import Report
from wirelint.model.findings import SEVERITIES, Finding
from wirelint.project.disk import SetupError
from wirelint.wording import count, join_words, printable, quote_all


class Tally:
    def __init__(self) -> None:
        self.files = 0
        self.findings: list[Finding] = []
        self.unchecked_types: Counter[str] = Counter()

    def add(self, report: Report, findings: list[Finding]) -> None:
        self.files += bool(report.dialect or findings)
        self.findings += findings
        self.unchecked_types.update(
            node.type for facts in report.facts for node in facts.workflow.nodes() if node.is_unchecked
        )

    def summary(self) -> str:
        severities = Counter(finding.severity for finding in self.findings)
        found = [count(severities[severity], severity) for severity in SEVERITIES if severities[severity]]
        outcome = join_words(found) if found else "no findings" if self.files else "no workflow was found"
        text = f"Checked {count(self.files, 'file')}: {outcome}."
        if unchecked := self.unchecked_types.total():
            types = [name for name, _ in self.unchecked_types.most_common() if name]
            text += f"\n{count(unchecked, 'node')} could not be checked for want of an interface"
            text += f" ({quote_all(types)})." if types else "."
            text += " Describe node types in wirelint.catalog.yaml, or pass --catalog."
        return text


def run(arguments: Namespace) -> int:
    try:
        levels = selection(arguments.select, arguments.ignore)
    except ValueError as error:
        raise SetupError(str(error)) from None
    linter, tally = Linter(arguments, levels), Tally()
    for path, is_named in linter.files(arguments.paths or [os.curdir]):
        report = linter.lint(path, is_named=is_named)
        tally.add(report, findings := report.findings)
        if findings and arguments.output_format != "json":
            from wirelint.cli.excerpts import render

            sys.stdout.write(render(report, findings, is_concise=arguments.output_format == "concise"))
    is_json = arguments.output_format == "json"
    if is_json:
        entries = ",\n".join(json.dumps(finding.to_json()) for finding in tally.findings)
        print(f"[\n{entries}\n]" if entries else "[]")
    for note in linter.workspace.notes:
        print("note:", printable(note), file=sys.stderr)
    print(tally.summary(), file=sys.stderr if is_json else sys.stdout)
    failing = SEVERITIES[: SEVERITIES.index(arguments.fail_on) + 1]
    return int(not arguments.exit_zero and any(finding.severity in failing for finding in tally.findings))
