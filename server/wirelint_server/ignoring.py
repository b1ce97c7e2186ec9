"""The code action that ignores a finding: a comment where the file can hold one, else an entry in the settings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from wirelint.project.disk import SetupError
from wirelint.rules import RULES, unused_suppression
from wirelint.syntax.document import Span
from wirelint.wording import printable, quote
from wirelint_server.diagnostics import to_diagnostic
from wirelint_server.snapshot import Snapshot
from wirelint_server.uris import path_of

if TYPE_CHECKING:
    from wirelint.model.findings import Finding
    from wirelint_server.server import WirelintServer

IGNORE = "wirelint.ignore"


def register(server: WirelintServer) -> None:
    documents = server.documents

    @server.command(IGNORE)
    async def ignore(target: Any) -> None:
        """It writes to disk: an edit would wait unseen in a buffer, and the finding would stay until that was saved."""
        from wirelint.project.ignoring import add_ignore

        uri, rule, node = (target.get(key) if isinstance(target, dict) else None for key in ("uri", "rule", "node"))
        path = path_of(uri) if isinstance(uri, str) and await documents.current(uri) else None
        if not path or not isinstance(rule, str) or not _can_ignore(rule) or not isinstance(node, str | None):
            raise JsonRpcInvalidParams(f"{IGNORE} takes the `uri` of an open file, a `rule`, and perhaps a `node`")
        try:
            written = await documents.run(add_ignore, documents.workspace, path, rule, node, documents.root)
        except SetupError as error:
            server.tell(f"Nothing was changed: {error}", types.MessageType.Warning)
        else:
            server.tell(f"{quote(rule)} is now ignored there, in {printable(written)}.", types.MessageType.Info)
            documents.notice_setup_changes()


def ignore_actions(snapshot: Snapshot, span: Span, client: types.ClientCapabilities) -> list[types.CodeAction]:
    """One for each different thing to write."""
    report = snapshot.report
    here = [
        finding
        for finding in report.findings
        if (place := report.span_of(finding))[0] <= span[1] and span[0] <= place[1] and _can_ignore(finding.rule)
    ]
    actions: dict[str, types.CodeAction] = {}
    for finding, action in _ways(snapshot, here, client) if here else ():
        action.kind, action.diagnostics = types.CodeActionKind.QuickFix, [to_diagnostic(finding, snapshot)]
        actions.setdefault(action.title, action)
    return list(actions.values())


def _can_ignore(rule: str) -> bool:
    from wirelint.suppression.silencing import UNSILENCEABLE

    return rule in RULES and rule not in (*UNSILENCEABLE, unused_suppression.RULE.name)


def _ways(
    snapshot: Snapshot, findings: list[Finding], client: types.ClientCapabilities
) -> Iterator[tuple[Finding, types.CodeAction]]:
    from wirelint.suppression.directives import comments_of, silencing_edit
    from wirelint.suppression.owners import owners

    report = snapshot.report
    if comments := comments_of(report):
        for finding in findings:
            edit = snapshot.workspace_edit([silencing_edit(report, comments, finding)], client)
            yield finding, types.CodeAction(f"Ignore {quote(finding.rule)} on line {finding.start.line}", edit=edit)
    elif path_of(snapshot.uri):
        owned = owners(report)
        for finding in findings:
            node = next(iter(owned[finding]), None)
            title = f"Ignore {quote(finding.rule)} in {node.label if node else 'this file'}, in the settings"
            target = {"uri": snapshot.uri, "rule": finding.rule, "node": node and node.id}
            yield (
                finding,
                types.CodeAction(title, command=types.Command(title=title, command=IGNORE, arguments=[target])),
            )
