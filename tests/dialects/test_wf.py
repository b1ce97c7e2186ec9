"""wf: recognition, the form of a document, routes and definitions."""

import json

import pytest

from dialects.wf_documents import (
    CONCURRENT,
    DEFINITIONS,
    END,
    NUMBER,
    OBJECT,
    TEXT,
    TEXTS,
    definition,
    draft,
    each,
    exists,
    plan,
    reads,
    schema,
    trim,
    writes,
)
from support import marks, message, run, write_files
from wirelint.engine import lint
from wirelint.report import Options

JUDGE = {"use": "t.judge"}
TRIM_NODE = {"id": "s", "type": "node", "node": "t.trim", "input": reads(text="input.topic")}
TO_END = [("s", "ok", END)]
NO_HINTS = {"ignore": ["unused-value"]}


def check(workflow, catalogs=(DEFINITIONS,)):
    return marks(workflow, catalogs=catalogs, **NO_HINTS)


@pytest.mark.parametrize(
    "wrap",
    [lambda inner: inner, lambda inner: {"id": "w", "revision": 1, "draft": inner}, lambda inner: {"plan": inner}],
)
def test_it_is_recognised_inside_its_wrappers(wrap):
    assert check(wrap(draft({"s": trim("input.topci")}))) == ["unresolved-reference: topci"]
    assert check(wrap(plan([TRIM_NODE], TO_END))) == []


def test_nodes_and_edges_without_a_state_are_not_wf():
    assert lint(json.dumps({"start": "a", "nodes": [{"id": "a"}], "edges": []}), "a.json", Options()).dialect != "wf"


def test_a_saved_draft_has_underscores_and_nulls():
    steps = {
        "test": {"when": {"if_": exists("input.extra"), "then": "loop", "otherwise": None}},
        "loop": {"foreach": {"over": "input.words", "as_": "word", "concurrent": None}},
        "s": {**trim("context.word"), "desc": None, "retry": None, "timeout_seconds": None},
    }
    assert check(draft(steps, {"loop": {"loop": "s", "done": END}, "s": {"ok": END}})) == []


@pytest.mark.parametrize(
    ("step", "underlined"),
    [
        ({"desc": "nothing"}, '"s"'),
        ({"join": {}, "end": {}}, '"s"'),
        ({**trim(), "inputs": []}, '"inputs"'),
        ({**trim(), "retry": -1}, "-1"),
        ({**trim(), "in": {"input.topic": "text"}}, '"in"'),
        ({"use": "t.trim", "input": [{"target": "text", "pth": "input.topic"}]}, '"pth"'),
        ({"use": "t.trim", "input": [{"target": "text", "path": "input.topic", "value": "x"}]}, "{"),
        ({"subgraph": {"workflow": {"name": 7}}}, "7"),
        ({"interrupt": {"kind": "k", "outcomes": ["ok"], "resume_schema": {"type": "array"}}}, '"array"'),
    ],
)
def test_a_malformed_step_is_one_finding(step, underlined):
    assert check(draft({"s": step})) == [f"schema-violation: {underlined}"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"mode": "parallel", "parallel": {"max_active": 20}}, []),
        ({"mode": "concurrent"}, ['schema-violation: "concurrent"']),
        ({"concurrent": {}}, ['schema-violation: "concurrent"']),
        ({"mode": "concurrent", "concurrent": {"max_active": 21}}, ["schema-violation: 21"]),
        ({"item_error": {"collect_to": "state.all"}}, ['schema-violation: "collect_to"']),
        ({"on_item_error": "skip"}, ['invalid-route: "loop"']),
    ],
)
def test_the_settings_of_a_loop_agree(settings, expected):
    routes = {"loop": {"loop": END, "done": END}}
    assert check(draft({"loop": each(**settings)}, routes, state={"all": TEXTS})) == expected


@pytest.mark.parametrize(
    ("mode", "place", "expected"),
    [
        (CONCURRENT, "state.all", []),
        (CONCURRENT, None, ['schema-violation: "item_error"']),
        (CONCURRENT, "state.a", ['type-mismatch: "state.a"']),
        (CONCURRENT, "state.errors", ["unknown-field: errors"]),
        ({}, "state.all", ['warning ineffective: "collect_to"']),
    ],
)
def test_errors_are_collected_in_a_declared_array(mode, place, expected):
    loop = each(item_error={"action": "collect", "collect_to": place}, **mode)
    routes = {"loop": dict.fromkeys(("loop", "done", "completed_with_errors"), END)}
    assert check(draft({"loop": loop}, routes, state={"all": {"type": "array"}})) == expected


