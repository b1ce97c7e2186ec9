"""A Dify app as a graph, with a graph inside each iteration and loop."""

import re

from wirelint.dialects.common.graphs import GraphBuilder
from wirelint.dialects.common.values import items_of
from wirelint.dialects.dialect import Context
from wirelint.dialects.dify.fields import places, strings_within, text
from wirelint.dialects.dify.nodes import NodeLowering
from wirelint.dialects.dify.references import Names
from wirelint.dialects.dify.routes import Router
from wirelint.dialects.dify.steps import CONTAINERS, ENTRIES, TRIGGERS, Step, give_titles, nest
from wirelint.dialects.dify.value_types import FILES
from wirelint.dialects.dify.variables import (
    CONVERSATION,
    ENVIRONMENT,
    LOOP_VARIABLES,
    NODES,
    RESULTS,
    USER_INPUT,
    declarations,
    initial_writes,
    system_variables,
)
from wirelint.model.findings import Fault
from wirelint.model.operations import Touch
from wirelint.model.paths import Space
from wirelint.model.shapes import EMPTY_OBJECT, OBJECT, Shape, record_of
from wirelint.model.workflow import Conventions, GraphRules, Loops, Node, Workflow
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

_BODY_RULES = GraphRules(True, Loops.FORBIDDEN, tolerates_orphans=True)
_RULES = _BODY_RULES._replace(start_advice="add a start node or a trigger")
_CONVENTIONS = Conventions(
    gap_advice="merge the branches in a variable aggregator and read that, or move the reader onto the branch",
    item_advice="Dify cannot index an array, so pick an item with a list operator or an iteration",
)
# The file version from which Dify runs a workflow that has no end node.
_OPTIONAL_END_SINCE = [0, 5]
_DECLARED = {ENVIRONMENT: "environment_variables", CONVERSATION: "conversation_variables"}


def lower(at: At, context: Context) -> Workflow:
    return _Lowering(at, context).workflow()


