"""The named things of a workflow, and every place that names each."""

import weakref
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from wirelint.analysis.facts import Reading
from wirelint.analysis.usage import writes_inside
from wirelint.ide.places import touches, trail_to, workflows_at
from wirelint.model.expressions import Ref
from wirelint.model.operations import Write
from wirelint.model.paths import Location, Path, Space, Step
from wirelint.model.workflow import Graph, LentName, Node
from wirelint.report import Checked, Report
from wirelint.syntax.document import At, PlaceKey


class Sort(Enum):
    """In the order in which they win where one place names two."""

    NODE = "node"
    OUTPUT = "output"
    VARIABLE = "variable"
    KEY = "key"


class Symbol(NamedTuple):
    """`owner` is the node itself, an output's node, or the body in which alone a key exists."""

    sort: Sort
    name: str
    owner: Node | Graph | None = None
    location: Location | None = None


class Occurrence(NamedTuple):
    """A step of a read has its `ref` and `position`; so has a read by name, which has no place of its own."""

    symbol: Symbol
    at: At | None
    is_definition: bool = False
    ref: Ref | None = None
    write: Write | None = None
    position: int = 0


class Symbols:
    def __init__(self, checked: Checked) -> None:
        # It keeps this table, and a cycle would hold each edit's whole analysis until a rare collection.
        self._checked = weakref.ref(checked)
        self._facts = facts = checked.facts
        self._notation = checked.notation
        self._nodes = {id(node.at): node for node in facts.workflow.nodes()}
        self._records: dict[Location, Node] = {}
        self._written: set[Location] = set()
        # A workflow input may be stored twice, and is still one name.
        self._twins: dict[Location, Location] = {}
        for write, writing in facts.writings.items():
            if (node := self._nodes.get(id(write.at))) and write.is_record_of(node):
                self._records.setdefault(Location(write.space, write.path), node)
                continue
            self._written.update(Location(write.space, write.path[:length]) for length in range(len(write.path) + 1))
            if write.copy and writing.node is facts.workflow.graph.start:
                self._twins[Location(*write.copy)] = Location(write.space, write.path)
                self._written.add(Location(*write.copy))
        # In a space that is replaced whole, one path means other things at other times.
        self._replaced = {write.space for write in facts.writings if not write.path}
        # By the id of a layer of fields, since a long workflow's shapes share theirs.
        self._lent: dict[int, dict[Step, At]] = {}
        self._searched: dict[Symbol, list[Occurrence]] = {}

    @property
    def checked(self) -> Checked:
        checked = self._checked()
        assert checked, "whoever asks for symbols holds their report"
        return checked

    def of(self, symbol: Symbol) -> list[Occurrence]:
        if symbol not in self._searched:
            others = self._other_mentions(symbol)
            self._searched[symbol] = [Occurrence(symbol, at, symbol.sort is Sort.KEY) for at in others]
        return [*self._by_symbol.get(symbol, []), *self._searched[symbol]]

    def at(self, offset: int) -> Occurrence | None:
        document = self.checked.document
        trail = trail_to(document, offset)
        here = self._by_place.get(trail[-1].identity, []) if trail else []
        touched = [each for each in here if each.at and touches(document.span(each.at), offset)]
        return min(touched, key=lambda each: list(Sort).index(each.symbol.sort), default=None)

    def named(self, name: str) -> Symbol | None:
        """A node, or else a key."""
        return next(
            (each for each in self._by_symbol if each.name == name and each.sort in (Sort.NODE, Sort.KEY)), None
        )

    def is_taken(self, symbol: Symbol, name: str) -> bool:
        if symbol.location:
            space, path = symbol.location
            places = [symbol.location, *(copy for copy, twin in self._twins.items() if twin == symbol.location)]
            siblings = {Location(place.space, (*path[:-1], name)) for place in places}
            read = (Location(ref.space, ref.path[: len(path)]) for ref in self._facts.readings)
            return not siblings.isdisjoint((*self._written, *self._records, *read)) or self._is_node_in(space, name)
        if isinstance(symbol.owner, Node) and symbol.sort is Sort.OUTPUT:
            return bool(symbol.owner.outputs and symbol.owner.outputs.fields.get(name))
        spaces = {space for space, _ in self._records}
        taken = {node.id for node in self._nodes.values()} | self._facts.workflow.local_names.keys()
        return name in taken or any(Location(space, (name,)) in self._written for space in spaces)

    def unsure_mentions(self, symbol: Symbol) -> list[At]:
        """Where the name may be used in a way that the analysis does not follow, as in a script."""
        uses = [(each.at, each.is_definition) for each in self.of(symbol) if each.at]
        possible = [each for at, defines in uses if defines for each in self._notation.possible_mentions(at)]
        if not possible:
            return []
        span = self.checked.document.span
        settled = {span(at) for at in (*(at for at, _ in uses), *self._settled_steps())}
        return [at for at in possible if span(at) not in settled]

    def _settled_steps(self) -> Iterator[At]:
        """The steps of reads for which it is known what they name."""
        for ref, reading in self._facts.readings.items():
            for position, (step, holder) in enumerate(zip(ref.path, reading.trail, strict=False)):
                field, at = holder.shape.fields.get(str(step)), ref.step_at(position)
                if position < len(ref.spans) and at.text == step and (not position or (field and not field.is_doubted)):
                    yield at

    def _is_node_in(self, space: Space, name: str) -> bool:
        return Location(space, (name,)) in self._records

    @cached_property
    def _occurrences(self) -> list[Occurrence]:
        return [*self._of_nodes(), *self._of_writes(), *self._of_reads()]

    @cached_property
    def _by_symbol(self) -> dict[Symbol, list[Occurrence]]:
        grouped: dict[Symbol, list[Occurrence]] = {}
        for occurrence in self._occurrences:
            grouped.setdefault(occurrence.symbol, []).append(occurrence)
        return grouped

    @cached_property
    def _by_place(self) -> dict[PlaceKey, list[Occurrence]]:
        grouped: dict[PlaceKey, list[Occurrence]] = {}
        for occurrence in self._occurrences:
            if occurrence.at:
                grouped.setdefault(occurrence.at.identity, []).append(occurrence)
        return grouped

    def _other_mentions(self, symbol: Symbol) -> list[At]:
        """Those that take a search to find, and so are looked for only when asked."""
        if symbol.sort is Sort.NODE and isinstance(symbol.owner, Node):
            places = self._notation.mentions(symbol.owner)
        elif symbol.location:
            twins = [copy for copy, twin in self._twins.items() if twin == symbol.location]
            places = [at for location in (symbol.location, *twins) for at in self._notation.key_mentions(location)]
        else:
            return []
        span = self.checked.document.span
        known = {span(each.at) for each in self._by_symbol.get(symbol, ()) if each.at}
        return [at for at in places if not any(start <= span(at)[0] < end for start, end in known)]

    def _of_nodes(self) -> Iterator[Occurrence]:
        for node in self._nodes.values():
            symbol = Symbol(Sort.NODE, node.id, node)
            if node.at.text == node.id:
                yield Occurrence(symbol, node.at, True)
            yield from (Occurrence(symbol, at) for at in node.mentions)
            for name in node.outputs.fields.as_dict() if node.outputs else ():
                for position, at in enumerate(self._notation.output_mentions(node, name)):
                    yield Occurrence(Symbol(Sort.OUTPUT, name, node), at, position == 0)

    def _of_writes(self) -> Iterator[Occurrence]:
        for write in self._facts.writings:
            for position, name in enumerate(write.path):
                if Location(write.space, write.path[: position + 1]) not in self._records:
                    at = _name_within(write.at, name, write.path[:position].count(name))
                    yield Occurrence(self._key(write, position + 1), at, True, None, write, position)

    def _key(self, write: Write, length: int) -> Symbol:
        writer = self._facts.writings[write].node
        graph = self._facts.control_of(writer).graph
        is_private = writer is graph.start and graph is not self._facts.workflow.graph
        return self._named_key(
            Location(write.space, write.path[:length]), graph if is_private and length == 1 else None
        )

    def _named_key(self, location: Location, body: Graph | None = None) -> Symbol:
        return Symbol(Sort.KEY, str(location.path[-1]), body, self._twins.get(location, location))

    def _of_reads(self) -> Iterator[Occurrence]:
        variables: set[Space] = set()
        for ref, reading in self._facts.readings.items():
            if ref.space.name and (at := _name_within(ref.at, ref.space.name)):
                symbol = Symbol(Sort.VARIABLE, ref.space.name, None, Location(ref.space, ()))
                yield Occurrence(symbol, at)
                if ref.space.at and ref.space not in variables:
                    variables.add(ref.space)
                    yield Occurrence(symbol, ref.space.at, True)
            for position, symbol in self._symbols_read(ref, reading):
                at = ref.step_at(position)
                is_named = at.text == symbol.name and not ref.implicit and id(at) not in self._nodes
                is_spelt = symbol.name in at.text if ref.spans else is_named
                if is_spelt or (ref.is_by_name and symbol.sort is Sort.KEY):
                    yield Occurrence(symbol, at if is_spelt else None, False, ref, None, position)

    def _symbols_read(self, ref: Ref, reading: Reading) -> Iterator[tuple[int, Symbol]]:
        path, under = ref.path, self._notation.outputs_under
        named = dict((*self._keys_by_flow(path, reading), *self._lenders(path, reading)))
        if node := self._records.get(Location(ref.space, path[:1])):
            yield 0, Symbol(Sort.NODE, node.id, node)
            position = len(under) + 1
            is_output = path[1:position] == under and position < len(path) and isinstance(path[position], str)
            if is_output and position not in named and Location(ref.space, path[: position + 1]) not in self._written:
                yield position, Symbol(Sort.OUTPUT, str(path[position]), node)
        for position in range(bool(node), len(path)):
            location = Location(ref.space, path[: position + 1])
            if position in named:
                yield position, named[position]
            elif location in self._written and (
                ref.space not in self._replaced or self._holds_writes(location, reading)
            ):
                yield position, self._named_key(location)

    def _keys_by_flow(self, path: Path, reading: Reading) -> Iterator[tuple[int, Symbol]]:
        """The steps that lead to a written value, wherever that value has been carried since."""
        for end, field in enumerate(reading.trail):
            for write in field.writes[:1]:
                for back in range(min(end, len(write.path))):
                    length = len(write.path) - back
                    if path[end - back - 1] != write.path[length - 1]:
                        break
                    if Location(write.space, write.path[:length]) not in self._records:
                        yield end - back - 1, self._key(write, length)

    def _lenders(self, path: Path, reading: Reading) -> Iterator[tuple[int, Symbol]]:
        """The steps that lead to a field which the engine names after a node or a key."""
        for position in range(1, min(len(path), len(reading.trail))):
            step, (shared, own) = path[position], reading.trail[position].shape.fields.layers()
            layer = own if step in own else shared
            if id(layer) not in self._lent:
                self._lent[id(layer)] = {name: name.at for name in layer if type(name) is LentName}
            if (at := self._lent[id(layer)].get(step)) and (symbol := self._defined.get(at.identity)):
                yield position, symbol

    @cached_property
    def _defined(self) -> dict[PlaceKey, Symbol]:
        found = (*self._of_writes(), *self._of_nodes())
        return {each.at.identity: each.symbol for each in found if each.at and each.is_definition}

    def _holds_writes(self, location: Location, reading: Reading) -> bool:
        fields = reading.trail[len(location.path) :][:1]
        inside = writes_inside(field.shape for field in fields)
        return any(write.path[: len(location.path)] == location.path for write in inside)


def symbols_of(checked: Checked) -> Symbols:
    return checked.derive(Symbols)


def occurrence_at(report: Report, offset: int) -> tuple[Symbols, Occurrence] | None:
    for checked in workflows_at(report, offset):
        if occurrence := symbols_of(checked).at(offset):
            return symbols_of(checked), occurrence
    return None


def _name_within(at: At, name: str, skipped: int = 0) -> At | None:
    """The place of a name that stands as a word of its own in the text at a place."""
    if not at.is_key and not isinstance(at.value, str):
        return None
    text, start = at.text, -1
    while (start := text.find(name, start + 1)) >= 0:
        around = text[max(start - 1, 0) : start] + text[start + len(name) :][:1]
        if not any(char.isalnum() or char in "_-" for char in around) and (skipped := skipped - 1) < 0:
            return at if text == name else at.within(start, start + len(name))
    return None
