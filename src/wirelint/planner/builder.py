"""From a plan to a workflow: write a skeleton, feed its inputs, part its collisions, and lint the result."""

from contextlib import suppress
from typing import NamedTuple

from wirelint.dialects.notation import Changes
from wirelint.engine import lint_again
from wirelint.model.findings import Finding
from wirelint.planner.keys import separating
from wirelint.planner.objections import objections_in
from wirelint.planner.outline import Outline
from wirelint.planner.plan import Plan, PlanError
from wirelint.planner.target import Target
from wirelint.planner.wiring import Wire, Wiring, site_of
from wirelint.report import Report
from wirelint.syntax.changes import EditRefusedError, apply_edits
from wirelint.syntax.editing import edits_for
from wirelint.syntax.read import Language
from wirelint.syntax.writing import Style

# A move can show an optional input an older value of its name, which then moves too.
_MOST_ROUNDS = 4


class Built(NamedTuple):
    """A workflow without errors. `moved` gives the key of each `<node>.<output>` that had to leave its own."""

    text: str
    language: Language
    dialect: str
    plan: Plan
    wires: list[Wire]
    moved: dict[str, str]
    warnings: list[Finding]


def build_for(plan: Plan, target: Target, language: Language | None = None) -> Built:
    """Raises `PlanError`."""
    wiring = Wiring(plan, target)
    report, moved = _separated(wired(wiring), wiring.outline)
    language = language or target.skeleton.language
    if not report.problems:
        root = {key: value for key, value in report.source.documents[0].root.items() if value != {}}
        report = target.lint(Style(is_json=language != "yaml").document(root), language)
    if objections := objections_in(report, wiring.outline):
        raise PlanError(plan, objections)
    warnings = [finding for finding in report.findings if finding.severity == "warning"]
    return Built(report.source.text, language, target.dialect, plan, wiring.wires, moved, warnings)


def wired(wiring: Wiring) -> Report:
    """The draft with every required input fed, and its collisions still in it. Raises `PlanError`."""
    wiring.declare_inputs()
    report = _changed(wiring.report, wiring.changes)
    if wiring.objections:
        # The plan's fixed values are judged too, so that one attempt shows all that is wrong.
        of_values = [each for each in objections_in(report, wiring.outline) if each.place[2:3] == ("inputs",)]
        raise PlanError(wiring.outline.plan, [*wiring.objections, *of_values])
    return report


def _separated(report: Report, outline: Outline) -> tuple[Report, dict[str, str]]:
    """A collision that cannot be parted stays, for the linter to report."""
    moved: dict[str, str] = {}
    with suppress(EditRefusedError):
        for _ in range(_MOST_ROUNDS):
            changes, keys = separating(site_of(report), outline) if report.workflows else ([], {})
            if not changes:
                break
            report, moved = _changed(report, changes), moved | keys
    return report, moved


def _changed(report: Report, changes: Changes) -> Report:
    edits = edits_for(report.workflows[0].document, changes)
    return lint_again(report, apply_edits(report.source.text, edits)) if edits else report
