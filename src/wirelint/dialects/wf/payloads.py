"""Input bindings, as the one object that they build."""

from typing import NamedTuple

from wirelint.dialects.wf.bindings import Bindings, without_reversed
from wirelint.dialects.wf.paths import LOCAL_PATH, Address, overlaps, read_path, spell_dotted
from wirelint.dialects.wf.reads import Reader
from wirelint.model.expressions import Expect, Expression, Record
from wirelint.model.findings import Fault
from wirelint.model.shapes import OBJECT, Shape
from wirelint.syntax.document import At
from wirelint.wording import quote


class Taker(NamedTuple):
    """Whatever receives the object. Unless it `obeys_schema`, only its listed properties can be bound."""

    subject: str
    noun: str
    at: At
    shape: Shape | None
    advice: str
    obeys_schema: bool = False

    def expecting(self, value: Expression) -> Expect:
        """For a value that is given whole."""
        return Expect(value, self.shape or OBJECT, f"the {self.noun} of {self.subject}", noun="field")

    def expecting_fields(self, record: Record) -> Expect:
        return Expect(record, self.shape or OBJECT, self.subject, noun=self.noun, advice=self.advice)


def lower_payload(bindings: Bindings, taker: Taker, reader: Reader) -> list[Expression]:
    bindings = without_reversed(bindings, reader.faults)
    values = [reader.source(binding) for binding in bindings.listed]
    targets = [_target(binding.target, taker, reader) for binding in bindings.listed]
    clashing = report_overlaps(targets, reader.faults)
    is_open = bindings.doubtful or bool(clashing) or None in targets
    record = Record({}, taker.at, is_open)
    reads: list[Expression] = []
    for target, value in zip(targets, values, strict=True):
        if target is None or target in clashing:
            reads.append(value)
        elif target.names:
            _place(record, target, value)
        else:
            reads.append(taker.expecting(value))
            record.is_open = True
    return [*reads, taker.expecting_fields(record)]


def local_path(at: At, payload: Shape | None, rule: str, reader: Reader) -> Address | None:
    """A path into what a step takes or gives. It has no root, though the structured form suggests one."""
    address = read_path(at, LOCAL_PATH, reader.document, reader.faults)
    if address and address.names[:1] == ("local",) and address.names[1:] and payload and not payload.field("local"):
        advice = f"write {quote(spell_dotted(address.names[1:]))}"
        reader.faults.append(Fault(rule, address.name_at(0), "`local` is no root here, and names no field", advice))
        return None
    return address


def report_overlaps(targets: list[Address | None], faults: list[Fault]) -> set[Address]:
    """Returns the targets that overlap an earlier one of their list."""
    clashing = set()
    for earlier, later in overlaps(filter(None, targets)):
        how = "is bound twice" if earlier.names == later.names else f"overlaps {earlier.label}"
        summary, related = f"{later.label} {how} in one list", ((earlier.at, "the other binding"),)
        faults.append(Fault("output-collision", later.at, summary, "remove or retarget one of them", None, related))
        clashing.add(later)
    return clashing


def _target(at: At, taker: Taker, reader: Reader) -> Address | None:
    """A closed schema refuses an unlisted name by itself. The engine does so for an open one too."""
    address = local_path(at, taker.shape, "unknown-field", reader)
    if address and taker.shape and taker.shape.rest and not taker.obeys_schema:
        owner = f"the {taker.noun} schema of {taker.subject}"
        return address if reader.is_declared(address, taker.shape, owner, "unknown-field") else None
    return address


def _place(record: Record, target: Address, value: Expression) -> None:
    for position, name in enumerate(target.names[:-1]):
        at = target.name_at(position)
        _, inner = record.entries.setdefault(name, (at, Record({}, at, record.is_open)))
        assert isinstance(inner, Record), "targets that overlap are left out"
        record = inner
    record.entries[target.names[-1]] = target.name_at(-1), value
