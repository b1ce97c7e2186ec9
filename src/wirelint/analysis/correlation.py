"""Choices that test the same thing do not go each its own way, so some routes are never taken."""

from collections import Counter
from collections.abc import Hashable, Iterator

from wirelint.analysis.conditions import Conditions
from wirelint.analysis.diagrams import ALWAYS, NEVER, Condition, TooComplexError
from wirelint.analysis.facts import Facts
from wirelint.model.criteria import AllOf, Bound, Criterion, Not, Within
from wirelint.model.shapes import Field
from wirelint.model.workflow import Edge, Node


class Correlated(Conditions):
    """These only ever rule out a finding. The store follows every route, so that each read keeps its writers."""

    def __init__(self, facts: Facts, tests: list[Within]) -> None:
        super().__init__(facts.controls)
        self._bounds: dict[Hashable, set[Bound]] = {}
        for subject, *ends in tests:
            self._bounds.setdefault(subject, set()).update(filter(None, ends))
        self._below: dict[Hashable, dict[Bound, Condition]] = {}

    def _pick(self, node: Node, outcomes: list[str]) -> dict[str, Condition]:
        if not node.cases:
            return super()._pick(node, outcomes)
        picks, undecided = dict.fromkeys(outcomes, NEVER), ALWAYS
        for label, criterion in node.cases:
            holds = self._of_criterion(criterion, node)
            picks[label] = self.either(picks.get(label, NEVER), self.both(undecided, holds))
            undecided = self.without(undecided, holds)
        return picks

    def _of_criterion(self, criterion: Criterion, node: Node) -> Condition:
        match criterion:
            case Not(part):
                return self.without(ALWAYS, self._of_criterion(part, node))
            case AllOf(parts):
                return self.all_of(self._of_criterion(part, node) for part in parts)
            case Within(subject, low, high):
                below = self._below_bounds(subject, node)
                return self.without(below[high] if high else ALWAYS, below[low] if low else NEVER)

    def _below_bounds(self, subject: Hashable, node: Node) -> dict[Bound, Condition]:
        """What lies below one bound lies below the next, so each adds one variable."""
        if subject not in self._below:
            below, so_far = {}, NEVER
            for bound in sorted(self._bounds[subject]):
                below[bound] = so_far = self._test(self._variable(node), so_far, ALWAYS)
            self._below[subject] = below
        return self._below[subject]


def correlated(facts: Facts) -> Conditions:
    """The plain conditions, unless two nodes test one subject."""
    choosers = (node for graph in facts.controls for node in graph.nodes if node.cases)
    by_node = [[test for _, criterion in node.cases for test in _tests(criterion)] for node in choosers]
    testers = Counter(subject for tests in by_node for subject in {test.subject for test in tests})
    is_shared = max(testers.values(), default=0) > 1
    return Correlated(facts, [test for tests in by_node for test in tests]) if is_shared else facts.conditions


def _tests(criterion: Criterion) -> Iterator[Within]:
    pending = [criterion]
    for each in pending:
        if isinstance(each, Within):
            yield each
        else:
            pending += each.parts if isinstance(each, AllOf) else [each.part]


def is_ruled_out(field: Field, lacking: Edge, reader: Node, facts: Facts) -> bool:
    """Whether the tests keep the reader from the routes that lack a field, of which one has the edge `lacking`."""
    conditions = facts.derive(correlated)
    if conditions is facts.conditions:
        return False
    try:
        # A field may be absent for another reason than that its writers are skipped, such as their failure.
        return not _lacking(field, lacking, reader, conditions, facts) and bool(
            _lacking(field, lacking, reader, facts.conditions, facts)
        )
    except TooComplexError:
        return True


def _lacking(field: Field, edge: Edge, reader: Node, conditions: Conditions, facts: Facts) -> Condition:
    """When the reader runs without the field."""
    around = list(facts.outwards(reader))
    reached = conditions.all_of(map(conditions.of_node, around))
    if not field.writes:
        return conditions.both(reached, conditions.of_edge(edge))
    for write in field.writes:
        writer, on_edge, *_ = facts.writings[write]
        if not write.optional and any(facts.control_of(writer).precedes(writer, node) for node in around):
            reached = conditions.without(reached, conditions.of_write(write, writer, on_edge))
    return reached
