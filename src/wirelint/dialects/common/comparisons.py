"""A comparison with a constant, as a criterion."""

import json

from wirelint.model.criteria import Criterion, Not, Within
from wirelint.model.paths import Location

_OPPOSITES = {"!=": "==", "<=": ">", ">=": "<"}
# One bound parts the values for which a test holds from the others.
_ANY_BOUND = 0, False


def comparison(place: Location, operator: str, value: object = None) -> Criterion:
    """Signs and `empty` are understood. Any other operator is related only to itself, and to `not` before it."""
    positive = _OPPOSITES.get(operator) or operator.removeprefix("not ")
    criterion = _positive(place, *(("==", "") if positive == "empty" else (positive, value)))
    return criterion if positive == operator else Not(criterion)


def _positive(place: Location, operator: str, value: object) -> Criterion:
    if operator == "==" and isinstance(value, bool):
        is_true = Within(place, "truth", None, _ANY_BOUND)
        return is_true if value else Not(is_true)
    if operator in ("==", "<", ">") and isinstance(value, str | int | float) and "{{" not in str(value):
        below, above = (value, False), (value, True)
        bounds = {"==": (below, above), "<": (None, below), ">": (above, None)}[operator]
        return Within(place, "text" if isinstance(value, str) else "number", *bounds)
    return Within(place, (operator, json.dumps(value, sort_keys=True, default=str)), None, _ANY_BOUND)
