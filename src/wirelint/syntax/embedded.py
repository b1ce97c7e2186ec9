"""JSON that another document holds as text, in one string or in several that are joined."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from wirelint.syntax.changes import Edit, EditRefusedError, refuse_shared
from wirelint.syntax.document import At, Container, Document, Layout, Source, Span
from wirelint.syntax.lines import indentation
from wirelint.syntax.strings import Alignment
from wirelint.syntax.writing import double_quoted


class Piece(NamedTuple):
    """Some of the text, and where it comes from in the file. Without an alignment, it is not spelt out there."""

    text: str
    span: Span
    alignment: Alignment | None = None


class Embedding:
    """The mapping from offsets in the joined pieces to offsets in the file."""

    def __init__(self, outer: Document, pieces: Sequence[Piece]) -> None:
        self.outer = outer
        self.text = "".join(piece.text for piece in pieces)
        self._pieces = [piece for piece in pieces if piece.text]
        self._starts = list(accumulate((len(piece.text) for piece in self._pieces[:-1]), initial=0))

    def span(self, start: int, end: int) -> Span:
        piece, offset = self._piece_at(start, start)
        first = piece.alignment.start(offset) if piece.alignment else piece.span[0]
        if end <= start:
            return first, first
        piece, offset = self._piece_at(end - 1, end)
        return first, max(first, piece.alignment.end(offset) if piece.alignment else piece.span[1])

    def edit(self, edit: Edit) -> Edit:
        """The same edit to the file. It must lie within one string."""
        # An insertion between two pieces can go into either.
        for char in (edit.start,) if edit.start < edit.end else (edit.start - 1, edit.start):
            piece, start = self._piece_at(char, edit.start)
            end = start + edit.end - edit.start
            span = piece.alignment and end <= len(piece.text) and piece.alignment.exact(start, end)
            if span and (text := self._escaped(edit.text, piece)) is not None:
                refuse_shared(self.outer, *piece.span)
                if text.count("${") > piece.text.count("${", start, end):
                    raise EditRefusedError("`${` would start a placeholder in this string; edit it by hand")
                return Edit(*span, text)
        raise EditRefusedError("this does not stand within one quoted string of the file; edit it by hand")

    def takes_unescaped(self, offset: int, text: str) -> bool:
        """Whether an offset in the file lies within one of the strings, and the text can stand there as it is."""
        piece = self._pieces[max(bisect_right(self._pieces, offset, key=lambda piece: piece.span[0]) - 1, 0)]
        return offset < piece.span[1] and self._escaped(text, piece) == text

    def _piece_at(self, char: int, offset: int) -> tuple[Piece, int]:
        """The piece that holds a character, and an offset as counted in that piece."""
        index = bisect_right(self._starts, char) - 1
        return self._pieces[index], offset - self._starts[index]

    def _escaped(self, text: str, piece: Piece) -> str | None:
        """A line break in JSON is only ever white space, so it may be written as any other."""
        if not piece.alignment:
            return None
        if piece.alignment.style == '"':
            return double_quoted(text)[1:-1]
        if piece.alignment.style == "'":
            return re.sub(r"[\r\n]\s*", " ", text).replace("'", "''")
        if piece.alignment.style not in "|>":
            return None
        own_indent = indentation(piece.text, len(piece.text) - len(piece.text.lstrip()))
        margin = indentation(self.outer.text, piece.alignment.start(0)).removesuffix(own_indent)
        return re.sub(r"\r\n?|\n", self.outer.style.newline + margin, text)


class EmbeddedDocument(Document):
    """The values of `inner`, at their places in the file."""

    def __init__(self, inner: Document, embedding: Embedding) -> None:
        vars(self).update(vars(inner))  # The two also share what is torn.
        self.text = embedding.outer.text
        self.inner = inner
        self.embedding = embedding
        self._mapped: dict[int, Layout] = {}

    def span(self, at: At) -> Span:
        return self.embedding.span(*self.inner.span(at)) if at.part else super().span(at)

    def layout(self, container: Container) -> Layout:
        if id(container) not in self._mapped:
            span, slots = self.embedding.span, self.inner.layout(container).items()
            self._mapped[id(container)] = {key: (*span(*slot[:2]), *span(*slot[2:])) for key, slot in slots}
        return self._mapped[id(container)]

    def start_of(self, container: Container) -> int:
        return self.slot(self.place_of(container))[2]


def placed(inner: Source, embedding: Embedding) -> Source:
    """What was read from the embedding's text, with its documents and problems at their places in the file."""
    problems = [
        each._replace(span=embedding.span(*each.span), first_seen=each.first_seen and embedding.span(*each.first_seen))
        for each in inner.problems
    ]
    return Source(embedding.outer.text, [EmbeddedDocument(each, embedding) for each in inner.documents], problems)
