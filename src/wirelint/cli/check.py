"""`wirelint check`."""

import json
import os
import sys
from argparse import Namespace
from collections import Counter

from wirelint.api import selection
from wirelint.cli.inputs import STDIN, Input, Linter
from wirelint.fixes import with_fixes
from wirelint.model.findings import SEVERITIES, Finding
from wirelint.project.disk import SetupError
from wirelint.report import Report
from wirelint.wording import count, join_words, printable, quote_all


class Tally:
    def __init__(self) -> None:
        self.files = 0
        self.mended = 0
        self.findings: list[Finding] = []
        self.unchecked_types: Counter[str] = Counter()

    def add(self, report: Report, findings: list[Finding]) -> None:
        self.files += bool(report.dialect or findings)
        self.findings += findings
        self.unchecked_types.update(
            node.type for facts in report.facts for node in facts.workflow.nodes() if node.is_unchecked
        )

    def summary(self, *, is_preview: bool) -> str:
        severities = Counter(finding.severity for finding in self.findings)
        found = [count(severities[severity], severity) for severity in SEVERITIES if severities[severity]]
        outcome = join_words(found) if found else "no findings" if self.files else "no workflow was found"
        text = f"Checked {count(self.files, 'file')}: {outcome}."
        if self.mended:
            text += f" {'Would fix' if is_preview else 'Fixed'} {self.mended}{' more' if self.findings else ''}."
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
    is_json, is_fixing = arguments.output_format == "json", arguments.fix or arguments.diff
    # Standard output may be taken: by a diff, or by the fixed text of standard input.
    stream = sys.stderr if arguments.diff or (arguments.fix and STDIN in arguments.paths) else sys.stdout
    for path, is_named in linter.files(arguments.paths or [os.curdir]):
        original = linter.lint(path, is_named=is_named)
        report = _fixed(original, arguments, tally) if is_fixing else original.report
        tally.add(report, findings := with_fixes(report) if is_json else report.findings)
        if findings and not is_json and not arguments.diff:
            from wirelint.cli.excerpts import render

            stream.write(render(report, findings, is_concise=arguments.output_format == "concise"))
    if is_json and not arguments.diff:
        entries = ",\n".join(json.dumps(finding.to_json()) for finding in tally.findings)
        print(f"[\n{entries}\n]" if entries else "[]", file=stream)
    for note in linter.workspace.notes:
        print("note:", printable(note), file=sys.stderr)
    print(tally.summary(is_preview=arguments.diff), file=sys.stderr if is_json else stream)
    if arguments.diff and tally.mended:
        return int(not arguments.exit_zero)
    failing = SEVERITIES[: SEVERITIES.index(arguments.fail_on) + 1]
    return int(not arguments.exit_zero and any(finding.severity in failing for finding in tally.findings))


def _fixed(original: Input, arguments: Namespace, tally: Tally) -> Report:
    from wirelint.cli.saving import diff, save
    from wirelint.fixes.applying import fix_all

    fixed = fix_all(original.report, unsafe=arguments.unsafe_fixes)
    tally.mended += fixed.mended
    if arguments.diff:
        sys.stdout.write(diff(original, fixed.report.source.text))
    else:
        save(original, fixed.report.source.text)
    return fixed.report
