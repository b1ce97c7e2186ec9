"""`wirelint inspect`: counts, each node's effective outputs, collisions and names that would end them."""

import json
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from wirelint.analysis.collisions import find_collisions
from wirelint.analysis.facts import Facts
from wirelint.analysis.names import free_keys
from wirelint.cli.inputs import Linter
from wirelint.model.operations import Claim, Write
from wirelint.model.paths import spell
from wirelint.model.shapes import describe
from wirelint.model.workflow import Node
from wirelint.project.disk import SetupError
from wirelint.wording import count, printable


def run(arguments: Namespace) -> int:
    report = Linter(arguments).lint(arguments.file).report
    if not report.facts or any(finding.rule == "internal-error" for finding in report.findings):
        raise SetupError(f"cannot inspect {report.path}", report.findings)
    summary = {
        "path": report.path,
        "dialect": report.dialect,
        "workflows": [_summarise(facts) for facts in report.facts],
    }
    print(json.dumps(summary, indent=2) if arguments.json else "\n".join(map(printable, _lines(summary))))
    return 0


def _summarise(facts: Facts) -> dict[str, Any]:
    workflow = facts.workflow
    nodes = list(workflow.nodes())
    collisions = facts.derive(find_collisions).values()
    keys = free_keys(facts)
    return {
        "counts": {
            "nodes": len(nodes),
            "edges": sum(edge.at is not None for graph in workflow.graphs() for edge in graph.edges),
            "references": sum(bool(ref.spans) for ref in facts.readings),
            "unchecked_nodes": sum(node.is_unchecked for node in nodes),
            "collisions": len(collisions),
        },
        "nodes": [
            {"id": node.id, "title": node.title or None, "type": node.type or None, "outputs": _outputs(node)}
            for node in nodes
        ],
        "collisions": [
            {
                "key": None if later.claim is Claim.GUESSED else spell(later.path),
                "first": facts.writings[earlier].node.id,
                "second": facts.writings[later].node.id,
                "kind": clash.name.lower(),
            }
            for earlier, later, clash in collisions
        ],
        "suggested_names": [
            {"node": facts.writings[write].node.id, "output": write.name, "key": key} for write, key in keys.items()
        ],
    }


def _outputs(node: Node) -> list[dict[str, Any]] | None:
    """None if they are unknown. `key` is where an output lands in a shared store."""
    keys = {each.name: spell(each.path) for each in node.operations if isinstance(each, Write) and each.name}
    if node.outputs is None and not keys:
        return None
    types = (
        {name: describe(field.shape) for name, field in node.outputs.fields.as_dict().items()} if node.outputs else {}
    )
    return [{"name": name, "key": keys.get(name), "type": types.get(name, "any value")} for name in types | keys]


def _lines(summary: dict[str, Any]) -> Iterator[str]:
    for workflow in summary["workflows"]:
        counts = workflow["counts"]
        totals = ", ".join(count(counts[f"{noun}s"], noun) for noun in ("node", "edge", "reference", "collision"))
        yield f"{summary['path']}: {summary['dialect']}, {totals}"
        yield ""
        for node in workflow["nodes"]:
            yield " ".join(filter(None, (node["id"], node["title"], node["type"] and f"({node['type']})")))
            for output in node["outputs"] or ():
                moved = f" -> {output['key']}" if output["key"] not in (None, output["name"]) else ""
                yield f"  {output['name']}{moved}: {output['type']}"
            if not node["outputs"]:
                yield "  outputs unknown" if node["outputs"] is None else "  no outputs"
        if workflow["collisions"]:
            yield from ("", "Collisions")
            yield from (
                f"  {each['key'] or 'all outputs'}: {each['first']}, {each['second']} ({each['kind']})"
                for each in workflow["collisions"]
            )
        if workflow["suggested_names"]:
            yield from ("", "Suggested names")
            yield from (f"  {each['node']}: {each['output']} -> {each['key']}" for each in workflow["suggested_names"])
