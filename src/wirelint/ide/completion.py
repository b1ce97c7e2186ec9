"""What can stand at the cursor, in any dialect. The best come first."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any, NamedTuple

from wirelint.analysis.offers import scope_of, try_reading
from wirelint.analysis.wants import Want, inputs_by_place, want_of
from wirelint.catalog.interfaces import Interface
from wirelint.fixes.site import Site
from wirelint.ide.places import touches, trail_to, workflows_at
from wirelint.ide.probing import Probe, probes
from wirelint.ide.reads import caveat, step_at, type_text
from wirelint.ide.schemas import keys_at, values_at
from wirelint.model.expressions import ListedRef, Ref
from wirelint.model.operations import Write
from wirelint.model.paths import Location
from wirelint.model.shapes import Field, Kind, Shape, type_name
from wirelint.model.workflow import Node
from wirelint.report import Checked, Report
from wirelint.syntax.changes import Edit, EditRefusedError
from wirelint.syntax.document import At
from wirelint.syntax.editing import edits_for
from wirelint.syntax.embedded import EmbeddedDocument
from wirelint.syntax.lines import line_end, skip
from wirelint.syntax.members import content_span
from wirelint.syntax.writing import double_quoted
from wirelint.wording import Advice

MOST_ITEMS = 400
# In JSON that stands in a string, a quote is escaped.
_OPENING_QUOTE = re.compile(r"""\\?"|'""")
_PLACEHOLDERS: dict[str, Any] = {"number": 0, "integer": 0, "boolean": False, "array": [], "object": {}}


class Sort(Enum):
    FIELD = "field"
    NODE = "node"
    TYPE = "type"
    KEY = "key"
    VALUE = "value"


class Completion(NamedTuple):
    """`extra` are edits elsewhere that go with it."""

    label: str
    sort: Sort
    edit: Edit
    detail: str = ""
    description: str = ""
    extra: tuple[Edit, ...] = ()

    @property
    def filter_text(self) -> str:
        """What typing is matched against: a title, and the id too."""
        if self.edit.text.startswith("["):
            return "." + self.label.strip("[']")  # It takes the place of the dot.
        return self.label if self.label in self.edit.text else f"{self.label} {self.edit.text}"


def complete(report: Report, offset: int) -> list[Completion]:
    for probe in probes(report, offset) if report.dialect else ():
        for checked in workflows_at(probe.report, probe.offset):
            found = list({each.label: each for each in _Completer(probe, checked).all()}.values())
            if isinstance(document := checked.document, EmbeddedDocument):
                found = [each for each in found if document.embedding.takes_unescaped(each.edit.start, each.edit.text)]
            if found:
                # A list that is cut short keeps what is being typed.
                typed = report.source.text[probe.word[0] : offset].casefold()
                if len(found) > MOST_ITEMS:
                    found.sort(key=lambda each: typed not in each.filter_text.casefold())
                return found[:MOST_ITEMS]
    return []