def test_a_plan_ignores_unknown_keys_but_a_slip_is_reported_alone():
    assert check(plan([{**TRIM_NODE, "position": [0, 0]}], TO_END, author="me")) == []
    slipped = {"id": "s", "type": "node", "node": "t.trim", "inptu": reads(text="input.topic")}
    assert check(plan([slipped], TO_END)) == ['warning schema-violation: "inptu"']


def test_a_plan_forbids_any_map_beside_any_list_and_a_draft_only_its_own():
    assert check(plan([{**TRIM_NODE, "out_map": {"short": "state.a"}}], TO_END)) == ['schema-violation: "out_map"']
    ask = {"id": "s", "type": "interrupt", "kind": "k", "outcomes": ["ok"], "request": [], "out_map": {}}
    assert check(plan([ask], TO_END)) == ['schema-violation: "out_map"']
    assert check(draft({"s": {"use": "t.trim", "input": reads(text="input.topic"), "out": {"short": "state.a"}}})) == []


def test_settings_that_the_engine_ignores():
    assert check(draft({"s": {**trim(), "retry": 2}})) == ['warning ineffective: "retry"']
    assert check(draft({"s": {**trim(), "retry": 0}})) == []


@pytest.mark.parametrize(
    ("routes", "expected"),
    [
        ({"s": {"yes": END, "no": "s"}}, []),
        ({"s": {"yes": END}}, ['invalid-route: "s"']),
        ({"s": {"yes": END, "nope": END}}, ['invalid-route: "nope"']),
        ({"s": {"yes": END, "no": "gone"}}, ['unknown-node: "gone"']),
        ({"s": {"yes": END, "no": END}, "__start__": {"ok": "s"}}, ['unknown-node: "__start__"']),
        ({"s": {"yes": END, "no": END}, END: {"ok": "s"}}, ['unknown-node: "__end__"']),
        ({"s": {"yes": "s", "no": "s"}}, ['dead-end: "s"']),
    ],
)
def test_each_outcome_has_one_destination(routes, expected):
    assert check(draft({"s": JUDGE}, routes)) == expected


def test_the_end_is_offered_only_as_a_destination():
    assert "did you mean `__end__`?" in message(draft({"s": trim()}, {"s": {"ok": "__end"}}), **NO_HINTS)
    assert END not in message(draft({"s": trim()}, start="other"), **NO_HINTS)


def test_repeats_in_a_plan():
    assert check(plan([TRIM_NODE], TO_END * 2)) == ['invalid-route: "__end__"']
    assert check(plan([TRIM_NODE, TRIM_NODE], TO_END)) == ['duplicate-node: "s"']
    assert check(plan([TRIM_NODE], TO_END, node_defs=DEFINITIONS[:1] * 2)) == ['duplicate-node: "t.trim"']


def test_a_step_that_nothing_reaches():
    assert check(draft({"s": trim(), "lost": trim()}, {"s": {"ok": END}, "lost": {"ok": END}})) == [
        'orphaned-node: "lost"'
    ]


@pytest.mark.parametrize(
    ("outcomes", "expected"),
    [(["ok", "bad"], []), (["ok"], ['invalid-route: "bad"']), (["bad"], ['invalid-route: "__end__"'])],
)
def test_every_ending_is_among_the_outcomes(outcomes, expected):
    steps = {"s": JUDGE, "stop": {"end": {"outcome": "bad"}}}
    assert check(draft(steps, {"s": {"yes": END, "no": "stop"}}, outcomes=outcomes)) == expected


def test_a_decision_names_its_own_destinations():
    steps = {"test": {"when": {"if": exists("input.extra"), "then": END}}}
    assert check(draft(steps, {"test": {"true": END}})) == ['invalid-route: "true"']


def test_a_compiled_test_takes_the_name_of_a_later_step_only():
    pick = {"choose": {"clauses": [{"if": exists("input.extra"), "then": name} for name in (END, "pick_2")]}}
    routes = {"pick_2": {"ok": END}}
    assert check(draft({"pick": pick, "pick_2": trim()}, routes)) == ['duplicate-node: "pick_2"']
    assert check(draft({"pick_2": trim(), "pick": pick}, routes, start="pick")) == []


def test_a_repeated_case_hides_the_first():
    cases = [{"equals": "x", "then": "s"}, {"equals": "x", "then": END}]
    steps = {"pick": {"match": {"value": "input.topic", "cases": cases}}, "s": trim()}
    assert check(draft(steps, {"s": {"ok": END}})) == ['warning ineffective: "x"']


def test_a_body_cannot_route_back_to_its_loop():
    routes = {"loop": {"loop": "s", "done": END}, "s": {"ok": "loop"}}
    assert check(draft({"loop": each(), "s": trim()}, routes)) == ['invalid-route: "loop"']


