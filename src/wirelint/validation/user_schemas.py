"""JSON Schemas that users write: whether they are sound, and the shapes that they describe."""

from functools import reduce
from typing import Any

from wirelint.model.findings import Fault
from wirelint.model.shapes import (
    ANY,
    KIND_OF_TYPE,
    MAX_SHAPE_DEPTH,
    OPTIONAL,
    UNKNOWN_FIELD,
    Field,
    Fields,
    Kind,
    Shape,
    scalar_shape,
)
from wirelint.model.unions import Joiner
from wirelint.syntax.document import OPAQUE, At
from wirelint.wording import printable, quote, suggest

_CONSTRAINTS = frozenset(
    ("enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "pattern")
)
_COMBINATORS = ("allOf", "anyOf", "oneOf")
_SELF_EVIDENT = frozenset(("type", "description", "default", "required"))
# jsonschema takes several stack frames a level, so what lies deeper in a schema goes unchecked.
_CHECKED_DEPTH = 50


def shape_of_schema(schema: object, *, obey_required: bool, root: object = None) -> Shape:
    """Unless `obey_required`, every listed property counts as present: authors rarely fill that list in.

    A list of properties is complete unless the schema says otherwise. `$ref` reaches only into `root`.
    """
    return _Converter(schema if root is None else root, obey_required).convert(schema, MAX_SHAPE_DEPTH)


class _Converter:
    def __init__(self, root: object, obey_required: bool) -> None:
        self._root = root
        self._obey_required = obey_required
        self._referenced: dict[str, Shape] = {}

    def convert(self, schema: Any, room: int) -> Shape:
        if not isinstance(schema, dict) or room < 0:
            return ANY
        combined = [key for key in _COMBINATORS if isinstance(schema.get(key), list) and schema[key]]
        if "properties" not in schema:
            if isinstance(schema.get("$ref"), str):
                return self._follow(schema["$ref"], room)
            if combined and (combined != ["allOf"] or len(schema["allOf"]) == 1) and "type" not in schema:
                return self._either([self.convert(each, room - 1) for each in schema[combined[0]]])
        kinds = _kinds_of(schema)
        constraints = {key: schema[key] for key in _CONSTRAINTS.intersection(schema)} or None
        item = self.convert(schema["items"], room - 1) if "items" in schema and "prefixItems" not in schema else None
        if not kinds & Kind.OBJECT:
            return Shape(kinds, item=item, constraints=constraints)
        fields = self._fields(schema, room)
        extra = schema.get("additionalProperties")
        is_open = combined or "$ref" in schema or "patternProperties" in schema or extra not in (None, False)
        rest = UNKNOWN_FIELD if is_open or (extra is None and not schema.get("properties")) else None
        if kinds == Kind.ANY and not (fields or constraints):
            return ANY
        return Shape(kinds, Fields(fields), rest, item, constraints=constraints)

    def _fields(self, schema: dict[str, Any], room: int) -> dict[str, Field]:
        listed = schema.get("required")
        required = [name for name in listed if isinstance(name, str)] if isinstance(listed, list) else []
        properties = schema.get("properties")
        fields = {}
        for name, member in properties.items() if isinstance(properties, dict) else ():
            details = member if isinstance(member, dict) else {}
            is_present = not self._obey_required or name in required or details.get("required") is True
            description = str(details.get("description", ""))
            fields[name] = Field(self.convert(member, room - 1), (), None if is_present else OPTIONAL, description)
        return fields | {name: UNKNOWN_FIELD for name in required if name not in fields}

    def _follow(self, reference: str, room: int) -> Shape:
        if reference not in self._referenced:
            self._referenced[reference] = ANY  # What a recursive schema finds inside itself.
            target: Any = self._root if reference.startswith("#/") else None
            for key in reference.split("/")[1:]:
                target = target.get(key.replace("~1", "/").replace("~0", "~")) if isinstance(target, dict) else None
            self._referenced[reference] = self.convert(target, room - 1)
        return self._referenced[reference]

    def _either(self, members: list[Shape]) -> Shape:
        if ANY in members:
            return ANY
        gap = OPTIONAL if self._obey_required else None
        joined = Joiner().shapes(
            [(each, gap if each.kinds & Kind.OBJECT else None) for each in members], MAX_SHAPE_DEPTH
        )
        valued = [each for each in members if each.kinds != Kind.NULL]
        if len(valued) == 1 and joined not in members:
            joined.constraints = valued[0].constraints
        return joined


def _kinds_of(schema: dict[str, Any]) -> int:
    declared = schema.get("type")
    kinds = 0
    if declared is not None:
        for name in declared if isinstance(declared, list) else [declared]:
            kinds |= KIND_OF_TYPE.get(name, Kind.ANY) if isinstance(name, str) else Kind.ANY
    elif "properties" in schema or "items" in schema:
        kinds = Kind.OBJECT if "properties" in schema else Kind.ARRAY
    elif isinstance(options := [schema["const"]] if "const" in schema else schema.get("enum"), list):
        for option in options:
            kinds |= Kind.ANY if isinstance(option, dict | list) else scalar_shape(option).kinds
    return (kinds or Kind.ANY) | (Kind.NULL if schema.get("nullable") is True else 0)


def check_schema(at: At) -> list[Fault]:
    """What is wrong with the schema at a place. `required: false` and the type `any` are allowed in it."""
    schema = at.value
    is_plain = schema.keys() <= _SELF_EVIDENT and not isinstance(schema.get("required"), str | dict)
    if is_plain and schema.get("type", "any") in ("any", *KIND_OF_TYPE):
        return []
    import jsonschema_rs

    standard = _standardised(schema)
    if jsonschema_rs.meta.is_valid(standard):
        return []
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    error = best_match(Draft202012Validator(Draft202012Validator.META_SCHEMA).iter_errors(standard))
    if error is None or error.instance == OPAQUE:
        return []
    place = reduce(lambda holder, key: At(holder.value, key), error.absolute_path, at)
    if place.key == "type" and isinstance(place.value, str):
        summary, advice = f"{quote(place.value)} is not a type", suggest(place.value, [*KIND_OF_TYPE, "any"])
    elif isinstance(place.value, str) and place.value in KIND_OF_TYPE and error.validator == "type":
        summary, advice = "inside a JSON Schema, a type name cannot stand alone", f"write `{{type: {place.value}}}`"
    elif place.value is None and "type" in list(error.absolute_path)[-2:]:
        summary, advice = "a type is named by a string", 'write `"null"` in quotes, or name another type'
    else:
        summary, advice = f"this is not valid JSON Schema: {printable(error.message[:200])}", "correct or remove it"
    return [Fault("schema-violation", place, summary, advice)]


def _standardised(schema: Any, room: int = _CHECKED_DEPTH) -> Any:
    """Without our two liberties, and without a `$schema` that the checker might try to fetch."""
    if isinstance(schema, list):
        return [_standardised(each, room - 1) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if room < 0:
        return {}
    return {
        key: _standardised(value, room - 1)
        for key, value in schema.items()
        if key != "$schema" and (key, value) != ("type", "any") and not (key == "required" and isinstance(value, bool))
    }
