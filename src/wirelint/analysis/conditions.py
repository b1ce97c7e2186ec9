"""Under which choices each node runs, as binary decision diagrams.

After a choice, a value is certain if every arm wrote it; after a parallel join, if any arm did. One
join can mix both, so the question is whether the reader's condition implies the writers'.
"""

from collections.abc import Iterable
from itertools import islice

from wirelint.analysis.control import Control
from wirelint.model.operations import Write
from wirelint.model.shapes import Gap
from wirelint.model.workflow import Edge, Node

Condition = int
NEVER, ALWAYS = 0, 1

_BASE_STEPS, _STEPS_PER_EDGE = 100_000, 100
_MAX_RECURSION = 300


class TooComplexError(Exception):
    """The work is past its bound, so the answer is unknown."""


class Conditions:
    """A later choice is tested before an earlier one, so going one node further is constant work."""

    def __init__(self, control: Control) -> None:
        self._control = control
        # By condition: its variable, and what remains if that is false or true.
        self._tests: list[tuple[int, Condition, Condition]] = [(-1, NEVER, NEVER), (-1, ALWAYS, ALWAYS)]
        self._interned: dict[tuple[int, Condition, Condition], Condition] = {}
        self._results: dict[tuple[Condition, Condition, Condition], Condition] = {}
        self._steps_left = _BASE_STEPS + _STEPS_PER_EDGE * len(control.graph.edges)
        self._choosers: list[Node] = []  # By variable.
        self._picks: dict[Node, dict[str, Condition]] = {}
        self._of_node: dict[Node, Condition] = {control.graph.start: ALWAYS}
        self._of_edges: dict[int, Condition] = {0: NEVER}

    def of_node(self, node: Node) -> Condition:
        while node not in self._of_node:
            following = self._control.order[len(self._of_node)]
            self._of_node[following] = self.any_of(map(self.of_edge, self._control.forward_into(following)))
        return self._of_node[node]

    def of_edge(self, edge: Edge) -> Condition:
        return self.both(self.of_node(edge.source), self._picks_of(edge.source)[edge.label])

    def of_write(self, write: Write, node: Node, edge: Edge | None) -> Condition:
        """When the write is made, and is not at once replaced on the edge by which its node is left."""
        if edge:
            return self.of_edge(edge)
        condition = self.of_node(node)
        for leaving in self._control.outgoing[node]:
            others = (each for each in leaving.operations if isinstance(each, Write))
            if any(other.space is write.space and other.path == write.path for other in others):
                condition = self.without(condition, self.of_edge(leaving))
        return condition

    def on_arrival(self, node: Node) -> Condition:
        """The node's condition, given that the loops which it waits for have made their last round."""
        condition = self.of_node(node)
        if not self._control.back_edges:
            return condition
        edges, awaited = self._control.awaited_loops
        if settled := self.without(condition, self._going_round(awaited[node], edges)):
            return settled
        # It runs only when some loop goes round, so that one cannot be taken to have ended.
        self._spend(len(edges))
        for position, edge in enumerate(edges):
            if awaited[node] >> position & 1:
                condition = self.without(condition, self.of_edge(edge)) or condition
        return condition

    def _going_round(self, chosen: int, edges: list[Edge]) -> Condition:
        """When any chosen edge is taken. Most sets are one that was asked for before, with a later edge added."""
        pending = []
        while chosen not in self._of_edges:
            pending.append(chosen)
            chosen ^= 1 << (chosen.bit_length() - 1)
        for more in reversed(pending):
            self._of_edges[more] = self.either(self._of_edges[chosen], self.of_edge(edges[more.bit_length() - 1]))
            chosen = more
        return self._of_edges[chosen]

    def both(self, one: Condition, other: Condition) -> Condition:
        return self._choose(one, other, NEVER, 0)

    def either(self, one: Condition, other: Condition) -> Condition:
        return self._choose(one, ALWAYS, other, 0)

    def without(self, one: Condition, other: Condition) -> Condition:
        return self._choose(other, NEVER, one, 0)

    def any_of(self, conditions: Iterable[Condition]) -> Condition:
        result = NEVER
        for condition in conditions:
            result = self.either(result, condition)
        return result

    def are_exclusive(self, edges: Iterable[Edge]) -> bool:
        seen = NEVER
        for condition in map(self.of_edge, edges):
            if self.both(seen, condition):
                return False
            seen = self.either(seen, condition)
        return True

    def example(self, condition: Condition) -> tuple[Edge, ...]:
        """The choices of one run that meets the condition, earliest first."""
        values: dict[int, bool] = {}
        while condition > ALWAYS:
            variable, if_false, if_true = self._tests[condition]
            values[variable] = not if_false
            condition = if_false or if_true
        route = []
        for node in dict.fromkeys(self._choosers[variable] for variable in reversed(values)):
            label = next(label for label, pick in self._picks[node].items() if self._holds(pick, values))
            taken = (edge for edge in self._control.outgoing[node] if edge.label == label)
            route.append(next(taken, None) or Edge(node, self._control.graph.end, label))
        return tuple(route)

    def gap(self, written: Condition, node: Node) -> Gap | None:
        """If some run reaches the node without meeting the condition."""
        is_lacking = self.without(self.on_arrival(node), written)
        return Gap((self._control.forward_into(node)[0],), written=written) if is_lacking else None

    def route_lacking(self, written: Condition, node: Node) -> tuple[Edge, ...]:
        """The choices of such a run: only the one that skips the writers, where that is enough."""
        route = self.example(self.without(self.on_arrival(node), written))
        self._spend(len(route))
        skipping = (edge for edge in route if not self.both(self.of_edge(edge), written))
        return tuple(islice(skipping, 1)) or route

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooComplexError

    def _holds(self, condition: Condition, values: dict[int, bool]) -> bool:
        while condition > ALWAYS:
            variable, if_false, if_true = self._tests[condition]
            condition = if_true if values.get(variable) else if_false
        return condition == ALWAYS

    def _picks_of(self, node: Node) -> dict[str, Condition]:
        """Number the outcomes in binary. The last one also takes the numbers left over."""
        if node not in self._picks:
            *others, last = self._control.outcomes(node)
            variables = range(len(self._choosers), len(self._choosers) + len(others).bit_length())
            self._choosers += [node] * len(variables)
            picks = {}
            for number, label in enumerate(others):
                pick = ALWAYS
                for bit, variable in enumerate(variables):
                    pick = self._test(variable, NEVER, pick) if number >> bit & 1 else self._test(variable, pick, NEVER)
                picks[label] = pick
            self._picks[node] = {**picks, last: self.without(ALWAYS, self.any_of(picks.values()))}
        return self._picks[node]

    def _test(self, variable: int, if_false: Condition, if_true: Condition) -> Condition:
        if if_false == if_true:
            return if_true
        test = variable, if_false, if_true
        if test not in self._interned:
            self._interned[test] = len(self._tests)
            self._tests.append(test)
        return self._interned[test]

    def _choose(self, test: Condition, then: Condition, otherwise: Condition, depth: int) -> Condition:
        then = ALWAYS if then == test else then
        otherwise = NEVER if otherwise == test else otherwise
        if test == ALWAYS or then == otherwise:
            return then
        if test == NEVER:
            return otherwise
        if then == ALWAYS and otherwise == NEVER:
            return test
        key = test, then, otherwise
        if key not in self._results:
            self._spend(1)
            if depth > _MAX_RECURSION:
                raise TooComplexError
            ifs, thens, elses = self._tests[test], self._tests[then], self._tests[otherwise]
            variable = max(ifs[0], thens[0], elses[0])
            # A condition that does not begin with that variable is the same on both sides of it.
            _, test_low, test_high = ifs if ifs[0] == variable else (0, test, test)
            _, then_low, then_high = thens if thens[0] == variable else (0, then, then)
            _, else_low, else_high = elses if elses[0] == variable else (0, otherwise, otherwise)
            if_false = self._choose(test_low, then_low, else_low, depth + 1)
            self._results[key] = self._test(
                variable, if_false, self._choose(test_high, then_high, else_high, depth + 1)
            )
        return self._results[key]
