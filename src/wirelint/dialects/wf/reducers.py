"""Reducers, which merge a written value into the one that the state holds."""

from wirelint.model.findings import Fault
from wirelint.model.shapes import (
    ANY,
    ARRAY,
    NUMBER,
    OBJECT,
    OPTIONAL,
    Field,
    Kind,
    Shape,
    describe,
    object_of,
    of_kinds,
)
from wirelint.model.unions import union
from wirelint.syntax.document import OPAQUE, At, Object
from wirelint.wording import quote, suggest

BUILT_IN = "wf.std."
REPLACE = "wf.std.replace"
# What each built-in reducer leaves in the state.
_RESULTS = {
    REPLACE: ANY,
    "wf.std.append": ARRAY,
    "wf.std.set_union": ARRAY,
    "wf.std.merge_object": OBJECT,
    "wf.std.add": NUMBER,
    "wf.std.max": of_kinds(Kind.NUMBER | Kind.STRING),
}


def reducer_of(field: Object) -> str | None:
    """The name of the reducer that a state field declares, in any of its spellings."""
    reducer = field.get("reducer")
    return dotted_name(reducer.get("name") or reducer.get("ref") if isinstance(reducer, dict) else reducer)


def dotted_name(reference: object) -> str | None:
    """A capability, such as a reducer, is named by a string or by `{source, capability_key}`."""
    if isinstance(reference, dict):
        return f"{reference.get('source')}.{reference.get('capability_key')}"
    return reference if isinstance(reference, str) else None


def check_reducer(name: str, at: At, declared: Shape) -> list[Fault]:
    """Custom reducers live in the host program, so only their names can be checked."""
    if name in _RESULTS:
        if declared.kinds & _RESULTS[name].kinds:
            return []
        summary = f"{quote(name)} makes {describe(_RESULTS[name])}, but this field is {describe(declared)}"
        return [Fault("type-mismatch", at, summary, "change the field's type, or its reducer")]
    if name == OPAQUE or ("." in name and not name.startswith(BUILT_IN)):
        return []
    advice = suggest(BUILT_IN + name.removeprefix(BUILT_IN), _RESULTS)
    if "." in name:
        return [Fault("unknown-type", at, f"there is no built-in reducer {quote(name)}", advice)]
    return [Fault("schema-violation", at, f"{quote(name)} is not the dotted name of a reducer", advice)]


def accepted(reducer: str, declared: Shape) -> Shape:
    """What may be written to a field, given that it is the merged value which must fit."""
    if reducer not in _RESULTS or not declared.kinds & _RESULTS[reducer].kinds:
        return ANY
    if reducer == "wf.std.append":
        return ANY if declared.element() is ANY else union([declared.element(), declared])
    if reducer == "wf.std.merge_object":
        members = declared.fields.as_dict().items()
        return object_of({name: Field(member.shape, (), OPTIONAL) for name, member in members}, is_open=True)
    return _RESULTS[reducer] if declared is ANY else declared


def merged(reducer: str, declared: Shape) -> Shape:
    """What a field holds after a merge."""
    result = _RESULTS.get(reducer, ANY)
    if not declared.kinds & result.kinds:
        return ANY
    if declared is ANY:
        return result
    return declared.opened() if result is OBJECT else declared
