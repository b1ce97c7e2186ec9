"""Binding lists, and the maps that stand for them, as one ordered list of places."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from wirelint.dialects.common.values import items_of
from wirelint.model.findings import Fault
from wirelint.syntax.document import At, Document, Object
from wirelint.wording import quote

# What a binding takes its value from, named as in a list.
Form = Literal["path", "value", "expression", "source"]


class Binding(NamedTuple):
    """In a map, one of the two places is a key."""

    form: Form
    source: At
    target: At


class Spelling(NamedTuple):
    """The key of a list, the forms that it allows, and the maps that may replace it, in order of expansion."""

    key: str
    forms: tuple[Form, ...]
    maps: Mapping[str, Form] = {}


class Wiring(NamedTuple):
    inputs: Spelling
    outputs: Spelling


class Bindings(NamedTuple):
    """They are `doubtful` if some could not be read."""

    listed: list[Binding]
    doubtful: bool


_INPUT_FORMS: tuple[Form, ...] = ("path", "value", "expression")

WORKFLOW_OUTPUT = Spelling("output", ("path", "value"))
SUBGRAPH = Wiring(Spelling("input", _INPUT_FORMS), Spelling("output", ("source",)))
DRAFT_USE = Wiring(
    Spelling("input", _INPUT_FORMS, {"with": "value", "in": "path"}), Spelling("output", ("source",), {"out": "source"})
)
PLAN_NODE = Wiring(
    Spelling("input", _INPUT_FORMS, {"input_values": "value", "in_map": "path"}),
    Spelling("output", ("source",), {"out_map": "source"}),
)
DRAFT_INTERRUPT = Wiring(
    Spelling("request", _INPUT_FORMS, {"request": "path"}), Spelling("resume", ("source",), {"resume": "source"})
)
PLAN_INTERRUPT = Wiring(
    Spelling("request", _INPUT_FORMS, {"request_map": "path"}), Spelling("resume", ("source",), {"out_map": "source"})
)


def read_bindings(owner: Object, spelling: Spelling, document: Document) -> Bindings:
    """The list if there is one, and else what the maps expand to."""
    doubtful = any(document.doubts(owner, key) for key in (spelling.key, *spelling.maps))
    if isinstance(owner.get(spelling.key), list):
        return Bindings(list(_from_list(owner, spelling, document)), doubtful or bool(_maps_in(owner, spelling)))
    return Bindings(list(_from_maps(owner, spelling)), doubtful)


def mixed_forms(owner: Object, wiring: Wiring, *, is_draft: bool) -> Iterator[Fault]:
    """A map cannot stand beside its own list, nor in a plan beside either list."""
    for spelling in wiring:
        rivals = (spelling,) if is_draft else wiring
        listed = next((each.key for each in rivals if isinstance(owner.get(each.key), list)), None)
        for key in _maps_in(owner, spelling) if listed else ():
            summary = f"the map {quote(key)} cannot stand beside the list {quote(listed)}"
            yield Fault("schema-violation", At(owner, key, True), summary, f"move it into {quote(spelling.key)}")


def _maps_in(owner: Object, spelling: Spelling) -> list[str]:
    return [key for key in spelling.maps if isinstance(owner.get(key), dict)]


def _from_list(owner: Object, spelling: Spelling, document: Document) -> Iterator[Binding]:
    for at in items_of(owner, spelling.key):
        raw = at.value
        if not document.doubts(raw):
            yield from (Binding(form, At(raw, form), At(raw, "target")) for form in spelling.forms if form in raw)


def _from_maps(owner: Object, spelling: Spelling) -> Iterator[Binding]:
    for key in _maps_in(owner, spelling):
        members, form = owner[key], spelling.maps[key]
        for name in members:
            name_at, value_at = At(members, name, True), At(members, name)
            yield Binding(form, value_at, name_at) if form == "value" else Binding(form, name_at, value_at)
