"""Recognition, layout, references and plugin calls."""

import json

import pytest

from fixing import fixed
from pilot_steps import FIND, PLUGIN, TEXT, call, check, post, scatter, simple, step, transform, without
from support import EXAMPLES, as_text, findings, marks, message, report_of, run, write_files
from wirelint.engine import Options, lint
from wirelint.fixes.listing import Fixer

BROKEN = [FIND, post("{{fuond}}")]


def dialect_of(root):
    return lint(as_text(root), "a.json", Options()).dialect


@pytest.mark.parametrize(
    "root",
    [
        BROKEN,
        {"steps": BROKEN},
        {"workflow": BROKEN},
        {"workflow_steps": BROKEN, "pilot_steps": None},
        {"pilot_steps": BROKEN, "workflow_steps": [{"purpose": "an outline for display"}]},
        {"workflow": {"workflow_steps": BROKEN}},
        {"phase4_output": {"workflow": BROKEN}},
        {"execution_flow": {"steps": BROKEN}},
    ],
)
def test_each_container_is_recognised_and_checked(root):
    assert marks(root) == ["unresolved-reference: fuond"]


@pytest.mark.parametrize(
    ("root", "dialect"),
    [
        ({"steps": [{"id": "a", "type": "transform", "outputs": ["x"]}]}, "flow"),
        ({"steps": [{"id": "a", "type": "transform", "operation": "x", "outputs": ["x"]}]}, "flow"),
        ({"steps": [{"id": "a", "type": "scatter_gather", "scatter": {"input": "$.inputs.x", "steps": []}}]}, "flow"),
        ({"steps": [{**FIND, "io_map": {}}]}, "flow"),
        ({"steps": [scatter(post("x"))]}, "pilot"),
        ({"steps": [{"script": "make"}, {"task": "Publish@1", "inputs": {"path": "out"}}]}, None),
        ({"on": "push", "jobs": {"test": {"steps": [{"run": "make"}]}}}, None),
        ({"steps": [{"type": "parallel", "steps": [{"type": "delay", "duration": 1}]}]}, None),
        ([{"type": "action", "label": "Save"}, {"type": "validation", "input": "email"}], None),
        ([{"type": ["action"]}, 1], None),
        ([], None),
    ],
)
def test_other_lists_of_steps_are_left_alone(root, dialect):
    assert dialect_of(root) == dialect


def test_the_example_is_clean():
    assert findings((EXAMPLES / "clean/tickets.pilot.json").read_text(encoding="utf-8")) == []


def test_steps_keyed_by_id_cannot_run():
    assert marks({"workflow": {"step1": FIND}}) == ['schema-violation: "workflow"']


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a {{ found.total }} {{step1.total}} {{step1.data.total}} {{step1.metadata.x}} {{var.found.total}} b", []),
        ("a {{found.hits[0].due_date}} {{found.hits.0['Due Date']}} {{found.hits.length}} {{found.hits[*].id}} b", []),
        ("a {{input.anything}} {{inputs.Cost (net) - EUR}} {{found.0}} b", []),
        ('a {"x": {"y": 1}} {{"k": 1}} b', []),
        ("{{found.totl}}", ["unresolved-reference: totl"]),
        ("{{found.id}}", ["unresolved-reference: id"]),
        ("{{Found.total}}", ["unresolved-reference: Found"]),
        ("{{found.data.total}}", ["unresolved-reference: data"]),
        ("{{step1.totl}}", ["unresolved-reference: totl"]),
        ("{{step7.total}}", ["unresolved-reference: step7"]),
        ("{{step9.link}}", ["unresolved-reference: step9"]),
        ("{{found.hits.id}}", ["unresolved-reference: id"]),
        ("{{found[*]}}", ["unresolved-reference: [*]"]),
        ("{{found.hits[-1]}}", ["unresolved-reference: [-1]"]),
        ("{{found.hits[0].id.part}}", ["unresolved-reference: part"]),
        ("{{item.id}}", ["unresolved-reference: item"]),
        ("{{found.total || 5}}", ["invalid-path: || 5"]),
        ("{{found.hits[x]}}", ["invalid-path: [x]"]),
        ("a {{found.total} b", ["invalid-path: {{found.total"]),
        ("{{found.hits[{{input.n}}]}}", ["invalid-path: {{found.hits["]),
        ("{{#each found.hits}}{{this.id}}{{/each}}", ["warning ineffective: {{#each found.hits}}"]),
        ("{{found.total}}: {{input.x}}", ['invalid-path: "{{found.total}}: {{input.x}}"']),
        ("{{found.total}} - {{input.x}}", ['warning invalid-path: "{{found.total}} - {{input.x}}"']),
        ("{{found.total}} * {{input.x}}", []),
        ("{{found.total}}:\n{{input.x}}", []),
        ("a {{config.x}} {{config.y}}", ["warning outdated-form: config"]),
        ("found.total", ['warning ineffective: "found.total"']),
        ("found.pdf", []),
    ],
)
def test_references(text, expected):
    assert check(FIND, post(text)) == expected


