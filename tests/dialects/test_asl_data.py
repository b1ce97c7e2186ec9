"""Following the data through JSONPath states."""

import pytest

from dialects.asl_support import (
    FUNCTION,
    catch,
    chain,
    choice,
    distributed,
    each,
    flip,
    given,
    parallel,
    read,
    step,
    task,
)
from support import EXAMPLES, findings, marks, message, underlined

ORDER = {"order": {"id": "o1", "lines": [{"sku": "a"}]}, "vip": True}


def test_the_faulty_example_names_the_state_that_replaced_the_input():
    text = (EXAMPLES / "faulty/order.asl.json").read_text()
    (finding,) = findings(text)
    assert finding.message.startswith('`orderId` is gone by the time `Ship` runs; set "ResultPath": "$.charge" on')
    assert (underlined(text, finding), underlined(text, finding.related[0])) == ("orderId", '"Charge"')
    assert findings((EXAMPLES / "clean/order.asl.json").read_text()) == []


@pytest.mark.parametrize(
    ("state", "works", "fails", "mark"),
    [
        (step(OutputPath="$.order"), "$.id", "$.vip", "vip"),
        (step(InputPath="$.order"), "$.id", "$.order.id", "order"),
        (step(InputPath=None), "$", "$.vip", "vip"),
        (step(OutputPath=None), "$", "$.vip", "vip"),
        (step(Parameters={"key.$": "$.order.id"}), "$.key", "$.vip", "vip"),
        (step(InputPath="$.order", ResultPath="$.copy"), "$.copy.id", "$.copy.vip", "vip"),
        (given({"n": 1}, ResultPath="$.order"), "$.order.n", "$.order.id", "id"),
        (given(7, ResultPath="$.order.a.b"), "$.order.a.b", "$.order.a.c", "c"),
        (given(7, ResultPath="$.order.lines[0].n"), "$.order.lines[0].n", "$.order.n", "n"),
        (task(ResultPath=None), "$.vip", "$.Payload", "Payload"),
        (task(ResultSelector={"body.$": "$.Payload"}), "$.body.any", "$.StatusCode", "StatusCode"),
        (task("arn:${Partition}:states:::sns:publish"), "$.MessageId", "$.vip", "vip"),
        (task("arn:aws:states:::states:startExecution.sync"), "$.Output", "$.Output.total", "total"),
        ({"Type": "Wait", "Seconds": 1, "InputPath": "$.order"}, "$.id", "$.vip", "vip"),
        (choice(flip("Read"), default="Read", InputPath="$.order"), "$.id", "$.vip", "vip"),
        (parallel(chain(A=given({"a": 1})), chain(B=step())), "$[1].vip", "$[0].vip", "vip"),
        (parallel(chain(A=step())), "$[0].vip", "$.vip", "vip"),
        (each(chain(A=step()), ItemsPath="$.order.lines"), "$[0].sku", "$[0].id", "id"),
        (each(distributed(chain(A=step())), ResultWriter={"Resource": "a:b"}), "$.MapRunArn", "$[0]", "[0]"),
    ],
)
def test_what_a_state_passes_on(state, works, fails, mark):
    assert marks(chain(Start=given(ORDER), State=state, Read=read(works))) == []
    assert marks(chain(Start=given(ORDER), State=state, Read=read(fails))) == [f"unresolved-reference: {mark}"]


@pytest.mark.parametrize("resource", [FUNCTION, "${Worker}", "arn:aws:states:::lambda:invoke.waitForTaskToken"])
def test_a_result_of_unknown_shape_is_silent(resource):
    assert marks(chain(Start=given(ORDER), Work=task(resource), Read=read("$.anything[0].here"))) == []


def test_the_advice_says_where_the_value_lies():
    assert "did you mean `quote.Payload.total`?" in message(
        chain(A=task(ResultPath="$.quote"), B=read("$.quote.total"))
    )
    assert message(chain(A=task(OutputPath="$.Paylod"))) == "there is no field `Paylod`; did you mean `Payload`?"


