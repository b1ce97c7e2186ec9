"""From the shape of a transform's input to that of its result."""

from wirelint.dialects.pilot.declared import merged
from wirelint.dialects.pilot.templates import unwrapped
from wirelint.model.shapes import (
    ANY,
    ARRAY,
    INTEGER,
    OBJECT,
    STRING,
    Field,
    Fields,
    Kind,
    Shape,
    array_of,
    object_of,
    record_of,
)


def item_of(data: Shape) -> Shape:
    return data.element() if data.kinds == Kind.ARRAY else ANY


def item_within(data: Shape) -> Shape:
    """For the transforms that find the array in an object themselves."""
    return item_of(unwrapped(data))


def item_or_whole(data: Shape) -> Shape:
    """For the transforms that take one object for one item. An object around an array may be unwrapped instead."""
    return data if data.kinds == Kind.OBJECT and unwrapped(data) is data else item_of(data)


def like(data: Shape, item: Shape) -> Shape:
    """One result for one object, and an array of them for an array."""
    if data.kinds == Kind.ARRAY:
        return array_of(item)
    return item if item.kinds == Kind.OBJECT and item_or_whole(data) is data else ANY


def filtered(items: Shape) -> Shape:
    """A filter's array also answers to some names."""
    fields = {"items": Field(items), "filtered": Field(items)}
    fields |= dict.fromkeys(("count", "removed", "originalCount"), Field(INTEGER))
    return Shape(Kind.ARRAY, Fields(fields), item=items.item)


def flattened(parent: Shape, children: Shape, key: str) -> Shape:
    child = item_of(children)
    if child.kinds != Kind.OBJECT or parent.kinds != Kind.OBJECT:
        return array_of(child) if not child.kinds & Kind.OBJECT else ARRAY
    carried = Shape(Kind.OBJECT, Fields({n: f for n, f in parent.fields.as_dict().items() if n != key}), parent.rest)
    return array_of(merged(carried, record_of({"_parentId": ANY, "_parentData": OBJECT}), child))


def innermost(shape: Shape) -> Shape:
    """What is left of nested arrays once all are flattened."""
    while shape.kinds == Kind.ARRAY:
        shape = shape.element()
    return ANY if shape.kinds & Kind.ARRAY else shape


def groups(item: Shape, key_name: str = "key", items_name: str = "items", *, is_open: bool = False) -> Shape:
    fields = {key_name: Field(ANY), items_name: Field(array_of(item)), "count": Field(INTEGER)}
    return array_of(object_of(fields, is_open=is_open))


def grouping(item: Shape) -> Shape:
    return record_of({"grouped": OBJECT, "groups": groups(item), "keys": array_of(STRING), "count": INTEGER})
