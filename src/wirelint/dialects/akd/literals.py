"""The three ways in which `input.fields` gives a value."""

from collections.abc import Iterator

from wirelint.catalog.akd import registry_field
from wirelint.dialects.common.values import Entries, items_of, lower_value
from wirelint.model.findings import Fault
from wirelint.model.shapes import KIND_OF_TYPE, Field, Kind, Shape
from wirelint.syntax.document import At, Document, Object
from wirelint.wording import quote

_ENRICHED_KEYS = frozenset(("required", "description", "type", "value", "default", "items_type", "allowed_values"))


def read_literals(
    raw: Object, inputs: Shape | None, document: Document, faults: list[Fault]
) -> tuple[Entries, dict[str, Field]]:
    """A node's literal inputs, and what its enriched entries declare."""
    literals: Entries = {}
    declared: dict[str, Field] = {}
    named: dict[str, At] = {}
    for name, name_at, value_at in _entries(raw, inputs):
        if name in named:
            related = ((named[name], "first given here"),)
            faults.append(
                Fault("duplicate-key", name_at, f"input {quote(name)} is given twice", "remove one", None, related)
            )
        named[name] = name_at
        if _is_enriched(entry := value_at.value, inputs.fields.get(name) if inputs else None):
            if not document.is_torn(entry):
                declared[name] = registry_field(entry, are_taken=True)
                if entry.get("value") is None:
                    continue
            if "value" in entry:
                value_at = At(entry, "value")
        if not document.doubts(value_at.parent):
            literals[name] = name_at, lower_value(value_at, document)
    return literals, declared


def _entries(raw: Object, inputs: Shape | None) -> Iterator[tuple[str, At, At]]:
    takes_both = inputs and inputs.fields.get("name") and inputs.fields.get("value")
    for at in items_of(raw.get("input") or {}, "fields"):
        entry = at.value
        if entry.keys() == {"name", "value"} and isinstance(entry["name"], str) and not takes_both:
            yield entry["name"], At(entry, "name"), At(entry, "value")
        else:
            yield from ((name, At(entry, name, True), At(entry, name)) for name in entry)


def _is_enriched(value: object, taker: Field | None) -> bool:
    """Only its keys tell such an entry from an object that is the value, or else that its input takes no object."""
    if not (isinstance(value, dict) and _ENRICHED_KEYS.issuperset(value) and isinstance(value.get("type"), str)):
        return False
    names_a_type = value["type"] in (*KIND_OF_TYPE, "enum")
    takes_no_object = taker is not None and not taker.shape.kinds & Kind.OBJECT
    return "required" in value or "description" in value or (names_a_type and takes_no_object)
