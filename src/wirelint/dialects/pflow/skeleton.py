"""A new pflow document. It is namespaced, since pflow's runtime never applied `mappings`."""

from collections.abc import Sequence
from itertools import pairwise

from wirelint.dialects.skeleton import Skeleton, Sketch, filled
from wirelint.model.workflow import DEFAULT
from wirelint.syntax.document import Object


def _document(goal: str, nodes: Sequence[Sketch]) -> Object:
    return {
        "ir_version": "0.1.0",
        "enable_namespacing": True,
        "inputs": {},
        "nodes": [filled(id=node.id, type=node.type, purpose=node.reason, params=node.literals) for node in nodes],
        # pflow has no fan-out, so branches run one after the other.
        "edges": [
            {"from": source.id, "to": target.id} | ({} if source.outcome == DEFAULT else {"action": source.outcome})
            for source, target in pairwise(nodes)
        ],
    }


SKELETON = Skeleton("json", _document, "${%s}")
