"""wf: paths, bindings, the state and its reducers."""

import json

import pytest

from dialects.wf_documents import (
    CONCURRENT,
    DEFINITIONS,
    END,
    NUMBER,
    OBJECT,
    PAGE,
    TEXT,
    TEXTS,
    draft,
    each,
    exists,
    fetch,
    plan,
    reads,
    schema,
    trim,
    writes,
)
from fixing import fixes
from support import findings, marks, message
from wirelint.dialects.wf.paths import parse_dotted, spell_dotted
from wirelint.engine import lint
from wirelint.report import Options

OPTIONS = {"catalogs": [DEFINITIONS], "ignore": ["unused-value"]}
APPENDED = {**TEXTS, "reducer": "wf.std.append"}


def check(workflow):
    return marks(workflow, **OPTIONS)


def looping(body, after=None, state=None, **settings):
    """The steps of the body run in written order."""
    inner = draft(body)
    routes = {**inner["routes"], "loop": {"loop": inner["start"], "done": "after" if after else END}}
    steps = {"loop": each(**settings), **body}
    if after:
        steps["after"], routes["after"] = after, {"ok": END}
    return draft(steps, routes, state=state)


@pytest.mark.parametrize(
    ("text", "names"),
    [("a . b-1", ("a", "b-1")), ('"a.b".0', ("a.b", "0")), ("'a\\b'", ("a\\b",)), (r'"\u00e9\""', ('é"',))],
)
def test_paths_are_toml_dotted_keys(text, names):
    assert parse_dotted(text)[0] == names
    assert parse_dotted(spell_dotted(names))[0] == names


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("input.words[0]", "invalid-path: [0]"),
        ("input..topic", "invalid-path: input..topic"),
        ("input.' '", "invalid-path: ' '"),
        ("inputs.topic", "invalid-path: inputs"),
        ("$.input.topic", "invalid-path: $."),
        ("input.words.0", "unresolved-reference: 0"),
        ("state.topic", "unresolved-reference: topic"),
        ("state.a", "unresolved-reference: a"),
        ("input.words", 'type-mismatch: "input.words"'),
        ("input.extra", "warning maybe-missing: extra"),
        ({"root": "input", "parts": ["topic.x"]}, "unresolved-reference: topic.x"),
        ({"root": "input", "parts": ["topic", "x"]}, "unresolved-reference: x"),
    ],
)
def test_a_faulty_read_is_underlined_at_its_step(path, expected):
    assert check(draft({"s": trim(path)})) == [expected]


@pytest.mark.parametrize(
    ("bindings", "expected"),
    [
        ([], ['missing-input: "s"']),
        (reads(txet="input.topic"), ["unknown-field: txet"]),
        ([{"target": "local.text", "path": "input.topic"}], ["unknown-field: local"]),
        ([{"target": {"root": "local", "parts": ["text"]}, "path": "input.topic"}], []),
        ([{"target": "text", "value": None}], ["type-mismatch: null"]),
        ([{"target": ".", "value": {"text": "x"}}], []),
        ([{"target": ".", "value": "x"}], ['type-mismatch: "x"']),
        (reads(text="input.topic") * 2, ['output-collision: "text"']),
        ([*reads(text="input.topic"), {"target": ".", "value": {}}], ['output-collision: "."']),
    ],
)
def test_input_bindings_build_the_payload(bindings, expected):
    assert check(draft({"s": {"use": "t.trim", "input": bindings}})) == expected


def test_nested_targets_and_expressions_are_checked_member_by_member():
    def show(*bindings):
        return check(draft({"s": {"use": "t.show", "input": list(bindings)}}))

    title = {"target": "page.title", "path": "input.topic"}
    assert show(title, {"target": "page.size", "value": 1}) == []
    assert show(title) == ["missing-input: page"]
    fields = {"title": {"kind": "path", "path": "input.topic"}, "size": {"kind": "literal", "value": "big"}}
    assert show({"target": "page", "expression": {"kind": "object", "fields": fields}}) == ['type-mismatch: "big"']


