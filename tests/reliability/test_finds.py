"""What fuzzing and damaged files once broke, each at its smallest."""

import pytest

import dify_apps as dify
import pilot_steps as pilot
from large_workflows import chain
from mangling import try_completion
from support import as_text, at_cursor, marks, message, report_of
from wirelint.fixes.mapping import map_node
from wirelint.ide.actions import actions_at
from wirelint.ide.completion import complete
from wirelint.ide.navigation import uses
from wirelint.ide.renaming import rename_at
from wirelint.syntax.changes import EditRefusedError, Put, Remove, Replace, apply_edits
from wirelint.syntax.document import At
from wirelint.syntax.editing import edits_for
from wirelint.syntax.read import read


def edited(text, change):
    (document,) = read(text, "json" if text.startswith('{"') else "yaml").documents
    return apply_edits(text, edits_for(document, [change(document.root)]))


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("- a\n-\n", lambda root: Replace(At(root, 1), "b"), "- a\n- b\n"),
        ("a: &x\n", lambda root: Put(root, ("a",), "b"), "a: &x b\n"),
        ("a: []# c\n", lambda root: Put(root, ("a",), "b"), "a: b # c\n"),
        ("a: !!str 1\n", lambda root: Put(root, ("a",), "b"), "a: !!str b\n"),
        ("a: 1\n<<: {b: 2}\n", lambda root: Put(root, ("c",), 3), "a: 1\nc: 3\n<<: {b: 2}\n"),
        ("a: 1\nb: 2\na: 3\n", lambda root: Remove(At(root, "b")), "a: 1\na: 3\n"),
    ],
)
def test_an_unusual_layout_is_edited(before, change, after):
    assert edited(before, change) == after


@pytest.mark.parametrize(
    ("text", "change", "reason"),
    [
        ("a: &x {j: 1}\nm:\n  <<: *x\n  i: 2\n", lambda root: Remove(At(root["m"], "i")), "`<<`"),
        ("a: !Ref Queue\n", lambda root: Put(root, ("a",), "b"), "`!Ref`"),
        ("? a\n: 1\nb: 2\n", lambda root: Remove(At(root, "a")), "`key: value`"),
        ("&x a: 1\n", lambda root: Put(root, ("b",), 2), "`key: value`"),
        ("a: 1\nb: 2\n", lambda root: Replace(At(root, "a", True), "b"), "already"),
        ("ax: 1\nbx: 2\n", lambda root: Replace(At(root, "ax", True).within(0, 1), "b"), "already"),
        ("? a\n: b: 1\n", lambda root: Remove(At(root["a"], "b")), "`key: value`"),
        ("-\n|\n text\n", lambda root: Replace(At(root, 0), "b"), "beside its key"),
        ("a:\n  b: |\n    text", lambda root: Put(root, ("c",), 1), "ends this file"),
        ("a: &x:y", lambda root: Replace(At(root, "a").within(0, 1), "b"), "name of this anchor"),
        ("{a}", lambda root: Put(root, ("a",), 2), "`key: value`"),
        ('{"a": 1, "b": oops, "c": 3}', lambda root: Remove(At(root, "a")), "a fault of its own"),
        ("a: 1\nb: 'oops\nc: 3\n", lambda root: Remove(At(root, "a")), "a fault of its own"),
    ],
)
def test_an_edit_that_would_lose_or_garble_text_is_refused(text, change, reason):
    with pytest.raises(EditRefusedError, match=reason):
        edited(text, change)


@pytest.mark.parametrize(
    ("workflow", "inputs", "outputs"),
    [(dify.app({"s": dify.start(), "z": dify.answer()}), [("a", "b")], []), (chain("wf", 3), [], [("a", "b")])],
)
def test_what_the_end_cannot_take_is_refused(workflow, inputs, outputs):
    with pytest.raises(EditRefusedError):
        map_node(report_of(workflow), "END", inputs, outputs)


@pytest.mark.parametrize(
    ("dialect", "workflow"),
    [("flow", {"nodes": 1, "steps": [{"id": "a", "outputs": [{}]}]}), ("pilot", {"pilot_steps": 1, "steps": [1]})],
)
def test_the_spelling_behind_an_ill_typed_one_is_not_trusted(dialect, workflow):
    assert marks(workflow, dialect=dialect) == ["schema-violation: 1"]


def test_a_long_run_of_blanks_in_open_braces_is_no_hang():
    text = "{{a" + " " * 1_000_000
    assert marks({"nodes": [{"id": "a", "outputs": [], "params": {"p": text}}]}) == []
    assert pilot.check(pilot.post(text)) == ["invalid-path: {{a"]
    state = {"Type": "Succeed", "InputPath": text.replace("{{a", "$.a[") + "x]"}
    assert "does not parse" in message({"StartAt": "a", "States": {"a": state}})


def test_actions_are_listed_on_an_orphan():
    workflow = chain("flow", 3)
    workflow["nodes"].append({"id": "lone$0ly", "outputs": []})
    report, offset = at_cursor(workflow)
    assert "Remove `lonely`" in [action.title for action in actions_at(report, (offset, offset), ["fix"])]


def test_a_structured_wf_path_is_completed_without_its_root():
    workflow = chain("wf", 3)
    workflow["nodes"][2]["input"][0]["path"] = {"root": "state", "parts": ["ste$0"]}
    texts = {item.edit.text for item in complete(*at_cursor(workflow))}
    assert {"step0", "step1"} <= texts <= {"step0", "step1", "step2"}


@pytest.mark.parametrize("typed", ["!$0web-search", "web\n    sea$0rch"])
def test_a_completed_type_holds_the_cursor_and_stays_on_its_line(typed):
    report, offset = at_cursor(f"nodes:\n- id: a\n  type: {typed}\n")
    assert complete(report, offset)
    try_completion(report, offset)


def test_uses_are_found_beside_a_faulty_schema():
    workflow = chain("wf", 3) | {"state_schema": {"properties": "none", "required": 1}}
    workflow["nodes"][1]["input"][0]["path"] = "state.st$0ep0"
    assert len(uses(*at_cursor(workflow))) == 2


def renamed(workflow, name):
    report, offset = at_cursor(workflow)
    return apply_edits(report.source.text, rename_at(report, offset, name))


def test_an_error_on_a_name_does_not_stop_its_renaming():
    workflow = chain("flow", 3)
    workflow["nodes"].append({"id": "lone$0ly", "outputs": []})
    assert renamed(workflow, "apart") == as_text(workflow).replace("lone$0ly", "apart")


@pytest.mark.parametrize("condition", [{"field": "step1.data.total", "operator": "exists"}, ["{{step1.data.total}}"]])
def test_a_name_is_not_renamed_past_a_use_in_a_faulty_part(condition):
    steps = [pilot.call("step$01", "find"), pilot.post("Hello", executeIf=condition)]
    with pytest.raises(EditRefusedError, match="may use this name"):
        renamed({"workflow_steps": steps}, "step_find")


def test_a_wf_input_is_renamed_where_it_is_read_from_the_state():
    workflow = chain("wf", 3)
    workflow["input_schema"] = {"properties": {"to$0pic": {"type": "string"}}, "required": ["topic"]}
    workflow["state_schema"] = {"fields": workflow["state_schema"]["properties"] | {"topic": {"type": "string"}}}
    workflow["nodes"][2]["input"][0]["path"] = "state.topic"
    assert renamed(workflow, "theme") == as_text(workflow).replace("$0", "").replace("topic", "theme")
