"""Lists of steps as a graph. Branches and parallel steps lie in it; a scatter or a loop has a subflow."""

import json
from collections import ChainMap
from functools import partial
from typing import NamedTuple

from wirelint.catalog.interfaces import Catalog
from wirelint.dialects.common.graphs import GraphBuilder
from wirelint.dialects.pilot import conditions, templates
from wirelint.dialects.pilot.criteria import cases_of
from wirelint.dialects.pilot.failures import add_failure_route, survives_failure
from wirelint.dialects.pilot.gather import contribution, gathered
from wirelint.dialects.pilot.layout import PARALLEL_TYPES, Body, branches_of, check_layout, name_at, scatter_of, walk
from wirelint.dialects.pilot.ordering import Step, check_nested_dependencies, stages_of
from wirelint.dialects.pilot.results import CHILDREN, Within, data_by_id, loop_data, publish
from wirelint.dialects.pilot.routes import check_support
from wirelint.dialects.pilot.scope import STEPS, VARIABLES, Scope
from wirelint.dialects.pilot.steps import step_data
from wirelint.dialects.pilot.transform_shapes import item_of
from wirelint.model.expressions import TOLERATED, Apply, Expect, Expression, Known, Subflow, lookup
from wirelint.model.operations import Bind, Claim, Operation, Touch, Write
from wirelint.model.paths import Space
from wirelint.model.shapes import ANY, ARRAY, BOOLEAN, INTEGER, record_of
from wirelint.model.workflow import DEFAULT, Graph, GraphRules, Loops, Node
from wirelint.syntax.document import OPAQUE, At, Object

_ELEMENT = Space("item of the body")
_RULES = GraphRules(True, Loops.ALLOWED, order_advice="have {later} run after {earlier}, as with `dependencies`")
_ANY_NAME = tuple(Touch(space, reads=False, writes=True) for space in (STEPS, VARIABLES))
_LIMITS = ("maxIterations", "maxConcurrency", "timeout")
_RUNS, _SKIPPED = "executeIf: true", "executeIf: false"
_DECISION = record_of({"result": BOOLEAN})


class Registry(NamedTuple):
    """The steps of all the graphs of one workflow."""

    by_id: dict[str, Step]
    placed: list[tuple[Step, Graph]]
    local_names: dict[str, Node]


class _Exit(NamedTuple):
    """Where the next step attaches."""

    node: Node
    label: str = DEFAULT
    operations: tuple[Operation, ...] = ()
    occasion: str = ""