@pytest.mark.parametrize(("items", "expected"), [(1023, []), (1024, ['schema-violation: "expression"'])])
def test_an_expression_has_a_limit(items, expected):
    expression = {"kind": "array", "items": [{"kind": "literal", "value": 1}] * items}
    assert check(draft({"s": {"use": "wf.std.any", "input": [{"target": "x", "expression": expression}]}})) == expected


@pytest.mark.parametrize(
    ("path", "value", "source", "expected"),
    [
        ("input.topic", 1, "short", []),
        (
            "input.topik",
            "x",
            "long",
            ['type-mismatch: "x"', "unresolved-reference: topik", "unresolved-reference: long"],
        ),
    ],
)
def test_maps_are_checked_as_the_lists_that_they_stand_for(path, value, source, expected):
    maps = {"width": value}, {path: "text"}, {source: "state.a"}
    step = dict(zip(("with", "in", "out"), maps, strict=True))
    node = dict(zip(("input_values", "in_map", "out_map"), maps, strict=True))
    assert check(draft({"s": {"use": "t.trim", **step}})) == expected
    assert check(plan([{"id": "s", "type": "node", "node": "t.trim", **node}], [("s", "ok", END)])) == expected


@pytest.mark.parametrize(
    ("bindings", "expected"),
    [
        ([{"source": "page.title", "target": target} for target in ("state.a", "state.b")], []),
        (writes(pgae="state.page"), ["unresolved-reference: pgae"]),
        (writes(note="state.a"), ["warning maybe-missing: note"]),
        (writes(size="state.a"), ['type-mismatch: "size"']),
        (writes(size="state.c"), ["unknown-field: c"]),
        (writes(size="state.page.sise"), ["unknown-field: sise"]),
        (writes(page="state"), ['invalid-path: "state"']),
        (writes(page="input.topic"), ["invalid-path: input"]),
        (writes(page="state.page", size="state.page.size"), ['output-collision: "state.page.size"']),
    ],
)
def test_output_bindings_write_declared_state(bindings, expected):
    assert check(draft({"s": {"use": "t.fetch", "output": bindings}})) == expected


def test_a_misspelt_target_does_not_also_fail_its_reader():
    assert check(draft({"s": trim(target="state.aa"), "t": trim("state.a")})) == ["unknown-field: aa"]


@pytest.mark.parametrize(
    ("field", "inputs", "expected"),
    [
        ({**TEXT, "default": "x"}, schema(other=TEXT), []),
        ({**TEXT, "default": None}, schema(other=TEXT), ["unresolved-reference: a"]),
        ({**TEXT, "default": 1}, schema(other=TEXT), ["type-mismatch: 1"]),
        (TEXT, schema(a=TEXT), []),
        (TEXT, schema("a", a={**TEXT, "default": "x"}), ["warning maybe-missing: a"]),
        ({**TEXT, "default": "x"}, schema("a", a=TEXT), []),
        (TEXT, OBJECT, ["warning maybe-missing: a"]),
    ],
)
def test_the_state_starts_as_its_defaults_under_the_input(field, inputs, expected):
    assert check(draft({"s": trim("state.a")}, state={"a": field}, input_schema=inputs)) == expected


def test_a_default_object_has_only_its_members_unless_the_input_may_replace_it():
    steps, state = {"s": trim("state.page.title")}, {"page": {**PAGE, "default": {}}}
    assert check(draft(steps, state=state)) == ["unresolved-reference: title"]
    assert check(draft(steps, state=state, input_schema=OBJECT)) == []
    assert check(draft(steps, state={"page": schema(title={**TEXT, "default": "x"})})) == []


