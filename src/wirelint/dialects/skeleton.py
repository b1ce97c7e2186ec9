"""What a new document looks like: its nodes, their fixed values and their order, with nothing wired yet."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import NamedTuple

from wirelint.syntax.document import Object
from wirelint.syntax.read import Language

# The dialects that have a `SKELETON` in their `skeleton.py`. The first is the default.
BUILDABLE = ("flow", "akd", "pflow")


class Sketch(NamedTuple):
    """A node to be. The run goes on from it when it ends with `outcome`, and stops on any of `other_outcomes`."""

    id: str
    type: str
    literals: Object
    reason: str
    after: Sequence["Sketch"]
    outcome: str
    other_outcomes: Sequence[str]


class Skeleton(NamedTuple):
    """`document` takes a goal, and nodes of which each comes after those that it waits for.

    An empty object at the root keeps a place for what may be added, and is dropped if nothing is.
    """

    language: Language
    document: Callable[[str, Sequence[Sketch]], Object]
    # How a fixed text takes in `<node>.<output>`, as a format for `%`; empty if it cannot.
    placeholder: str = ""


def skeleton_of(dialect: str) -> Skeleton:
    skeleton: Skeleton = import_module(f"wirelint.dialects.{dialect}.skeleton").SKELETON
    return skeleton


def links(nodes: Sequence[Sketch]) -> Iterator[tuple[Sketch | None, Sketch | None]]:
    """The two ends of each edge. None is the start of the run, or its end."""
    for node in nodes:
        yield from [(earlier, node) for earlier in node.after] if node.after else [(None, node)]
    awaited = {earlier.id for node in nodes for earlier in node.after}
    yield from ((node, None) for node in nodes if node.id not in awaited)


def filled(**members: object) -> Object:
    """An object of those members that hold something."""
    return {key: value for key, value in members.items() if value}
