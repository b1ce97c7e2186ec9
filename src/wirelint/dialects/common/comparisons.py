"""A comparison with a constant, as a criterion."""

import json
from collections.abc import Hashable

from wirelint.model.criteria import Criterion, Not, Within

_OPPOSITES = {"!=": "==", "<=": ">", ">=": "<"}


def comparison(subject: Hashable, operator: str, value: object = None) -> Criterion:
    """Signs and `empty` are understood. Any other operator is related only to itself, and to `not` before it."""
    if operator in _OPPOSITES or operator.startswith("not "):
        return Not(comparison(subject, _OPPOSITES.get(operator) or operator[len("not ") :], value))
    if operator == "empty":
        return comparison(subject, "==", "")
    if operator == "==" and value is False:
        return Not(comparison(subject, "==", True))
    is_text = isinstance(value, str) and "{{" not in value
    if (
        operator in ("==", "<", ">")
        and isinstance(value, str | int | float)
        and (is_text or not isinstance(value, str))
    ):
        below, above = (value, False), (value, True)
        return Within((subject, is_text), *{"==": (below, above), "<": (None, below), ">": (above, None)}[operator])
    return comparison((subject, operator, json.dumps(value, sort_keys=True, default=str)), "==", True)
