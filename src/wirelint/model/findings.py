"""A fault is found at a place in a document. A finding is that fault, ready to show."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from wirelint.syntax.changes import Change
from wirelint.syntax.document import At

Severity = Literal["error", "warning", "hint"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "hint")


class Repair(NamedTuple):
    """It is `safe` when it cannot change what a working run does. A guess is never safe.

    One that is not `in_bulk` is a matter of choice, and is applied only when a user picks it.
    """

    title: str
    changes: Sequence[Change]
    safe: bool = False
    in_bulk: bool = True

    def is_automatic(self, *, unsafe: bool) -> bool:
        return self.in_bulk and (self.safe or unsafe)


class Fault(NamedTuple):
    """`summary` says what is wrong and `advice` what to do. Without a severity, it has its rule's.

    `repairs` are those that its finder knows. `cause` is the part of the analysis that others start from.
    """

    rule: str
    at: At
    summary: str
    advice: str
    severity: Severity | None = None
    related: tuple[tuple[At, str], ...] = ()
    repairs: Sequence[Repair] = ()
    cause: object = None


class Position(NamedTuple):
    """Lines and columns count characters from 1."""

    line: int
    column: int


class Related(NamedTuple):
    path: str
    start: Position
    end: Position
    message: str


class TextEdit(NamedTuple):
    start: Position
    end: Position
    text: str


class Fix(NamedTuple):
    """Its edits are in order, and all count from the text as it was."""

    title: str
    safe: bool
    edits: tuple[TextEdit, ...]

    def to_json(self) -> dict[str, Any]:
        edits = [{**_range(edit), "text": edit.text} for edit in self.edits]
        return {"title": self.title, "safe": self.safe, "edits": edits}


class Finding(NamedTuple):
    """`end` is exclusive."""

    path: str
    rule: str
    severity: Severity
    start: Position
    end: Position
    summary: str
    advice: str
    related: tuple[Related, ...] = ()
    fixes: tuple[Fix, ...] = ()

    @property
    def message(self) -> str:
        return f"{self.summary}; {self.advice}" if self.advice else self.summary

    def to_json(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "rule": self.rule,
            "severity": self.severity,
            "message": self.message,
            **_range(self),
            "related": [{"path": each.path, **_range(each), "message": each.message} for each in self.related],
            "fixes": [fix.to_json() for fix in self.fixes],
        }


def _range(located: Finding | Related | TextEdit) -> dict[str, dict[str, int]]:
    return {"start": located.start._asdict(), "end": located.end._asdict()}
