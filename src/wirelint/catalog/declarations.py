"""Our own way to declare fields, which catalogs and flow workflows share."""

from wirelint.catalog.interfaces import Interface
from wirelint.model.findings import Fault
from wirelint.model.shapes import KIND_OF_TYPE, OPTIONAL, UNKNOWN_FIELD, Field, Kind, array_of, object_of, of_kinds
from wirelint.syntax.document import At, Object
from wirelint.validation.user_schemas import check_schema, shape_of_schema
from wirelint.wording import quote

Declared = dict[str, tuple[At, Field]]

_NAMED_TYPES = {name: Field(of_kinds(kinds)) for name, kinds in {**KIND_OF_TYPE, "any": Kind.ANY}.items()}


def declared_fields(owner: Object, key: str, faults: list[Fault], *, are_taken: bool) -> Declared:
    """The fields under `owner[key]`, each with the place of its name.

    A default makes a field optional for whoever must give it (`are_taken`), and certain for its readers.
    """
    declaration = owner.get(key) or []
    if isinstance(declaration, list):
        return {name: (At(declaration, index), UNKNOWN_FIELD) for index, name in enumerate(declaration) if name}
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
        base = base._replace(inputs=object_of({name: field for name, (_, field) in inputs.items()}))
    if outputs is not None:
        base = base._replace(outputs=object_of({name: field for name, (_, field) in outputs.items()}), incidental=())
    if "actions" in owner:
        base = base._replace(actions=tuple(name_of(action) for action in owner["actions"] if action is not None))
    return base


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
