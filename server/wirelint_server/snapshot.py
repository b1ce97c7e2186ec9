"""One version of a document, checked. This is the one place where offsets and the client's positions meet."""

from collections.abc import Iterable
from typing import NamedTuple

from lsprotocol import types

from wirelint.report import Report
from wirelint.syntax.changes import Edit
from wirelint.syntax.document import Span
from wirelint.syntax.lines import LineIndex
from wirelint.syntax.read import BYTE_ORDER_MARK

# The codec for each position encoding, and its bytes to a unit.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Columns(NamedTuple):
    """Positions in one text, in the unit that the client counts in."""

    lines: LineIndex
    encoding: str
    has_byte_order_mark: bool = False

    def position(self, offset: int) -> types.Position:
        line, column = self.lines.locate(offset)
        before = self._lead(line) + self.lines.line(line)[:column]
        codec, unit = _CODECS[self.encoding]
        return types.Position(line, len(before) if before.isascii() else len(before.encode(codec)) // unit)

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span[0]), self.position(span[1]))

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line, or of the text, means that end."""
        line = min(position.line, len(self.lines) - 1)
        text, (codec, unit) = self._lead(line) + self.lines.line(line), _CODECS[self.encoding]
        before = (
            text.encode(codec)[: position.character * unit].decode(codec, "ignore") if line == position.line else text
        )
        return self.lines.offset(line, max(len(before) - len(self._lead(line)), 0))

    def span(self, stretch: types.Range) -> Span:
        return self.offset(stretch.start), self.offset(stretch.end)

    def text_edit(self, edit: Edit) -> types.TextEdit:
        return types.TextEdit(self.range(edit[:2]), edit.text)

    def _lead(self, line: int) -> str:
        return BYTE_ORDER_MARK if self.has_byte_order_mark and line == 0 else ""


class Snapshot(NamedTuple):
    """`folder` is where its catalogs and mappings are looked for."""

    uri: str
    version: int
    text: str
    report: Report
    encoding: str
    folder: str | None

    @property
    def columns(self) -> Columns:
        return Columns(self.report.lines, self.encoding, self.text.startswith(BYTE_ORDER_MARK))

    def workspace_edit(self, edits: Iterable[Edit], client: types.ClientCapabilities) -> types.WorkspaceEdit:
        """Tied to this version, for a client that can check that."""
        text_edits = list(map(self.columns.text_edit, edits))
        if not (
            client.workspace and client.workspace.workspace_edit and client.workspace.workspace_edit.document_changes
        ):
            return types.WorkspaceEdit(changes={self.uri: text_edits})
        document = types.OptionalVersionedTextDocumentIdentifier(self.uri, self.version)
        return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, text_edits)])