def test_an_output_path_that_forgets_the_result_path_is_a_warning_even_on_unknown_input():
    nesting = task(ResultPath="$.got", OutputPath="$.Payload")
    assert marks(chain(A=nesting)) == ["warning unresolved-reference: Payload"]
    assert "`$.got.Payload`" in message(chain(A=nesting))
    assert marks(chain(Earlier=task(), A=nesting)) == []


def test_a_catcher_writes_into_the_raw_input_and_skips_the_rest_of_the_state():
    def machine(path, **fields):
        work = task(InputPath="$.order", ResultPath="$.done", Catch=catch("Handle", **fields), End=True)
        return chain(Start=given(ORDER), Work=work, Handle=read(path))

    assert marks(machine("$.vip", ResultPath="$.error")) == marks(machine("$.Cause")) == []
    assert marks(machine("$.done", ResultPath="$.error")) == ["unresolved-reference: done"]
    assert marks(machine("$.Cause.errorMessage")) == ["unresolved-reference: errorMessage"]
    assert "on the catcher of `Work`" in message(machine("$.vip"))


def test_a_result_cannot_be_written_into_an_array_unless_that_may_be_absent():
    assert marks(chain(A=given([1]), B=given(1, ResultPath="$.n"))) == ['type-mismatch: "$.n"']
    assert marks(optional_rate(Use=given(1, ResultPath="$.rate.n"))) == []


def test_a_result_that_is_overwritten_unread_is_a_warning():
    first, second = (task(Parameters={}, ResultPath="$.out") for _ in range(2))
    assert marks(chain(A=first, B=second)) == ['warning output-collision: "$.out"']
    assert marks(chain(A=first, Use=read("$.out.Payload"), B=second)) == []
    assert marks(chain(A=first, B=task(ResultPath="$.out"))) == []


def test_a_pass_whose_result_nothing_reads_is_a_hint():
    assert marks(chain(A=given(1, ResultPath="$.n"), B=given(2))) == ['hint unused-value: "$.n"']
    assert marks(chain(A=given(1, ResultPath="$.n"), B=step())) == []


def optional_rate(**states):
    following = next(iter(states))
    return chain(
        Start=given({}), Vip=choice(flip("Set"), default=following), Set=given(5, ResultPath="$.rate"), **states
    )


PRESENT, ABSENT = ({"Variable": "$.rate", "IsPresent": is_present} for is_present in (True, False))
HIGH = {"Variable": "$.rate", "NumericGreaterThan": 1}
WARNED = ["warning maybe-missing: rate"]


@pytest.mark.parametrize(
    ("rules", "default", "expected"),
    [
        ([HIGH | {"Next": "Done"}, HIGH | {"Next": "Done"}], "Use", WARNED * 2),
        ([PRESENT | {"Next": "Use"}], "Done", []),
        ([PRESENT | {"Next": "Done"}], "Use", WARNED),
        ([ABSENT | {"Next": "Done"}, HIGH | {"Next": "Use"}], "Use", []),
        ([{"Not": PRESENT, "Next": "Done"}], "Use", []),
        ([{"And": [PRESENT, HIGH], "Next": "Use"}], "Done", []),
        ([{"And": [HIGH, PRESENT], "Next": "Use"}], "Done", WARNED),
        ([{"And": [PRESENT, HIGH], "Next": "Use"}, HIGH | {"Next": "Done"}], "Done", WARNED),
        ([{"Or": [ABSENT, HIGH], "Next": "Done"}], "Use", []),
        ([{"Or": [ABSENT, HIGH], "Next": "Use"}], "Done", WARNED),
    ],
)
def test_is_present_narrows(rules, default, expected):
    machine = optional_rate(Test=choice(*rules, default=default), Use=read("$.rate"), Done={"Type": "Succeed"})
    assert marks(machine) == expected


