"""Changes as minimal text edits. Comments, order, quoting, indentation and line ends survive."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from itertools import pairwise
from typing import Any

from wirelint.syntax.blocks import TABBED_LINES, end_of_value
from wirelint.syntax.changes import (
    Append,
    Change,
    Edit,
    EditRefusedError,
    Put,
    Remove,
    Replace,
    apply_edits,
    refuse_shared,
)
from wirelint.syntax.document import At, Container, Document, PlaceKey, Span
from wirelint.syntax.embedded import EmbeddedDocument
from wirelint.syntax.lines import indentation, line_end, skip, starts_line
from wirelint.syntax.members import Members, content_span, is_bracketed, refuse_odd_key
from wirelint.syntax.strings import exact_span
from wirelint.syntax.writing import can_stand_plain, double_quoted, tamed
from wirelint.wording import quote

_ODD_ANCHOR = re.compile(r"&[\w-]*[^\w-]")
_HEADER_COMMENT = re.compile(r"[ \t]+#.*")
_SAME_TEXT = "two of the changes are to the same text, which is ambiguous; make them one after the other"


def edits_for(document: Document, changes: Iterable[Change]) -> list[Edit]:
    """In the order of the text. Raises `EditRefusedError`, and then nothing is to be changed."""
    if isinstance(document, EmbeddedDocument):
        return [document.embedding.edit(edit) for edit in edits_for(document.inner, changes)]
    editor = _Editor(document)
    for change in changes:
        editor.add(change)
    return [edit for edit in in_order(editor.edits()) if document.text[edit.start : edit.end] != edit.text]


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    ordered = sorted(edits, key=lambda edit: edit[:2])
    if any(first.end > second.start for first, second in pairwise(ordered)):
        raise EditRefusedError(_SAME_TEXT)
    return ordered


class _Editor:
    """Changes to one string or one container are gathered first, since they share quotes or commas."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._text = document.text
        self._replaced: dict[PlaceKey, dict[Span | None, Replace]] = {}
        self._members: dict[int, Members] = {}
        # The values that stand in for an empty `key:`, which later changes may add to.
        self._filled: dict[tuple[int, Any], Any] = {}

    def add(self, change: Change) -> None:
        match change:
            case Replace(at):
                slot = self._document.slot(at)
                refuse_shared(self._document, *(slot[:2] if at.is_key else slot[2:]))
                self._refuse_unusual(change)
                parts = self._replaced.setdefault(at.identity, {})
                if parts.setdefault(at.part, change).value != change.value:
                    raise EditRefusedError(_SAME_TEXT)
            case Remove(at):
                slot = self._document.slot(at)
                refuse_shared(self._document, slot[0], slot[3])
                self._members_of(at.parent).removed.add(at.key)
            case Put() | Append():
                self._place(change)

    def edits(self) -> Iterator[Edit]:
        for changes in self._replaced.values():
            yield from self._replace(*changes[None]) if None in changes else self._parts(list(changes.values()))
        # Of two insertions at one offset, the inner container's comes first.
        for members in sorted(self._members.values(), key=lambda members: -members.start):
            yield from members.edits()

    def _place(self, change: Put | Append) -> None:
        owner: Any = change.owner
        path, value = change.path, deepcopy(change.value)
        while path and isinstance(owner, dict) and owner.get(path[0]) is not None:
            if len(path) == 1 and isinstance(change, Put):
                return self.add(Replace(At(owner, path[0]), value))
            owner, path = owner[path[0]], path[1:]
        if not isinstance(owner, dict if path else list):
            raise EditRefusedError(f"{quote('.'.join(change.path))} cannot take this; edit it by hand")
        if not path:
            return self._members_of(owner).added.append((None, value))
        if path[0] in owner:
            holder = self._filled.setdefault((id(owner), path[0]), {})
            _store(holder, path, value, is_item=isinstance(change, Append))
            return self.add(Replace(At(owner, path[0]), holder[path[0]]))
        if path[0] in self._document.layout(owner):
            raise EditRefusedError(f"{quote(path[0])} has a fault of its own; mend that first")
        members = self._members_of(owner)
        holder = dict(members.added)
        _store(holder, path, value, is_item=isinstance(change, Append))
        members.added = list(holder.items())
        return None

    def _members_of(self, container: Container) -> Members:
        if id(container) not in self._members:
            start = self._document.slot(self._document.place_of(container))[2]
            refuse_shared(self._document, start, start + 1)
            self._members[id(container)] = Members(self._document, container)
        return self._members[id(container)]

    def _refuse_unusual(self, change: Replace) -> None:
        at, slot = change.at, self._document.slot(change.at)
        if isinstance(at.parent, dict):
            refuse_odd_key(self._document, slot)
        if self._text.startswith(("|", ">"), start := self._span(at)[0]) and starts_line(self._text, start):
            raise EditRefusedError("this block of text does not start beside its key; edit it by hand")
        properties = [] if at.is_key else self._text[slot[2] : start].split()
        if any(map(_ODD_ANCHOR.match, properties)):
            raise EditRefusedError("parsers differ on where the name of this anchor ends; edit it by hand")
        harmless = ("!!str",) if isinstance(change.value, str) else ()
        if tag := next((each for each in properties if each.startswith("!") and each not in harmless), None):
            raise EditRefusedError(
                f"this value has the tag {quote(tag)}, which would change the new one; edit it by hand"
            )

    def _refuse_clashing_key(self, at: At, new: Any) -> None:
        if at.is_key and self._document.merged_keys.get(id(at.parent), {}).get(at.key):
            raise EditRefusedError(f"`<<` would then bring in its own {quote(at.key)}; edit it by hand")
        if at.is_key and isinstance(at.parent, dict) and new in self._document.layout(at.parent):
            members = self._members.get(id(at.parent))
            if At(at.parent, new, True).identity not in self._replaced and not (members and new in members.removed):
                raise EditRefusedError(f"there is a key {quote(new)} here already; merge the two by hand")

    def _span(self, at: At) -> Span:
        slot = self._document.slot(at)
        return content_span(self._text, *(slot[:2] if at.is_key else slot[2:]))

    def _in_flow(self, at: At) -> bool:
        return any(is_bracketed(self._document, each) for each in self._document.enclosing(at.parent))

    def _replace(self, at: At, value: Any) -> list[Edit]:
        """Text that takes the place of a block scalar's stays in the block, if that can hold it."""
        if isinstance(value, str) and self._text.startswith(("|", ">"), *self._span(at)) and isinstance(at.value, str):
            return self._parts([Replace(at.within(0, len(at.value)), value)])
        return [self._whole(at, value)]

    def _whole(self, at: At, value: Any) -> Edit:
        self._refuse_clashing_key(at, value)
        text, style = self._text, self._document.style
        start, end = self._span(at)
        if not isinstance(value, dict | list):
            mark = text[start] if start < end and text[start] in "'\"" else ""
            written = style.scalar(value, in_flow=self._in_flow(at), quote=mark)
        elif style.is_json and "\n" in text[start:end]:
            written = style.bracketed(value, indentation(text, start))
        else:
            written = style.inline(value)
        if text.startswith(("|", ">"), start, end):
            comment = _HEADER_COMMENT.search(text, start, line_end(text, start))
            written += comment[0] if comment else ""
            end = end_of_value(text, start, self._document.slot(at)[3])
        elif self._document.is_yaml:
            end = skip(TABBED_LINES, text, end)
        written += " " * text.startswith("#", end)  # Only after a quote or a bracket does a comment need no space.
        key_start, key_end = self._document.slot(at)[:2]
        if not at.is_key and key_start < key_end and text[key_end:start].split() == [":"] and not style.is_json:
            # A block list may stand at its key's own indentation, where nothing else can.
            is_below = start == end or text.startswith("-", start)
            return Edit(key_end, end, f": {written}") if is_below else Edit(start, end, written)
        if self._document.is_yaml and key_start < key_end and not at.is_key and text.startswith("-", start, end):
            written = style.step * isinstance(at.value, list) + written  # Such a list, after a comment or an anchor.
        # An empty value stands right after its dash or its anchor.
        return Edit(start, end, " " * (start == end) + written)

    def _parts(self, changes: list[Replace]) -> list[Edit]:
        """In place where the string's quoting can hold the new parts, and else in new quotes."""
        at = changes[0].at
        old = at.key if at.is_key else at.value
        parts = in_order(Edit(*change.at.part, change.value) for change in changes if change.at.part)
        new = apply_edits(old, parts)
        self._refuse_clashing_key(at, new)
        start, end = self._span(at)
        mark = self._text[start]
        spans = [exact_span(self._text, start, end, old, part[:2]) for part in parts]
        if mark == '"':
            texts = [double_quoted(part.text)[1:-1] for part in parts]
        else:
            texts = [part.text.replace("'", "''") if mark == "'" else part.text for part in parts]
            if not all(map(str.isprintable, texts)) or not (
                mark in "'|>" or can_stand_plain(apply_edits(tamed(old), parts), in_flow=self._in_flow(at))
            ):
                spans = [None]
        # Where lines are folded or indented, the blanks beside a part depend on it.
        if end > line_end(self._text, start, end) and any(
            not part.text or "\n" in old[part.start : part.end] for part in parts
        ):
            spans = [None]
        if not all(spans) or any(text != text.strip() for text in texts):
            return [self._whole(At(at.parent, at.key, at.is_key), new)]
        return [Edit(*span, text) for span, text in zip(spans, texts, strict=True) if span]


def _store(holder: dict[Any, Any], path: tuple[str, ...], value: Any, *, is_item: bool) -> None:
    for key in path[:-1]:
        holder = holder.setdefault(key, {})
    if is_item:
        holder.setdefault(path[-1], []).append(value)
    else:
        holder[path[-1]] = value
