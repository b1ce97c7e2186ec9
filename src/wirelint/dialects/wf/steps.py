"""What each kind of step reads and writes, and how it can end."""

from collections.abc import Callable

from wirelint.catalog.interfaces import Interface
from wirelint.dialects.wf import bindings, foreach
from wirelint.dialects.wf.bindings import Wiring, mixed_forms, read_bindings
from wirelint.dialects.wf.conditions import lower_condition
from wirelint.dialects.wf.definitions import Definitions
from wirelint.dialects.wf.payloads import Taker, lower_payload
from wirelint.dialects.wf.reads import Declarations, Reader, Sight
from wirelint.dialects.wf.reducers import BUILT_IN
from wirelint.dialects.wf.schemas import declared_payload, sound_schema
from wirelint.dialects.wf.spaces import BODY_CONTEXT, CONDITION_CONTEXT, ITEMS, STATE, STEP_CONTEXT
from wirelint.dialects.wf.unfolding import Visit
from wirelint.dialects.wf.writes import collect_errors, lower_writes
from wirelint.model.expressions import REQUIRED, Apply, Expect, Expression, Known, Need, lookup
from wirelint.model.findings import Fault
from wirelint.model.operations import Touch, Write
from wirelint.model.shapes import ANY, ARRAY, OBJECT, Shape
from wirelint.syntax.document import At, Object
from wirelint.validation.user_schemas import shape_of_schema
from wirelint.wording import quote, quote_all

# What fails on one visit of a step may work on another.
_ON_ONE_VISIT = Need("warning", "warning", "warning")