@pytest.mark.parametrize(
    ("test", "if_matched", "otherwise"),
    [({"IsNull": True}, 1, 0), ({"IsNull": False}, 0, 1), ({"IsString": False}, 1, 0), ({"IsTimestamp": True}, 1, 1)],
)
def test_a_test_of_the_type_guards_the_fields_of_a_value_that_may_be_null(test, if_matched, otherwise):
    def findings_when(matched, default):
        machine = chain(
            Start=given({"job": None}),
            Test=choice({"Variable": "$.job", **test, "Next": matched}, default=default),
            Use=read("$.job.id", End=True),
            Begin=given({"id": 1}, ResultPath="$.job", Next="Test"),
        )
        return len(findings(machine))

    assert (findings_when("Use", "Begin"), findings_when("Begin", "Use")) == (if_matched, otherwise)


@pytest.mark.parametrize(
    ("path", "expected"), [("$[0].job.id", []), ("$[1].name", []), ("$[1].nmae", ["unresolved-reference: nmae"])]
)
def test_a_test_of_one_branch_s_result_guards_it_and_keeps_the_others(path, expected):
    maybe = chain(
        Start=given({"job": None}),
        Choose=choice(flip("Begin"), default="Done"),
        Begin=given({"id": 1}, ResultPath="$.job"),
        Done=step(),
    )
    machine = chain(
        Both=parallel(maybe, chain(Other=given({"name": "a"}))),
        Test=choice({"Variable": "$[0].job", "IsNull": False, "Next": "Use"}, default="Stop"),
        Use=read(path, End=True),
        Stop={"Type": "Fail"},
    )
    assert marks(machine) == expected


@pytest.mark.parametrize(("is_string", "expected"), [(False, []), (True, ["type-mismatch"])])
def test_a_test_of_the_type_rules_out_the_writers_of_other_types(is_string, expected):
    machine = chain(
        Start=given("none", ResultPath="$.rows"),
        Choose=choice(flip("Fetch"), default="Test"),
        Fetch=given([1], ResultPath="$.rows"),
        Test=choice({"Variable": "$.rows", "IsString": is_string, "Next": "Each"}, default="Stop"),
        Each=each(chain(Work=step()), ItemsPath="$.rows", End=True),
        Stop={"Type": "Fail"},
    )
    assert [finding.rule for finding in findings(machine)] == expected


def test_a_member_of_the_wrong_kind_is_not_blamed_on_the_state_that_gave_it():
    assert "is a string" in message(chain(Start=given({"order": "o1"}), Use=read("$.order.id")))
    assert "is gone" in message(chain(Start=given({"order": "o1"}), Use=read("$.customer.id")))


def test_testing_for_the_error_rules_out_the_catcher():
    failed = {"Variable": "$.Error", "IsPresent": True, "Next": "Stop"}
    for resource in (FUNCTION, "arn:aws:states:::lambda:invoke"):
        work = task(resource, Catch=catch("Test"))
        guarded = chain(Work=work, Test=choice(failed, default="Use"), Use=read("$.Payload"), Stop={"Type": "Fail"})
        assert marks(guarded) == []
        assert marks(chain(Work=work, Test=read("$.Payload"))) == ["warning maybe-missing: Payload"]


def test_an_iteration_sees_only_what_the_map_hands_it():
    def machine(path, **fields):
        return chain(Start=given(ORDER), Each=each(chain(Read=read(path)), ItemsPath="$.order.lines", **fields))

    selector = {"line.$": "$$.Map.Item.Value", "vip.$": "$.vip"}
    assert marks(machine("$.sku")) == marks(machine("$.line.sku", ItemSelector=selector)) == []
    assert "`ItemSelector` of `Each`" in message(machine("$.vip"))
    assert marks(machine("$.line.id", Parameters=selector)) == ["unresolved-reference: id"]
    assert marks(machine("$$.Map.Item.Index")) == ["unresolved-reference: Map"]
    batcher = {"MaxItemsPerBatch": 2, "BatchInput": {"vip.$": "$.vip"}}
    assert marks(machine("States.Array($.Items[0].sku, $.BatchInput.vip)", ItemBatcher=batcher)) == []
    assert marks(machine("$.sku", ItemBatcher=batcher)) == ["unresolved-reference: sku"]
    assert marks(machine("$.any", ItemReader={"Resource": "arn:aws:states:::s3:getObject"})) == []


