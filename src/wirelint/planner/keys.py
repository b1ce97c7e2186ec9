"""The outputs that must move to keys of their own in a shared store."""

from wirelint.analysis.collisions import find_collisions
from wirelint.analysis.facts import Facts
from wirelint.analysis.fit import Way, find_misfits
from wirelint.analysis.names import free_path, names_in_use
from wirelint.dialects.notation import Changes
from wirelint.fixes.collisions import Rivals, overwritten
from wirelint.fixes.moves import move_writes
from wirelint.fixes.site import Site
from wirelint.model.expressions import Ref
from wirelint.model.operations import Claim, Write
from wirelint.model.paths import Location
from wirelint.planner.outline import Outline


def colliding(facts: Facts) -> list[Rivals]:
    """All the writers of each key that collides. With fewer, each move could uncover another collision."""
    collisions = facts.derive(find_collisions).values()
    return _writers_of([each.later for each in collisions if each.later.claim is not Claim.GUESSED], facts)


def separating(site: Site, outline: Outline) -> tuple[Changes, dict[str, str]]:
    """The changes, and the new key of each output that moves, by `<node>.<output>`."""
    facts = site.facts
    unwanted = {write: None for rivals in _writers_of(_misread(facts), facts) for write in rivals}
    moved = unwanted | {write: None for rivals in colliding(facts) for write in overwritten(rivals, facts)}
    paths = _new_paths([write for write in moved if write.name], site, outline)
    changes = move_writes({write: path for write, path in paths.items() if write not in unwanted}, site).changes
    for write in filter(paths.__contains__, unwanted):
        changes += site.notation.move(facts.writings[write].node, write, paths[write])
    return changes, {f"{facts.writings[write].node.id}.{write.name}": path[-1] for write, path in paths.items()}


def _misread(facts: Facts) -> list[Write]:
    """What an optional input picks up from the store for its name alone, and cannot take. No reader follows these."""
    misfits = (each for each in facts.derive(find_misfits) if each.way is not Way.MISSING)
    refs = (each.value for each in misfits if isinstance(each.value, Ref) and each.value.implicit)
    return [write for ref in refs for write in facts.readings[ref].trail[-1].writes]


def _writers_of(writes: list[Write], facts: Facts) -> list[Rivals]:
    groups: dict[Location, list[Write]] = {Location(write.space, write.path): [] for write in writes}
    for write in facts.writings if groups else ():
        groups.get(Location(write.space, write.path), []).append(write)
    return [tuple(group) for group in groups.values()]


def _new_paths(writes: list[Write], site: Site, outline: Outline) -> dict[Write, tuple[str, ...]]:
    """The plan's name where that is legal and free, and else `<node>_<key>`."""
    taken = set(site.facts.derive(names_in_use))
    paths = {}
    for write in writes:
        node = site.facts.writings[write].node
        wish = outline.plan.nodes[outline.index_of[node.id]].output_names.get(write.name, "")
        is_legal = wish not in taken and site.notation.bare_name.fullmatch(wish) and not site.notation.objection(wish)
        paths[write] = (*write.path[:-1], wish) if is_legal else free_path(write, node, taken)
        taken.add(paths[write][-1])
    return paths
