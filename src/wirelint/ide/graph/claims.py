"""Which part of the picture a finding is about, going by where both stand in the text."""

from collections.abc import Iterator
from typing import Generic, TypeVar

from wirelint.model.findings import Finding
from wirelint.report import Report
from wirelint.syntax.document import At, Document, Span

T = TypeVar("T")


class Claims(Generic[T]):
    """Stretches of text, each with the thing that it stands for."""

    def __init__(self) -> None:
        self._claims: list[tuple[int, int, T]] = []

    def add(self, span: Span, owner: T) -> None:
        self._claims.append((*span, owner))

    def owners(self, report: Report) -> Iterator[tuple[Finding, T]]:
        """Each finding that some stretch holds, with the owner of the innermost."""
        waiting = sorted(self._claims, key=lambda claim: (claim[0], -claim[1]))[::-1]
        entered: list[tuple[int, int, T]] = []
        for finding in report.findings:
            offset = report.span_of(finding)[0]
            while waiting and waiting[-1][0] <= offset:
                entered.append(waiting.pop())
            while entered and entered[-1][1] <= offset:
                entered.pop()
            if entered:
                yield finding, entered[-1][2]


def member_span(document: Document, at: At) -> Span:
    """A key together with its value."""
    key_start, key_end, start, end = document.slot(at)
    return key_start if key_start < key_end else start, end
