"""JSONata states."""

import subprocess
import sys

import pytest

from dialects.asl_support import catch, chain, choice, each, given, jsonata, parallel, read, step, task
from fixing import fixed, fixes
from support import EXAMPLES, marks, message

START = task(Output={"id": 1, "lines": [{"sku": "a"}]}, Assign={"user": {"name": "n"}})


def output(expression):
    return step(Output={"value": f"{{% {expression} %}}"})


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("$states.input.lines[0].sku", None),
        ("$states.input.lines.sku", None),
        ("$states.input.id[0]", None),
        ("$states.input.lines[sku = 'a'].{'s': sku, 'all': $}", None),
        ("($n := 2; $f := function($x) { $x * $n }; $map([1], $f) ~> $string)", None),
        ("$states.input.lines#$i@$line.[$i, $line]", None),
        ("$exists($absent) ? $absent : 0", None),
        ("$states.input.absent ?? $uuid()", None),
        ("$match($user.name, /(?<first>\\w)/i)", None),
        ("$states.input.${Field}", None),
        pytest.param(" & ".join(["$user.name"] * 2000), None, id="long"),
        ("$states.input.orderId", "unresolved-reference: orderId"),
        ("$states.input.lines[0].`unit price`", "unresolved-reference: unit price"),
        ("$user.age", "unresolved-reference: age"),
        ("$usr", "unresolved-reference: usr"),
        ("'Dear ' & $usr.name", "warning unresolved-reference: usr"),
        ("$states.result", "unresolved-reference: result"),
        ("$states.inptu", "unresolved-reference: inptu"),
        ("$states.context.Execution.Nmae", "warning unresolved-reference: Nmae"),
        ("id + 1", "invalid-path: id"),
        ("$.id", "invalid-path: $"),
        ("$user.($$.id)", "invalid-path: $$"),
        ("$sum(1", "invalid-path: 1"),
        ("$eval('1')", "warning invalid-path: eval"),
    ],
)
def test_expressions(expression, expected):
    assert marks(jsonata(Start=START, Read=output(expression))) == ([expected] if expected else [])


def test_the_result_and_the_error_are_the_default_outputs():
    work = task(Catch=catch("Handle"))
    assert "give `Work` an `Output`" in message(jsonata(Start=START, Work=task(), Read=output("$states.input.id")))
    machine = jsonata(Work=work | {"End": True}, Handle=output("$states.input.Payload"))
    assert marks(machine) == ["unresolved-reference: Payload"]


def test_each_outcome_is_read_in_its_own_place():
    def machine(own, caught):
        work = task(Output=f"{{% {own} %}}", Catch=catch("Stop", Output=f"{{% {caught} %}}"))
        return jsonata(Work=work, Stop={"Type": "Fail"})

    assert marks(machine("$states.result.Payload.a", "$states.errorOutput.Cause")) == []
    assert marks(machine("$states.errorOutput", "$states.result")) == [
        "unresolved-reference: errorOutput",
        "unresolved-reference: result",
    ]


def test_assign_sees_the_input_and_not_the_output():
    assert marks(jsonata(Start=START, Work=task(Output={}, Assign={"n": "{% $states.input.id %}"}))) == []


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("$exists($rate)", []),
        ("$exists($rate) and $rate > 1", []),
        ("$not($exists($rate) = false)", []),
        ("$exists($rate) or true", ["warning maybe-missing: rate"]),
    ],
)
def test_exists_narrows(condition, expected):
    machine = jsonata(
        Vip=choice({"Condition": "{% $states.input.vip %}", "Next": "Set"}, default="Test"),
        Set=step(Assign={"rate": 1}),
        Test=choice({"Condition": f"{{% {condition} %}}", "Next": "Use"}, default="Done"),
        Use=output("$rate"),
        Done={"Type": "Succeed"},
    )
    assert marks(machine) == expected


