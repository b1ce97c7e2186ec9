import json
import tomllib

import pytest

import wirelint
from support import EXAMPLES, as_text, marks, run, write_files
from wirelint.engine import lint
from wirelint.project.ignoring import add_ignore
from wirelint.project.workspace import Workspace
from wirelint.suppression.directives import comments_of, silencing_edit
from wirelint.syntax.changes import apply_edits

HEAD = "nodes:\n  - {id: a, outputs: [hits]}\n  - id: b\n    params:\n"
IGNORE = "# wirelint: ignore[unresolved-reference]"
FOUND, UNUSED = "unresolved-reference: hist", "hint unused-suppression: unresolved-reference"
TWO_FAULTS = {
    "nodes": [
        {"id": "a", "outputs": ["hits"]},
        {"id": "b", "io_map": {"x": "$.a.outputs.hist"}},
        {"id": "c", "io_map": {"x": "$.a.outputs.hitz"}},
    ]
}


def with_params(lines):
    return HEAD + "".join(f"      {line}\n" for line in lines.split("\n"))


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (f"x: ${{a.hist}} {IGNORE}", []),
        (f"{IGNORE} Known.\n\n# More.\nx: ${{a.hist}}", []),
        ("x: ${a.hist} # noqa #wirelint:ignore", []),
        (f"x: | {IGNORE}\n  one\n  ${{a.hist}}", []),
        (f'{IGNORE}\nx: "one\u2028🚀\n  ${{a.hist}}"', []),
        (f"x: |\n  one\n\n{IGNORE}\ny: ${{a.hist}}", []),
        (f"x: | {IGNORE}\n  one\ny: ${{a.hist}}", [UNUSED, FOUND]),
        (f"x: 1 {IGNORE}\ny: ${{a.hist}}", [UNUSED, FOUND]),
        (f"x: ${{a.hist}}\n{IGNORE}", [FOUND, UNUSED]),
        (f'x: "${{a.hist}} {IGNORE}"', [FOUND]),
        (f"x: |\n  {IGNORE}\n  ${{a.hist}}", [FOUND]),
        ("x: ${a.hist} # wirelint: ignore[cycle, unresolved-reference]", ["hint unused-suppression: cycle"]),
        ("x: ${a.hist} # wirelint: ignore[cycel]", [FOUND, "hint unused-suppression: cycel"]),
        ("x: ${a.hist} # wirelint: ignore[]", [FOUND, "hint unused-suppression: wirelint: ignore[]"]),
        ("x: ${a.hist} # wirelint: ignore[cycle", [FOUND]),
        ("x: ${a.hist} # wirelint: ignored", [FOUND]),
        ("x: 1 # wirelint: ignore", ["hint unused-suppression: wirelint: ignore"]),
    ],
)
@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_what_a_comment_silences(lines, expected, line_break):
    assert marks(with_params(lines).replace("\n", line_break)) == expected


def test_a_comment_is_not_called_unused_while_its_finding_could_be_hidden():
    assert marks(with_params(f"x: 1 {IGNORE}"), ignore=["unresolved-reference"]) == []
    (found,) = marks(with_params(f"x: 1 {IGNORE}\ny: [ # wirelint: ignore"))
    assert found.startswith("syntax-error")


@pytest.mark.parametrize("comment", ["// wirelint: ignore[unresolved-reference]", "/* wirelint: ignore */"])
def test_comments_count_in_jsonc_only(tmp_path, comment):
    text = as_text(TWO_FAULTS).replace('hist"', f'hist" {comment}').replace('hitz"', 'hitz", "y": "$.a" /* " */')
    assert marks(text, path=tmp_path / "a.jsonc") == ["unresolved-reference: hitz"]
    assert FOUND in marks(text, path=tmp_path / "a.json")


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ('files = "sub/"', []),
        ('files = "other/"', ["hist", "hitz"]),
        ('files = "*.json"\nrules = ["cycle"]', ["hist", "hitz"]),
        ('files = "*.json"\nnodes = ["b"]', ["hitz"]),
        ('files = "sub/a.json"\nnodes = ["c"]\nrules = ["unresolved-reference"]', ["hist"]),
        ('files = "sub/a.json"\nnodes = ["a"]', ['"a"', "hist", "hitz"]),
    ],
)
def test_what_an_entry_silences(tmp_path, entry, expected):
    write_files(tmp_path, {"wirelint.toml": f"[[ignore]]\n{entry}"})
    assert [each.partition(": ")[2] for each in marks(TWO_FAULTS, path=tmp_path / "sub/a.json")] == expected


def test_a_node_covers_the_entries_keyed_by_its_name(tmp_path):
    workflow = {"nodes": [{"id": "a", "outputs": ["x"]}], "mappings": {"a": {"output_mappings": {"y": "z"}}}}
    assert marks(workflow)
    write_files(tmp_path, {"wirelint.toml": 'ignore = [{files = "*", nodes = ["a"]}]'})
    assert marks(workflow, path=tmp_path / "a.json") == []


