"""A pflow document as a graph."""

from collections.abc import Collection
from functools import partial

from wirelint.dialects.common.graphs import GraphBuilder
from wirelint.dialects.common.shared_store import MAPPING_KEYS, Mappings, badly_mapped, ignored_mappings, stray_mappings
from wirelint.dialects.common.values import items_of
from wirelint.dialects.dialect import Context
from wirelint.dialects.pflow import templates
from wirelint.dialects.pflow.eras import era_of, params_of
from wirelint.dialects.pflow.interfaces import NESTED_TYPES, builtin_entries
from wirelint.dialects.pflow.nodes import NodeLowering, find_interface
from wirelint.dialects.pflow.scope import Scope
from wirelint.model.expressions import EXPECTED, Known, lookup
from wirelint.model.findings import Fault, Repair
from wirelint.model.operations import Claim, Operation, Write
from wirelint.model.shapes import EMPTY_OBJECT, KIND_OF_TYPE, OBJECT, Kind, of_kinds
from wirelint.model.workflow import DEFAULT, Conventions, Graph, GraphRules, Loops, Node, Workflow
from wirelint.syntax.changes import Put
from wirelint.syntax.document import At, Object
from wirelint.wording import quote


def lower(at: At, context: Context, *, is_inline: bool = False) -> list[Workflow]:
    """The workflow, then those written inline in it."""
    workflows = [_Lowering(at, context, is_inline).workflow()]
    for place in items_of(at.value, "nodes"):
        params = params_of(place.value)
        if place.value.get("type") in NESTED_TYPES and isinstance(params.get("workflow_ir"), dict):
            workflows += lower(At(params, "workflow_ir"), context, is_inline=True)
    return workflows


