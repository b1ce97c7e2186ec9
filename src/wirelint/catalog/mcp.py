"""A saved reply to MCP's `tools/list`, with or without its JSON-RPC envelope."""

from typing import Any

from wirelint.catalog.interfaces import Interface
from wirelint.model.findings import Fault
from wirelint.model.shapes import Kind, Shape
from wirelint.syntax.document import Object
from wirelint.validation.user_schemas import shape_of_schema


def is_tool_list(root: Any) -> bool:
    return isinstance(root, dict) and (
        "tools" in root or (isinstance(root.get("result"), dict) and "tools" in root["result"])
    )


def read_tool_list(root: Object, faults: list[Fault]) -> dict[str, Interface]:
    return {
        tool["name"]: Interface(
            _object(tool["inputSchema"], obey_required=True),
            _object(tool.get("outputSchema"), obey_required=False),
            description=tool.get("description") or "",
        )
        for tool in root["tools"]
    }


def _object(schema: Object | None, *, obey_required: bool) -> Shape | None:
    shape = shape_of_schema(schema, obey_required=obey_required)
    return shape if shape.kinds == Kind.OBJECT else None
