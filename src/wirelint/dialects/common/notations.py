"""What the notations of dialects with a list of nodes and a list of edges have in common."""

from typing import Any

from wirelint.dialects.common.shared_store import MAPPING_KEYS
from wirelint.dialects.common.values import first_key
from wirelint.dialects.notation import Changes, Notation, refuse
from wirelint.model.workflow import DEFAULT, Edge, Node
from wirelint.syntax.changes import Append, Put, Remove, Replace
from wirelint.syntax.document import At, Object

_EDGE_ENDS = (("from", "to"), ("from_node", "to_node"), ("source", "target"))


def raw_of(node: Node) -> Object:
    """The object that holds a node's id."""
    if not isinstance(node.at.parent, dict) or not isinstance(node.at.value, str | int):
        refuse("the start and the end have no wiring of their own")
    return node.at.parent


class EdgeListNotation(Notation):
    edge_ends = _EDGE_ENDS[0]

    def add_edge(self, source: Node, target: Node, label: str) -> Changes:
        """Spelt as the edges before it are."""
        edges = self.root.get("edges") or []
        ends = next((pair for edge in edges[-1:] for pair in _EDGE_ENDS if edge and pair[0] in edge), self.edge_ends)
        edge: dict[str, Any] = dict(zip(ends, (source.id, target.id), strict=True))
        return [Append(self.root, ("edges",), edge if label == DEFAULT else edge | {"action": label})]

    def redirect(self, edge: Edge, target: Node) -> Changes:
        if edge.at is None:
            return super().redirect(edge, target)
        raw = edge.at.value
        return [Replace(At(raw, first_key(raw, *(to for _, to in _EDGE_ENDS))), target.id)]

    def remove_node(self, node: Node) -> Changes:
        edges = [Remove(edge.at) for edge in self.workflow.graph.edges if edge.source is node and edge.at]
        mappings = self.root.get("mappings") or {}
        return [*super().remove_node(node), *edges, *([Remove(At(mappings, node.id))] if node.id in mappings else [])]

    def name_node(self, node: Node, name: str) -> Changes:
        """A node that was known by its type gets an id."""
        is_type = node.at.key == first_key(raw_of(node), "type", "type_")
        return [Put(raw_of(node), ("id",), name) if is_type else Replace(node.at, name)]

    def mentions(self, node: Node) -> list[At]:
        mappings = self.root.get("mappings") or {}
        return [*node.mentions, *([At(mappings, node.id, True)] if node.id in mappings else [])]

    def mapping_of(self, node: Node, key: str) -> Object:
        """One of `MAPPING_KEYS`, wherever it stands."""
        assert key in MAPPING_KEYS
        mapping: Object = raw_of(node).get(key) or (self.root.get("mappings") or {}).get(node.id, {}).get(key) or {}
        return mapping

    def unset(self, holder: Object | None, name: str) -> Changes:
        return [Remove(At(holder, name))] if holder and name in holder else []
