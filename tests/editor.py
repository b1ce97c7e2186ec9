"""A client for the real server process, as an editor would drive it."""

import asyncio
import sys
from contextlib import asynccontextmanager

import pytest_lsp
from lsprotocol import types

from support import as_text

SERVER = [sys.executable, "-m", "wirelint_server"]
PATIENCE = 30


class Editor:
    def __init__(self, client, folder, answer):
        self.client = client
        self.folder = folder
        self.capabilities = answer.capabilities
        self.texts = {}
        self.versions = {}
        self.published = []

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def id(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def open(self, name, text, language="yaml"):
        self.texts[name], self.versions[name] = as_text(text), 1
        item = types.TextDocumentItem(self.uri(name), language, 1, self.texts[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def change(self, name, text):
        self.texts[name] = as_text(text)
        self.versions[name] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[name], self.uri(name))
        change = types.TextDocumentContentChangeWholeDocument(self.texts[name])
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def close(self, name):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id(name)))

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not (result := condition()):
                await asyncio.sleep(0.005)
        return result

    async def pushed(self, name, condition=lambda diagnostics: True):
        """The latest diagnostics for the newest text, once they meet the condition."""

        def latest():
            last = next((each for each in reversed(self.published) if each.uri == self.uri(name)), None)
            return last and last.version == self.versions[name] and condition(last.diagnostics) and last

        return list((await self.until(latest)).diagnostics)

    async def pulled(self, name):
        report = await self.client.text_document_diagnostic_async(types.DocumentDiagnosticParams(self.id(name)))
        return list(report.items)


def capabilities(profile="visual-studio-code", *, encoding=None, pulls=False):
    declared = pytest_lsp.client_capabilities(profile)
    if encoding:
        declared.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    if pulls:
        declared.text_document.diagnostic = types.DiagnosticClientCapabilities()
        declared.workspace.diagnostics = types.DiagnosticWorkspaceClientCapabilities(refresh_support=True)
    return declared


@asynccontextmanager
async def start_editor(folder, declared=None, *, command=SERVER, options=None):
    client = pytest_lsp.make_test_lsp_client()
    features = client.protocol.fm.features
    editor = None

    def record(params):
        editor.published.append(params)

    features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = record
    features[types.CLIENT_REGISTER_CAPABILITY] = lambda params: None
    await client.start_io(*command)
    try:
        params = types.InitializeParams(
            declared or capabilities(), root_uri=folder.as_uri(), initialization_options=options
        )
        editor = Editor(client, folder, await client.initialize_session(params))
        yield editor
    finally:
        await client.shutdown_session()
        await client.stop()


def codes(diagnostics):
    return [each.code for each in diagnostics]
