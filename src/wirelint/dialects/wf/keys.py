"""Slips in the keys of objects whose unknown keys the engine ignores."""

from functools import cache

from wirelint.dialects.common.spelling import check_spelling
from wirelint.model.findings import Fault
from wirelint.syntax.document import Document, Object
from wirelint.validation.schemas import load_schema


def check_keys(raw: Object, definition: str, document: Document, faults: list[Fault]) -> None:
    """`definition` names the part of the dialect's schema that describes the object; the root has no name."""
    faults += check_spelling(raw, _known_keys(definition), document)


@cache
def _known_keys(definition: str) -> frozenset[str]:
    schema = load_schema("wf")
    return frozenset((schema["$defs"][definition] if definition else schema)["properties"])
