"""Which ancestor's output feeds an input. The tiers decide; an index keeps them from looking at every pair."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wirelint.analysis.offers import Offer, try_reading
from wirelint.fixes.site import Site
from wirelint.fixes.tiers import Hole, Tier, loosely, matches_among, output_name, type_of
from wirelint.model.shapes import Kind, Shape, array_of, of_kinds
from wirelint.planner.outline import Outline

# What an output is looked up by: its name, its loose name, or its entry in a mapping.
_Label = tuple[str, ...]
_ALL: _Label = ("all",)


def source_name(offer: Offer) -> str:
    """As a plan's `sources` name it."""
    return f"{offer.writer.id if offer.writer else ''}.{output_name(offer)}"


class _Sort(NamedTuple):
    """Enough of an output's shape to rule out all of its like at once."""

    kinds: int
    item_kinds: int
    is_optional: bool

    @property
    def shape(self) -> Shape:
        return array_of(of_kinds(self.item_kinds)) if self.kinds == Kind.ARRAY else of_kinds(self.kinds)


class Sources:
    """Only what the plan puts before a node counts, though a dialect without branches runs more before it."""

    def __init__(self, site: Site, outline: Outline) -> None:
        self._site = site
        self._outline = outline
        # The set of nodes that give something of each sort under each label, and what each of them gives.
        self._writers: dict[_Label, dict[_Sort, int]] = {}
        self._offers: dict[tuple[_Label, int], list[Offer]] = {}
        for offer in site.offers(site.facts.workflow.graph.end, None):
            if offer.writer and (rank := outline.rank_of.get(offer.writer.id)) is not None:
                names = () if offer.depth else (("name", offer.name), ("loose", loosely(offer.name)))
                sort = _Sort(offer.field.shape.kinds, offer.field.shape.element().kinds, offer.field.gap is not None)
                for label in _ALL, ("listed", type_of(offer.writer), output_name(offer)), *names:
                    by_sort = self._writers.setdefault(label, {})
                    by_sort[sort] = by_sort.get(sort, 0) | 1 << rank
                    self._offers.setdefault((label, rank), []).append(offer)
        self._listed: dict[tuple[str, str], list[_Label]] = {}
        for pairs in site.mappings:
            for (source_type, target_type), outputs in pairs.items():
                for name, output in outputs.items():
                    self._listed.setdefault((target_type, name), []).append(("listed", source_type, output))

    def best(self, hole: Hole) -> tuple[Offer, Tier] | None:
        """An output that its node may leave out is taken only where a mapping names it."""
        for_each_label = (next(self._usable(hole, label), None) for label in self._labels(hole))
        found = matches_among(self._nearest_first(filter(None, for_each_label)), hole, self._site)
        return found[0] if found else None

    def doubtful(self, hole: Hole) -> Offer | None:
        """The nearest match that is passed over because it may be absent."""
        offers = (
            offer for label in self._labels(hole) for offer in self._before(hole, label, self._fitting(hole, label))
        )
        return next((offer for offer in offers if matches_among([offer], hole, self._site)), None)

    def before(self, hole: Hole) -> Iterator[Offer]:
        """All that the ancestors give, nearest first."""
        return self._before(hole, _ALL, among=-1)

    def certain(self, hole: Hole) -> Iterator[Offer]:
        return (offer for offer in self.before(hole) if self._is_there(offer, hole))

    def named(self, hole: Hole, source: str) -> Offer | None:
        rank = self._outline.rank_of.get(source.partition(".")[0])
        offers = self._before(hole, _ALL, among=0 if rank is None else 1 << rank)
        return next((offer for offer in offers if source_name(offer) == source), None)

    def _is_there(self, offer: Offer, hole: Hole, *, may_be_optional: bool = False) -> bool:
        """Whether its writer has run on every route to the hole."""
        reading = try_reading(offer.location, hole.node, self._site.facts)
        gaps = [field.gap for field in reading.trail if field.gap]
        return not reading.failed and all(may_be_optional and not gap.route for gap in gaps)

    def _labels(self, hole: Hole) -> list[_Label]:
        listed = self._listed.get((type_of(hole.node), hole.name), ())
        return [*listed, ("name", hole.name), ("loose", loosely(hole.name))]

    def _usable(self, hole: Hole, label: _Label) -> Iterator[Offer]:
        is_listed = label[0] == "listed"
        for offer in self._before(hole, label, self._fitting(hole, label, may_be_optional=is_listed)):
            if matches_among([offer], hole, self._site) and self._is_there(offer, hole, may_be_optional=is_listed):
                yield offer

    def _fitting(self, hole: Hole, label: _Label, *, may_be_optional: bool = True) -> int:
        writers = 0
        for sort, ranks in self._writers.get(label, {}).items():
            if (may_be_optional or not sort.is_optional) and hole.want.accepts(sort.shape, self._site.facts):
                writers |= ranks
        return writers

    def _before(self, hole: Hole, label: _Label, among: int) -> Iterator[Offer]:
        writers = self._outline.ancestors_of[hole.node.id] & among
        while writers:
            rank = writers.bit_length() - 1
            writers ^= 1 << rank
            yield from self._offers.get((label, rank), ())

    def _nearest_first(self, offers: Iterable[Offer]) -> list[Offer]:
        return sorted(offers, key=lambda offer: -self._outline.rank_of[offer.writer.id] if offer.writer else 0)
