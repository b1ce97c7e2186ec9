"""A JSON value whose strings may hold references, as an expression."""

from collections.abc import Callable, Iterator

from wirelint.model.expressions import Expression, Items, Known, Literal, Record
from wirelint.model.shapes import ANY
from wirelint.syntax.document import OPAQUE, At, Document, Object

Entries = dict[str, tuple[At, Expression]]


def lower_value(at: At, document: Document, lower_text: Callable[[str, At], Expression] = Literal) -> Expression:
    value = at.value
    if isinstance(value, str):
        return Known(ANY, at) if value == OPAQUE else lower_text(value, at)
    if isinstance(value, dict):
        if not value and document.is_torn(value):  # It may be a template that lacks its quotes.
            return Known(ANY, at)
        return Record(lower_entries(value, document, lower_text), at, document.is_torn(value))
    if isinstance(value, list):
        if document.is_torn(value):
            return Known(ANY, at)
        return Items([lower_value(At(value, index), document, lower_text) for index in range(len(value))], at)
    return Literal(value, at)


def lower_entries(
    members: Object, document: Document, lower_text: Callable[[str, At], Expression] = Literal
) -> Entries:
    return {name: (At(members, name, True), lower_value(At(members, name), document, lower_text)) for name in members}


def items_of(owner: Object, key: str) -> Iterator[At]:
    """The places of the items of `owner[key]`, but for those that were set aside."""
    items = owner.get(key) or []
    return (At(items, index) for index, item in enumerate(items) if item is not None)


def first_key(owner: Object, *spellings: str) -> str | None:
    return next((key for key in spellings if key in owner), None)
