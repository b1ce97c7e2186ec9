"""The cases of an if-else node, and what each tests."""

from contextlib import suppress

from wirelint.dialects.common.comparisons import comparison
from wirelint.dialects.dify.fields import objects, places, text
from wirelint.model.criteria import OTHERWISE, AllOf, Criterion, any_of
from wirelint.syntax.document import Object

ELSE = "false"
_ON_NUMBERS = {"=": "==", "≠": "!=", ">": ">", "<": "<", "≥": ">=", "≤": "<="}
_ON_TEXT = {"is": "==", "is not": "!="}
_WITHOUT_VALUE = ("empty", "null", "exists")


def cases_of(data: Object) -> list[tuple[str, Object]]:
    """Each handle, with the holder of its conditions. In older files that is the node itself."""
    if data.get("cases") is None:
        return [("true", data)]
    return [(text(case, "case_id"), case) for case in objects(data, "cases.*")]


def criteria_of(data: Object) -> list[tuple[str, Criterion]]:
    """None at all while a case is unfinished."""
    criteria: list[tuple[str, Criterion]] = []
    for handle, case in cases_of(data):
        tests = objects(case, "conditions.*")
        if not tests or not all(text(test, "comparison_operator") for test in tests):
            return []
        parts = tuple(map(_criterion, tests))
        criteria.append((handle, any_of(parts) if case.get("logical_operator") == "or" else AllOf(parts)))
    return [*criteria, (ELSE, OTHERWISE)]


def _criterion(test: Object) -> Criterion:
    subject = tuple(at.value for at in places(test, "variable_selector.*", str))
    operator, value = text(test, "comparison_operator"), test.get("value")
    if operator in _ON_NUMBERS and isinstance(value, str):
        with suppress(ValueError):
            value = float(value)
    elif operator.endswith(_WITHOUT_VALUE):
        value = None  # The editor keeps the value of the operator before.
    elif on_files := test.get("sub_variable_condition"):
        value = on_files
    return comparison(subject, _ON_NUMBERS.get(operator) or _ON_TEXT.get(operator, operator), value)
