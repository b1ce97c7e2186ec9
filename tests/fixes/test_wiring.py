"""Bad references, missing inputs, the tiers of field mapping, orphans and slips of the finger."""

import json

import pytest

from fixing import changed, fixed, fixes
from support import EXAMPLES, as_text, clean_examples, findings, write_files

SOURCES = """
    nodes:
      - {id: far, type: crawler, outputs: {Page_Text: string, links: array}}
      - {id: near, type: reader, outputs: {summary: string, digest: string, size: integer}}
      - {id: use, type: writer, inputs: {pageText: string}, outputs: []}
    """


def test_a_bad_name_becomes_the_nearest_that_exists_and_fits():
    text = changed(SOURCES, "outputs: []", "outputs: [], io_map: {pageText: $.near.outputs.sumary}")
    assert list(fixes(text)) == [
        "Change to `summary`",
        "Read `$.far.outputs.Page_Text` (similar name)",
        "Change to `digest`",
    ]
    assert fixed(text) == text
    assert fixed(text, unsafe=True) == text.replace("sumary", "summary")


def test_a_value_is_found_where_it_lies_now():
    text = changed(SOURCES, "outputs: []", "outputs: [], params: {pageText: 'See ${near.links}'}")
    assert fixes(text)["Read `far.links`"] == text.replace("near.links", "far.links")


def test_a_field_of_an_array_gets_an_index_and_a_wrong_type_a_part_that_fits():
    text = (EXAMPLES / "faulty/briefing.flow.yaml").read_text()
    assert "subject: $.news.outputs.hits[0].title" in fixes(text)["Change to `hits[0].title`"]
    assert "news.hits[0].url}" in fixes(text.replace("[0].titel", ".url"))["Change to `hits[0]`"]


def test_a_destroyed_field_is_spared_or_read_from_a_copy():
    text = (EXAMPLES / "faulty/order.asl.json").read_text()
    offered = fixes(text, path=EXAMPLES / "a.json")
    assert (
        json.loads(offered["Put the result of `Charge` at `charge`, with `ResultPath`"])["States"]["Charge"][
            "ResultPath"
        ]
        == "$.charge"
    )
    assert "Read `$.Payload.orderId`" in offered


def test_readers_of_a_result_follow_it_into_its_new_place():
    states = {
        "Rate": {"Type": "Pass", "Result": {"rate": 2}, "Next": "Use"},
        "Use": {"Type": "Pass", "Parameters": {"r.$": "$.rate", "id.$": "$.id"}, "End": True},
    }
    offered = fixes({"StartAt": "Rate", "States": states})
    after = json.loads(next(iter(offered.values())))["States"]
    assert (after["Rate"]["ResultPath"], after["Use"]["Parameters"]) == (
        "$.rate_2",
        {"r.$": "$.rate_2.rate", "id.$": "$.id"},
    )
    assert "Read `$$.Execution.Input.id`" in offered


def test_a_missing_input_is_wired_nearest_first_or_declared():
    offered = fixes(SOURCES)
    assert list(offered) == [
        "Wire `pageText` from `$.far.outputs.Page_Text` (similar name)",
        "Wire `pageText` from `$.near.outputs.summary`",
        "Wire `pageText` from `$.near.outputs.digest`",
        "Declare `pageText` as a workflow input",
    ]
    assert offered["Declare `pageText` as a workflow input"].endswith(
        "{pageText: $.inputs.pageText}}\ninputs:\n  pageText: string\n"
    )


@pytest.mark.parametrize("wrap", [lambda pairs: pairs, lambda pairs: {"version": "1", "mappings": pairs}])
def test_the_tiers_come_in_order_and_only_a_settled_mapping_is_safe(tmp_path, wrap):
    approved = {"mapping": {"pageText": "digest"}, "confidence": 0.9, "user_approved": True}
    write_files(
        tmp_path,
        {
            "field_mappings.json": wrap({"reader->writer": {"pageText": "summary"}}),
            "llm_generated_mappings.json": {"mappings": {"reader->writer": approved}},
        },
    )
    assert list(fixes(SOURCES, path=tmp_path / "a.yaml"))[:3] == [
        "safe: Wire `pageText` from `$.near.outputs.summary` (explicit mapping)",
        "Wire `pageText` from `$.far.outputs.Page_Text` (similar name)",
        "Wire `pageText` from `$.near.outputs.digest` (approved mapping)",
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"field_mappings.json": {"reader->writer": {"pageText": "size"}}},
        {"field_mappings.json": {"reader->writer": {"pageText": "absent"}}},
        {"field_mappings.json": {"later->writer": {"pageText": "summary"}}},
        {"field_mappings.json": '{"reader->writer": '},
        {
            "llm_generated_mappings.json": {
                "reader->writer": {"mapping": {"pageText": "digest"}, "confidence": 0.6, "user_approved": True}
            }
        },
    ],
)
def test_a_mapping_that_does_not_fit_or_is_not_there_is_passed_over(tmp_path, files):
    write_files(tmp_path, files)
    text = as_text(SOURCES) + "  - {id: later, type: later, outputs: {last: string}}\n"
    assert fixes(text, path=tmp_path / "a.yaml") == fixes(text)


