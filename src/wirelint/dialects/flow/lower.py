"""A flow document as a graph."""

from collections.abc import Iterator, Mapping

from wirelint.catalog.declarations import allows_more, declared_fields, name_of
from wirelint.dialects.common.graphs import GraphBuilder
from wirelint.dialects.common.outdated import outdated_id, outdated_scatter
from wirelint.dialects.common.records import NODES
from wirelint.dialects.common.shared_store import SHARED, ignored_mappings, stray_mappings
from wirelint.dialects.common.spelling import check_spelling
from wirelint.dialects.common.values import first_key, items_of
from wirelint.dialects.dialect import Context
from wirelint.dialects.flow.keys import (
    EDGE_KEYS,
    EDGE_SOURCES,
    EDGE_TARGETS,
    NODE_KEYS,
    RESERVED_IDS,
    ROOT_KEYS,
    SPELLINGS,
)
from wirelint.dialects.flow.nodes import NodeLowering
from wirelint.dialects.flow.references import INPUTS, References
from wirelint.dialects.flow.scatter import Scatter, gatherer, scatter_of
from wirelint.model.expressions import EXPECTED, REQUIRED, Apply, Expect, Expression, Known, Subflow, lookup
from wirelint.model.findings import Fault
from wirelint.model.operations import Bind, Claim, Touch, Write
from wirelint.model.paths import Space, variable
from wirelint.model.shapes import ANY, ARRAY, EMPTY_OBJECT, OBJECT, Shape
from wirelint.model.workflow import GraphRules, Loops, Node, Workflow
from wirelint.syntax.document import At, Object

_RULES = GraphRules(True, Loops.NEED_CHOICE, "add an edge from `START` to the first node", "add an edge to `END`")


def lower(at: At, context: Context) -> Workflow:
    return _Lowering(at, context).workflow()


