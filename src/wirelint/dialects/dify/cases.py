"""The cases of an if-else node, and what each tests."""

from collections.abc import Iterator
from contextlib import suppress

from wirelint.dialects.common.comparisons import comparison
from wirelint.dialects.dify.fields import objects, places, text
from wirelint.dialects.dify.steps import Step
from wirelint.dialects.dify.variables import CONVERSATION, LOOP_VARIABLES, NODES
from wirelint.model.criteria import OTHERWISE, AllOf, Criterion, Not, any_of
from wirelint.model.paths import Location
from wirelint.syntax.document import Object

ELSE = "false"
_ON_NUMBERS = {"=": "==", "≠": "!=", ">": ">", "<": "<", "≥": ">=", "≤": "<="}
_ON_TEXT = {"is": "==", "is not": "!="}
_WITHOUT_VALUE = ("empty", "null", "exists")
# Forgetting a test only weakens a guard, and keeps the cost linear.
_TESTS_REMEMBERED = 16


def cases_of(data: Object) -> list[tuple[str, Object]]:
    """Each handle, with the holder of its conditions. In older files that is the node itself."""
    if data.get("cases") is None:
        return [("true", data)]
    return [(text(case, "case_id"), case) for case in objects(data, "cases.*")]


def takes_value(test: Object) -> bool:
    """If not, the editor hides the value of the operator before, and keeps it."""
    return not text(test, "comparison_operator").endswith(_WITHOUT_VALUE)


def criteria_of(step: Step) -> list[tuple[str, Criterion]]:
    """None at all while a case is unfinished."""
    criteria: list[tuple[str, Criterion]] = []
    for handle, case in cases_of(step.data):
        tests = objects(case, "conditions.*")
        if not tests or not all(text(test, "comparison_operator") for test in tests):
            return []
        parts = tuple(_criterion(test, step) for test in tests)
        criteria.append((handle, any_of(parts) if _needs_one(case) else AllOf(parts)))
    return [*criteria, (ELSE, OTHERWISE)]


def guarded_tests(step: Step) -> Iterator[tuple[Object, Criterion]]:
    """Each condition, with what is known if the engine gets as far as it."""
    failed: list[Criterion] = []
    for (_, case), (_, criterion) in zip(cases_of(step.data), step.node.cases, strict=False):
        known = failed[-_TESTS_REMEMBERED:]
        for test in objects(case, "conditions.*"):
            yield test, AllOf(tuple(known[-_TESTS_REMEMBERED:]))
            known.append(Not(_criterion(test, step)) if _needs_one(case) else _criterion(test, step))
        failed.append(Not(criterion))


def _needs_one(case: Object) -> bool:
    return case.get("logical_operator") == "or"


def _criterion(test: Object, step: Step) -> Criterion:
    operator = text(test, "comparison_operator")
    value = (test.get("sub_variable_condition") or test.get("value")) if takes_value(test) else None
    if operator in _ON_NUMBERS and isinstance(value, str):
        with suppress(ValueError):
            value = float(value)
    return comparison(_place(test, step), _ON_NUMBERS.get(operator) or _ON_TEXT.get(operator, operator), value)


def _place(test: Object, step: Step) -> Location:
    path = tuple(at.value for at in places(test, "variable_selector.*", str))
    if path[:1] == ("conversation",):
        return Location(CONVERSATION, path[1:])
    is_of_loop = any(each.type == "loop" and (each.node.id,) == path[:1] for each in step.outwards())
    return Location(LOOP_VARIABLES if is_of_loop else NODES, path)
