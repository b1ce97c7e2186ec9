"""`$0` is the cursor."""

import json

import pytest

from dialects.wf_documents import TEXT, draft, reads, schema, trim
from pilot_steps import FIND, post, scatter, simple, step, transform
from support import as_text, at_cursor, clean_examples, report_of
from wirelint.ide.renaming import rename_at
from wirelint.ide.symbols import Sort, symbols_of
from wirelint.syntax.changes import EditRefusedError, apply_edits


def renamed(workflow, name):
    report, offset = at_cursor(workflow)
    return apply_edits(report.source.text, rename_at(report, offset, name))


def renamed_in(report, old, new, sort):
    (checked,) = report.workflows
    table = symbols_of(checked)
    at = next(each.at for each in table.of(table.named(old)) if each.at and each.symbol.sort is sort)
    return apply_edits(report.source.text, rename_at(report, checked.document.span(at)[0], new))


@pytest.mark.parametrize(("path", "text"), clean_examples(), ids=lambda each: getattr(each, "name", ""))
def test_renaming_any_node_keeps_an_example_clean_and_renaming_back_restores_it(path, text):
    report = report_of(text, path)
    for node in report.facts[0].workflow.nodes():
        changed = renamed_in(report, node.id, "step_other", Sort.NODE)
        after = report_of(changed, path)
        assert after.findings == []
        assert node.id not in [each.id for each in after.facts[0].workflow.nodes()]
        assert renamed_in(after, "step_other", node.id, Sort.NODE) == text


@pytest.mark.parametrize(
    ("name", "old", "times"),
    [
        ("digest.flow.yaml", "topic", 3),
        ("release-notes.pflow.json", "since", 2),
        ("tickets.pilot.json", "urgent", 3),
        ("tickets.pilot.json", "ticket", 2),
        ("tickets.pilot.json", "channel", 2),
        ("review.wf.json", "blockers", 3),
        ("review.wf.json", "files", 3),
        ("support.dify.yml", "questions", 2),
        ("support.dify.yml", "customer", 2),
    ],
)
def test_a_key_is_renamed_at_each_use_in_every_dialect(name, old, times):
    path, text = next(each for each in clean_examples() if each[0].name == name)
    changed = renamed_in(report_of(text, path), old, "fresh", Sort.KEY)
    assert (changed.count("fresh"), changed.replace("fresh", old)) == (times, text)
    assert report_of(changed, path).findings == []


def test_text_that_only_looks_like_the_name_stays():
    text = """
        nodes:
          - {id: se$0arch, outputs: [search], description: search the web}  # search
          - {id: b, params: {p: "search ${search.search} $.search", search: 1}}
        """
    assert renamed(text, "find") == as_text(text).replace("se$0arch", "find").replace("${search.", "${find.")


def test_a_new_name_gets_the_quotes_and_brackets_that_it_needs():
    text = "nodes: [{id: a$0, outputs: [x]}, {id: b, io_map: {v: $.a.outputs.x}}]\nedges: [{from: a, to: b}]"
    assert renamed(text, "on").count('"on"') == 2
    assert renamed(text, "my node") == (
        "nodes: [{id: my node, outputs: [x]}, {id: b, io_map: {v: \"$['my node'].outputs.x\"}}]\n"
        "edges: [{from: my node, to: b}]"
    )


def test_a_node_that_is_known_by_its_type_gets_an_id():
    text = "nodes: [{type: fet$0ch, outputs: [x]}, {id: b, io_map: {v: $.fetch.outputs.x}}]"
    assert renamed(text, "a") == "nodes: [{type: fetch, outputs: [x], id: a}, {id: b, io_map: {v: $.a.outputs.x}}]"


def test_a_store_key_is_renamed_through_mappings_where_the_nodes_choose_their_names():
    text = "nodes: [{id: a, outputs: [x]}, {id: b, inputs: [x], io_map: {}}, {id: c, io_map: {v: $.shared.x$0}}]"
    assert renamed(text, "y") == (
        'nodes: [{id: a, outputs: [x], output_mappings: {x: "y"}}, '
        '{id: b, inputs: [x], io_map: {}, input_mappings: {x: "y"}}, {id: c, io_map: {v: $.shared.y}}]'
    )


