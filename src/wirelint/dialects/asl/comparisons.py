"""Choice rules in JSONPath states: comparisons, joined by `And`, `Or` and `Not`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wirelint.dialects.asl.language import Test, all_of, any_of, kind_test, presence_test
from wirelint.dialects.common.values import items_of
from wirelint.model.expressions import REQUIRED, TOLERATED, Ref
from wirelint.model.operations import Aside, Operation
from wirelint.model.shapes import Kind
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

if TYPE_CHECKING:
    from wirelint.dialects.asl.data import Site
    from wirelint.dialects.asl.jsonpath_mode import JsonPathMode

_ORDERINGS = ("Equals", "LessThan", "GreaterThan", "LessThanEquals", "GreaterThanEquals")
_COMPARISONS = ["BooleanEquals", *(kind + way for kind in ("String", "Numeric", "Timestamp") for way in _ORDERINGS)]
_KIND_TESTS = {"IsNull": Kind.NULL, "IsString": Kind.STRING, "IsNumeric": Kind.NUMBER, "IsBoolean": Kind.BOOLEAN}
_TYPE_TESTS = ("IsPresent", "IsTimestamp", *_KIND_TESTS)
_CONNECTIVES = ("And", "Or", "Not")
_BESIDE_THE_TEST = frozenset(("Variable", "Next", "Assign", "Output", "Comment"))
OPERATORS = frozenset(
    (*_CONNECTIVES, *_TYPE_TESTS, "StringMatches", *_COMPARISONS, *(each + "Path" for each in _COMPARISONS))
)


class RuleReader:
    def __init__(self, language: JsonPathMode, site: Site) -> None:
        self._language = language
        self._site = site

    def test(self, at: At) -> Test:
        rule: Object = at.value
        operators = [key for key in rule if key in OPERATORS]
        if len(operators) != 1 or ("Variable" in rule) == (operators[0] in _CONNECTIVES):
            self._report_form(at, operators)
            return Test([])
        operator = operators[0]
        if operator == "Not":
            return self.test(At(rule, operator)).negated()
        if operator not in _CONNECTIVES:
            return self._comparison(rule, operator)
        tests = [self.test(each) for each in items_of(rule, operator)]
        reads: list[Operation] = []
        for test in tests:  # Each operand runs only if those before it left the answer open.
            reads += *test.reads, *(test.if_true if operator == "And" else test.if_false)
        return (all_of if operator == "And" else any_of)(tests, [Aside(reads)])

    def _comparison(self, rule: Object, operator: str) -> Test:
        language, operand = self._language, rule[operator]
        need = TOLERATED if operator == "IsPresent" else REQUIRED
        variable = language.path(rule["Variable"], At(rule, "Variable"), self._site, need)
        reads: list[Operation] = [variable]
        if operator == "IsPresent" and isinstance(variable, Ref):
            test = presence_test(reads, variable)
            return test if operand else test.negated()
        if operator in _KIND_TESTS and isinstance(variable, Ref):
            test = kind_test(reads, variable, _KIND_TESTS[operator])
            return test if operand else test.negated()
        if operator.endswith("Path"):
            reads.append(language.path(operand, At(rule, operator), self._site))
        elif isinstance(operand, str) and operator in _COMPARISONS and ("$" in operand or "%" in operand):
            language.check_static(At(rule, operator), f"rename the key to {quote(operator + 'Path')}")
        return Test(reads)

    def _report_form(self, at: At, operators: list[str]) -> None:
        rule = at.value
        if self._language.document.is_torn(rule) or "Condition" in rule:
            return
        if not operators and not _BESIDE_THE_TEST.issuperset(rule):
            return  # Its unknown key is the finding.
        if not operators:
            summary, advice = (
                "this rule tests nothing",
                "add a comparison such as `StringEquals`, or `And`, `Or`, `Not`",
            )
        elif len(operators) > 1:
            at = At(rule, operators[1], True)
            summary, advice = f"this rule already has {quote(operators[0])}", "join the two under `And` or `Or`"
        elif "Variable" in rule:
            at = At(rule, "Variable", True)
            summary, advice = f"a rule with {quote(operators[0])} takes no `Variable`", "move it into the nested rule"
        else:
            at = At(rule, operators[0], True)
            summary, advice = f"{quote(operators[0])} has no `Variable` to test", "add one"
        self._language.report("schema-violation", at, summary, advice)
