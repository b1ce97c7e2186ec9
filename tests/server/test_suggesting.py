"""`wirelint.suggest`, from the real server through the real litellm to a scripted model.

Each server takes seconds to import litellm, so each test tells a longer story.
"""

import asyncio
import json
import sys
import threading

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from editor import SERVER, codes, start_editor
from scripted_model import MODEL, Failure, ScriptedModel, choosing, naming
from support import as_text, write_files

WORKFLOW = """
    nodes:
      - {id: find, type: search, outputs: {hits: array, digest: string}, params: {token: hunter2}}
      - {id: mail, type: send, inputs: {body: string}}
    """
MAPPING = "Suggest a mapping…"
# A server whose stores, and whose checks of a text that says so, wait until it is told to exit.
HELD = """
import threading
from pygls.protocol import JsonRPCProtocol as Protocol
from wirelint.project import mappings
from wirelint_server import documents, main

def before(owner, name, step):
    work = getattr(owner, name)
    setattr(owner, name, lambda *arguments: (step(*arguments), work(*arguments))[1])

leaving = threading.Event()
before(Protocol, "handle_message", lambda _, message: getattr(message, "method", "") == "exit" and leaving.set())
before(mappings, "remember", lambda *_: leaving.wait())
before(documents, "lint", lambda text, *_: "# held" in text and leaving.wait())
main.main()
"""


def editor_with(model, folder, command=SERVER):
    return start_editor(folder, command=command, options={"model": MODEL, "apiBase": model.api_base})


async def suggest(editor, words="mail", title=MAPPING, name="a.yaml"):
    return await editor.execute((await editor.actions(name, words))[title].command)


def stored(folder):
    path = folder / ".wirelint/mappings.json"
    return (
        [(each["input"], each["output"]) for each in json.loads(path.read_text())["mappings"]] if path.exists() else []
    )


async def test_a_mapping_is_applied_remembered_on_saving_and_forgotten_when_undone(tmp_path):
    with ScriptedModel(choosing("digest")) as model:
        async with editor_with(model, tmp_path) as editor:
            editor.open("a.yaml", WORKFLOW)
            for action in (await editor.actions("a.yaml", "mail")).values():
                await editor.client.code_action_resolve_async(action)
            assert model.requests == []
            assert (await suggest(editor))["applied"]
            assert "io_map: {body: $.find.outputs.digest}" in editor.texts["a.yaml"]
            assert await editor.pushed("a.yaml") == []
            (reports,) = editor.client.progress_reports.values()
            assert [each.kind for each in reports] == ["begin", "end"]
            assert stored(tmp_path) == []
            editor.save("a.yaml")
            assert await editor.until(lambda: stored(tmp_path)) == [("body", "digest")]

            editor.open("b.yaml", WORKFLOW)
            assert "Wire `body` from `$.find.outputs.digest` (approved mapping)" in await editor.actions(
                "b.yaml", "mail"
            )

            editor.change("a.yaml", WORKFLOW)
            editor.save("a.yaml")
            await editor.until(lambda: not stored(tmp_path))
    assert len(model.requests) == 1
    assert "hunter2" not in json.dumps(model.requests)


async def test_each_save_is_judged_by_its_own_text_in_order_and_before_the_exit(tmp_path):
    names = twice, closed, undone = "twice/a.yaml", "closed/a.yaml", "undone/a.yaml"
    with ScriptedModel(choosing("digest")) as model:
        async with editor_with(model, tmp_path, [sys.executable, "-c", HELD]) as editor:
            for name in names:
                write_files((tmp_path / name).parent, {"wirelint.toml": ""})
                editor.open(name, WORKFLOW)
                assert (await suggest(editor, name=name))["applied"]
            for text in editor.texts[twice], WORKFLOW:
                editor.change(twice, text)
                editor.save(twice)
                await editor.pulled(twice)
            for name in closed, undone:
                editor.change(name, editor.texts[name] + "# held\n")
                editor.save(name)
            editor.close(closed)
            editor.change(undone, WORKFLOW)
    assert [stored((tmp_path / name).parent) for name in names] == [[], [("body", "digest")], [("body", "digest")]]


async def test_below_the_threshold_the_user_decides_and_a_confirmed_mapping_is_remembered(tmp_path):
    with ScriptedModel(choosing("digest", confidence=0.5)) as model:
        async with editor_with(model, tmp_path) as editor:
            editor.open("a.yaml", WORKFLOW)
            assert not (await suggest(editor))["applied"]
            assert "confidence 0.50" in editor.questions[0]
            editor.answer = "Apply"
            assert (await suggest(editor))["applied"]
            assert (len(editor.applied), stored(tmp_path)) == (1, [("body", "digest")])


async def test_an_edit_or_a_cancellation_while_the_model_thinks_applies_nothing(tmp_path):
    asked, release = threading.Semaphore(0), threading.Semaphore(0)

    def slowly(request):
        asked.release()
        release.acquire(timeout=60)
        return choosing("digest")(request)

    with ScriptedModel(slowly) as model:
        async with editor_with(model, tmp_path) as editor:
            editor.open("a.yaml", WORKFLOW)
            pending = asyncio.ensure_future(suggest(editor))
            await asyncio.to_thread(asked.acquire, timeout=60)
            editor.change("a.yaml", as_text(WORKFLOW) + "  - {id: mail}\n")
            assert "duplicate-node" in codes(await editor.pushed("a.yaml"))
            release.release()
            assert "changed while the model was thinking" in (await pending)["message"]

            editor.change("a.yaml", WORKFLOW)
            pending = asyncio.ensure_future(suggest(editor))
            await asyncio.to_thread(asked.acquire, timeout=60)
            token = list(editor.client.progress_reports)[-1]
            editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
            with pytest.raises(JsonRpcException, match=r"(?i)cancel"):
                await pending
            release.release()
            assert editor.applied == []


async def test_names_are_suggested_and_a_failure_is_one_message(tmp_path):
    colliding = "nodes: [{id: a, outputs: [x]}, {id: b, outputs: [x]}, {id: c, io_map: {v: $.a.outputs.x}}]"
    with ScriptedModel(Failure(429), naming("x"), naming("first_x"), naming("fetch")) as model:
        async with editor_with(model, tmp_path) as editor:
            editor.open("a.yaml", colliding)
            assert not (await suggest(editor, "x]}, {id: c", "Suggest output_mappings…"))["applied"]
            assert ["rate-limited" in each.message for each in editor.client.messages] == [True]
            await suggest(editor, "x]}, {id: c", "Suggest output_mappings…")
            assert "`x` is taken" in model.requests[-1]["messages"][-1]["content"]
            await suggest(editor, "a, outputs", "Suggest a name…")
            assert editor.texts["a.yaml"].startswith("nodes: [{id: fetch, outputs: [x], output_mappings: {x: first_x}}")
            assert await editor.pushed("a.yaml") == []


async def test_without_a_model_the_user_is_told_how_to_set_one(tmp_path, monkeypatch):
    monkeypatch.delenv("WIRELINT_MODEL", raising=False)
    async with start_editor(tmp_path) as editor:
        editor.open("a.yaml", WORKFLOW)
        assert "set WIRELINT_MODEL" in (await suggest(editor))["message"]
        assert codes(await editor.pulled("a.yaml")) == ["missing-input"]