def test_an_id_that_cannot_be_referenced_is_one_finding():
    (finding,) = findings([call("fetch", "find"), post("a {{fetch.data.total}} {{fetch.hits}}")], catalogs=PLUGIN)
    assert "does not start with `step`" in finding.message
    assert len(finding.related) == 1


def test_a_variable_hides_a_step_of_its_name():
    assert check(call("step1", "find", output_variable="step1"), post("{{step1.data}}")) == [
        "unresolved-reference: data"
    ]


def test_declared_inputs_are_checked_both_ways():
    inputs = [{"name": "topic"}]
    assert marks({"required_inputs": inputs, "workflow_steps": [post("{{input.topci}}")]}) == [
        "unresolved-reference: topci"
    ]
    assert marks({"required_inputs": inputs, "workflow_steps": [post("x")]}) == ['hint unused-value: "topic"']


@pytest.mark.parametrize(
    ("action", "params", "expected"),
    [
        ("post", {}, ["missing-input"]),
        ("post", {"txet": "a"}, ["unknown-field"]),
        ("post", {"text": "a", "colour": "red"}, ["warning unknown-field"]),
        ("post", {"fields": {"text": "a"}}, []),
        ("post", {"fields": {"text": "a", "column": "{{found.totl}}"}}, ["unresolved-reference"]),
        ("post", {"text": "{{found}}", "rows": ["{{found.total}}"], "mail": {"to": "a@example.com", "re": 3}}, []),
        ("post", {"text": 3, "rows": "{{found}}"}, []),
        ("post", {"text": "a", "rows": "{{found.total}}"}, ["type-mismatch"]),
        ("post", {"text": "a", "tags": "{{found.hits}}"}, ["type-mismatch"]),
        ("post", {"text": "a", "tags": "{{found.hits[*].id}}"}, []),
        ("post", {"text": "a", "mail": {"re": "{{found.hits}}"}}, ["type-mismatch"]),
        ("find", {"limit": "20"}, []),
        ("find", {"limit": "twenty"}, ["type-mismatch"]),
        ("find", {"limit": "{{found.hits}}"}, ["type-mismatch"]),
        ("find", {"limit": 99}, ["warning type-mismatch"]),
        ("find", {"order": "newest"}, ["type-mismatch"]),
        ("fnid", {}, ["unknown-type"]),
    ],
)
def test_parameters(action, params, expected):
    assert [mark.partition(":")[0] for mark in check(FIND, call("step2", action, params))] == expected


def test_without_a_catalog_plugins_are_unknown():
    assert marks([call("step1", "anything", {"a": 1}), post("{{step1.data.x.y}}")]) == []


