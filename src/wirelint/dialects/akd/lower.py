"""An akd document as a graph."""

from collections.abc import Collection

from wirelint.catalog.interfaces import Interface
from wirelint.dialects.akd.literals import read_literals
from wirelint.dialects.common.graphs import GraphBuilder
from wirelint.dialects.common.jsonpath import parse_jsonpath
from wirelint.dialects.common.records import NODES, own_inputs_write, record_write
from wirelint.dialects.common.shared_store import hidden_wiring, need_for
from wirelint.dialects.common.values import first_key, items_of
from wirelint.dialects.dialect import Context
from wirelint.model.expressions import Expect, Expression, Known, Literal, Need, Record, Ref
from wirelint.model.findings import Fault
from wirelint.model.paths import ParsedPath, PathError, Selector
from wirelint.model.shapes import ANY, EMPTY_OBJECT, OBJECT, Field, Kind, object_of, record_of, scalar_shape
from wirelint.model.workflow import Conventions, GraphRules, Loops, Node, Workflow
from wirelint.syntax.document import At, Object

_RULES = GraphRules(True, Loops.FORBIDDEN, "add an edge from `START` to the first node", "add an edge to `END`")
_PATH_FORM = "write `$.<node>.outputs.<name>`"


def lower(at: At, context: Context) -> Workflow:
    root, (document, catalog) = at.value, context
    faults: list[Fault] = []
    builder = GraphBuilder(At(root, "edges") if "edges" in root else at, _RULES, faults)
    builder.name_terminals("START", "END")
    if document.is_torn(root.get("nodes", root)):
        builder.lose_a_name()
    named = []
    for place in items_of(root, "nodes"):
        raw = place.value
        type_key = first_key(raw, "type", "type_")
        id_key = "id" if raw.get("id") else None if document.is_torn(raw) else type_key
        if id_key:
            builder.add(node := Node(raw[id_key], At(raw, id_key), raw[type_key] if type_key else ""))
            named.append((node, raw))
        else:
            builder.lose_a_name()
    lowering = _NodeLowering(context, builder.by_id, faults)
    for node, raw in named:
        lowering.lower(node, raw)
    for place in items_of(root, "edges"):
        builder.connect(place, ("from_node", "from"), ("to_node", "to"))
    if document.doubts(root, "edges"):
        builder.graph.is_complete = False
    workflow = Workflow(builder.graph, {NODES: OBJECT if builder.lost_a_name else EMPTY_OBJECT}, faults)
    workflow.conventions = Conventions(first_match_only=True)
    workflow.known_types = catalog.types if catalog.has_format("akd", "wirelint") else None
    return workflow


class _NodeLowering:
    def __init__(self, context: Context, ids: Collection[str], faults: list[Fault]) -> None:
        self._document, self._catalog = context
        self._ids = ids
        self._faults = faults

    def lower(self, node: Node, raw: Object) -> None:
        interface = self._catalog.types.get(node.type)
        if interface is None:
            interface, node.is_unchecked = Interface(), True
            node.unlisted_type_at = At(raw, first_key(raw, "type", "type_")) if node.type else None
        node.outputs = interface.outputs
        is_doubtful = self._document.doubts(raw)
        entries, declared = read_literals(raw, interface.inputs, self._document, self._faults)
        inputs = interface.inputs or object_of(declared, is_open=True)
        # Mapped values are not written back, so a node's record holds only its literals.
        shapes = {
            name: scalar_shape(value.value) if isinstance(value, Literal) else ANY
            for name, (_, value) in entries.items()
        }
        literals = record_of(shapes, is_open=is_doubtful)
        for name, (_, value) in entries.items():
            if isinstance(value, Literal) and isinstance(value.value, str) and value.value.startswith("$."):
                self._check_plain_text(value, inputs.field(name))
        io_map = raw.get("io_map") or {}
        for name in io_map:
            at = At(io_map, name)
            if name in shapes:
                self._faults.append(hidden_wiring(at, entries[name][0], "path"))
            else:
                entries[name] = at.on_key(), self._path(node, at, need_for(inputs, name))
        references = [value for _, value in entries.values() if isinstance(value, Ref)]
        advice = "set it in `input.fields` or wire it in `io_map`"
        node.operations += [
            *own_inputs_write(node, literals, references),
            Expect(Record(entries, node.at, is_doubtful), inputs, node.label, advice=advice),
            record_write(node, literals),
        ]

    def _check_plain_text(self, literal: Literal, taker: Field | None) -> None:
        """Where no text is taken, the mismatch is the finding."""
        parsed = _parse(str(literal.value))
        takes_text = taker and taker.shape.kinds & Kind.STRING and not taker.shape.constraints
        if takes_text and isinstance(parsed, ParsedPath) and parsed.steps[0] in self._ids:
            summary = "`input.fields` passes this path on as plain text"
            self._faults.append(Fault("ineffective", literal.at, summary, "move it to `io_map`"))

    def _path(self, node: Node, at: At, need: Need) -> Expression:
        parsed = _parse(at.value)
        if isinstance(parsed, PathError):
            self._faults.append(Fault("invalid-path", at.within(*parsed.span), parsed.summary, parsed.advice))
            return Known(ANY, at)
        if parsed.steps[0] == "current" and "current" not in self._ids:
            parsed = parsed._replace(steps=(node.id, *parsed.steps[1:]))
        reference = Ref(NODES, parsed, at, need)
        if many := [position for position, step in enumerate(parsed.steps) if isinstance(step, Selector)]:
            summary = "this can match several values, but only the first is used"
            advice = "pick one with an index, or pass the whole array"
            self._faults.append(Fault("ineffective", reference.step_at(many[0]), summary, advice))
        return reference


def _parse(text: str) -> ParsedPath | PathError:
    if not text.startswith("$"):
        return PathError((0, len(text)), "a path must begin with `$.`", _PATH_FORM)
    parsed = parse_jsonpath(text, extended=False)
    if isinstance(parsed, ParsedPath) and len(parsed.steps) < 2 and Selector.UNKNOWN not in parsed.steps:
        return PathError((0, len(text)), "this path stops before it names a value", _PATH_FORM)
    return parsed
