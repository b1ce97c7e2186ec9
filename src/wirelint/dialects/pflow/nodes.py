"""What one pflow node reads and writes."""

from functools import partial

from wirelint.catalog.interfaces import Interface
from wirelint.dialects.common.shared_store import SHARED, Mappings, Publisher, feed_from_store, guessed_write
from wirelint.dialects.common.values import Entries, first_key, lower_entries, lower_value
from wirelint.dialects.dialect import Context
from wirelint.dialects.pflow import templates
from wirelint.dialects.pflow.eras import params_of
from wirelint.dialects.pflow.interfaces import COERCIONS, NESTED_TYPES, batched, interface_of
from wirelint.dialects.pflow.scope import ROOT, Scope
from wirelint.model.expressions import (
    EXPECTED,
    REQUIRED,
    TOLERATED,
    Apply,
    Expect,
    Expression,
    Known,
    Literal,
    Record,
    lookup,
)
from wirelint.model.findings import Fault
from wirelint.model.operations import Bind, Claim, Operation, Touch, Write
from wirelint.model.paths import Space, variable
from wirelint.model.shapes import ANY, ARRAY, INTEGER, OBJECT, OPTIONAL, STRING, Field, Shape, object_of
from wirelint.model.workflow import Node
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

_INDEX = Space("batch index", name="__index__")
_OBJECT_KEYS = frozenset(("params", "parameters", "batch"))


def find_interface(node: Node, raw: Object, context: Context) -> Interface:
    """Also records on the node what the interface says of it."""
    document = context.document
    interface = interface_of(node.type, params_of(raw), context.catalog)
    if interface is None and node.type:
        node.is_unchecked, node.unlisted_type_at = True, At(raw, "type")
    if interface is None or document.is_torn(raw) or (node.type in NESTED_TYPES and document.doubts(raw)):
        interface = Interface()
    if "batch" in raw:
        interface = interface._replace(outputs=batched(interface.outputs), incidental=())
    node.outputs, node.outcomes = interface.outputs, interface.actions
    return interface


