"""The interface of a pflow node: built in, from the user's registry, or that of an MCP tool."""

import json
import os
from functools import cache

from wirelint.catalog.declarations import declared_fields, declared_interface, declared_outputs
from wirelint.catalog.interfaces import Catalog, Interface
from wirelint.model.shapes import ANY, INTEGER, OBJECT, STRING, Field, Kind, Shape, array_of, object_of, record_of
from wirelint.syntax.document import Object

NESTED_TYPES = ("workflow", "pflow.runtime.workflow_executor")
# Everything is turned into text where text is wanted, and text is parsed where a container is.
COERCIONS = {Kind.STRING: Kind.ANY, Kind.OBJECT: Kind.STRING, Kind.ARRAY: Kind.STRING, Kind.INTEGER: Kind.FRACTION}
_ACTIONS = ("default", "error")
_MCP_OUTPUTS = record_of({"result": ANY, "error": STRING, "error_details": OBJECT}, is_open=True)


@cache
def builtin_entries() -> Object:
    with open(os.path.join(os.path.dirname(__file__), "builtin_nodes.json"), "rb") as file:
        entries: Object = json.load(file)["nodes"]
    return entries


@cache
def _builtin(type_name: str) -> Interface:
    entry = builtin_entries()[type_name]
    interface = declared_interface(entry, declared_outputs(entry, []), [], Interface())
    from_store = declared_fields(entry, "store_inputs", [], are_taken=True)
    store_inputs = object_of({name: field for name, (_, field) in from_store.items()}) if from_store else None
    return interface._replace(incidental=entry.get("incidental", ()), store_inputs=store_inputs)


def interface_of(type_name: str, params: Object, catalog: Catalog) -> Interface | None:
    """The built-in entries go first, since the registry's own are less exact."""
    if type_name in NESTED_TYPES:
        return _nested(params)
    if type_name in builtin_entries():
        return _builtin(type_name)
    listed = catalog.types.get(type_name)
    if not type_name.startswith("mcp-"):
        return listed
    if listed is None and catalog.has_format("pflow"):
        return None
    tools = catalog.of_format("mcp")
    tool = listed or tools.get(max((name for name in tools if type_name.endswith(f"-{name}")), key=len, default=""))
    return Interface(tool.inputs if tool else None, _MCP_OUTPUTS, _ACTIONS, incidental=("error", "error_details"))


def _nested(params: Object) -> Interface:
    mapping = params.get("output_mapping")
    names = [name for name in mapping.values() if isinstance(name, str)] if isinstance(mapping, dict) else []
    is_open = params.get("storage_mode") == "shared" or isinstance(mapping, str)
    outputs = record_of({"error": STRING, **dict.fromkeys(names, ANY)}, is_open=is_open)
    return _builtin("workflow")._replace(outputs=outputs, actions=None)


def batched(outputs: Shape | None) -> Shape:
    """A batch replaces a node's outputs, which move into each of its `results`."""
    failure = record_of({"index": INTEGER, "item": ANY, "error": STRING}, is_open=True)
    return record_of(
        {
            "results": array_of((outputs or OBJECT).with_field("item", Field(ANY))),
            "count": INTEGER,
            "success_count": INTEGER,
            "error_count": INTEGER,
            "errors": Shape(Kind.ARRAY | Kind.NULL, item=failure),
            "batch_metadata": OBJECT,
        }
    )
