"""The capabilities that every wf engine has."""

from wirelint.catalog.interfaces import Interface
from wirelint.dialects.wf.reducers import BUILT_IN
from wirelint.model.shapes import (
    ANY,
    ARRAY,
    BOOLEAN,
    INTEGER,
    OBJECT,
    OPTIONAL,
    STRING,
    Field,
    Shape,
    array_of,
    object_of,
    record_of,
)

_TEXTS, _ROWS = array_of(STRING), array_of(OBJECT)


def _taking(*optional: str, **shapes: Shape) -> Shape:
    return object_of({name: Field(each, gap=OPTIONAL if name in optional else None) for name, each in shapes.items()})


def _capability(inputs: Shape, *outcomes: str, **outputs: Shape) -> Interface:
    return Interface(inputs, record_of(outputs), outcomes or ("ok",))


_COALESCE = _capability(_taking("value", value=ANY, fallback=ANY), value=ANY)
_PICK_ITEM = _capability(_taking(items=ARRAY), item=ANY)
_BY_NAME = {
    "coalesce": _COALESCE,
    "concat": _capability(_taking("separator", items=_TEXTS, separator=STRING), text=STRING),
    "constant": _capability(_taking(value=ANY), value=ANY),
    "default_if_none": _COALESCE,
    "extract_field": _capability(_taking(items=_ROWS, field=STRING), values=ARRAY),
    "filter_items": _capability(_taking(items=_ROWS, key=STRING, value=ANY), items=_ROWS),
    "filter_items_present": _capability(_taking(items=_ROWS, key=STRING), items=_ROWS),
    "first_item": _PICK_ITEM,
    "first_item_maybe": _PICK_ITEM._replace(actions=("found", "missing")),
    "first_item_or_none": _PICK_ITEM,
    "is_empty": _capability(_taking(items=ARRAY), value=BOOLEAN),
    "last_item": _PICK_ITEM,
    "last_item_or_none": _PICK_ITEM,
    "length": _capability(_taking(items=ARRAY), count=INTEGER),
    "pick_key": _capability(_taking(mapping=OBJECT, key=STRING), value=ANY),
    "pick_path": _capability(_taking(mapping=OBJECT, path=STRING), value=ANY),
    "project_fields": _capability(_taking(mapping=OBJECT, fields=_TEXTS), mapping=OBJECT),
    "rename_fields": _capability(_taking(mapping=OBJECT, renames=OBJECT), mapping=OBJECT),
    "runtime_error": _capability(_taking("details", message=STRING, details=OBJECT)),
    "truthy": _capability(_taking(value=ANY), "truthy", "falsey", value=ANY),
}
STANDARD = {BUILT_IN + name: interface for name, interface in _BY_NAME.items()}