def test_a_syntax_error_is_ignored_only_by_name(tmp_path):
    write_files(tmp_path, {"wirelint.toml": 'ignore = [{files = "*"}, {files = "b.*", rules = ["syntax-error"]}]'})
    assert marks("{", path=tmp_path / "a.flow.json")
    assert not marks("{", path=tmp_path / "b.flow.json")


@pytest.mark.parametrize(
    ("entry", "words"),
    [('files = "*"\nrules = ["cycel"]', ":3:1: .*did you mean `cycle`"), ('nodes = ["a"]', "`files`")],
)
def test_a_wrong_entry_is_an_error(tmp_path, entry, words):
    write_files(tmp_path, {"wirelint.toml": f"[[ignore]]\n{entry}"})
    with pytest.raises(wirelint.SetupError, match=words):
        marks(TWO_FAULTS, path=tmp_path / "a.json")


def test_an_unused_comment_does_not_stop_an_edit(tmp_path):
    write_files(tmp_path, {"a.yaml": with_params(f"x: 1 {IGNORE}")})
    assert run("map", "a.yaml", "a", "--output", "hits=found", cwd=tmp_path).returncode == 0


def test_a_silenced_finding_is_not_fixed(tmp_path):
    text = with_params(f"x: ${{a.hist}} {IGNORE}\ny: ${{a.hitz}}")
    settings = 'ignore = [{files = "*.json", nodes = ["b"]}]'
    write_files(tmp_path, {"a.yaml": text, "b.json": TWO_FAULTS, "wirelint.toml": settings})
    assert run("check", "--fix", "--unsafe-fixes", cwd=tmp_path).returncode == 0
    assert (tmp_path / "a.yaml").read_text() == text.replace("hitz", "hits")
    assert (tmp_path / "b.json").read_text() == as_text(TWO_FAULTS).replace("hitz", "hits")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", (EXAMPLES / "faulty/briefing.flow.yaml").read_text()),
        ("a.yaml", with_params('x: |+\n  one\n\ny: "two\n  ${a.hist}"').replace("\n", "\r\n")),
        ("a.yaml", json.dumps(TWO_FAULTS | {"edges": [{"from": "a", "to": "gone"}]}).replace("hitz", "hits")),
        ("a.jsonc", (EXAMPLES / "faulty/order.asl.json").read_text()),
    ],
    ids=["example", "long strings", "one line", "jsonc"],
)
def test_a_written_comment_silences_its_finding_and_changes_no_value(name, text):
    options = Workspace().options_for(str(EXAMPLES / name))
    first = report = lint(text, name, options)
    for _ in range(len(first.findings)):
        if findings := report.findings:
            edit = silencing_edit(report, comments_of(report), findings[0])
            report = lint(apply_edits(report.source.text, [edit]), name, options)
            assert len(report.findings) < len(findings)
    assert (bool(first.findings), report.findings) == (True, [])
    assert report.source.documents[0].root == first.source.documents[0].root
    assert report.source.text.count("\r\n") in (0, report.source.text.count("\n"))


@pytest.mark.parametrize(
    ("files", "target"),
    [
        ({".git/HEAD": ""}, "wirelint.toml"),
        ({"wirelint.catalog.yaml": "nodes: {}"}, "wirelint.toml"),
        ({"pyproject.toml": b"[tool.wirelint]\r\n# Ours.\r\n[tool.other]\r\na = 1"}, "pyproject.toml"),
        ({"sub/wirelint.toml": b"\xef\xbb\xbf[[ignore]]\nfiles = 'x'\n"}, "sub/wirelint.toml"),
    ],
)
def test_a_written_entry_silences_one_node_of_one_file(tmp_path, files, target):
    node, path = 'b"\n[x]\x7f🚀', tmp_path / "sub/a[1]*.json"
    workflow = json.loads(json.dumps(TWO_FAULTS).replace('"b"', json.dumps(node)))
    write_files(tmp_path, files)
    before = (tmp_path / target).read_bytes() if target in files else b""
    for _ in range(2):
        assert add_ignore(Workspace(), str(path), "unresolved-reference", node) == str(tmp_path / target)
    after = (tmp_path / target).read_bytes()
    assert (after.startswith(before), after.count(b"rules")) == (True, 1)
    assert marks(workflow, path=path) == ["unresolved-reference: hitz"]
    assert len(marks(workflow, path=tmp_path / "sub/a1.json")) == 2


def test_an_inline_list_of_entries_is_left_alone(tmp_path):
    write_files(tmp_path, {"wirelint.toml": "ignore = []"})
    with pytest.raises(wirelint.SetupError, match="add") as raised:
        add_ignore(Workspace(), str(tmp_path / "a.json"), "cycle", None)
    offered = str(raised.value).partition("; add ")[2].removesuffix(" there")
    assert tomllib.loads(f"entry = {offered}")["entry"] == {"files": "/a.json", "rules": ["cycle"]}
    assert (tmp_path / "wirelint.toml").read_text() == "ignore = []"
