"""A state machine as a graph."""

import sys
from functools import cached_property

from wirelint.catalog.interfaces import DECLARED, WORKFLOW_INPUT
from wirelint.dialects.asl import simple_states
from wirelint.dialects.asl.data import CHILD_CONTEXT, CONTEXT, DOCUMENT, VARIABLES, context_of
from wirelint.dialects.asl.embedding import is_express, is_filled_in
from wirelint.dialects.asl.jsonpath_mode import JsonPathMode
from wirelint.dialects.asl.language import Language
from wirelint.dialects.asl.nested_states import lower_map, lower_parallel
from wirelint.dialects.asl.scopes import MAX_NAME_LENGTH, Scope
from wirelint.dialects.asl.state import State, forgetting
from wirelint.dialects.common.graphs import GraphBuilder
from wirelint.dialects.dialect import Context
from wirelint.model.expressions import lookup
from wirelint.model.findings import Fault, Repair
from wirelint.model.operations import Touch
from wirelint.model.paths import Space
from wirelint.model.shapes import ANY, EMPTY_OBJECT, Shape
from wirelint.model.workflow import DEFAULT, Graph, GraphRules, Loops, Node, Workflow
from wirelint.syntax.changes import Put
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

_RULES = GraphRules(False, Loops.ALLOWED, end_advice='give it a `Next`, or `"End": true`')
_SIMPLE_STATES = {
    "Pass": simple_states.lower_pass,
    "Choice": simple_states.lower_choice,
    "Wait": simple_states.lower_wait,
    "Succeed": simple_states.lower_succeed,
    "Fail": simple_states.lower_fail,
}
_UNKNOWN_CONTEXT = context_of(ANY)


def lower(at: At, context: Context) -> Workflow:
    return _Lowering(at, context).workflow()


