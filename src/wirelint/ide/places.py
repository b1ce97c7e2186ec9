"""From offsets in the text to places in a document."""

from collections.abc import Iterator

from wirelint.report import Checked, Report
from wirelint.syntax.document import At, Document, Span, member_of


def trail_to(document: Document, offset: int) -> list[At]:
    """The members that hold an offset, from the root inwards. The last is on its key if the offset is."""
    trail, container = [], document.top.parent
    while isinstance(container, dict | list):
        holding = [(key, slot) for key, slot in document.layout(container).items() if slot[0] <= offset <= slot[3]]
        if not holding:
            break
        key, (key_start, key_end, _, _) = holding[-1]
        trail.append(At(container, key, key_start < key_end and offset <= key_end))
        if trail[-1].is_key:
            break
        container = member_of(container, key)
    return trail


def scalars_within(document: Document, span: Span) -> Iterator[At]:
    """The keys and scalars that a stretch of the text touches."""
    pending = [document.top.parent]
    for container in pending:
        for key, slot in document.layout(container).items():
            if slot[0] <= span[1] and span[0] <= slot[3]:
                member = member_of(container, key)
                yield from (At(container, key, True), At(container, key)) if slot[0] < slot[1] else [At(container, key)]
                # An alias is shown where its anchor stands.
                pending += [member] if isinstance(member, dict | list) and document.text[slot[2]] != "*" else []


def workflows_at(report: Report, offset: int) -> list[Checked]:
    """Those whose definition holds the offset, the innermost first."""
    return [each for each in reversed(report.workflows) if touches(each.document.slot(each.at)[2:], offset)]


def touches(span: tuple[int, ...], offset: int) -> bool:
    return span[0] <= offset <= span[1]
