"""Following a path into a shape, to read there or to write there."""

from wirelint.analysis.facts import Reading
from wirelint.model.paths import Path, Selector, Step
from wirelint.model.shapes import ANY, ARRAY, EMPTY_OBJECT, UNKNOWN_FIELD, Field, Kind, Shape, array_of, of_kinds
from wirelint.model.unions import union
from wirelint.model.workflow import Conventions, Node


def read(root: Field, path: Path, node: Node, conventions: Conventions) -> Reading:
    """What fails to resolve is unknown, so that one cause gives one finding."""
    trail, field, fallback = [root], root, conventions.fallback
    gap_position = None
    matches_many = False
    for step in path:
        shape = field.shape
        if shape is ANY or shape.lossy:
            # Whatever the data, a wildcard gives a list of matches, unless a function follows it.
            is_list = Selector.EVERY in path and Selector.UNKNOWN not in path and not conventions.first_match_only
            return Reading(node, ARRAY if is_list else ANY, trail, False, gap_position)
        if isinstance(step, str):
            found = shape.fields.get(step) or shape.rest
        elif step is Selector.UNKNOWN:
            return Reading(node, ANY, trail, False, gap_position)
        else:
            found = _select(shape, step, conventions)
            matches_many = matches_many or step is Selector.EVERY
        if fallback and (found is None or found.is_doubted):
            found = fallback(shape, step) or found
        if found is None:
            return Reading(node, ANY, trail, True, gap_position)
        # Past a node that may have written anything, a field that some route lacked may be there after all.
        if found.gap and gap_position is None and not (found.gap.route and shape.rest is UNKNOWN_FIELD):
            gap_position = len(trail) - 1
        trail.append(field := found)
    shape = array_of(field.shape) if matches_many and not conventions.first_match_only else field.shape
    return Reading(node, shape, trail, False, gap_position)


def _select(shape: Shape, step: Step, conventions: Conventions) -> Field | None:
    if step is Selector.EVERY and shape.kinds & Kind.OBJECT and conventions.wildcard_enters_objects:
        if shape.rest or shape.kinds & Kind.ARRAY:
            return UNKNOWN_FIELD
        members = shape.fields.as_dict().values()
        writes = tuple(write for member in members for write in member.writes)
        return Field(union(member.shape for member in members) if members else ANY, writes)
    if not shape.kinds & Kind.ARRAY:
        return None
    if isinstance(step, int) and shape.elements and -len(shape.elements) <= step < len(shape.elements):
        return Field(shape.elements[step])
    return Field(shape.element())


def find(root: Field, path: tuple[str, ...]) -> tuple[Field | None, Shape | None]:
    """The field that a write would replace; and the value in its way, if one is sure to be there and is no object."""
    field: Field | None = root
    for name in path:
        if field is None:
            break
        if not field.shape.kinds & Kind.OBJECT:
            return None, None if field.gap else field.shape
        field = field.shape.field(name)
    return field, None


def put(holder: Field | None, path: tuple[str, ...], value: Field) -> Field:
    """The holder with the value at the path. Missing parents are made."""
    if not path:
        return value
    shape = holder.shape if holder else EMPTY_OBJECT
    inner = put(shape.field(path[0]), path[1:], value)
    return Field(shape.with_field(path[0], inner), holder.writes if holder else ())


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
    changes = {name: assume(Field(member.shape, member.writes, None, member.description), path[1:], ruled_out)}
    if member.gap and member.gap.route:
        together = {key: each for key, each in shape.fields.as_dict().items() if each.gap == member.gap}
        changes = {
            key: Field(each.shape, each.writes, None, each.description) for key, each in together.items()
        } | changes
    rest = UNKNOWN_FIELD if shape.rest and shape.rest.gap == member.gap else shape.rest
    return holder.holding(Shape(Kind.OBJECT, shape.fields.updated(changes), rest, depth=max(shape.depth, 1)))


def _without_kinds(shape: Shape, ruled_out: int) -> Shape:
    """Its members keep their writers, by which a rename finds their reads."""
    kinds = shape.kinds & ~ruled_out
    if not kinds:
        return union((shape, ANY))  # This route is never taken, and nothing on it can fail.
    if not kinds & Kind.OBJECT:
        return Shape(kinds, item=shape.item, elements=shape.elements) if kinds & Kind.ARRAY else of_kinds(kinds)
    # Nobody knows which routes brought the other kinds, and so what the value lacks only on those.
    certain = {
        name: Field(each.shape, each.writes, None, each.description)
        for name, each in shape.fields.as_dict().items()
        if each.gap and each.gap.route
    }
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
        changes |= {key: Field(each.shape, each.writes, None, each.description) for key, each in others}
    rest = UNKNOWN_FIELD if is_ruled_out(shape.rest) else shape.rest
    fields = shape.fields.updated(changes)
    return holder.holding(Shape(shape.kinds, fields, rest, shape.item, shape.elements, depth=shape.depth))
