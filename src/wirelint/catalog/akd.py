"""AKD's `agent_registry.json`.

Its generator writes `string` for whatever it cannot resolve, so only top-level kinds are kept, and
a string proves little.
"""

from typing import Any

from wirelint.catalog.interfaces import Interface
from wirelint.model.findings import Fault
from wirelint.model.shapes import KIND_OF_TYPE, OPTIONAL, Field, Kind, Shape, object_of, of_kinds
from wirelint.syntax.document import Object


def is_registry(root: Any) -> bool:
    return isinstance(root, dict) and "agents" in root


def read_registry(root: Object, faults: list[Fault]) -> dict[str, Interface]:
    return {
        name: Interface(
            _fields(agent["input_schema"], are_taken=True),
            _fields(agent["output_schema"], are_taken=False),
            description=agent.get("description") or "",
        )
        for name, agent in root["agents"].items()
    }


def _fields(schema: Object, *, are_taken: bool) -> Shape:
    return object_of({field["name"]: registry_field(field, are_taken=are_taken) for field in schema.get("fields", ())})


def registry_field(entry: Object, *, are_taken: bool) -> Field:
    type_name, allowed = entry["type"], entry.get("allowed_values")
    if type_name in ("string", "enum"):
        constraints = {"enum": allowed} if allowed and isinstance(allowed, list) else None
        shape = Shape(Kind.STRING, constraints=constraints, lossy=True)
    else:
        shape = of_kinds(Kind.ANY if type_name == "null" else KIND_OF_TYPE.get(type_name, Kind.ANY))
    is_optional = are_taken if entry.get("default") is not None else entry.get("required") is False
    return Field(shape, (), OPTIONAL if is_optional else None, str(entry.get("description") or ""))
