"""Sending writes to other places, with the reads that follow them."""

from collections.abc import Mapping
from typing import NamedTuple

from wirelint.analysis.absences import Cause, find_absences
from wirelint.analysis.access import read
from wirelint.analysis.facts import Facts
from wirelint.dialects.notation import Changes, Notation
from wirelint.fixes.site import Site
from wirelint.model.expressions import Ref
from wirelint.model.operations import Write
from wirelint.model.paths import Location

Moves = Mapping[Write, tuple[str, ...]]


class Read(NamedTuple):
    """The first `length` steps of the reference lead to a value that one of `writes` left."""

    ref: Ref
    length: int
    writes: tuple[Write, ...]


def reads_by_write(facts: Facts) -> dict[Write, list[Read]]:
    reads: dict[Write, list[Read]] = {}
    for ref, reading in facts.readings.items():
        written = [(length, field.writes) for length, field in enumerate(reading.trail) if field.writes]
        # Whoever replaced the whole document is not the source of what others put into it.
        is_past_root = len(written) > 1 or (reading.failed and len(reading.trail) == 1)
        for length, writes in written:
            for write in writes if length or not is_past_root else ():
                reads.setdefault(write, []).append(Read(ref, length, writes))
    return reads


class Moved(NamedTuple):
    changes: Changes
    rewires: bool
    # Whether some read had several possible writers, and has fewer now.
    narrows: bool


def move_writes(moves: Moves, site: Site) -> Moved:
    facts, notation = site.facts, site.notation
    moving = [
        change for write, path in moves.items() for change in notation.move(facts.writings[write].node, write, path)
    ]
    followed = follow_moves(moves, facts, notation)
    return followed._replace(changes=[*moving, *followed.changes])


def follow_moves(moves: Moves, facts: Facts, notation: Notation) -> Moved:
    """A read follows the write that it saw. One that also saw a write that stays, stays."""
    changes: Changes = []
    order = {write: position for position, write in enumerate(moves)}
    reads = {each.ref: each for write in moves for each in facts.derive(reads_by_write).get(write, ())}
    rewires = narrows = False
    for ref, length, writes in reads.values():
        narrows = narrows or len(writes) > 1
        if all(write in moves for write in writes) and not facts.readings[ref].failed:
            seen = max(writes, key=order.__getitem__)
            changes += _follow(ref, length, seen, moves[seen], facts, notation)
            rewires = True
    for ref, absence in facts.derive(find_absences).items():
        if absence.cause is Cause.OVERWRITTEN and (meant := _meant(ref, moves, facts)):
            changes += _follow(ref, len(meant.path), meant, moves[meant], facts, notation)
            rewires = True
    return Moved(changes, rewires, narrows)


def _meant(ref: Ref, moves: Moves, facts: Facts) -> Write | None:
    """For a read that an overwrite broke, the last moved write in whose value it does resolve."""
    for write in reversed(list(moves)):
        node, _, field, _, _ = facts.writings[write]
        is_inside = write.path and write.space is ref.space and ref.path[: len(write.path)] == write.path
        if is_inside and not read(field, ref.path[len(write.path) :], node, facts.workflow.conventions).failed:
            return write
    return None


def _follow(ref: Ref, length: int, write: Write, path: tuple[str, ...], facts: Facts, notation: Notation) -> Changes:
    node = facts.readings[ref].node
    if length and write.path[:-1] == path[:-1]:
        return notation.replace_step(node, ref, length - 1, path[-1:])
    if not length and ref.path:
        return notation.replace_step(node, ref, 0, (*path, ref.path[0]))
    return notation.repoint(node, ref, Location(ref.space, (*path, *ref.path[length:])))
