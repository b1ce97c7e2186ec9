"""Fixes and editor features, through the real server process."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from editor import capabilities, codes, edited, start_editor
from support import EXAMPLES, write_files

WORKFLOW = """
    nodes:
      - {id: prices, name: 🚀, outputs: {response: object}}  # first
      - {id: stock, name: 🚀, outputs: {response: object, count: integer}}
      - {id: report, name: 🚀, inputs: {n: integer}, io_map: {n: $.stock.outputs.cuont}}
    """


def at(editor, words, params, **more):
    return params(text_document=editor.id("a.yaml"), position=editor.position("a.yaml", words), **more)


async def test_a_quick_fix_is_verified_when_it_is_resolved_and_clears_its_finding(editor):
    editor.open("a.yaml", WORKFLOW)
    action = (await editor.actions("a.yaml", "cuont"))["Change to `count`"]
    assert (action.edit, action.is_preferred, codes(action.diagnostics)) == (None, True, ["unresolved-reference"])
    editor.apply((await editor.client.code_action_resolve_async(action)).edit)
    assert "io_map: {n: $.stock.outputs.count}}" in editor.texts["a.yaml"]
    assert codes(await editor.pushed("a.yaml")) == ["output-collision"]


async def test_a_client_that_cannot_resolve_gets_the_edit_at_once(tmp_path):
    declared = capabilities()
    declared.text_document.code_action.resolve_support = None
    async with start_editor(tmp_path, declared) as editor:
        editor.open("a.yaml", WORKFLOW)
        (change,) = (await editor.actions("a.yaml", "cuont"))["Change to `count`"].edit.document_changes
        assert [edit.new_text for edit in change.edits] == ["count"]


async def test_a_fix_for_an_older_text_changes_nothing_and_says_so_only_when_run(editor):
    editor.open("a.yaml", WORKFLOW)
    action = (await editor.actions("a.yaml", "cuont"))["Change to `count`"]
    editor.change("a.yaml", "# moved\n" + editor.texts["a.yaml"])
    resolved = await editor.client.code_action_resolve_async(action)
    assert (resolved.edit, editor.client.messages) == (None, [])
    await editor.execute(resolved.command)
    assert "has changed since" in editor.client.messages[0].message


async def test_fix_all_applies_only_safe_fixes(editor):
    editor.open("a.yaml", WORKFLOW)
    (action,) = (await editor.actions("a.yaml", "nodes", only=["source.fixAll"])).values()
    assert action.kind == "source.fixAll.wirelint"
    editor.apply((await editor.client.code_action_resolve_async(action)).edit)
    assert "output_mappings: {response: prices_response}}  # first" in editor.texts["a.yaml"]
    assert codes(await editor.pushed("a.yaml")) == ["unresolved-reference"]


async def test_a_node_of_unknown_interface_can_declare_what_is_read_from_it(editor):
    editor.open("a.yaml", "nodes: [{id: a, type: mystery}, {id: b, io_map: {v: $.a.outputs.body}}]")
    action = (await editor.actions("a.yaml", "a, type"))["Declare the outputs of `a`: `body`"]
    editor.apply((await editor.client.code_action_resolve_async(action)).edit)
    assert "{id: a, type: mystery, outputs: [body]}" in editor.texts["a.yaml"]


async def test_completion_replaces_the_word_at_the_cursor(editor):
    editor.open("a.yaml", WORKFLOW)
    listed = await editor.client.text_document_completion_async(at(editor, "uont", types.CompletionParams))
    assert [(item.label, item.detail) for item in listed.items] == [("count", "integer"), ("response", "object")]
    assert "$.stock.outputs.count}" in edited(editor.texts["a.yaml"], [listed.items[0].text_edit])


async def test_hover_references_highlights_symbols_and_hints(editor):
    editor.open("a.yaml", WORKFLOW.replace("cuont", "count"))
    client, document = editor.client, editor.id("a.yaml")
    shown = await client.text_document_hover_async(at(editor, "count}}", types.HoverParams))
    assert shown.contents.value == "`stock.outputs.count`: integer\n\nWritten by `stock`."
    context = types.ReferenceContext(include_declaration=False)
    (use,) = await client.text_document_references_async(at(editor, "stock", types.ReferenceParams, context=context))
    assert use.range.start == editor.position("a.yaml", "stock.outputs")
    marked = await client.text_document_document_highlight_async(at(editor, "stock", types.DocumentHighlightParams))
    assert [each.kind for each in marked] == [types.DocumentHighlightKind.Write, types.DocumentHighlightKind.Read]
    symbols = await client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    assert [each.name for each in symbols] == ["prices", "stock", "report"]
    everything = types.Range(types.Position(0, 0), types.Position(99, 0))
    (hint,) = await client.text_document_inlay_hint_async(types.InlayHintParams(document, everything))
    assert hint.label == ": integer"
    assert editor.statuses == ["flow"]


async def test_definition_opens_the_catalog(editor):
    write_files(editor.folder, {"wirelint.catalog.yaml": (EXAMPLES / "wirelint.catalog.yaml").read_bytes()})
    editor.open("a.yaml", "nodes: [{id: a, type: http-get, params: {url: x}}]")
    (found,) = await editor.client.text_document_definition_async(at(editor, "http-get", types.DefinitionParams))
    assert (found.uri, found.range.start.line) == (editor.uri("wirelint.catalog.yaml"), 2)


async def test_rename_changes_every_use_and_explains_a_refusal(editor):
    editor.open("a.yaml", WORKFLOW)
    client = editor.client
    prepared = await client.text_document_prepare_rename_async(at(editor, "stock.", types.PrepareRenameParams))
    assert prepared.placeholder == "stock"
    with pytest.raises(JsonRpcException, match="`prices` is taken"):
        await client.text_document_rename_async(at(editor, "stock", types.RenameParams, new_name="prices"))
    before = editor.texts["a.yaml"]
    editor.apply(await client.text_document_rename_async(at(editor, "stock", types.RenameParams, new_name="shelf")))
    assert editor.texts["a.yaml"] == before.replace("stock", "shelf")


async def test_a_file_that_is_no_workflow_gets_no_features(editor):
    editor.open("a.yaml", "services: {web: {image: nginx}}")
    assert await editor.client.text_document_completion_async(at(editor, "web", types.CompletionParams)) is None
    assert editor.statuses == [None]


async def test_a_sound_name_has_no_light_bulb_but_can_be_refactored_on_request(editor):
    editor.open("a.yaml", WORKFLOW)
    assert "Suggest a name…" in await editor.actions("a.yaml", "report", trigger=types.CodeActionTriggerKind.Invoked)
    assert await editor.actions("a.yaml", "report", trigger=types.CodeActionTriggerKind.Automatic) == {}
