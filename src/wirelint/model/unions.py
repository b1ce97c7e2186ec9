"""One shape for a value that may be any of several."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from wirelint.model.shapes import (
    ANY,
    MAX_SHAPE_DEPTH,
    NO_FIELDS,
    NOTHING,
    UNKNOWN_FIELD,
    Field,
    Fields,
    Gap,
    Kind,
    Shape,
)

# A shape or field, and the gap to record for whatever it lacks that the others have.
ShapeOption = tuple[Shape, Gap | None]
FieldOption = tuple[Field | None, Gap | None]
_UNKNOWN: FieldOption = UNKNOWN_FIELD, None


def union(shapes: Iterable[Shape]) -> Shape:
    """A declared union, in which a field of any member counts as present."""
    options: list[ShapeOption] = [(shape, None) for shape in shapes]
    return Joiner().shapes(options, MAX_SHAPE_DEPTH) if options else NOTHING


def tuple_of(elements: Sequence[Shape]) -> Shape:
    return Shape(Kind.ARRAY, item=union(elements), elements=tuple(elements))


def changes_along(shapes: Sequence[Shape]) -> dict[str, list[int]]:
    """For each field that is not the same in all the shapes, the first of each run of equal ones.

    Neighbours are compared because they differ least, which keeps a join of many routes near linear.
    """
    changes: dict[str, list[int]] = {}
    for position, (before, after) in enumerate(pairwise(shapes), 1):
        for name in before.fields.differing(after.fields):
            changes.setdefault(name, [0]).append(position)
    return changes


def _openness(option: ShapeOption) -> int:
    rest = option[0].rest
    return 0 if rest is None else 1 if rest.gap else 2


def _is_plain(field: Field) -> bool:
    """Whether nothing of it is left when it is joined with unknown data."""
    return not (field.shape.depth or field.writes or field.gap)


def telling_first(field: Field) -> tuple[int, str, str]:
    """A gap with a route, then any gap, then none."""
    if field.gap and field.gap.route:
        return 0, field.gap.route[0].source.id, field.gap.route[0].label
    return 1 if field.gap else 2, "", ""


class Joiner:
    """Joins alternatives. It remembers its results, since shapes share their parts."""

    def __init__(self) -> None:
        self._done: dict[tuple[int, tuple[Shape, ...]], Shape] = {}

    def fields(self, options: Sequence[FieldOption], room: int) -> Field:
        """At least one option has the field. Differences deeper than `room` become unknown."""
        if len(options) == 2 and (one := options[0][0]) and (other := options[1][0]):
            if one is other:
                return one
            if (one is UNKNOWN_FIELD and _is_plain(other)) or (other is UNKNOWN_FIELD and _is_plain(one)):
                return UNKNOWN_FIELD
        present: list[Field] = []
        shapes: list[ShapeOption] = []
        lacking, are_alike, has_gap = None, True, False
        for field, gap in options:
            if field is None:
                lacking = lacking or gap
                continue
            present.append(field)
            shapes.append((field.shape, gap))
            are_alike = are_alike and field.shape is present[0].shape and field.writes == present[0].writes
            has_gap = has_gap or field.gap is not None
        first = present[0]
        # The same choice at every join lets the stores share this field again.
        telling = min(present, key=telling_first) if has_gap else first
        if are_alike:
            return Field(first.shape, first.writes, lacking, first.description) if lacking else telling
        writes = tuple({write: None for field in present for write in field.writes})
        return Field(self.shapes(shapes, room), writes, lacking or telling.gap, first.description)

    def shapes(self, options: Sequence[ShapeOption], room: int) -> Shape:
        distinct = {option[0]: option for option in options if option[0].kinds}
        if len(distinct) <= 1:
            return next(iter(distinct), NOTHING)
        if room <= 0:
            return ANY
        key = room, tuple(distinct)
        if key not in self._done:
            join = self._join_two if len(distinct) == 2 else self._join
            self._done[key] = join(list(distinct.values()), room - 1)
        return self._done[key]

    def _join_two(self, options: list[ShapeOption], room: int) -> Shape:
        """Short ways for what most joins are: with unknown data, or of one object before and after some writes."""
        (one, one_gap), (other, other_gap) = options
        if one is ANY or other is ANY:
            return self._or_unknown(*options[one is ANY], room)
        if not one.kinds == other.kinds == Kind.OBJECT or one.rest is not other.rest:
            return self._join(options, room)
        changes = {
            name: self.fields([(one.field(name), one_gap), (other.field(name), other_gap)], room)
            for name in one.fields.differing(other.fields)
        }
        fields = one.fields.updated(changes) if changes else one.fields
        return Shape(Kind.OBJECT, fields, one.rest, lossy=one.lossy or other.lossy, depth=max(one.depth, other.depth))

    def _or_unknown(self, known: Shape, gap: Gap | None, room: int) -> Shape:
        """It keeps the names of the members, who wrote them, and where they are absent."""
        members = {
            name: UNKNOWN_FIELD if _is_plain(field) else self.fields([(field, gap), _UNKNOWN], room)
            for name, field in known.fields.as_dict().items()
        }
        rest = self.fields([(known.rest, gap), _UNKNOWN], 0)
        return Shape(Kind.ANY, Fields(members) if members else NO_FIELDS, rest, lossy=known.lossy, depth=known.depth)

    def _join(self, options: list[ShapeOption], room: int) -> Shape:
        joined = Shape(0, depth=0)
        objects, arrays, has_members = [], [], False
        for option in options:
            shape, gap = option
            joined.kinds |= shape.kinds
            joined.lossy |= shape.lossy
            joined.depth = max(joined.depth, shape.depth)
            # Some engines give an array named members too.
            is_named = bool(shape.kinds & Kind.OBJECT) or shape.fields is not NO_FIELDS
            has_members |= is_named
            if is_named or gap:
                objects.append(option)
            if shape.kinds & Kind.ARRAY:
                arrays.append(option)
        if has_members:
            self._join_objects(joined, objects, room)
        if arrays:
            self._join_arrays(joined, arrays, room)
        return joined

    def _join_objects(self, joined: Shape, options: list[ShapeOption], room: int) -> None:
        # Equal kinds of `rest` stand together, so that one shape of each run speaks for its missing fields.
        options.sort(key=_openness)
        shapes = [shape for shape, _ in options]
        turn = 0 if shapes[0].rest else next((index for index, shape in enumerate(shapes) if shape.rest), 0)
        changes = {}
        for name, positions in changes_along(shapes).items():
            if turn not in positions:
                positions.append(turn)
            changes[name] = self.fields([(shapes[index].field(name), options[index][1]) for index in positions], room)
        joined.fields = shapes[0].fields.updated(changes) if changes else shapes[0].fields
        if shapes[-1].rest:
            joined.rest = self.fields([(shape.rest, gap) for shape, gap in options], 0)

    def _join_arrays(self, joined: Shape, options: list[ShapeOption], room: int) -> None:
        if all(shape.item for shape, _ in options):
            joined.item = self.shapes([(shape.item or ANY, None) for shape, _ in options], room)
        tuples = [(shape.elements, gap) for shape, gap in options if shape.elements is not None]
        if len(tuples) == len(options) and len({len(elements) for elements, _ in tuples}) == 1:
            joined.elements = tuple(
                self.shapes([(elements[index], gap) for elements, gap in tuples], room)
                for index in range(len(tuples[0][0]))
            )


def same_field(one: Field | None, other: Field | None, done: set[tuple[int, int]]) -> bool:
    """Whether they say the same, whichever route they name. `done` holds the pairs of shapes found equal."""
    if one is other:
        return True
    if one is None or other is None or bool(one.gap) != bool(other.gap) or set(one.writes) != set(other.writes):
        return False
    return _same_shape(one.shape, other.shape, done)


def _same_shape(one: Shape | None, other: Shape | None, done: set[tuple[int, int]]) -> bool:
    if one is other or (id(one), id(other)) in done:
        return True
    if one is None or other is None or one.kinds != other.kinds or len(one.elements or ()) != len(other.elements or ()):
        return False
    done.add((id(one), id(other)))
    return (
        same_field(one.rest, other.rest, done)
        and _same_shape(one.item, other.item, done)
        and all(_same_shape(a, b, done) for a, b in zip(one.elements or (), other.elements or (), strict=True))
        and all(
            same_field(one.fields.get(name), other.fields.get(name), done)
            for name in one.fields.differing(other.fields)
        )
    )
