"""The command `wirelint.plan`: a new workflow from a description, with no questions asked."""

from __future__ import annotations

import asyncio
import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from wirelint.dialects.skeleton import BUILDABLE
from wirelint.project.disk import SetupError
from wirelint.wording import join_words
from wirelint_server.progress import progress
from wirelint_server.uris import path_of

if TYPE_CHECKING:
    from wirelint_server.server import WirelintServer

PLAN = "wirelint.plan"


def register(server: WirelintServer) -> None:
    @server.command(PLAN)
    async def plan(argument: Any) -> dict[str, Any]:
        if not isinstance(argument, dict):
            raise JsonRpcInvalidParams("expected an object with a `description`")
        description, dialect, uri = (argument.get(key) for key in ("description", "dialect", "uri"))
        if not isinstance(description, str) or not description.strip():
            raise JsonRpcInvalidParams("the description is empty; say what the workflow is to do")
        if dialect and dialect not in BUILDABLE:
            raise JsonRpcInvalidParams(f"the dialect must be {join_words(BUILDABLE, 'or')}")
        path = (path_of(uri) if isinstance(uri, str) else None) or server.documents.root
        folder = os.path.dirname(path) if path and not os.path.isdir(path) else path
        async with progress(server, "Planning a workflow"):
            return await _plan(server, description, dialect or BUILDABLE[0], folder)


async def _plan(server: WirelintServer, description: str, dialect: str, folder: str | None) -> dict[str, Any]:
    await asyncio.to_thread(import_module, "wirelint.planner")  # It would hold diagnostics up.
    from wirelint.planner import ConversationError, ModelError, PlanError, Planner

    notes: list[str] = []
    try:
        planner = await asyncio.to_thread(
            Planner, dialect, folder=folder, model=server.model(), quick=True, tell=notes.append
        )
        await planner.start(description)
        built = await planner.generate()
    except PlanError as error:
        notes.append(f"the plan, for `wirelint build`: {error.plan.model_dump_json(exclude_defaults=True)}")
        raise _failure(server, f"{error.objections[0].message}. The plan is in wirelint's log.") from None
    except (ConversationError, ModelError, SetupError) as error:
        raise _failure(server, str(error)) from None
    finally:
        for note in notes:
            server.window_log_message(types.LogMessageParams(types.MessageType.Info, note))
    return {"text": built.text, "language": built.language, "dialect": built.dialect}


def _failure(server: WirelintServer, reason: str) -> JsonRpcException:
    return JsonRpcException(server.as_text(f"No workflow was made: {reason}"), types.LSPErrorCodes.RequestFailed)
