"""Pairs of writes to one place that can both happen in one run."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from wirelint.analysis.control import Control
from wirelint.analysis.correlation import exact_conditions
from wirelint.analysis.diagrams import NEVER, TooComplexError
from wirelint.analysis.facts import Facts
from wirelint.analysis.usage import Usage, writes_inside
from wirelint.model.operations import Claim, Write
from wirelint.model.paths import Sharing, Space
from wirelint.model.shapes import UNKNOWN_FIELD
from wirelint.model.workflow import Node

# Of the many writers that may have left one value, only so many are compared with the next.
_MOST_WRITERS = 64


class Clash(Enum):
    RACE = "they can run at the same time"
    LOST = "nothing reads the first value"
    REPLACED = "the first value is read, or may be"


class Collision(NamedTuple):
    earlier: Write
    later: Write
    clash: Clash


def find_collisions(facts: Facts) -> dict[Write, Collision]:
    """At most one for each later write."""
    claimed = [
        write
        for write, writing in facts.writings.items()
        if write.space.sharing is not Sharing.OWNED and write.claim is not Claim.NONE and writing.node not in facts.dead
    ]
    order = {write: position for position, write in enumerate(claimed)}
    replacing = (write for write in claimed if facts.writings[write].replaced not in (None, UNKNOWN_FIELD))
    overwrites = (_overwrite(write, order, facts) for write in replacing)
    with_itself = (Collision(write, write, Clash.RACE) for write in claimed if facts.writings[write].node.concurrent_in)
    found = (*overwrites, *_races(claimed, facts), *_nested_races(facts), *with_itself)
    # Two nodes of one name are a finding already, and may be one node pasted twice.
    twins = {frozenset(pair) for graph in facts.controls for pair in graph.duplicates}
    return {
        each.later: each
        for each in found
        if each and frozenset(facts.writings[write].node for write in (each.earlier, each.later)) not in twins
    }


def _nested_races(facts: Facts) -> Iterator[Collision]:
    """Concurrent items that write both a value and a part of it. Not even writes that merge can do so."""
    by_place: dict[tuple[Node, Space, tuple[str, ...]], Write] = {}
    for write, writing in facts.writings.items():
        if (loop := writing.node.concurrent_in) and write.space.sharing is not Sharing.OWNED:
            by_place.setdefault((loop, write.space, write.path), write)
    for (loop, space, path), part in by_place.items():
        holders = (by_place.get((loop, space, path[:length])) for length in range(len(path)))
        whole = next(filter(None, holders), None)
        if whole and facts.writings[whole].node is not facts.writings[part].node:
            yield Collision(whole, part, Clash.RACE)


def _overwrite(later: Write, order: dict[Write, int], facts: Facts) -> Collision | None:
    node, _, _, replaced, _ = facts.writings[later]
    assert replaced
    is_shared = later.space.sharing is Sharing.SHARED
    if not later.path:
        return None  # Replacing the whole document is a default, not a choice of place.
    inside = (write for write in writes_inside([replaced.shape]) if write.path[: len(later.path)] == later.path)
    candidates = [
        write for write in (*replaced.writes[-_MOST_WRITERS:], *inside) if write in order and write.space is later.space
    ]
    found = None
    for earlier in sorted(candidates, key=order.__getitem__, reverse=True):
        source = facts.writings[earlier].node
        if source is node:
            if is_shared and order[earlier] < order[later]:
                return Collision(earlier, later, Clash.RACE)
        elif facts.control_of(node).precedes(source, node) and not (usage := facts.derive(Usage)).is_read_by(
            earlier, node
        ):
            if not usage.may_be_read(earlier) and facts.order_is_known(node):
                return Collision(earlier, later, Clash.LOST)
            if is_shared and not found:
                found = Collision(earlier, later, Clash.REPLACED)
    return found


def _races(claimed: list[Write], facts: Facts) -> Iterator[Collision]:
    if not any(control.has_forks for control in facts.controls.values()):
        return
    rivals: dict[tuple[Control, Space, tuple[str, ...]], list[Write]] = {}
    for write in claimed:
        control = facts.control_of(facts.writings[write].node)
        if control.has_forks and control.is_reliable:
            rivals.setdefault((control, write.space, write.path), []).append(write)
    positions = {node: position for position, node in enumerate(facts.workflow.nodes())}
    for (control, _, _), writes in rivals.items():
        if len(writes) > 1:
            writes.sort(key=lambda write: positions.get(facts.writings[write].node, -1))
            try:
                yield from _races_among(writes, control, facts)
            except TooComplexError:
                continue


def _races_among(writes: list[Write], control: Control, facts: Facts) -> Iterator[Collision]:
    """`writes` are in the order of the file."""
    conditions = exact_conditions(control, facts)
    seen_bits, seen_condition = 0, NEVER
    for position, later in enumerate(writes):
        node = facts.writings[later].node
        condition = conditions.on_arrival(node)
        # The two cheap tests settle a chain, and the arms of a choice, without looking at pairs.
        if seen_bits & ~control.ancestors[node] and conditions.both(seen_condition, condition):
            for index in range(position - 1, -1, -1):
                other = facts.writings[writes[index]].node
                is_ordered = other is node or control.precedes(other, node) or control.precedes(node, other)
                if not is_ordered and conditions.both(conditions.on_arrival(other), condition):
                    yield Collision(writes[index], later, Clash.RACE)
                    break
        seen_bits |= 1 << control.rank[node]
        seen_condition = conditions.either(seen_condition, condition)
