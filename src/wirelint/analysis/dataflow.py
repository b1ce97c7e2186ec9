"""One forward abstract interpretation, to a fixed point."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice, pairwise
from typing import Any

from wirelint.analysis import access
from wirelint.analysis.control import Control
from wirelint.analysis.facts import Facts, Store, Writing
from wirelint.analysis.fallbacks import gap_of
from wirelint.analysis.joins import Arrival, join, join_alternatives
from wirelint.analysis.narrowing import assume, assume_absent, assume_if_present
from wirelint.model.expressions import Apply, Expect, Expression, FirstOf, Items, Known, Literal, Record, Ref, Subflow
from wirelint.model.operations import Aside, Assume, Bind, Operation, Touch, Write
from wirelint.model.shapes import (
    ANY,
    MAX_SHAPE_DEPTH,
    OPTIONAL,
    UNKNOWN_FIELD,
    Field,
    Shape,
    clipped,
    object_of,
    scalar_shape,
)
from wirelint.model.unions import Joiner, same_field, tuple_of, union
from wirelint.model.workflow import Edge, Graph, Node, Workflow

# In a loop: after this many rounds, changes below a small depth become unknown; after the last, all do.
_EXACT_ROUNDS, _WIDENED_DEPTH, _MAX_ROUNDS = 4, 3, 12
# Loops within loops can meet every field at every head. Past this many meetings, the store is unknown.
_BASE_MEETINGS, _MEETINGS_PER_NODE = 100_000, 50


def analyse(workflow: Workflow) -> Facts:
    facts = Facts(workflow)
    store = {space: Field(shape) for space, shape in workflow.store.items()}
    _GraphRun(facts, workflow.graph, {}, is_dead=False).run(store)
    return facts


class _GraphRun:
    def __init__(self, facts: Facts, graph: Graph, bound: Store, *, is_dead: bool) -> None:
        self._facts = facts
        self._control: Control = facts.controls[graph]
        self._bound = bound
        self._is_dead = is_dead
        self._on_edge: dict[Edge, Store] = {}
        self._at_loop_head: dict[Node, Store] = {}
        self._meetings_left = 0
        self._end: _Frame | None = None

    def run(self, initial: Store) -> "_Frame":
        """Returns the frame in which the end ran."""
        control = self._control
        self._visit(control.graph.start, initial, is_dead=self._is_dead)
        heads = {edge.target for edge in control.back_edges}
        stages = {stage[0]: stage for stage in control.stages} if heads else {}
        for node in islice(stages or control.order, 1, None):
            if node in heads:
                self._run_loop(stages[node], heads)
            else:
                self._visit(node, self._arriving(node), is_dead=self._is_dead)
        if len(control.order) < len(control.outgoing):
            for node in control.outgoing:
                if node not in control.rank:
                    self._visit(node, {}, is_dead=True)
        assert self._end
        return self._end

    def _arriving(self, node: Node) -> Store:
        if len(edges := self._control.incoming[node]) == 1:
            return self._on_edge[edges[0]]
        arrivals = [(edge, self._on_edge[edge]) for edge in self._control.forward_into(node)]
        return join(arrivals, node, self._control, self._facts)

    def _run_loop(self, stage: list[Node], heads: set[Node]) -> None:
        self._meetings_left = _BASE_MEETINGS + _MEETINGS_PER_NODE * len(stage)
        for round_number in range(_MAX_ROUNDS + 1):
            is_settled = True
            for node in stage:
                store = self._arriving(node)
                if node in heads:
                    is_last = round_number == _MAX_ROUNDS or self._meetings_left < 0
                    self._facts.lost_track |= is_last
                    store = {} if is_last else self._with_back_edges(node, store, round_number)
                    earlier = self._at_loop_head.get(node)
                    if earlier is not None and _same_store(earlier, store):
                        if node is stage[0] and len(heads.intersection(stage)) == 1:
                            return
                    else:
                        is_settled = False
                    self._at_loop_head[node] = store
                self._visit(node, store, is_dead=self._is_dead)
            if is_settled:
                return

    def _with_back_edges(self, node: Node, entering: Store, round_number: int) -> Store:
        control = self._control
        arrivals: list[Arrival] = [(control.forward_into(node)[0], entering)]
        arrivals += [
            (edge, self._on_edge[edge])
            for edge in control.incoming[node]
            if control.closes_loop(edge) and edge in self._on_edge
        ]
        if len(arrivals) == 1:
            return entering
        self._meetings_left -= sum(_count_differences(one, other) for (_, one), (_, other) in pairwise(arrivals))
        if round_number < _EXACT_ROUNDS:
            return join_alternatives(arrivals)
        # The last round takes part, or a value that only the loop writes would have nothing to differ from.
        return join_alternatives([*arrivals, (arrivals[0][0], self._at_loop_head[node])], _WIDENED_DEPTH)

    def _visit(self, node: Node, store: Store, *, is_dead: bool) -> None:
        if is_dead:
            self._facts.dead.add(node)
        frame = _Frame(self._facts, node, None, store, self._bound)
        frame.perform(node.operations)
        self._facts.scopes[node] = store, frame.bound
        for edge in self._control.outgoing[node]:
            leaving = store if edge.failure else frame.store
            if edge.operations:
                on_edge = _Frame(self._facts, node, edge, leaving, frame.bound)
                on_edge.perform(edge.operations)
                leaving = on_edge.store
            self._on_edge[edge] = leaving
        if node is self._control.graph.end:
            self._end = frame


def _count_differences(one: Store, other: Store) -> int:
    pairs = ((one[space].shape.fields, other[space].shape.fields) for space in one.keys() & other.keys())
    return sum(len(list(mine.differing(theirs))) for mine, theirs in pairs)


def _same_store(one: Store, other: Store) -> bool:
    done: set[tuple[int, int]] = set()
    return one.keys() == other.keys() and all(same_field(one[space], other[space], done) for space in one)


class _Frame:
    """One node or edge at work. It replaces `store` and `bound`, and never changes them."""

    __slots__ = ("_edge", "_facts", "_node", "bound", "store")

    def __init__(self, facts: Facts, node: Node, edge: Edge | None, store: Store, bound: Store) -> None:
        self._facts = facts
        self._node = node
        self._edge = edge
        self.store = store
        self.bound = bound

    def perform(self, operations: Iterable[Operation]) -> None:
        for operation in operations:
            _PERFORMERS.get(type(operation), _Frame.evaluate)(self, operation)

    def evaluate(self, expression: Expression) -> Shape:
        match expression:
            case Ref():
                return self._read(expression)
            case Known():
                return expression.shape
            case Literal():
                return scalar_shape(expression.value)
            case Record():
                fields = {name: self._member(value) for name, (_, value) in expression.entries.items()}
                return clipped(object_of(fields, is_open=expression.is_open), MAX_SHAPE_DEPTH)
            case Items():
                return clipped(tuple_of([self.evaluate(item) for item in expression.items]), MAX_SHAPE_DEPTH)
            case Expect():
                self._facts.expectations[expression] = self._node
                return self.evaluate(expression.value)
            case Apply():
                arguments = [self.evaluate(argument) for argument in expression.arguments]
                result = expression.result
                shape = result if isinstance(result, Shape) else result(*arguments)
            case FirstOf():
                shape = union([self.evaluate(option) for option in expression.options] or [ANY])
            case Subflow():
                run = _GraphRun(self._facts, expression.graph, self.bound, is_dead=self._node in self._facts.dead)
                shape = run.run(self.store).evaluate(expression.result)
        self._facts.results[expression] = shape
        return shape

    def _read(self, ref: Ref) -> Shape:
        facts = self._facts
        root = self.bound.get(ref.space) or self.store.get(ref.space, UNKNOWN_FIELD)
        reading = access.read(root, ref.path, self._node, ref.conventions or facts.workflow.conventions)
        facts.readings[ref] = reading
        facts.scopes[ref] = self.store, self.bound
        return reading.shape

    def _member(self, value: Expression) -> Field:
        shape = self.evaluate(value)
        return Field(shape, gap=gap_of(value, self._facts) if isinstance(value, FirstOf) else None)

    def _inspect_expected(self, expectation: Expect) -> None:
        self._facts.expectations[expectation] = self._node
        self.perform((expectation.value,))

    def _inspect_record(self, record: Record) -> None:
        for _, value in record.entries.values():
            if type(value) is not Literal:
                _PERFORMERS.get(type(value), _Frame.evaluate)(self, value)

    def _bind(self, binding: Bind) -> None:
        self.bound = {**self.bound, binding.space: Field(self.evaluate(binding.value))}

    def _perform_aside(self, aside: Aside) -> None:
        _Frame(self._facts, self._node, self._edge, self.store, self.bound).perform(aside.operations)

    def _write(self, write: Write) -> None:
        shape = clipped(self.evaluate(write.value), MAX_SHAPE_DEPTH - len(write.path))
        root = self.store.get(write.space, UNKNOWN_FIELD)
        replaced, blocker = access.find(root, write.path)
        field = Field(shape, (write,))
        self._facts.writings[write] = Writing(self._node, self._edge, field, replaced, blocker)
        if write.optional:
            field = Joiner().fields([(field, None), (replaced, OPTIONAL)], MAX_SHAPE_DEPTH)
        self.store = {**self.store, write.space: Field(ANY) if blocker else access.put(root, write.path, field)}

    def _touch(self, touch: Touch) -> None:
        root = self.store.get(touch.space, UNKNOWN_FIELD)
        if touch.reads:
            self._facts.exposed[self._node, touch.space] = root
        if touch.writes and root.shape.rest is not UNKNOWN_FIELD:
            self.store = {**self.store, touch.space: root.holding(root.shape.opened())}

    def _assume(self, assumption: Assume) -> None:
        space, path, is_present, ruled_out = assumption
        of_kinds = partial(assume if is_present else assume_if_present, ruled_out=ruled_out)
        narrow = of_kinds if is_present or ruled_out else assume_absent
        if space in self.bound:
            self.bound = {**self.bound, space: narrow(self.bound[space], path)}
        elif space in self.store:
            self.store = {**self.store, space: narrow(self.store[space], path)}


# A bare expression is performed for its reads alone, which saves building a shape that nobody wants.
_PERFORMERS: dict[type, Callable[[_Frame, Any], object]] = {
    Write: _Frame._write,
    Bind: _Frame._bind,
    Touch: _Frame._touch,
    Assume: _Frame._assume,
    Aside: _Frame._perform_aside,
    Ref: _Frame._read,
    Expect: _Frame._inspect_expected,
    Record: _Frame._inspect_record,
}
