"""Which conditions are the same test, or each other's opposite. The analysis takes each choice to be a new one."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

# Each operator that is the opposite of another.
_OPPOSITES = {"!=": "==", "<=": ">", ">=": "<", "not_exists": "exists", "is_not_empty": "is_empty"}
_OPPOSITES |= {"not_in": "in", "not_contains": "contains"}
_SIGNS = {"eq": "==", "equals": "==", "ne": "!=", "not_equals": "!=", "gt": ">", "greater_than": ">", "lt": "<"}
_SIGNS |= {"less_than": "<", "gte": ">=", "greater_than_or_equal": ">=", "lte": "<=", "less_than_or_equal": "<="}
_OPERAND = r"""[^\s!=<>&|()'"]++|'[^']*+'|"[^"]*+\""""
_ONE_TEST = re.compile(rf"\s*+(?:(!)?({_OPERAND})|({_OPERAND})\s*+([=!]=|[<>]=?)=?\s*+({_OPERAND}))\s*+")


class Guard(NamedTuple):
    test: str
    holds: bool

    @property
    def opposite(self) -> "Guard":
        return Guard(self.test, not self.holds)


def settled_parts(condition: Any, outcome: bool) -> Iterator[tuple[Any, bool]]:
    """The innermost tests whose outcomes follow from that of the whole, each with its own."""
    kind = condition.get("conditionType") if isinstance(condition, dict) else None
    if kind == "complex_not":
        yield from settled_parts(condition.get("condition"), not outcome)
    elif kind == ("complex_and" if outcome else "complex_or"):
        for each in condition.get("conditions", ()):
            yield from settled_parts(each, outcome)
    elif isinstance(condition, str) and all(
        map(_ONE_TEST.fullmatch, parts := condition.split("&&" if outcome else "||"))
    ):
        yield from ((each, outcome) for each in parts)
    else:
        yield condition, outcome


def guard_of(condition: Any, outcome: bool) -> Guard:
    """What is known once the condition has had that outcome."""
    if isinstance(condition, str) and (match := _ONE_TEST.fullmatch(condition)):
        negation, alone, left, operator, right = match.groups()
        if alone:
            return _comparison(alone, "==", not negation, outcome)
        return _comparison(left, operator, _value_of(right), outcome)
    kind = condition.get("conditionType") if isinstance(condition, dict) else None
    if kind == "complex_not" and "condition" in condition:
        return guard_of(condition["condition"], not outcome)
    if kind == "simple":
        return _comparison(condition.get("field"), str(condition.get("operator")), condition.get("value"), outcome)
    return Guard(json.dumps(condition, sort_keys=True, default=str), outcome)


def _value_of(operand: str) -> Any:
    """As a simple condition would hold it."""
    try:
        return operand[1:-1] if operand.startswith("'") else json.loads(operand)
    except (ValueError, RecursionError):
        return operand


def _comparison(field: Any, operator: str, value: Any, outcome: bool) -> Guard:
    field = str(field).strip("{} ")
    operator = _SIGNS.get(operator, operator)
    if operator in _OPPOSITES:
        operator, outcome = _OPPOSITES[operator], not outcome
    if operator == "==" and value is False:
        value, outcome = True, not outcome
    return Guard(json.dumps([field, operator, value], sort_keys=True, default=str), outcome)
