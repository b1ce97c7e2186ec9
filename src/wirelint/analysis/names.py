"""Names that nothing in a workflow uses yet."""

import re
from itertools import chain, count

from wirelint.analysis.collisions import find_collisions
from wirelint.analysis.facts import Facts
from wirelint.model.operations import Write
from wirelint.model.workflow import Node


def names_in_use(facts: Facts) -> set[str]:
    """A name that is only read counts too: a value put there would feed that read."""
    paths = chain((write.path for write in facts.writings), (ref.path[:1] for ref in facts.readings))
    steps = {step for path in paths for step in path if isinstance(step, str)}
    return steps | {node.id for node in facts.workflow.nodes()}


def free_name(stem: str, taken: set[str]) -> str:
    stem = re.sub(r"[^A-Za-z0-9_]+", "_", stem).strip("_") or "value"
    stem = f"n{stem}" if stem[0].isdigit() else stem
    return next(name for name in chain([stem], (f"{stem}_{number}" for number in count(2))) if name not in taken)


def free_path(write: Write, node: Node, taken: set[str]) -> tuple[str, ...]:
    """`<node>_<key>`, beside the write's own place. A write of the whole document gets the node's name."""
    if not write.path:
        return (free_name(node.id[:1].lower() + node.id[1:], taken),)
    return (*write.path[:-1], free_name(f"{node.id}_{write.name or write.path[-1]}", taken))


def own_keys(facts: Facts) -> dict[Write, tuple[str, ...]]:
    """A place of its own for each write in a collision."""
    paths: dict[Write, tuple[str, ...]] = {}
    taken = set(facts.derive(names_in_use))
    for collision in facts.derive(find_collisions).values():
        for write in collision.earlier, collision.later:
            if write not in paths:
                paths[write] = free_path(write, facts.writings[write].node, taken)
                taken.add(paths[write][-1])
    return paths


def free_keys(facts: Facts) -> dict[Write, str]:
    """The key for one side of each collision: the earlier, unless that is a workflow input."""
    pairs = [each for each in facts.derive(find_collisions).values() if each.earlier is not each.later]
    moved = (earlier if earlier.name else later for earlier, later, _ in pairs)
    return {write: facts.derive(own_keys)[write][-1] for write in moved if write.name}
