"""Recognition, and what each kind of node reads and gives."""

import sys

import pytest

from dify_apps import answer, app, bindings, code, conditions, end, llm, node, start, template, variables
from fixing import fixes
from support import EXAMPLES, as_text, findings, marks, message, underlined
from wirelint.engine import Options, lint

GONE, GONE_TEXT = ["gone", "text"], "{{#gone.text#}}"
FILES = ["sys", "files"]


def around(data, **options):
    return app({"s": start(), "n": data, "z": answer("{{#n.output#}}" if "template" in data else "")}, **options)


def reading(text, producer, **options):
    return app({"s": start(), "n": producer, "z": answer(text)}, **options)


def test_the_example_is_clean():
    assert marks((EXAMPLES / "clean/support.dify.yml").read_text()) == []


def test_only_apps_with_a_graph_are_recognised():
    assert lint(as_text(around(llm(), mode="workflow")), "a.yml", Options()).dialect == "dify"
    chat = as_text({"app": {"mode": "agent-chat"}, "kind": "app", "model_config": {}})
    assert lint(chat, "a.yml", Options()).dialect is None
    assert "the nearest is dify" in lint(chat, "a.yml", Options(is_named=True)).findings[0].message


def http(**data):
    return node("http-request", **{"url": "", **data})


def jinja_prompt(text, jinja2_text, edition="jinja2", **data):
    return llm(prompt_template=[{"text": text, "jinja2_text": jinja2_text, "edition_type": edition}], **data)


def assigner(operation):
    item = {"variable_selector": FILES, "operation": operation, "input_type": "variable", "value": GONE}
    return node("assigner", version="2", items=[item])


def aggregating(is_grouped, plain, grouped):
    groups = [{"group_name": "g", "variables": [grouped]}]
    return node(
        "variable-aggregator", variables=[plain], advanced_settings={"group_enabled": is_grouped, "groups": groups}
    )


def filtering(mode):
    tests = {"conditions": [{"value": GONE_TEXT}]}
    return node("knowledge-retrieval", metadata_filtering_mode=mode, metadata_filtering_conditions=tests)


# Each node reads `gone` when its switch is on, and only keeps it when that is off.
SWITCHED = [
    lambda on: llm(context={"enabled": on, "variable_selector": GONE}),
    lambda on: llm(vision={"enabled": on, "configs": {"variable_selector": GONE}}),
    lambda on: jinja_prompt(GONE_TEXT, "" if on else "hello"),
    lambda on: jinja_prompt(GONE_TEXT, "{{ x }}", "basic") if on else jinja_prompt("", GONE_TEXT, "basic"),
    lambda on: llm(**{"prompt_config": {"jinja2_variables": bindings(x="gone.text")}} if on else {"variables": [GONE]}),
    lambda on: llm(memory={"query_prompt_template": GONE_TEXT}) if on else llm(desc=GONE_TEXT),
    lambda on: node("if-else", conditions=conditions("gone.text"), **{} if on else {"cases": []}),
    lambda on: aggregating(not on, GONE, FILES),
    lambda on: aggregating(on, FILES, GONE),
    lambda on: assigner("over-write" if on else "clear"),
    lambda on: http(body={"type": "json" if on else "none", "data": GONE_TEXT}),
    lambda on: http(body={"type": "form-data", "data": [{"type": "file" if on else "text", "file": GONE}]}),
    lambda on: http(authorization={"type": "api-key" if on else "no-auth", "config": {"api_key": GONE_TEXT}}),
    lambda on: filtering("manual" if on else "disabled"),
    lambda on: node("list-operator", variable=FILES, filter_by={"enabled": on, "conditions": [{"value": GONE_TEXT}]}),
    lambda on: node("list-operator", variable=FILES, extract_by={"enabled": on, "serial": GONE_TEXT}),
    lambda on: node("agent", **{"agent_parameters" if on else "memory": {"q": {"value": [{"deep": GONE_TEXT}]}}}),
    lambda on: node("tool", tool_configurations={"q": {"type": "mixed", "value": GONE_TEXT} if on else None}),
]


def beside_the_answer(data):
    return app({"s": start(), "n": data, "z": answer()}, "s>n s>z")


@pytest.mark.parametrize("make", SWITCHED)
def test_only_live_fields_are_read(make):
    assert marks(beside_the_answer(make(True))) == ["unresolved-reference: gone"]
    assert marks(beside_the_answer(make(False))) == []


