"""`$0` is the cursor."""

import json

import pytest

from support import as_text, at_cursor, clean_examples, marks, report_of
from wirelint.ide.completion import complete
from wirelint.ide.hover import hover
from wirelint.ide.navigation import definitions, uses
from wirelint.syntax.changes import apply_edits

FLOW = """
    inputs: {topic: string}
    nodes:
      - {id: search, type: web-search, io_map: {query: $.inputs.topic}}
      - {id: gate, type: review, params: {draft: x}}
      - {id: extra, outputs: {count: integer, note: {type: string, description: A remark.}}}
      - id: write
        type: llm
        HERE
      - {id: later, outputs: [unseen]}
    edges:
      - {from: search, to: gate}
      - {from: gate, to: extra, action: revise}
      - {from: gate, to: write, action: approve}
      - {from: extra, to: write}
      - {from: write, to: later}
    """


def offered(workflow):
    return {each.label: each for each in complete(*at_cursor(workflow))}


def picked(workflow, label):
    item = offered(workflow)[label]
    return apply_edits(as_text(workflow).replace("$0", ""), sorted([item.edit, *item.extra]))


def in_example(name, old, new):
    path, text = next(each for each in clean_examples() if each[0].name == name)
    assert old in text
    text = text.replace(old, new, 1)
    return [each.label for each in complete(*at_cursor(text, path=path))]


def test_a_path_offers_only_what_has_run_and_marks_what_some_routes_lack():
    items = offered(FLOW.replace("HERE", "io_map: {prompt: $.$0}"))
    assert {"search", "gate", "extra", "inputs.topic", "shared.hits"} <= items.keys()
    assert not {"later", "write", "shared.unseen"} & items.keys()
    assert items["extra"].detail == "node, on some routes only"


@pytest.mark.parametrize(
    "line",
    [
        "io_map: {prompt: $.extra.outputs.$0}",
        "io_map: {prompt: $.extra.outputs.co$0unt}",
        'io_map:\n          prompt: "$.extra.outputs.$0',
        "params:\n          prompt: ${extra.$0}",
        "params:\n          prompt: '{{extra.$0",
    ],
)
def test_fields_that_fit_come_first_in_whole_and_in_half_typed_text(line):
    items = offered(FLOW.replace("HERE", line))
    assert list(items) == ["note", "count"]
    assert (items["note"].detail, items["note"].description) == ("string", "A remark.")


def test_an_unclosed_template_is_completed_from_its_first_name():
    text = FLOW.replace("HERE", "params:\n          prompt: Tell me about ${sea$0")
    assert "search" in offered(text)
    assert "prompt: Tell me about ${search\n" in picked(text, "search")
    assert list(offered(text.replace("sea$0", "search.hits[0].$0"))) == ["title", "url", "snippet"]
    assert list(offered(text.replace("sea$0", "extra.$0 and ${inputs.topic}"))) == ["count", "note"]


def test_half_typed_json_is_completed():
    text = json.dumps({"nodes": [{"id": "a", "outputs": ["x y", "z"]}, {"id": "b", "io_map": {"v": "HERE"}}]}, indent=2)
    assert list(offered(text.replace('HERE"', "$.a.outputs.$0"))) == ["['x y']", "z"]
    assert "$.a.outputs['x y']\"" in picked(text.replace("HERE", "$.a.outputs.$0"), "['x y']")


def test_edges_offer_nodes_and_actions():
    text = FLOW.replace("HERE", "params: {prompt: x}")
    assert {"search", "later", "END"} <= offered(text.replace("to: later", "to: $0")).keys()
    assert list(offered(text.replace("action: revise", "action: $0"))) == ["approve", "revise"]


def test_parameters_come_from_the_catalog_with_required_ones_first():
    items = offered(FLOW.replace("HERE", "params:\n          $0"))
    assert [(name, item.detail) for name, item in items.items()] == [
        ("prompt", "string"),
        ("temperature", "number, optional"),
    ]


