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
        self.statuses = []
        self.applied = []
        self.questions = []
        # The title of the button that the user presses when asked.
        self.answer = None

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

    def save(self, name):
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.id(name)))

    def position(self, name, words):
        """Where the words first stand in the text."""
        before = self.texts[name][: self.texts[name].index(words)].split("\n")
        return types.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)

    def apply(self, edit):
        """As an editor does: the text changes, and the server hears of it."""
        (change,) = edit.document_changes
        name = next(name for name in self.texts if self.uri(name) == change.text_document.uri)
        assert change.text_document.version == self.versions[name]
        self.change(name, edited(self.texts[name], change.edits))

    async def actions(self, name, words, only=None, trigger=None):
        at = self.position(name, words)
        params = types.CodeActionParams(self.id(name), types.Range(at, at), types.CodeActionContext([], only, trigger))
        return {action.title: action for action in await self.client.text_document_code_action_async(params)}

    async def execute(self, command):
        params = types.ExecuteCommandParams(command.command, command.arguments)
        return await self.client.workspace_execute_command_async(params)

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
    features, converter = client.protocol.fm.features, client.protocol._converter
    # lsprotocol takes any code action that has a command for a bare command.
    converter.register_structure_hook(
        types.Command | types.CodeAction, lambda raw, _: converter.structure(raw, types.CodeAction)
    )
    editor = None

    def record(params):
        editor.published.append(params)

    def apply(params):
        editor.applied.append(params.edit)
        editor.apply(params.edit)
        return types.ApplyWorkspaceEditResult(True)

    def answer(params):
        editor.questions.append(params.message)
        return editor.answer and types.MessageActionItem(editor.answer)

    features[types.WORKSPACE_APPLY_EDIT] = apply
    features[types.WINDOW_SHOW_MESSAGE_REQUEST] = answer
    features["wirelint/status"] = lambda params: editor.statuses.append(params.dialect)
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


def edited(text, edits):
    """Positions count in UTF-16."""
    lines = text.split("\n")

    def offset(position):
        start = lines[position.line].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le")
        return sum(len(line) + 1 for line in lines[: position.line]) + len(start)

    for edit in sorted(edits, key=lambda edit: offset(edit.range.start))[::-1]:
        text = text[: offset(edit.range.start)] + edit.new_text + text[offset(edit.range.end) :]
    return text


def codes(diagnostics):
    return [each.code for each in diagnostics]
