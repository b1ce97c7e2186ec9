"""Under which choices each node runs.

After a choice, a value is certain if every arm wrote it; after a parallel join, if any arm did. One
join can mix both, so the question is whether the reader's condition implies the writers'.
"""

from collections.abc import Collection, Iterable
from itertools import islice

from wirelint.analysis.control import Control
from wirelint.analysis.diagrams import ALWAYS, NEVER, Condition, Diagrams
from wirelint.model.operations import Write
from wirelint.model.shapes import Gap
from wirelint.model.workflow import Edge, Node

_BASE_STEPS, _STEPS_PER_EDGE = 100_000, 100


class Conditions(Diagrams):
    """Each choice is a new one. A node's condition holds within its own graph, once that has started."""

    def __init__(self, controls: Collection[Control]) -> None:
        super().__init__(_BASE_STEPS + _STEPS_PER_EDGE * sum(len(control.graph.edges) for control in controls))
        self._controls = {node: control for control in controls for node in control.outgoing}
        self._choosers: list[Node] = []  # By variable.
        self._picks: dict[Node, dict[str, Condition]] = {}
        # For the first nodes of each graph's order.
        self._of_nodes = {control: [ALWAYS] for control in controls}
        self._of_edges = {control: {0: NEVER} for control in controls}

    def of_node(self, node: Node) -> Condition:
        control = self._controls[node]
        known, rank = self._of_nodes[control], control.rank[node]
        while len(known) <= rank:
            known.append(self.any_of(map(self.of_edge, control.forward_into(control.order[len(known)]))))
        return known[rank]

    def of_edge(self, edge: Edge) -> Condition:
        return self.both(self.of_node(edge.source), self._picks_of(edge.source)[edge.label])

    def of_write(self, write: Write, node: Node, edge: Edge | None) -> Condition:
        """When the write is made, and is not at once replaced on the edge by which its node is left."""
        if edge:
            return self.of_edge(edge)
        condition = self.of_node(node)
        for leaving in self._controls[node].outgoing[node]:
            others = (each for each in leaving.operations if isinstance(each, Write))
            if any(other.space is write.space and other.path == write.path for other in others):
                condition = self.without(condition, self.of_edge(leaving))
        return condition

    def on_arrival(self, node: Node) -> Condition:
        """The node's condition, given that the loops which it waits for have made their last round."""
        condition, control = self.of_node(node), self._controls[node]
        if not control.back_edges:
            return condition
        edges, awaited = control.awaited_loops
        if settled := self.without(condition, self._going_round(awaited[node], edges, self._of_edges[control])):
            return settled
        # It runs only when some loop goes round, so that one cannot be taken to have ended.
        self.spend(len(edges))
        for position, edge in enumerate(edges):
            if awaited[node] >> position & 1:
                condition = self.without(condition, self.of_edge(edge)) or condition
        return condition

    def _going_round(self, chosen: int, edges: list[Edge], known: dict[int, Condition]) -> Condition:
        """When any chosen edge is taken. Most sets are one that was asked for before, with a later edge added."""
        pending = []
        while chosen not in known:
            pending.append(chosen)
            chosen ^= 1 << (chosen.bit_length() - 1)
        for more in reversed(pending):
            known[more] = self.either(known[chosen], self.of_edge(edges[more.bit_length() - 1]))
            chosen = more
        return known[chosen]

    def are_exclusive(self, edges: Iterable[Edge]) -> bool:
        seen = NEVER
        for condition in map(self.of_edge, edges):
            if self.both(seen, condition):
                return False
            seen = self.either(seen, condition)
        return True

    def example(self, condition: Condition) -> tuple[Edge, ...]:
        """The choices of one run that meets the condition, earliest first."""
        values, route = self._satisfying(condition), []
        for node in dict.fromkeys(self._choosers[variable] for variable in reversed(values)):
            label = next(label for label, pick in self._picks[node].items() if self._holds(pick, values))
            control = self._controls[node]
            taken = (edge for edge in control.outgoing[node] if edge.label == label)
            route.append(next(taken, None) or Edge(node, control.graph.end, label))
        return tuple(route)

    def gap(self, written: Condition, node: Node) -> Gap | None:
        """If some run reaches the node without meeting the condition."""
        is_lacking = self.without(self.on_arrival(node), written)
        return Gap((self._controls[node].forward_into(node)[0],), written=written) if is_lacking else None

    def route_lacking(self, written: Condition, node: Node) -> tuple[Edge, ...]:
        """The choices of such a run: only the one that skips the writers, where that is enough."""
        route = self.example(self.without(self.on_arrival(node), written))
        self.spend(len(route))
        skipping = (edge for edge in route if not self.both(self.of_edge(edge), written))
        return tuple(islice(skipping, 1)) or route

    def _picks_of(self, node: Node) -> dict[str, Condition]:
        if node not in self._picks:
            self._picks[node] = self._pick(node, self._controls[node].outcomes(node))
        return self._picks[node]

    def _pick(self, node: Node, outcomes: list[str]) -> dict[str, Condition]:
        """Number the outcomes in binary. The last one also takes the numbers left over."""
        *others, last = outcomes
        variables = [self._variable(node) for _ in range(len(others).bit_length())]
        picks = {}
        for number, label in enumerate(others):
            pick = ALWAYS
            for bit, variable in enumerate(variables):
                pick = self._test(variable, NEVER, pick) if number >> bit & 1 else self._test(variable, pick, NEVER)
            picks[label] = pick
        return {**picks, last: self.without(ALWAYS, self.any_of(picks.values()))}

    def _variable(self, chooser: Node) -> int:
        self._choosers.append(chooser)
        return len(self._choosers) - 1