def test_a_declared_output_takes_its_readers_along():
    text = "nodes: [{id: a, outputs: [hi$0ts]}, {id: b, io_map: {v: $.a.outputs.hits, w: $.shared.hits}}]"
    assert renamed(text, "found") == as_text(text).replace("$0", "").replace("hits", "found")


def test_a_result_path_is_renamed_where_its_value_is_read_and_not_where_the_name_means_another():
    states = {
        "A": {"Type": "Pass", "Result": {"n": 1}, "ResultPath": "$.out.fir$0st", "Next": "B"},
        "B": {"Type": "Pass", "InputPath": "$.out", "Parameters": {"out": {"first.$": "$.first.n"}}, "Next": "C"},
        "C": {"Type": "Pass", "OutputPath": "$.out.first", "End": True},
    }
    text = as_text({"StartAt": "A", "States": states})
    assert renamed(text, "one") == text.replace("fir$0st", "one").replace("$.first.n", "$.one.n")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("b", "is taken"),
        ("START", "is reserved"),
        ("", "visible text"),
        ("a\nb", "visible text"),
        ("x y", "cannot stand"),
    ],
)
def test_an_illegal_or_taken_name_is_refused(name, words):
    with pytest.raises(EditRefusedError, match=words):
        renamed("nodes: [{id: a$0, outputs: [x]}, {id: b, params: {v: '${a.x}'}}]", name)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "nodes: [{id: a, type: llm, params: {prompt: x}}, {id: b, io_map: {v: $.a.outputs.te$0xt}}]",
            "rename it there",
        ),
        ("nodes:\n  - {id: a$0, outputs: [x]}\n  - id: b\n    io_map: {v: '$.a.outputs.x}\n", "mend the syntax"),
        ("nodes: [{id: &n a$0, outputs: [x]}]\nstart_node: *n", "anchor"),
    ],
)
def test_a_rename_that_could_miss_a_use_is_refused(text, words):
    with pytest.raises(EditRefusedError, match=words):
        renamed(text, "other")


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("nodes: [{id: a$0, outputs: [x]}, {id: b, inputs: [v], params: {v: '${a.x}'}}]", "v", "means something else"),
        (
            """
            QueryLanguage: JSONata
            StartAt: A
            States:
              A: {Type: Pass, Assign: {ro$0ws: [1]}, Next: B}
              B: {Type: Succeed, Output: "{% $count($rows) %}"}
            """,
            "count",
            "hide the function",
        ),
    ],
)
def test_a_name_that_would_change_what_a_use_means_is_refused(text, name, words):
    assert renamed(text, "other").count("other") == 2
    with pytest.raises(EditRefusedError, match=words):
        renamed(text, name)


INNER = post("a", "step3$0", name="Inner")
LOOP = step("step2", "loop", iterateOver="{{found.hits}}", loopSteps=[INNER], output_variable="rows")
WORDS = ["a", "b"]
ROWS = transform("rows_to_objects", WORDS, "step3", "table$0")


@pytest.mark.parametrize(
    "steps",
    [
        [LOOP, post("{{step2.data[0].step3.link}} and {{rows[0]['step3']}} and {{step3.link}}!")],
        [LOOP, transform("map", "{{rows}}", "step4", field_mapping={"x": "step3"})],
        [LOOP, transform("filter", "{{rows}}", "step4", condition=simple("item.step3.link"))],
        [step("step2", "parallel", steps=[INNER]), post("{{step2.step3.link}}")],
        [
            scatter(INNER | transform("reduce", WORDS, "step3$0", reducer="sum") | {"name": "Sum"}, input=WORDS),
            post("{{step2[0].step3}}"),
        ],
    ],
)
def test_a_pilot_step_takes_along_the_fields_that_are_named_after_it(steps):
    text = as_text([FIND, *steps])
    assert renamed(text, "step_new") == text.replace("$0", "").replace("step3", "step_new")


def test_so_does_the_variable_that_names_a_gathered_array():
    text = as_text([scatter(ROWS, input=[{"a": 1}]), post("{{step2[0].table}}")])
    assert renamed(text, "grid") == text.replace("$0", "").replace("table", "grid")


def test_another_field_of_that_name_stays():
    other = transform("select", WORDS, "step4", fields={"step3": 1})
    ask = step("step5", "ai_processing", config={"instruction": "Say what step3 did", "input": "{{rows}}"})
    text = as_text([FIND, LOOP, other, ask, post("After step3: {{out.step3}}")])
    assert renamed(text, "step_new") == text.replace("step3$0", "step_new")


