"""A fault is found at a place in a document. A finding is that fault, ready to show."""

from typing import Any, Literal, NamedTuple

from wirelint.syntax.document import At

Severity = Literal["error", "warning", "hint"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "hint")


class Fault(NamedTuple):
    """`summary` says what is wrong and `advice` what to do. Without a severity, it has its rule's."""

    rule: str
    at: At
    summary: str
    advice: str
    severity: Severity | None = None
    related: tuple[tuple[At, str], ...] = ()


class Position(NamedTuple):
    """Lines and columns count characters from 1."""

    line: int
    column: int


class Related(NamedTuple):
    path: str
    start: Position
    end: Position
    message: str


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
            "fixes": [],
        }


def _range(located: Finding | Related) -> dict[str, dict[str, int]]:
    return {"start": located.start._asdict(), "end": located.end._asdict()}
