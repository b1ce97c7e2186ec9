"""Binding lists, and the maps that stand for them, as one ordered list of places."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from wirelint.dialects.common.values import items_of
from wirelint.dialects.wf.paths import GRAPH_PATH, parse_dotted
from wirelint.model.findings import Fault, Repair
from wirelint.model.paths import PathError
from wirelint.syntax.changes import Replace
from wirelint.syntax.document import OPAQUE, At, Document, Object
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


def without_reversed(bindings: Bindings, faults: list[Fault]) -> Bindings:
    """A binding that is written back to front is one fault, and not one for each of its ends."""
    sound = []
    for binding in bindings.listed:
        form, source, target = binding
        rooted, local = (source, target) if form == "path" else (target, source)
        # An input may well be called `context`, so a root alone shows nothing.
        if form in ("path", "source") and _has_root(local) and "." in local.text and _has_root(rooted) is False:
            summary = f"this binding leads from {quote(source.text)} to {quote(target.text)}, the wrong way round"
            swap = Repair("Swap the two", [Replace(source, target.text), Replace(target, source.text)])
            faults.append(Fault("invalid-path", rooted, summary, "swap the two", repairs=[swap]))
        else:
            sound.append(binding)
    return Bindings(sound, bindings.doubtful or len(sound) < len(bindings.listed))


def _has_root(at: At) -> bool | None:
    """None unless the place holds a dotted path."""
    written = at.key if at.is_key else at.value
    parsed = parse_dotted(written) if isinstance(written, str) and written != OPAQUE else None
    return None if parsed is None or isinstance(parsed, PathError) else parsed[0][0] in GRAPH_PATH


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