class NodeLowering:
    def __init__(self, node: Node, raw: Object, interface: Interface, scope: Scope, context: Context) -> None:
        self._node = node
        self._raw = raw
        self._interface = interface
        self._scope = scope
        self._document, self._catalog = context
        self._faults = scope.faults

    def read(self, mappings: Mappings) -> None:
        node, raw, inputs = self._node, self._raw, self._interface.inputs
        if "batch" in raw:
            self._bind_item(raw["batch"])
        params = params_of(raw)
        is_doubtful = self._document.doubts(raw, first_key(raw, "params", "parameters") or "params")
        # An object under an unknown key, such as `config`, may be meant as the parameters.
        is_doubtful |= not params and any(isinstance(raw[key], dict) for key in raw.keys() - _OBJECT_KEYS)
        entries: Entries = {name: (At(params, name, True), self._parameter(At(params, name))) for name in params}
        if from_store := self._interface.store_inputs:
            self._read_store_inputs(from_store, entries)
        if self._scope.era.is_flat:
            if inputs is None:
                node.operations.append(Touch(SHARED, reads=True, writes=False))
            feed_from_store(node, entries, None if is_doubtful else inputs, mappings, self._faults)
        arguments = Record(entries, node.at, is_doubtful or mappings.doubtful)
        expected = Expect(
            arguments, inputs or OBJECT, node.label, noun="parameter", advice="set it in `params`", coercions=COERCIONS
        )
        node.operations.append(expected)

    def _read_store_inputs(self, wanted: Shape, params: Entries) -> None:
        """Takes any of them out of `params`."""
        node, advice = self._node, "declare a workflow input of that name"
        reads: Entries = {}
        for name in wanted.fields.as_dict():
            if name in params:
                at, value = params.pop(name)
                node.operations.append(value)
                summary = f"{node.label} takes {quote(name)} from the store, never from `params`"
                self._faults.append(Fault("unknown-field", at, summary, f"remove it here, and {advice}"))
            # In the first era the command line could supply it.
            is_needed = name not in params_of(self._raw) and not self._scope.era.is_proxy
            need = REQUIRED if is_needed else TOLERATED
            reads[name] = node.at, lookup(self._scope.space, (name,), node.at, need, implicit=True)
        node.operations.append(Expect(Record(reads, node.at), wanted, node.label, advice=advice))

    def writes(self, mappings: Mappings) -> list[Operation]:
        node, era = self._node, self._scope.era
        if not era.is_flat:
            return [Write(ROOT, (node.id,), Known(node.outputs or OBJECT, node.at), node.at)]
        publisher = Publisher(self._faults, Claim.FIRM if era.is_certain else Claim.SOFT)
        operations = publisher.writes(node, self._interface, mappings)
        if node.type in NESTED_TYPES:
            operations.append(
                Touch(SHARED, reads=params_of(self._raw).get("storage_mode") in ("shared", "scoped"), writes=False)
            )
        if node.unlisted_type_at and not (mappings.outputs or mappings.doubtful or self._catalog.has_format("pflow")):
            operations.append(guessed_write(node))
        return operations

    def _bind_item(self, batch: Object) -> None:
        node, scope = self._node, self._scope
        alias = batch.get("as", "item")
        items: Expression = Known(ANY, node.at)
        if isinstance(batch.get("items"), str):
            items = templates.single_path(At(batch, "items"), partial(scope.resolve, need=REQUIRED), self._faults)
        elif "items" in batch:
            items = lower_value(At(batch, "items"), self._document, self._text)
        items = Expect(items, ARRAY, f"the batch of {node.label}", advice="point it at an array", coercions=COERCIONS)
        item = variable(alias, At(batch, "as") if "as" in batch else None)
        node.operations += [Bind(item, Apply([items], Shape.element, node.at)), Bind(_INDEX, Known(INTEGER, node.at))]
        self._scope = scope._replace(bound={alias: item, "__index__": _INDEX})
        if alias in scope.inputs or alias in scope.node_ids:
            hidden = (
                f"the input {quote(alias)} hides this batch's item"
                if alias in scope.inputs
                else f"this batch's item hides the node {quote(alias)}"
            )
            at = At(batch, "as") if "as" in batch else At(self._raw, "batch", True)
            self._faults.append(Fault("output-collision", at, hidden, "give the item another name in `as`", "error"))
            self._scope = scope._replace(bound={alias: Space("item"), "__index__": _INDEX})

    def _parameter(self, at: At) -> Expression:
        is_command = (self._node.type, at.key) == ("shell", "command")
        if self._node.type in NESTED_TYPES and at.key == "workflow_ir" and isinstance(at.value, dict):
            return self._call_of_inline(at)
        if is_command and isinstance(at.value, dict | list):
            advice = "write the command as one string"
            return Apply(
                [Expect(lower_value(at, self._document, self._text), STRING, "a shell command", advice=advice)], ANY, at
            )
        if self._scope.era.is_bare:
            # Only top-level strings were scanned, and a shell's `$HOME` looks the same as a reference.
            nested_need = TOLERATED if is_command or not isinstance(at.value, str) else EXPECTED
            resolve = partial(self._scope.resolve, need=nested_need)
            return lower_value(at, self._document, partial(templates.bare, resolve=resolve))
        return lower_value(at, self._document, partial(self._text, in_shell=is_command))

    def _text(self, text: str, at: At, in_shell: bool = False) -> Expression:
        # A reference that fails stops the node, even in an optional parameter.
        need = TOLERATED if self._document.is_torn(self._raw.get("batch", self._raw)) else EXPECTED
        return templates.braced(text, at, partial(self._scope.resolve, need=need), self._faults, in_shell=in_shell)

    def _call_of_inline(self, at: At) -> Expression:
        """The inline workflow is checked by itself. Here, its required inputs must be passed."""
        params = at.parent
        assert isinstance(params, dict)
        mapping = params.get("param_mapping", {})
        if params.get("storage_mode", "mapped") not in ("mapped", "isolated") or not isinstance(mapping, dict):
            return Known(OBJECT, at)
        declared = at.value.get("inputs", {})
        inputs = {
            name: Field(ANY, (), None if each.get("required", True) else OPTIONAL) for name, each in declared.items()
        }
        given = Record(lower_entries(mapping, self._document, Literal), at.on_key(), self._document.doubts(params))
        call = Expect(
            given, object_of(inputs, is_open=True), "the inline workflow", advice="pass it in `param_mapping`"
        )
        return Apply([call], OBJECT, at)
