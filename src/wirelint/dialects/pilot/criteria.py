"""What a condition tests, whichever of its spellings it has."""

import json
import re
from typing import Any

from wirelint.dialects.common.comparisons import comparison
from wirelint.dialects.pilot.scope import VARIABLES
from wirelint.model.criteria import OTHERWISE, AllOf, Criterion, Not, any_of
from wirelint.model.paths import Location

_SIGNS = {"eq": "==", "equals": "==", "ne": "!=", "not_equals": "!=", "gt": ">", "greater_than": ">", "lt": "<"}
_SIGNS |= {"less_than": "<", "gte": ">=", "greater_than_or_equal": ">=", "lte": "<=", "less_than_or_equal": "<="}
_SIGNS |= {"is_empty": "empty", "is_not_empty": "not empty"}
_OPERAND = r"""[^\s!=<>&|()'"]++|'[^']*+'|"[^"]*+\""""
_ONE_TEST = re.compile(rf"\s*+(?:(!)?({_OPERAND})|({_OPERAND})\s*+([=!]=|[<>]=?)=?\s*+({_OPERAND}))\s*+")


def cases_of(condition: Any, if_true: str, if_false: str) -> list[tuple[str, Criterion]]:
    return [(if_true, _criterion(condition)), (if_false, OTHERWISE)] if condition else []


def _criterion(condition: Any) -> Criterion:
    match condition:
        case {"conditionType": "complex_not", "condition": inner}:
            return Not(_criterion(inner))
        case {"conditionType": "complex_and", "conditions": [_, *_] as parts}:
            return AllOf(tuple(map(_criterion, parts)))
        case {"conditionType": "complex_or", "conditions": [_, *_] as parts}:
            return any_of(map(_criterion, parts))
        case {"conditionType": "simple", "field": field, "operator": str(operator)}:
            return _comparison(str(field), operator, condition.get("value"))
        case str():
            options = [[_ONE_TEST.fullmatch(each) for each in option.split("&&")] for option in condition.split("||")]
            if all(map(all, options)):
                return any_of(AllOf(tuple(_one_test(each) for each in option if each)) for option in options)
    return comparison(Location(VARIABLES, ()), "holds", condition)


def _one_test(match: re.Match[str]) -> Criterion:
    negation, alone, left, operator, right = match.groups()
    if alone:
        return _comparison(alone, "==", not negation)
    try:
        value = right[1:-1] if right.startswith("'") else json.loads(right)
    except (ValueError, RecursionError):
        value = f"{{{{{right.strip('{}')}}}}}"
    return _comparison(left, operator, value)


def _comparison(field: str, operator: str, value: Any) -> Criterion:
    # Only a variable can change between two tests, and any other root is found in none.
    place = Location(VARIABLES, tuple(re.split(r"[.\[]", field.strip("{} ").removeprefix("var."))))
    return comparison(place, _SIGNS.get(operator) or operator.replace("not_", "not "), value)
