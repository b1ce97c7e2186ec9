"""What a step reads: paths into the input, the state and the context, and expressions made of them."""

from collections.abc import Mapping
from typing import NamedTuple

from wirelint.dialects.common.values import items_of, lower_value
from wirelint.dialects.wf.bindings import Binding
from wirelint.dialects.wf.paths import GRAPH_PATH, Address, read_path
from wirelint.dialects.wf.spaces import CONTEXT, INPUT, STATE
from wirelint.dialects.wf.state import State
from wirelint.model.expressions import REQUIRED, TOLERATED, Apply, Expression, Items, Known, Need, Record
from wirelint.model.findings import Fault
from wirelint.model.operations import Bind, Operation
from wirelint.model.paths import Space
from wirelint.model.shapes import ANY, NULL, Shape
from wirelint.syntax.document import At, Document, Object
from wirelint.wording import nearest, quote, suggest

_MAX_DEPTH, _MAX_PARTS = 64, 1024


class Declarations(NamedTuple):
    """What every step of one workflow is lowered against. `inputs` is None if it is unknown."""

    document: Document
    faults: list[Fault]
    inputs: Shape | None
    state: State
    # The label of a loop for each name that an item goes by.
    item_names: Mapping[str, str]


class Sight(NamedTuple):
    """The context keys that `viewer` sees; None if they are unknown."""

    viewer: str
    keys: Mapping[str, Shape | Expression] | None
    is_step: bool = False


class Reader:
    """Lowers the reads of one step. `prelude` must run before them."""

    def __init__(self, declarations: Declarations, sight: Sight, need: Need = REQUIRED) -> None:
        self.declarations = declarations
        self.document, self.faults = declarations.document, declarations.faults
        self.need = need
        self.prelude: list[Operation] = []
        self._sight = sight

    def source(self, binding: Binding) -> Expression:
        if binding.form == "path":
            return self.path(binding.source)
        if binding.form == "value":
            return self._literal(binding.source)
        if _is_oversized(binding.source.value):
            summary = f"an expression may nest {_MAX_DEPTH} deep and have {_MAX_PARTS} parts, and this one has more"
            self.faults.append(Fault("schema-violation", binding.source, summary, "split it over several bindings"))
            return Known(ANY, binding.source)
        return self._expression(binding.source)

    def path(self, at: At) -> Expression:
        address = self.address(at)
        return self.read(address, self.need) if address else Known(ANY, at)

    def address(self, at: At) -> Address | None:
        return read_path(at, GRAPH_PATH, self.document, self.faults)

    def read(self, address: Address, need: Need) -> Expression:
        if address.root == "context":
            return self._context(address, need)
        is_input = address.root == "input"
        declared = self.declarations.inputs if is_input else self.declarations.state.declared
        space = INPUT if is_input else STATE
        if not self.is_declared(address, declared, f"`{address.root}_schema`"):
            return unsound_read(address, space)
        return address.read_in(space, need)

    def is_declared(
        self, address: Address, declared: Shape | None, owner: str, rule: str = "unresolved-reference"
    ) -> bool:
        """The engine holds the first name to the literal `properties`, whatever else the schema allows."""
        if declared is None or not address.names or declared.fields.get(address.names[0]):
            return True
        name = address.names[0]
        advice = suggest(name, declared.fields.as_dict(), "declare it in `properties`")
        self.faults.append(Fault(rule, address.name_at(0), f"{owner} declares no {quote(name)}", advice))
        return False

    def _context(self, address: Address, need: Need) -> Expression:
        viewer, keys, is_step = self._sight
        at = address.at
        if keys is None:
            return Known(ANY, at)
        if not address.names or address.names[0] in keys:
            if not self.prelude:
                values = {key: Known(each, at) if isinstance(each, Shape) else each for key, each in keys.items()}
                self.prelude.append(Bind(CONTEXT, Record({key: (at, each) for key, each in values.items()}, at)))
            return address.read_in(CONTEXT, need)
        name = address.names[0]
        summary = f"{viewer} sees no context key {quote(name)}"
        advice = suggest(name, keys, "have a step put the value in the state")
        if is_step and (loop := self.declarations.item_names.get(name)) and not nearest(name, keys):
            summary += f", which exists only directly in the body of {loop}"
            advice = "have a step of that body put it in the state"
        severity = need.on_every_route or "warning"
        self.faults.append(Fault("unresolved-reference", address.name_at(0), summary, advice, severity))
        return Known(ANY, at)

    def _literal(self, at: At) -> Expression:
        # A null is sent as it is: it does not stand for an input that is left out.
        return Known(NULL, at) if at.value is None else lower_value(at, self.document)

    def _expression(self, at: At) -> Expression:
        raw = at.value
        if raw["kind"] == "literal":
            return self._literal(At(raw, "value"))
        if raw["kind"] == "path":
            return self.path(At(raw, "path"))
        if raw["kind"] == "array":
            return Items([self._expression(item) for item in items_of(raw, "items")], at)
        fields = raw["fields"]
        return Record({name: (At(fields, name, True), self._expression(At(fields, name))) for name in fields}, at)


def unsound_read(address: Address, space: Space) -> Expression:
    """One whose fault is reported already. It stays a read, so that the editor can complete it."""
    return Apply([address.read_in(space, TOLERATED)], ANY, address.at)


def _is_oversized(expression: Object) -> bool:
    level, parts = [expression], 0
    for _ in range(_MAX_DEPTH):
        parts += len(level)
        level = [
            *(item for each in level if each["kind"] == "array" for item in each["items"]),
            *(field for each in level if each["kind"] == "object" for field in each["fields"].values()),
        ]
        if not level:
            return parts > _MAX_PARTS
    return True
