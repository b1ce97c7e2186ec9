"""What a dialect's schema says of a place: the keys that may stand there, and the values."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from wirelint.report import Checked
from wirelint.syntax.document import At, Object, member_of
from wirelint.validation.schemas import load_schema


def keys_at(checked: Checked, trail: list[At]) -> dict[str, str]:
    """For the object that holds the last place of the trail: each key, with its description."""
    keys: dict[str, str] = {}
    for schema in _schemas_at(checked, trail[:-1]):
        for key, member in schema.get("properties", {}).items():
            if member is not False:
                keys[key] = keys.get(key) or _description(member, checked.dialect.name)
    return keys


def values_at(checked: Checked, trail: list[At]) -> list[Any]:
    values = (
        value
        for schema in _schemas_at(checked, trail)
        for value in ([schema["const"]] if "const" in schema else schema.get("enum", ()))
    )
    return list(dict.fromkeys(value for value in values if isinstance(value, str)))


def description_at(checked: Checked, trail: list[At]) -> str:
    return keys_at(checked, trail).get(trail[-1].key, "")


def _description(member: Any, dialect: str) -> str:
    return next((each["description"] for each in _expanded(member, None, dialect) if "description" in each), "")


def _schemas_at(checked: Checked, trail: list[At]) -> list[Object]:
    """All that apply to the value at the end of a trail from the root of the document."""
    top = checked.at
    start = next((index for index, at in enumerate(trail) if at.parent is top.parent and at.key == top.key), None)
    if start is None:
        return []
    dialect = checked.dialect.name
    schemas = list(_expanded(load_schema(dialect), top.value, dialect))
    for at in trail[start + 1 :]:
        value = member_of(at.parent, at.key)
        members = (_member(schema, at.key) for schema in schemas)
        schemas = [schema for member in members for schema in _expanded(member, value, dialect)]
    return schemas


def _member(schema: Object, key: Any) -> Any:
    return (
        schema.get("items")
        if isinstance(key, int)
        else schema.get("properties", {}).get(key, schema.get("additionalProperties"))
    )


def _expanded(schema: Any, value: Any, dialect: str) -> Iterator[Object]:
    """The schema itself, and all that it brings in for this value."""
    pending, seen = [schema], set()
    for each in pending:
        if not isinstance(each, dict) or id(each) in seen:
            continue
        seen.add(id(each))
        yield each
        if "$ref" in each:
            pending.append(_referenced(each["$ref"], dialect))
        pending += [*each.get("allOf", ()), *each.get("anyOf", ()), *each.get("oneOf", ())]
        if "if" in each and value is not None:
            pending.append(each.get("then" if _holds(each["if"], value, dialect) else "else"))


@cache
def _referenced(address: str, dialect: str) -> Any:
    target: Any = load_schema(dialect)
    for key in address.split("/")[1:]:
        target = target[int(key) if isinstance(target, list) else key]
    return target


def _holds(condition: Object, value: Any, dialect: str) -> bool:
    import jsonschema_rs

    definitions = {"$defs": load_schema(dialect).get("$defs", {})} if "$ref" in str(condition) else {}
    return jsonschema_rs.is_valid(condition | definitions, value, offline=True)
