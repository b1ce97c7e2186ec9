"""`wirelint check`, as a process."""

import json
import os
import subprocess
import sys

import pytest

from support import EXAMPLES, run, write_files

FAULTY = "nodes:\n  - {id: search, outputs: [hits]}\n  - {id: report, io_map: {found: $.search.outputs.hist}}\n"
CLEAN = FAULTY.replace("hist", "hits")
WARNED = "nodes:\n  - {id: search, outputs: [hits]}\n  - {id: report, params: {found: $.search.outputs.hits}}\n"


def paths(done):
    return [each["path"] for each in json.loads(done.stdout)]


def test_the_demo_shows_each_kind_of_fault():
    done = run("check", "faulty/briefing.flow.yaml", "--output-format", "json", cwd=EXAMPLES)
    rules = [each["rule"] for each in json.loads(done.stdout)]
    assert rules == ["output-collision", "unresolved-reference", "orphaned-node", "type-mismatch"]


def test_the_clean_examples_have_no_finding():
    done = run("check", EXAMPLES / "clean")
    count = len(list((EXAMPLES / "clean").iterdir()))
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, f"Checked {count} files: no findings.")


def test_text_marks_the_cause_in_the_source(tmp_path):
    write_files(tmp_path, {"a.yaml": FAULTY})
    assert run("check", cwd=tmp_path).stdout.splitlines()[:5] == [
        "error[unresolved-reference]: `search.outputs` has no field `hist`",
        "  ┌─ a.yaml:3:51",
        "3 │   - {id: report, io_map: {found: $.search.outputs.hist}}",
        "  │                                                   ^^^^",
        "  = fix: did you mean `hits`?",
    ]


def test_json_is_one_array_with_exclusive_ends(tmp_path):
    write_files(tmp_path, {"a.yaml": FAULTY})
    (finding,) = json.loads(run("check", "--output-format", "json", cwd=tmp_path).stdout)
    assert finding.keys() == {"path", "rule", "severity", "message", "start", "end", "related", "fixes"}
    assert (finding["start"], finding["end"]) == ({"line": 3, "column": 51}, {"line": 3, "column": 55})


@pytest.mark.parametrize(
    ("text", "arguments", "status"),
    [
        (CLEAN, [], 0),
        (FAULTY, [], 1),
        (FAULTY, ["--exit-zero"], 0),
        (FAULTY, ["--ignore", "unresolved-reference"], 0),
        (FAULTY, ["--select", "cycle,dead-end"], 0),
        (WARNED, [], 0),
        (WARNED, ["--fail-on", "warning"], 1),
        ("services: {}", [], 1),
        ("services: {}", ["--select", "cycle"], 1),
        (CLEAN, ["missing.yaml"], 2),
        (CLEAN, ["--select", "cycel"], 2),
        (CLEAN, ["--catalog", "missing.json"], 2),
        (CLEAN, ["--no-such-option"], 2),
    ],
)
def test_exit_status(tmp_path, text, arguments, status):
    write_files(tmp_path, {"a.yaml": text})
    done = run("check", "a.yaml", *arguments, cwd=tmp_path)
    assert done.returncode == status
    assert "Traceback" not in done.stderr


def test_standard_input_takes_the_catalog_of_its_name(tmp_path):
    write_files(tmp_path, {"sub/wirelint.catalog.yaml": "nodes: {fetch: {outputs: [body]}}"})
    text = b"nodes: [{id: a, type: fetch}, {id: b, io_map: {x: $.a.outputs.bdoy}}]"
    done = run("check", "-", "--stdin-filename", "sub/a.yaml", "--output-format", "json", cwd=tmp_path, stdin=text)
    assert paths(done) == ["sub/a.yaml"]
    assert run("check", "-", cwd=tmp_path, stdin=text).returncode == 0


def test_a_folder_is_walked_as_git_would(tmp_path):
    files = ["a.yaml", "b/c.yml", "b/kept.tmp.yaml", "b/d.tmp.yaml", "out/e.yaml", "old/f.yaml", "node_modules/g.yaml"]
    write_files(tmp_path, dict.fromkeys(files, FAULTY))
    write_files(
        tmp_path,
        {
            ".gitignore": "out/\n*.tmp.yaml",
            "b/.gitignore": "!kept.tmp.yaml",
            "wirelint.toml": 'exclude = ["old/"]',
            "package.json": '{"name": "x",',
        },
    )
    (tmp_path / "b/loop").symlink_to(tmp_path)
    assert paths(run("check", "--output-format", "json", cwd=tmp_path)) == ["a.yaml", "b/c.yml", "b/kept.tmp.yaml"]
    assert paths(run("check", "out", "--output-format", "json", cwd=tmp_path)) == ["out/e.yaml"]


def test_the_summary_counts_the_nodes_that_could_not_be_checked(tmp_path):
    write_files(tmp_path, {"a.flow.yaml": "nodes: [{id: a, type: fetch, params: {}}]"})
    assert "1 node could not be checked for want of an interface (`fetch`)" in run("check", cwd=tmp_path).stdout


def test_a_file_of_no_known_kind_is_told_what_it_lacks(tmp_path):
    write_files(tmp_path, {"a.json": {"name": "x"}})
    assert "the nearest is flow, which needs a `nodes` list" in run("check", "a.json", cwd=tmp_path).stdout


def test_terminal_escapes_in_a_workflow_stay_text(tmp_path):
    write_files(tmp_path, {"a\x1b.json": '{"nodes": [{"id": "a\\u001b[2J", "outputs": [], "io_map": {"x": "\x1b"}}]}'})
    done = run("check", cwd=tmp_path)
    assert done.returncode == 1
    assert "\x1b" not in done.stdout


def test_a_closed_pipe_is_quiet(tmp_path):
    write_files(tmp_path, {"a.yaml": FAULTY})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "wirelint", "check"], cwd=tmp_path, stdout=writer, stderr=-1)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_check_imports_nothing_heavy():
    program = (
        "import sys; from wirelint.cli.main import main; main(['check', sys.argv[1]]); "
        "print(sorted({'pydantic', 'jsonschema', 'jsonpath_ng', 'pygls', 'litellm'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", program, EXAMPLES / "clean"], capture_output=True, text=True)
    assert done.stdout.endswith("[]\n")
