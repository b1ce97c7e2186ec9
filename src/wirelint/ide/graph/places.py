"""Which part of the picture a finding is about, going by where both stand in the text."""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from wirelint.engine import Report
from wirelint.model.findings import Finding, Position
from wirelint.model.workflow import Workflow
from wirelint.syntax.document import At, Span

T = TypeVar("T")


class Places:
    """Positions in the document that holds one workflow."""

    def __init__(self, report: Report, workflow: Workflow) -> None:
        self._lines = report.lines
        container = workflow.graph.at.parent
        self._document = next(
            document
            for document in report.source.documents
            if container is document.top.parent or any(True for _ in document.enclosing(container))
        )

    def start(self, at: At) -> Position:
        return self._position(self._document.span(at)[0])

    def member(self, at: At) -> tuple[Position, Position]:
        """A key together with its value."""
        key_start, key_end, start, end = self._document.slot(at)
        return self._range((key_start if key_start < key_end else start, end))

    def exactly(self, at: At) -> tuple[Position, Position]:
        return self._range(self._document.span(at))

    def definition(self, name_at: At) -> tuple[Position, Position]:
        """All the text of a node: the value that its name is the key of, or the object that holds its name."""
        if name_at.is_key or not isinstance(name_at.parent, dict) or isinstance(name_at.value, dict):
            return self.member(name_at)
        return self.member(self._document.place_of(name_at.parent))

    def _range(self, span: Span) -> tuple[Position, Position]:
        return self._position(span[0]), self._position(span[1])

    def _position(self, offset: int) -> Position:
        line, column = self._lines.locate(offset)
        return Position(line + 1, column + 1)


class Claims(Generic[T]):
    """Stretches of text, each with the thing that it stands for."""

    def __init__(self) -> None:
        self._claims: list[tuple[Position, Position, T]] = []

    def add(self, stretch: tuple[Position, Position], owner: T) -> None:
        self._claims.append((*stretch, owner))

    def owners(self, findings: Iterable[Finding]) -> Iterator[tuple[Finding, T]]:
        """Each finding that some stretch holds, with the owner of the innermost. They must come in text order."""
        waiting = sorted(self._claims, key=lambda claim: (claim[0], -claim[1].line, -claim[1].column))[::-1]
        entered: list[tuple[Position, Position, T]] = []
        for finding in findings:
            while waiting and waiting[-1][0] <= finding.start:
                entered.append(waiting.pop())
            while entered and entered[-1][1] <= finding.start:
                entered.pop()
            if entered:
                yield finding, entered[-1][2]
