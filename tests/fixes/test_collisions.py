import json
from itertools import pairwise

import pytest

from fixing import changed, fixed, fixes
from support import as_text, findings

THREE = """
    nodes:
      - {id: a, outputs: [text]}  # note a
      - {id: b, outputs: [text]}
      - {id: c, outputs: [text]}
      - {id: d, inputs: [text], outputs: []}
    """
READ_BETWEEN = """
    nodes:
      - {id: a, outputs: [text]}
      - {id: seen, inputs: [text, again], outputs: [], io_map: {again: $.shared.text}}
      - {id: b, outputs: [text]}
    """


def test_the_overwritten_writers_move_and_the_last_keeps_the_key():
    assert fixed(THREE) == changed(
        THREE,
        "a, outputs: [text]",
        "a, outputs: [text], output_mappings: {text: a_text}",
        "b, outputs: [text]",
        "b, outputs: [text], output_mappings: {text: b_text}",
    )


def test_the_second_way_gives_every_writer_a_key_and_rewires_the_readers():
    text = fixes(THREE)["Give each writer a key of its own in `output_mappings`, and rewire the readers"]
    assert "output_mappings: {text: c_text}" in text
    assert "input_mappings: {text: c_text}" in text
    assert "c_text" not in fixed(THREE, unsafe=True)


def test_a_reader_of_a_moved_value_follows_it():
    assert fixed(READ_BETWEEN) == changed(
        READ_BETWEEN,
        "a, outputs: [text]",
        "a, outputs: [text], output_mappings: {text: a_text}",
        "$.shared.text}",
        "$.shared.a_text}, input_mappings: {text: a_text}",
    )


def test_a_read_that_the_overwrite_broke_goes_to_the_value_that_has_its_field():
    text = """
        nodes:
          - {id: a, outputs: {r: {properties: {price: {}}}}}
          - {id: b, outputs: {r: {properties: {stock: {}}}}}
          - {id: c, outputs: [], io_map: {p: $.shared.r.price, s: $.shared.r.stock}}
        """
    assert "{p: $.shared.a_r.price, s: $.shared.r.stock}" in fixed(text)


def test_a_new_key_is_one_that_nothing_writes_or_reads():
    text = changed(THREE, "inputs: [text]", "inputs: {text: any, a_text: {required: false}}")
    assert "{text: a_text_2}" in fixed(text)


@pytest.mark.parametrize(
    "workflow",
    [
        pytest.param(changed(THREE, "  - {id: b,", "  - {id: x}\n  - {id: b,"), id="an unknown reader"),
        pytest.param(
            changed(THREE, "  - {id: b,", "  - {id: x, outputs: [], io_map: {v: $.shared}}\n  - {id: b,"),
            id="a whole read",
        ),
        pytest.param("inputs: [text]\nnodes: [{id: a, inputs: [], outputs: [text]}]", id="a workflow input"),
        pytest.param(
            """
            nodes: [{id: a, outputs: [text]}, {id: b, outputs: [text]}]
            edges: [{from: START, to: a}, {from: a, to: b, action: more}, {from: a, to: END}, {from: b, to: END}]
            """,
            id="a caller that gets the first value on one route",
        ),
        pytest.param(
            """
            nodes: [{id: a, outputs: [text]}, {id: b, outputs: [text]}, {id: c, inputs: [text], outputs: []}]
            edges: [{from: START, to: a}, {from: START, to: b}, {from: a, to: c}, {from: b, to: c}, {from: c, to: END}]
            """,
            id="a race that is read",
        ),
    ],
)
def test_a_move_that_someone_could_notice_is_offered_but_not_safe(workflow):
    assert any(title.startswith("Move") for title in fixes(workflow))
    assert "a_text" not in fixed(workflow)


def test_the_store_can_be_given_up_only_when_nothing_reads_it():
    title = "Give each node its own outputs, with `store: namespaced`"
    assert title not in fixes(THREE)
    assert fixes(changed(THREE, "inputs: [text], ", ""))[title].endswith("store: namespaced\n")


def test_mappings_go_where_the_file_keeps_them():
    text = as_text(THREE) + "mappings:\n  d:\n    output_mappings: {}\n"
    assert json.dumps(findings(fixed(text))) == "[]"
    assert "\n  a:\n    output_mappings:\n      text: a_text\n" in fixed(text)


def pflow(*nodes):
    edges = [{"from": first["id"], "to": second["id"]} for first, second in pairwise(nodes)]
    return {"ir_version": "0.1.0", "enable_namespacing": False, "nodes": nodes, "edges": edges}


def test_in_pflow_a_fix_that_rewires_a_reader_is_never_safe_and_says_why():
    first, second = ({"id": name, "type": "read-file", "params": {"file_path": name}} for name in "ab")
    assert json.loads(fixed(pflow(first, second)))["mappings"]["a"]["output_mappings"]["content"] == "a_content"
    between = pflow(first, {"id": "use", "type": "llm", "params": {"prompt": "${content}"}}, second)
    assert [
        title.startswith("safe") for title in fixes(between) if "needs a runtime that applies mappings" in title
    ] == [False, False]
    assert '"${a_content}"' in fixed(between, unsafe=True)


def test_the_other_dialects_move_a_value_in_their_own_way():
    def passing(path, **more):
        return {"Type": "Pass", "Result": 1, "ResultPath": path, **more}

    machine = {"StartAt": "A", "States": {"A": passing("$.r", Next="B"), "B": passing("$.r", End=True)}}
    assert json.loads(fixed(machine, unsafe=True))["States"]["A"]["ResultPath"] == "$.A_r"
    steps = [
        {"id": f"step{number}", "name": "x", "type": "action", "plugin": "p", "action": "a", "output_variable": "v"}
        for number in (1, 2)
    ]
    assert json.loads(fixed(steps, unsafe=True))[0]["output_variable"] == "step1_v"
    use = {"use": "demo.x", "output": [{"source": "text", "target": "state.v"}]}
    draft = {
        "name": "n",
        "start": "a",
        "input_schema": {},
        "output_schema": {"properties": {"v": {}}},
        "state_schema": {"properties": {"v": {"type": "string"}}},
        "steps": {"a": use, "b": use},
        "routes": {"a": {"ok": "b"}, "b": {"ok": "__end__"}},
    }
    after = json.loads(fixed(draft, unsafe=True))
    assert after["steps"]["a"]["output"][0]["target"] == "state.a_text"
    assert after["state_schema"]["properties"]["a_text"] == {"type": "string"}
    assert fixed(machine) == as_text(machine)
