"""Code actions. Listing them asks no model, and a fix is checked only when the client resolves it to apply it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from wirelint.syntax.changes import EditRefusedError
from wirelint.syntax.document import Span
from wirelint_server.diagnostics import to_diagnostic
from wirelint_server.ignoring import ignore_actions
from wirelint_server.snapshot import Snapshot

if TYPE_CHECKING:
    from wirelint.ide.actions import Action
    from wirelint_server.server import WirelintServer

FIX_ALL = "source.fixAll.wirelint"
SUGGEST = "wirelint.suggest"
_EXPLAIN = "wirelint.explain"
_KINDS = {"fix": types.CodeActionKind.QuickFix, "refactor": types.CodeActionKind.RefactorRewrite, "fix-all": FIX_ALL}
STALE = "the document has changed since; try again"


def register(server: WirelintServer) -> None:
    options = types.CodeActionOptions(code_action_kinds=list(_KINDS.values()), resolve_provider=True)

    @server.on_document(types.TEXT_DOCUMENT_CODE_ACTION, options)
    def code_actions(snapshot: Snapshot, params: types.CodeActionParams) -> list[types.CodeAction]:
        features = server.client_capabilities.text_document
        support = features and features.code_action and features.code_action.resolve_support
        span, only = snapshot.columns.span(params.range), params.context.only
        sorts = [sort for sort, kind in _KINDS.items() if not only or any(_is_within(kind, each) for each in only)]
        if params.context.trigger_kind == types.CodeActionTriggerKind.Automatic and not only:
            sorts.remove("refactor")  # Every name would have a light bulb.
        listed = []
        for position, action in enumerate(_actions(snapshot, span, sorts)):
            shown = _shown(action, snapshot)
            if action.make_edits and support and "edit" in support.properties:
                shown.data = {"uri": snapshot.uri, "version": snapshot.version, "at": [*span, position], "sorts": sorts}
            elif action.make_edits and not _resolved(shown, action, snapshot, server).edit:
                continue
            listed.append(shown)
        return listed + (ignore_actions(snapshot, span, server.client_capabilities) if "fix" in sorts else [])

    @server.feature(types.CODE_ACTION_RESOLVE)
    async def resolve(shown: types.CodeAction) -> types.CodeAction:
        data: Any = shown.data
        if not data:
            return shown
        snapshot = await server.documents.current(data["uri"])
        if not snapshot or snapshot.version != data["version"]:
            return _refused(shown, STALE)
        start, end, position = data["at"]

        def find_again() -> types.CodeAction:
            action = list(_actions(snapshot, (start, end), data["sorts"]))[position : position + 1]
            is_same = action and action[0].title == shown.title
            return _resolved(shown, action[0], snapshot, server) if is_same else _refused(shown, STALE)

        return await server.documents.run(find_again)

    @server.command(_EXPLAIN)
    async def explain(text: str) -> None:
        server.tell(text, types.MessageType.Warning)


def _is_within(kind: str, wanted: str) -> bool:
    """Kinds are dotted paths, and a client asks for a prefix."""
    kind, wanted = (getattr(each, "value", each) for each in (kind, wanted))
    return not wanted or f"{kind}.".startswith(f"{wanted}.")


def _actions(snapshot: Snapshot, span: Span, sorts: list[str]) -> Iterator[Action]:
    from wirelint.ide.actions import actions_at

    return actions_at(snapshot.report, span, sorts)


def _shown(action: Action, snapshot: Snapshot) -> types.CodeAction:
    shown = types.CodeAction(action.title, _KINDS[action.sort], is_preferred=action.is_preferred or None)
    if action.finding:
        shown.diagnostics = [to_diagnostic(action.finding, snapshot)]
    if action.question:
        target = {"uri": snapshot.uri, "version": snapshot.version, **action.question}
        shown.command = types.Command(title=action.title, command=SUGGEST, arguments=[target])
    return shown


def _resolved(shown: types.CodeAction, action: Action, snapshot: Snapshot, server: WirelintServer) -> types.CodeAction:
    assert action.make_edits
    try:
        edits = action.make_edits()
    except EditRefusedError as refusal:
        return _refused(shown, str(refusal))
    shown.edit = snapshot.workspace_edit(edits, server.client_capabilities) if edits else None
    return shown


def _refused(shown: types.CodeAction, reason: str) -> types.CodeAction:
    """An editor may resolve an action that is only hovered over, so the reason waits until it is run."""
    shown.command = types.Command(title=shown.title, command=_EXPLAIN, arguments=[f"Nothing was changed: {reason}"])
    return shown
