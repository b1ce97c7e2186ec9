"""What is drawn, whatever the format. Keys are ours; every other string may be a user's."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from wirelint.model.findings import SEVERITIES, Finding, Position, Severity
from wirelint.wording import printable

BoxKind = Literal["node", "terminal", "junction"]
ArrowKind = Literal["control", "failure", "data"]

_LONGEST_CAPTION = 36
_MOST_NAMES = 2


class CannotDraw(Exception):
    """Its message is for the user."""


@dataclass(eq=False)
class Box:
    """A `terminal` is the start or the end. A `junction` is a point where routes meet."""

    key: str
    kind: BoxKind
    title: str = ""
    subtitle: str = ""
    position: Position | None = None
    findings: list[Finding] = field(default_factory=list)


@dataclass(eq=False)
class Arrow:
    """`names` are a route's outcomes, or the fields that flow. `paths` spell those fields in full."""

    source: Box
    target: Box
    kind: ArrowKind
    names: list[str] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    runs_back: bool = False
    findings: list[Finding] = field(default_factory=list)

    @property
    def label(self) -> str:
        names = list(dict.fromkeys(self.names))
        more = f" +{len(names) - _MOST_NAMES}" if len(names) > _MOST_NAMES else ""
        return caption(", ".join(names[:_MOST_NAMES])) + more


@dataclass(eq=False)
class Scope:
    key: str
    boxes: list[Box] = field(default_factory=list)
    scopes: list["Scope"] = field(default_factory=list)

    def walk(self) -> Iterator["Scope"]:
        """This scope, then those within it, outermost first."""
        pending = [self]
        for scope in pending:
            yield scope
            pending += scope.scopes


@dataclass
class Picture:
    title: str
    dialect: str
    root: Scope
    arrows: list[Arrow]
    findings: list[Finding]

    @property
    def boxes(self) -> list[Box]:
        return [box for scope in self.root.walk() for box in scope.boxes]


def caption(text: str) -> str:
    """One short line."""
    text = printable(text)
    return text if len(text) <= _LONGEST_CAPTION else text[: _LONGEST_CAPTION - 1] + "…"


def worst(findings: Iterable[Finding]) -> Severity | None:
    return min((finding.severity for finding in findings), key=SEVERITIES.index, default=None)
