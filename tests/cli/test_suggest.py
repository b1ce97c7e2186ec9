"""`wirelint suggest`, through the real litellm. It runs in this process, which imports litellm only once."""

import io
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from scripted_model import Failure, ScriptedModel, choosing, naming, schema_of
from support import as_text, clean_examples, report_of, write_files
from wirelint.cli.main import main
from wirelint.project.mappings import Approval, load_mappings, remember

WORKFLOW = """
    nodes:
      - {id: find, type: search, outputs: {hits: array, digest: string, Subject: string}, params: {token: hunter2}}
      - {id: mail, type: send, inputs: {body: string, subject: string}}
    """
STORE = ".wirelint/mappings.json"


@pytest.fixture
def suggest(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WIRELINT_MODEL", raising=False)
    write_files(tmp_path, {"a.yaml": WORKFLOW})

    def call(model, *arguments, file="a.yaml"):
        options = ["--model", model.environment["WIRELINT_MODEL"], "--api-base", model.api_base] if model else []
        return main(["suggest", str(file), *options, *arguments]), *capsys.readouterr()

    return call


def test_each_suggestion_says_its_tier_and_nothing_is_written_unasked(suggest, tmp_path):
    with ScriptedModel(choosing("digest")) as model:
        status, out, _ = suggest(model, "--json")
    listed = [(each["title"], each["tier"], each["confidence"], each["applied"]) for each in json.loads(out)]
    assert (status, listed) == (
        0,
        [
            ("Wire `body` from `$.find.outputs.digest`", "model", 0.9, False),
            ("Wire `subject` from `$.find.outputs.Subject`", "loose_name", 1.0, False),
        ],
    )
    (request,) = model.requests
    assert schema_of(request)["properties"]["source"]["enum"] == [
        "$.find.outputs.digest",
        "$.find.outputs.Subject",
        "none",
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["a.yaml"]


def test_an_applied_mapping_is_remembered_and_then_needs_no_model(suggest, tmp_path):
    with ScriptedModel(choosing("digest")) as model:
        assert suggest(model, "--apply")[1].endswith("Applied 2 of 2 suggestions.\n")
    applied = (tmp_path / "a.yaml").read_text()
    stored = json.loads((tmp_path / STORE).read_text())
    assert stored["format_version"] == 1
    assert stored["mappings"][0] | {"approved_at": ""} == {
        "source_type": "search",
        "target_type": "send",
        "input": "body",
        "output": "digest",
        "confidence": 0.9,
        "reason": "It holds the same thing.",
        "model": "openai/scripted",
        "approved_at": "",
    }
    write_files(tmp_path, {"a.yaml": WORKFLOW})
    status, out, _ = suggest(None, "--apply")
    assert (status, (tmp_path / "a.yaml").read_text()) == (0, applied)
    assert "(approved mapping)" in out


@pytest.mark.parametrize(("answer", "is_applied"), [(None, False), ("n\n", False), ("y\n", True)])
def test_a_doubtful_suggestion_needs_a_yes_at_a_terminal(suggest, tmp_path, monkeypatch, answer, is_applied):
    if answer:
        monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
        for stream in sys.stdin, sys.stdout:
            monkeypatch.setattr(stream, "isatty", lambda: True)
    with ScriptedModel(choosing("digest", confidence=0.79)) as model:
        assert "confidence 0.79" in suggest(model, "--apply")[1]
    assert ("body: $" in (tmp_path / "a.yaml").read_text(), (tmp_path / STORE).exists()) == (is_applied, is_applied)


@pytest.mark.parametrize(
    ("reply", "status", "words"),
    [
        (choosing("none"), 0, "note: the model found nothing that fits `body` of `mail`"),
        ({"reason": "", "source": "$.made.up", "confidence": 1}, 0, "invalid reply twice"),
        (Failure(429), 2, "error: `openai/scripted` is rate-limited"),
    ],
)
def test_without_an_answer_the_earlier_tiers_still_apply(suggest, tmp_path, reply, status, words):
    with ScriptedModel(reply) as model:
        found, _, errors = suggest(model, "--apply")
    assert (found, errors.count("\n")) == (status, 1)
    assert words in errors
    assert "io_map: {subject: $.find.outputs.Subject}" in (tmp_path / "a.yaml").read_text()


def test_collisions_and_nodes_get_names(suggest, tmp_path):
    write_files(tmp_path, {"a.yaml": "nodes: [{id: a, outputs: [x]}, {id: b, outputs: [x]}, {id: c, outputs: [x]}]"})
    with ScriptedModel(naming("same", "same"), naming("price", "stock"), naming("fetch")) as model:
        suggest(model, "--apply")
        suggest(model, "--apply", "--name", "c")
    assert (tmp_path / "a.yaml").read_text() == (
        "nodes: [{id: a, outputs: [x], output_mappings: {x: price}}, "
        "{id: b, outputs: [x], output_mappings: {x: stock}}, {id: fetch, outputs: [x]}]"
    )


@pytest.mark.parametrize(("path", "text"), clean_examples(), ids=lambda each: getattr(each, "name", ""))
def test_no_prompt_holds_a_literal_value(suggest, path, text):
    literals = [
        "Arctic",
        "NOTES.json",
        "Reword for",
        "Summarise $",
        "thorough",
        "on-call",
        "orders.example",
        "Urgent tickets",
        "arn:",
    ]
    literals += ["Give this ticket", "Answer from these"]
    assert any(literal in text for literal in literals)
    names = [argument for node in report_of(text, path).facts[0].workflow.nodes() for argument in ("--name", node.id)]
    with ScriptedModel(naming("step_better")) as model:
        assert suggest(model, *names, file=path)[0] == 0
    assert len(model.requests) == len(names) // 2
    assert [literal for literal in literals if literal in json.dumps(model.requests)] == []


@pytest.mark.parametrize("content", ['{"format_version": 1, "mapp', '{"format_version": 2, "mappings": []}', ""])
def test_a_damaged_or_newer_store_is_reported_and_never_overwritten(suggest, tmp_path, content):
    write_files(tmp_path, {STORE: content})
    with ScriptedModel(choosing("digest")) as model:
        status, _, errors = suggest(model, "--apply")
    assert (status, model.requests, (tmp_path / STORE).read_text()) == (2, [], content)
    assert "mappings.json:1:" in errors
    assert (tmp_path / "a.yaml").read_text() == as_text(WORKFLOW)


def test_writers_of_the_store_do_not_lose_each_others_mappings(tmp_path):
    store = tmp_path / STORE
    with ThreadPoolExecutor(8) as pool:
        list(
            pool.map(
                lambda number: remember(str(store), [Approval("a", "b", f"in{number}", "out", 1, "", "m")]), range(16)
            )
        )
    assert len(load_mappings([str(store)], lambda _: store.read_bytes()).approved["a", "b"]) == 16


def test_without_the_extra_the_user_is_told_how_to_install_it(tmp_path):
    write_files(tmp_path, {"a.yaml": WORKFLOW})
    program = "import sys; sys.modules['litellm'] = None; from wirelint.cli.main import main; exit(main(sys.argv[1:]))"
    command = [sys.executable, "-c", program, "suggest", "a.yaml", "--model", "openai/any"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "pip install '.[llm]'" in done.stderr
