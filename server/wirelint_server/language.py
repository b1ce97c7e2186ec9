"""Completion, hover, navigation, rename, symbols and hints. Each feature's code is imported when it is first used."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.uris import from_fs_path

from wirelint.project.disk import read_bytes
from wirelint.syntax.lines import LineIndex
from wirelint.syntax.read import language_of, read
from wirelint_server.snapshot import Columns, Snapshot

if TYPE_CHECKING:
    from wirelint.ide.navigation import InCatalog
    from wirelint.ide.outline import Entry
    from wirelint_server.server import WirelintServer

_TRIGGERS = [".", "{", "#", '"']
_COMPLETION_KINDS = {
    "field": types.CompletionItemKind.Field,
    "node": types.CompletionItemKind.Module,
    "type": types.CompletionItemKind.Class,
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
}


def register(server: WirelintServer) -> None:
    @server.on_document(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=_TRIGGERS))
    def completion(snapshot: Snapshot, params: types.CompletionParams) -> types.CompletionList:
        from wirelint.ide.completion import MOST_ITEMS, complete

        columns = snapshot.columns
        items = [
            types.CompletionItem(
                label=each.label,
                kind=_COMPLETION_KINDS[each.sort.value],
                detail=each.detail or None,
                documentation=each.description or None,
                sort_text=f"{position:04}",
                filter_text=each.filter_text,
                text_edit=columns.text_edit(each.edit),
                additional_text_edits=list(map(columns.text_edit, each.extra)) or None,
            )
            for position, each in enumerate(complete(snapshot.report, columns.offset(params.position)))
        ]
        return types.CompletionList(len(items) >= MOST_ITEMS, items)

    @server.on_document(types.TEXT_DOCUMENT_HOVER)
    def hover(snapshot: Snapshot, params: types.HoverParams) -> types.Hover | None:
        from wirelint.ide.hover import hover

        if not (found := hover(snapshot.report, snapshot.columns.offset(params.position))):
            return None
        features = server.client_capabilities.text_document
        as_markdown = types.MarkupKind.Markdown in (
            (features and features.hover and features.hover.content_format) or ()
        )
        kind = types.MarkupKind.Markdown if as_markdown else types.MarkupKind.PlainText
        return types.Hover(
            types.MarkupContent(kind, found.render(as_markdown=as_markdown)), snapshot.columns.range(found.span)
        )

    @server.on_document(types.TEXT_DOCUMENT_DEFINITION)
    def definition(snapshot: Snapshot, params: types.DefinitionParams) -> list[types.Location]:
        from wirelint.ide.navigation import InCatalog, definitions

        targets = definitions(snapshot.report, snapshot.columns.offset(params.position))
        located = (
            _in_catalog(each, snapshot)
            if isinstance(each, InCatalog)
            else types.Location(snapshot.uri, snapshot.columns.range(each))
            for each in targets
        )
        return list(filter(None, located))

    @server.on_document(types.TEXT_DOCUMENT_REFERENCES)
    def references(snapshot: Snapshot, params: types.ReferenceParams) -> list[types.Location]:
        from wirelint.ide.navigation import uses

        found = uses(snapshot.report, snapshot.columns.offset(params.position))
        wanted = (use for use in found if params.context.include_declaration or not use.is_definition)
        return [types.Location(snapshot.uri, snapshot.columns.range(use.span)) for use in wanted]

    @server.on_document(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    def highlights(snapshot: Snapshot, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
        from wirelint.ide.navigation import uses

        kinds = types.DocumentHighlightKind.Read, types.DocumentHighlightKind.Write
        found = uses(snapshot.report, snapshot.columns.offset(params.position))
        return [
            types.DocumentHighlight(snapshot.columns.range(span), kinds[is_definition]) for span, is_definition in found
        ]

    @server.on_document(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(snapshot: Snapshot, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        from wirelint.ide.renaming import renamable_at

        found = renamable_at(snapshot.report, snapshot.columns.offset(params.position))
        return found and types.PrepareRenamePlaceholder(snapshot.columns.range(found[0]), found[1])

    @server.on_document(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
    def rename(snapshot: Snapshot, params: types.RenameParams) -> types.WorkspaceEdit | None:
        from wirelint.ide.renaming import rename_at

        edits = rename_at(snapshot.report, snapshot.columns.offset(params.position), params.new_name)
        return None if edits is None else snapshot.workspace_edit(edits, server.client_capabilities)

    @server.on_document(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def symbols(snapshot: Snapshot, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        from wirelint.ide.outline import outline

        return [_symbol(entry, snapshot.columns) for entry in outline(snapshot.report)]

    @server.on_document(types.TEXT_DOCUMENT_INLAY_HINT)
    def inlay_hints(snapshot: Snapshot, params: types.InlayHintParams) -> list[types.InlayHint]:
        from wirelint.ide.reads import inlay_hints

        columns = snapshot.columns
        return [
            types.InlayHint(columns.position(offset), label, types.InlayHintKind.Type)
            for offset, label in inlay_hints(snapshot.report, columns.span(params.range))
        ]


def _in_catalog(target: InCatalog, snapshot: Snapshot) -> types.Location | None:
    source = read(read_bytes(target.path), language_of(target.path))
    uri = from_fs_path(os.path.abspath(target.path))
    return (
        types.Location(uri, Columns(LineIndex(source.text), snapshot.encoding).range(target.find(source)))
        if uri
        else None
    )


def _symbol(entry: Entry, columns: Columns) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=entry.name,
        kind=types.SymbolKind.Namespace if entry.children else types.SymbolKind.Function,
        range=columns.range(entry.span),
        selection_range=columns.range(entry.name_span),
        detail=entry.detail,
        children=[_symbol(child, columns) for child in entry.children],
    )