@pytest.mark.parametrize(
    "steps",
    [
        [scatter(INNER), post("{{step2[0].step3.link}}")],
        [scatter(ROWS | {"operation": "pivot"}), post("{{step2[0].table}}")],
        [LOOP, post("{{rows[0].Step3}}")],
        [LOOP, transform("map", "{{rows}}", "step4", expression="item.step3.link")],
        [LOOP, transform("render_table", "{{rows}}", "step4", columns=["step3"])],
        [LOOP, transform("render_table", "{{rows}}", "step4", columns={"step3": "Link"})],
        [LOOP, transform("aggregate", "{{rows}}", "step4", step3="count")],
        [LOOP, post("a") | {"params": {"rows": "{{rows}}", "headings": {"step3": "Link"}}}],
        [LOOP, step("step4", "validation", input="{{rows[0]}}", schema={"properties": {"step3": {}}})],
        [LOOP, transform("map", "{{rows}}", "step4", expression="const { step3 } = item; return step3.link")],
        [LOOP, transform("filter", "{{rows}}", "step4", condition="'step3' in item")],
        [LOOP, transform("sort", "{{rows}}", "step4", order="id, step3")],
        [LOOP, post("{{rows}}.map(({ step3 }) => step3.link).length + {{found.total}}")],
    ],
)
def test_a_field_that_only_may_be_named_after_it_stops_the_rename(steps):
    with pytest.raises(EditRefusedError, match=r"line \d+ may read `\w+`, or a field that is named after it"):
        renamed([FIND, *steps], "step_new")


def test_a_wf_output_that_is_copied_from_the_state_keeps_its_name():
    steps = {"s": trim(target="state.a$0"), "t": trim(target="state.b")}
    after = json.loads(renamed(draft(steps, output_schema=schema(a=TEXT, b=TEXT)), "short"))
    assert (after["output"], after["output_schema"]) == (reads(a="state.short", b="state.b"), schema(a=TEXT, b=TEXT))
    with pytest.raises(EditRefusedError, match="the optional `b` would fail a run"):
        renamed(draft(steps, output_schema=schema("b", a=TEXT, b=TEXT)), "short")


def test_a_wf_key_gains_and_loses_its_quotes():
    def naming(key, path, cursor=""):
        steps = {"s": trim(target=f"state.{cursor}{path}"), "t": trim(f"state.{path}")}
        return as_text(draft(steps, state={key: TEXT}))

    assert renamed(naming("c", "c", "$0"), "c.d") == naming("c.d", '"c.d"')
    assert renamed(naming("c.d", '"c.d"').replace('c.d\\"', 'c$0.d\\"', 1), "c") == naming("c", "c")


def test_a_wf_output_that_only_the_input_supplies_is_bound_to_that():
    workflow = draft({"s": trim(target="state.a$0")}, output_schema=schema(a=TEXT, topic=TEXT))
    assert json.loads(renamed(workflow, "short"))["output"] == reads(a="state.short", topic="input.topic")


_CARD = {"properties": {"label": TEXT}}
_LABELLING = {"s": trim(target="state.card.label$0")}


@pytest.mark.parametrize(
    "declared",
    [
        {"properties": {"card": _CARD | {"default": {"label": "none"}}}},
        {"fields": {"card.label": TEXT}},
        {"fields": [{"path": "state.card.label", **TEXT}]},
    ],
)
def test_a_nested_wf_field_is_renamed_in_defaults_and_in_old_declarations(declared):
    text = as_text(draft(_LABELLING, state_schema=declared))
    assert renamed(text, "title") == text.replace("$0", "").replace("label", "title")


def test_a_field_keeps_its_name_while_a_taker_of_the_whole_value_lists_it():
    with pytest.raises(EditRefusedError, match="the workflow takes the whole value that holds `label`"):
        renamed(draft(_LABELLING, state={"card": _CARD}, output_schema=schema(card=_CARD)), "title")


@pytest.mark.parametrize(
    ("old", "expression"),
    [
        ("found", {"kind": "ref", "ref": "found", "field": "total"}),
        ("step1", {"kind": "ref", "ref": "step1", "field": "total"}),
        ("region", {"kind": "config", "key": "region"}),
    ],
)
def test_a_pilot_name_is_followed_into_a_computed_field(old, expression):
    computed = transform("with_fields", {}, fields=[{"name": "n", "expression": expression}])
    text = as_text({"required_inputs": [{"name": "region"}], "workflow_steps": [FIND | {"name": "Find"}, computed]})
    assert renamed(text.replace(old, f"$0{old}", 1), "step_new") == text.replace(old, "step_new")


