"""Fixes in bulk: verified, lossless, and the same whatever the layout."""

import json
import random

import pytest
import yaml

from fixing import fixed, fixes
from support import EXAMPLES, report_of
from wirelint.fixes import applying
from wirelint.fixes.applying import fix_all
from wirelint.syntax.changes import apply_edits
from wirelint.syntax.read import read


@pytest.mark.parametrize("path", sorted((EXAMPLES / "faulty").iterdir()), ids=lambda path: path.name)
def test_every_fix_of_every_example_mends_its_finding(path):
    assert fixes(path.read_text(), path=path)


def test_a_fix_that_would_bring_up_an_error_is_left_out_and_the_rest_go_in():
    text = "nodes: [{id: a, inputs: {count: integer}, params: {cuont: x}}, {id: b, inputs: [name], params: {nmae: x}}]"
    assert fixed(text, unsafe=True) == text.replace("nmae", "name")


def test_text_that_does_not_parse_is_left_alone():
    text = "nodes:\n  - {id: a, outputs: [x]}\n  - {id: b, outputs: [x]}\n  - id: c\n    name: 'open\n"
    assert fixed(text, unsafe=True) == text


def test_nothing_is_fixed_through_an_anchor():
    text = "nodes: [{id: a, outputs: [x], output_mappings: &m {x: y}}, {id: b, outputs: [x], output_mappings: *m}]"
    assert fixed(text, unsafe=True) == text


def test_many_fixes_take_one_check_a_round(monkeypatch):
    nodes = [{"id": f"n{number}", "outputs": [f"k{number // 2}"]} for number in range(100)]
    report, checks = report_of({"nodes": nodes, "mappings": {"n1": {}}}), []
    lint_again = applying.lint_again
    monkeypatch.setattr(applying, "lint_again", lambda *arguments: checks.append(1) or lint_again(*arguments))
    assert (fix_all(report).report.findings, len(checks)) == ([], 1)


def faulty_workflow(chance):
    nodes = []
    for number in range(chance.randrange(2, 7)):
        node = {
            chance.choice(["id"] * 5 + ["step_id"]): f"node{number}",
            "outputs": chance.sample(["text", "rows", "meta"], 2),
        }
        if nodes and chance.random() < 0.6:
            source = chance.randrange(number)
            name = nodes[source]["outputs"][0]
            path = chance.choice(
                [f"$.shared.{name}", f"$.node{source}.outputs.{name}", f"$.node{source}.outputs.{name}x"]
            )
            node |= chance.choice([{"io_map": {"value": path}}, {"params": {"value": f"See ${{{path[2:]}}}, it's é."}}])
        if chance.random() < 0.3:
            node["inputs"] = ["value"]
        nodes.append(node)
    edges = [
        {"from": f"node{number}", "to": f"node{number + 1}"} for number in range(len(nodes) - chance.choice([1, 1, 2]))
    ]
    return {"nodes": nodes} | ({"edges": edges} if edges and chance.random() < 0.5 else {})


def layouts(root):
    for indent in None, 2, 4, "\t":
        yield "a.json", json.dumps(root, indent=indent, ensure_ascii=indent == 4)
    for flow_style in False, None, True:
        text = yaml.safe_dump(root, default_flow_style=flow_style, sort_keys=False, width=1000, allow_unicode=True)
        yield "a.yaml", text.replace("\n", "  # note\n")
        yield "a.yaml", "# note\r\n" + text.replace("\n", "\r\n")


@pytest.mark.parametrize("seed", range(25))
def test_every_layout_is_fixed_to_the_same_value_and_keeps_its_comments_and_line_ends(seed, tmp_path):
    values = []
    for name, text in layouts(faulty_workflow(random.Random(seed))):
        report = report_of(text, tmp_path / name)
        result = fix_all(report, unsafe=True)
        after = result.report.source.text
        assert apply_edits(text, result.edits) == after
        assert fix_all(result.report, unsafe=True).edits == []
        assert after.count("# note") == text.count("# note")
        assert "\r" not in text or after.count("\r\n") == after.count("\n")
        assert len(result.report.findings) <= len(report.findings)
        values.append(read(after, name[2:]).documents[0].root)
    assert all(value == values[0] for value in values)
