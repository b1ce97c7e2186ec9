"""Following a path into a shape, to read there or to write there."""

from wirelint.analysis.facts import Reading
from wirelint.model.paths import Path, Selector, Step
from wirelint.model.shapes import ANY, ARRAY, EMPTY_OBJECT, UNKNOWN_FIELD, Field, Kind, Shape, array_of
from wirelint.model.unions import union
from wirelint.model.workflow import Conventions, Node

_EVERY = Selector.EVERY  # Looking up a member of an enum is slow, for a thing done at each read.


def read(root: Field, path: Path, node: Node, conventions: Conventions) -> Reading:
    """What fails to resolve is unknown, so that one cause gives one finding."""
    trail, field, fallback = [root], root, conventions.fallback
    gap_position = None
    matches_many = False
    for step in path:
        shape = field.shape
        if shape is ANY or shape.lossy:
            # Whatever the data, a wildcard gives a list of matches, unless a function follows it.
            is_list = _EVERY in path and Selector.UNKNOWN not in path and not conventions.first_match_only
            return Reading(node, ARRAY if is_list else ANY, trail, False, gap_position)
        if isinstance(step, str):
            found = shape.field(step)
        elif step is Selector.UNKNOWN:
            return Reading(node, ANY, trail, False, gap_position)
        else:
            found = _select(shape, step, conventions)
            matches_many = matches_many or step is _EVERY
        if fallback and (found is None or found.is_doubted):
            found = fallback(shape, step) or found
        if found is None:
            return Reading(node, ANY, trail, True, gap_position)
        if found.gap and gap_position is None and may_lack(shape, found):
            gap_position = len(trail) - 1
        trail.append(field := found)
    shape = array_of(field.shape) if matches_many and not conventions.first_match_only else field.shape
    return Reading(node, shape, trail, False, gap_position)


def may_lack(holder: Shape, member: Field) -> bool:
    """Past a node that may have written anything, a field that some route lacked may be there after all."""
    return member.gap is not None and not (member.gap.route and holder.rest is UNKNOWN_FIELD)


def _select(shape: Shape, step: Step, conventions: Conventions) -> Field | None:
    if step is _EVERY and shape.kinds & Kind.OBJECT and conventions.wildcard_enters_objects:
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
