"""Adding members to a container and removing them, in brackets or in a YAML block."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from wirelint.syntax.blocks import end_of_value, final_break_matters, keeping_apart
from wirelint.syntax.changes import Edit, EditRefusedError
from wirelint.syntax.document import Container, Document, Slot, Span, member_of
from wirelint.syntax.lines import indentation, line_end, line_start, skip, starts_line

# Anchors and tags, which stand before a value and stay when it changes.
_PROPERTIES = re.compile(r"(?:[&!]\S*(?:\s+|#[^\r\n]*)*)*")
_COMMENT = re.compile(r"(?:#|//)[^\r\n]*|/\*.*?\*/", re.DOTALL)
_COLON = re.compile(r"[ \t]*:")
_BETWEEN_MEMBERS = re.compile(rf"(?:[\s,:-]|[&!]\S*|{_COMMENT.pattern})*+", re.DOTALL)
_TRAILING_COMMA = re.compile(r"[ \t]*,")
_TRAILING_COMMENT = re.compile(r"(?:[ \t]*(?:(?:#|//)[^\r\n]*|/\*.*?\*/))*(?=[ \t]*[\r\n])")
_BLOCK_HEADER = re.compile(r"[|>]")


def content_span(text: str, start: int, end: int) -> Span:
    """A value without its anchor or tag, and without the line break that a block scalar ends in."""
    start = min(skip(_PROPERTIES, text, start), end)
    while end > start and text[end - 1] in " \t\r\n":
        end -= 1
    return start, end


def span_of(document: Document, container: Container) -> Span:
    return content_span(document.text, *document.slot(document.place_of(container))[2:])


def is_bracketed(document: Document, container: Container) -> bool:
    return document.text.startswith(("{", "["), span_of(document, container)[0])


def refuse_odd_key(document: Document, slot: Slot) -> None:
    """YAML has other ways to write an entry, which hardly any workflow uses."""
    text, (start, end, _, _) = document.text, slot
    if document.is_yaml and (start == end or text[start] in "&!|>" or not _COLON.match(text, end)):
        raise EditRefusedError("a key here is not written as `key: value`; edit it by hand")


class Members:
    """`added` holds a key and a value for each new member; in a list the key is None."""

    def __init__(self, document: Document, container: Container) -> None:
        self.added: list[tuple[Any, Any]] = []
        self.removed: set[Any] = set()
        self.start, self._end = span_of(document, container)
        self._document = document
        self._text = document.text
        self._container = container
        self._style = document.style
        # Those that a YAML merge brought in stand elsewhere.
        merged = document.merged_keys.get(id(container), {})
        own = (member for member in document.layout(container).items() if merged.get(member[0], True))
        # A repeated key has the rank of its first entry, and the slot of its last.
        self._slots = dict(sorted(own, key=itemgetter(1)))

    def edits(self) -> list[Edit]:
        if self.removed and id(self._container) in self._document.merged_keys:
            raise EditRefusedError("this mapping takes keys from an anchor, with `<<`; edit it by hand")
        for slot in self._slots.values() if isinstance(self._container, dict) and self._document.is_yaml else ():
            refuse_odd_key(self._document, slot)
        if is_bracketed(self._document, self._container):
            return [*self._add_in_brackets(), *self._remove_in_brackets()]
        around = self._document.enclosing(self._container)
        if not self._slots or any(is_bracketed(self._document, each) for each in around):
            raise EditRefusedError("this mapping has no line of its own to add to; edit it by hand")
        if self.removed.issuperset(self._slots):
            return [self._replace_block()]
        return [*self._remove_in_block(), *self._add_in_block()]

    def _is_inline(self) -> bool:
        """Whether the last member that is a container stands on one line, as a new one then will."""
        for key, (_, _, start, end) in reversed(self._slots.items()):
            member = member_of(self._container, key)
            if member and isinstance(member, dict | list):
                return self._text[start] in "{[" and end <= line_end(self._text, start)
        return False

    def _add_in_brackets(self) -> Iterator[Edit]:
        if not self.added:
            return
        text, style = self._text, self._style
        last = next((slot for key, slot in reversed(self._slots.items()) if key not in self.removed), None)
        if last and text[last[0]] == '"' and isinstance(self._container, dict):
            style = style._replace(is_json=True)
        if last is None:
            inside = text[self.start + 1 : self._end - 1]
            value = dict(self.added) if isinstance(self._container, dict) else [each for _, each in self.added]
            is_spread = style.is_json and not inside and starts_line(self._text, self._own_slot()[0])
            written = style.bracketed(value, indentation(text, self.start)) if is_spread else style.inline(value)
            yield Edit(self.start + 1, self.start + 1, written[1:-1])
            return
        end, indent = last[3], indentation(text, last[0])
        is_spread = starts_line(self._text, last[0])
        is_nested = is_spread and not self._is_inline()
        members = [
            ("" if key is None else style.key(key))
            + (style.bracketed(value, indent) if is_nested else style.inline(value))
            for key, value in self.added
        ]
        gap = style.newline + indent if is_spread else style.space
        written = ",".join(gap + member for member in members)
        after_comma = skip(_TRAILING_COMMA, text, end)
        # The rest of the last member's line is its comment, and stays with it.
        after_comment = skip(_TRAILING_COMMENT, text, after_comma)
        if self.removed or not is_spread or after_comment == after_comma:
            yield Edit(end, end, f",{written}")
        elif after_comma > end:
            yield Edit(after_comment, after_comment, f"{written},")
        else:
            yield from (Edit(end, end, ","), Edit(after_comment, after_comment, written))

    def _remove_in_brackets(self) -> Iterator[Edit]:
        """A member takes the comma after it along, and the last one the comma before it."""
        slots = list(self._slots.values())
        for first, last in self._removed_runs():
            if last + 1 < len(slots):
                start, end = slots[first][0], slots[last + 1][0]
            else:
                start, end = (slots[first - 1][3], slots[last][3]) if first else (self.start + 1, self._end - 1)
            gap = self._style.newline + indentation(self._text, slots[first][0])
            lead = "" if starts_line(self._text, start) else " "
            yield Edit(start, end, "".join(lead + comment + gap for comment in self._comments(start, end)))

    def _removed_runs(self) -> Iterator[tuple[int, int]]:
        for is_removed, run in groupby(enumerate(self._slots), lambda member: member[1] in self.removed):
            if is_removed:
                positions = [position for position, _ in run]
                yield positions[0], positions[-1]

    def _own_slot(self) -> Slot:
        return self._document.slot(self._document.place_of(self._container))

    def _block_indent(self) -> str:
        return " " * (self.start - line_start(self._text, self.start))

    def _block_start(self, slot: Slot) -> int:
        """Of a member: its key, or its dash."""
        if isinstance(self._container, dict):
            return slot[0]
        column, line = len(self._block_indent()), line_start(self._text, slot[0])
        while not (self._text.startswith("-", line + column) and line + column < slot[0]):
            line = line_start(self._text, line - 1)
        return line + column

    def _block_end(self, slot: Slot) -> int:
        """The end of a member's last line."""
        return line_end(self._text, end_of_value(self._text, slot[0], slot[3]))

    def _add_in_block(self) -> Iterator[Edit]:
        indent, style = self._block_indent(), self._style
        last = next(slot for key, slot in reversed(self._slots.items()) if key not in self.removed)
        end, is_inline = self._block_end(last), self._is_inline()
        lines = [style.block_member(key, value, indent, is_inline=is_inline) for key, value in self.added]
        if not lines:
            return
        if end == len(self._text) and _BLOCK_HEADER.search(self._text, last[2]) and final_break_matters(self._text):
            raise EditRefusedError("a new line would add to the text that ends this file; end it with one first")
        yield Edit(end, end, "".join(style.newline + indent + line for line in lines))

    def _remove_in_block(self) -> Iterator[Edit]:
        slots = list(self._slots.values())
        gap = self._style.newline + self._block_indent()
        for first, last in self._removed_runs():
            start = self._block_start(slots[first])
            if last + 1 < len(slots):
                end = self._block_start(slots[last + 1])
                yield Edit(start, end, "".join(comment + gap for comment in self._comments(start, end)))
            else:
                yield from self._remove_tail(slots[first - 1], self._block_end(slots[last]))

    def _remove_tail(self, last_kept: Slot, end: int) -> Iterator[Edit]:
        text, newline, indent = self._text, self._style.newline, self._block_indent()
        start, before = self._block_end(last_kept), text[last_kept[2] : last_kept[3]]
        comments = "".join(newline + indent + comment for comment in self._comments(start, end))
        # Only a block scalar ends in a line break.
        if comments or self.added or not before.endswith(("\r", "\n")):
            yield Edit(start, end, comments)
        else:
            yield Edit(start, end, newline * (end == len(text)))
            yield from keeping_apart(text, before, end, indent)

    def _replace_block(self) -> Edit:
        """A block cannot be empty, so brackets take its place."""
        key_start, key_end = self._own_slot()[:2]
        if isinstance(self._document.place_of(self._container).parent, dict):
            refuse_odd_key(self._document, self._own_slot())
        start = key_end if key_start < key_end else self.start
        end = self._block_end(list(self._slots.values())[-1])
        value = dict(self.added) if isinstance(self._container, dict) else [each for _, each in self.added]
        gap = self._style.newline + self._block_indent()
        comments = "".join(gap + comment for comment in self._comments(start, end))
        return Edit(start, end, (": " if key_start < key_end else "") + self._style.inline(value) + comments)

    def _comments(self, start: int, end: int) -> list[str]:
        """Those in a stretch that is to go. They are kept, since only their author knows what they are about."""
        self._refuse_strays(start, end)
        comments, done = [], start
        if _COMMENT.search(self._text, start, end):
            for first, last in sorted([*self._scalars(self._container, start, end), (end, end)]):
                comments += _COMMENT.findall(self._text, done, first)
                done = max(done, last)
        return comments

    def _refuse_strays(self, start: int, end: int) -> None:
        """An unreadable member has no slot, and would go unseen with its neighbour."""
        for first, _, _, last in (*self._slots.values(), (end, end, end, end)):
            if start <= first <= end and not _BETWEEN_MEMBERS.fullmatch(self._text, start, first):
                raise EditRefusedError("the text beside this has a fault of its own; mend that first")
            if last >= end:
                return
            start = max(start, last)

    def _scalars(self, container: Container, start: int, end: int) -> Iterator[Span]:
        for key, (key_start, key_end, value_start, value_end) in self._document.layout(container).items():
            if start <= key_start < end:
                member = member_of(container, key)
                yield key_start, key_end
                if isinstance(member, dict | list):
                    yield from self._scalars(member, value_start, value_end)
                else:
                    # A block scalar's first line may end in a comment.
                    first = content_span(self._text, value_start, value_end)[0]
                    is_block = _BLOCK_HEADER.match(self._text, first, value_end)
                    yield line_end(self._text, first) if is_block else value_start, value_end