class GraphLowering:
    def __init__(
        self, at: At, scope: Scope, catalog: Catalog, registry: Registry, outer: "ChainMap[str, Node] | None" = None
    ) -> None:
        self._builder = GraphBuilder(at, _RULES, scope.faults)
        self.graph = self._builder.graph
        self._scope = scope
        self._document = scope.document
        self._catalog = catalog
        self._registry = registry
        self._outer: ChainMap[str, Node] = ChainMap() if outer is None else outer
        self._in_body = outer is not None
        # Whether the step at hand gives the result of the workflow or of a body, which needs no reader.
        self._is_final = True
        # The steps that a run outlives, each with the node at which it goes on.
        self._fallible: list[tuple[Step, Node]] = []

    def top_level(self, body: Body) -> None:
        stages = stages_of(self._name_steps(body), self._builder, self._scope)
        last = _Exit(self.graph.start)
        for stage in stages:
            self._is_final = stage is stages[-1]
            if len(stage) == 1:
                last = self._step(stage[0], last, Within.TOP)
            else:
                fork = _Exit(self._meet(stage[0].node, [last]))
                last = _Exit(self._meet(stage[0].node, [self._step(step, fork, Within.LEVEL) for step in stage]))
        self._attach(last, self.graph.end)
        for step, after in self._fallible:
            add_failure_route(step, after, self._builder, self._scope)

    def _sequence(self, steps: list[Step], last: _Exit, within: Within) -> _Exit:
        check_nested_dependencies(steps, self._scope, together=False)
        is_final = self._is_final
        for step in steps:
            self._is_final = is_final and step is steps[-1]
            last = self._step(step, last, within)
        self._is_final = is_final
        return last

    def _name_steps(self, body: Body) -> list[Step]:
        steps = []
        members = body.owner.get(body.key)
        if self._document.is_torn(body.owner if members is None else members):
            self._lose_names()
        for place in body.places():
            raw = place.value
            at = name_at(raw, "id", "step_id")
            is_numbered = raw.get("type") == "plugin_action"  # Only this older type needs no id.
            position = f"{'step' if is_numbered else '#'}{place.key + 1}"
            node = Node(at.value if at else position, at or place, raw.get("type", ""))
            if at:
                self._builder.add(node, self._outer)
            else:
                self.graph.nodes.append(node)
                if not is_numbered:
                    self._lose_names()
            steps.append(step := Step(node, raw))
            self._registry.by_id.setdefault(node.id, step)
            self._registry.placed.append((step, self.graph))
            if at and at.key == "id" and raw.get("step_id") == node.id:
                node.mentions.append(At(raw, "step_id"))
        return steps

    def _lose_names(self) -> None:
        self._builder.lose_a_name()
        self.graph.start.operations += _ANY_NAME

    def _is_partial(self, owner: Object) -> bool:
        return self._document.is_torn(owner) or OPAQUE in owner.values()

    def _attach(self, last: _Exit, node: Node) -> None:
        edge = self._builder.link(last.node, node, last.label)
        edge.operations, edge.occasion = last.operations, last.occasion

    def _meet(self, namesake: Node, exits: list[_Exit]) -> Node:
        """A node where routes meet or part. Messages name it after a real one."""
        node = Node(namesake.id, namesake.at)
        node.is_implied = True
        self.graph.nodes.append(node)
        for each in exits:
            self._attach(each, node)
        return node

    def _step(self, step: Step, last: _Exit, within: Within) -> _Exit:
        node, raw = step
        check_layout(raw, self._scope)
        check_support(raw, self._scope, in_body=self._in_body)
        if "executeIf" not in raw:
            return self._run(step, last, within)
        at = At(raw, "executeIf")
        found = self._test(at)
        if within not in (Within.TOP, Within.BRANCH):
            advice = "nest the step in a `conditional`"
            self._scope.report("ineffective", at.on_key(), f"the engine ignores `executeIf` {within.value}", advice)
            node.operations += found
            return self._run(step, last, within)
        gate = self._meet(node, [last])
        gate.operations += found
        gate.cases = cases_of(at.value, _RUNS, _SKIPPED)
        present = tuple(conditions.proved_present(at.value, found, outcome=True))
        ran = self._run(step, _Exit(gate, _RUNS, present), within)
        skipped = _Exit(gate, _SKIPPED, occasion=f"the `executeIf` of {node.label} is false")
        return _Exit(self._meet(node, [ran, skipped]))

    def _test(self, at: At) -> list[Expression]:
        return conditions.as_test(conditions.reads(at, self._scope), self._scope)

    def _run(self, step: Step, last: _Exit, within: Within) -> _Exit:
        node, raw = step
        self._attach(last, node)
        kind = raw.get("type")
        if self._is_partial(raw) or self._is_partial(raw.get("gather", {})):
            # It may have lost the name of its result, or nested steps whose names outlive it.
            if kind in (None, "conditional", "loop", *PARALLEL_TYPES):
                node.operations += _ANY_NAME
            elif not name_at(raw, "output_variable"):
                node.operations.append(Touch(VARIABLES, reads=False, writes=True))
        for owner in (raw, raw.get("scatter", {})):
            # It is not known whether the engine resolves these.
            node.operations += [
                templates.value(At(owner, key), self._scope, TOLERATED) for key in _LIMITS if key in owner
            ]
        if kind == "conditional":
            return self._conditional(step, within)
        if kind in PARALLEL_TYPES:
            return self._parallel(step, within)
        if kind == "scatter_gather":
            data = self._scatter(step)
        else:
            data = self._loop(step) if kind == "loop" else step_data(node, raw, self._scope, self._catalog)
        # On the route of a failure, a variable would seem to keep its earlier value.
        rebinds = raw.get("output_variable") in self._scope.bound
        node.operations += self._publish(step, data, within)
        if within is Within.LEVEL or self._in_body or rebinds or not survives_failure(raw):
            return _Exit(node)
        self._fallible.append((step, after := self._meet(node, [_Exit(node)])))
        return _Exit(after)

    def _publish(self, step: Step, data: Expression, within: Within) -> list[Operation]:
        return publish(step, data, within, self._scope, is_final=self._is_final)

    def _conditional(self, step: Step, within: Within) -> _Exit:
        node, raw = step
        condition = raw.get("condition")
        found = self._test(At(raw, "condition")) if "condition" in raw else []
        # Below the top level, its data is not documented, and may be that of the branch.
        decision = Known(_DECISION if within is Within.TOP else ANY, node.at)
        node.operations += [*found, *self._publish(step, decision, within)]
        node.cases, exits = cases_of(condition, "true", "false"), []
        for outcome, body in zip((True, False), branches_of(raw), strict=True):
            present = tuple(conditions.proved_present(condition, found, outcome=outcome))
            entry = _Exit(node, json.dumps(outcome), present)
            exits.append(self._sequence(self._name_steps(body), entry, Within.BRANCH))
        return _Exit(self._meet(node, exits))

    def _parallel(self, step: Step, within: Within) -> _Exit:
        node, raw = step
        children = self._name_steps(Body(raw, "steps"))
        check_nested_dependencies(children, self._scope, together=True)
        was_in_body, self._in_body = self._in_body, True
        exits = [self._step(child, _Exit(node), Within.PARALLEL) for child in children]
        self._in_body = was_in_body
        self._registry.local_names.update({child.node.id: node for child in children})
        join = self._meet(node, exits or [_Exit(node)])
        join.operations += self._publish(step, data_by_id(CHILDREN, children, step, self._scope), within)
        return _Exit(join)

    def _items(self, node: Node, at: At | None, subject: str) -> Expression:
        """Binds one item of the array at a place, for a body to read."""
        items = Expect(templates.source(at, self._scope), ARRAY, subject) if at else Known(ANY, node.at)
        node.operations.append(Bind(_ELEMENT, Apply([items], item_of, node.at)))
        return lookup(_ELEMENT, (), node.at)

    def _body(self, node: Node, body: Body, names: dict[str, Expression], within: Within) -> tuple[Graph, list[Step]]:
        """A subflow in which `names` are bound."""
        scope = self._scope
        inner = GraphLowering(node.at, scope, self._catalog, self._registry, self._outer.new_child(self._builder.by_id))
        inner.graph.start.id = node.id
        node.subflows = [inner.graph]
        for name, value in names.items():
            remedy = "give the item or the variable another name"
            inner.graph.start.operations.append(
                Write(VARIABLES, (name,), value, value.at, claim=Claim.NONE, remedy=remedy)
            )
            scope.bind(name)
        steps = inner._name_steps(body)
        inner._attach(inner._sequence(steps, _Exit(inner.graph.start), within), inner.graph.end)
        return inner.graph, steps

    def _scatter(self, step: Step) -> Expression:
        (node, raw), scope = step, self._scope
        scatter, gather = scatter_of(raw), raw.get("gather", {})
        item = self._items(node, scatter.input_at, f"the scatter {node.label}")
        names: dict[str, Expression] = {
            "index": Known(INTEGER, node.at),
            scatter.item_name: lookup(_ELEMENT, (), scatter.item_at or node.at),
        }
        if scatter.loses_its_item_name:
            names.setdefault("item", lookup(_ELEMENT, (), node.at))
        with scope.private(scatter.item_name):
            graph, steps = self._body(node, scatter.body, names, Within.SCATTER)
            if not scatter.item_at and self._is_partial(raw.get("scatter") or raw.get("config") or raw):
                graph.start.operations += _ANY_NAME
            part = Subflow(graph, contribution(gather, item, steps, scope), node.at)
        return Apply([part], ANY if self._document.doubts(raw) else partial(gathered, gather), node.at)

    def _loop(self, step: Step) -> Expression:
        (node, raw), scope = step, self._scope
        item = self._items(node, At(raw, "iterateOver") if "iterateOver" in raw else None, f"the loop {node.label}")
        names: dict[str, Expression] = {
            "loop": Apply(
                [item], lambda each: record_of({"item": each, "index": INTEGER, "iteration": INTEGER}), node.at
            ),
            "current": item,
            "index": Known(INTEGER, node.at),
        }
        with scope.private("current"):
            graph, steps = self._body(node, Body(raw, "loopSteps"), names, Within.LOOP)
        if not all(name_at(each, "id", "step_id") for each in walk(Body(raw, "loopSteps"))):
            node.operations += _ANY_NAME  # The id that is missing would outlive the loop.
        return loop_data(step, graph, steps, scope)