@pytest.mark.parametrize("name", ["topic", "draft"])
def test_a_field_of_a_whole_schema_is_renamed_in_its_required_list_too(name):
    text = as_text("""
        inputs: {type: object, properties: {topic: {type: string}}, required: [topic]}
        nodes:
          - id: write
            io_map: {about: $.inputs.topic}
            outputs:
              type: object
              properties: {draft: {type: string}, again: {$ref: '#/properties/draft'}}
              anyOf: [{required: [draft]}]
          - {id: send, outputs: [], io_map: {body: $.shared.draft, copy: $.write.outputs.draft}}
        """)
    assert renamed(text.replace(f"{{{name}", f"{{$0{name}"), "other") == text.replace(name, "other")


@pytest.mark.parametrize(
    ("old", "reader"),
    [
        ("found", transform("map", WORDS, expression="item.length + found.total")),
        ("step1", transform("map", WORDS, expression="step1.data.total")),
        ("region", transform("map", WORDS, expression="item + input.region")),
        ("found", post("{{#each found.hits}}a{{/each}}")),
        ("found", post("{{input.region || found.total}}")),
        ("region", step("step2", "validation", input=WORDS, rules=[{"value": "{{input.region}}"}])),
    ],
)
def test_a_pilot_name_in_a_part_that_is_not_followed_stops_the_rename(old, reader):
    text = as_text({"required_inputs": [{"name": "region"}], "workflow_steps": [FIND, reader]})
    with pytest.raises(EditRefusedError, match="may read"):
        renamed(text.replace(old, f"$0{old}", 1), "step_new")


def test_a_field_or_a_word_that_is_spelt_like_a_pilot_variable_stays():
    script = transform("map", "{{found.hits}}", expression="({found: item.found})")
    text = as_text([FIND | {"output_variable": "found$0"}, script, post("We found {{out[0].found}}!")])
    assert renamed(text, "got") == text.replace("found$0", "got").replace("{{found", "{{got")


def test_a_pilot_name_is_followed_into_the_limits_of_a_body():
    loop = LOOP | {"loopSteps": [post("a")], "maxIterations": "{{found.total}}"}
    text = as_text([FIND | {"output_variable": "found$0"}, loop])
    assert renamed(text, "got") == text.replace("$0", "").replace("found", "got")


@pytest.mark.parametrize("path", ["state.card", "state"])
def test_a_wf_field_keeps_its_name_while_a_step_of_unknown_interface_takes_the_whole_value(path):
    steps = _LABELLING | {"t": {"use": "other.send", "input": reads(body=path)}}
    with pytest.raises(EditRefusedError, match="`t` takes the whole value that holds `label`"):
        renamed(draft(steps, state={"card": _CARD}), "title")


def test_a_wf_input_is_renamed_in_every_constraint_on_it():
    constraints = {
        "anyOf": [{"required": ["topic"]}, {"not": {"properties": {"topic": {"const": ""}}}}],
        "dependentRequired": {"topic": ["extra"], "extra": ["topic"]},
    }
    text = as_text(draft({"s": trim("input.topic$0")}, input_schema=schema(topic=TEXT, extra=TEXT) | constraints))
    assert renamed(text, "theme") == text.replace("$0", "").replace("topic", "theme")


def test_nothing_is_renamed_during_a_merge_conflict():
    reader = "  - {id: send, io_map: {body: $.write.outputs.text}}\n"
    text = f"nodes:\n  - {{id: w$0rite, outputs: [text]}}\n<<<<<<< a\n{reader}=======\n{reader}>>>>>>> b\n"
    with pytest.raises(EditRefusedError, match="mend the syntax first"):
        renamed(text, "draft")


@pytest.mark.parametrize("script", ["[...found.hits]", "item.n-found.total", "item.ok ? found:null"])
def test_a_pilot_name_is_seen_in_a_script_beside_any_operator(script):
    text = as_text([FIND | {"output_variable": "found$0"}, transform("map", "{{found.hits}}", expression=script)])
    with pytest.raises(EditRefusedError, match="may read"):
        renamed(text, "got")
