"""The command `wirelint.suggest`, and what becomes of a suggested mapping when its file is saved."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from wirelint.project.disk import SetupError
from wirelint.project.workspace import Workspace
from wirelint.syntax.changes import EditRefusedError
from wirelint_server.actions import STALE, SUGGEST
from wirelint_server.progress import progress
from wirelint_server.snapshot import Snapshot
from wirelint_server.uris import key_of

if TYPE_CHECKING:
    from wirelint.assist.questions import Suggestion, Wiring
    from wirelint_server.server import WirelintServer

_APPLY = "Apply"
_CHANGED = "the document changed while the model was thinking; ask again"


class Suggester:
    def __init__(self, server: WirelintServer) -> None:
        self._server = server
        self._documents = server.documents
        # By document: the mappings that were written into it, and whether each is in the store.
        self._written: dict[str, dict[Wiring, bool]] = {}

    async def suggest(self, target: dict[str, Any]) -> dict[str, Any]:
        """The reply says whether an edit was applied. The user is told either way."""
        await asyncio.to_thread(import_module, "wirelint.assist.questions")  # It would hold diagnostics up.
        from wirelint.assist.llm import ModelError

        try:
            message = await self._suggest(target)
        except (EditRefusedError, ModelError, SetupError) as error:
            message = f"Nothing was changed: {error}"
            self._server.tell(message, types.MessageType.Warning)
            return {"applied": False, "message": message}
        if message:
            self._server.tell(message, types.MessageType.Info)
        return {"applied": bool(message), "message": message}

    async def _suggest(self, target: dict[str, Any]) -> str | None:
        from wirelint.assist.llm import ask
        from wirelint.assist.questions import CONFIDENT, Question, about_target
        from wirelint.fixes.applying import verified

        run, snapshot = self._documents.run, await self._documents.current(target["uri"])
        if not snapshot or snapshot.version != target["version"]:
            raise EditRefusedError(STALE)
        await run(self._documents.workspace.mappings_of, snapshot.folder)
        found = await run(about_target, snapshot.report, target)
        if isinstance(found, Question):
            model = self._server.model()
            async with progress(self._server, f"Asking about {found.subject}"):
                reply = await ask(model, found.request)
            found = await run(found.conclude, reply, model.name or "")
        finding, repair, _, edits = found.proposal
        await run(verified, (await self._unchanged(snapshot)).report, edits, [finding] if finding else [])
        is_doubtful = found.confidence < CONFIDENT
        if is_doubtful and not await self._is_confirmed(found):
            return None
        edit = (await self._unchanged(snapshot)).workspace_edit(edits, self._server.client_capabilities)
        result = await self._server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, repair.title))
        if not result.applied:
            raise EditRefusedError(f"the editor refused the edit ({result.failure_reason or 'it gave no reason'})")
        if wiring := found.wiring:
            written = self._written.setdefault(key_of(snapshot.uri), {})
            written[wiring] = False
            await asyncio.wait([self._in_turn(lambda: _store(snapshot, written, wiring, is_approved=is_doubtful))])
        return f"{repair.title} ({found.origin}). {found.reason}".rstrip()

    async def _unchanged(self, snapshot: Snapshot) -> Snapshot:
        """Some editors take an edit for any version, so this is checked here."""
        now = await self._documents.current(snapshot.uri)
        if not now or (now.version, now.text) != (snapshot.version, snapshot.text):
            raise EditRefusedError(_CHANGED)
        return now

    async def _is_confirmed(self, suggestion: Suggestion) -> bool:
        text = f"{suggestion.proposal.repair.title}? ({suggestion.origin}) {suggestion.reason}"
        choices = [types.MessageActionItem(_APPLY), types.MessageActionItem("Discard")]
        params = types.ShowMessageRequestParams(types.MessageType.Info, self._server.as_text(text), choices)
        answer = await self._server.window_show_message_request_async(params)
        return answer is not None and answer.title == _APPLY

    def saved(self, uri: str) -> None:
        """A mapping that the saved text still has is approved, and one that was undone is forgotten."""
        written = self._written.get(key_of(uri))
        if not written or not (checked := self._documents.check_now(uri)):
            return
        wirings = list(written)

        def judge() -> None:
            if (snapshot := checked.result()) and not snapshot.report.problems:
                for wiring in wirings:
                    _store(snapshot, written, wiring, is_approved=wiring.is_in(snapshot.report))

        self._in_turn(judge)

    def closed(self, uri: str) -> None:
        self._written.pop(key_of(uri), None)

    def _in_turn(self, work: Callable[[], None]) -> asyncio.Future[None]:
        """Not a task, which a shutdown would cancel."""
        done = asyncio.wrap_future(self._server.storing.submit(work))
        done.add_done_callback(self._tell_of_failure)
        return done

    def _tell_of_failure(self, done: asyncio.Future[None]) -> None:
        try:
            done.result()
        except SetupError as error:
            self._server.tell(f"The mapping was not remembered: {error}", types.MessageType.Warning)


def _store(snapshot: Snapshot, written: dict[Wiring, bool], wiring: Wiring, *, is_approved: bool) -> None:
    from wirelint.project.mappings import forget, remember

    if snapshot.folder is not None and written[wiring] != is_approved:
        # The server's own workspace belongs to the thread of the checks.
        (remember if is_approved else forget)(Workspace().store_of(snapshot.folder), [wiring.approval])
        written[wiring] = is_approved


def register(server: WirelintServer) -> Suggester:
    suggester = Suggester(server)

    @server.command(SUGGEST)
    async def suggest(target: Any) -> dict[str, Any]:
        if not isinstance(target, dict) or not {"uri", "version", "offset"} <= target.keys():
            raise JsonRpcInvalidParams("expected the argument of a wirelint code action")
        return await suggester.suggest(target)

    return suggester