@pytest.mark.parametrize(
    "data",
    [
        llm(GONE_TEXT),
        llm(prompt_template={"text": GONE_TEXT}),
        llm(model={"completion_params": {"stop": [GONE_TEXT]}}),
        code(x="gone.text"),
        end(x="gone.text"),
        node("if-else", cases=[{"case_id": "true", "conditions": [{"variable_selector": FILES, "value": GONE_TEXT}]}]),
        node("question-classifier", classes=[{"id": "1", "name": GONE_TEXT}]),
        node("question-classifier", classes=[], query_variable_selector=GONE),
        node("parameter-extractor", query=GONE),
        node("parameter-extractor", instruction=GONE_TEXT),
        node("knowledge-retrieval", query_variable_selector=GONE),
        http(headers=f"Token:{GONE_TEXT}"),
        http(body={"type": "json", "data": [{"type": "text", "value": GONE_TEXT}]}),
        node("tool", tool_parameters={"q": {"type": "variable", "value": GONE}}),
        node("tool", tool_parameters={"q": {"type": "constant", "value": GONE_TEXT}}),
        node("agent", agent_parameters={"q": {"type": "variable", "value": GONE}}),
        node("assigner", assigned_variable_selector=FILES, input_variable_selector=GONE, write_mode="over-write"),
        node("document-extractor", variable_selector=GONE),
        node("list-operator", variable=GONE),
    ],
)
def test_a_deleted_node_is_an_error_whoever_reads_it(data):
    assert marks(beside_the_answer(data)) == ["unresolved-reference: gone"]


SCHEMA = {"schema": {"type": "object", "properties": {"city": {"type": "string"}}}}


@pytest.mark.parametrize(
    ("producer", "right", "wrong"),
    [
        (llm(), "usage.total_tokens", "structured_output"),
        (
            llm(structured_output_enabled=True, structured_output=SCHEMA),
            "structured_output.city",
            "structured_output.x",
        ),
        (code({"count": "number"}), "count", "count.digits"),
        (http(), "status_code", "text"),
        (node("parameter-extractor", parameters=[{"name": "day", "type": "select"}]), "day", "week"),
        (aggregating(True, FILES, ["sys", "query"]), "g.output", "output"),
        (node("list-operator", variable=FILES), "first_record.mime_type", "last_record.title"),
        (node("knowledge-retrieval"), "result", "result.content"),
        (node("tool"), "whatever_the_plugin_gives", "text.length"),
    ],
)
def test_outputs_by_type(producer, right, wrong):
    assert marks(reading(f"{{{{#n.{right}#}}}}", producer)) == []
    assert marks(reading(f"{{{{#n.{wrong}#}}}}", producer)) == [f"unresolved-reference: {wrong.split('.')[-1]}"]


def test_unknown_types_give_anything_unless_a_catalog_describes_them():
    workflow = reading("{{#n.score#}}", node("ranker", prompt=GONE_TEXT))
    assert marks(workflow) == []
    assert marks(workflow, catalogs=[{"nodes": {"ranker": {"outputs": ["rank"]}}}]) == ["unresolved-reference: score"]


def test_pseudo_nodes():
    declared = {"environment_variables": variables(KEY="secret"), "conversation_variables": variables(notes="object")}
    text = "{{#env.KEY#}} {{#conversation.notes.any#}} {{#sys.query#}} {{#sys.user_id#}}"
    assert marks(reading(text, llm(), **declared)) == []
    assert marks(reading(text, llm(), mode="workflow", **declared)) == ["unresolved-reference: query"]
    assert message(reading("{{#conversation.note#}}", llm(), **declared)) == (
        "there is no conversation variable `note`; did you mean `notes`?"
    )
    assert marks(reading("{{#env.KEY#}}", llm())) == ["unresolved-reference: KEY"]


def test_the_start_node_repeats_system_variables():
    def selecting(name):
        return around(node("parameter-extractor", query=["s", name]))

    assert marks(selecting("sys.query")) == []
    assert marks(selecting("sys.qeury")) == ["unresolved-reference: qeury"]


def test_a_webhook_gives_what_it_declares():
    hook = node("trigger-webhook", headers=[{"name": "x-sender"}], body=[{"name": "order", "type": "object"}])
    assert marks(app({"h": hook, "n": llm("{{#h.x_sender#}} {{#h.order.id#}} {{#h.sender#}}")})) == [
        "unresolved-reference: sender"
    ]


