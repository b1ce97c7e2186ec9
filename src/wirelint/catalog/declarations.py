"""Our own way to declare fields, which catalogs and flow workflows share."""

from typing import TypeGuard

from wirelint.catalog.interfaces import Interface
from wirelint.model.findings import Fault
from wirelint.model.shapes import (
    KIND_OF_TYPE,
    OPTIONAL,
    UNKNOWN_FIELD,
    Field,
    Kind,
    Shape,
    array_of,
    object_of,
    of_kinds,
)
from wirelint.syntax.document import At, Object
from wirelint.validation.mentions import constraints_on, pointers_to
from wirelint.validation.user_schemas import check_schema, shape_of_schema
from wirelint.wording import quote

Declared = dict[str, tuple[At, Field]]

_NAMED_TYPES = {name: Field(of_kinds(kinds)) for name, kinds in {**KIND_OF_TYPE, "any": Kind.ANY}.items()}


def is_whole_schema(declaration: object) -> TypeGuard[Object]:
    """Whether one JSON Schema describes all the fields. Else `type` and `properties` are the names of two."""
    match declaration:
        case {"type": "object", "properties": dict(properties)}:
            return not isinstance(properties.get("type"), str | list)
    return False


def allows_more(*declarations: object) -> bool:
    """Whether there may be fields that are not listed."""
    return any(is_whole_schema(each) and shape_of_schema(each, obey_required=False).rest for each in declarations)


def mentions_in(declaration: Object | list[str], name: str) -> list[At]:
    """Where a field is declared, and then where else the declaration names it."""
    if is_whole_schema(declaration):
        return [*constraints_on(name, declaration), *pointers_to([name], declaration)]
    if name not in declaration:
        return []
    return [At(declaration, declaration.index(name)) if isinstance(declaration, list) else At(declaration, name, True)]


def output_declarations(owner: Object) -> list[Object | list[str]]:
    return [each.get("outputs") or [] for each in (owner, *filter(None, owner.get("publishes") or ()))]


def declared_fields(owner: Object, key: str, faults: list[Fault], *, are_taken: bool) -> Declared:
    """The fields under `owner[key]`, each with the place of its name.

    A default makes a field optional for whoever must give it (`are_taken`), and certain for its readers.
    """
    declaration = owner.get(key) or []
    if isinstance(declaration, list):
        return {name: (At(declaration, index), UNKNOWN_FIELD) for index, name in enumerate(declaration) if name}
    if is_whole_schema(declaration):
        faults += check_schema(At(owner, key))
        members = shape_of_schema(declaration, obey_required=are_taken).fields.as_dict()
        return {name: (next(constraints_on(name, declaration)), field) for name, field in members.items()}
    fields: Declared = {}
    for name in declaration:
        schema = declaration[name]
        if isinstance(schema, dict):
            faults += check_schema(At(declaration, name))
            has_default = "default" in schema
            is_optional = are_taken if has_default else schema.get("required") is False
            shape = shape_of_schema(schema, obey_required=are_taken)
            field = Field(shape, (), OPTIONAL if is_optional else None, str(schema.get("description", "")))
        else:
            field = _NAMED_TYPES[schema]
        fields[name] = At(declaration, name, True), field
    return fields


def declared_outputs(owner: Object, faults: list[Fault]) -> Declared | None:
    """Those of `outputs` and of every group in `publishes`; None if there is neither."""
    if "outputs" not in owner and "publishes" not in owner:
        return None
    outputs = declared_fields(owner, "outputs", faults, are_taken=False)
    for group in filter(None, owner.get("publishes", ())):
        fan_out = group.get("fan_out")
        if isinstance(fan_out, dict) and fan_out.get("min", 0) > fan_out.get("max", float("inf")):
            faults.append(Fault("schema-violation", At(fan_out, "min"), "`min` is above `max`", "swap or correct them"))
        for name, (at, field) in declared_fields(group, "outputs", faults, are_taken=False).items():
            if name in outputs:
                summary = f"two calls of this node both produce {quote(name)}"
                related = ((outputs[name][0], "also produced here"),)
                faults.append(Fault("output-collision", at, summary, "rename one of them", "error", related))
                field = UNKNOWN_FIELD
            elif fan_out is not None:
                field = field.holding(array_of(field.shape))
            outputs[name] = at, field
    return outputs


def declared_interface(owner: Object, outputs: Declared | None, faults: list[Fault], base: Interface) -> Interface:
    """`base`, with each part that `owner` declares replaced."""
    if "inputs" in owner:
        inputs = declared_fields(owner, "inputs", faults, are_taken=True)
        base = base._replace(inputs=_object_of(inputs, owner["inputs"]))
    if outputs is not None:
        base = base._replace(outputs=_object_of(outputs, *output_declarations(owner)), incidental=())
    if "actions" in owner:
        base = base._replace(actions=tuple(name_of(action) for action in owner["actions"] if action is not None))
    return base


def _object_of(fields: Declared, *declarations: object) -> Shape:
    return object_of({name: field for name, (_, field) in fields.items()}, is_open=allows_more(*declarations))


def name_of(value: object) -> str:
    """A name that YAML may have read as a number or a boolean."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def read_own_catalog(root: Object, faults: list[Fault]) -> dict[str, Interface]:
    return {
        name: declared_interface(
            entry, declared_outputs(entry, faults), faults, Interface(description=entry.get("description", ""))
        )
        for name, entry in root["nodes"].items()
    }
