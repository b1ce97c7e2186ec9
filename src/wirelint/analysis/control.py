"""The order of a graph: what runs, what runs before what, and where it loops."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, reduce
from operator import and_

from wirelint.model.workflow import Edge, Graph, Node

# How many nodes may be visited in choosing the heads of loops. Past that, a depth-first search chooses.
_MOST_VISITS = 100_000


class Control:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        everything = [graph.start, *graph.nodes, graph.end]
        self.outgoing: dict[Node, list[Edge]] = {node: [] for node in everything}
        self.incoming: dict[Node, list[Edge]] = {node: [] for node in everything}
        for edge in graph.edges:
            self.outgoing[edge.source].append(edge)
            self.incoming[edge.target].append(edge)
        self._set_order(_reverse_postorder([graph.start], self.successors))
        self.has_forks = graph.rules.forks and any(
            len(edges) > 1 and len({edge.label for edge in edges}) < len(edges) for edges in self.outgoing.values()
        )
        if self.has_forks and self.back_edges and self._has_side_entrance():
            self._set_order(self._order_by_heads())
        # Whether findings may rest on the order.
        self.is_reliable = graph.is_complete and bool(self.outgoing[graph.start]) and not self.overridden_edges

    def _set_order(self, order: list[Node]) -> None:
        # The nodes that can run, each after all that lead to it other than round a loop.
        self.order = order
        self.rank = {node: rank for rank, node in enumerate(order)}
        self.back_edges = [edge for edge in self.graph.edges if self.closes_loop(edge)]
        self._forward_into: dict[Node, list[Edge]] = {}

    def _has_side_entrance(self) -> bool:
        """Whether a loop can be entered past its head, as when one of two parallel arms is tried again."""
        unavoidable = {self.graph.start: 1}  # As sets of bits, by rank.
        for node in self.order[1:]:
            before = (unavoidable[edge.source] for edge in self.forward_into(node))
            unavoidable[node] = reduce(and_, before) | 1 << self.rank[node]
        return not all(unavoidable[edge.source] >> self.rank[edge.target] & 1 for edge in self.back_edges)

    def _order_by_heads(self) -> list[Node]:
        """A join does not wait for an edge that closes a loop, so it matters which edge is taken for that.

        A loop is closed after a choice. So its head is an entrance that no other leads to without one,
        and among those the first in the file.
        """
        written = {node: position for position, node in enumerate(self.outgoing)}
        order: dict[Node, None] = {}
        pending, visits = [*self.components(self.order)][::-1], 0
        while pending:
            members = pending.pop()
            if (visits := visits + len(members)) > _MOST_VISITS:
                return self.order
            head = members[0]
            if len(members) > 1:
                entrances = [node for node in members if any(each in order for each in self.predecessors(node))]
                waiting = self._sure_to_follow(entrances, members)
                head = min(entrances, key=lambda node: (node in waiting, written[node]))
                pending += [*self.components([node for node in members if node is not head])][::-1]
            order[head] = None
        return list(order)

    def _sure_to_follow(self, starts: list[Node], among: list[Node]) -> set[Node]:
        following = {node: self.successors(node) for node in among if len(self.outcomes(node)) == 1}
        first = [each for node in starts for each in following.get(node, ())]
        return set(spread(first, lambda node: following.get(node, ())))

    def successors(self, node: Node) -> list[Node]:
        return [edge.target for edge in self.outgoing[node]]

    def predecessors(self, node: Node) -> list[Node]:
        return [edge.source for edge in self.incoming[node]]

    def closes_loop(self, edge: Edge) -> bool:
        return edge.source in self.rank and self.rank[edge.target] <= self.rank[edge.source]

    def forward_into(self, node: Node) -> list[Edge]:
        """The list is shared, and must not be changed."""
        if node not in self._forward_into:
            rank, edges = self.rank[node], self.incoming[node]
            self._forward_into[node] = [edge for edge in edges if self.rank.get(edge.source, rank) < rank]
        return self._forward_into[node]

    def outcomes(self, node: Node) -> list[str]:
        """One of these happens when the node ends."""
        return list(dict.fromkeys([*(edge.label for edge in self.outgoing[node]), *(node.outcomes or ())]))

    def precedes(self, earlier: Node, later: Node) -> bool:
        """Whether a route leads from one to the other without going round a loop."""
        return earlier in self.rank and later in self.rank and bool(self.ancestors[later] >> self.rank[earlier] & 1)

    @cached_property
    def ancestors(self) -> dict[Node, int]:
        """As sets of bits, by rank."""
        ancestors: dict[Node, int] = {}
        for node in self.order:
            bits = 0
            for edge in self.forward_into(node):
                bits |= ancestors[edge.source] | 1 << self.rank[edge.source]
            ancestors[node] = bits
        return ancestors

    @cached_property
    def awaited_loops(self) -> tuple[list[Edge], dict[Node, int]]:
        """The back edges in order; and for each node, as a set of bits, those of the loops that it waits for."""
        edges = sorted(self.back_edges, key=lambda edge: self.rank[edge.source])
        heads, begun, unfinished = (dict.fromkeys(self.order, 0) for _ in range(3))
        for position, edge in enumerate(edges):
            heads[edge.target] |= 1 << position
            unfinished[edge.source] |= 1 << position
        steps = [(edge.source, node) for node in self.order for edge in self.forward_into(node)]
        for earlier, later in steps:
            begun[later] |= begun[earlier] | heads[earlier]
        for earlier, later in reversed(steps):
            unfinished[earlier] |= unfinished[later]
        return edges, {node: begun[node] & ~unfinished[node] for node in self.order}

    @cached_property
    def overridden_edges(self) -> list[tuple[Edge, Edge]]:
        """Pairs of edges for one outcome, where the engine follows only one."""
        if self.graph.rules.forks:
            return []
        pairs = []
        for edges in [edges for edges in self.outgoing.values() if len(edges) > 1]:
            latest: dict[str, Edge] = {}
            for edge in edges:
                if edge.label in latest and latest[edge.label].target is not edge.target:
                    pairs.append((latest[edge.label], edge))
                latest[edge.label] = edge
        return pairs

    @cached_property
    def held_up(self) -> dict[Node, Node]:
        """For each unreachable node that leads into the reachable ones, a node that waits for it."""
        waiting: dict[Node, Node] = {}
        for node in self.order:
            pending = self.predecessors(node) if node is not self.graph.end else []
            for source in pending:
                if source not in self.rank and source not in waiting:
                    waiting[source] = node
                    pending += self.predecessors(source)
        return waiting

    @cached_property
    def stages(self) -> list[list[Node]]:
        """The nodes that can run, in order, with those of one loop together."""
        return [sorted(stage, key=self.rank.__getitem__) for stage in self.components(self.order)]

    @cached_property
    def looping(self) -> set[Node]:
        return {node for stage in self.stages if self.is_loop(stage) for node in stage} if self.back_edges else set()

    def components(self, nodes: Collection[Node]) -> Iterator[list[Node]]:
        """The strongly connected components among `nodes`, each before those that it leads to."""
        left = set(nodes)
        for first in _reverse_postorder(nodes, lambda node: [each for each in self.successors(node) if each in left]):
            if first in left:
                component = spread([first], lambda node: [each for each in self.predecessors(node) if each in left])
                left.difference_update(component)
                yield component

    def is_loop(self, component: list[Node]) -> bool:
        return len(component) > 1 or component[0] in self.successors(component[0])


def spread(starts: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """The starts and all that they lead to, nearest first."""
    found = list(starts)
    seen = set(found)
    for node in found:
        for neighbour in neighbours(node):
            if neighbour not in seen:
                seen.add(neighbour)
                found.append(neighbour)
    return found


def _reverse_postorder(roots: Iterable[Node], successors: Callable[[Node], list[Node]]) -> list[Node]:
    finished: list[Node] = []
    seen: set[Node] = set()
    for root in roots:
        if root in seen:
            continue
        seen.add(root)
        stack = [(root, successors(root))]
        while stack:
            node, pending = stack[-1]
            if not pending:
                finished.append(node)
                stack.pop()
            elif (child := pending.pop()) not in seen:
                seen.add(child)
                stack.append((child, successors(child)))
    return finished[::-1]
