"""Choices that test the same value do not go each its own way, so some routes are never taken."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import chain

from wirelint.analysis.conditions import Conditions
from wirelint.analysis.control import Control
from wirelint.analysis.diagrams import ALWAYS, NEVER, Condition, TooComplexError
from wirelint.analysis.facts import Facts
from wirelint.model.criteria import OTHERWISE, AllOf, Bound, Criterion, Not, Within
from wirelint.model.expressions import Ref
from wirelint.model.operations import Write
from wirelint.model.paths import Location, Sharing
from wirelint.model.shapes import Field
from wirelint.model.workflow import Edge, Node

_Subject = tuple[Location, Hashable]
# Looking at an edge or a writer takes about as long as this many steps, even if every result is remembered.
_STEPS_PER_LOOK = 10


class Correlated(Conditions):
    """These only ever rule out a finding. The store follows every route, so that each read keeps its writers."""

    def __init__(self, facts: Facts, tests: list[Within], dependent: set[Node]) -> None:
        super().__init__(facts.controls.values())
        # The analysis may still be under way, but it has passed each node that is asked about.
        self._scopes = facts.scopes
        # The nodes that test what another tests too.
        self.dependent = dependent
        self._bounds: dict[_Subject, set[Bound]] = {}
        for place, aspect, *bounds in tests:
            self._bounds.setdefault((place, aspect), set()).update(filter(None, bounds))
        self._below: dict[tuple[_Subject, frozenset[Write]], dict[Bound, Condition]] = {}

    def of_criterion(self, criterion: Criterion, node: Node) -> Condition:
        match criterion:
            case Not(part):
                return self.without(ALWAYS, self.of_criterion(part, node))
            case AllOf(parts):
                return self.all_of(self.of_criterion(part, node) for part in parts)
            case Within(place, aspect, low, high):
                below = self._below_bounds((place, aspect), node)
                return self.without(below[high] if high else ALWAYS, below[low] if low else NEVER)

    def _pick(self, node: Node, outcomes: list[str]) -> dict[str, Condition]:
        if node not in self.dependent:
            return super()._pick(node, outcomes)
        picks, undecided = dict.fromkeys(outcomes, NEVER), ALWAYS
        for label, criterion in node.cases:
            holds = self.of_criterion(criterion, node)
            picks[label] = self.either(picks.get(label, NEVER), self.both(undecided, holds))
            undecided = self.without(undecided, holds)
        return picks

    def _below_bounds(self, subject: _Subject, node: Node) -> dict[Bound, Condition]:
        """What lies below one bound lies below the next, so each adds one variable."""
        value = subject, self._writes_to(subject[0], node)
        if value not in self._below:
            below, so_far = {}, NEVER
            for bound in sorted(self._bounds[subject]):
                below[bound] = so_far = self._test(self._variable(node), so_far, ALWAYS)
            self._below[value] = below
        return self._below[value]

    def _writes_to(self, place: Location, node: Node) -> frozenset[Write]:
        """Two tests of a place see one value if the same writes may have left it."""
        may_change = place.space.sharing is not Sharing.OWNED and node in self._scopes
        field = self._scopes[node][0].get(place.space) if may_change else None
        writes: list[Write] = []
        for name in place.path:
            field = field and field.shape.fields.get(str(name))
            writes += field.writes if field else ()
        return frozenset(writes)


def correlated(facts: Facts) -> Correlated | None:
    """None unless two nodes test one place."""
    choosers = (node for graph in facts.controls for node in graph.nodes if node.cases)
    tests = [(node, test) for node in choosers for _, criterion in node.cases for test in _tests(criterion)]
    tested = {(node, (test.place, test.aspect)) for node, test in tests}
    testers = Counter(subject for _, subject in tested)
    dependent = {node for node, subject in tested if testers[subject] > 1}
    return Correlated(facts, [test for _, test in tests], dependent) if dependent else None


def exact_conditions(control: Control, facts: Facts) -> Conditions:
    return facts.derive(correlated) or facts.conditions(control)


def _tests(criterion: Criterion) -> Iterator[Within]:
    pending = [criterion]
    for each in pending:
        if isinstance(each, Within):
            yield each
        else:
            pending += each.parts if isinstance(each, AllOf) else [each.part]


def feasible_route(ref: Ref, field: Field, lacking: Edge, facts: Facts) -> Edge | None:
    """The edge `lacking`, or another that leaves a read without the field; None if the tests rule out each."""
    conditions = facts.derive(correlated)
    if not conditions:
        return lacking
    try:
        reader = facts.readings[ref].node
        around = list(facts.outwards(reader))
        reached = conditions.all_of(map(conditions.of_node, around))
        reached = conditions.both(reached, conditions.of_criterion(reader.guards.get(ref, OTHERWISE), reader))
        if not field.writes:
            return lacking if conditions.both(reached, conditions.of_edge(lacking)) else None
        written = _written(field, reached, around, conditions, facts)
        missed = conditions.without(reached, written)
        if not missed:
            return None
        control = facts.control_of(lacking.source)
        choices = (edge for node in control.order if len(control.outgoing[node]) > 1 for edge in control.outgoing[node])
        for edge in chain([lacking], choices):
            conditions.spend(_STEPS_PER_LOOK)
            taken = conditions.both(reached, conditions.of_edge(edge))
            if conditions.both(taken, missed) and (edge is lacking or not conditions.both(taken, written)):
                return edge
        return lacking
    except TooComplexError:
        return None if lacking.source in conditions.dependent else lacking


def _written(field: Field, reached: Condition, around: list[Node], conditions: Conditions, facts: Facts) -> Condition:
    """When the field is there for a reader. The latest writer is often the only one that needs to be asked."""
    written = NEVER
    for write in reversed(field.writes):
        conditions.spend(_STEPS_PER_LOOK)
        writer, edge, *_ = facts.writings[write]
        control = facts.control_of(writer)
        if not write.optional and any(control.precedes(writer, node) for node in around):
            failures = (conditions.of_edge(each) for each in control.outgoing[writer] if each.failure and not edge)
            kept = conditions.without(conditions.of_write(write, writer, edge), conditions.any_of(failures))
            if not conditions.without(reached, written := conditions.either(written, kept)):
                break
    return written
