"""The linter's errors in a draft, traced back to the plan."""

from wirelint.analysis.fit import Misfit
from wirelint.model.findings import Finding
from wirelint.planner.outline import Outline
from wirelint.planner.plan import Objection, Place
from wirelint.report import Report


def objections_in(report: Report, outline: Outline) -> list[Objection]:
    indexes = {
        id(node.at.parent): outline.index_of[node.id]
        for facts in report.facts[:1]
        for node in facts.workflow.nodes()
        if node.id in outline.index_of
    }
    return [
        Objection(finding.rule, _place(finding, report, outline, indexes), finding.summary, finding.advice)
        for finding in report.findings
        if finding.severity == "error"
    ]


def _place(finding: Finding, report: Report, outline: Outline, indexes: dict[int, int]) -> Place:
    """The input that it is about, else its node, else the whole list."""
    if not (origin := report.origin_of(finding)):
        return ("nodes",)
    fault, around = origin.fault, origin.document.enclosing(origin.fault.at.parent)
    index = next((indexes[id(each)] for each in around if id(each) in indexes), None)
    if index is None:
        return ("nodes",)
    node = outline.plan.nodes[index]
    name = fault.cause.path[0] if isinstance(fault.cause, Misfit) and fault.cause.path else fault.at.key
    if name in node.inputs or name in node.sources:
        return "nodes", index, "inputs" if name in node.inputs else "sources", str(name)
    return "nodes", index, "type"