def test_a_folder_of_plugin_definitions_is_a_catalog(tmp_path):
    write_files(tmp_path, {"plugins/notes-plugin-v2.json": PLUGIN, "a.json": [call("step1", "post")]})
    done = run("check", "a.json", "--catalog", "plugins", "--output-format", "json", cwd=tmp_path)
    assert [finding["rule"] for finding in json.loads(done.stdout)] == ["missing-input"]


@pytest.mark.parametrize(
    ("action", "field", "expected"),
    [
        ("find", "total", []),
        ("find", "Total", []),
        ("find", "extra", ["warning unresolved-reference: extra"]),
        ("find", "other", ["unresolved-reference: other"]),
        ("raw", "EXTRA", []),
        ("raw", "other", ["warning unresolved-reference: other"]),
    ],
)
def test_the_plugin_wins_over_a_declared_schema(action, field, expected):
    declaring = call("step1", action, output_schema={"properties": {"extra": TEXT, "Total": TEXT}})
    assert check(declaring, post(f"{{{{step1.{field}}}}}")) == expected


def test_step_id_is_reported_and_then_taken_as_the_id():
    older = {"step_id": "step1", **without(FIND, "id")}
    assert check(older, post("{{step1.totl}}")) == ['outdated-form: "step_id"', "unresolved-reference: totl"]
    assert check({**FIND, "step_id": "step1"}) == []
    assert check({**FIND, "step_id": "first"}) == ['warning ineffective: "first"']


def test_a_scatter_under_config_is_reported_and_then_checked():
    config = {"data": "{{found.hits}}", "item_variable": "note", "actions": [post("{{note.idd}}", "step3")]}
    older = step("step2", "scatter_gather", config=config, output_variable="links")
    assert check(FIND, older, post("{{links[0].link}}")) == ['outdated-form: "config"', "unresolved-reference: idd"]


UNDER_CONFIG = {"data": "{{found.hits}}", "item_variable": "note", "actions": [post("{{note.id}}", "step3")]}


def test_the_other_settings_under_config_count_and_are_carried_over():
    settings = {"itemVariable": "note", "continueOnError": True, "label": "Notes"}
    config = without(UNDER_CONFIG, "item_variable") | settings | {"output_variable": "links"}
    steps = [FIND, step("step2", "scatter_gather", config=config), post("{{links[0].link}}")]
    assert check(*steps) == ['outdated-form: "config"']
    after = json.loads(fixed(steps))
    assert check(*after) == []
    assert settings.items() <= after[1]["scatter"].items()


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("input", "found.hits"),
        ("itemVariable", "other"),
        ("steps", []),
        ("max_concurrency", None),
        ("continueOnError", "yes"),
        ("gather", {"operation": "flatten"}),
        ("output_variable", "other"),
    ],
)
def test_a_setting_under_config_that_would_be_lost_or_wrong_leaves_no_fix(key, value):
    older = step("step2", "scatter_gather", config=UNDER_CONFIG | {key: value}, output_variable="links")
    (finding,) = Fixer(report_of([FIND, older])).findings()
    assert f"what becomes of `{key}`" in finding.message
    assert not finding.fixes


def test_spellings_that_the_engine_converts_are_warnings():
    body = [post("{{note.id}}", "step3")]
    converted = step("step2", "scatter_gather", scatter={"items": "{{found.hits}}", "item_name": "note"}, steps=body)
    assert check(FIND, converted) == ['warning outdated-form: "items"']
    # The conversion drops `itemVariable`, so the item is `item`.
    converted |= {"scatter": {"items": "{{found.hits}}", "itemVariable": "note"}, "steps": [post("{{item.id}}")]}
    assert check(FIND, converted) == ['warning outdated-form: "items"']
    older = step("step2", "action", plugin="notes", operation="post", config={"text": "{{found.totl}}"})
    assert check(FIND, older) == ['warning outdated-form: "operation"', "unresolved-reference: totl"]
    unnamed = {**without(call("", "find"), "id"), "type": "plugin_action"}
    assert check(unnamed, post("{{step1.total}}")) == ['warning outdated-form: "plugin_action"']


