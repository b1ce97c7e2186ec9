import json
import os

import pytest

from support import run, write_files

NODES = "nodes:\n  - {id: search, outputs: [hits]}\n"


def reader(name, field="hist"):
    return f"  - {{id: {name}, io_map: {{found: $.search.outputs.{field}}}}}\n"


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, {"a.yaml": NODES + reader("one"), "sub/b.yaml": NODES + reader("one")})
    assert run("check", "--write-baseline", "base.json", cwd=tmp_path).returncode == 0
    return tmp_path


def new_findings(folder, *arguments):
    done = run("check", "--baseline", "base.json", "--output-format", "json", *arguments, cwd=folder)
    return done.returncode, [(each["path"], each["start"]["line"]) for each in json.loads(done.stdout)]


def recorded(folder):
    return list(json.loads((folder / "base.json").read_text())["files"])


def test_old_findings_pass_when_lines_move_and_from_any_folder(project):
    write_files(project, {"a.yaml": "# A note.\n\n" + NODES + reader("fine", "hits") + reader("one")})
    assert new_findings(project) == (0, [])
    assert run("check", project / "sub/b.yaml", "--baseline", "../base.json", cwd=project / "sub").returncode == 0


def test_the_same_mistake_is_new_in_another_node_or_file_or_once_more(project):
    twice = reader("one").replace("{found:", "{also: $.search.outputs.hist, found:")
    files = {"a.yaml": NODES + reader("two") + reader("one"), "c.yaml": NODES + reader("one")}
    write_files(project, files | {"sub/b.yaml": NODES + twice})
    assert new_findings(project) == (1, [("a.yaml", 3), ("c.yaml", 3), ("sub/b.yaml", 3)])


def test_the_summary_says_what_is_hidden_and_what_is_gone(project):
    write_files(project, {"a.yaml": NODES})
    assert run("check", "--baseline", "base.json", cwd=project).stdout.splitlines()[:3] == [
        "Checked 2 files: no new findings.",
        "The baseline hides 1 finding.",
        "The baseline holds 1 finding no longer there. Renew it with --write-baseline.",
    ]
    assert "no longer" not in run("check", "--baseline", "base.json", "--select", "cycle", cwd=project).stdout


def test_a_partial_run_keeps_the_rest_of_the_baseline(project):
    before = (project / "base.json").read_bytes()
    run("check", "sub", "--write-baseline", "base.json", cwd=project)
    run("check", "--select", "cycle", "--write-baseline", "base.json", cwd=project)
    assert (project / "base.json").read_bytes() == before
    (project / "a.yaml").unlink()
    run("check", "sub", "--write-baseline", "base.json", cwd=project)
    assert recorded(project) == ["sub/b.yaml"]


def test_only_new_findings_are_fixed(project):
    write_files(project, {"a.yaml": NODES + reader("one") + reader("two")})
    assert new_findings(project, "--fix", "--unsafe-fixes") == (0, [])
    assert (project / "a.yaml").read_text() == NODES + reader("one") + reader("two", "hits")


def test_a_file_that_was_not_checked_is_never_recorded(project):
    write_files(project, {"other.json": {"a": 1}})
    assert run("check", "other.json", "--write-baseline", "base.json", cwd=project).returncode == 1
    assert "other.json" not in recorded(project)


@pytest.mark.parametrize("option", ["--baseline", "--write-baseline"])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"wirelint_baseline": 2, "entries": []}', "has format version 2, and this wirelint reads version 1"),
        ('{"wirelint_baseline": 1, "files": {"a.yaml": [', "is damaged"),
        ('{"wirelint_baseline": 1,\n"files": {"a.yaml": [{"rule": "cycle"}]}}', "base.json:2:"),
        ('{"nodes": []}', "is no wirelint baseline"),
        (b"\xff\x00\x01", "is no wirelint baseline"),
    ],
)
def test_a_wrong_baseline_is_an_error_and_is_left_alone(tmp_path, option, content, words):
    write_files(tmp_path, {"a.yaml": NODES, "base.json": content})
    before = (tmp_path / "base.json").read_bytes()
    done = run("check", option, "base.json", cwd=tmp_path)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert (tmp_path / "base.json").read_bytes() == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["--baseline", "no.json"],
        ["--write-baseline", "no/b"],
        ["--write-baseline", "b", "--diff"],
        ["--baseline="],
        ["--write-baseline="],
        ["--write-baseline", "pipe"],
    ],
)
def test_a_wrong_call(tmp_path, arguments):
    os.mkfifo(tmp_path / "pipe")
    done = run("check", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stderr[:7]) == (2, "error: ")
