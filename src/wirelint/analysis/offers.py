"""The values that a node can read, nearest first."""

from collections.abc import Iterator
from typing import NamedTuple

from wirelint.analysis import access
from wirelint.analysis.facts import Facts, Reading, Store
from wirelint.model.expressions import Ref
from wirelint.model.paths import Location, Path, Sharing, Space
from wirelint.model.shapes import UNKNOWN_FIELD, Field
from wirelint.model.workflow import Node

_DEEPEST_PART = 2


class Offer(NamedTuple):
    """An output, an input or a variable; or, with a `depth`, a part of one. `name` is its writer's own for it."""

    location: Location
    name: str
    field: Field
    writer: Node | None
    is_certain: bool
    depth: int = 0


def scope_of(reader: Node | Ref, facts: Facts) -> Store:
    """The root of each space. A node that is not connected yet is shown what the end sees."""
    node = facts.readings[reader].node if isinstance(reader, Ref) else reader
    store, bound = facts.scopes[reader]
    if node in facts.dead:
        control = facts.control_of(node)
        last = control.graph.end if control.graph.end in control.rank else control.order[-1]
        store = facts.scopes[last][0] if last not in facts.dead else store
    return store | bound


def try_reading(location: Location, reader: Node | Ref, facts: Facts) -> Reading:
    node = facts.readings[reader].node if isinstance(reader, Ref) else reader
    root = scope_of(reader, facts).get(location.space, UNKNOWN_FIELD)
    return access.read(root, location.path, node, facts.workflow.conventions)


class Offers:
    """`outputs_under` is where a node's record holds its outputs."""

    def __init__(self, facts: Facts, outputs_under: Path) -> None:
        self._facts = facts
        self._outputs_under = outputs_under
        self._order = {write: position for position, write in enumerate(facts.writings)}
        # Stores share their fields, so each is taken apart once.
        self._by_field: dict[tuple[Space, str, Field], tuple[int, list[Offer]]] = {}

    def to(self, reader: Node | Ref, limit: int | None = None) -> Iterator[Offer]:
        """From the last `limit` entries of each space. A copy in a shared store is left out."""
        bound = self._facts.scopes[reader][1]
        entries = []
        for space, root in scope_of(reader, self._facts).items():
            if space in bound and space.name:
                entries.append((len(self._order), [Offer(Location(space, ()), space.name, root, None, True)]))
            for name, field in root.shape.fields.last(limit).items():
                if (key := (space, name, field)) not in self._by_field:
                    self._by_field[key] = self._entry(space, name, field, len(self._order) if space in bound else -1)
                entries.append(self._by_field[key])
        entries.sort(key=lambda entry: -entry[0])
        return (offer for _, offers in entries for offer in offers)

    def _entry(self, space: Space, name: str, field: Field, unwritten_rank: int) -> tuple[int, list[Offer]]:
        write = max(field.writes, key=self._order.__getitem__, default=None)
        if write and write.copy and space.sharing is Sharing.SHARED:
            return 0, []
        writer = self._facts.writings[write].node if write else None
        whole = Offer(Location(space, (name,)), (write and write.name) or name, field, writer, not field.gap)
        offers = [whole]
        if write and writer and write.is_record_of(writer):
            for step in self._outputs_under:
                whole = next((part for part in _parts(whole) if part.name == step), whole)
            offers = [part._replace(depth=0) for part in _parts(whole)]
        for offer in offers:
            offers += _parts(offer) if offer.depth < _DEEPEST_PART else ()
        return self._order[write] if write else unwritten_rank, offers


def _parts(offer: Offer) -> list[Offer]:
    space, path = offer.location
    return [
        Offer(
            Location(space, (*path, name)),
            name,
            field,
            offer.writer,
            offer.is_certain and not field.gap,
            offer.depth + 1,
        )
        for name, field in offer.field.shape.fields.as_dict().items()
    ]