def test_keys_and_values_come_from_the_schema():
    keys = offered(FLOW.replace("HERE", "$0"))
    assert {"params", "io_map"} <= keys.keys()
    assert "type" not in keys
    assert list(offered("store: $0\nnodes: [{id: a, outputs: []}]")) == ["shared", "namespaced"]
    assert "store" in offered('{\n  "nodes": [{"id": "a", "outputs": []}],\n  "$0"\n}')


@pytest.mark.parametrize(
    "text",
    [
        "nodes:\n  - id: a\n    type: se$0\n  - {id: b, outputs: []}\n",
        "nodes:\n  - type: $0\n    id: a\n  - {id: b, outputs: []}\n",
        "nodes: [{id: b, outputs: []}, {id: a, type: $0}]",
        '{\n  "nodes": [{"id": "b", "outputs": []}, {\n    "id": "a",\n    "type": "$0"\n  }]\n}',
    ],
)
def test_picking_a_type_inserts_its_required_inputs(text):
    report = report_of(picked(text, "send-email"))
    node = next(node for node in report.source.documents[0].root["nodes"] if node["id"] == "a")
    assert node == {"id": "a", "type": "send-email", "params": {"to": "", "subject": "", "body": ""}}
    assert report.findings == []


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("research.akd.json", "hits[0].snippet", "hits[0].$0", ["title", "url", "snippet"]),
        ("release-notes.pflow.json", "${reword.count}", "${reword.$0}", ["results", "count"]),
        ("tickets.pilot.json", "{{urgent[*].title}}", "{{urgent[*].$0", ["title"]),
        ("review.wf.json", '"path": "state.reviewer"', '"path": "state.$0"', ["reviewer"]),
        ("review.wf.json", '"source": "remark"', '"source": "$0"', ["remark"]),
        ("review.wf.json", '"outcome": "waived"', '"outcome": "$0"', ["waived", "upheld"]),
        ("support.dify.yml", "{{#1008.text#}}", "{{#1008.$0", ["text"]),
        ("support.dify.yml", "{{#1008.text#}}", "{{#$0#}}", ["Write reply", "Remember"]),
        ("support.dify.yml", "['1005', result]", "['1005', $0]", ["result"]),
        ("order.asl.json", '"Type": "Task"', '"Type": "$0"', ["Task"]),
    ],
)
def test_every_dialect_is_completed(name, old, new, expected):
    assert set(expected) <= set(in_example(name, old, new))


def test_step_functions_offers_the_fields_of_the_current_document():
    states = {
        "Make": {"Type": "Pass", "Result": {"id": 1, "name": "x"}, "Assign": {"total": 1}, "Next": "Use"},
        "Use": {"Type": "Pass", "Parameters": {"v.$": "HERE"}, "End": True},
    }
    text = as_text({"StartAt": "Make", "States": states})
    assert set(offered(text.replace("HERE", "$.$0"))) == {"id", "name"}
    assert next(iter(offered(text.replace("HERE", "States.Format('{}', $to$0")))) == "total"
    assert "Input" in offered(text.replace("HERE", "$$.Execution.$0"))
    assert set(offered(text.replace('"Next": "Use"', '"Next": "$0"').replace("HERE", "$"))) == {"Make", "Use"}
    assert marks(picked(text.replace("HERE", "$.$0"), "name")) == ['hint unused-value: "total"']


@pytest.mark.parametrize(("path", "text"), clean_examples(), ids=lambda each: getattr(each, "name", ""))
def test_no_offset_of_an_example_raises(path, text):
    report = report_of(text, path)
    for offset in range(len(text) + 1):
        if found := hover(report, offset):
            assert 0 <= found.span[0] <= found.span[1] <= len(text)
            assert found.render(as_markdown=True)
        definitions(report, offset)
        uses(report, offset)
        # Within a run of blanks or letters, every offset is the same case.
        if len(set(text[offset - 1 : offset + 1])) != 1 and not text[max(offset - 1, 0) : offset + 1].isalpha():
            for item in complete(report, offset):
                assert item.edit.start <= offset <= item.edit.end <= len(text)
