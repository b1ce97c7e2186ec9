"""Order, scopes and gathering."""

import pytest

from pilot_steps import FIND, PLUGIN, TEXT, call, check, post, scatter, simple, step, transform
from support import findings, message


def after(*ids):
    return {"dependencies": list(ids)}


def test_one_dependency_ends_written_order_for_all():
    steps = [FIND, post("{{found.total}}", "step2")]
    assert check(*steps) == []
    assert "`dependencies`" in message([*steps, post("a", **after("step1"))], catalogs=PLUGIN)


def test_a_level_sees_all_earlier_levels():
    assert check(FIND, post("a", "step2"), post("{{found.total}}", **after("step2"))) == []


def test_a_level_with_a_scatter_runs_in_written_order():
    assert check(FIND, scatter(post("a", "step3")), post("a", **after("step2"))) == []


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ([], ["stpe1"], ['unknown-node: "stpe1"']),
        (["step2"], ["step1"], ['cycle: "step2"']),
        ([], ["step2"], ['cycle: "step2"']),
        (["step2"], [], ['unknown-node: "step2"']),
    ],
)
def test_wrong_dependencies(first, second, expected):
    assert check(post("a", "step1", **after(*first)), post("a", "step2", **after(*second))) == expected


def test_a_wrong_dependency_holds_back_what_rests_on_the_order():
    assert check(post("{{step2.link}}", "step1"), post("a", "step2", **after("nope"))) == ['unknown-node: "nope"']


def test_nested_dependencies_matter_only_against_written_order():
    assert check(FIND, scatter(post("a", "step3"), post("a", **after("step3", "step1")))) == []
    assert check(FIND, scatter(post("a", "step3", **after("step9")), post("a"))) == ['warning ineffective: "step9"']


def test_one_variable_from_two_steps():
    first, second = (post("a", id, output_variable="x") for id in ("step1", "step2"))
    assert check(first, second, post("{{x}}")) == ['warning output-collision: "x"']
    assert check(first, second, post("a {{x}} {{step1.link}}")) == []
    assert check(first, second, post("{{x}}", **after("step1"))) == ['output-collision: "x"']


def branch(then, otherwise=(), condition="found.total > 0", id="step2", **keys):
    return step(id, "conditional", condition=condition, steps=list(then), else_steps=list(otherwise), **keys)


def test_branches():
    yes, no = (post("a", id, output_variable="x") for id in ("step3", "step4"))
    reader = post("{{x.link}}")
    assert check(FIND, branch([yes], [no]), reader) == []
    assert check(FIND, branch([yes]), reader) == ["warning maybe-missing: x"]
    assert check(FIND, branch([yes], [reader])) == ["unresolved-reference: x"]
    assert check(FIND, branch([yes]), branch([reader], id="step5")) == []
    assert check(FIND, branch([yes]), branch([], [reader], id="step5")) == ["warning maybe-missing: x"]
    assert check(FIND, branch([yes]), branch([reader], condition=simple("x.link", "exists"), id="step5")) == []


def test_a_top_level_conditional_binds_no_variable():
    assert "never bound" in message([FIND, branch([], output_variable="x"), post("{{x}}")], catalogs=PLUGIN)


def test_execute_if():
    guard = {"executeIf": simple("found.total")}
    skippable = post("a", "step2", **guard)
    assert check(FIND, skippable, post("{{step2.link}}")) == ["warning maybe-missing: step2"]
    assert check(FIND, skippable, post("{{step2.link}}", **guard)) == []
    assert check(FIND, scatter(post("a", "step3", **guard), post("{{step3.link}}"))) == [
        'warning ineffective: "executeIf"'
    ]