@pytest.mark.parametrize(
    "declaration",
    [
        {"fields": {"box.all": APPENDED}},
        {"fields": [{"path": "state.box.all", "schema": TEXTS, "reducer": {"name": "wf.std.append"}}]},
        {"fields": [{"path": {"root": "state", "parts": ["box", "all"]}, **APPENDED}]},
        {"properties": {"box": {"$ref": "#/$defs/Box"}}, "$defs": {"Box": schema(all=APPENDED)}},
        schema(box=schema(all={**TEXTS, "reducer": {"ref": {"source": "wf.std", "capability_key": "append"}}})),
    ],
)
def test_every_way_to_declare_a_reducer(declaration):
    def appending(source):
        step = {"use": "t.fetch", "output": [{"source": source, "target": "state.box.all"}]}
        return check({**looping({"s": step}, **CONCURRENT), "state_schema": declaration})

    assert appending("page.title") == []
    assert appending("size") == ['type-mismatch: "size"']


@pytest.mark.parametrize(
    ("field", "reducer", "source", "expected"),
    [
        (TEXTS, "wf.std.append", "tags", []),
        (TEXTS, "wf.std.set_union", "size", ['type-mismatch: "size"']),
        (NUMBER, "wf.std.add", "size", []),
        (NUMBER, "wf.std.max", "tags", ['type-mismatch: "tags"']),
        (schema(title=TEXT, more=TEXT), "wf.std.merge_object", "page", []),
        (TEXT, "wf.std.append", "size", ['type-mismatch: "wf.std.append"']),
        (TEXTS, "wf.std.apend", "size", ['unknown-type: "wf.std.apend"']),
        (TEXTS, "append", "size", ['schema-violation: "append"']),
        (TEXT, "mine.concat", "size", []),
    ],
)
def test_it_is_the_merged_value_that_must_fit(field, reducer, source, expected):
    assert check(draft({"s": fetch(**{source: "state.x"})}, state={"x": {**field, "reducer": reducer}})) == expected


def test_an_overwrite_is_a_warning_only_if_the_value_is_lost():
    first = trim(target="state.a")
    assert check(draft({"s": first, "t": first})) == ["warning output-collision: a"]
    assert check(draft({"s": first, "t": trim("state.a", "state.a")})) == []
    assert check(draft({"s": first, "t": first}, state={"a": APPENDED})) == []


def test_one_binding_collides_with_itself_in_a_concurrent_loop():
    body = {"s": trim("context.word", "state.a")}
    assert check(looping(body)) == []
    assert check(looping(body, mode="concurrent", concurrent={"max_active": 1})) == ["output-collision: a"]
    assert "`wf.std.append`" in message(looping(body, **CONCURRENT), **OPTIONS)
    assert check(looping(body, state={"a": APPENDED}, **CONCURRENT)) == []


def test_only_the_reducer_of_the_exact_path_counts():
    state = {"page": {**PAGE, "reducer": "wf.std.merge_object"}}
    body = {"s": fetch(size="state.page.size")}
    assert check(looping(body, state=state, **CONCURRENT)) == ["output-collision: page.size"]


def test_concurrent_items_cannot_merge_into_a_value_and_a_part_of_it():
    state = {"page": {**schema(size={**NUMBER, "reducer": "wf.std.add"}), "reducer": "wf.std.merge_object"}}
    body = {"s": fetch(page="state.page"), "t": fetch(size="state.page.size")}
    assert check(looping(body, state=state)) == []
    assert check(looping(body, state=state, **CONCURRENT)) == ["output-collision: page.size"]


def test_a_serial_loop_inside_a_concurrent_one_races_and_hides_the_outer_item():
    inner = {"foreach": {"over": "input.words", "as": "inner"}}
    steps = {"loop": each(**CONCURRENT), "nested": inner, "s": trim("context.word", "state.a")}
    routes = {"loop": {"loop": "nested", "done": END}, "nested": {"loop": "s", "done": END}, "s": {"ok": END}}
    assert check(draft(steps, routes)) == ["unresolved-reference: word", "output-collision: a"]


def test_a_body_may_run_zero_times():
    workflow = looping({"s": trim("context.word", "state.a")}, trim("state.a"))
    assert check(workflow) == ["warning maybe-missing: a"]
    assert "when `loop` has no items" in message(workflow, **OPTIONS)


