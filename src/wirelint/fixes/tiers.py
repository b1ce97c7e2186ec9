"""Field mapping: what can feed an input, in the order in which the sources of a match are trusted."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from itertools import islice
from typing import NamedTuple

from wirelint.analysis.fit import Misfit, Way
from wirelint.analysis.offers import Offer
from wirelint.analysis.wants import Want, want_of
from wirelint.caching import remembered
from wirelint.dialects.notation import Changes
from wirelint.fixes.site import NEAREST, Site
from wirelint.model.expressions import Ref
from wirelint.model.findings import Fault
from wirelint.model.mappings import Pairs
from wirelint.model.paths import Location
from wirelint.model.workflow import Node


class Tier(Enum):
    """In order. The value is how a suggestion says where it came from."""

    EXPLICIT = "explicit mapping"
    NAME = "same name"
    LOOSE_NAME = "similar name"
    APPROVED = "approved mapping"
    MODEL = "model"


_IN_ORDER = list(Tier)


class Hole(NamedTuple):
    """An input that needs a source: it has none, or `ref` is a wrong one."""

    node: Node
    name: str
    want: Want
    ref: Ref | None = None

    def fill(self, location: Location, site: Site) -> Changes:
        if self.ref:
            return site.notation.repoint(self.node, self.ref, location)
        return site.notation.wire(self.node, self.name, location)


def hole_behind(fault: Fault, site: Site) -> Hole | None:
    """The input that a finding is about, if another source would mend it."""
    cause, facts = fault.cause, site.facts
    if isinstance(cause, Misfit) and cause.way is Way.MISSING:
        field = cause.expect.shape.fields.get(name := str(cause.path[0]))
        is_input = field and len(cause.path) == 1
        return (
            Hole(facts.expectations[cause.expect], name, Want(cause.expect, cause.path, field))
            if field and is_input
            else None
        )
    ref = cause.value if isinstance(cause, Misfit) else cause
    if not isinstance(ref, Ref):
        return None
    want = want_of(ref, facts)
    return Hole(facts.readings[ref].node, want.input_name or str(ref.at.key), want, ref)


def candidates(hole: Hole, site: Site, limit: int | None = NEAREST) -> Iterator[Offer]:
    """All that is available there and fits, nearest first."""
    return (offer for offer in site.offers(hole.ref or hole.node, limit) if _can_feed(offer, hole, site))


def matches(hole: Hole, site: Site, most: int, limit: int | None = NEAREST) -> list[tuple[Offer, Tier]]:
    return matches_among(site.offers(hole.ref or hole.node, limit), hole, site, most)


def matches_among(offers: Iterable[Offer], hole: Hole, site: Site, most: int | None = None) -> list[tuple[Offer, Tier]]:
    """Best first: by tier, then those that are there on every route, then the nearest."""
    found = [(offer, tier) for offer in offers if (tier := _tier(offer, hole, site))]
    found.sort(key=lambda match: (_IN_ORDER.index(match[1]), not match[0].is_certain, match[0].depth))
    return list(islice((match for match in found if _can_feed(match[0], hole, site)), most))


def type_of(node: Node) -> str:
    """What mappings know a node by."""
    return node.type or node.id


def _can_feed(offer: Offer, hole: Hole, site: Site) -> bool:
    return (
        offer.writer is not hole.node
        and not (hole.ref and offer.location == (hole.ref.space, hole.ref.path))
        and hole.want.accepts(offer.field.shape, site.facts)
        and site.spelt(offer.location, hole.ref) is not None
    )


def _tier(offer: Offer, hole: Hole, site: Site) -> Tier | None:
    if _is_listed(site.mappings.explicit, offer, hole):
        return Tier.EXPLICIT
    if not offer.depth and loosely(offer.name) == loosely(hole.name):
        return Tier.NAME if offer.name == hole.name else Tier.LOOSE_NAME
    return Tier.APPROVED if _is_listed(site.mappings.approved, offer, hole) else None


def _is_listed(pairs: Pairs, offer: Offer, hole: Hole) -> bool:
    listed = pairs.get((type_of(offer.writer), type_of(hole.node))) if pairs and offer.writer else None
    return listed is not None and listed.get(hole.name) == output_name(offer)


def output_name(offer: Offer) -> str:
    """As mappings name it: a part of an output has dots."""
    return ".".join(map(str, offer.location.path[-offer.depth - 1 :])) if offer.depth else offer.name


@remembered
def loosely(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold() or name
