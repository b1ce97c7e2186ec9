"""What is known about a value before the run."""

from __future__ import annotations

from itertools import chain, islice
from math import isqrt
from typing import TYPE_CHECKING, Any, NamedTuple

from wirelint.syntax.document import OPAQUE
from wirelint.wording import join_words

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from wirelint.model.operations import Write
    from wirelint.model.workflow import Edge

# Below this depth a shape is unknown, which keeps shapes small however a workflow nests its data.
MAX_SHAPE_DEPTH = 12
_MAX_CLIPPED_MEMBERS = 200


class Kind:
    """The kinds of JSON value, as bits. A union is their sum."""

    STRING = 1
    INTEGER = 2
    FRACTION = 4
    BOOLEAN = 8
    NULL = 16
    ARRAY = 32
    OBJECT = 64
    NUMBER = INTEGER | FRACTION
    SCALAR = STRING | NUMBER | BOOLEAN | NULL
    ANY = SCALAR | ARRAY | OBJECT


KIND_OF_TYPE = {
    "string": Kind.STRING,
    "number": Kind.NUMBER,
    "integer": Kind.INTEGER,
    "boolean": Kind.BOOLEAN,
    "array": Kind.ARRAY,
    "object": Kind.OBJECT,
    "null": Kind.NULL,
}


class Gap(NamedTuple):
    """Why a field may be absent: the edges of a route that lacks it, or none if it is declared optional.

    `doubt` is set instead for a field that one declaration lists and a better one does not. It goes
    after the field's name in a sentence.

    Finding a route through parallel joins is costly, and few are ever named. So there `route` is only an
    edge into the join, and `written` is the condition that the real route does not meet.
    """

    route: tuple[Edge, ...] = ()
    doubt: str = ""
    written: int | None = None


OPTIONAL = Gap()


class Field:
    """A member of an object. It is always there unless it has a gap."""

    __slots__ = ("description", "gap", "shape", "writes")

    def __init__(
        self, shape: Shape, writes: tuple[Write, ...] = (), gap: Gap | None = None, description: str = ""
    ) -> None:
        self.shape = shape
        self.writes = writes
        self.gap = gap
        self.description = description

    @property
    def is_doubted(self) -> bool:
        return bool(self.gap and self.gap.doubt)

    def holding(self, shape: Shape) -> Field:
        return Field(shape, self.writes, self.gap, self.description)


class Fields:
    """An immutable map that shares most of itself with the map it came from.

    A store gains a field at every node. Copying it each time would be quadratic, so changes gather
    in a small dict over a shared large one.
    """

    __slots__ = ("_recent", "_settled")

    def __init__(self, recent: dict[str, Field], settled: dict[str, Field] | None = None) -> None:
        self._recent = recent
        self._settled = _NONE_SETTLED if settled is None else settled

    def get(self, name: str) -> Field | None:
        return self._recent.get(name) or self._settled.get(name)

    def as_dict(self) -> Mapping[str, Field]:
        return self._settled | self._recent if self._settled else self._recent

    def last(self, limit: int | None) -> Mapping[str, Field]:
        """The latest fields, at a cost that does not grow with the rest."""
        if limit is None or len(self._settled) + len(self._recent) <= limit:
            return self.as_dict()
        older = (entry for entry in reversed(self._settled.items()) if entry[0] not in self._recent)
        return dict(list(islice(chain(reversed(self._recent.items()), older), limit))[::-1])

    def layers(self) -> tuple[dict[str, Field], dict[str, Field]]:
        """The shared part, and the part that overrides it."""
        return self._settled, self._recent

    def updated(self, changes: dict[str, Field]) -> Fields:
        if len(self._recent) > 16 + isqrt(len(self._settled)):
            # In place, so that every map derived from this one shares the result.
            self._settled, self._recent = self._settled | self._recent, {}
        return Fields(self._recent | changes, self._settled)

    def differing(self, other: Fields) -> Iterable[str]:
        """The names whose fields are not the very same in both maps."""
        if self is other:
            return ()
        if self._settled is other._settled:
            mine, theirs = self._recent, other._recent
        else:
            mine, theirs = self._settled | self._recent, other._settled | other._recent
        changed = [name for name, field in mine.items() if theirs.get(name) is not field]
        return changed + [name for name in theirs if name not in mine]


_NONE_SETTLED: dict[str, Field] = {}
NO_FIELDS = Fields({})


