"""The JSON Schemas that a wf document holds."""

from wirelint.catalog.wf import payload_shape
from wirelint.model.findings import Fault
from wirelint.model.shapes import Shape
from wirelint.syntax.document import At, Document, Object
from wirelint.validation.user_schemas import check_schema


def sound_schema(owner: Object, key: str, document: Document, faults: list[Fault]) -> Object | None:
    """The schema `owner[key]`, unless it is absent, half-typed or faulty."""
    schema: Object | None = owner.get(key)
    if schema is None or document.doubts(schema):
        return None
    # Other drafts of JSON Schema allow what this one forbids.
    problems = check_schema(At(owner, key)) if "2020-12" in str(schema.get("$schema", "2020-12")) else []
    faults += problems
    return None if problems else schema


def declared_payload(owner: Object, key: str, document: Document, faults: list[Fault]) -> Shape | None:
    schema = sound_schema(owner, key, document, faults)
    return None if schema is None else payload_shape(schema)


def property_at(schema: Object, name: str) -> At:
    return At(schema["properties"], name, True)
