"""The open documents, each with diagnostics that follow its newest text."""

import asyncio
import gc
import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from lsprotocol import types

from wirelint import SetupError, caching
from wirelint.engine import lint
from wirelint.project.workspace import Workspace
from wirelint.report import Options, Report
from wirelint.syntax.read import LANGUAGES, language_of
from wirelint_server.diagnostics import setup_diagnostic, to_diagnostic
from wirelint_server.snapshot import Snapshot
from wirelint_server.uris import key_of, name_of, path_of

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
_CHECKS_BETWEEN_CLEARINGS = 1000


class OpenDocument:
    def __init__(self, item: types.TextDocumentItem) -> None:
        self.uri = item.uri
        self.path = path_of(item.uri)
        self.name = name_of(item.uri)
        self.language = language_of(self.name) or LANGUAGES.get(item.language_id.partition(".")[0])
        self.text = item.text
        self.version = item.version
        self.is_deleted = False
        self.dialect: str | None = None
        # The dialect that the client was last told of; empty before it has been told any.
        self.announced: str | None = ""
        self.snapshot: Snapshot | None = None
        self.diagnostics: list[types.Diagnostic] = []
        self.is_stale = True
        self.task: asyncio.Task[None] | None = None


class Documents:
    """There is no debounce. Checks run on one thread while edits keep arriving, so a burst of edits
    costs two checks, and a result for older text is never published.
    """

    def __init__(self, publish: Callable[[OpenDocument], None], on_setup_change: Callable[[], None]) -> None:
        self.encoding = "utf-16"
        # Where a document that is not yet a file finds its catalogs.
        self.root: str | None = None
        self._publish = publish
        self._on_setup_change = on_setup_change
        self._open: dict[str, OpenDocument] = {}
        self.workspace = Workspace()
        self._worker = ThreadPoolExecutor(1)
        self._checks = 0

    def open(self, item: types.TextDocumentItem) -> None:
        self._forget(item.uri)
        document = self._open[key_of(item.uri)] = OpenDocument(item)
        self._recheck(document)
        self.notice_setup_changes()

    def change(self, uri: str, version: int, text: str) -> None:
        if document := self._open.get(key_of(uri)):
            document.text, document.version, document.is_deleted = text, version, False
            self._recheck(document)
            self.notice_setup_changes()

    def close(self, uri: str) -> None:
        if document := self._forget(uri):
            document.diagnostics = []
            self._publish(document)

    def notice_deletions(self, uris: list[str]) -> None:
        """An editor may keep a deleted file open. It is asked for, since some save by deleting first."""
        keys = tuple(key_of(uri) for uri in uris)
        for key, document in self._open.items():
            if document.path and key.startswith(keys) and document.is_deleted == os.path.exists(document.path):
                document.is_deleted = not document.is_deleted
                self._recheck(document)
                self._on_setup_change()

    def notice_setup_changes(self) -> None:
        """Check everything again if a catalog or a settings file was changed, added or removed."""
        if self.workspace.has_changed():
            self.workspace = Workspace()
            for document in self._open.values():
                self._recheck(document)
            self._on_setup_change()

    async def diagnostics_of(self, uri: str) -> list[types.Diagnostic]:
        document = await self._settled(uri)
        return document.diagnostics if document else []

    async def current(self, uri: str) -> Snapshot | None:
        """The newest text, checked; None if the document is closed, deleted or excluded."""
        document = await self._settled(uri)
        return document.snapshot if document else None

    def check_now(self, uri: str) -> Future[Snapshot | None] | None:
        """The text as it is at this call, whatever becomes of the document. The report is the caller's alone."""
        if not (document := self._open.get(key_of(uri))):
            return None
        text, version = document.text, document.version
        return self._worker.submit(lambda: self._check(document, text, version)[0])

    async def report_of(self, uri: str) -> Report | None:
        snapshot = await self.current(uri)
        return snapshot and snapshot.report

    async def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """On the one thread that touches reports."""
        return await asyncio.get_running_loop().run_in_executor(self._worker, work, *arguments)

    async def _settled(self, uri: str) -> OpenDocument | None:
        self.notice_setup_changes()
        while (document := self._open.get(key_of(uri))) and document.task and not document.task.done():
            await asyncio.wait([document.task])  # Unlike a plain await, a cancelled request leaves the task running.
        return document

    def _forget(self, uri: str) -> OpenDocument | None:
        document = self._open.pop(key_of(uri), None)
        if document and document.task:
            document.task.cancel()
        return document

    def _recheck(self, document: OpenDocument) -> None:
        document.is_stale = True
        if not document.task or document.task.done():
            document.task = asyncio.create_task(self._settle(document))

    async def _settle(self, document: OpenDocument) -> None:
        """Only one analysis is held at a time. The new one is made faster in the memory of the old."""
        while document.is_stale:
            document.is_stale, document.snapshot = False, None
            checked = self.run(self._check, document, document.text, document.version)
            document.snapshot, document.diagnostics = await checked
        self._publish(document)

    def _check(self, document: OpenDocument, text: str, version: int) -> tuple[Snapshot | None, list[types.Diagnostic]]:
        gc.collect(0)  # Now it is cheap: the last analysis has just been let go.
        self._checks += 1
        if self._checks % _CHECKS_BETWEEN_CLEARINGS == 0:
            caching.forget()
        workspace, setup = self.workspace, []
        path = document.path or (self.root and os.path.join(self.root, "untitled"))
        try:
            if document.is_deleted or (document.path and workspace.excludes(document.path)):
                return None, []
            options = workspace.options_for(path)
        except SetupError as error:
            options, setup = Options(), [setup_diagnostic(error)]
        report = lint(text, document.name, options._replace(last_dialect=document.dialect, language=document.language))
        document.dialect = report.dialect
        snapshot = Snapshot(document.uri, version, text, report, self.encoding, os.path.dirname(path) if path else None)
        diagnostics = [to_diagnostic(finding, snapshot) for finding in report.findings]
        return snapshot, [*setup, *diagnostics] if diagnostics or report.dialect else []
