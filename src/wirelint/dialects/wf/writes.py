"""Output bindings, as writes to the state."""

from wirelint.dialects.wf.bindings import Bindings, without_reversed
from wirelint.dialects.wf.paths import STATE_PATH, Address, read_path, spell_dotted
from wirelint.dialects.wf.payloads import local_path, report_overlaps
from wirelint.dialects.wf.reads import Reader, unsound_read
from wirelint.dialects.wf.reducers import REPLACE, accepted, merged
from wirelint.dialects.wf.spaces import RESULT, STATE
from wirelint.dialects.wf.state import stored
from wirelint.model.expressions import REQUIRED, Apply, Expect, Expression, Known, lookup
from wirelint.model.findings import Fault
from wirelint.model.operations import Bind, Claim, Operation, Touch, Write
from wirelint.model.shapes import ANY, OBJECT, Kind, Shape, describe
from wirelint.model.workflow import Node
from wirelint.syntax.document import At
from wirelint.wording import quote, suggest

_MAY_WRITE_ANYTHING = Touch(STATE, reads=False, writes=True)
_MERGE_INSTEAD = "give that field a reducer that merges, such as `wf.std.append`, or make the loop serial"


def lower_writes(bindings: Bindings, node: Node, reader: Reader, *, obeys_schema: bool = False) -> list[Operation]:
    """Unless the step `obeys_schema`, only the listed properties of its result can be bound."""
    bindings = without_reversed(bindings, reader.faults)
    operations: list[Operation] = [Bind(RESULT, Known(node.outputs or OBJECT, node.at))] if bindings.listed else []
    targets = [read_path(binding.target, STATE_PATH, reader.document, reader.faults) for binding in bindings.listed]
    clashing = report_overlaps(targets, reader.faults)
    listed = None if obeys_schema else node.outputs
    for binding, target in zip(bindings.listed, targets, strict=True):
        value: Expression = Known(ANY, binding.source)
        source = local_path(binding.source, node.outputs, "unresolved-reference", reader)
        if source:
            is_declared = reader.is_declared(source, listed, f"the output schema of {node.label}")
            value = source.read_in(RESULT, REQUIRED) if is_declared else unsound_read(source, RESULT)
        declared = _declared_at(target, reader) if target else None
        if target and declared and target not in clashing:
            write = _write(target, value, declared, reader)
            write.name = spell_dotted(source.names) if source else ""
            write.remedy = _MERGE_INSTEAD if node.concurrent_in else ""
            operations.append(write)
        else:
            operations += [value, *_unknown_write(target)]
    return [*operations, _MAY_WRITE_ANYTHING] if bindings.doubtful else operations


def collect_errors(at: At, reader: Reader) -> list[Operation]:
    """The write of a loop that collects the errors of its items."""
    target = read_path(at, STATE_PATH, reader.document, reader.faults)
    declared = _declared_at(target, reader) if target else None
    if not target or not declared:
        return _unknown_write(target)
    if not declared.kinds & Kind.ARRAY:
        summary = f"errors are collected in an array, but {target.label} is {describe(declared)}"
        reader.faults.append(Fault("type-mismatch", at, summary, "declare it as an array, or collect them elsewhere"))
    value = Known(reader.declarations.state.assumed(target.names), at)
    return [lookup(STATE, target.names, at), Write(STATE, target.names, value, target.names_at(), claim=Claim.NONE)]


def _write(target: Address, value: Expression, declared: Shape, reader: Reader) -> Write:
    state, names, at = reader.declarations.state, target.names, target.names_at()
    reducer, assumed = state.reducer(names) or "", state.assumed(names)
    checked = Expect(value, accepted(reducer, declared), target.label, noun="field")
    if reducer != REPLACE:
        result = Apply([lookup(STATE, names, at), checked], merged(reducer, assumed), at)
        return Write(STATE, names, result, at, claim=Claim.NONE, unread="state field")
    result = Apply([checked], lambda shape: stored(shape, assumed), at)
    return Write(STATE, names, result, at, unread="state field")


def _unknown_write(target: Address | None) -> list[Operation]:
    """A faulty binding may have been meant for any field, so that later reads prove nothing."""
    if target is None:
        return [_MAY_WRITE_ANYTHING]
    # What it replaces may well be read later.
    names, at = target.names[:1], target.at
    return [Touch(STATE, reads=True, writes=True), Write(STATE, names, Known(ANY, at), at, claim=Claim.NONE)]


def _declared_at(target: Address, reader: Reader) -> Shape | None:
    """The declared shape of a state field; None, and a fault, if there is no such field."""
    shape = reader.declarations.state.declared
    if shape is None:
        return ANY
    for position, name in enumerate(target.names):
        field = shape.field(name) if position else shape.fields.get(name)
        if field is None:
            summary = f"`state_schema` declares no {quote(spell_dotted(target.names[: position + 1]))}"
            advice = suggest(name, shape.fields.as_dict(), "declare it in `properties`")
            if not shape.kinds & Kind.OBJECT:
                advice = f"{quote(target.names[position - 1])} is {describe(shape)}, so end the path there"
            reader.faults.append(Fault("unknown-field", target.name_at(position), summary, advice))
            return None
        shape = field.shape
    return shape