def test_a_field_that_only_some_items_have_is_a_warning():
    assert marks(chain(A=given([{"a": 1}, {}]), B=each(chain(C=read("$.a"))))) == ["warning maybe-missing: a"]


@pytest.mark.parametrize(
    "state",
    [
        each(chain(A=step()), ItemsPath="$.vip"),
        {"Type": "Wait", "SecondsPath": "$.vip"},
        {"Type": "Fail", "CausePath": "$.vip"},
        task(TimeoutSecondsPath="$.vip"),
    ],
)
def test_a_computed_setting_has_a_type(state):
    assert marks(chain(Start=given(ORDER), State=state)) == ['type-mismatch: "$.vip"']


def test_the_context_object():
    assert marks(chain(A=read("$$.Execution.Input.any"))) == []
    assert message(chain(A=read("$$.Execution.Nmae"))).endswith("context object; did you mean `Name`?")
    assert marks(chain(A=read("$$.Task.Token"))) == ["warning unresolved-reference: Task"]
    waiting = task("arn:aws:states:::sqs:sendMessage.waitForTaskToken", Parameters={"token.$": "$$.Task.Token"})
    assert marks(chain(A=waiting)) == []


def test_a_variable_appears_in_the_next_state():
    assert marks(chain(A=task(Assign={"n.$": "$.StatusCode"}, ResultSelector={}), B=read("$n"))) == []
    assert marks(chain(A=task(Assign={"n": 1, "m.$": "$n"}))) == ["unresolved-reference: n"]
    assert marks(chain(A=task(Assign={"n": 1}, ResultSelector={"m.$": "$n"}))) == ["unresolved-reference: n"]
    assert marks(chain(A=task(Assign={"n": {"a": 1}}), B=read("$n.b"))) == ["unresolved-reference: b"]


def test_a_rule_or_a_catcher_assigns_instead_of_its_state():
    test = choice(flip("Read"), default="Done", Assign={"n": 1})
    assert marks(chain(Test=test, Read=read("$n"), Done={"Type": "Succeed"})) == ["unresolved-reference: n"]
    work = task(Assign={"n": 1}, Catch=catch("Handle", Assign={"why.$": "$.Cause"}), End=True)
    assert marks(chain(Work=work, Handle=read("States.Array($why, $n)"))) == ["unresolved-reference: n"]


def test_variables_have_scopes():
    outer, inner = task(Assign={"n": 1}), chain(Inner=task(Assign={"n": 2}))
    assert marks(chain(A=outer, B=each(chain(C=read("$n"))))) == []
    assert marks(chain(A=outer, B=each(distributed(chain(C=read("$n")))))) == ["unresolved-reference: n"]
    assert "runs inside `A`" in message(chain(A=parallel(inner), B=read("$n")))
    assert marks(chain(A=parallel(inner, chain(Sibling=read("$n"))))) == ["unresolved-reference: n"]
    assert marks(chain(A=parallel(inner), B=outer)) == ['output-collision: "n"']


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (r"States.Format('it\'s \{\} {}, {}', $.vip, States.UUID())", None),
        ("States.MathAdd(States.ArrayLength($.order.lines[?(@.sku == 'a)')]), -1)", None),
        ("States.MathRandom(1, ${Top}, 7)", None),
        ("States.Format('{} {}', $.vip)", "type-mismatch: '{} {}'"),
        ("States.Format('{}', $.order.idd)", "unresolved-reference: idd"),
        ("States.ArrayLength($.order)", "type-mismatch: $.order"),
        ("States.MathAdd(1, States.UUID())", "type-mismatch: States.UUID"),
        ("States.UUID(1)", "type-mismatch: States.UUID"),
        ("States.Hash($.vip, 'SHA256')", "type-mismatch: 'SHA256'"),
        ("States.JsonMerge($, $, true)", "type-mismatch: true"),
        ("States.ArrayRange(1, 9, 0)", "type-mismatch: 0"),
        ("States.ArrayRange(1, 1000, 1)", None),
        ("States.ArrayRange(0, 1000, 1)", "type-mismatch: States.ArrayRange"),
        ("States.Formta('a')", "warning invalid-path: States.Formta"),
        ("States.Format('a)", "invalid-path: 'a)"),
        ("States.Array(1) + 1", "invalid-path: + 1"),
        ("States.Array(" * 11 + ")" * 11, "invalid-path: States.Array()" + ")" * 10),
    ],
)
def test_intrinsics(call, expected):
    assert marks(chain(Start=given(ORDER), Read=read(call))) == ([expected] if expected else [])


