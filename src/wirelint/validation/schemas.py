"""The schemas in `schema/`, and their validators."""

import json
import os
from functools import cache
from typing import Any

from wirelint.model.findings import Fault
from wirelint.syntax.document import At, Document, member_of

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# A wheel holds the folder inside the package; a checkout, at its top.
_FOLDERS = os.path.join(_PACKAGE, "schema"), os.path.join(_PACKAGE, "..", "..", "schema")


@cache
def load_schema(name: str) -> dict[str, Any]:
    with open(os.path.join(next(filter(os.path.isdir, _FOLDERS)), f"{name}.schema.json"), "rb") as file:
        schema: dict[str, Any] = json.load(file)
    return schema


@cache
def _validator(name: str) -> Any:
    import jsonschema_rs

    return jsonschema_rs.validator_for(load_schema(name), offline=True)


def validate(document: Document, at: At, name: str) -> list[Fault]:
    """Check the value at a place, and set aside its ill-typed parts. What remains has the schema's types."""
    validator = _validator(name)
    if not (errors := list(validator.iter_errors(at.value))):
        return []
    from wirelint.validation.explain import explain

    before, faults = document.keys_set_aside, explain(document, at, load_schema(name), errors)
    # Without a key, another `if` of the schema may hold, and another spelling be read that nothing has checked.
    while before < (before := document.keys_set_aside) and member_of(at.parent, at.key) is not None:
        explain(document, at, load_schema(name), list(validator.iter_errors(at.value)))
    return faults