INNER = scatter(post("{{file.mimeType}}", "step4"), input="{{note.files}}", id="step3", item="file")


@pytest.mark.parametrize(
    ("broken", "words"),
    [
        (without(INNER, "gather"), "no `gather`"),
        (without(INNER, "scatter"), "no `scatter`"),
        ({**INNER, "gather": {}}, "no `operation`"),
        ({**INNER, "gather": {"operation": "colect"}}, "did you mean `collect`"),
        ({**INNER, "scatter": without(INNER["scatter"], "input")}, "no `input`"),
        ({**INNER, "scatter": {**INNER["scatter"], "steps": []}}, "`steps` is empty"),
        (without(post("a"), "id"), "no `id`"),
        (without(post("a"), "action"), "no `action`"),
        (step("step3", "conditional", condition=without(simple("note.id"), "conditionType")), "`conditionType`"),
        (step("step3", "conditional", condition=simple("note.id", "is")), "cannot be `is`"),
        (step("step3", "loop", iterateOver=[1], loopSteps=[post("a")]), "cannot run a `loop`"),
        (transform("fliter", "{{note.files}}", "step3"), "did you mean `filter`"),
        (post("a", output_varible="x"), "did you mean `output_variable`"),
    ],
)
def test_a_wrong_layout_is_one_violation_at_any_depth(broken, words):
    nested = step("step5", "conditional", condition="found.total > 0", else_steps=[scatter(broken)])
    (finding,) = findings([FIND, nested], catalogs=PLUGIN)
    assert finding.rule == "schema-violation"
    assert words in finding.message


def test_a_missing_gather_hides_no_other_fault():
    lacking = without(scatter(post("{{nope}}", "step3"), output_variable="all"), "gather")
    assert [mark.partition(":")[0] for mark in check(FIND, lacking)] == ["schema-violation", "unresolved-reference"]


def test_missing_names_are_one_hint():
    assert check(without(FIND, "name"), without(post("a"), "name")) == ['hint schema-violation: "step1"']


def test_a_nested_step_cannot_repeat_an_outer_id():
    assert check(FIND, scatter(post("a", "step1"))) == ['duplicate-node: "step1"']
    assert check(FIND, scatter(post("a")), scatter(post("a"), id="step3")) == []


@pytest.mark.parametrize(
    ("keys", "field", "expected"),
    [
        ({}, "summary", []),
        ({}, "text", ["unresolved-reference: text"]),
        ({"output_schema": {"fields": [{"name": "a"}]}}, "a", []),
        ({"output_schema": {"fields": [{"name": "a"}]}}, "result", ["unresolved-reference: result"]),
        (
            {"output_schema": {"properties": {"a": TEXT}}, "config": {"output_schema": {"properties": {"b": TEXT}}}},
            "a",
            ["unresolved-reference: a"],
        ),
        ({"type": "ai_call", "params": {"messages": [{"content": "{{found.total}}"}]}}, "anything", []),
        ({"prompt": "Sum up {{found.hist}}"}, "result", ["warning unresolved-reference: hist"]),
        ({"input": "{{fuond}}", "config": {"input": "{{fuond}}"}}, "result", ["unresolved-reference: fuond"]),
        ({"input": "found"}, "result", ['warning ineffective: "found"']),
    ],
)
def test_ai_steps(keys, field, expected):
    assert check(FIND, step("step2", "ai_processing") | keys, post(f"{{{{step2.{field}}}}}")) == expected


def test_a_classifier_labels_its_items():
    config = {"ai_type": "classify", "input": "found.hits", "output_schema": {"fields": [{"name": "mood"}]}}
    reader = post("a {{step2[0].mood}} {{step2[0].id}} {{step2[0].modo}}")
    assert check(FIND, step("step2", "ai_processing", config=config), reader) == ["unresolved-reference: modo"]