class _Completer:
    def __init__(self, probe: Probe, checked: Checked) -> None:
        self._probe = probe
        self._checked = checked
        self._facts = checked.facts
        self._document = checked.document
        self._trail = trail_to(checked.document, probe.offset)
        self._at = self._trail[-1]

    def all(self) -> Iterable[Completion]:
        if step := step_at(self._checked, self._probe.offset):
            return self._steps(*step)
        sources = (
            (self._inputs, self._keys) if self._at.is_key else (self._nodes, self._outcomes, self._types, self._values)
        )
        return next(filter(None, (list(source()) for source in (*sources, self._choices))), [])

    def _steps(self, ref: Ref, position: int) -> list[Completion]:
        """What fits the input comes first, then what holds something that does, and within those the nearest."""
        want = want_of(ref, self._facts)
        ranked: list[tuple[tuple[int, bool], Completion]] = []
        for location, field in self._readable(ref, position):
            writer = next(filter(None, map(self._record_owner, field.writes)), None)
            is_offered = not field.is_doubted and writer is not self._facts.readings[ref].node
            if is_offered and (rest := self._rest_of_path(location, ref, position)):
                text, taken_back = rest
                detail = ", ".join(
                    filter(None, [writer.type or "node" if writer else type_text(field.shape), caveat(field)])
                )
                item = self._item(text, Sort.NODE if writer else Sort.FIELD, detail, field.description)
                edit = item.edit._replace(start=item.edit.start - taken_back)
                ranked.append(
                    (
                        _rank(field, want, self._checked),
                        item._replace(label=(writer and writer.title) or text, edit=edit),
                    )
                )
        return [item for _, item in sorted(ranked, key=lambda each: each[0])]

    def _record_owner(self, write: Write) -> Node | None:
        node = self._facts.writings[write].node
        return node if write.is_record_of(node) else None

    def _readable(self, ref: Ref, position: int) -> Iterator[tuple[Location, Field]]:
        holder = try_reading(Location(ref.space, ref.path[:position]), ref, self._facts)
        fields = holder.trail[-1].shape.fields.as_dict() if len(holder.trail) > position else {}
        entries = fields.items() if position else reversed(list(fields.items()))
        yield from ((Location(ref.space, (*ref.path[:position], name)), field) for name, field in entries)
        for space, root in scope_of(ref, self._facts).items() if not position else ():
            if space.name and space is not ref.space:
                yield Location(space, ()), root
            elif space is not ref.space:
                yield from ((Location(space, (name,)), field) for name, field in root.shape.fields.as_dict().items())

    def _rest_of_path(self, location: Location, ref: Ref, position: int) -> tuple[str, int] | None:
        """What to write at the cursor to read a place, and how many characters before the cursor that replaces."""
        notation, name = self._checked.notation, str(location.path[-1]) if location.path else ""
        text = Site(self._checked).spelt(location, ref)
        if isinstance(ref, ListedRef) and isinstance(ref.at.value, list):
            # Each name is an item, and a root such as `sys` may be one too.
            index, names = ref.step_at(position).key, (text or "").split(".")
            return (
                (names[index], 0)
                if index < len(names) and names[:index] == ref.at.value[:index]
                else (name, 0)
                if position
                else None
            )
        if ref.is_by_name or isinstance(ref, ListedRef):
            return (name, 0) if location.space is ref.space else None
        typed = self._document.text[self._inner_start(notation.extent(ref)) : self._probe.offset]
        if text and text.startswith(typed):
            return (text[len(typed) :], 0) if text != typed else None
        if text and text.startswith(typed.removesuffix(".") + "["):
            return text[len(typed) - 1 :], 1  # A name in brackets takes the place of the dot.
        # A filter, or another way to spell the start, stays as it is written.
        return (name, 0) if position and notation.bare_name.fullmatch(name) else None

    def _inputs(self) -> Iterator[Completion]:
        if named := self._facts.derive(inputs_by_place).get(self._at.identity):
            fields = {name: field for name, field in named.siblings.items() if name not in named.given}
            for name in sorted(fields, key=lambda name: fields[name].gap is not None):
                detail = ", ".join(filter(None, [type_text(fields[name].shape), caveat(fields[name])]))
                yield self._item(name, Sort.KEY, detail, fields[name].description)

    def _keys(self) -> Iterator[Completion]:
        given = self._document.layout(self._at.parent).keys() - {self._at.key}
        for key, description in keys_at(self._checked, self._trail).items():
            if key not in given:
                yield self._item(key, Sort.KEY, "", description)

    def _values(self) -> Iterator[Completion]:
        values = values_at(self._checked, self._trail)
        if named := self._facts.derive(inputs_by_place).get(self._at.on_key().identity):
            values += [each for each in (named.field.shape.constraints or {}).get("enum", ()) if isinstance(each, str)]
        return (self._item(value, Sort.VALUE) for value in values)

    def _nodes(self) -> Iterator[Completion]:
        place = self._at.identity
        for graph in self._facts.controls:
            known = next((each.known for each in graph.dangling if each.at.identity == place), None)
            if known is not None or any(at.identity == place for node in graph.nodes for at in node.mentions):
                nodes = {node.id: node for node in graph.nodes if not node.is_implied}
                for name in nodes if known is None else known:
                    item = self._item(name, Sort.NODE, nodes[name].type if name in nodes else "")
                    yield item._replace(label=self._facts.workflow.titles.get(name, name))

    def _outcomes(self) -> Iterator[Completion]:
        for edge in (edge for graph in self._facts.controls for edge in graph.edges):
            if edge.label_at and edge.label_at.identity == self._at.identity:
                yield from (self._item(outcome, Sort.VALUE) for outcome in edge.source.outcomes or ())

    def _types(self) -> Iterator[Completion]:
        notation, at = self._checked.notation, self._at
        if not isinstance(at.parent, dict) or at.key not in at.parent:
            return
        for node in self._facts.workflow.nodes():
            if (
                node.type == at.value
                and notation.body_of(node).value is at.parent
                and not values_at(self._checked, self._trail)
            ):
                for name, interface in notation.node_types(self._probe.report.options.catalog).items():
                    item = self._item(name, Sort.TYPE, "", interface.description)
                    yield self._with_inputs(item, node, interface)

    def _with_inputs(self, item: Completion, node: Node, interface: Interface) -> Completion:
        """With a placeholder for each required input that the node does not give yet."""
        given = {each.path[0] for each in self._facts.derive(inputs_by_place).values() if each.node is node}
        fields = interface.inputs.fields.as_dict() if interface.inputs else {}
        required = {
            name: _placeholder(field.shape) for name, field in fields.items() if not field.gap and name not in given
        }
        try:
            changes = [each for entry in required.items() for each in self._checked.notation.set_literal(node, *entry)]
            edits = edits_for(self._document, changes)
        except EditRefusedError:
            return item
        text, real = self._document.text, self._probe.real_offset
        extra = []
        for start, end, added in edits:
            # An edit may not touch the completion's own. A new line can start after the line break instead.
            if real(start) == item.edit.end and added[0] in "\r\n" and line_end(text, start) == start < len(text):
                newline = self._document.style.newline
                extra.append(
                    Edit(real(start) + len(newline), real(end) + len(newline), added[len(newline) :] + newline)
                )
            elif real(start) == item.edit.end:
                item = item._replace(edit=item.edit._replace(text=item.edit.text + added))
            else:
                extra.append(Edit(real(start), real(end), added))
        return item._replace(detail=f"takes {', '.join(required)}" if required else "", extra=tuple(extra))

    def _choices(self) -> Iterator[Completion]:
        """Whatever else is checked against a list of names says which, in its finding."""
        report = self._probe.report
        for finding in report.findings:
            origin = report.origin_of(finding) if touches(report.span_of(finding), self._probe.offset) else None
            if origin and isinstance(advice := origin.fault.advice, Advice):
                yield from (self._item(choice, Sort.VALUE) for choice in advice.choices)

    def _inner_start(self, at: At) -> int:
        """Inside any quotes."""
        start = content_span(self._document.text, *self._document.span(at))[0]
        return start if at.part else skip(_OPENING_QUOTE, self._document.text, start)

    def _item(self, name: str, sort: Sort, detail: str = "", description: str = "") -> Completion:
        """A name that makes up a whole scalar replaces all of it, and gets the quotes that it needs."""
        probe, text = self._probe, self._document.text
        slot = self._document.slot(self._at)
        start, end = content_span(text, *(slot[:2] if self._at.is_key else slot[2:]))
        mark = text[start] if text[start] in "'\"" else ""
        written = double_quoted(name)[1:-1] if mark == '"' else name.replace("'", "''") if mark else name
        word = probe.word
        if (start, end) == (probe.offset, probe.offset + probe.length):
            written = self._document.style.scalar(name, in_flow=True)
        elif sort is Sort.TYPE and end <= line_end(text, start):
            first, last = start + len(mark) - len(probe.quote), probe.real_offset(end - len(mark))
            word = min(first, word[0]), max(last, word[1])
        return Completion(name, sort, Edit(*word, probe.quote + written + probe.quote), detail, description)


def _rank(field: Field, want: Want, checked: Checked) -> tuple[int, bool]:
    shape = field.shape
    if want.is_met_exactly(shape, checked.facts):
        return 0, field.gap is not None
    return 1 if shape.kinds & (Kind.OBJECT | Kind.ARRAY) else 2, field.gap is not None


def _placeholder(shape: Shape) -> Any:
    options = (shape.constraints or {}).get("enum")
    return options[0] if options else _PLACEHOLDERS.get(type_name(shape), "")
