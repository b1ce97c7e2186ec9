"""The protocol's methods."""

import asyncio
import gc
import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from wirelint import SetupError, __version__
from wirelint.syntax.changes import EditRefusedError
from wirelint_server import actions, graph, ignoring, language, planning, suggesting
from wirelint_server.documents import Documents, OpenDocument
from wirelint_server.snapshot import Snapshot

if TYPE_CHECKING:
    from wirelint.assist.llm import Model

Handler = Callable[[Snapshot, Any], Any]

# Not every client watches files, and none watches outside its folders.
_SECONDS_BETWEEN_LOOKS = 1.0
_SECONDS_BETWEEN_COLLECTIONS = 30.0
_WATCHED = "**/*.{json,jsonc,yaml,yml,toml}"
_DELETIONS = types.FileOperationRegistrationOptions([types.FileOperationFilter(types.FileOperationPattern("**"))])
_SYNC_METHODS = (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)
_CROSSINGS = ("Cancel notification for unknown", "Server shutting down")


class WirelintServer(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, kept by us: pygls splits lines where the protocol does not, and so misplaces edits.
        super().__init__("wirelint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        for method in (*_SYNC_METHODS, types.WORKSPACE_EXECUTE_COMMAND):
            del self.protocol.fm.builtin_features[method]
        self.documents = Documents(self._publish, self._ask_to_pull)
        self.client_pulls = False
        self.options: dict[str, Any] = {}
        self.is_shut_down = False
        # One thread, so that mappings are stored in the order of the saves.
        self.storing = ThreadPoolExecutor(1)
        self.drawing = ThreadPoolExecutor()

    def leave(self, status: int) -> NoReturn:
        """Python's own exit waits for imports, and takes seconds over litellm. By then an editor has killed us."""
        self.storing.shutdown()
        self.drawing.shutdown(cancel_futures=True)  # Graphviz would go on without its time limit.
        os._exit(status)

    def look_at_disk(self) -> None:
        asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, self.look_at_disk)
        self.documents.notice_setup_changes()

    def collect_garbage(self) -> None:
        """For what outlived the collection before each check."""
        asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_COLLECTIONS, self.collect_garbage)
        gc.collect()

    def on_document(self, method: str, options: Any = None) -> Callable[[Handler], Handler]:
        """Registers a request about a workflow. Its handler gets the newest text, and runs beside the checks."""

        def register(handler: Handler) -> Handler:
            @self.feature(method, options)
            async def answer(params: Any) -> Any:
                snapshot = await self.documents.current(params.text_document.uri)
                try:
                    return (
                        await self.documents.run(handler, snapshot, params)
                        if snapshot and snapshot.report.dialect
                        else None
                    )
                except (EditRefusedError, SetupError) as refusal:
                    raise JsonRpcException(self.as_text(str(refusal)), types.LSPErrorCodes.RequestFailed) from None

            return handler

        return register

    def model(self) -> "Model":
        """From the editor's own settings or the environment. A workspace's configuration is never asked."""
        from wirelint.assist.llm import chosen_model

        name, api_base = (self.options.get(key) for key in ("model", "apiBase"))
        return chosen_model(name if isinstance(name, str) else None, api_base if isinstance(api_base, str) else None)

    def as_text(self, message: str) -> str:
        """VS Code makes a link, even to a command, of `[words](address)` in a message."""
        return message.replace("](", "] (")

    def tell(self, message: str, kind: types.MessageType) -> None:
        self.window_show_message(types.ShowMessageParams(kind, self.as_text(message)))

    def _publish(self, document: OpenDocument) -> None:
        """A client that pulls would show pushed diagnostics a second time."""
        if document.announced != document.dialect:
            document.announced = document.dialect
            self.protocol.notify("wirelint/status", {"uri": document.uri, "dialect": document.dialect})
        if not self.client_pulls:
            params = types.PublishDiagnosticsParams(document.uri, document.diagnostics, document.version)
            self.text_document_publish_diagnostics(params)

    def _ask_to_pull(self) -> None:
        if self.client_pulls:
            self.workspace_diagnostic_refresh(None)


def _is_trouble(record: logging.LogRecord) -> bool:
    """pygls also logs refusals, and messages that crossed a reply or the shutdown. Editors show each as an error."""
    is_refusal = record.exc_info and isinstance(record.exc_info[1], JsonRpcException)
    return not is_refusal and not str(record.msg).startswith(_CROSSINGS)


def create_server() -> WirelintServer:
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_trouble)
    server = WirelintServer()
    documents, suggester = server.documents, suggesting.register(server)
    for features in actions, graph, ignoring, language, planning:
        features.register(server)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        text_features, workspace = params.capabilities.text_document, params.capabilities.workspace
        can_pull = bool(text_features and text_features.diagnostic)
        server.client_pulls = can_pull and bool(
            workspace and workspace.diagnostics and workspace.diagnostics.refresh_support
        )
        # A client that cannot be told to pull again would miss a change of catalog, so it is pushed to.
        if can_pull and not server.client_pulls:
            server.protocol.fm.feature_options[types.TEXT_DOCUMENT_DIAGNOSTIC] = None
        documents.encoding = types.PositionEncodingKind(server.workspace.position_encoding).value
        documents.root = server.workspace.root_path
        server.options = params.initialization_options if isinstance(params.initialization_options, dict) else {}

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        server.look_at_disk()
        asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_COLLECTIONS, server.collect_garbage)
        workspace = server.client_capabilities.workspace
        if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
            registration = types.Registration("wirelint-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([registration]))

    @server.feature(types.SHUTDOWN)
    def shutdown(params: None) -> None:
        server.is_shut_down = True

    @server.feature(types.EXIT)
    def leave(params: None) -> None:
        server.leave(0 if server.is_shut_down else 1)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        documents.open(params.text_document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if params.content_changes:
            documents.change(params.text_document.uri, params.text_document.version, params.content_changes[-1].text)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        documents.close(params.text_document.uri)
        suggester.closed(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        documents.notice_setup_changes()
        suggester.saved(params.text_document.uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        documents.notice_setup_changes()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_watched_files(params: types.DidChangeWatchedFilesParams) -> None:
        documents.notice_deletions([each.uri for each in params.changes if each.type != types.FileChangeType.Changed])
        documents.notice_setup_changes()

    @server.feature(types.WORKSPACE_DID_DELETE_FILES, _DELETIONS)
    def did_delete_files(params: types.DeleteFilesParams) -> None:
        documents.notice_deletions([each.uri for each in params.files])

    @server.feature(types.WORKSPACE_EXECUTE_COMMAND)
    async def execute_command(params: types.ExecuteCommandParams) -> Any:
        """pygls's own runs a command apart from its request, so that cancelling either one never reaches the other."""
        command = server.protocol.fm.commands.get(params.command)
        if command is None or len(params.arguments or ()) != 1:
            raise JsonRpcInvalidParams("expected a command of wirelint's, with one argument")
        return await command(*params.arguments or ())

    @server.feature(types.TEXT_DOCUMENT_DIAGNOSTIC)
    async def diagnostic(params: types.DocumentDiagnosticParams) -> types.RelatedFullDocumentDiagnosticReport:
        return types.RelatedFullDocumentDiagnosticReport(await documents.diagnostics_of(params.text_document.uri))

    return server
