"""Who reads what from whom."""

from collections.abc import Iterator
from typing import NamedTuple

from wirelint.analysis.facts import Facts, Reading
from wirelint.analysis.usage import writes_inside
from wirelint.model.expressions import Ref
from wirelint.model.operations import Bind
from wirelint.model.workflow import Node


class Flow(NamedTuple):
    """`is_lent` is for a value that a node names for its own body, such as the item of a loop."""

    writer: Node
    reader: Node
    ref: Ref
    is_lent: bool = False

    @property
    def name(self) -> str:
        """The last name in the path, unless that only repeats the writer's."""
        names = [step for step in self.ref.path if isinstance(step, str)]
        return names[-1] if names and names[-1] != self.writer.id else ""


def flows(facts: Facts) -> Iterator[Flow]:
    order = {write: number for number, write in enumerate(facts.writings)}
    for ref, reading in facts.readings.items():
        writes = next((field.writes for field in reversed(reading.trail) if field.writes), ())
        if not writes and ref.spans and not reading.failed and len(reading.trail) > len(ref.path):
            writes = tuple(sorted(writes_inside([reading.trail[-1].shape]), key=order.__getitem__))
        for writer in dict.fromkeys(facts.writings[write].node for write in writes):
            yield Flow(writer, reading.node, ref)
        if not writes and (lender := _lender(facts, ref, reading)):
            yield Flow(lender, reading.node, ref, is_lent=True)


def _lender(facts: Facts, ref: Ref, reading: Reading) -> Node | None:
    for node in facts.outwards(reading.node):
        if any(isinstance(operation, Bind) and operation.space is ref.space for operation in node.operations):
            return node
    return None
