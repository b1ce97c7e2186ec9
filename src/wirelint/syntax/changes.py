"""What to change in a document, said without regard to JSON or YAML. `editing` turns these into text."""

from typing import Any, NamedTuple

from wirelint.syntax.document import At, Document, Object


class EditRefusedError(Exception):
    """The edit cannot be made without loss. Its text says why, and what to do instead."""


class Replace(NamedTuple):
    """A value, a key, or part of a string."""

    at: At
    value: Any


class Put(NamedTuple):
    """Set the member at `path` under `owner`, making the objects on the way."""

    owner: Object
    path: tuple[str, ...]
    value: Any


class Append(NamedTuple):
    """Add an item to the list at `path` under `owner`, making the list if there is none."""

    owner: Object
    path: tuple[str, ...]
    value: Any


class Remove(NamedTuple):
    at: At


Change = Replace | Put | Append | Remove


class Edit(NamedTuple):
    """Offsets count characters, after any byte-order mark."""

    start: int
    end: int
    text: str


def refuse_shared(document: Document, start: int, end: int) -> None:
    is_alias = document.is_yaml and document.text.startswith("*", start)
    if is_alias or any(start < last and first < end for first, last in document.shared_spans):
        raise EditRefusedError("a YAML anchor shares this text with other places; edit it by hand, or write it out")


def apply_edits(text: str, edits: list[Edit]) -> str:
    """The edits are in order, and do not overlap."""
    pieces, done = [], 0
    for start, end, replacement in edits:
        pieces += [text[done:start], replacement]
        done = end
    return "".join(pieces) + text[done:]