@pytest.mark.parametrize(
    ("name", "old", "new", "wired"),
    [
        ("research.akd.json", ',\n      "io_map": {"prompt": "$.search_1.outputs.hits[0].snippet"}', "", None),
        ("release-notes.pflow.json", '"file_path": "NOTES.json", ', "", '"file_path": "${file_path}"'),
        (
            "review.wf.json",
            ',\n        {"target": "file", "path": "context.file"}',
            "",
            '{"target": "file", "path": "input.file"}',
        ),
    ],
)
def test_each_dialect_wires_in_its_own_notation(name, old, new, wired):
    path, text = next(each for each in clean_examples() if each[0].name == name)
    text = changed(text, old, new)
    after = fixed(text, unsafe=True, path=path)
    assert (wired in after and findings(after, path=path) == []) if wired else after == text


ORPHANED = """
    nodes:
      - {id: a, outputs: [x]}
      - {id: b, outputs: []}
      # note above
      - {id: lost, outputs: [], io_map: {v: $.a.outputs.x}}  # note beside
    edges:
      - {from: START, to: a}
      - {from: a, to: b}
      - {from: b, to: END}
    """


def test_an_orphan_is_connected_or_removed():
    offered = fixes(ORPHANED)
    assert offered["Run it after `a`"].endswith("  - {from: a, to: lost}\n  - {from: lost, to: END}\n")
    assert offered["Run it before the end"].endswith("  - {from: b, to: lost}\n  - {from: lost, to: END}\n")
    assert "lost" not in offered["Remove `lost`"]
    assert "lost" in fixed(ORPHANED, unsafe=True)


def test_an_orphan_that_is_read_goes_before_its_reader():
    text = changed(
        ORPHANED,
        "b, outputs: []",
        "b, outputs: [], io_map: {v: $.lost.outputs.y}",
        "lost, outputs: []",
        "lost, outputs: [y]",
    )
    assert list(fixes(text)) == ["Run it before `b`"]


def test_where_routes_cannot_fork_an_orphan_is_spliced_in():
    states = {"A": {"Type": "Pass", "Next": "Done"}, "Lost": {"Type": "Pass", "End": True}, "Done": {"Type": "Succeed"}}
    after = json.loads(fixes({"StartAt": "A", "States": states})["Run it before `Done`"])["States"]
    assert (after["A"]["Next"], after["Lost"]) == ("Lost", {"Type": "Pass", "Next": "Done"})


def test_a_dify_orphan_gets_an_edge_with_quoted_ids():
    path, text = next(each for each in clean_examples() if "dify" in each[0].name)
    after = fixed(changed(text, "    - {source: '1005', target: '1006'}\n", ""), unsafe=True, path=path)
    assert '{id: 1005-source-1006-target, type: custom, source: "1005", sourceHandle: source, target: "1006"' in after
    assert findings(after, path=path) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("to: approval", "to: aproval"),
        ("type: review", "type: reveiw"),
        ("{limit: 5}", "{limt: 5}"),
        ("{limit: 5}", "{limit: '5'}"),
        ("action: revise", "action: revize"),
        ("operation: collect", "operation: colect"),
        ("io_map:", "io_mapp:"),
        ("itemVariable:", "itemVariabel:"),
        ("{text: draft}", "{txet: draft}"),
    ],
)
def test_a_slip_is_mended_with_the_nearest_name_but_never_unasked(right, wrong):
    text = (EXAMPLES / "clean/digest.flow.yaml").read_text()
    assert fixed(changed(text, right, wrong), unsafe=True) == text
    assert wrong in fixed(changed(text, right, wrong))


def test_an_outdated_scatter_is_rewritten_around_its_steps_and_their_comments():
    text = """
        inputs: {list: array}
        nodes:
          - step_id: each
            type: scatter_gather
            output_variable: all
            config:
              data: $.inputs.list
              item_variable: one
              actions:
                - {id: inner, outputs: [x], io_map: {v: $.one}}  # note
        """
    assert fixed(text) == changed(
        text,
        *("step_id", "id", "    output_variable: all\n    config", "    scatter", "data", "input"),
        *("item_variable", "itemVariable", "actions", "steps"),
        *("# note\n", "# note\n    gather:\n      operation: collect\n      outputVariable: all\n"),
    )


def test_pilots_outdated_forms_are_safe_only_where_the_run_stays_the_same():
    inner = {
        "id": "step3",
        "name": "x",
        "type": "action",
        "plugin": "p",
        "operation": "a",
        "config": {"v": "{{config.n}}"},
    }
    config = {"data": "{{input.list}}", "item_variable": "one", "actions": [inner]}
    steps = [
        {"step_id": "step1", "name": "x", "type": "scatter_gather", "config": config, "output_variable": "all"},
        {"step_id": "step9", "name": "x", "type": "action", "plugin": "p", "action": "a", "params": {"v": "{{all}}"}},
    ]
    first, second = json.loads(fixed(steps))
    assert (first["id"], first["output_variable"], first["gather"]) == (
        "step1",
        "all",
        {"operation": "collect", "outputVariable": "all"},
    )
    assert first["scatter"]["steps"][0] == {
        "id": "step3",
        "name": "x",
        "type": "action",
        "plugin": "p",
        "action": "a",
        "params": {"v": "{{input.n}}"},
    }
    assert "step_id" in second
    assert findings(fixed(steps, unsafe=True)) == []