def test_named_branches_route_nothing():
    named = step("step2", "conditional", condition="found.total > 0", trueBranch="step9")
    assert check(FIND, named, post("a")) == ['warning ineffective: "step9"']
    assert check(FIND, named, post("a", executeIf="step2.result == true")) == []
    assert check(FIND, step("step2", "switch", evaluate="{{found.total}}", cases={"1": ["step8"]})) == [
        'unknown-node: "step8"'
    ]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("found.total > 0 && 'a.b' == input.x", []),
        ("found.totl > 0", ["unresolved-reference: totl"]),
        (simple("found.totl"), ["unresolved-reference: totl"]),
        (simple("{{found.totl}}"), ["unresolved-reference: totl"]),
        (simple("fuond"), ["unresolved-reference: fuond"]),
        (simple("found.totl", "exists"), ["warning unresolved-reference: totl"]),
        (simple("found.total", value="step1.totl"), ["unresolved-reference: totl"]),
        (simple("found.total", value="urgent"), ['hint unresolved-reference: "urgent"']),
        (simple("found.total", value="two words"), []),
        ({"conditionType": "complex_not", "condition": simple("found.totl")}, ["unresolved-reference: totl"]),
        ({"conditionType": "complex_or", "conditions": ["found.totl > 1"]}, ["unresolved-reference: totl"]),
        (
            {"kind": "comparison", "left": {"kind": "ref", "ref": "found", "field": "totl"}},
            ["unresolved-reference: totl"],
        ),
    ],
)
def test_conditions(condition, expected):
    assert check(FIND, branch([], condition=condition)) == expected


@pytest.mark.parametrize(
    ("input", "expected"),
    [
        ("{{step1}}", ["unresolved-reference: idd"]),
        ("{{step1.hits}}", ["unresolved-reference: idd"]),
        ("{{step1.data}}", ["type-mismatch: step1.data"]),
        ("{{found}}", ["type-mismatch: found"]),
        ("found.hits", ['type-mismatch: "found.hits"']),
        ("{{input.list}}", []),
    ],
)
def test_what_a_scatter_goes_through(input, expected):
    assert check(FIND, scatter(post("a {{index}} {{note.idd}}"), input=input)) == expected


@pytest.mark.parametrize("name", ["note", "index", "step3", "inner"])
def test_a_scatter_is_private(name):
    steps = [FIND, scatter(post("a", "step3", output_variable="inner")), post(f"{{{{{name}}}}}")]
    assert "inside `step2`" in message(steps, catalogs=PLUGIN)


ONE = [post("a", "step3", output_variable="posted")]
TWO_FIELDS = [step("step3", "ai_processing", output_schema={"properties": {"a": TEXT, "b": TEXT}})]
FILES = [transform("sort", "{{note.files}}", "step3", "sorted")]


@pytest.mark.parametrize(
    ("body", "gather", "present", "absent"),
    [
        (ONE, {}, "[0].link", "[0].posted"),
        (ONE, {}, "[0].id", ".id"),
        (ONE, {"from": "posted"}, "[0].link", "[0].id"),
        (ONE, {"shape": "step_only"}, "[0].link", "[0].id"),
        (ONE, {"shape": "item_only"}, "[0].id", "[0].link"),
        (ONE, {"shape": "merge_as_named_array", "shapeField": "x"}, "[0].x.link", "[0].link"),
        (ONE, {"operation": "merge"}, ".link", "[0]"),
        (ONE, {"operation": "reduce", "reduceExpression": "a + b"}, "[0].link", ".link"),
        (TWO_FIELDS, {}, "[0].a", "[0].id"),
        (TWO_FIELDS, {"shape": "merge_with_item"}, "[0].id", "[0].c"),
        (FILES, {}, "[0].sorted[0].mimeType", "[0].mimeType"),
        (FILES, {"operation": "flatten", "from": "{{sorted}}"}, "[0].mimeType", "[0][0]"),
        ([transform("reduce", "{{note.files}}", "step3", reducer="count")], {}, "[0].step3", "[0].id"),
    ],
)
def test_gathered_shapes(body, gather, present, absent):
    gathering = scatter(*body, gather=gather, output_variable="all")
    assert check(FIND, gathering, post(f"{{{{all{present}}}}}")) == []
    (mark,) = check(FIND, gathering, post(f"{{{{all{absent}}}}}"))
    assert mark.startswith("unresolved-reference")


@pytest.mark.parametrize(("key", "severity"), [("outputVariable", "hint"), ("outputKey", "warning")])
def test_an_older_name_for_the_gathered_result_matters_once_it_is_read(key, severity):
    gathering, reader = scatter(*ONE, gather={key: "all"}), post("{{all[0].link}}")
    assert check(FIND, gathering) == []
    assert check(FIND, gathering, reader) == [f'{severity} ineffective: "all"']
    assert check(FIND, {**gathering, "output_variable": "all"}, reader) == []


