"""`wirelint check`."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from wirelint.api import selection
from wirelint.cli.inputs import STDIN, Input, Linter
from wirelint.engine import internal_error
from wirelint.fixes import with_fixes
from wirelint.model.findings import SEVERITIES, Finding
from wirelint.project.disk import SetupError
from wirelint.report import ALWAYS_ON, Report
from wirelint.wording import count, join_words, printable, quote_all

if TYPE_CHECKING:
    from wirelint.project.baseline import Baseline
    from wirelint.suppression.owners import Identity

_FOR_PEOPLE = ("text", "concise")
_WITH_FIXES = ("json", "sarif")
_WITH_FINGERPRINTS = ("sarif", "gitlab")


class Outcome(NamedTuple):
    """All that the command keeps of one file. It may come from another process."""

    path: str
    # What the summary calls it. Empty if it was passed over.
    kind: str
    notes: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    identities: Sequence["Identity"] = ()
    # Its findings for people, or its diff.
    shown: str = ""
    # Where it was read from, and its content before and after `--fix`.
    rewrite: tuple[str, bytes, bytes] | None = None
    # What `--write-baseline` records of it.
    recorded: Sequence["Identity"] = ()
    unchecked_types: Sequence[str] = ()
    mended: int = 0
    mendable: int = 0
    baselined: int = 0
    gone_from_baseline: int = 0


class Checker:
    """The work on one file. It writes nothing, so any process can do it."""

    def __init__(self, arguments: Namespace) -> None:
        try:
            self.skipped_rules = selection(arguments.select, arguments.ignore)
        except ValueError as error:
            raise SetupError(str(error)) from None
        self.linter = Linter(arguments, self.skipped_rules)
        self.arguments = arguments
        self.baseline: Baseline | None = None
        if (path := arguments.baseline if arguments.write_baseline is None else arguments.write_baseline) is not None:
            from wirelint.project import baseline

            self.baseline = baseline.Baseline(path, may_be_new=bool(arguments.write_baseline))

    def __reduce__(self) -> tuple[type["Checker"], tuple[Namespace]]:
        """A worker that is not forked reads the catalogs for itself."""
        return Checker, (self.arguments,)

    def __call__(self, file: tuple[str, bool]) -> Outcome:
        original = self.linter.lint(file[0], is_named=file[1])
        report = original.report
        outcome = Outcome(report.path, report.kind or ("file" if report.dialect or report.findings else ""))
        if outcome.kind or original.path == STDIN:
            try:
                outcome = self._worked_out(original, outcome)
            except SetupError:
                raise
            except Exception as error:  # As in the analysis, a bug in a fix is confined to its file.
                report.add_problems([internal_error(error)])
                outcome = self._bare(original, outcome)
        return outcome._replace(notes=tuple(self.linter.workspace.notes))

    def _worked_out(self, original: Input, outcome: Outcome) -> Outcome:
        arguments, report = self.arguments, original.report
        if arguments.fix or arguments.diff:
            report, outcome = self._fixed(original, outcome)
        unchecked = [node.type for facts in report.facts for node in facts.workflow.nodes() if node.is_unchecked]
        findings, gone = self._sift(report)
        outcome = outcome._replace(
            unchecked_types=unchecked, baselined=len(report.findings) - len(findings), gone_from_baseline=gone
        )
        if arguments.write_baseline and findings:
            recordable = [finding for finding in findings if finding.rule not in ALWAYS_ON]
            outcome = outcome._replace(recorded=_identities(report, recordable))
            findings = [finding for finding in findings if finding.rule in ALWAYS_ON]
        if not findings or arguments.diff:
            return outcome._replace(findings=findings)
        # Importing the fixes only to count them would slow the check of a single file, which someone waits for.
        if not arguments.fix and arguments.paths != [original.path]:
            from wirelint.fixes.applying import automatic

            outcome = outcome._replace(mendable=len(automatic(report, findings, arguments.unsafe_fixes)))
        if arguments.output_format in _WITH_FINGERPRINTS:
            outcome = outcome._replace(identities=_identities(report, findings))
        if arguments.output_format in _WITH_FIXES:
            findings = list(map(dict(zip(report.findings, with_fixes(report), strict=True)).__getitem__, findings))
        return outcome._replace(findings=findings, shown=self._rendered(report, findings))

    def _bare(self, original: Input, outcome: Outcome) -> Outcome:
        """With nothing fixed, and nothing asked of the dialect."""
        from wirelint.suppression.owners import Identity

        findings = original.report.findings
        return outcome._replace(
            findings=findings,
            identities=[Identity(finding.rule, "", finding.summary) for finding in findings],
            shown="" if self.arguments.diff else self._rendered(original.report, findings),
            rewrite=(original.path, original.content, original.content) if self.arguments.fix else None,
        )

    def _sift(self, report: Report) -> tuple[list[Finding], int]:
        return self.baseline.sift(report) if self.baseline and self.arguments.baseline else (report.findings, 0)

    def _fixed(self, original: Input, outcome: Outcome) -> tuple[Report, Outcome]:
        from wirelint.cli.saving import content_for, diff
        from wirelint.fixes.applying import fix_all

        fixed = fix_all(original.report, unsafe=self.arguments.unsafe_fixes, wanted=lambda each: self._sift(each)[0])
        outcome, text = outcome._replace(mended=fixed.mended), fixed.report.source.text
        if self.arguments.diff:
            outcome = outcome._replace(shown=diff(original, text) if fixed.mended else "")
        elif fixed.mended or original.path == STDIN:
            outcome = outcome._replace(rewrite=(original.path, original.content, content_for(original, text)))
        return fixed.report, outcome

    def _rendered(self, report: Report, findings: list[Finding]) -> str:
        if self.arguments.output_format not in _FOR_PEOPLE:
            return ""
        from wirelint.cli.excerpts import render

        return render(report, findings, is_concise=self.arguments.output_format == "concise")


def _identities(report: Report, findings: list[Finding]) -> list["Identity"]:
    from wirelint.suppression.owners import identities

    return list(map(identities(report).__getitem__, findings))


def run(arguments: Namespace) -> int:
    if arguments.diff and arguments.write_baseline:
        raise SetupError("--diff changes nothing, so it cannot go with --write-baseline; leave one of them out")
    checker = Checker(arguments)
    files = list(checker.linter.files(arguments.paths or [os.curdir], only_workflows=arguments.only_workflows))
    output = _Output(arguments)
    if len(files) == 1:
        output.take(checker(files[0]))
    else:
        _check_many(checker, files, output)
    if checker.baseline and arguments.write_baseline:
        checker.baseline.write({outcome.path: outcome.recorded for outcome in output.outcomes}, checker.skipped_rules)
    return output.finish()


def _check_many(checker: Checker, files: list[tuple[str, bool]], output: "_Output") -> None:
    from contextlib import closing

    from wirelint.cli.parallel import in_order
    from wirelint.cli.progress import Progress

    # Only this process has standard input.
    workers = 1 if STDIN in checker.arguments.paths else checker.arguments.jobs
    with Progress(len(files), "file") as progress, closing(in_order(checker, files, workers)) as outcomes:
        for outcome in outcomes:
            if outcome.shown:
                with progress.hidden():
                    output.take(outcome)
            else:
                output.take(outcome)
            progress.advance()


class _Output:
    """All that the command writes, in the order of the files."""

    def __init__(self, arguments: Namespace) -> None:
        self.arguments = arguments
        self.outcomes: list[Outcome] = []
        # Standard output may be taken: by a diff, or by the fixed text of standard input.
        self._stream = sys.stderr if arguments.diff or (arguments.fix and STDIN in arguments.paths) else sys.stdout
        self._saved: set[str] = set()

    def take(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        if outcome.rewrite:
            self._save(*outcome.rewrite)
        if outcome.shown:
            (sys.stdout if self.arguments.diff else self._stream).write(outcome.shown)

    def finish(self) -> int:
        arguments, checked = self.arguments, [outcome for outcome in self.outcomes if outcome.kind]
        failing = SEVERITIES[: SEVERITIES.index(arguments.fail_on) + 1]
        is_for_people = arguments.output_format in _FOR_PEOPLE
        if not is_for_people and not arguments.diff:
            from wirelint.cli.formats import CheckedFile, Run

            whole = Run([CheckedFile(each.path, each.findings, each.identities) for each in checked], failing)
            self._stream.write(import_module(f"wirelint.cli.formats.{arguments.output_format}").render(whole))
        for note in sorted({note for outcome in self.outcomes for note in outcome.notes}):
            print("note:", printable(note), file=sys.stderr)
        print(_summary(checked, arguments), file=self._stream if is_for_people else sys.stderr)
        has_failed = any(finding.severity in failing for outcome in checked for finding in outcome.findings)
        would_change = arguments.diff and any(outcome.mended for outcome in checked)
        return int((has_failed or would_change) and not arguments.exit_zero)

    def _save(self, path: str, before: bytes, after: bytes) -> None:
        from wirelint.cli.saving import write

        if (target := os.path.realpath(path)) not in self._saved:  # A link and its target may both be checked.
            self._saved.add(target)
            write(path, before, after)


def _summary(outcomes: list[Outcome], arguments: Namespace) -> str:
    def total(field: str) -> int:
        return sum(getattr(outcome, field) for outcome in outcomes)

    kinds = Counter(outcome.kind for outcome in outcomes)
    checked = [count(kinds[kind], kind) for kind in sorted(kinds, key=lambda kind: (kind != "file", kind))]
    severities = Counter(finding.severity for outcome in outcomes for finding in outcome.findings)
    found = [count(severities[severity], severity) for severity in SEVERITIES if severities[severity]]
    recorded = sum(len(outcome.recorded) for outcome in outcomes)
    verdict = join_words(found) if found else "no new findings" if total("baselined") or recorded else "no findings"
    if mended := total("mended"):
        fixed = f"{count(mended, 'finding')} in {count(sum(bool(each.mended) for each in outcomes), 'file')}"
        verdict = f"{'would fix' if arguments.diff else 'fixed'} {fixed}, leaving {verdict if found else 'none'}"
    lines = [f"Checked {join_words(checked)}: {verdict}." if checked else "Checked 0 files: no workflow was found."]
    if mendable := total("mendable"):
        lines.append(f"--fix{' --unsafe-fixes' if arguments.unsafe_fixes else ''} can mend {mendable}.")
    if arguments.write_baseline:
        lines.append(f"Recorded {count(recorded, 'finding')} in {printable(arguments.write_baseline)}.")
    if baselined := total("baselined"):
        lines.append(f"The baseline hides {count(baselined, 'finding')}.")
    if gone := total("gone_from_baseline"):
        lines.append(f"The baseline holds {count(gone, 'finding')} no longer there. Renew it with --write-baseline.")
    if unchecked := Counter(name for outcome in outcomes for name in outcome.unchecked_types):
        types = [name for name, _ in unchecked.most_common() if name]
        lines.append(
            f"{count(unchecked.total(), 'node')} could not be checked for want of an interface"
            f"{f' ({quote_all(types)})' if types else ''}."
            " Describe node types in wirelint.catalog.yaml, or pass --catalog."
        )
    return "\n".join(lines)