class _Lowering:
    def __init__(self, at: At, context: Context) -> None:
        self._at = at
        self._root: Object = at.value
        self._document = context.document
        self._root_is_torn = self._document.is_torn(self._root)
        self._declared = context.catalog.of_format(DECLARED)
        self._faults: list[Fault] = []
        self._jsonpath = JsonPathMode(self._document, self._faults)
        self._inherited: str | None = self._root.get("QueryLanguage") or self._forgotten_language()
        # Names and labels are unique across the whole machine.
        self._nodes: dict[str, Node] = {}
        self._labels: dict[str, At] = {}
        self._scopes: list[Scope] = []

    def workflow(self) -> Workflow:
        graph = self._graph(self._at, None, CONTEXT, is_express(self._document.held_at or self._at))
        graph.end.operations.append(lookup(DOCUMENT, (), self._at))
        for scope in self._scopes:
            self._faults += *scope.crossings(self._nodes), *scope.assignment_faults()
        given = self._declared_shape(WORKFLOW_INPUT)
        store = {
            DOCUMENT: given or ANY,
            VARIABLES: EMPTY_OBJECT,
            CONTEXT: context_of(given) if given else _UNKNOWN_CONTEXT,
            CHILD_CONTEXT: _UNKNOWN_CONTEXT,
        }
        return Workflow(graph, store, self._faults)

    def _forgotten_language(self) -> str | None:
        """A machine that is all JSONata and does not say so has one fault, and not one in each state."""
        if self._root_is_torn:
            return None
        states = [raw for raw in self._root.get("States", {}).values() if raw.get("QueryLanguage") != "JSONata"]
        # Only in a Choice has the schema checked them.
        rules = [rule for raw in states if raw.get("Type") == "Choice" for rule in raw.get("Choices", ()) if rule]
        keys = set[str]().union(*states, *rules)
        if keys.isdisjoint(self._jsonpath.foreign_keys) or "{%" not in self._document.text:
            return None
        if not keys.isdisjoint(("QueryLanguage", *self._jsonata.foreign_keys)):
            return None
        summary = "this machine is written in JSONata, but its language is JSONPath unless it says otherwise"
        repairs = [Repair("Set `QueryLanguage` to JSONata", [Put(self._root, ("QueryLanguage",), "JSONata")])]
        advice, at = 'set `"QueryLanguage": "JSONata"` beside `States`', At(self._root, "States", True)
        self._faults.append(Fault("schema-violation", at, summary, advice, repairs=repairs))
        return "JSONata"

    def _declared_shape(self, name: str) -> Shape | None:
        return self._declared[name].outputs if name in self._declared else None

    def _graph(self, at: At, outer: Scope | None, context: Space, is_express: bool) -> Graph:
        owner = at.value
        builder = GraphBuilder(At(owner, "States") if "States" in owner else at, _RULES, self._faults)
        scope = Scope(builder, outer, context, is_express=is_express)
        self._scopes.append(scope)
        states = owner.get("States", {})
        if not states or self._document.is_torn(states) or self._document.is_torn(owner):
            builder.lose_a_name()
            scope.graph.start.operations.append(Touch(VARIABLES, reads=True, writes=True))
        for name, raw in states.items():
            builder.add(node := Node(name, At(states, name, True), raw.get("Type", "")), self._nodes)
            self._nodes.setdefault(name, node)
            if not name or (len(name) > MAX_NAME_LENGTH and not is_filled_in(name)):
                summary = f"the name of a state has 1 to {MAX_NAME_LENGTH} characters, and this has {len(name)}"
                self._faults.append(Fault("schema-violation", node.at, summary, "rename the state"))
        scope.route(scope.graph.start, owner, "StartAt", DEFAULT)
        for node in scope.graph.nodes:
            self._state(node, states[node.id], scope)
        return scope.graph

    def _state(self, node: Node, raw: Object, scope: Scope) -> None:
        is_torn = self._document.is_torn(raw)
        if not node.type or is_torn:
            scope.graph.is_complete = False
        if not node.type:
            node.operations += forgetting(node.at)
            return
        state = State(node, raw, scope, self._language(raw, is_torn=is_torn))
        if node.type == "Task":
            simple_states.lower_task(state, self._declared_shape(node.id))
        elif node.type == "Parallel":
            lower_parallel(state, self._graph)
        elif node.type == "Map":
            self._check_label(raw)
            lower_map(state, self._graph)
        else:
            _SIMPLE_STATES[node.type](state)

    def _language(self, raw: Object, *, is_torn: bool) -> Language:
        """A nested state inherits the machine's language, not that of its Map or Parallel."""
        own, inherited = raw.get("QueryLanguage"), self._inherited
        if own == "JSONPath" and inherited == "JSONata":
            summary = "a state of a JSONata machine cannot go back to JSONPath"
            advice = "write the state in JSONata, or set the language on each state instead of on the machine"
            self._faults.append(Fault("schema-violation", At(raw, "QueryLanguage"), summary, advice))
        name = own or inherited
        if not name and (is_torn or self._root_is_torn):
            name = "JSONata" if "'{%" in repr(raw).replace('"', "'") or "Output" in raw or "Arguments" in raw else None
        return self._jsonata if name == "JSONata" else self._jsonpath

    @cached_property
    def _jsonata(self) -> Language:
        limit = sys.getrecursionlimit()
        from wirelint.dialects.asl.jsonata_mode import JsonataMode

        sys.setrecursionlimit(limit)  # Importing jsonata-python raises it for the whole process.
        return JsonataMode(self._document, self._faults)

    def _check_label(self, raw: Object) -> None:
        if "Label" in raw and not is_filled_in(raw["Label"]):
            at = At(raw, "Label")
            if (first := self._labels.setdefault(raw["Label"], at)) is not at:
                summary, related = f"two Maps have the label {quote(raw['Label'])}", ((first, "the first"),)
                self._faults.append(Fault("duplicate-node", at, summary, "change one of them", None, related))