@pytest.mark.parametrize(
    ("over", "expected"),
    [("input.topic", 'type-mismatch: "input.topic"'), ("context.scope_id", 'unresolved-reference: "context.scope_id"')],
)
def test_a_loop_runs_over_an_array_of_the_input_or_the_state(over, expected):
    assert check(looping({"s": trim("context.word")}, over=over)) == [expected]


@pytest.mark.parametrize(
    ("inside", "after", "expected"),
    [
        ("context.loop_item", "context.prior_outcome", []),
        ("context.loop_index", "context.scope_id", ['type-mismatch: "context.loop_index"']),
        ("context.word.size", "input.topic", ["unresolved-reference: size"]),
        ("context.word", "context.word", ["unresolved-reference: word"]),
    ],
)
def test_the_item_is_typed_and_seen_only_in_the_body(inside, after, expected):
    assert check(looping({"s": trim(inside)}, trim(after))) == expected


def test_a_step_both_inside_and_outside_a_body_fails_on_one_visit_only():
    routes = {"loop": {"loop": "s", "done": "s"}, "s": {"ok": END}}
    assert check(draft({"loop": each(), "s": trim("context.word")}, routes)) == ["warning unresolved-reference: word"]


EXTRA, TOPIC = exists("input.extra"), exists("input.topic")
IS_X = {"op": "eq", "left": {"path": "input.extra"}, "right": {"value": "x"}}
UNSURE = ["warning maybe-missing: extra"]


@pytest.mark.parametrize(
    ("condition", "arm", "expected"),
    [
        (EXTRA, "then", []),
        (EXTRA, "otherwise", UNSURE),
        ({"op": "not", "arg": EXTRA}, "otherwise", []),
        ({"op": "and", "args": [TOPIC, EXTRA]}, "then", []),
        ({"op": "or", "args": [TOPIC, EXTRA]}, "then", UNSURE),
        ({"op": "and", "args": [EXTRA, IS_X]}, "then", UNSURE),
    ],
)
def test_exists_guards_later_steps_but_not_its_siblings(condition, arm, expected):
    steps = {"test": {"when": {"if": condition, "then": END, arm: "s"}}, "s": trim("input.extra")}
    assert check(draft(steps, {"s": {"ok": END}})) == expected


def test_a_clause_is_guarded_by_those_before_it():
    clauses = [{"if": {"op": "not", "arg": EXTRA}, "then": END}, {"if": IS_X, "then": END}]
    assert check(draft({"pick": {"choose": {"clauses": clauses}}}, {})) == []
    assert check(draft({"pick": {"choose": {"clauses": clauses[::-1]}}}, {})) == UNSURE


@pytest.mark.parametrize(
    ("operator", "path", "expected"),
    [
        ("eq", "context.prior_outcome", []),
        ("eq", "context.scope_id", ["unresolved-reference: scope_id"]),
        ("gt", "input.topic", ['type-mismatch: "input.topic"']),
    ],
)
def test_what_a_condition_can_compare(operator, path, expected):
    node = {"id": "c", "type": "condition", "check": {"op": operator, "left": {"path": path}, "right": {"value": 1}}}
    assert check(plan([node], [("c", "true", END), ("c", "false", END)])) == expected


@pytest.mark.parametrize(
    ("wiring", "expected"),
    [
        ({"request": {"input.topic": "text"}, "resume": {"answer": "state.a"}}, []),
        ({"request": reads(text="input.words")}, ['type-mismatch: "input.words"']),
        ({"request": []}, ['missing-input: "s"']),
        ({"resume": writes(reply="state.a")}, ["unresolved-reference: reply"]),
        ({"resume": writes(answer="state.c")}, ["unknown-field: c"]),
        ({"request_schema": OBJECT, "request": reads(any="input.words")}, []),
    ],
)
def test_an_interrupt_is_held_to_its_schemas(wiring, expected):
    schemas = {"request_schema": schema(text=TEXT), "resume_schema": schema(answer=TEXT)}
    ask = {"kind": "k", **schemas, "request": reads(text="input.topic"), **wiring}
    assert check(draft({"s": {"interrupt": ask}}, {"s": {"submitted": END}})) == expected


