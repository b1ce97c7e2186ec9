"""What a step or its plugin declares of a result. The engine holds AI replies to that, and nothing else."""

import json
from typing import Any

from wirelint.catalog.interfaces import Unfilled
from wirelint.model.shapes import ANY, KIND_OF_TYPE, Field, Fields, Gap, Kind, Shape, object_of, of_kinds
from wirelint.syntax.document import Document, Object
from wirelint.validation.user_schemas import shape_of_schema
from wirelint.wording import join_words, quote

_ONLY_DECLARED = Gap(doubt="is declared in a step's `output_schema`, but the plugin or transform does not give it")
_UNDECLARED = Field(ANY, gap=Gap(doubt="is not in the `output_schema` of the step that gives it"))


def declared_shape(raw: Object, document: Document, *, config_wins: bool = False) -> Shape:
    owners = (raw.get("config", {}), raw) if config_wins else (raw, raw.get("config", {}))
    for owner in owners:
        if document.doubts(owner, "output_schema"):
            return ANY
        if isinstance(schema := owner.get("output_schema"), dict):
            fields = schema.get("fields")
            return _listed(fields) if isinstance(fields, list) else shape_of_schema(schema, obey_required=False)
    return ANY


def _listed(entries: list[Any]) -> Shape:
    fields = {
        entry["name"]: Field(
            of_kinds(KIND_OF_TYPE.get(str(entry.get("type")), Kind.ANY)), description=str(entry.get("description", ""))
        )
        for entry in entries
        if isinstance(entry, dict) and isinstance(entry.get("name"), str)
    }
    return object_of(fields, is_open=len(fields) < len(entries)) if fields else ANY


def with_declared(known: Shape, declared: Shape) -> Shape:
    """The known shape, with the fields that only the declaration lists added as doubtful."""
    if known is ANY or not declared.depth or known.kinds != declared.kinds:
        return known
    if known.kinds == Kind.ARRAY and known.item:
        return Shape(Kind.ARRAY, known.fields, item=with_declared(known.item, declared.element()))
    if known.kinds != Kind.OBJECT:
        return known
    fields = dict(known.fields.as_dict())
    for name, field in declared.fields.as_dict().items():
        if name in fields:
            fields[name] = fields[name].holding(with_declared(fields[name].shape, field.shape))
        elif not known.rest:
            fields[name] = Field(ANY, (), _ONLY_DECLARED, field.description)
    return Shape(Kind.OBJECT, Fields(fields), known.rest)


def unenforced(declared: Shape) -> Shape:
    """For want of anything better. What it does not list may be there all the same."""
    if not declared.depth:
        return declared
    fields = {name: field.holding(unenforced(field.shape)) for name, field in declared.fields.as_dict().items()}
    rest = declared.rest or (_UNDECLARED if declared.kinds & Kind.OBJECT else None)
    return Shape(declared.kinds, Fields(fields), rest, declared.item and unenforced(declared.item))


def with_unfilled(result: Shape, entry: Unfilled, params: Object) -> Shape:
    """Only a literal proves the condition: the engine may fill in a parameter that is left out."""
    if any(name not in params or params[name] != value for name, value in entry.when.items()):
        return result
    when = join_words(quote(f"{name}: {json.dumps(value)}") for name, value in entry.when.items())
    gap = Gap(doubt=f"is not filled in with {when}; {entry.advice or 'change that, or read another field'}")
    for path in entry.paths:
        names = path.replace("[]", "").split(".")
        # Some definitions name a field of the items, and leave out the array.
        arrays = [[name] for name, field in result.fields.as_dict().items() if field.shape.item]
        for start in [[]] if result.fields.get(names[0]) or not arrays else arrays:
            result = _with_gap(result, [*start, *names], gap)
    return result


def _with_gap(shape: Shape, names: list[str], gap: Gap) -> Shape:
    if shape.kinds == Kind.ARRAY and shape.item:
        return Shape(Kind.ARRAY, item=_with_gap(shape.item, names, gap))
    if shape.kinds != Kind.OBJECT or not (field := shape.fields.get(names[0])):
        return shape
    if names[1:]:
        return shape.with_field(names[0], field.holding(_with_gap(field.shape, names[1:], gap)))
    return shape.with_field(names[0], Field(field.shape, (), gap, field.description))


def merged(*shapes: Shape) -> Shape:
    """Objects spread into one, the later over the earlier. What is no object adds nothing."""
    fields: dict[str, Field] = {}
    rest = None
    for shape in shapes:
        if shape.kinds & Kind.OBJECT:
            if shape.rest:
                # An unknown field may replace any earlier one.
                fields = {name: Field(ANY) for name in fields}
                rest = shape.rest if rest is None or rest.gap else rest
            members = shape.fields.as_dict().items()
            fields |= {name: field for name, field in members if not (field.is_doubted and name in fields)}
    return Shape(Kind.OBJECT, Fields(fields), rest)