class _Lowering:
    def __init__(self, at: At, context: Context) -> None:
        self._at = at
        self._root: Object = at.value
        self._document, self._catalog = context
        self._faults: list[Fault] = []
        self._check_spelling(self._root, ROOT_KEYS)
        self._key = first_key(self._root, "nodes", "steps") or "nodes"
        self._ids = dict.fromkeys(_all_ids(self._root, self._key))
        self._nodes = NodeLowering(self._root, self._ids, context, self._faults)
        self._local_names: dict[str, Node] = {}

    def workflow(self) -> Workflow:
        root, key, ids, doubts = self._root, self._key, self._ids, self._document.doubts
        references = References(ids, {}, self._nodes.is_shared, not doubts(root), self._faults)
        builder = self._graph(root, key, references, {})
        self._connect(builder)
        graph = builder.graph
        self._add_inputs(graph.start)
        outputs = root.get("outputs", {})
        graph.end.operations += [references.path_or_template(At(outputs, name), EXPECTED) for name in outputs]
        if root.get("mappings") and not self._nodes.is_shared:
            self._faults.append(ignored_mappings(At(root, "mappings"), "remove it, or set `store: shared`"))
        elif not doubts(root, key):
            graph.dangling += stray_mappings(root.get("mappings", {}), ids)
        inputs = OBJECT if doubts(root, "inputs") or allows_more(root.get("inputs")) else EMPTY_OBJECT
        workflow = Workflow(graph, {NODES: EMPTY_OBJECT, INPUTS: inputs, SHARED: inputs}, self._faults)
        workflow.known_types = self._catalog.types if self._nodes.has_catalog else None
        workflow.local_names = self._local_names
        return workflow

    def _graph(self, owner: Object, key: str, references: References, outer: Mapping[str, Node]) -> GraphBuilder:
        builder = GraphBuilder(At(owner, key) if key in owner else self._at, _RULES, self._faults)
        if key not in owner or self._document.is_torn(owner[key]):
            builder.lose_a_name()
        named = []
        for at in items_of(owner, key):
            if node := self._named_node(at.value):
                builder.add(node, outer)
                named.append((node, at.value))
            else:
                builder.lose_a_name()
        taken: dict[str, Node] = {}
        for node, raw in named:
            if scatter := scatter_of(raw):
                taken = taken or {**outer, **builder.by_id}
                item = variable(scatter.item_name, scatter.item_at)
                inside = references.inside(scatter.item_name, item)
                self._bind_item(node, scatter, item, references)
                self._nodes.gather(node, raw, scatter, self._scatter(node, raw, scatter, inside, taken), inside)
            else:
                self._nodes.task(node, raw, references)
        if builder.lost_a_name:
            builder.graph.start.operations += [Touch(space, reads=True, writes=True) for space in (NODES, SHARED)]
        return builder

    def _named_node(self, raw: Object) -> Node | None:
        self._check_spelling(raw, NODE_KEYS)
        key = _id_key(raw)
        if key is None or (key == "type" and self._document.is_torn(raw)):
            return None
        node = Node(name_of(raw[key]), At(raw, key), raw.get("type", ""))
        if key == "step_id":
            self._faults.append(outdated_id(node.at))
        if node.id in RESERVED_IDS:
            summary = f"{node.label} is reserved, and cannot name a node"
            self._faults.append(Fault("schema-violation", node.at, summary, "give the node another `id`"))
            return None
        return node

    def _bind_item(self, node: Node, scatter: Scatter, item: Space, references: References) -> None:
        holder = scatter.holder
        self._local_names[scatter.item_name] = node
        items: Expression = Known(ANY, node.at)
        if scatter.input_key in holder:
            source = references.path_or_template(At(holder, scatter.input_key), REQUIRED)
            items = Expect(source, ARRAY, f"the scatter of {node.label}", advice="point it at an array")
        node.operations.append(Bind(item, Apply([items], Shape.element, node.at)))

    def _scatter(
        self, node: Node, raw: Object, scatter: Scatter, references: References, outer: Mapping[str, Node]
    ) -> Expression:
        """The gathered value."""
        if "scatter" not in raw:
            self._faults.append(outdated_scatter(raw))
        holder = scatter.holder
        builder = self._graph(holder, scatter.steps_key, references, outer)
        builder.chain()
        body = builder.graph
        node.subflows = [body]
        if self._document.is_torn(holder):  # Its item variable may have any name.
            body.start.operations.append(Touch(NODES, reads=False, writes=True))
        if not body.nodes or not body.is_complete:
            return Subflow(body, Known(ANY, node.at), node.at)
        results = Subflow(body, lookup(NODES, (body.nodes[-1].id, "outputs"), node.at), node.at)
        return Apply([results], gatherer(scatter, body.nodes[-1], self._faults), node.at)

    def _connect(self, builder: GraphBuilder) -> None:
        root, graph = self._root, builder.graph
        edges = list(items_of(root, "edges"))
        for at in edges:
            self._check_spelling(at.value, EDGE_KEYS)
        if self._document.doubts(root, "edges") or self._document.doubts(root, "start_node"):
            graph.is_complete = False
        names_first = root.get("start_node", "START") != "START"
        first = builder.find(At(root, "start_node")) if names_first else next(iter(graph.nodes), None)
        if not edges:
            if first and first is not graph.nodes[0]:
                self._ignored_start("without `edges`, the nodes run in written order")
            builder.chain()
            return
        graph.at = graph.start.at = graph.end.at = At(root, "edges")
        builder.name_terminals("START", "END")
        for at in edges:
            builder.connect(at, EDGE_SOURCES, EDGE_TARGETS, "action")
        started = [edge.target for edge in graph.edges if edge.source is graph.start]
        if started or any(edge.target is graph.end for edge in graph.edges):
            if started and first and names_first and first not in started:
                self._ignored_start("the edges from `START` say where the run starts")
            return
        if first:
            builder.link(graph.start, first)
        _end_at_sinks(builder)

    def _ignored_start(self, reason: str) -> None:
        self._faults.append(
            Fault("ineffective", At(self._root, "start_node"), f"`start_node` is ignored: {reason}", "remove it")
        )

    def _add_inputs(self, start: Node) -> None:
        is_shared = self._nodes.is_shared
        unread = "" if is_shared and self._nodes.has_unknown_readers else "input"
        for name, (at, field) in declared_fields(self._root, "inputs", self._faults, are_taken=False).items():
            value, optional = Known(field.shape, at), field.gap is not None
            start.operations.append(
                Write(INPUTS, (name,), value, at, optional=optional, unread="" if is_shared else unread)
            )
            if is_shared:
                copy = INPUTS, (name,)
                start.operations.append(
                    Write(SHARED, (name,), value, at, copy=copy, claim=Claim.SOFT, optional=optional, unread=unread)
                )

    def _check_spelling(self, raw: Object, known: frozenset[str]) -> None:
        if not known.issuperset(raw):
            # A key is not absent while another spelling of it is there.
            given = (key for keys in SPELLINGS if first_key(raw, *keys) for key in keys if key not in raw)
            self._faults += check_spelling(raw, known.difference(given), self._document)


def _end_at_sinks(builder: GraphBuilder) -> None:
    """In a file without `END`, a run ends wherever no edge leads on."""
    graph = builder.graph
    routed: dict[Node, set[str]] = {}
    for edge in graph.edges:
        routed.setdefault(edge.source, set()).add(edge.label)
    for node in graph.nodes:
        if node not in routed:
            node.outcomes = None
            builder.link(node, graph.end)
        elif unrouted := [action for action in node.outcomes or () if action not in routed[node]]:
            # A misspelt action may be meant for one of them.
            node.may_stop = not routed[node].issubset(node.outcomes or ())
            for action in () if node.may_stop else unrouted:
                builder.link(node, graph.end, action)


def _id_key(raw: Object) -> str | None:
    return first_key(raw, "id", "step_id", "type")


def _all_ids(owner: Object, key: str) -> Iterator[str]:
    for at in items_of(owner, key):
        raw = at.value
        if id_key := _id_key(raw):
            yield name_of(raw[id_key])
        if scatter := scatter_of(raw):
            yield from _all_ids(scatter.holder, scatter.steps_key)
