"""Node types as people and models read them."""

from typing import Any

from wirelint.catalog.interfaces import Interface
from wirelint.model.shapes import KIND_OF_TYPE, Field, Kind, Shape
from wirelint.syntax.document import Object


def schema_of(shape: Shape) -> Object:
    """The JSON Schema that a fixed value of this shape must fit."""
    schema: Object = {}
    if shape.kinds != Kind.ANY:
        kinds = shape.kinds | (Kind.NUMBER if shape.kinds & Kind.FRACTION else 0)
        names = [name for name, bits in KIND_OF_TYPE.items() if kinds & bits == bits]
        names = [name for name in names if name != "integer" or "number" not in names]
        schema["type"] = names[0] if len(names) == 1 else names
    if shape.item:
        schema["items"] = schema_of(shape.item)
    if fields := shape.fields.as_dict():
        schema["properties"] = {name: field_schema(field) for name, field in fields.items()}
        schema["required"] = [name for name, field in fields.items() if not field.gap]
        schema |= {} if shape.rest else {"additionalProperties": False}
    return schema | dict(sorted((shape.constraints or {}).items()))


def field_schema(field: Field) -> Object:
    return schema_of(field.shape) | ({"description": field.description} if field.description else {})


def summary_of(interface: Interface) -> Object:
    """Inputs or outputs that are unknown are None."""
    return {
        "description": interface.description,
        "inputs": _listed(interface.inputs),
        "outputs": _listed(interface.outputs),
        "actions": list(interface.actions or ()),
    }


def _listed(shape: Shape | None) -> list[dict[str, Any]] | None:
    fields = shape.fields.as_dict().items() if shape else ()
    listed = [{"name": name, "required": not field.gap, "schema": field_schema(field)} for name, field in fields]
    return listed if shape else None