@pytest.mark.parametrize(
    ("inside", "afterwards", "expected"),
    [
        ("a {{loop.item.id}} {{current.id}} {{index}}", "a {{step3.link}} {{step3_iteration0.link}}", []),
        ("a", "{{step2[0].step3.lnik}}", ["unresolved-reference: lnik"]),
        ("a", "{{step3.lnik}}", ["unresolved-reference: lnik"]),
        ("{{item.id}}", "a", ["unresolved-reference: item"]),
        ("a", "{{current.id}}", ["unresolved-reference: current"]),
        ("a", "{{posted.link}}", ["unresolved-reference: posted"]),
    ],
)
def test_loops(inside, afterwards, expected):
    loop = step(
        "step2", "loop", iterateOver="{{found.hits}}", loopSteps=[post(inside, "step3", output_variable="posted")]
    )
    assert check(FIND, loop, post(afterwards)) == expected


@pytest.mark.parametrize(
    ("sibling", "afterwards", "expected"),
    [
        ("a", "a {{found.total}} {{step2.step1.total}} {{step2.step3.link}}", []),
        ("{{found.total}}", "a", ["unresolved-reference: found"]),
        ("a", "{{step1.total}}", ["unresolved-reference: step1"]),
    ],
)
def test_parallel_steps(sibling, afterwards, expected):
    assert check(step("step2", "parallel", steps=[FIND, post(sibling, "step3")]), post(afterwards)) == expected


def test_a_sub_workflow_sees_only_its_inputs():
    inner = [post("a {{given}} {{found.total}}", "step1")]
    keys = {"workflowSteps": inner, "inputs": {"given": "{{found.total}}"}, "outputMapping": {"link": "{{step1.link}}"}}
    fails = 'warning ineffective: "sub_workflow"'
    assert check(FIND, step("step2", "sub_workflow", **keys), post("{{link}}")) == [
        fails,
        "unresolved-reference: found",
    ]
    assert check(FIND, step("step2", "sub_workflow", inheritContext=True, **keys)) == [fails]


def test_steps_nest_as_deep_as_a_document_may():
    inner = post("{{found.totl}}")
    for depth in range(38):
        inner = scatter(branch([inner], id=f"step_if{depth}"), id=f"step_each{depth}")
    assert check(FIND, inner) == ["unresolved-reference: totl"]


def _chain(number):
    return transform("sort", f"{{{{v{number - 1}}}}}" if number else "{{found.hits}}", f"step_{number}", f"v{number}")


def _fan(number):
    return call(f"step_{number}", "find", output_variable=f"v{number}", **after("step1"))


def _skippable(number):
    return post("{{found.total}}", f"step_{number}", output_variable=f"v{number}", executeIf=f"found.total > {number}")


@pytest.mark.parametrize("make", [_chain, _fan, _skippable])
def test_a_long_list_of_steps_is_followed_to_its_end(make):
    assert findings([FIND, *map(make, range(1000))], catalogs=PLUGIN) == []


FALLIBLE = FIND | {"continueOnError": True}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("step1.total", ["warning maybe-missing: total"]),
        ("step1.data.total", ["warning maybe-missing: data"]),
        ("found.total", ["warning maybe-missing: found"]),
        ("step1.totl", ["unresolved-reference: totl"]),
        ("step1.metadata.error", []),
    ],
)
def test_a_step_that_may_fail_leaves_no_data(path, expected):
    assert check(FALLIBLE, post(f"{{{{{path}}}}}")) == expected


def test_the_failure_is_the_route_that_is_named():
    found = message([FALLIBLE, post("{{step1.total}}")], catalogs=PLUGIN)
    assert found.startswith("`step1.total` is missing when `step1` fails, but `step9` reads it")


@pytest.mark.parametrize(
    "test", ["step1.metadata.success", simple("found", "exists"), simple("{{step1.data.total}}", ">", 0)]
)
def test_a_condition_on_a_step_counts_as_handling_its_failure(test):
    reader = post("{{found.total}} of {{step1.total}}.")
    assert check(FALLIBLE, reader | {"executeIf": test}) == []
    assert check(FALLIBLE, step("step2", "conditional", condition=test, steps=[reader])) == []


def test_a_failure_inside_a_scatter_ends_the_item():
    assert check(FIND, scatter(post("a", "step3", continueOnError=True), post("{{step3.link}}"))) == []


def test_a_failure_does_not_bring_back_what_a_variable_held_before():
    first, again = post("a", "step0", output_variable="found"), FALLIBLE | {"params": {"order": "{{found.link}}"}}
    assert check(first, again, scatter(post("a", "step3"))) == []


