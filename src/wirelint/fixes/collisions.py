"""Repairs for two writers of one place."""

from collections.abc import Iterator
from contextlib import suppress

from wirelint.analysis.collisions import Clash, Collision, find_collisions
from wirelint.analysis.facts import Facts
from wirelint.analysis.names import own_keys
from wirelint.analysis.usage import Usage
from wirelint.fixes.inputs import declare_outputs
from wirelint.fixes.moves import Moves, move_writes
from wirelint.fixes.routes import rename_away
from wirelint.fixes.site import Site
from wirelint.model.findings import Fault, Repair
from wirelint.model.operations import Claim, Write
from wirelint.model.paths import Sharing
from wirelint.model.workflow import Node
from wirelint.syntax.changes import EditRefusedError
from wirelint.wording import count, quote_all

Rivals = tuple[Write, ...]


def find_rivals(facts: Facts) -> dict[Write, Rivals]:
    """For each write in a collision, all those that a chain of collisions ties it to, in the order of the run."""
    groups: dict[Write, list[Write]] = {}
    for earlier, later, _ in facts.derive(find_collisions).values():
        small, large = sorted((groups.setdefault(write, [write]) for write in (earlier, later)), key=len)
        if small is not large:
            large += small
            groups.update(dict.fromkeys(small, large))
    order = {write: position for position, write in enumerate(facts.writings)}
    ordered = {id(group): group for group in groups.values()}
    rivals = {key: tuple(sorted(group, key=order.__getitem__)) for key, group in ordered.items()}
    return {write: rivals[id(group)] for write, group in groups.items()}


def rivals_behind(fault: Fault, facts: Facts) -> list[Rivals]:
    """One for each key that the finding is about, where the keys are known."""
    group: list[Collision] = fault.cause if fault.rule == "output-collision" and isinstance(fault.cause, list) else []
    return [
        facts.derive(find_rivals)[each.later]
        for each in group
        if each.later.claim is not Claim.GUESSED and each.earlier is not each.later
    ]


def overwritten(rivals: Rivals, facts: Facts) -> Rivals:
    """All but the one that keeps the key: a workflow input, or else the last."""
    first = facts.writings[rivals[0]].node
    return rivals[1:] if first is facts.control_of(first).graph.start else rivals[:-1]


def collision(fault: Fault, site: Site) -> Iterator[Repair]:
    facts = site.facts
    if isinstance(fault.cause, Node):
        yield from rename_away(fault.cause, site)
    if not isinstance(fault.cause, list):
        return
    if groups := rivals_behind(fault, facts):
        key = tuple(rivals[0] for rivals in groups)
        if key not in site.shared_repairs:
            site.shared_repairs[key] = list(_moves(groups, site))
        yield from site.shared_repairs[key]
    later: Write = fault.cause[0].later
    yield from declare_outputs(facts.writings[later].node, site)
    if later.space.sharing is Sharing.SHARED and not facts.derive(_store_is_read):
        yield from filter(None, [site.notation.separate_outputs()])


def _moves(groups: list[Rivals], site: Site) -> Iterator[Repair]:
    facts, keys = site.facts, site.facts.derive(own_keys)
    some = {write: keys[write] for rivals in groups for write in overwritten(rivals, facts)}
    every = {write: keys[write] for rivals in groups for write in rivals if write in some or write is rivals[-1]}
    with suppress(EditRefusedError):
        yield moving(some, site)
    with suppress(EditRefusedError):
        changes, rewires, _ = move_writes(every, site)
        title = f"Give each writer a key of its own in {site.notation.field_of(groups[0][0])}"
        yield Repair(title + _about_readers(rewires, site), changes, in_bulk=False)


def _about_readers(rewires: bool, site: Site) -> str:
    caveat = site.notation.rewiring_caveat
    return "" if not rewires else f", and rewire the readers ({caveat})" if caveat else ", and rewire the readers"


def moving(moves: Moves, site: Site) -> Repair:
    """It is safe when no reader and no caller sees a difference."""
    facts, notation = site.facts, site.notation
    changes, rewires, narrows = move_writes(moves, site)
    writers = {facts.writings[write].node: None for write in moves}
    whose = next(iter(writers)).label if len(writers) == 1 else count(len(writers), "node")
    title = f"Move the {'value' if len(moves) == 1 else 'values'} of {whose} to "
    title += f"{quote_all(['.'.join(path) for path in moves.values()])} in {notation.field_of(next(iter(moves)))}"
    title += _about_readers(rewires, site)
    usage = facts.derive(Usage)
    is_seen = any(usage.is_seen_unnamed(write) or _reaches_caller(write, site) for write in moves)
    # Where reuse is the idiom, the rest of the document is passed on, and a new key shows in it.
    is_shared = all(write.space.sharing is Sharing.SHARED for write in moves)
    is_safe = is_shared and not (is_seen or narrows or (rewires and notation.rewiring_caveat))
    # Outside a race, a reader with several possible writers needs each of them on some route.
    return Repair(title, changes, is_safe, in_bulk=not narrows or not facts.derive(_racing).isdisjoint(moves))


def _racing(facts: Facts) -> set[Write]:
    races = (each for each in facts.derive(find_collisions).values() if each.clash is Clash.RACE)
    return {write for each in races for write in (each.earlier, each.later)}


def _reaches_caller(write: Write, site: Site) -> bool:
    """Without declared outputs, the caller gets the store."""
    facts = site.facts
    graph = facts.control_of(facts.writings[write].node).graph
    if graph is not facts.workflow.graph or graph.end.operations:
        return False
    if not site.notation.early_stop_fails and facts.derive(_may_stop_early):
        return True
    root = facts.scopes[graph.end][0].get(write.space)
    field = root.shape.field(write.path[0]) if root and write.path else None
    return field is None or write in field.writes or not field.writes


def _may_stop_early(facts: Facts) -> bool:
    return any(node.may_stop for node in facts.workflow.graph.nodes)


def _store_is_read(facts: Facts) -> bool:
    return any(
        ref.space.sharing is Sharing.SHARED and not (ref.implicit and reading.failed)
        for ref, reading in facts.readings.items()
    )