@pytest.mark.parametrize(
    ("outputs", "bindings", "expected"),
    [
        (schema("b", a=TEXT, b=TEXT, topic=TEXT), [], []),
        (schema(b=TEXT), [], ['missing-input: "output_schema"']),
        (schema(a=NUMBER), [], ['type-mismatch: "a"']),
        (schema(x=TEXT), reads(x="state.a"), []),
        (schema(x=TEXT, a=TEXT), reads(x="state.a"), ['missing-input: "output"']),
        (OBJECT, reads(x="state.a"), ["unknown-field: x"]),
        (schema(x=TEXT), reads(x="context.prior_outcome"), ["unresolved-reference: prior_outcome"]),
    ],
)
def test_the_final_output_is_bound_or_copied_by_name(outputs, bindings, expected):
    assert check(draft({"s": trim(target="state.a")}, output_schema=outputs, output=bindings)) == expected


def test_unread_inputs_and_state_are_hints():
    workflow = draft({"s": trim("state.b", "state.a")}, input_schema=schema(b=TEXT, idle=TEXT))
    assert marks(workflow) == ['hint unused-value: "idle"', "hint unused-value: a"]


def test_the_model_keeps_the_place_of_each_name():
    step = trim({"root": "input", "parts": ["topic"]}, "state.a")
    text = json.dumps(draft({"s": step}))
    report = lint(text, "a.json", Options())
    (facts,), (document,) = report.facts, report.source.documents
    places = [
        *(edge.at for edge in facts.workflow.graph.edges),
        *(ref.step_at(0) for ref in facts.readings),
        *(write.at for write in facts.writings if write.name),
    ]
    assert [text[slice(*document.span(at))] for at in places] == ['"s"', '"__end__"', "topic", "short", "a"]


def test_a_message_spells_a_path_as_wf_does_and_advises_no_index():
    inputs = schema(**{"a.b": TEXTS})
    found = message(draft({"t": trim('input."a.b"')}, input_schema=inputs), catalogs=[DEFINITIONS])
    assert 'but `"a.b"` is an array of strings; a path cannot index an array' in found


@pytest.mark.parametrize(
    ("wiring", "mended"),
    [
        ({"in": {"text": "input.topic"}}, {"in": {"input.topic": "text"}}),
        ({"input": reads(**{"input.topic": "text"})}, {"input": reads(text="input.topic")}),
        (
            {"with": {"text": "a"}, "out": {"state.a": "short"}},
            {"with": {"text": "a"}, "out": {"short": "state.a"}},
        ),
    ],
)
def test_a_binding_that_is_back_to_front_is_one_finding(wiring, mended):
    wrong, right = (draft({"s": {"use": "t.trim", **each}}) for each in (wiring, mended))
    (finding,) = [each for each in findings(wrong, catalogs=[DEFINITIONS]) if each.severity != "hint"]
    assert (finding.rule, finding.message.endswith("the wrong way round; swap the two")) == ("invalid-path", True)
    assert json.loads(fixes(wrong)["Swap the two"]) == right


def test_overlapping_targets_do_not_make_the_field_look_unread():
    steps = {"f": fetch(page="state.page", size="state.page.size"), "s": trim("state.page.title")}
    found = marks(draft(steps, input_schema=schema()), catalogs=[DEFINITIONS])
    assert found == ['output-collision: "state.page.size"']


def test_a_step_of_two_kinds_may_write_and_lead_anywhere():
    both = trim(target="state.a") | {"when": {"if": exists("input.topic"), "then": "t"}}
    found = marks(draft({"s": both, "t": trim("state.a")}, {"t": {"ok": END}}), catalogs=[DEFINITIONS])
    assert [each for each in found if not each.startswith("hint")] == ['schema-violation: "when"']


def test_no_fix_reads_an_input_from_a_state_that_does_not_declare_it():
    assert "Change to `topic`" not in fixes(draft({"s": trim("state.a")}))
    assert "Change to `topic`" in fixes(draft({"s": trim("state.a")}, state={"topic": TEXT}))
