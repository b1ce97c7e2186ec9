"""The plumbing, against a real model. It judges no answer, so the smallest model will do.

Set WIRELINT_TEST_MODEL and WIRELINT_TEST_API_BASE to run it.
"""

import json
import os

import pytest

from support import run, write_files

ENVIRONMENT = {f"WIRELINT_{name}": os.environ.get(f"WIRELINT_TEST_{name}") for name in ("MODEL", "API_BASE")}
CATALOG = """
    nodes:
      summarise: {inputs: {}, outputs: {summary: string, language: string, words: integer}}
      send-email: {inputs: {body: string}, outputs: {}}
    """

pytestmark = pytest.mark.skipif(
    not all(ENVIRONMENT.values()), reason="WIRELINT_TEST_MODEL and WIRELINT_TEST_API_BASE are not set"
)


@pytest.fixture
def wirelint(tmp_path):
    workflow = {"nodes": [{"type": "summarise"}, {"type": "send-email"}]}
    write_files(tmp_path, {"wirelint.catalog.yaml": CATALOG, "a.flow.json": workflow})
    return lambda *arguments: run(*arguments, cwd=tmp_path, environment=ENVIRONMENT)


def test_a_suggestion_is_one_of_the_candidates_or_none(wirelint):
    done = wirelint("suggest", "a.flow.json", "--json")
    assert done.returncode == 0, done.stderr
    if not (suggestions := json.loads(done.stdout)):
        assert "the model found nothing that fits" in done.stderr
        return
    (suggestion,) = suggestions
    assert suggestion["title"] in [f"Wire `body` from `$.summarise.outputs.{name}`" for name in ("summary", "language")]
    assert suggestion["tier"] == "model"
    assert 0 <= suggestion["confidence"] <= 1


def test_planning_ends_in_a_clean_workflow_or_a_message(wirelint):
    done = wirelint("plan", "Summarise, and email the summary.", "--quick", "--max-turns", "2", "-o", "b.flow.yaml")
    assert "Traceback" not in done.stderr
    if done.returncode:
        assert done.returncode in (1, 2)
        assert "error" in done.stderr
    else:
        assert wirelint("check", "b.flow.yaml").returncode == 0