def test_a_merge_has_the_fields_of_both():
    merge = step(Parameters={"all.$": "States.JsonMerge($, $.order, false)"}, OutputPath="$.all")
    machine = chain(Start=given(ORDER), Merge=merge, Read=read("States.Array($.id, $.vip, $.sku)"))
    assert marks(machine) == ["unresolved-reference: sku"]


@pytest.mark.parametrize(
    "path",
    [
        *("$.my-key", "$['a b']", r"$.a\.b", "$.größe", "$.list.[0].x", "$.list[-1]", "$.list[*].['x','y']"),
        *("$.list[1:]", "$.list[0,1]", "$..x", "$.list[?(@.x > 0 && @.y == ']')].x", "$.list[(@.length-1)]"),
        *("$.absent[*].x", "$.${Key}"),
    ],
)
def test_jayway_paths(path):
    data = {"my-key": 1, "a b": 1, "a.b": 1, "größe": 1, "list": [{"x": 1}]}
    assert marks(chain(Start=given(data), Read=read(path))) == []


@pytest.mark.parametrize(
    ("path", "mark"), [("$.a[", "["), ("$.a.", "."), ("$.a[b]", "[b]"), ("$.a.length()", "length()"), ("a", '"a"')]
)
def test_broken_paths(path, mark):
    assert marks(chain(Read=read(path))) == [f"invalid-path: {mark}"]


def test_a_slip_is_named_even_where_one_route_brings_unknown_data():
    call = task(ResultSelector={"items": []}, ResultPath="$.check", Catch=catch("B", ResultPath="$.error"))
    assert message(chain(A=call, B=read("$.check.itms"))).endswith(
        "`A` succeeds, but `B` reads it; did you mean `items`?"
    )


def test_next_on_a_choice_is_one_finding():
    machine = chain(A={"Type": "Choice", "Choices": [flip("B")], "Next": "C"}, B=step(End=True), C=step())
    assert message(machine) == "a Choice has no `Next`; name the state that follows in `Default`"


@pytest.mark.parametrize("kind", [{}, {"Type": "Pass"}, {"Type": "Choise"}, {"Type": "Choice"}])
@pytest.mark.parametrize("choices", [None, 5, [1], [[{}]]])
def test_ill_typed_choices_are_a_fault_of_the_schema_in_any_state(kind, choices):
    machine = {"StartAt": "A", "States": {"A": {**kind, "Choices": choices, "End": True}}}
    assert {finding.rule for finding in findings(machine)} == {"schema-violation"}


def test_a_job_that_is_handed_its_token_may_give_anything():
    resource = "arn:aws:states:::states:startExecution.sync:2"
    assert marks(chain(A=task(resource, Parameters={"token.$": "$$.Task.Token"}), B=read("$.approved"))) == []
    assert marks(chain(A=task(resource), B=read("$.approved"))) == ["warning unresolved-reference: approved"]