def test_an_unreadable_step_may_be_a_loop():
    steps = {"loop": {"forach": each()["foreach"]}, "s": trim("context.word")}
    assert check(draft(steps, {"loop": {"loop": "s", "done": END}, "s": {"ok": END}})) == ['schema-violation: "loop"']


def test_without_definitions_fields_and_outcomes_are_unknown():
    step = {"use": "t.other", "input": reads(any="input.topic"), "output": writes(thing="state.a")}
    workflow = draft({"s": step}, {"s": {"odd": END}})
    assert check(workflow, []) == []
    assert check(workflow) == ['unknown-type: "t.other"']
    assert check(draft({"s": {"use": "wf.std.constant"}})) == []


def test_definitions_come_from_the_plan_then_a_catalog_then_a_snapshot():
    numeric = schema(text=NUMBER)
    mismatch = ['type-mismatch: "input.topic"']
    assert check(plan([TRIM_NODE], TO_END, node_defs=[definition("t.trim", numeric, OBJECT)])) == mismatch
    artifact = {
        "plan": plan([TRIM_NODE], TO_END),
        "required_capabilities": {"t.trim": {"input_schema_snapshot": numeric}},
    }
    assert check(artifact) == []
    assert check(artifact, []) == mismatch


def test_the_command_reads_definitions_and_refuses_broken_ones(tmp_path):
    files = {"a.json": draft({"s": {"use": "t.trim"}}), "defs.json": DEFINITIONS, "bad.json": [{"outcomes": ["ok"]}]}
    write_files(tmp_path, files)
    done = run("check", "a.json", "--catalog", "defs.json", cwd=tmp_path)
    assert (done.returncode, "nothing supplies the input `text`" in done.stdout) == (1, True)
    assert run("check", "a.json", "--catalog", "bad.json", cwd=tmp_path).returncode == 2


CALL = {
    "workflow": {"name": "kid"},
    "input_schema": schema(text=TEXT),
    "output_schema": schema(answer=TEXT),
    "input": reads(text="input.topic"),
    "output": writes(answer="state.a"),
}


def test_a_subgraph_binds_only_what_its_own_schemas_list():
    assert check(draft({"s": {"subgraph": CALL}})) == []
    bare = {key: value for key, value in CALL.items() if not key.endswith("_schema")}
    assert check(draft({"s": {"subgraph": bare}})) == ["unknown-field: text", "unresolved-reference: answer"]


@pytest.mark.parametrize("reference", [{"name": "kid"}, {"artifact_id": "k", "version": 3}, "workflow.k.v3"])
@pytest.mark.parametrize(
    ("difference", "expected"),
    [
        ({}, []),
        ({"input_schema": schema(text=TEXT, more=TEXT)}, ['type-mismatch: "input_schema"']),
        ({"output_schema": schema(answer=NUMBER)}, ['type-mismatch: "output_schema"']),
        ({"outcomes": ["ok", "bad"]}, ['invalid-route: "s"']),
    ],
)
def test_a_subgraph_is_held_to_a_child_in_the_catalog(reference, difference, expected):
    interface = {key: CALL[key] for key in ("input_schema", "output_schema")} | difference
    child = {"id": "k", "version": 3, "plan": plan([TRIM_NODE], TO_END, name="kid", **interface)}
    assert check(draft({"s": {"subgraph": {**CALL, "workflow": reference}}}), [child]) == expected


@pytest.mark.parametrize(
    ("routes", "found"),
    [
        ({"j": {"yes": "s", "no": "s"}, "s": {"ok": "j"}}, 'dead-end: "j"'),
        ({"j": {"yes": "s", "no": END}, "s": {"ok": "s"}}, 'dead-end: "s"'),
        ({"j": {"yes": "s", "no": END}}, 'invalid-route: "s"'),
    ],
)
def test_a_value_that_cannot_reach_the_end_is_not_also_unused(routes, found):
    schemas = {"input_schema": schema(topic=TEXT), "output_schema": schema("a", a=TEXT)}
    workflow = draft({"j": JUDGE, "s": trim(target="state.a")}, routes, **schemas)
    assert marks(workflow, catalogs=[DEFINITIONS]) == [found]


@pytest.mark.parametrize(
    ("settings", "found"),
    [
        ({"concurrent": {}, "item_error": {"action": "collect", "collect_to": "state.all"}}, '"concurrent"'),
        ({**CONCURRENT, "item_error": {"collect_to": "state.all"}}, '"collect_to"'),
    ],
)
def test_a_loop_setting_that_is_left_out_is_one_finding(settings, found):
    routes = {"loop": dict.fromkeys(("loop", "done", "completed_with_errors"), END)}
    assert check(draft({"loop": each(**settings)}, routes, state={"all": TEXTS})) == [f"schema-violation: {found}"]
