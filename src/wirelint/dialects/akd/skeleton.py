"""A new akd document. Its edges have no conditions."""

from collections.abc import Sequence
from typing import Any

from wirelint.dialects.skeleton import Skeleton, Sketch, links
from wirelint.syntax.document import Object


def _document(goal: str, nodes: Sequence[Sketch]) -> Object:
    return {
        "workflow_type": "AKDResearchWorkflow",
        "version": "1.0.0",
        "nodes": [_node(node) for node in nodes],
        "edges": [
            {"from_node": source.id if source else "START", "to_node": target.id if target else "END"}
            for source, target in links(nodes)
        ],
    }


def _node(node: Sketch) -> Object:
    fields = [{name: _entry(value)} for name, value in node.literals.items()]
    return {"id": node.id, "type": node.type, "input": {"fields": fields}}


def _entry(value: Any) -> Any:
    """An object with a `type` could be taken for an enriched entry, so it goes inside one."""
    is_ambiguous = isinstance(value, dict) and "type" in value
    return {"required": True, "type": "object", "value": value} if is_ambiguous else value


SKELETON = Skeleton("json", _document)
