"""A map of inputs and outputs that a user asks for, merged into one node's wiring."""

from collections import Counter
from collections.abc import Sequence

from wirelint.dialects.notation import refuse
from wirelint.engine import lint_again
from wirelint.model.workflow import Node
from wirelint.report import Checked, Report
from wirelint.syntax.changes import apply_edits
from wirelint.syntax.editing import edits_for
from wirelint.wording import quote, suggest

Pairs = Sequence[tuple[str, str]]

# These mean that the request itself is malformed. Other findings may be one step of a longer rewiring.
_MALFORMED = ("syntax-error", "duplicate-key", "schema-violation", "invalid-path", "internal-error")
_END_NAMES = ("END", "__end__")


def map_node(report: Report, node_id: str, inputs: Pairs, outputs: Pairs) -> Report:
    """`inputs` go from target to source, and `outputs` from source to target. All are merged, or none."""
    if report.problems:
        refuse(f"{report.problems[0].summary}; mend that first")
    for pairs in inputs, outputs:
        for name, times in Counter(name for name, _ in set(pairs)).items():
            if times > 1:
                refuse(f"{quote(name)} is mapped twice, which is ambiguous; give it once")
    checked, node = _find_node(report, node_id)
    notation = checked.notation
    changes = [change for pair in dict.fromkeys(inputs) for change in notation.map_input(node, *pair)]
    changes += [change for pair in dict.fromkeys(outputs) for change in notation.map_output(node, *pair)]
    after = lint_again(report, apply_edits(report.source.text, edits_for(checked.document, changes)))
    known = {(finding.rule, finding.summary) for finding in report.findings}
    for finding in after.findings:
        if finding.rule in _MALFORMED and (finding.rule, finding.summary) not in known:
            refuse(finding.message)
    return after


def _find_node(report: Report, node_id: str) -> tuple[Checked, Node]:
    """The end takes the workflow's outputs, as a node takes its inputs."""
    nodes = [(checked, node) for checked in report.workflows for node in checked.facts.workflow.nodes()]
    named = [(checked, node) for checked, node in nodes if node.id == node_id]
    if not named and node_id in _END_NAMES:
        named = [(checked, checked.facts.workflow.graph.end) for checked in report.workflows]
    if not named:
        refuse(f"no node is named {quote(node_id)}; {suggest(node_id, [node.id for _, node in nodes], 'add it first')}")
    if len(named) > 1:
        refuse(f"{len(named)} nodes are named {quote(node_id)}, which is ambiguous; edit the one that you mean by hand")
    return named[0]
