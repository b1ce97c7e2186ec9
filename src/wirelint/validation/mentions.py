"""Where a JSON Schema that a user wrote names a field. A faulty schema stays in the document, and may hold anything."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from wirelint.syntax.document import At, Object


def part_of(schema: Object, key: object, empty: Any) -> Any:
    """The member, if it is of the same type as `empty`."""
    part = schema.get(str(key))
    return part if type(part) is type(empty) else empty


def constraints_on(name: object, schema: Object) -> Iterator[At]:
    """In the schema of an object, its own property first, and in the schemas that it combines."""
    pending = [schema]
    for each in pending:
        dependent = part_of(each, "dependentRequired", {})
        yield from (At(keyed, name, True) for keyed in (part_of(each, "properties", {}), dependent) if name in keyed)
        for names in (part_of(each, "required", []), *(part_of(dependent, key, []) for key in dependent)):
            yield from (At(names, index) for index, listed in enumerate(names) if listed == name)
        combined = [part for key in ("allOf", "anyOf", "oneOf") for part in part_of(each, key, [])]
        pending += [
            part for part in (*combined, *map(each.get, ("if", "then", "else", "not"))) if isinstance(part, dict)
        ]


def pointers_to(path: Sequence[object], root: Object) -> Iterator[At]:
    """The last name of a path of properties, in each `$ref` that leads through it."""
    *outer, name = (re.escape(str(step)) for step in path)
    pointer = re.compile("/properties/".join(("#", *outer, f"({name})(?:/|$)")))
    pending: list[Any] = [root]
    for each in pending:
        if isinstance(each, dict) and (found := pointer.match(part_of(each, "$ref", ""))):
            yield At(each, "$ref").within(*found.span(1))
        members = each.values() if isinstance(each, dict) else each
        pending += [member for member in members if isinstance(member, dict | list)]