def test_messages_show_titles_and_tell_equal_ones_apart():
    nodes = {"s": start(), "171": llm(title="Draft"), "z": answer("{{#171.txt#}}")}
    assert message(app(nodes)) == "`Draft` has no field `txt`; did you mean `text`?"
    assert message(app({**nodes, "172": llm(title="Draft")})).startswith("`Draft (171)` has no field")


def test_each_step_keeps_its_place():
    text = as_text(app({"s": start(doc="file"), "z": end(a="s.doc.name"), "y": answer("\n{{#s.doc.size#}}")}))
    report = lint(text, "a.json", Options())
    spans = [
        [report.source.documents[0].span(ref.step_at(step)) for step in range(3)] for ref in report.facts[0].readings
    ]
    assert [[text[slice(*span)] for span in each] for each in spans] == [
        ["s", "doc", "name"],
        ["s", "doc", "size"],
    ]


@pytest.mark.parametrize("text", ["{{# n.text #}}", "{{#n.text}}", "{{#n.files.0#}}", f"{{{{#n.{'x' * 31}#}}}}"])
def test_a_reference_that_the_engine_does_not_match(text):
    assert marks(reading(text, llm())) == [f"warning ineffective: {text}"]


def test_other_braces_are_plain_text():
    assert marks(reading("{{#each.item-list#}} {{ n.text }} {{#histories#}} {{#if a.b}}", llm())) == []


def test_context_needs_to_be_enabled():
    assert marks(around(llm("{{#context#}}"))) == ["warning ineffective: {{#context#}}"]
    assert marks(around(llm("{{#context#}}", context={"enabled": "yes", "variable_selector": FILES}))) == []


@pytest.mark.parametrize(
    ("text", "unbound"),
    [
        ("{{ a }} {{ b.c | join(sep) }}", ["b", "sep"]),
        ("{% for k, v in a.items() if v is not none %}{{ loop.index }}{{ k }}{% endfor %}", []),
        ("{%- for row in rows -%}{{ row }}{% endfor %}", ["rows"]),
        ("{% set n = namespace(total=0) %}{{ n.total }} {{ 'b }} c' ~ a | round(precision=1e3) }}", []),
        ("{% macro cell(x, y=1) %}{{ x }}{{ y }}{% endmacro %}{{ cell(a) }}", []),
        ("{# {{ b }} #}{% raw %}{{ b }} {{#s.b#}}{% endraw %}{{ b | default('') }}", []),
        ("{{ {'k': {'j': a}} }} {{ a is divisibleby 3 }}", []),
    ],
)
def test_jinja_names_must_be_bound(text, unbound):
    assert marks(around(template(text, a="sys.query"))) == [f"warning unresolved-reference: {name}" for name in unbound]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("Hi\n  {{ b + }}\nBye", "{{ b + }}", "unexpected 'end of print statement'"),
        ("{% if a %}\n\n", "{% if a %}", "needs to be closed is 'if'"),
        ("x\r\n{% for b in a %}\r\n{% endif %}", "{% endif %}", "unknown tag 'endif'"),
        ("{{ a }", "{{ a }", "unexpected '}'"),
        ("{{ not }}", "{{ not }}", "unexpected"),
        ("{{{ a }}}", "{{{ a }}}", "expected token ':'"),
        ("{{#each a}}\n{{this}}\n{{/each}}", "{{#each a}}", "unexpected char '#'"),
    ],
)
def test_jinja_must_parse(text, line, words):
    for reader in template(text, a="sys.query"), jinja_prompt("", text):
        assert marks(around(reader)) == [f"invalid-path: {line}"]
        assert words in message(around(reader))


@pytest.mark.parametrize(
    "text",
    [r"{{ a.split(\"and so\") }}", "{{ 9 ** 9 ** 9 ** 9 }}", "{{ a" + "[a" * 5000 + "]" * 5000 + "}}"],
    ids=["escaped", "costly", "deep"],
)
def test_jinja_that_some_engine_may_take_is_let_through(text):
    assert marks(around(template(text, a="sys.query"))) == []


def test_plain_jinja_does_not_load_the_library(monkeypatch):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    assert marks(around(template('{"x": {{ a.b }}, "y": {{a}}}', a="sys.query"))) == []


