"""wf's node definitions, and wf workflows as the children that `subgraph` steps call."""

from typing import Any

from wirelint.catalog.interfaces import Interface
from wirelint.model.findings import Fault
from wirelint.model.shapes import OBJECT, Kind, Shape, object_of
from wirelint.syntax.document import At, Object
from wirelint.validation.user_schemas import shape_of_schema
from wirelint.wording import quote


def is_definition_list(root: Any) -> bool:
    return isinstance(root, list) and all(
        isinstance(entry, dict) and ("outcomes" in entry or "input_schema" in entry) for entry in root
    )


def read_definitions(entries: list[Object], faults: list[Fault]) -> dict[str, Interface]:
    """A name that is defined twice has an unknown interface."""
    interfaces: dict[str, Interface] = {}
    places: dict[str, At] = {}
    for entry in entries:
        name, at = entry["name"], At(entry, "name")
        if places.setdefault(name, at) is at:
            interfaces[name] = _interface(entry)
        else:
            summary, related = f"{quote(name)} is defined twice", ((places[name], "the first"),)
            faults.append(Fault("duplicate-node", at, summary, "remove or rename one of them", None, related))
            interfaces[name] = Interface()
    return interfaces


def is_workflow(root: Any) -> bool:
    inner = root.get("plan", root) if isinstance(root, dict) else None
    return isinstance(inner, dict) and "state_schema" in inner and "start" in inner


def read_workflow(root: Object, faults: list[Fault]) -> dict[str, Interface]:
    """Under its name, and under its id and version if it is a stored artifact."""
    workflow = root.get("plan", root)
    names = [workflow["name"]]
    if "id" in root and "version" in root:
        names.append(artifact_name(root["id"], root["version"]))
    return dict.fromkeys(names, _interface(workflow))


def artifact_name(artifact_id: object, version: object) -> str:
    return f"workflow.{artifact_id}.v{version}"


def payload_shape(schema: Object) -> Shape:
    """The object that a schema describes. Its fields are the literal `properties`, which alone can be bound."""
    shape, properties = shape_of_schema(schema, obey_required=True), schema.get("properties")
    if not isinstance(properties, dict) or not shape.kinds & Kind.OBJECT:
        return OBJECT
    fields = shape.fields.as_dict()
    is_open = shape.rest is not None or len(fields) > len(properties)
    return object_of({name: fields[name] for name in properties}, is_open=is_open)


def _interface(entry: Object) -> Interface:
    outcomes = tuple(entry.get("outcomes") or ["ok"])
    return Interface(payload_shape(entry["input_schema"]), payload_shape(entry["output_schema"]), outcomes)
