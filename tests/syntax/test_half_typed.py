"""Broken text gives one syntax error, keeps its dialect, and hides no distant finding."""

import json
from random import Random

import pytest
import yaml

from support import EXAMPLES, half_typed, marks
from wirelint.engine import lint
from wirelint.project.workspace import Workspace
from wirelint.syntax.read import read


def in_each_syntax(path):
    text = path.read_text(encoding="utf-8")
    root = read(text, "yaml").documents[0].root
    yield path.name, text
    yield f"{path.name}.json", json.dumps(root, indent=2)
    yield f"{path.name}.yaml", yaml.dump(root, sort_keys=False)


@pytest.mark.parametrize("path", sorted((EXAMPLES / "clean").iterdir()), ids=lambda path: path.name)
def test_a_line_cut_short_gives_one_syntax_error_and_nothing_else(path):
    options = Workspace().options_for(str(path))
    for name, text in in_each_syntax(path):
        dialect = lint(text, name, options).dialect
        cuts = list(half_typed(text))
        reports = (lint(cut, name, options._replace(last_dialect=dialect)) for cut in Random(0).sample(cuts, 150))
        broken = [report for report in reports if report.source.problems]
        assert broken
        for report in broken:
            assert [finding.rule for finding in report.findings] == ["syntax-error"], report.source.text
            assert report.dialect == dialect


@pytest.mark.parametrize(
    "cut", ['    params: {text: "hel', "    par", "    params: {", "    params: [a, ", "  - {id: x"]
)
def test_the_rest_of_broken_yaml_is_analysed(cut):
    text = f"nodes:\n  - id: a\n    outputs: [x]\n  - id: b\n{cut}\n  - id: c\n    io_map: {{x: $.a.outputs.y}}\n"
    assert [mark.split(":")[0] for mark in marks(text)] == ["syntax-error", "unresolved-reference"]


@pytest.mark.parametrize("cut", ['"params": {"text": "hel', '"par', '"params": {', '"params":', '"params": [1,'])
def test_the_rest_of_broken_json_is_analysed(cut):
    nodes = [{"id": "a", "outputs": ["x"]}, {"id": "b", "CUT": 0}, {"id": "c", "io_map": {"x": "$.a.outputs.y"}}]
    text = json.dumps({"nodes": nodes}, indent=2).replace('"CUT": 0', cut)
    assert [mark.split(":")[0] for mark in marks(text)] == ["syntax-error", "unresolved-reference"]


@pytest.mark.parametrize("name", ["a.json", "a.yaml"])
def test_two_slips_far_apart_are_two_findings(name):
    root = {
        "nodes": [{"id": f"n{number}", "name": "CUT" if number in (1, 4) else "", "outputs": []} for number in range(6)]
    }
    text = json.dumps(root, indent=2).replace('"CUT"', "[") if name == "a.json" else yaml.dump(root).replace("CUT", "[")
    assert [mark.split(":")[0] for mark in marks(text, path=name)] == ["syntax-error"] * 2


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*/*")), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_spliced_text_never_crashes_or_points_outside_itself(path):
    options = Workspace().options_for(str(path))
    for name, text in in_each_syntax(path):
        dialect = lint(text, name, options).dialect
        for seed in range(100):
            random = Random(seed)
            start, other = random.randrange(len(text)), random.randrange(len(text))
            inserted = random.choice(["", text[other : other + random.randrange(40)], *"{}[]:,\"'\n\t#&*!|-$"])
            spliced = text[:start] + inserted + text[start + random.choice([0, 1, 5, 60]) :]
            report = lint(spliced, name, options._replace(dialect=dialect))
            for finding in report.findings:
                assert finding.rule != "internal-error", (finding.message, spliced)
                assert finding.start <= finding.end
                assert finding.end.column <= len(report.lines.line(finding.end.line - 1)) + 1
