"""One shape for a value that may be any of several."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from wirelint.model.shapes import ANY, MAX_SHAPE_DEPTH, NO_FIELDS, NOTHING, UNKNOWN_FIELD, Field, Gap, Kind, Shape

# A shape or field, and the gap to record for whatever it lacks that the others have.
ShapeOption = tuple[Shape, Gap | None]
FieldOption = tuple[Field | None, Gap | None]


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


def telling_first(field: Field) -> tuple[int, str, str]:
    """A gap with a route, then any gap, then none."""
    if field.gap and field.gap.route:
        return 0, field.gap.route[0].source.id, field.gap.route[0].label
    return 1 if field.gap else 2, "", ""


class Joiner:
    """Joins alternatives. It remembers its results, since shapes share their parts."""

    def __init__(self) -> None:
        self._done: dict[tuple[int, ...], Shape] = {}

    def fields(self, options: Sequence[FieldOption], room: int) -> Field:
        """At least one option has the field. Differences deeper than `room` become unknown."""
        if len(options) == 2 and (one := options[0][0]) and (other := options[1][0]):
            # The commonest joins by far: a field with itself, and a plain member with unknown data.
            known = other if one is UNKNOWN_FIELD else one if other is UNKNOWN_FIELD else None
            if one is other or (known and not (known.shape.depth or known.writes or known.gap)):
                return one if one is other else UNKNOWN_FIELD
        present = [field for field, _ in options if field]
        first, lacking = present[0], None
        if len(present) < len(options):
            lacking = next((gap for field, gap in options if gap and not field), None)
        if all(field.shape is first.shape and field.writes == first.writes for field in present):
            if lacking:
                return Field(first.shape, first.writes, lacking, first.description)
            # Only their gaps differ. The same choice at every join lets the stores share this field again.
            return min(present, key=telling_first)
        shapes = [(field.shape, gap) for field, gap in options if field]
        writes = tuple({write: None for field in present for write in field.writes})
        gap = lacking or min(present, key=telling_first).gap
        return Field(self.shapes(shapes, room), writes, gap, first.description)

    def shapes(self, options: Sequence[ShapeOption], room: int) -> Shape:
        distinct = list({id(shape): (shape, gap) for shape, gap in options if shape.kinds}.values())
        if len(distinct) <= 1:
            return distinct[0][0] if distinct else NOTHING
        if room <= 0:
            return ANY
        key = (room, *(id(shape) for shape, _ in distinct))
        if key not in self._done:
            self._done[key] = self._join(distinct, room - 1)
        return self._done[key]

    def _join(self, options: list[ShapeOption], room: int) -> Shape:
        kinds = depth = 0
        for shape, _ in options:
            kinds |= shape.kinds
            depth = max(depth, shape.depth)
        joined = Shape(kinds, lossy=any(shape.lossy for shape, _ in options), depth=depth)
        # Some engines give an array named members too.
        named = {id(shape) for shape, _ in options if shape.kinds & Kind.OBJECT or shape.fields is not NO_FIELDS}
        if named:
            self._join_objects(joined, [(shape, gap) for shape, gap in options if gap or id(shape) in named], room)
        if kinds & Kind.ARRAY:
            self._join_arrays(joined, [(shape, gap) for shape, gap in options if shape.kinds & Kind.ARRAY], room)
        return joined

    def _join_objects(self, joined: Shape, options: list[ShapeOption], room: int) -> None:
        # Equal kinds of `rest` stand together, so that one shape of each run speaks for its missing fields.
        options.sort(key=_openness)
        shapes = [shape for shape, _ in options]
        turn = next((index for index, shape in enumerate(shapes) if shape.rest), 0)
        changes = {}
        for name, positions in changes_along(shapes).items():
            positions += [] if turn in positions else [turn]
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