class StepLowering:
    def __init__(self, declarations: Declarations, definitions: Definitions, *, is_draft: bool) -> None:
        self._declarations = declarations
        self._document, self._faults = declarations.document, declarations.faults
        self._definitions = definitions
        self._is_draft = is_draft

    def lower(self, visit: Visit, *, is_only_visit: bool) -> None:
        node, kind = visit.node, visit.step.kind
        reader = Reader(self._declarations, self._sight(visit), REQUIRED if is_only_visit else _ON_ONE_VISIT)
        node.type = kind
        node.outcomes = {"join": ("done",), "end": (), "condition": ("true", "false")}.get(kind)
        fault_count = len(self._faults)
        if kind in _BY_KIND:
            _BY_KIND[kind](self, visit, reader)
        node.operations[:0] = reader.prelude
        if any(fault.rule != "ineffective" for fault in self._faults[fault_count:]):
            # A broken read may have been meant for any field.
            node.operations.insert(0, Touch(STATE, reads=True, writes=False))
        node.must_route = True
        # An outcome without a route is the finding, and not also the dead end that it makes.
        node.may_stop = not {edge.label for edge in visit.edges}.issuperset(node.outcomes or ())

    def _sight(self, visit: Visit) -> Sight:
        if visit.step.kind in ("condition", "when", "choose", "match"):
            return Sight("a condition", CONDITION_CONTEXT)
        loop, viewer = visit.loop, visit.node.label
        if not visit.is_placed:
            return Sight(viewer, None)
        if not loop:
            return Sight(viewer, STEP_CONTEXT, is_step=True)
        name, item = foreach.item_name(loop.step.fields), lookup(ITEMS, (loop.node.id,), loop.node.at)
        return Sight(viewer, {**BODY_CONTEXT, "loop_item": item, name: item} if name else None, is_step=True)

    def _use(self, visit: Visit, reader: Reader) -> None:
        node, fields, key = visit.node, visit.step.fields, "use" if self._is_draft else "node"
        node.type = fields.get(key, "")
        interface = self._definitions.capabilities.get(node.type)
        if interface is None:
            interface, node.is_unchecked = Interface(), True
            node.unlisted_type_at = At(fields, key) if node.type and not node.type.startswith(BUILT_IN) else None
        self._call(visit, interface, bindings.DRAFT_USE if self._is_draft else bindings.PLAN_NODE, reader)
        for setting in ("retry", "timeout_seconds"):
            if (fields.get(setting) or 0) > 0:
                summary, advice = f"the engine ignores {quote(setting)}", "remove it, and handle this in the capability"
                self._faults.append(Fault("ineffective", At(fields, setting, True), summary, advice))

    def _subgraph(self, visit: Visit, reader: Reader) -> None:
        fields = visit.step.fields
        inputs, outputs = (self._child_payload(fields, key) for key in ("input_schema", "output_schema"))
        declared = Interface(inputs, outputs, self._outcomes(fields, "ok"))
        self._call(visit, declared, bindings.SUBGRAPH, reader)
        if child := self._definitions.child(fields.get("workflow")):
            self._compare_with_child(visit, declared, child)

    def _child_payload(self, fields: Object, key: str) -> Shape | None:
        """A schema that is left out lists no property, so nothing can be bound by name."""
        if fields.get(key) is None and not self._document.is_torn(fields):
            return OBJECT
        return declared_payload(fields, key, self._document, self._faults)

    def _compare_with_child(self, visit: Visit, declared: Interface, child: Interface) -> None:
        node, fields = visit.node, visit.step.fields
        if declared.inputs and child.inputs and "input_schema" in fields:
            sent = Known(declared.inputs, At(fields, "input_schema"))
            node.operations.append(Expect(sent, child.inputs, f"the workflow that {node.label} calls"))
        if declared.outputs and child.outputs and "output_schema" in fields:
            returned = Known(child.outputs, At(fields, "output_schema"))
            node.operations.append(Expect(returned, declared.outputs, node.label, noun="output"))
        if declared.actions and (unlisted := [each for each in child.actions or () if each not in declared.actions]):
            summary = f"the workflow that {node.label} calls can also end with {quote_all(unlisted, 'or')}"
            at = At(fields, "outcomes") if "outcomes" in fields else node.at
            self._faults.append(Fault("invalid-route", at, summary, "list and route each of its outcomes"))

    def _interrupt(self, visit: Visit, reader: Reader) -> None:
        fields = visit.step.fields
        keys = "request_schema", "resume_schema"
        schemas = (sound_schema(fields, key, self._document, self._faults) for key in keys)
        request, resume = (shape_of_schema(schema, obey_required=True) if schema else None for schema in schemas)
        wiring = bindings.DRAFT_INTERRUPT if self._is_draft else bindings.PLAN_INTERRUPT
        self._call(visit, Interface(request, resume, self._outcomes(fields, "submitted")), wiring, reader)

    def _call(self, visit: Visit, interface: Interface, wiring: Wiring, reader: Reader) -> None:
        node, fields, is_interrupt = visit.node, visit.step.fields, visit.step.kind == "interrupt"
        node.outputs, node.outcomes = interface.outputs, interface.actions
        self._faults += mixed_forms(fields, wiring, is_draft=self._is_draft)
        noun, advice = "request field" if is_interrupt else "input", f"bind it in {quote(wiring.inputs.key)}"
        taker = Taker(node.label, noun, node.at, interface.inputs, advice, obeys_schema=is_interrupt)
        inputs, outputs = (read_bindings(fields, spelling, self._document) for spelling in wiring)
        node.operations += lower_payload(inputs, taker, reader)
        node.operations += lower_writes(outputs, node, reader, obeys_schema=is_interrupt)

    def _outcomes(self, fields: Object, default: str) -> tuple[str, ...] | None:
        return None if self._document.doubts(fields, "outcomes") else tuple(fields.get("outcomes") or [default])

    def _foreach(self, visit: Visit, reader: Reader) -> None:
        node, fields = visit.node, visit.step.fields
        if not self._document.doubts(fields):
            node.outcomes = foreach.outcomes_of(fields)
            self._faults += foreach.check_policies(fields)
        items: Expression = Known(ANY, node.at)
        if "over" in fields and (address := reader.address(At(fields, "over"))):
            if address.root == "context":
                summary, advice = "a loop cannot run over the context", "have a step put the array in the state first"
                self._faults.append(Fault("unresolved-reference", address.at, summary, advice))
            else:
                source = reader.read(address, reader.need)
                items = Expect(source, ARRAY, f"the loop {node.label}", advice="point `over` at an array")
        node.operations.append(Write(ITEMS, (node.id,), Apply([items], Shape.element, node.at), node.at))
        if destination := foreach.collect_to(fields):
            node.operations += collect_errors(destination, reader)

    def _match(self, visit: Visit, reader: Reader) -> None:
        if "value" in visit.step.fields:
            visit.node.operations.append(reader.path(At(visit.step.fields, "value")))

    def _condition(self, visit: Visit, reader: Reader) -> None:
        if visit.step.condition is not None:
            test = lower_condition(visit.step.condition, reader)
            visit.node.operations += test.reads
            for edge in visit.edges:
                edge.operations = test.if_true if edge.label == "true" else test.if_false


_BY_KIND: dict[str, Callable[[StepLowering, Visit, Reader], None]] = {
    "use": StepLowering._use,
    "subgraph": StepLowering._subgraph,
    "interrupt": StepLowering._interrupt,
    "foreach": StepLowering._foreach,
    "match": StepLowering._match,
    **dict.fromkeys(("condition", "when", "choose"), StepLowering._condition),
}
