"""What one flow node reads and writes."""

from collections.abc import Collection
from functools import partial

from wirelint.catalog.declarations import declared_interface, declared_outputs
from wirelint.catalog.interfaces import Interface
from wirelint.dialects.common.records import NODES, inputs_write, own_inputs_write, record_write
from wirelint.dialects.common.shared_store import (
    MAPPING_KEYS,
    SHARED,
    Mappings,
    Publisher,
    badly_mapped,
    feed_from_store,
    guessed_write,
    hidden_wiring,
    ignored_mappings,
    need_for,
)
from wirelint.dialects.common.values import Entries, lower_value
from wirelint.dialects.dialect import Context
from wirelint.dialects.flow.references import References
from wirelint.dialects.flow.scatter import SCATTER_TYPE, Scatter
from wirelint.model.expressions import Expect, Expression, Known, Record, lookup
from wirelint.model.findings import Fault
from wirelint.model.operations import Bind, Touch, Write
from wirelint.model.paths import Space
from wirelint.model.shapes import ANY, OBJECT, OPTIONAL, Field, Shape, object_of, record_of
from wirelint.model.workflow import Node
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

_GATHERED = Space("gathered value")


class NodeLowering:
    def __init__(self, root: Object, ids: Collection[str], context: Context, faults: list[Fault]) -> None:
        self._document, self._catalog = context
        self._root = root
        self._faults = faults
        self._badly_mapped = badly_mapped(root.get("mappings", {}), ids)
        self.is_shared = root.get("store") != "namespaced"
        self.has_catalog = self._catalog.has_format("wirelint", "mcp")
        # Whether some node may read the store without saying so.
        self.has_unknown_readers = False

    def task(self, node: Node, raw: Object, references: References) -> None:
        """A node that is no scatter."""
        declared = declared_outputs(raw, self._faults)
        interface = self._interface(node, raw, declared_interface(raw, declared, self._faults, self._listed(node)))
        mappings = self._mappings(node, raw).turned(interface, self._faults)
        references.made.clear()
        arguments = self._arguments(node, raw, interface.inputs, mappings, references)
        inputs = interface.inputs and record_of(
            {name: field.shape for name, field in interface.inputs.fields.as_dict().items()},
            is_open=interface.inputs.rest is not None,
        )
        node.operations += [*own_inputs_write(node, inputs, references.made), arguments, record_write(node, inputs)]
        if self.is_shared:
            if interface.inputs is None and interface.outputs and "outputs" not in raw:
                node.operations.append(Touch(SHARED, reads=True, writes=False))  # Its catalog leaves that unsaid.
            places = {name: at for name, (at, _) in (declared or {}).items()}
            publisher = Publisher(self._faults, record=(NODES, (node.id, "outputs")), declared_at=places)
            node.operations += publisher.writes(node, interface, mappings)
            is_guess = node.unlisted_type_at and not self.has_catalog and node.type != SCATTER_TYPE
            if is_guess and not mappings.outputs and not mappings.doubtful:
                node.operations.append(guessed_write(node))

    def gather(self, node: Node, raw: Object, scatter: Scatter, gathered: Expression, references: References) -> None:
        name, at = scatter.output_name, scatter.output_at or node.at
        mappings = self._mappings(node, raw)
        is_doubtful = self._document.is_torn(raw) or self._document.doubts(raw, "gather")
        node.outputs = record_of({} if is_doubtful else {name: scatter.declared_output}, is_open=is_doubtful)
        outputs = Known(OBJECT, at) if is_doubtful else Record({name: (at, lookup(_GATHERED, (), at))}, at)
        declared = declared_interface(raw, None, self._faults, Interface())
        node.outcomes = None if self._document.doubts(raw, "actions") else declared.actions
        # Its `inputs` may only document the scatter, so nothing is held to them.
        names = declared.inputs.fields.as_dict() if declared.inputs else ()
        inputs = object_of(dict.fromkeys(names, Field(ANY, (), OPTIONAL)), is_open=True)
        node.operations.append(self._arguments(node, raw, inputs, mappings, references))
        if raw.get("params") or raw.get("io_map"):  # Its steps may read them.
            node.operations.append(inputs_write(node, None))
        record = Record({"inputs": (at, Known(OBJECT, at)), "outputs": (at, outputs)}, at)
        node.operations += [Bind(_GATHERED, gathered), Write(NODES, (node.id,), record, node.at)]
        if self.is_shared:
            publisher = Publisher(
                self._faults,
                record=(NODES, (node.id, "outputs")),
                declared_at={name: at},
                values=lambda _: lookup(_GATHERED, (), at),
            )
            node.operations += publisher.writes(node, Interface(OBJECT, node.outputs), mappings)

    def _listed(self, node: Node) -> Interface:
        return self._catalog.types.get(node.type, Interface())

    def _interface(self, node: Node, raw: Object, interface: Interface) -> Interface:
        doubts = self._document.doubts
        if self._document.is_torn(raw) or any(
            doubts(raw, key) for key in ("inputs", "outputs", "publishes", "actions")
        ):
            interface = Interface()
        elif interface.inputs is None and interface.outputs is None:
            node.is_unchecked = True
            if node.type and node.type not in self._catalog.types:
                node.unlisted_type_at = At(raw, "type")
        self.has_unknown_readers = self.has_unknown_readers or interface.inputs is None
        node.outputs, node.outcomes = interface.outputs, interface.actions
        return interface

    def _mappings(self, node: Node, raw: Object) -> Mappings:
        """Those on the node, or else those under the root's `mappings`."""
        at_root = self._root.get("mappings", {}).get(node.id, {})
        doubtful = self._document.doubts(self._root, "mappings") or node.id in self._badly_mapped
        for key in MAPPING_KEYS:
            doubtful = doubtful or self._document.doubts(raw, key)
            if key in raw and not self.is_shared:
                self._faults.append(ignored_mappings(At(raw, key), "remove it, or set `store: shared`"))
            elif key in raw and key in at_root:
                summary = f"{node.label} has {quote(key)} both here and on the node"
                related = ((At(raw, key, True), "also given here"),)
                self._faults.append(
                    Fault("schema-violation", At(at_root, key, True), summary, "keep one", None, related)
                )
                doubtful = True
        inputs, outputs = (raw.get(key) or at_root.get(key) or {} for key in MAPPING_KEYS)
        return Mappings(inputs, outputs, doubtful) if self.is_shared else Mappings({}, {})

    def _arguments(
        self, node: Node, raw: Object, inputs: Shape | None, mappings: Mappings, references: References
    ) -> Expression:
        params, io_map = raw.get("params") or {}, raw.get("io_map") or {}
        is_doubtful = self._document.doubts(raw, "params") or self._document.doubts(raw, "io_map")
        own_inputs = (
            None
            if self._document.doubts(raw)
            else _own_inputs(inputs, [*params, *io_map, *mappings.inputs], references)
        )
        entries: Entries = {}
        for name in params:
            template = partial(references.template, need=need_for(inputs, name), own_inputs=own_inputs)
            entries[name] = At(params, name, True), lower_value(At(params, name), self._document, template)
        for name in io_map:
            if name in params:
                self._faults.append(hidden_wiring(At(io_map, name), entries[name][0], "path"))
            else:
                entries[name] = At(io_map, name, True), references.path(At(io_map, name), need_for(inputs, name))
        if self.is_shared:
            feed_from_store(node, entries, None if is_doubtful else inputs, mappings, self._faults)
        record = Record(entries, node.at, is_doubtful or mappings.doubtful)
        if inputs is None:
            return record
        advice = "set it in `params` or wire it in `io_map`"
        return Expect(record, inputs, node.label, advice=advice)


def _own_inputs(inputs: Shape | None, given: list[str], references: References) -> Collection[str]:
    """An undeclared input is known by being given, unless its name is also a node's."""
    declared = inputs.fields.as_dict() if inputs else {}
    return {*declared, *(name for name in given if not references.is_known(name))}