@pytest.mark.parametrize(
    "test",
    [
        step("step2", "switch", evaluate="{{step1.metadata.success}}", cases={}),
        step("step2", "comparison", left="{{step1.metadata.success}}", right=True, operation="equals"),
        step("step2", "validation", input="{{found}}", schema={"type": "object"}),
        step(
            "step2",
            "transform",
            operation="with_fields",
            input={},
            config={"fields": [{"name": "ok", "expression": {"kind": "null_check", "value": "{{found}}"}}]},
        ),
    ],
)
def test_a_step_that_looks_at_a_result_counts_as_handling_its_failure(test):
    assert check(FALLIBLE, test, post("{{found.total}}", executeIf="step2.data")) == []


@pytest.mark.parametrize(
    ("first", "second", "is_covered"),
    [
        ("input.a", "!input.a", True),
        ("input.a == true", "input.a==false", True),
        ("input.a == 'x y'", "input.a !== 'x y'", True),
        (simple("input.a", "gte", 3), simple("input.a", "<", 3), True),
        (simple("input.a"), {"conditionType": "complex_not", "condition": simple("input.a")}, True),
        ("input.a > 1", "input.a < 1", False),
        ("input.a", "!input.b", False),
        ("input.a && input.b", "!input.a && input.b", False),
    ],
)
def test_of_two_steps_under_opposite_conditions_one_runs(first, second, is_covered):
    steps = FIND | {"executeIf": first}, FIND | {"id": "step2", "executeIf": second}, post("{{found.total}}")
    assert check(*steps) == ([] if is_covered else ["warning maybe-missing: found"])


def test_a_skipped_step_is_named_with_the_way_to_guard_its_reader():
    found = message([FIND | {"executeIf": "input.a"}, post("{{found.total}}")], catalogs=PLUGIN)
    assert "when the `executeIf` of `step1` is false" in found
    assert "a `conditional` that tests it with `exists`" in found


def test_a_step_of_a_loop_that_lacks_its_id_may_be_the_one_that_is_read():
    nameless = {key: value for key, value in post("a").items() if key != "id"}
    loop = step("step2", "loop", iterateOver="{{found.hits}}", loopSteps=[nameless])
    assert check(FIND, loop, post("{{step3.link}}")) == ["schema-violation: {"]


_SOME = simple("found.total", ">", 0)


@pytest.mark.parametrize(
    ("writer", "reader", "is_covered"),
    [
        (_SOME, "found.total > 0", True),
        (_SOME, "{{found.total}} > 0", True),
        (simple("{{input.mode}}", "equals", "in full"), "input.mode === 'in full'", True),
        (_SOME, {"conditionType": "complex_and", "conditions": [simple("input.a"), _SOME]}, True),
        (_SOME, {"conditionType": "complex_or", "conditions": [simple("input.a"), _SOME]}, False),
        (_SOME, "found.total > 0 && input.a", True),
        (_SOME, "found.total > 0 && input.a || input.b", False),
        (_SOME, "found.total < 0", False),
    ],
)
def test_a_condition_guards_a_read_in_any_spelling_and_as_part_of_a_stricter_one(writer, reader, is_covered):
    steps = FIND, post("a", "step2", executeIf=writer), post("{{step2.link}}", executeIf=reader)
    assert check(*steps) == ([] if is_covered else ["warning maybe-missing: step2"])


def test_a_condition_on_a_variable_that_was_bound_again_is_a_new_one():
    writer, reader = post("a", "step2", executeIf=_SOME), post("{{step2.link}}", "step4", executeIf=_SOME)
    assert check(FIND, writer, reader) == []
    assert check(FIND, writer, FIND | {"id": "step3"}, reader) == ["warning maybe-missing: step2"]


def test_a_number_above_one_does_not_make_a_value_false():
    writer = post("a", "step2", executeIf="!found.total")
    assert check(FIND, writer, post("{{step2.link}}", executeIf="found.total > 5")) == ["warning maybe-missing: step2"]


def test_the_route_that_is_named_is_one_that_the_conditions_allow():
    reader = post("{{found.total}}", executeIf="input.a")
    assert "when `step1` fails" in message([FALLIBLE | {"executeIf": "input.a"}, reader], catalogs=PLUGIN)
