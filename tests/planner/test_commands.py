"""`wirelint build`, `catalog` and `plan`, as a user runs them."""

import io
import json
import subprocess
import sys

import pytest

from scripted_model import Failure
from scripted_planner import CATALOG, ScriptedPlanner, asking, planning
from support import EXAMPLES, run, write_files
from wirelint.cli.main import main

PLAN = {"nodes": [{"type": "paper_search", "inputs": {"query": "ice"}}, {"type": "gap_finder"}]}
GOOD = planning("paper_search", "gap_finder")


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, {"wirelint.catalog.json": CATALOG, "plan.json": PLAN})
    return tmp_path


@pytest.fixture
def talk(project, monkeypatch, capsys):
    """In this process, so that litellm is imported once."""

    def plan(server, *arguments, typed=""):
        monkeypatch.chdir(project)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), "utf-8"))
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        return subprocess.CompletedProcess(arguments, main(["plan", *arguments]), *capsys.readouterr())

    return plan


def test_the_example_builds_and_is_itself_no_workflow(tmp_path):
    assert run("build", EXAMPLES / "digest.plan.yaml", "-o", tmp_path / "digest.yaml").returncode == 0
    assert "1 file: no findings" in run("check", tmp_path, "--catalog", EXAMPLES / "wirelint.catalog.yaml").stdout
    assert "digest.plan" not in run("check", EXAMPLES).stdout


def test_build_does_not_import_litellm(project):
    code = (
        "import sys, wirelint.cli.main as m; assert not m.main(['build', 'plan.json']) and 'litellm' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=project, capture_output=True).returncode == 0


def test_a_file_is_replaced_only_by_force_and_never_by_a_faulty_workflow(project):
    write_files(project, {"out.json": "mine", "bad.yaml": "nodes:\n  - type: gap_finder\n"})
    done = run("build", "plan.json", "-o", "out.json", cwd=project)
    assert (done.returncode, "--force" in done.stderr) == (2, True)
    done = run("build", "bad.yaml", "--dialect", "akd", "-o", "out.json", "--force", cwd=project)
    assert (done.returncode, "bad.yaml:2:11" in done.stderr, "`papers`" in done.stderr) == (1, True, True)
    assert run("build", "plan.json", "-o", "plan.json", "--force", cwd=project).returncode == 2
    assert (project / "out.json").read_text() == "mine"
    assert run("build", "plan.json", "-o", "out.json", "--force", cwd=project).returncode == 0
    assert json.loads((project / "out.json").read_text())["edges"][0] == {"from": "START", "to": "paper_search_1"}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ":1:1: this file holds nothing"),
        ("nodes: []", ":1:8:"),
        ("nodes:\n  - type: mail\n    input: {}", ":3:5: unknown key `input`; did you mean `inputs`?"),
        ("nodes:\n  - type: mail\n    confidence: 2", ":3:17:"),
        ("nodes:\n  - type: mail\n    inputs: {body: .nan}", ":3:20: JSON has no such value"),
        ("nodes:\n  - type: mail\n    inputs: {body: !Ref a}", ":3:"),
        ("nodes: [", ":1:"),
    ],
)
def test_a_broken_plan_is_reported_at_its_line(project, text, words):
    write_files(project, {"bad.yaml": text})
    done = run("build", "bad.yaml", cwd=project)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"bad.yaml{words}" in done.stderr


def test_catalog_lists_inputs_and_outputs(project, tmp_path_factory):
    assert run("catalog", "paper_search", cwd=project).stdout.splitlines() == [
        "paper_search: Finds papers.",
        "  in  query: a string",
        "  in  limit: an integer (optional)",
        "  in  order: one of newest, cited (optional)",
        "  out papers: an array",
    ]
    listed = json.loads(run("catalog", "--json", "--dialect", "pflow", cwd=project).stdout)
    assert listed["mail"]["inputs"][0] == {"name": "body", "required": True, "schema": {"type": "string"}}
    assert "read-file" in listed
    assert "did you mean `mail`" in run("catalog", "mial", cwd=project).stderr
    assert "no catalog was found" in run("catalog", cwd=tmp_path_factory.mktemp("empty")).stderr


def test_a_conversation_is_saved_and_resumed(project, talk):
    with ScriptedPlanner(asking("Which \x1b[2Jyears?"), asking("Sure?"), GOOD) as server:
        first = talk(server, "sea ice", "--dialect", "akd", "--history", "talk.json", typed="2\n")
        assert (first.returncode, first.stdout) == (1, "")
        assert "Which \\x1b[2Jyears?\n  1. all\n  2. since 2020" in first.stderr
        second = talk(server, "sea ice", "--history", "talk.json", "--save-plan", "kept.yaml", typed="\n")
    assert (second.returncode, json.loads(second.stdout)["workflow_type"]) == (0, "AKDResearchWorkflow")
    history = json.loads((project / "talk.json").read_text())
    assert history["format_version"] == 1
    assert [each["content"] for each in history["messages"][::2]] == ["sea ice", "since 2020", "all"]
    assert run("build", "kept.yaml", "--dialect", "akd", cwd=project).stdout == second.stdout


def test_the_turn_limit_ends_the_command(talk):
    with ScriptedPlanner(asking()) as server:
        done = talk(server, "sea ice", "--max-turns", "3", typed="1\n" * 9)
    assert (done.returncode, "limit of 3 turns" in done.stderr, len(server.requests)) == (1, True, 3)


def test_findings_that_persist_are_shown_in_the_plan_that_is_kept(project, talk):
    write_files(project, {"wirelint.plan.json": "mine"})
    with ScriptedPlanner(planning("gap_finder")) as server:
        done = talk(server, "gaps", "--quick", "--dialect", "akd", "-o", "out.json")
    assert (done.returncode, (project / "out.json").exists()) == (1, False)
    assert "wirelint-2.plan.json:6:15" in done.stderr
    assert json.loads((project / "wirelint-2.plan.json").read_text())["nodes"][0]["type"] == "gap_finder"
    assert (project / "wirelint.plan.json").read_text() == "mine"


def test_the_plan_outlasts_a_model_that_fails(project, talk):
    with ScriptedPlanner(GOOD, values=[Failure(429)]) as server:
        done = talk(server, "sea ice", "--quick")
    assert (done.returncode, "rate-limited" in done.stderr) == (2, True)
    assert run("build", "wirelint.plan.json", cwd=project).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--history", "later.json"], "later.json:2:21: this wirelint does not know the format version"),
        (["--history", "plan.json"], "the history plan.json is broken"),
        (["-o", "plan.json"], "plan.json exists"),
        (["--save-plan", "plan.json"], "plan.json exists"),
        (["-o", "out.txt"], "JSON or YAML"),
        (["-o", "nowhere/out.json"], "there is no folder"),
    ],
)
def test_a_wrong_call_costs_no_request_and_no_file(project, talk, arguments, words):
    later = {"format_version": 2, "dialect": "flow", "messages": [{"role": "user", "content": "ice"}]}
    write_files(project, {"later.json": later})
    before = {path: path.read_bytes() for path in project.iterdir()}
    with ScriptedPlanner(GOOD) as server:
        done = talk(server, "sea ice", *arguments)
    assert (done.returncode, server.requests) == (2, [])
    assert words in done.stderr
    assert {path: path.read_bytes() for path in project.iterdir()} == before


def test_without_a_model_the_user_is_told_how_to_set_one(project, monkeypatch):
    monkeypatch.delenv("WIRELINT_MODEL", raising=False)
    done = run("plan", "sea ice", cwd=project)
    assert (done.returncode, "WIRELINT_MODEL" in done.stderr) == (2, True)
