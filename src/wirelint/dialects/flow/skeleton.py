"""A new flow document."""

from collections.abc import Sequence

from wirelint.dialects.skeleton import Skeleton, Sketch, filled, links
from wirelint.model.workflow import DEFAULT
from wirelint.syntax.document import Object


def _document(goal: str, nodes: Sequence[Sketch]) -> Object:
    edges = [
        _edge(source.id if source else "START", target.id if target else "END", source.outcome if source else DEFAULT)
        for source, target in links(nodes)
    ]
    return {
        **filled(description=goal),
        "inputs": {},
        "nodes": [filled(id=node.id, type=node.type, description=node.reason, params=node.literals) for node in nodes],
        "edges": edges + [_edge(node.id, "END", outcome) for node in nodes for outcome in node.other_outcomes],
    }


def _edge(source: str, target: str, outcome: str) -> Object:
    return {"from": source, "to": target} | ({} if outcome == DEFAULT else {"action": outcome})


SKELETON = Skeleton("yaml", _document, "${%s}")
