"""The mapping evaluation: its questions are sound, and it counts what a model answers."""

import json
import subprocess
import sys

import pytest

from scripted_model import MODEL, Failure, ScriptedModel, schema_of
from support import ROOT


@pytest.fixture
def mapping(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    monkeypatch.delenv("WIRELINT_MODEL", raising=False)
    from benchmarks import mapping

    return mapping


def rows_of(table):
    """Count, right, wrong, unanswered and confidently wrong, for each row."""
    return [[int(cell) for cell in line.split("|")[3:-1]] for line in table.strip().split("\n")[2:]]


def rows_with(reply, mapping, capsys):
    with ScriptedModel(reply) as model:
        mapping.main(["--model", MODEL, "--api-base", model.api_base])
    return rows_of(capsys.readouterr().out)


def test_each_question_is_a_workflow_with_one_unfed_input(mapping):
    assert {tuple(each.rule for each in case.report.findings) for case in mapping.load_cases()} == {("missing-input",)}


def test_the_published_score_is_the_one_without_a_model(mapping):
    command = [sys.executable, "-m", "benchmarks", "mapping"]
    table = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert len(rows_of(table)) == 2
    assert table.strip() in (ROOT / "docs/llm.md").read_text(encoding="utf-8")


def test_a_model_that_knows_the_answers_mends_all_but_what_a_name_misled(mapping, capsys):
    answers = {json.loads(case.report.source.text)["nodes"][-1]["id"]: case.answer for case in mapping.load_cases()}

    def reply(request):
        node = json.loads(request["messages"][1]["content"])["node"]["id"]
        return {"reason": "", "source": answers[node] or "none", "confidence": 1}

    (count, _, wrong, _, _), unanswerable, *with_model = rows_with(reply, mapping, capsys)
    assert with_model == [[count, count - wrong, wrong, 0, wrong], unanswerable]


def test_a_doubtful_guess_is_wrong_but_not_confidently(mapping, capsys):
    def reply(request):
        return {"reason": "", "source": schema_of(request)["properties"]["source"]["enum"][0], "confidence": 0.5}

    _, (count, _, wrong, _, _), _, with_model = rows_with(reply, mapping, capsys)
    assert with_model == [count, 0, count, 0, wrong]


def test_a_model_that_fails_gets_no_score(mapping, capsys):
    with pytest.raises(SystemExit, match="rate-limited"):
        rows_with(Failure(429), mapping, capsys)
    assert not capsys.readouterr().out