class _Lowering:
    def __init__(self, at: At, context: Context, is_inline: bool) -> None:
        self._root: Object = at.value
        self._context = context
        self._document = context.document
        self._is_inline = is_inline
        self._faults: list[Fault] = []
        self._era = era = era_of(self._root)
        loops = Loops.ALLOWED if era.is_proxy and era.is_certain else Loops.FORBIDDEN
        rules = GraphRules(False, loops, loop_severity="error" if era.is_certain else "warning")
        self._builder = GraphBuilder(at, rules, self._faults)
        self._badly_mapped: Collection[str] = ()
        self._inputs: Object = self._root.get("inputs", {})

    def workflow(self) -> Workflow:
        root, builder, catalog = self._root, self._builder, self._context.catalog
        named = self._name_nodes()
        self._badly_mapped = badly_mapped(root.get("mappings", {}), builder.by_id)
        interfaces = [find_interface(node, raw, self._context) for node, raw in named]
        is_permissive = root.get("template_resolution_mode") == "permissive"
        scope = Scope(self._era, self._inputs, builder.by_id, self._store_keys(), is_permissive, self._faults)
        on_failure: dict[Node, list[Operation]] = {}
        for (node, raw), interface in zip(named, interfaces, strict=True):
            mappings = self._mappings(node)
            if self._era.is_flat:
                mappings = mappings.turned(interface, self._faults)
            lowering = NodeLowering(node, raw, interface, scope, self._context)
            lowering.read(mappings)
            node.operations += (writes := lowering.writes(mappings))
            on_failure[node] = writes
        self._connect(on_failure)
        self._add_inputs(builder.graph, scope)
        self._add_outputs(builder.graph, scope)
        self._check_mappings()
        is_open = self._is_inline or builder.lost_a_name or self._document.doubts(root, "inputs")
        workflow = Workflow(builder.graph, {scope.space: OBJECT if is_open else EMPTY_OBJECT}, self._faults)
        workflow.conventions = Conventions(fallback=templates.enter_text)
        workflow.known_types = [*builtin_entries(), *catalog.types] if catalog.has_format("pflow") else None
        workflow.local_names = {raw["batch"].get("as", "item"): node for node, raw in named if "batch" in raw}
        return workflow

    def _name_nodes(self) -> list[tuple[Node, Object]]:
        if not self._root.get("nodes") or self._document.is_torn(self._root["nodes"]):
            self._builder.lose_a_name()
        named = []
        for at in items_of(self._root, "nodes"):
            raw = at.value
            if "id" in raw:
                self._builder.add(node := Node(raw["id"], At(raw, "id"), raw.get("type", "")))
                named.append((node, raw))
            else:
                self._builder.lose_a_name()
        return named

    def _store_keys(self) -> Collection[str]:
        keys = dict.fromkeys(self._inputs)
        for node in self._builder.graph.nodes if self._era.is_flat else ():
            keys |= dict.fromkeys(node.outputs.fields.as_dict() if node.outputs else ())
            keys |= dict.fromkeys(self._mappings(node).outputs.values())
        return keys

    def _mappings(self, node: Node) -> Mappings:
        entry = self._root.get("mappings", {}).get(node.id, {})
        inputs, outputs = (entry.get(key, {}) for key in MAPPING_KEYS)
        is_doubtful = self._document.doubts(self._root, "mappings") or node.id in self._badly_mapped
        return Mappings(inputs, outputs, self._era.is_flat and is_doubtful)

    def _check_mappings(self) -> None:
        mappings = self._root.get("mappings")
        if mappings and not self._era.is_flat:
            advice = "remove it, and read `${<node>.<key>}` instead"
            self._faults.append(ignored_mappings(At(self._root, "mappings"), advice))
        elif mappings and not self._builder.lost_a_name:
            self._builder.graph.dangling += stray_mappings(mappings, self._builder.by_id)

    def _connect(self, on_failure: dict[Node, list[Operation]]) -> None:
        root, builder, graph = self._root, self._builder, self._builder.graph
        if self._document.doubts(root, "edges") or self._document.doubts(root, "start_node"):
            graph.is_complete = False
        if first := builder.find(At(root, "start_node")) if "start_node" in root else next(iter(graph.nodes), None):
            builder.link(graph.start, first)
        for at in items_of(root, "edges"):
            edge = builder.connect(at, ("from", "source"), ("to", "target"), "action")
            if edge and edge.label == "error" and self._era.is_flat:
                # Which outputs a failing node leaves is unknown, so they can be read but do not collide.
                edge.failure = True
                edge.operations = [_unclaimed(each) for each in on_failure[edge.source]]
        routed: dict[Node, set[str]] = {node: set() for node in graph.nodes}
        for edge in graph.edges:
            routed.get(edge.source, set()).add(edge.label)
        for node, labels in routed.items():
            node.may_stop = True
            # An unmatched action ends the run, and as a success unless it is an error.
            if all(label.startswith("error") for label in labels):
                builder.link(node, graph.end, DEFAULT)

    def _add_inputs(self, graph: Graph, scope: Scope) -> None:
        unread = "" if any(node.is_unchecked for node in graph.nodes) and self._era.is_flat else "input"
        for name, declared in self._inputs.items():
            at = At(self._inputs, name, True)
            kinds = KIND_OF_TYPE.get(declared.get("type"), Kind.ANY)
            is_required = declared.get("required", True)
            shape = of_kinds(kinds if is_required or "default" in declared else kinds | Kind.NULL)
            if is_required and "default" in declared and not self._document.is_torn(declared):
                summary = "a required input never takes its default"
                repairs = [Repair("Make the input optional", [Put(declared, ("required",), False)])]
                place = At(declared, "default", True)
                self._faults.append(Fault("ineffective", place, summary, 'set `"required": false`', repairs=repairs))
            node = None if self._era.is_flat else self._builder.by_id.get(name)
            graph.start.operations.append(
                Write(scope.space, (name,), Known(shape, at), at, claim=Claim.SOFT, unread="" if node else unread)
            )
            if node:
                summary = f"the node {node.label} and the input of that name share one place in the store"
                related = ((at, "the input"),)
                self._faults.append(
                    Fault("output-collision", node.at, summary, "rename one of them", "error", related, cause=node)
                )
        piped = [At(declared, "stdin", True) for declared in self._inputs.values() if declared.get("stdin")]
        for at in piped[1:]:
            related = ((piped[0], "this one takes it already"),)
            self._faults.append(
                Fault("schema-violation", at, "only one input can take `stdin`", "remove it here", None, related)
            )

    def _add_outputs(self, graph: Graph, scope: Scope) -> None:
        outputs = self._root.get("outputs", {})
        for name, declared in outputs.items():
            at = At(outputs, name, True)
            if "source" in declared:
                resolve = partial(scope.resolve, need=EXPECTED)
                graph.end.operations.append(templates.single_path(At(declared, "source"), resolve, self._faults))
            elif self._document.is_torn(declared) or any(_is_stray_source(*entry) for entry in declared.items()):
                continue
            elif self._era.is_flat or name in self._inputs or name in self._builder.by_id:
                graph.end.operations.append(lookup(scope.space, (name,), at, EXPECTED))
            else:
                summary = f"the output {quote(name)} has no `source`, and nodes never write to the root of the store"
                self._faults.append(Fault("unresolved-reference", at, summary, 'add `"source": "${<node>.<key>}"`'))


def _is_stray_source(key: str, value: object) -> bool:
    """A reference under an unknown key, such as `value`. That key is the finding."""
    return key not in ("description", "type") and isinstance(value, str) and value.startswith("$")


def _unclaimed(operation: Operation) -> Operation:
    if not isinstance(operation, Write):
        return operation
    return Write(operation.space, operation.path, operation.value, operation.at, name=operation.name, claim=Claim.NONE)
