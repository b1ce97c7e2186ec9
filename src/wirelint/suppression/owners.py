"""The nodes that a finding belongs to, and a name for it that outlasts moved lines."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from wirelint.model.findings import Finding
from wirelint.model.workflow import Node
from wirelint.report import Checked, Report
from wirelint.syntax.document import At, Span


class Identity(NamedTuple):
    rule: str
    node: str
    summary: str


def owners(report: Report) -> dict[Finding, list[Node]]:
    """For each finding, the nodes whose text holds it, innermost first."""
    findings = report.findings
    found: dict[Finding, list[Node]] = {finding: [] for finding in findings}
    if not findings:
        return found
    starts = [report.span_of(finding)[0] for finding in findings]
    extents = [each for checked in report.workflows for each in _extents(checked)]
    for (start, end), node in sorted(extents, key=lambda each: each[0][1] - each[0][0]):
        for finding in findings[bisect_left(starts, start) : bisect_left(starts, end)]:
            found[finding].append(node)
    return found


def identities(report: Report) -> dict[Finding, Identity]:
    return {
        finding: Identity(finding.rule, nodes[0].id if nodes else "", finding.summary)
        for finding, nodes in owners(report).items()
    }


def _extents(checked: Checked) -> Iterator[tuple[Span, Node]]:
    """A node's text is its definition, each place that names it, and whatever is keyed by its name."""
    graphs = list(checked.facts.workflow.graphs())
    repeats = [node for graph in graphs for node, _ in graph.duplicates]
    for node in (*checked.facts.workflow.nodes(), *repeats):
        for at in (_definition(node.at, checked), *checked.notation.mentions(node)):
            start, _, _, end = checked.document.slot(at)
            yield (start, end), node


def _definition(name: At, checked: Checked) -> At:
    is_member = isinstance(name.parent, dict) and not name.is_key and not isinstance(name.value, dict)
    return checked.document.place_of(name.parent) if is_member else name
