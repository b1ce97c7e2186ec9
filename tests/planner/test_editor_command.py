"""The command `wirelint.plan`, against the real server process."""

import asyncio
import json
import threading

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

import wirelint
from editor import start_editor
from scripted_model import MODEL
from scripted_planner import CATALOG, ScriptedPlanner, planning
from support import write_files

GOOD = planning("paper_search", "gap_finder")


def plan(editor, **argument):
    return editor.client.workspace_execute_command_async(types.ExecuteCommandParams("wirelint.plan", [argument]))


async def test_a_workflow_a_failure_and_a_cancellation(tmp_path):
    write_files(tmp_path, {"team/wirelint.catalog.json": CATALOG})
    released = threading.Event()
    turns = [GOOD, GOOD, *[planning("oracle")] * 3, lambda request: released.wait(60) and GOOD]
    with ScriptedPlanner(*turns) as model:
        async with start_editor(tmp_path, options={"model": MODEL, "apiBase": model.api_base}) as editor:
            result = await plan(editor, description="sea ice", uri=editor.uri("team"))
            assert (result["language"], result["dialect"]) == ("yaml", "flow")
            assert wirelint.check(result["text"], catalogs=CATALOG) == []
            result = await plan(editor, description="sea ice", dialect="akd", uri=editor.uri("team/new.json"))
            assert (result["language"], len(json.loads(result["text"])["nodes"])) == ("json", 2)

            for argument, words in [
                ({"description": " "}, "description is empty"),
                ({"description": "ice", "dialect": "asl"}, "flow, akd or pflow"),
                ({"description": "ice"}, "no catalog was found"),
                ({"description": "ice", "uri": editor.uri("team")}, "No workflow was made: .*`oracle`"),
            ]:
                with pytest.raises(JsonRpcException, match=words):
                    await plan(editor, **argument)

            slow = asyncio.ensure_future(plan(editor, description="ice", uri=editor.uri("team")))
            await editor.until(lambda: len(model.asked("turn")) == 6)
            token, reports = list(editor.client.progress_reports.items())[-1]
            editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
            with pytest.raises(JsonRpcException) as caught:
                await asyncio.wait_for(slow, 10)
            assert caught.value.code == types.LSPErrorCodes.RequestCancelled
            await editor.until(lambda: [each.kind for each in reports] == ["begin", "end"])

            params = types.ExecuteCommandParams("wirelint.plan", [{"description": "ice", "uri": editor.uri("team")}])
            slow = editor.client.protocol.send_request(types.WORKSPACE_EXECUTE_COMMAND, params, msg_id="slow")
            await editor.until(lambda: len(model.asked("turn")) == 7)
            reports = list(editor.client.progress_reports.values())[-1]
            editor.client.cancel_request(types.CancelParams("slow"))
            await editor.until(lambda: slow.done() and reports[-1].kind == "end")
            released.set()
            assert len(model.asked("values")) == 2
