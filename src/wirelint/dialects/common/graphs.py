"""Building a graph from nodes and from edges that name them."""

from collections.abc import Mapping
from itertools import pairwise

from wirelint.catalog.declarations import name_of
from wirelint.dialects.common.values import first_key
from wirelint.model.findings import Fault
from wirelint.model.workflow import DEFAULT, Dangling, Edge, Graph, GraphRules, Node
from wirelint.syntax.document import At
from wirelint.wording import quote


class GraphBuilder:
    def __init__(self, at: At, rules: GraphRules, faults: list[Fault]) -> None:
        self.graph = Graph(at, rules)
        self.by_id: dict[str, Node] = {}
        # True when a node's id could not be read, so that any name may be that node's.
        self.lost_a_name = False
        self._faults = faults
        self._terminals: dict[str, Node] = {}

    def name_terminals(self, start: str | None, end: str | None) -> None:
        """Let edges name the start and the end."""
        pairs = (start, self.graph.start), (end, self.graph.end)
        self._terminals = {name: node for name, node in pairs if name}

    def add(self, node: Node, outer: Mapping[str, Node] | None = None) -> None:
        """`outer` holds the nodes of other graphs whose ids are taken here too."""
        first = self.by_id.get(node.id) or (outer.get(node.id) if outer else None)
        if first:
            self.graph.duplicates.append((node, first))
            self.graph.is_complete = False
        self.by_id.setdefault(node.id, node)
        self.graph.nodes.append(node)

    def lose_a_name(self) -> None:
        self.lost_a_name = True
        self.graph.is_complete = False

    def find(self, at: At) -> Node | None:
        """The node named at a place. A name that is no node's leaves the order unknown."""
        name = name_of(at.key if at.is_key else at.value)
        node = self._terminals.get(name) or self.by_id.get(name)
        if node is None:
            self.graph.is_complete = False
            if not self.lost_a_name:
                self.graph.dangling.append(Dangling(name, at, [*self.by_id, *self._terminals]))
        else:
            node.mentions.append(at)
        return node

    def link(self, source: Node, target: Node, label: str = DEFAULT, at: At | None = None) -> Edge:
        edge = Edge(source, target, label, at, at)
        self.graph.edges.append(edge)
        return edge

    def chain(self) -> None:
        """The nodes run in written order."""
        for source, target in pairwise([self.graph.start, *self.graph.nodes, self.graph.end]):
            source.outcomes = None
            self.link(source, target)

    def connect(self, at: At, sources: tuple[str, ...], targets: tuple[str, ...], label_key: str = "") -> Edge | None:
        """Add the edge that is written at a place, under any of the keys for its two ends."""
        raw = at.value
        source_key, target_key = first_key(raw, *sources), first_key(raw, *targets)
        source = self.find(At(raw, source_key)) if source_key else None
        target = self.find(At(raw, target_key)) if target_key else None
        if source is self.graph.end or target is self.graph.start:
            wrong = At(raw, source_key if source is self.graph.end else target_key)
            summary = f"no edge can {'leave' if source is self.graph.end else 'enter'} {quote(wrong.value)}"
            self._faults.append(Fault("invalid-route", wrong, summary, "remove the edge, or name a node instead"))
            source = None
        if not source or not target:
            self.graph.is_complete = False
            return None
        edge = self.link(source, target, at=at)
        if raw.get(label_key) is not None:
            edge.label, edge.label_at = name_of(raw[label_key]), At(raw, label_key)
        return edge
