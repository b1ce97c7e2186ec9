"""The protocol's methods."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from wirelint import __version__
from wirelint_server.documents import Documents, OpenDocument

# Not every client watches files, and none watches outside its folders.
_SECONDS_BETWEEN_LOOKS = 1.0
_WATCHED = "**/*.{json,jsonc,yaml,yml,toml}"
_DELETIONS = types.FileOperationRegistrationOptions([types.FileOperationFilter(types.FileOperationPattern("**"))])
_SYNC_METHODS = (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)


class WirelintServer(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, kept by us: pygls splits lines where the protocol does not, and so misplaces edits.
        super().__init__("wirelint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        for method in _SYNC_METHODS:
            del self.protocol.fm.builtin_features[method]
        self.documents = Documents(self._publish, self._ask_to_pull)
        self.client_pulls = False

    def look_at_disk(self) -> None:
        asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_LOOKS, self.look_at_disk)
        self.documents.notice_setup_changes()

    def _publish(self, document: OpenDocument) -> None:
        """A client that pulls would show pushed diagnostics a second time."""
        if not self.client_pulls:
            params = types.PublishDiagnosticsParams(document.uri, document.diagnostics, document.version)
            self.text_document_publish_diagnostics(params)

    def _ask_to_pull(self) -> None:
        if self.client_pulls:
            self.workspace_diagnostic_refresh(None)


def create_server() -> WirelintServer:
    server = WirelintServer()
    documents = server.documents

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

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        server.look_at_disk()
        workspace = server.client_capabilities.workspace
        if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
            registration = types.Registration("wirelint-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([registration]))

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

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        documents.notice_setup_changes()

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

    @server.feature(types.TEXT_DOCUMENT_DIAGNOSTIC)
    async def diagnostic(params: types.DocumentDiagnosticParams) -> types.RelatedFullDocumentDiagnosticReport:
        return types.RelatedFullDocumentDiagnosticReport(await documents.diagnostics_of(params.text_document.uri))

    return server
