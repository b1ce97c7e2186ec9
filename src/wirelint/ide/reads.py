"""The references at a place in the text, and how to describe what they read."""

from collections.abc import Iterator

from wirelint.analysis.facts import Facts
from wirelint.ide.places import scalars_within, touches, trail_to
from wirelint.model.expressions import Ref
from wirelint.model.shapes import ANY, Field, Shape, describe
from wirelint.report import Checked, Report
from wirelint.syntax.document import PlaceKey, Span

ON_SOME_ROUTES = "on some routes only"


def reads_by_place(facts: Facts) -> dict[PlaceKey, list[Ref]]:
    """Those whose paths the file spells out."""
    reads: dict[PlaceKey, list[Ref]] = {}
    for ref in facts.readings:
        if not ref.implicit and (ref.spans or ref.space.name or (len(ref.path) == 1 and ref.at.text == ref.path[0])):
            for place in ref.strings():
                reads.setdefault(place.identity, []).append(ref)
    return reads


def step_at(checked: Checked, offset: int) -> tuple[Ref, int] | None:
    """A reference and the position of its step there. Of steps that share a place, the written one is the first."""
    document = checked.document
    trail = trail_to(document, offset)
    for ref in checked.facts.derive(reads_by_place).get(trail[-1].identity, ()) if trail else ():
        places = [(position, ref.step_at(position)) for position in range(len(ref.path))]
        here = [
            (at.text != ref.path[position], position) for position, at in places if touches(document.span(at), offset)
        ]
        if here:
            return ref, min(here)[1]
    return None


def type_text(shape: Shape) -> str:
    """As in "array of strings"."""
    words = describe(shape).split(" ")
    return " ".join(word for word in words if word not in ("a", "an")).removesuffix(" value")


def caveat(field: Field) -> str:
    return "" if not field.gap or field.gap.doubt else ON_SOME_ROUTES if field.gap.route else "optional"


def inlay_hints(report: Report, span: Span) -> list[tuple[int, str]]:
    """The type of each reference, after it; and the title of a node that it names by its id."""
    return sorted(hint for checked in report.workflows for hint in _hints(checked, span))


def _hints(checked: Checked, span: Span) -> Iterator[tuple[int, str]]:
    document, facts = checked.document, checked.facts
    by_place, seen = facts.derive(reads_by_place), set()
    titles = facts.workflow.titles
    for ref in (ref for at in scalars_within(document, span) for ref in by_place.get(at.identity, ())):
        reading = facts.readings[ref]
        if ref.path and ref.space in facts.workflow.titled_spaces and ref.path[0] in titles:
            hints = [(document.span(ref.step_at(0))[1], f" {titles[str(ref.path[0])]}")]
        else:
            hints = []
        if reading.shape is not ANY and not reading.failed:
            at = checked.notation.extent(ref)
            last = at if at.part or at.is_key or isinstance(at.value, str) else ref.step_at(len(ref.path) - 1)
            hints.append(
                (document.span(last)[1], f": {type_text(reading.shape)}{'?' * (reading.gap_position is not None)}")
            )
        for offset, label in hints:
            if offset not in seen and touches(span, offset):
                seen.add(offset)
                yield offset, label