def test_jinja_cannot_hold_a_dify_reference():
    for reference in "{{#sys.query#}}", "{{#sys.query}}", "{{# sys.query #}}", "{{#context#}}":
        assert marks(around(template(f"Hi {reference}"))) == [f"invalid-path: {reference}"]


def test_a_placeholder_in_a_jinja_prompt_hides_no_syntax_error():
    assert marks(around(jinja_prompt("", "{{#context#}}"))) == []
    assert marks(around(jinja_prompt("", "{{#context#}}\n{% endif %}"))) == ["invalid-path: {% endif %}"]


def test_no_fix_indexes_an_array():
    assert not [text for text in fixes(around(answer("{{#sys.files.name#}}"))).values() if "[0]" in text]


def test_types_that_fail_at_run_time():
    def giving(kind, reader):
        return marks(app({"s": start(x=kind), "n": reader, "z": answer()}))

    extractor = node("document-extractor", variable_selector=["s", "x"])
    search = node("knowledge-retrieval", query_variable_selector=["s", "x"])
    lister = node("list-operator", variable=["s", "x"])
    for reader, right, wrong in [
        (extractor, "file", "paragraph"),
        (search, "select", "number"),
        (lister, "file-list", "file"),
    ]:
        assert giving(right, reader) == []
        assert [mark.split(":")[0] for mark in giving(wrong, reader)] == ["type-mismatch"]


def test_an_extractor_gives_a_list_of_texts_for_a_list_of_files():
    nodes = {
        "s": start(),
        "x": node("document-extractor", variable_selector=FILES),
        "k": node("knowledge-retrieval", query_variable_selector=["x", "text"]),
        "z": answer(),
    }
    assert message(app(nodes)).startswith("the query of `K` takes a string, but `X.text` is an array of strings")


def test_unset_and_short_selectors():
    assert marks(around(node("parameter-extractor", query=[]))) == []
    assert marks(around(node("document-extractor", variable_selector=[]))) == ["missing-input: []"]
    assert marks(around(node("parameter-extractor", query=["s.topic"]))) == ['invalid-path: "query"']


def test_unread_inputs_and_templates():
    nodes = {"s": start(used="number", spare="number"), "t": template("{{ a }}", a="s.used"), "z": answer()}
    assert marks(app(nodes)) == ['hint unused-value: "spare"', 'hint unused-value: "t"']
    assert marks(app(nodes, features={"opening_statement": "Hello {{spare}}"})) == ['hint unused-value: "t"']


@pytest.mark.parametrize(
    ("right", "wrong", "shown"),
    [
        ("id: '1003'", "id: 1003", "1003"),
        ("['1003', body]", "[1003, body]", "1003"),
        ("sourceHandle: '1'", "sourceHandle: true", "true"),
        ("{id: '2', name", "{id: 2, name", "2"),
        ("{source: '1003', sourceHandle: source", "{source: 1003, sourceHandle: source", "1003"),
        ("operation: append", "operation: push", "push"),
        ("version: 0.3.1", "version: 0.3", "0.3"),
        ("0b6f3c1e-52d4-4a8e-9c37-e1f0a9d2b845", "questions-id", "questions-id"),
        ("error_strategy: fail-branch", "error_strategy: fail_branch", "fail_branch"),
    ],
)
def test_an_ill_typed_field_is_the_only_finding(right, wrong, shown):
    text = (EXAMPLES / "clean/support.dify.yml").read_text().replace(right, wrong)
    assert [(each.rule, underlined(text, each)) for each in findings(text)] == [("schema-violation", shown)]


def test_a_string_left_open_hides_the_nodes_that_it_swallows():
    text = """
    app: {mode: advanced-chat}
    workflow:
      graph:
        edges:
        - {source: s, target: a}
        - {source: a, target: b}
        nodes:
        - id: s
          data: {type: start}
        - id: a
          data:
            type: answer
            answer: "one
              note: two: lines
        - id: b
          data:
            type: answer
            answer: "three
              four"
    """
    assert [mark.split(":")[0] for mark in marks(text)] == ["syntax-error"]


def test_a_title_leads_to_its_id_and_a_number_to_no_other():
    def reading(name):
        return message(app({"100": start(), "101": llm(title="Draft"), "102": answer(f"{{{{#{name}.text#}}}}")}))

    assert reading("Draft").endswith("did you mean `101` for `Draft`?")
    assert "did you mean" not in reading("104")