class _Lowering:
    def __init__(self, at: At, context: Context) -> None:
        self._root: Object = at.value
        self._document, self._catalog = context
        self._faults: list[Fault] = []
        self._definition: Object = self._root.get("workflow", {})
        self._graph: Object = self._definition.get("graph", {})
        top = At(self._graph, "nodes") if "nodes" in self._graph else at
        self._top = GraphBuilder(top, _RULES, self._faults)
        # By the container whose body each builds.
        self._builders: dict[Step | None, GraphBuilder] = {None: self._top}
        self._steps = self._read_steps()
        self._by_id = {step.node.id: step for step in reversed(self._steps)}

    def workflow(self) -> Workflow:
        self._place_steps()
        self._enter()
        self._connect()
        workflow = Workflow(self._top.graph, self._lower_data(), self._faults)
        workflow.conventions, workflow.titled_spaces = _CONVENTIONS, (NODES, LOOP_VARIABLES)
        return workflow

    def _read_steps(self) -> list[Step]:
        if "nodes" not in self._graph or self._document.is_torn(self._graph["nodes"]):
            self._top.lose_a_name()
        steps = []
        for at in items_of(self._graph, "nodes"):
            if at.value.get("type") == "custom-note":
                continue
            if "id" in at.value:
                steps.append(Step(at.value, self._document))
            else:
                self._top.lose_a_name()
        give_titles(steps)
        return steps

    def _place_steps(self) -> None:
        dangling = nest(self._steps, self._faults)
        if not self._top.lost_a_name:
            self._top.graph.dangling += dangling
        for step in self._steps:
            if step.type in CONTAINERS:
                self._builders[step] = body = GraphBuilder(step.node.at, _BODY_RULES, self._faults)
                body.graph.start.title = body.graph.end.title = step.node.title or step.node.id
                step.node.subflows = [body.graph]
        taken: dict[str, Node] = {}
        for step in self._steps:
            self._builders[step.owner].add(step.node, taken)
            taken.setdefault(step.node.id, step.node)
        if self._top.lost_a_name or any(step.is_adrift for step in self._steps):
            for builder in self._builders.values():
                builder.lose_a_name()
        if len(taken) < len(self._steps) or self._document.doubts(self._graph, "edges"):
            for builder in self._builders.values():
                builder.graph.is_complete = False

    def _enter(self) -> None:
        top, graph = self._top, self._top.graph
        entries = [node for node in graph.nodes if node.type in ENTRIES]
        for node in entries:
            top.link(graph.start, node, node.id).occasion = f"the run begins at {node.label}"
        triggers = [node for node in entries if node.type in TRIGGERS]
        if triggers and len(triggers) < len(entries):
            summary = f"the trigger {triggers[0].label} cannot share a workflow with a start node"
            self._faults.append(Fault("schema-violation", triggers[0].at, summary, "remove one of the two"))
        # Nobody waits for the result of a triggered run.
        has_end = triggers or any(step.type in ("end", "answer") for step in self._steps)
        if entries and graph.is_complete and not has_end:
            self._faults.append(self._without_result())
        for container, body in self._builders.items():
            if container and "start_node_id" not in container.data:
                body.graph.is_complete = False
            elif container and (first := body.find(At(container.data, "start_node_id"))):
                body.link(body.graph.start, first).label_at = At(container.data, "start_node_id")

    def _without_result(self) -> Fault:
        fault = Fault("dead-end", self._top.graph.at, "the workflow gives no result", "add an end node")
        if text(self._root, "app.mode") != "workflow":
            return fault._replace(advice="add an answer node")
        version = [int(number) for number in re.findall("[0-9]{1,9}", text(self._root, "version"))]
        return fault._replace(severity="warning") if version >= _OPTIONAL_END_SINCE else fault

    def _connect(self) -> None:
        routers = {step: Router(step, self._builders[step.owner].graph, self._faults) for step in self._steps}
        edge_ids: dict[tuple[Step | None, str], Object] = {}
        for at in items_of(self._graph, "edges"):
            source, target = (self._by_id.get(at.value.get(key)) for key in ("source", "target"))
            owner = next((step.owner for step in (source, target) if step), None)
            if source and target and source.owner is not target.owner:
                self._reject_crossing(at, source, target)
            elif (edge := self._builders[owner].connect(at, ("source",), ("target",))) and source:
                if self._document.is_torn(at.value):  # Its handle may be what could not be read.
                    continue
                routers[source].label(edge, at.value)
                if name := at.value.get("id"):
                    self._check_edge_id(at.value, edge_ids.setdefault((owner, name), at.value))
        for router in routers.values():
            router.finish()

    def _reject_crossing(self, at: At, source: Step, target: Step) -> None:
        for step in (source, target):
            self._builders[step.owner].graph.is_complete = False
        if self._top.lost_a_name or self._top.graph.duplicates:
            return
        is_entering = target.owner is not None and target.owner not in [*source.outwards()][1:]
        container = target.owner if is_entering else source.owner
        assert container
        summary = f"this edge {'enters' if is_entering else 'leaves'} the body of {container.node.label}"
        place = At(at.value, "target" if is_entering else "source")
        self._faults.append(Fault("invalid-route", place, summary, "connect the container itself instead"))

    def _check_edge_id(self, raw: Object, first: Object) -> None:
        """An edge that only repeats another is reported as that."""
        if any(raw.get(key) != first.get(key) for key in ("source", "sourceHandle", "target")):
            summary, related = f"two edges have the id {quote(raw['id'])}", ((At(first, "id"), "the first"),)
            self._faults.append(Fault("schema-violation", At(raw, "id"), summary, "rename one of them", None, related))

    def _lower_data(self) -> dict[Space, Shape]:
        """Give each node its operations, and return the store before the start."""
        system, system_shape = system_variables(text(self._root, "app.mode"))
        store = {system: system_shape, LOOP_VARIABLES: EMPTY_OBJECT, RESULTS: EMPTY_OBJECT}
        store[USER_INPUT] = record_of({"files": FILES})
        store[NODES] = OBJECT if self._top.lost_a_name else EMPTY_OBJECT
        declared = {
            space: declarations(self._definition, key, "name", "value_type") for space, key in _DECLARED.items()
        }
        for space, key in _DECLARED.items():
            store[space] = OBJECT if self._may_hide_a_name(key) else EMPTY_OBJECT
            self._top.graph.start.operations += initial_writes(space, (), declared[space])
        # What is assigned last is there for the next round, or the next turn of the chat.
        for builder in self._builders.values():
            builder.graph.end.operations += [
                Touch(space, reads=True, writes=False) for space in (CONVERSATION, LOOP_VARIABLES)
            ]
        # The caller gets the results by name, so moving one is no safe fix.
        self._top.graph.end.operations.append(Touch(RESULTS, reads=True, writes=False))
        pseudo_nodes = {"sys": system, "env": ENVIRONMENT, "conversation": CONVERSATION}
        names = Names(self._by_id, pseudo_nodes | ({} if "userinput" in self._by_id else {"userinput": USER_INPUT}))
        greeting = " ".join(at.value for each in places(self._definition, "features") for at in strings_within(each))
        lowering = NodeLowering(names, declared[CONVERSATION], greeting, self._catalog, self._faults)
        for step in sorted(self._steps, key=lambda step: -len([*step.outwards()])):
            lowering.lower(step)
        return store

    def _may_hide_a_name(self, key: str) -> bool:
        entries, is_torn = self._definition.get(key), self._document.is_torn
        if entries is None:
            return is_torn(self._definition) or is_torn(self._root)
        return is_torn(entries) or any("name" not in at.value for at in items_of(self._definition, key))
