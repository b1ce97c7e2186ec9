"""pflow's `registry.json`, which is generated from docstrings and has Python's type names."""

import re
from typing import Any

from wirelint.catalog.interfaces import Interface
from wirelint.model.findings import Fault
from wirelint.model.shapes import ANY, KIND_OF_TYPE, OPTIONAL, Field, Kind, Shape, array_of, object_of, of_kinds
from wirelint.model.unions import union
from wirelint.syntax.document import Object

_KINDS = KIND_OF_TYPE | {
    "str": Kind.STRING,
    "int": Kind.INTEGER,
    "float": Kind.NUMBER,
    "bool": Kind.BOOLEAN,
    "dict": Kind.OBJECT,
    "list": Kind.ARRAY,
    "none": Kind.NULL,
}
_MEMBER = re.compile(r"\s*(\w+)(?:\[(.*?)\])?\s*(?:\||$)")


def is_registry(root: Any) -> bool:
    if not isinstance(root, dict):
        return False
    entries = root["nodes"] if isinstance(root.get("nodes"), dict) else root
    marks = {"interface", "class_name"}
    return "last_core_scan" in root or any(isinstance(each, dict) and marks & each.keys() for each in entries.values())


def read_registry(entries: Object, faults: list[Fault]) -> dict[str, Interface]:
    return {name: _interface(entry.get("interface")) for name, entry in entries.items() if name != "__metadata__"}


def _interface(raw: Object | None) -> Interface:
    if raw is None:
        return Interface()
    # A store key that a node reads may be given as a parameter too.
    taken = _members([*raw.get("inputs", ()), *raw.get("params", ())])
    inputs = {
        entry["key"]: _field(entry, is_optional=not entry.get("required") or "default" in entry)
        for entry in taken
        if not (entry["key"] == "default" and entry.get("type", "").endswith(")"))  # Left by the docstring parser.
    }
    outputs = {entry["key"]: _field(entry, is_optional=False) for entry in _members(raw.get("outputs", ()))}
    actions = raw.get("actions")
    return Interface(
        object_of(inputs) if "params" in raw or "inputs" in raw else None,
        object_of({"error": Field(ANY)} | outputs) if "outputs" in raw else None,
        # Docstrings often leave out the two actions that every node has.
        tuple(dict.fromkeys(["default", "error", *actions])) if actions else None,
        raw.get("description") or "",
        incidental=("error",),
    )


def _members(entries: Any) -> list[Object]:
    return [{"key": entry} if isinstance(entry, str) else entry for entry in entries]


def _field(entry: Object, *, is_optional: bool) -> Field:
    shape = shape_of_type(str(entry.get("type", "any")), entry.get("structure"))
    if entry.get("enum") and not shape.kinds & ~Kind.SCALAR:
        shape = Shape(shape.kinds, constraints={"enum": entry["enum"]})
    return Field(shape, (), OPTIONAL if is_optional else None, str(entry.get("description") or ""))


def shape_of_type(name: str, structure: Any = None) -> Shape:
    """As in `dict|list[str]`. Under a list, `structure` describes an element."""
    members, offset = [], 0
    while offset < len(name):
        match = _MEMBER.match(name, offset)
        kinds = _KINDS.get(match[1].lower()) if match else None
        if not match or not kinds:
            return ANY
        if kinds == Kind.ARRAY:
            members.append(array_of(shape_of_type(match[2] or ("dict" if structure else "any"), structure)))
        elif kinds == Kind.OBJECT and structure and isinstance(structure, dict):
            entries = {key: entry if isinstance(entry, dict) else {} for key, entry in structure.items()}
            members.append(object_of({key: _field(entry, is_optional=False) for key, entry in entries.items()}))
        else:
            members.append(of_kinds(kinds))
        offset = match.end()
    return union(members) if members else ANY
