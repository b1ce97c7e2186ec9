"""What is known of a value once a test has shown that a path is in it, or is not."""

from wirelint.model.paths import Path
from wirelint.model.shapes import ANY, UNKNOWN_FIELD, Field, Kind, Shape, of_kinds
from wirelint.model.unions import union


def assume(holder: Field, path: Path, ruled_out: int = 0) -> Field:
    """The holder, given that the path leads to a value in it, of none of the kinds that are `ruled_out`.

    What arrives by the same routes is then present too.
    """
    shape = holder.shape
    if shape is ANY:
        return holder
    if not path:
        return holder.holding(_without_kinds(shape, ruled_out)) if shape.kinds & ruled_out else holder
    name = path[0]
    if not isinstance(name, str):
        if shape.kinds & Kind.ARRAY and len(path) == 1 and not ruled_out:
            return holder
        return holder.holding(_assume_in_item(shape, path, ruled_out) if shape.kinds == Kind.ARRAY else ANY)
    # If it cannot be there, this route is never taken, and nothing on it can fail.
    member = shape.field(name) or Field(ANY)
    changes = {name: assume(_certain(member), path[1:], ruled_out)}
    if member.gap and member.gap.route:
        together = {key: each for key, each in shape.fields.as_dict().items() if each.gap == member.gap}
        changes = {key: _certain(each) for key, each in together.items()} | changes
    rest = UNKNOWN_FIELD if shape.rest and shape.rest.gap == member.gap else shape.rest
    return holder.holding(Shape(Kind.OBJECT, shape.fields.updated(changes), rest, depth=max(shape.depth, 1)))


def assume_if_present(holder: Field, path: Path, ruled_out: int) -> Field:
    """The holder, given that whatever the path leads to is of none of the kinds."""
    if not path:
        return assume(holder, path, ruled_out)
    if not isinstance(name := path[0], str) or not (member := holder.shape.fields.get(name)):
        return holder
    return holder.holding(holder.shape.with_field(name, assume_if_present(member, path[1:], ruled_out)))


def _without_kinds(shape: Shape, ruled_out: int) -> Shape:
    """Its members keep their writers, by which a rename finds their reads."""
    kinds = shape.kinds & ~ruled_out
    if not kinds:
        return union((shape, ANY))  # This route is never taken, and nothing on it can fail.
    if not kinds & Kind.OBJECT:
        return Shape(kinds, item=shape.item, elements=shape.elements) if kinds & Kind.ARRAY else of_kinds(kinds)
    # Nobody knows which routes brought the other kinds, and so what the value lacks only on those.
    certain = {name: _certain(each) for name, each in shape.fields.as_dict().items() if each.gap and each.gap.route}
    return Shape(kinds, shape.fields.updated(certain), UNKNOWN_FIELD, shape.item, shape.elements, depth=shape.depth)


def _assume_in_item(array: Shape, path: Path, ruled_out: int) -> Shape:
    def narrowed(item: Shape) -> Shape:
        return assume(Field(item), path[1:], ruled_out).shape

    index, elements = path[0], None
    if isinstance(index, int) and array.elements and -len(array.elements) <= index < len(array.elements):
        tested = index % len(array.elements)
        elements = tuple(narrowed(each) if place == tested else each for place, each in enumerate(array.elements))
    # The test says nothing of the other items, so the shape that stands for all keeps only its names and writers.
    return Shape(Kind.ARRAY, item=union((narrowed(array.element()), ANY)), elements=elements, depth=array.depth)


def assume_absent(holder: Field, path: Path) -> Field:
    """The holder, given that the path is absent. That rules out the routes that bring it, and so what they lack."""
    shape = holder.shape
    if not path or not isinstance(name := path[0], str) or shape is ANY or not (member := shape.field(name)):
        return holder

    def is_ruled_out(field: Field | None) -> bool:
        return bool(field and field.gap and field.gap.route and field.gap != member.gap)

    changes = {name: assume_absent(member, path[1:])} if len(path) > 1 else {}
    if (member.gap and member.gap.route) or is_ruled_out(shape.rest):
        others = ((key, each) for key, each in shape.fields.as_dict().items() if is_ruled_out(each))
        changes |= {key: _certain(each) for key, each in others}
    rest = UNKNOWN_FIELD if is_ruled_out(shape.rest) else shape.rest
    fields = shape.fields.updated(changes)
    return holder.holding(Shape(shape.kinds, fields, rest, shape.item, shape.elements, depth=shape.depth))


def _certain(field: Field) -> Field:
    return Field(field.shape, field.writes, None, field.description)
