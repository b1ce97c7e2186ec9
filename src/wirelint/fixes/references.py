"""Repairs for a reference that finds nothing, or finds a value of the wrong type."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import islice

from wirelint.analysis.absences import Absence, Cause, find_absences, without_stray_step
from wirelint.analysis.fit import Misfit, Way
from wirelint.analysis.names import free_name, free_path, names_in_use
from wirelint.analysis.offers import try_reading
from wirelint.analysis.wants import want_of
from wirelint.dialects.notation import Changes
from wirelint.fixes.inputs import MOST_CHOICES, matched_repairs
from wirelint.fixes.moves import move_writes
from wirelint.fixes.site import NEAREST, Site, attempt
from wirelint.fixes.tiers import hole_behind, matches
from wirelint.model.expressions import Literal, Ref
from wirelint.model.findings import Fault, Repair
from wirelint.model.operations import Write
from wirelint.model.paths import Location, Path, spell
from wirelint.model.shapes import CONTENTS, Kind, scalar_shape
from wirelint.model.workflow import DEFAULT
from wirelint.syntax.changes import Replace
from wirelint.wording import by_likeness, nearest, quote

_LONGEST_INDEX = 18


def unresolved_reference(fault: Fault, site: Site) -> Iterator[Repair]:
    ref = fault.cause
    if not isinstance(ref, Ref):
        return
    absence = site.facts.derive(find_absences)[ref]
    position, step, write = absence.position, ref.path[absence.position], absence.write
    names = list(absence.holder.fields.last(NEAREST)) if isinstance(step, str) else []
    titled = None if position else site.facts.workflow.id_titled(ref.space, str(step))
    if write and absence.cause is Cause.OVERWRITTEN:
        if write not in site.shared_repairs:
            site.shared_repairs[write] = _spare(write, site)
        yield from site.shared_repairs[write]
    elif absence.cause is Cause.NOWHERE and (meant := titled or nearest(str(step), names)):
        yield from _with_steps(ref, position, (meant,), site)
    elif shorter := without_stray_step(ref, absence):
        yield from _repointed(ref, Location(ref.space, shorter), site)
    elif absence.cause is Cause.WRONG_KIND and isinstance(step, str) and absence.holder.kinds & Kind.ARRAY and position:
        if step.isdecimal() and len(step) < _LONGEST_INDEX:
            indexed = (*ref.path[:position], int(step), *ref.path[position + 1 :])
            yield from _repointed(ref, Location(ref.space, indexed), site)
        elif step != "length" or absence.holder.element().fields.get(step):  # Else the array's own is meant.
            yield from _with_steps(ref, position - 1, (ref.path[position - 1], 0), site)
    yield from islice(_elsewhere(ref, absence, site), MOST_CHOICES)
    if write and absence.cause is Cause.UNORDERED:
        yield from _order_after(write, ref, site)
    if (hole := hole_behind(fault, site)) and hole.want.input_name:
        yield from matched_repairs(hole, matches(hole, site, 1), site)
    if absence.cause is Cause.NOWHERE:
        alike = (_with_steps(ref, position, (name,), site, in_bulk=False) for name in by_likeness(str(step), names))
        yield from islice((repair for repairs in alike for repair in repairs), MOST_CHOICES)
        yield from _declare(ref, site) if position == 0 else ()


def _resolves(location: Location, ref: Ref, site: Site) -> bool:
    reading = try_reading(location, ref, site.facts)
    writings = site.facts.writings
    is_node = any(write.is_record_of(writings[write].node) for write in reading.trail[-1].writes)
    is_bare_node = is_node and len(reading.trail) > len(location.path)
    return not reading.failed and not is_bare_node and want_of(ref, site.facts).accepts(reading.shape, site.facts)


def _with_steps(ref: Ref, position: int, steps: Path, site: Site, *, in_bulk: bool = True) -> list[Repair]:
    """Other steps in the place of one, if the path then resolves and fits."""
    if not _resolves(Location(ref.space, (*ref.path[:position], *steps, *ref.path[position + 1 :])), ref, site):
        return []
    node = site.facts.readings[ref].node
    make = partial(site.notation.replace_step, node, ref, position, steps)
    return attempt(f"Change to {quote(spell(steps))}", make, in_bulk=in_bulk)


def _elsewhere(ref: Ref, absence: Absence, site: Site) -> Iterator[Repair]:
    """Where a value of that name lies now."""
    position, node = absence.position, site.facts.readings[ref].node
    name, rest = ref.path[position], ref.path[position + 1 :]
    places = [
        Location(offer.location.space, (*offer.location.path, *rest))
        for offer in site.offers(ref)
        if offer.name == name and offer.writer is not node
    ]
    places.sort(key=lambda place: place.space is not ref.space or place.path[:position] != ref.path[:position])
    wrappers = [key for key, field in absence.holder.fields.last(NEAREST).items() if field is CONTENTS]
    places += [Location(ref.space, (*ref.path[:position], key, *ref.path[position:])) for key in wrappers]
    replaced = absence.write and absence.cause is Cause.OVERWRITTEN and site.facts.writings[absence.write].replaced
    if replaced and not replaced.writes and not (replaced.shape.field(str(name)) or replaced).writes:
        places += filter(None, [site.notation.original_input(node, ref)])
    for place in places:
        yield from _repointed(ref, place, site)


def _repointed(ref: Ref, place: Location, site: Site) -> list[Repair]:
    if not _resolves(place, ref, site) or not (text := site.spelt(place, ref)):
        return []
    return attempt(f"Read {quote(text)}", partial(site.notation.repoint, site.facts.readings[ref].node, ref, place))


def _spare(write: Write, site: Site) -> list[Repair]:
    """Have the write that destroyed the value go somewhere else."""
    node, edge, *_ = site.facts.writings[write]
    taken, is_error = site.facts.derive(names_in_use), edge and edge.failure
    path = (free_name("error", taken),) if is_error else free_path(write, node, taken)
    what = "error" if is_error else "result"
    title = f"Put the {what} of {node.label} at {quote(spell(path))}, with {site.notation.field_of(write)}"
    return attempt(title, lambda: move_writes({write: path}, site).changes)


def _order_after(write: Write, ref: Ref, site: Site) -> list[Repair]:
    writer, reader = site.facts.writings[write].node, site.facts.readings[ref].node
    control = site.facts.control_of(writer)
    if control is not site.facts.control_of(reader) or not control.has_forks or control.outcomes(writer) != [DEFAULT]:
        return []
    title = f"Run {reader.label} after {writer.label}"
    return attempt(title, partial(site.notation.add_edge, writer, reader, DEFAULT))


def _declare(ref: Ref, site: Site) -> list[Repair]:
    """If the reference is to the place where a workflow input of its name would be."""
    name = str(ref.path[0])

    def declare() -> Changes:
        location, changes = site.notation.declare_input(name, want_of(ref, site.facts).field.shape)
        return changes if location == (ref.space, ref.path) else []

    return attempt(f"Declare {quote(name)} as a workflow input", declare, in_bulk=False)


def type_mismatch(fault: Fault, site: Site) -> Iterator[Repair]:
    misfit = fault.cause
    if not isinstance(misfit, Misfit) or misfit.only_from:
        return
    value = misfit.value
    if isinstance(value, Literal) and misfit.way is Way.KIND:
        yield from _converted(value, misfit)
    if not isinstance(value, Ref):
        return
    if (hole := hole_behind(fault, site)) and hole.want.input_name:
        yield from matched_repairs(hole, matches(hole, site, 1), site)
    found, last = site.facts.readings[value].shape, len(value.path) - 1
    index: Path = (0,) if found.kinds == Kind.ARRAY else ()
    holder = found.element() if index else found
    parts = [index, *((*index, name) for name in holder.fields.as_dict())] if value.path else []
    picks = (_with_steps(value, last, (value.path[last], *part), site, in_bulk=False) for part in parts if part)
    yield from islice((repair for repairs in picks for repair in repairs), MOST_CHOICES)


def _converted(literal: Literal, misfit: Misfit) -> Iterator[Repair]:
    """A number in quotes, or text without them."""
    try:
        other = json.loads(literal.value) if isinstance(literal.value, str) else json.dumps(literal.value)
    except (ValueError, RecursionError):
        return
    is_scalar = isinstance(other, str | int | float) and literal.value is not None and not literal.at.part
    if is_scalar and scalar_shape(other).kinds & misfit.wanted.kinds:
        yield Repair(f"Change to {quote(json.dumps(other))}", [Replace(literal.at, other)])
