"""One checked workflow, with what is worked out once for all of its fixes."""

from collections.abc import Callable, Iterator
from functools import cached_property

from wirelint.analysis.offers import Offer, Offers
from wirelint.dialects.notation import Changes
from wirelint.model.expressions import Ref
from wirelint.model.findings import Repair
from wirelint.model.mappings import KnownMappings
from wirelint.model.paths import Location
from wirelint.model.workflow import Node
from wirelint.report import Checked
from wirelint.syntax.changes import EditRefusedError

# Listing fixes looks this far back, which keeps a finding on every node of a long workflow linear.
NEAREST = 300


class Site:
    def __init__(self, checked: Checked, load_mappings: Callable[[], KnownMappings] = KnownMappings) -> None:
        self._checked = checked
        self.facts = checked.facts
        self.notation = checked.notation
        self.document = checked.document
        # Repairs that several findings share.
        self.shared_repairs: dict[object, list[Repair]] = {}
        self._load_mappings = load_mappings

    @cached_property
    def mappings(self) -> KnownMappings:
        return self._load_mappings()

    def offers(self, reader: Node | Ref, limit: int | None = NEAREST) -> Iterator[Offer]:
        return self._checked.derive(_offers).to(reader, limit)

    def spelt(self, location: Location, like: Ref | None = None) -> str | None:
        """None if it cannot be read there."""
        try:
            return self.notation.path_text(location, like if like and not like.is_by_name else None)
        except EditRefusedError:
            return None


def _offers(checked: Checked) -> Offers:
    return Offers(checked.facts, checked.notation.outputs_under)


def attempt(title: str, make: Callable[[], Changes], *, safe: bool = False, in_bulk: bool = True) -> list[Repair]:
    """The repair, or nothing where the dialect cannot write it."""
    try:
        changes = make()
    except EditRefusedError:
        return []
    return [Repair(title, changes, safe, in_bulk)] if changes else []