def test_a_map_hands_on_its_items():
    def machine(items, expression):
        return jsonata(Start=START, Each=each(chain(Read=output(expression)), Items=f"{{% {items} %}}"))

    assert marks(machine("$states.input.lines", "$states.input.sku")) == []
    assert marks(machine("$states.input.lines", "$states.input.id")) == ["unresolved-reference: id"]
    assert marks(machine("$user.name", "1")) == ["type-mismatch: $user.name"]


def test_a_nested_state_takes_the_language_of_the_machine():
    both = parallel(chain(Read=read("$.a")), QueryLanguage="JSONata", Arguments={"a": "{% $states.input.b %}"})
    assert marks(chain(Start=given({"b": 1}), Both=both)) == []


def test_each_language_refuses_the_fields_of_the_other():
    assert marks(jsonata(A=step(Result=1), B=output("$states.input.a"))) == ['schema-violation: "Result"']
    assert marks(jsonata(A=step(Output={"a.$": "$.a"}))) == ['schema-violation: "a.$"']
    assert marks(jsonata(A=step(QueryLanguage="JSONPath"))) == ['schema-violation: "JSONPath"']
    assert marks(chain(A=given({}), B=step(Output={"a": 1}), C=read("$.a"))) == ['schema-violation: "Output"']
    assert marks(chain(A={"Type": "Wait", "Seconds": "{% 1 %}"})) == ['schema-violation: "{% 1 %}"']
    assert marks(jsonata(A=step(Output="{% 1 %} "))) == ['warning ineffective: "{% 1 %} "']


def test_the_parser_is_imported_only_for_jsonata():
    code = "import sys, wirelint; wirelint.check(open(sys.argv[1]).read()); sys.exit('jsonata' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, EXAMPLES / "clean/order.asl.json"]).returncode == 0


def test_a_forgotten_query_language_is_one_finding_whose_fix_leaves_none():
    machine = chain(A=task(Arguments={"id": "{% $states.input.id %}"}), B=step(Output="{% $states.input.Payload %}"))
    assert marks(machine) == ['schema-violation: "States"']
    assert marks(fixed(machine, unsafe=True)) == []


def test_a_catcher_does_not_see_what_its_state_would_have_assigned():
    machine = jsonata(A=task(Assign={"rows": 1}, Catch=catch("B"), End=True), B=step(Output="{% $rows %}"))
    assert message(machine).startswith("`rows` is written only when `A` succeeds, and `B` runs only when it fails")


def test_the_fix_of_a_lost_variable_names_assign():
    machine = jsonata(A=step(Assign={"v": 1}), B=task(Assign={"v": 2}), C=step(Output="{% $v %}"))
    assert "Move the value of `A` to `A_v` in `Assign`" in fixes(machine)


@pytest.mark.parametrize(
    ("condition", "is_guarded"),
    [
        ("$job != null", True),
        ("$not($job = null)", True),
        ("$job.id = 'x'", True),
        ("$job.id > 1 and true", True),
        ("$not($job.id = 'x')", False),
        ("$job = null", False),
    ],
)
def test_a_comparison_guards_what_it_compares(condition, is_guarded):
    machine = jsonata(
        Clear=step(Assign={"job": None}),
        Ready=choice({"Condition": f"{{% {condition} %}}", "Next": "Use"}, default="Fetch"),
        Fetch=step(Assign={"job": {"id": 1}}, Next="Ready"),
        Use=output("$job.id"),
    )
    assert (marks(machine) == []) == is_guarded


def test_undefined_is_not_taken_for_a_field():
    assert "`$exists(…)`" in message(jsonata(Use=output("$states.input.a != undefined")))


@pytest.mark.parametrize("operator", ["=", "!="])
def test_a_failed_test_for_null_does_not_show_that_there_is_a_value(operator):
    machine = jsonata(
        Flip=choice({"Condition": "{% $states.input.flip %}", "Next": "Set"}, default="Test"),
        Set=step(Assign={"job": 1}),
        Test=choice({"Condition": f"{{% $job {operator} null %}}", "Next": "Stop"}, default="Use"),
        Use=output("$job"),
        Stop={"Type": "Succeed"},
    )
    assert marks(machine) == ["warning maybe-missing: job"]
