"""A store of keys that all nodes share, and the mappings that rename a node's fields in it."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from wirelint.catalog.interfaces import Interface
from wirelint.dialects.common.values import Entries
from wirelint.model.expressions import EXPECTED, REQUIRED, TOLERATED, WANTED, Expression, Known, Need, lookup
from wirelint.model.findings import Fault, Repair
from wirelint.model.operations import Claim, Operation, Touch, Write
from wirelint.model.paths import Sharing, Space
from wirelint.model.shapes import ANY, UNKNOWN_FIELD, Shape
from wirelint.model.workflow import Dangling, Node
from wirelint.syntax.changes import Remove, Replace
from wirelint.syntax.document import At, Object
from wirelint.wording import nearest, quote, suggest

SHARED = Space("store key", Sharing.SHARED, "have an earlier node write it")
# Two nodes of one type write the same keys, even when nobody knows which.
_BY_TYPE = Space("node type", Sharing.SHARED)
MAPPING_KEYS = ("input_mappings", "output_mappings")


class Mappings(NamedTuple):
    """Both go from the node's own name to the store's key. They are `doubtful` if some could not be read."""

    inputs: Object
    outputs: Object
    doubtful: bool = False

    def turned(self, interface: Interface, faults: list[Fault]) -> "Mappings":
        """With each that is written the wrong way round reported, and nothing left to rest on it."""
        if not self.inputs and not self.outputs:
            return self
        backwards = [
            _backwards(At(mapping, name), noun)
            for mapping, own, noun in (
                (self.inputs, interface.inputs, "input"),
                (self.outputs, interface.outputs, "output"),
            )
            for name, key in mapping.items()
            if own and not own.field(name) and own.fields.get(key) and key not in mapping and not _is_slip(name, key)
        ]
        faults += backwards
        return Mappings({}, {}, doubtful=True) if backwards else self


def _is_slip(name: str, key: str) -> bool:
    return nearest(name, [key], strict=True) is not None


def _backwards(at: At, noun: str) -> Fault:
    summary = f"{quote(at.key)} is no {noun} of this node, but {quote(at.value)} is"
    advice = "swap the two: a mapping goes from the node's own name to the store's key"
    repair = Repair("Swap the two names", [Replace(at.on_key(), at.value), Replace(at, at.key)])
    return Fault("unknown-field", at.on_key(), summary, advice, repairs=[repair])


def badly_mapped(mappings: Object, ids: Collection[str]) -> set[str]:
    """The nodes whose entry in the root's `mappings` is malformed, or may be one that names no node."""
    nodes = {name for name, entry in mappings.items() if entry and entry.keys().isdisjoint(MAPPING_KEYS)}
    if strays := [name for name in mappings if name not in ids]:
        unmapped = [name for name in ids if name not in mappings]
        meant = nearest(strays[0], unmapped) if len(strays) == 1 else None
        nodes.update([meant] if meant else unmapped)
    return nodes


def need_for(inputs: Shape | None, name: str) -> Need:
    """How much a node minds the absence of what is wired to one of its inputs."""
    field = inputs.fields.get(name) if inputs else None
    if field is None:
        return EXPECTED
    return WANTED if field.gap else REQUIRED


def stray_mappings(mappings: Object, ids: Collection[str]) -> list[Dangling]:
    return [Dangling(name, At(mappings, name, True), ids) for name in mappings if name not in ids]


def ignored_mappings(at: At, advice: str) -> Fault:
    return Fault("ineffective", at.on_key(), f"{quote(at.key)} does nothing without a shared store", advice)


def feed_from_store(
    node: Node, entries: Entries, inputs: Shape | None, mappings: Mappings, faults: list[Fault]
) -> None:
    """Add a read of the store for each input that has no value yet."""
    for name, key in mappings.inputs.items():
        at = At(mappings.inputs, name)
        if name in entries:
            faults.append(hidden_wiring(at, entries[name][0], "mapping"))
        else:
            entries[name] = at.on_key(), lookup(SHARED, (key,), at, need_for(inputs, name))
    for name, field in inputs.fields.as_dict().items() if inputs and not mappings.doubtful else ():
        if name not in entries:
            entries[name] = (
                node.at,
                lookup(SHARED, (name,), node.at, TOLERATED if field.gap else REQUIRED, implicit=True),
            )


def hidden_wiring(at: At, winner: At, kind: str) -> Fault:
    summary = f"this {kind} is ignored, because {quote(at.key)} is given another value first"
    related, repairs = ((winner, "this one wins"),), [Repair(f"Remove this {kind}", [Remove(at)], in_bulk=False)]
    return Fault("ineffective", at.on_key(), summary, "remove one of the two", None, related, repairs)


class Publisher(NamedTuple):
    """Writes a node's outputs to the store.

    `record` is where the node's own copy of them lies, and `values` makes an output's value where its
    declared shape does not say enough.
    """

    faults: list[Fault]
    claim: Claim = Claim.FIRM
    record: tuple[Space, tuple[str, ...]] | None = None
    declared_at: Mapping[str, At] | None = None
    values: Callable[[str], Expression] | None = None

    def writes(self, node: Node, interface: Interface, mappings: Mappings) -> list[Operation]:
        outputs = interface.outputs
        if mappings.doubtful:
            return [Touch(SHARED, reads=True, writes=True)]
        operations: list[Operation] = []
        if outputs is None or outputs.rest:
            operations.append(Touch(SHARED, reads=interface.inputs is None and outputs is None, writes=True))
        fields = dict(outputs.fields.as_dict()) if outputs else {}
        for name in mappings.outputs:
            if outputs and not outputs.field(name):
                summary = f"{node.label} has no output {quote(name)} to map"
                at = At(mappings.outputs, name, True)
                self.faults.append(Fault("unknown-field", at, summary, suggest(name, fields, "remove the mapping")))
                return [Touch(SHARED, reads=False, writes=True)]
            fields.setdefault(name, UNKNOWN_FIELD)
        for name, field in fields.items():
            at = At(mappings.outputs, name) if name in mappings.outputs else (self.declared_at or {}).get(name, node.at)
            write = Write(
                SHARED,
                (mappings.outputs.get(name, name),),
                self.values(name) if self.values else Known(field.shape, at),
                at,
                name=name,
                copy=self.record and (self.record[0], (*self.record[1], name)),
                claim=Claim.NONE if name in interface.incidental else self.claim,
                optional=field.gap is not None,
            )
            operations.append(write)
        return operations


def guessed_write(node: Node) -> Write:
    """Stands for the outputs of a node whose type nobody has declared."""
    return Write(_BY_TYPE, (node.type,), Known(ANY, node.at), node.at, claim=Claim.GUESSED)
