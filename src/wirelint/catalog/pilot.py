"""A PILOT plugin definition. Each of its actions is a node type, named `<plugin>.<action>`."""

from collections.abc import Iterator
from typing import Any

from wirelint.catalog.interfaces import Interface, Unfilled
from wirelint.model.findings import Fault
from wirelint.model.shapes import ANY, EMPTY_OBJECT, Kind, Shape
from wirelint.syntax.document import Object
from wirelint.validation.user_schemas import shape_of_schema


def is_plugin(root: Any) -> bool:
    return isinstance(root, dict) and isinstance(root.get("plugin"), dict) and "actions" in root


def action_type(plugin: str, action: str) -> str:
    return f"{plugin}.{action}"


def read_plugin(root: Object, faults: list[Fault]) -> dict[str, Interface]:
    return {
        action_type(root["plugin"]["name"], name): Interface(
            _parameters(action.get("parameters")),
            _result(action.get("output_schema") or {}),
            description=action.get("description") or "",
            unfilled=tuple(_unfilled(action.get("output_dependencies"))),
        )
        for name, action in root["actions"].items()
    }


def _parameters(schema: Object | None) -> Shape | None:
    if schema and schema.get("properties") == {} and schema.keys() <= {"type", "properties", "description"}:
        return EMPTY_OBJECT
    shape = shape_of_schema(schema, obey_required=True)
    return shape if shape.kinds == Kind.OBJECT else None


def _result(schema: Object) -> Shape | None:
    # Published definitions put the `required` names of nested items on the result itself, which lacks them.
    shape = shape_of_schema({key: schema[key] for key in schema if key != "required"}, obey_required=False)
    return None if shape is ANY else shape


def _unfilled(entries: Any) -> Iterator[Unfilled]:
    """The engine does not validate these. One without `when_param` gives its condition in prose alone."""
    for entry in entries if isinstance(entries, list) else ():
        match entry:
            case {"when_param": dict(when), "unpopulated_fields": list(paths)} if when:
                yield Unfilled(when, tuple(map(str, paths)), " ".join(str(entry.get("message") or "").split()))
