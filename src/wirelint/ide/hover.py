"""What to say about the thing under the pointer. Text from a workflow or a catalog stays text."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from wirelint.analysis.absences import name_route
from wirelint.analysis.access import read
from wirelint.analysis.wants import inputs_by_place
from wirelint.fixes.site import Site
from wirelint.ide.places import trail_to, workflows_at
from wirelint.ide.reads import ON_SOME_ROUTES, caveat, step_at, type_text
from wirelint.ide.schemas import description_at
from wirelint.ide.symbols import Sort, symbols_of
from wirelint.model.expressions import Ref
from wirelint.model.paths import Location, spell
from wirelint.model.shapes import Field, Shape
from wirelint.model.workflow import Node
from wirelint.report import Checked, Report
from wirelint.syntax.document import At, Span
from wirelint.wording import printable

_LONGEST_LIST = 12


class Code(str):
    """A name or a path."""


# A paragraph, or with a leading None an item of a list.
Line = tuple[str | None, ...]


class Hover(NamedTuple):
    span: Span
    lines: list[Line]

    def render(self, *, as_markdown: bool) -> str:
        text = ""
        for line in self.lines:
            is_item = line[0] is None
            words = "".join(_markdown(part) if as_markdown else printable(part) for part in line if part)
            text += f"\n- {words}" if is_item else f"\n\n{words}"
        return text.lstrip("\n")


def _markdown(part: str) -> str:
    text = printable(part if isinstance(part, Code) else re.sub(r"\s+", " ", part))
    if not isinstance(part, Code):
        return re.sub(r"[\\`*_\[\]<>#|~&!$]|^[-+=]|(?<=\w):(?=//)|(?<=www)\.|(?<=\w)@", r"\\\g<0>", text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def hover(report: Report, offset: int) -> Hover | None:
    for checked in workflows_at(report, offset):
        if found := _hover_in(checked, report, offset):
            return Hover(checked.document.span(found[0]), list(found[1]))
    return None


def _hover_in(checked: Checked, report: Report, offset: int) -> tuple[At, Iterable[Line]] | None:
    occurrence, trail = symbols_of(checked).at(offset), trail_to(checked.document, offset)
    if (
        occurrence
        and occurrence.at
        and occurrence.symbol.sort is Sort.NODE
        and isinstance(occurrence.symbol.owner, Node)
    ):
        return occurrence.at, _about_node(occurrence.symbol.owner, checked, report)
    if step := step_at(checked, offset):
        return step[0].step_at(step[1]), _about_step(*step, checked)
    if occurrence and occurrence.at and occurrence.write:
        location = Location(occurrence.write.space, occurrence.write.path)
        return occurrence.at, _about_field(_spelt(location, checked), checked.facts.writings[occurrence.write].field)
    if named := checked.facts.derive(inputs_by_place).get(trail[-1].identity):
        return trail[-1], _about_field(spell(named.path), named.field)
    description = description_at(checked, trail) if trail[-1].is_key else ""
    return (trail[-1], [(description,)]) if description else None


def _spelt(location: Location, checked: Checked) -> str:
    space, path = location
    return checked.facts.workflow.spell(space, (space.name, *path) if space.name else path)


def _about_field(name: str, field: Field) -> Iterator[Line]:
    yield Code(name), f": {type_text(field.shape)}", f", {caveat(field)}" if caveat(field) else ""
    if field.description:
        yield (field.description,)
    yield from _members(field.shape.element() if field.shape.item else field.shape)


def _members(shape: Shape) -> Iterator[Line]:
    fields = shape.fields.as_dict()
    return _listed(((name, field) for name, field in fields.items() if not field.is_doubted), len(fields))


def _listed(entries: Iterable[tuple[str, Field]], total: int) -> Iterator[Line]:
    for name, field in islice(entries, _LONGEST_LIST):
        yield None, Code(name), f": {type_text(field.shape)}", f", {caveat(field)}" if caveat(field) else ""
    if total > _LONGEST_LIST:
        yield None, f"and {total - _LONGEST_LIST} more"


def _about_step(ref: Ref, position: int, checked: Checked) -> Iterator[Line]:
    facts = checked.facts
    reading, name = facts.readings[ref], _spelt(Location(ref.space, ref.path[: position + 1]), checked)
    trail = reading.trail[: position + 2]
    if len(trail) < position + 2:
        yield Code(name), ": not found" if reading.failed else ": of unknown shape"
        return
    yield from _about_field(name, trail[-1])
    writes = next((field.writes for field in reversed(trail) if field.writes), ())
    writers = list(dict.fromkeys(facts.writings[write].node for write in writes))
    if writers == [facts.workflow.graph.start]:
        yield ("Given at the start of the run.",)
    elif writers:
        names = (part for node in writers[:_LONGEST_LIST] for part in (" or ", Code(node.title or node.id)))
        yield "Written by ", *islice(names, 1, None), "."
    if gap := next((field.gap for field in trail if field.gap and field.gap.route), None):
        route = name_route(gap, writers, facts)[0].split("`")
        yield "It is missing ", *(Code(part) if index % 2 else part for index, part in enumerate(route)), "."


def _added(node: Node, checked: Checked) -> Iterator[tuple[Location, Field]]:
    for write, writing in checked.facts.writings.items():
        if writing.node is not node or writing.edge:
            continue
        if not write.is_record_of(node):
            yield Location(write.space, write.path), writing.field
            continue
        under = checked.notation.outputs_under
        outputs = read(writing.field, under, node, checked.facts.workflow.conventions).shape
        yield from (
            (Location(write.space, (node.id, *under, name)), each) for name, each in outputs.fields.as_dict().items()
        )


def _about_node(node: Node, checked: Checked, report: Report) -> Iterator[Line]:
    facts, notation, site = checked.facts, checked.notation, Site(checked)
    yield Code(node.title or node.id), f" ({node.type})" if node.type else ""
    listed = report.options.catalog.types.get(node.type)
    if description := notation.description(node) or (listed and listed.description):
        yield (description,)
    keys = {text: field for location, field in _added(node, checked) if (text := site.spelt(location))}
    yield ("Adds:",) if keys else ("What it adds is unknown.",) if node.outputs is None else ("It adds nothing.",)
    yield from _listed(keys.items(), len(keys))
    if node in facts.dead:
        return
    offers = ((site.spelt(offer.location), offer) for offer in site.offers(node) if not offer.depth)
    readable = [(text, offer) for text, offer in offers if text and offer.writer is not node]
    if readable:
        yield ("Can read:",)
    for text, offer in readable[:_LONGEST_LIST]:
        title = f" from {offer.writer.title}" if offer.writer and offer.writer.title else ""
        note = "" if offer.is_certain else f", {caveat(offer.field) or ON_SOME_ROUTES}"
        yield None, Code(text), f"{title}: {type_text(offer.field.shape)}{note}"
    if len(readable) > _LONGEST_LIST:
        yield None, "and more"
