"""Repairs for an input that nothing supplies, and for a node whose outputs nobody declared."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from wirelint.analysis.names import free_name, names_in_use
from wirelint.analysis.offers import Offer
from wirelint.dialects.notation import Changes
from wirelint.fixes.site import Site, attempt
from wirelint.fixes.tiers import Hole, Tier, candidates, hole_behind, matches
from wirelint.model.findings import Fault, Repair
from wirelint.model.workflow import Node
from wirelint.wording import quote, quote_all

MOST_CHOICES = 3


def missing_input(fault: Fault, site: Site) -> Iterator[Repair]:
    if not (hole := hole_behind(fault, site)):
        return
    matched = matches(hole, site, MOST_CHOICES)
    yield from matched_repairs(hole, matched, site)
    others = (
        offer
        for offer in candidates(hole, site)
        if not offer.depth and hole.want.is_met_exactly(offer.field.shape, site.facts) and offer not in dict(matched)
    )
    for offer in islice(others, MOST_CHOICES - len(matched)):
        yield from attempt(wiring_title(hole, offer, site), partial(hole.fill, offer.location, site), in_bulk=False)
    yield from attempt(f"Declare {quote(hole.name)} as a workflow input", partial(from_new_input, hole, site))


def matched_repairs(hole: Hole, matched: list[tuple[Offer, Tier]], site: Site) -> Iterator[Repair]:
    """A mapping that a person wrote or approved is no guess, where one source alone meets it."""
    for position, (offer, tier) in enumerate(matched):
        is_alone = position == 0 and [each for _, each in matched].count(tier) == 1
        is_safe = is_alone and offer.is_certain and not hole.ref and tier in (Tier.EXPLICIT, Tier.APPROVED)
        title = f"{wiring_title(hole, offer, site)} ({tier.value})"
        yield from attempt(title, partial(hole.fill, offer.location, site), safe=is_safe)


def wiring_title(hole: Hole, offer: Offer, site: Site) -> str:
    source = quote(site.spelt(offer.location, hole.ref))
    return f"Read {source}" if hole.ref else f"Wire {quote(hole.name)} from {source}"


def from_new_input(hole: Hole, site: Site) -> Changes:
    notation, shape = site.notation, hole.want.field.shape
    location, changes = notation.declare_input(hole.name, shape)
    taken = {write.path[0] for write in site.facts.writings if write.path}
    if hole.name in taken:
        name = free_name(f"{hole.node.id}_{hole.name}", site.facts.derive(names_in_use))
        location, changes = notation.declare_input(name, shape)
    return [*changes, *hole.fill(location, site)]


def declare_outputs(node: Node, site: Site) -> list[Repair]:
    """For a node of unknown interface, with the outputs that the file reads from it or maps."""
    if not node.is_unchecked:
        return []
    prefix = (node.id, *site.notation.outputs_under)
    names = [write.name for write, writing in site.facts.writings.items() if writing.node is node and write.name]
    for ref in site.facts.readings:
        if ref.path[: len(prefix)] == prefix:
            names += [step for step in ref.path[len(prefix) :][:1] if isinstance(step, str)]
    names = list(dict.fromkeys(names))
    title = f"Declare the outputs of {node.label}" + (f": {quote_all(names)}" if names else "")
    return attempt(title, partial(site.notation.declare_outputs, node, names), in_bulk=False)


def unknown_type(fault: Fault, site: Site) -> list[Repair]:
    return declare_outputs(fault.cause, site) if isinstance(fault.cause, Node) else []