class Shape:
    """The kinds that a value may have, and what is inside it if it is an object or an array.

    `rest` stands for every unlisted field, so an object without one is closed. An array has `item`
    (unknown if None), and a tuple has `elements` too. `constraints` is the part of a JSON Schema that
    only a literal can be held to. A `lossy` shape comes from a source that is often wrong.
    """

    __slots__ = ("constraints", "depth", "elements", "fields", "item", "kinds", "lossy", "rest")

    def __init__(
        self,
        kinds: int,
        fields: Fields = NO_FIELDS,
        rest: Field | None = None,
        item: Shape | None = None,
        elements: tuple[Shape, ...] | None = None,
        constraints: dict[str, Any] | None = None,
        lossy: bool = False,
        depth: int | None = None,
    ) -> None:
        self.kinds = kinds
        self.fields = fields
        self.rest = rest
        self.item = item
        self.elements = elements
        self.constraints = constraints
        self.lossy = lossy
        if depth is None:
            depth = item.depth + 1 if item else 0
            for field in fields.as_dict().values():
                depth = max(depth, field.shape.depth + 1)
        self.depth: int = depth

    def field(self, name: str) -> Field | None:
        fields = self.fields  # Its `get`, without the call: this runs for each step of each path.
        return fields._recent.get(name) or fields._settled.get(name) or self.rest

    def element(self) -> Shape:
        return self.item if self.item and self.item.kinds else ANY

    def with_field(self, name: str, field: Field) -> Shape:
        depth = max(self.depth, field.shape.depth + 1)
        return Shape(Kind.OBJECT, self.fields.updated({name: field}), self.rest, depth=depth)

    def opened(self) -> Shape:
        return self if self.rest is UNKNOWN_FIELD else Shape(self.kinds, self.fields, UNKNOWN_FIELD, depth=self.depth)


ANY = Shape(Kind.ANY)
UNKNOWN_FIELD = ANY.rest = Field(ANY)
# The field in which a wrapper holds what a reader is most likely after.
CONTENTS = Field(ANY)
NOTHING = Shape(0)
STRING = Shape(Kind.STRING)
INTEGER = Shape(Kind.INTEGER)
FRACTION = Shape(Kind.FRACTION)
NUMBER = Shape(Kind.NUMBER)
BOOLEAN = Shape(Kind.BOOLEAN)
NULL = Shape(Kind.NULL)
ARRAY = Shape(Kind.ARRAY)
OBJECT = Shape(Kind.OBJECT, rest=UNKNOWN_FIELD)
EMPTY_OBJECT = Shape(Kind.OBJECT)


def of_kinds(kinds: int) -> Shape:
    """A value of these kinds, with unknown contents."""
    return ANY if kinds == Kind.ANY else Shape(kinds, rest=UNKNOWN_FIELD if kinds & Kind.OBJECT else None)


def object_of(fields: dict[str, Field], *, is_open: bool = False) -> Shape:
    return Shape(Kind.OBJECT, Fields(fields), UNKNOWN_FIELD if is_open else None)


def record_of(shapes: Mapping[str, Shape], *, is_open: bool = False) -> Shape:
    return object_of({name: Field(shape) for name, shape in shapes.items()}, is_open=is_open)


def array_of(item: Shape) -> Shape:
    return Shape(Kind.ARRAY, item=item)


def scalar_shape(value: object) -> Shape:
    if isinstance(value, str):
        return ANY if value == OPAQUE else STRING
    if isinstance(value, bool):
        return BOOLEAN
    if isinstance(value, float):
        return INTEGER if value.is_integer() else FRACTION
    return NULL if value is None else INTEGER


def clipped(shape: Shape, depth: int) -> Shape:
    """The shape, with everything below `depth` unknown."""
    return shape if shape.depth <= depth else _Clipper().clip(shape, depth)


class _Clipper:
    """Clipping copies. It copies only so much, or data that is nested in itself would multiply at every step."""

    def __init__(self) -> None:
        self._done: dict[tuple[int, int], Shape] = {}
        self._members_left = _MAX_CLIPPED_MEMBERS

    def clip(self, shape: Shape, depth: int) -> Shape:
        if shape.depth <= depth:
            return shape
        if (id(shape), depth) not in self._done:
            members = sum(map(len, shape.fields.layers())) + len(shape.elements or ())
            if depth <= 0 or members > self._members_left:
                return of_kinds(shape.kinds)
            self._members_left -= members
            fields = {
                name: each.holding(self.clip(each.shape, depth - 1)) for name, each in shape.fields.as_dict().items()
            }
            item = shape.item and self.clip(shape.item, depth - 1)
            elements = shape.elements and tuple(self.clip(each, depth - 1) for each in shape.elements)
            self._done[id(shape), depth] = Shape(shape.kinds, Fields(fields), shape.rest, item, elements)
        return self._done[id(shape), depth]


def type_name(shape: Shape) -> str:
    """As JSON Schema names it; empty if no one name does."""
    kinds = Kind.NUMBER if shape.kinds == Kind.FRACTION else shape.kinds
    return next((name for name, bits in KIND_OF_TYPE.items() if bits == kinds), "")


def describe_kinds(kinds: int) -> str:
    """As in "a string or an array"."""
    if kinds == Kind.ANY or not kinds:
        return "any value"
    if kinds & Kind.FRACTION:
        kinds |= Kind.NUMBER
    names = []
    for name, bits in KIND_OF_TYPE.items():
        if kinds & bits == bits:
            kinds &= ~bits
            names.append(name if name == "null" else f"{'an' if name[0] in 'aio' else 'a'} {name}")
    return join_words(names, "or")


def describe(shape: Shape) -> str:
    """As in "an array of strings"."""
    if (
        shape.kinds == Kind.ARRAY
        and shape.element().kinds in KIND_OF_TYPE.values()
        and shape.element().kinds != Kind.NULL
    ):
        return f"an array of {describe_kinds(shape.element().kinds).split()[1]}s"
    return describe_kinds(shape.kinds)