@pytest.mark.parametrize(
    "keys",
    [
        {"type": "switch", "evaluate": "{{fuond}}", "cases": {}},
        {"type": "enrichment", "sources": [{"key": "a", "from": "{{fuond}}"}], "strategy": "merge"},
        {"type": "validation", "input": "{{fuond}}", "rules": []},
        {"type": "comparison", "left": 1, "right": "{{fuond}}", "operation": "diff"},
        {"type": "human_approval", "approvers": ["a"], "approvalType": "any", "title": "{{fuond}}"},
        {"type": "deterministic_extraction", "input": "{{fuond}}"},
        {"type": "llm_decision", "input": "{{fuond}}"},
    ],
)
def test_each_plain_type_reads_its_fields(keys):
    assert check(FIND, step("step2", **keys)) == ["unresolved-reference: fuond"]


def test_a_type_that_always_fails_is_a_warning():
    assert message([step("step1", "delay", duration=5)], dialect="pilot").startswith(
        "the engine fails on every `delay`"
    )
    assert check(step("step1", "delay", duration=5)) == ['warning ineffective: "delay"']


@pytest.mark.parametrize("path", ["step1.hits[0]", "step1.data.hits[0]"])
def test_a_message_spells_a_path_as_the_file_does(path):
    assert message([FIND, post(f"{{{{{path}.x}}}}")], catalogs=PLUGIN).startswith(f"`{path}` has no field")


def leaving_empty(*entries):
    return PLUGIN | {
        "actions": PLUGIN["actions"] | {"find": PLUGIN["actions"]["find"] | {"output_dependencies": entries}}
    }


@pytest.mark.parametrize("listed", ["hits[].dueDate", "hits.dueDate", "dueDate"])
def test_a_field_that_a_parameter_leaves_empty(listed):
    plugin = leaving_empty({"when_param": {"order": "new"}, "unpopulated_fields": [listed], "message": "drop `order`"})

    def reading(field, **params):
        return [FIND | {"params": params}, scatter(post(f"{{{{note.{field}}}}}"))]

    found = message(reading("dueDate", order="new"), catalogs=plugin)
    assert found == '`note.dueDate` is not filled in with `order: "new"`; drop `order`'
    assert marks(reading("due_date", order="new"), catalogs=plugin) == ["warning unresolved-reference: due_date"]
    for fine in reading("size", order="new"), reading("dueDate"), reading("dueDate", order="{{input.order}}"):
        assert marks(fine, catalogs=plugin) == []


@pytest.mark.parametrize("entry", [{"when_param": {}, "unpopulated_fields": ["total"]}, {"when_param": 1}, "total"])
def test_an_output_dependency_without_a_condition_says_nothing(entry):
    assert marks([FIND, post("{{found.total}}")], catalogs=leaving_empty(entry)) == []


_SORT = transform("sort", "{{found.hits}}")
_EACH = {"input": "{{found.hits}}", "item_variable": "note", "steps": [post("{{note.id}}", "step3")]}


@pytest.mark.parametrize(
    ("key", "steps"),
    [
        ("outputVariable", [call("step2", "find", outputVariable="more"), post("{{more.total}} of {{more.hits}}.")]),
        ("output_variabel", [without(_SORT, "output_variable") | {"output_variabel": "out"}, post("{{out}}")]),
        ("item_variable", [scatter() | {"scatter": _EACH}]),
        (
            "thenSteps",
            [step("step2", "conditional", condition="input.a", thenSteps=[call("step3", "find")]), post("{{step3}}")],
        ),
    ],
)
def test_a_misspelt_key_is_the_one_error_when_a_name_under_it_is_read(key, steps):
    assert check(FIND, *steps) == [f'schema-violation: "{key}"']


def test_a_key_is_not_taken_for_one_that_does_nothing():
    assert check(FIND | {"output": "hits"}) == []
