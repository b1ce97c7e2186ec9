"""Where data lives: the spaces of the store, and paths within them."""

import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from wirelint.syntax.document import At, Span
from wirelint.wording import quote


class Selector(Enum):
    """A step that is neither a name nor a known index. Its value is how messages spell it."""

    EVERY = "[*]"  # A wildcard, a slice or a filter.
    SOME_INDEX = "[…]"
    UNKNOWN = "…"  # A descent or a function: nothing is known past it.


Step = str | int | Selector
Path = tuple[Step, ...]


class ParsedPath(NamedTuple):
    """The steps of a path, and where each stands in its text."""

    steps: Path
    spans: tuple[Span, ...]

    def after(self, count: int) -> "ParsedPath":
        return ParsedPath(self.steps[count:], self.spans[count:])

    def inserting(self, position: int, step: Step) -> "ParsedPath":
        """With a step that the text leaves out."""
        span = self.spans[max(position - 1, 0)]
        return ParsedPath(
            (*self.steps[:position], step, *self.steps[position:]),
            (*self.spans[:position], span, *self.spans[position:]),
        )


class PathError(NamedTuple):
    span: Span
    summary: str
    advice: str


class Sharing(Enum):
    """What it means when two nodes write one place in a space."""

    OWNED = "each place has one owner, so they cannot"
    SHARED = "a mistake"
    REUSED = "the idiom, unless a value is lost"


class Space:
    """A part of the store with its own names, such as the nodes' records or the variables.

    `noun` is what messages call its top-level entries, and `supply` says how a user adds one.
    `ensure` says what to do about reading one that is optional. A space that is one variable, such as
    a loop's item, has that variable's `name`, and `at` is where the file chooses it.
    """

    __slots__ = ("at", "ensure", "name", "noun", "sharing", "supply")

    def __init__(
        self,
        noun: str,
        sharing: Sharing = Sharing.OWNED,
        supply: str = "add it",
        ensure: str = "give it a default, or read a value that is always there",
        *,
        name: str = "",
        at: At | None = None,
    ) -> None:
        self.name = name
        self.at = at
        self.noun = noun
        self.sharing = sharing
        self.supply = supply
        self.ensure = ensure


def variable(name: str, at: At | None) -> Space:
    return Space(f"field of {quote(name)}", name=name, at=at)


class Location(NamedTuple):
    space: Space
    path: Path


_BARE = re.compile(r"[\w-]+")


def spell(steps: Iterable[Step]) -> str:
    """As in `a.b[0]`."""
    text = ""
    for step in steps:
        if isinstance(step, str):
            text += f".{step}" if _BARE.fullmatch(step) else f"[{step!r}]"
        else:
            text += step.value if isinstance(step, Selector) else f"[{step}]"
    return text.removeprefix(".")
