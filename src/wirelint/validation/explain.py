"""A validator's errors, as faults that each name one field.

A schema may give its own words for a subschema, as `"x-error": [summary, advice]`.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from wirelint.model.findings import Fault
from wirelint.model.shapes import KIND_OF_TYPE, Kind, describe_kinds, scalar_shape
from wirelint.syntax.document import OPAQUE, At, Document
from wirelint.wording import count, did_you_mean, nearest, printable, quote, quote_all, suggest

_BOUNDS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "more than {}",
    "exclusiveMaximum": "less than {}",
    "minLength": "at least {} characters long",
    "maxLength": "at most {} characters long",
}


def explain(document: Document, top: At, schema: dict[str, Any], errors: list[Any]) -> list[Fault]:
    explainer = _Explainer(document, top, schema)
    # Missing keys go first, to claim the unknown keys that misspell them. Choices go last, as the least exact.
    turns = {"required": -1, "anyOf": 1, "oneOf": 1}
    for error in sorted(explainer.narrow(errors), key=lambda error: turns.get(error.kind.name, 0)):
        explainer.add(error)
    for container in explainer.incomplete.values():
        document.tear(container)
    for at in explainer.ill_typed.values():
        document.set_aside(at)
    return explainer.faults


class _Explainer:
    def __init__(self, document: Document, top: At, schema: dict[str, Any]) -> None:
        self._document = document
        self._top = top
        self._schema = schema
        self._explained_keys: set[tuple[int, str]] = set()
        self.faults: list[Fault] = []
        self.incomplete: dict[int, dict[str, Any]] = {}
        self.ill_typed: dict[tuple[int, Any], At] = {}

    def narrow(self, errors: Iterable[Any]) -> Iterator[Any]:
        """Replace "matches none of" by the errors of the alternative that the value was meant as."""
        for error in errors:
            branches = self._branches(error) if "x-error" not in self._subschema(error) else []
            meant = [branch for branch in branches if not any(_is_wrong_kind(each, error) for each in branch)]
            meant.sort(key=len)
            yield from self.narrow(meant[0]) if meant else [error]

    def add(self, error: Any) -> None:
        at = self._document.descend(self._top, error.instance_path)
        keyword, schema, value = error.kind.name, self._subschema(error), at.value
        if (id(at.parent), at.key) in self.ill_typed:
            return
        is_torn = isinstance(value, dict | list) and self._document.is_torn(value)
        if value == OPAQUE or (is_torn and keyword in ("type", "minItems", "minProperties")):
            self._set_aside(at)
        elif keyword == "required":
            self._missing(at, error.kind.property, schema)
        elif keyword == "additionalProperties":
            self._unknown(value, error.kind.unexpected, schema)
        elif "x-error" in schema and keyword != "type":
            self._worded(at, schema)
        else:
            self._report(at, *self._describe(error, at, schema))
            if keyword not in ("minItems", "minProperties", *_BOUNDS):
                self._set_aside(at)

    def _missing(self, at: At, key: str, schema: dict[str, Any]) -> None:
        members = at.value
        if self._document.is_torn(members):
            return
        self.incomplete[id(members)] = members
        if misspelt := nearest(key, members.keys() - schema.get("properties", {}).keys(), strict=True):
            self._explained_keys.add((id(members), misspelt))
            self._report(At(members, misspelt, True), f"unknown key {quote(misspelt)}", did_you_mean(key))
        else:
            self._report(at, f"{self._subject(at)} has no {quote(key)}", "add it")

    def _unknown(self, members: dict[str, Any], keys: list[str], schema: dict[str, Any]) -> None:
        if self._document.is_torn(members):
            return
        absent = [key for key in schema.get("properties", ()) if key not in members]
        for key in keys:
            if (id(members), key) in self._explained_keys:
                continue
            if nearest(key, absent):
                self.incomplete[id(members)] = members
            advice = suggest(key, absent) if nearest(key, absent) else "remove it"
            self._report(At(members, key, True), f"unknown key {quote(key)}", advice)

    def _worded(self, at: At, schema: dict[str, Any]) -> None:
        value = at.value
        if isinstance(value, dict):
            is_explained = id(value) in self.incomplete or any((id(value), key) in self.ill_typed for key in value)
            if is_explained or self._document.is_torn(value) or OPAQUE in value.values():
                return
            self.incomplete[id(value)] = value
        elif not isinstance(value, list):
            self._set_aside(at)
        summary, advice = (text.replace("{key}", self._subject(at)) for text in schema["x-error"])
        self._report(at, summary.replace("{value}", quote(value)), advice)

    def _describe(self, error: Any, at: At, schema: dict[str, Any]) -> tuple[str, str]:
        keyword, subject, value = error.kind.name, self._subject(at), at.value
        if keyword in ("enum", "const"):
            options = [_written(option) for option in (schema["enum"] if keyword == "enum" else [schema["const"]])]
            if isinstance(value, str):
                return f"{subject} cannot be {quote(value)}", suggest(value, options)
            return f"{subject} cannot be {_found(value)}", f"use {quote_all(options, 'or')}"
        if wanted := self._wanted_kinds(error):
            needs_quotes = wanted & Kind.STRING and isinstance(value, int | float)
            advice = "put it in quotes" if needs_quotes else f"give it {describe_kinds(wanted)}"
            return f"{subject} must be {describe_kinds(wanted)}, but it is {_found(value)}", advice
        if keyword in _BOUNDS:
            return f"{subject} is out of range", f"make it {_BOUNDS[keyword].format(schema[keyword])}"
        if keyword in ("minItems", "minProperties"):
            return (
                f"{subject} is {'too short' if value else 'empty'}",
                f"give it at least {count(schema[keyword], 'item')}",
            )
        if keyword == "falseSchema":
            return f"{subject} is not allowed here", "remove it"
        return f"{subject} is not valid: {printable(error.message[:200])}", "correct it"

    def _wanted_kinds(self, error: Any) -> int:
        if error.kind.name == "type":
            return sum(
                KIND_OF_TYPE[name] for name in error.kind.types if name != "integer" or "number" not in error.kind.types
            )
        kinds = 0
        for branch in self._branches(error):
            for each in branch:
                kinds |= self._wanted_kinds(each) if _is_wrong_kind(each, error) else 0
        return kinds

    def _branches(self, error: Any) -> list[list[Any]]:
        return list(error.kind.context) if error.kind.name in ("anyOf", "oneOf") else []

    def _subschema(self, error: Any) -> dict[str, Any]:
        schema: Any = self._schema
        for key in error.schema_path[:-1]:
            schema = schema[key]
        return schema if isinstance(schema, dict) else {}

    def _subject(self, at: At) -> str:
        if isinstance(at.key, str):
            return quote(at.key)
        if at.parent is self._document.top.parent:
            return "the document"
        owner = self._document.place_of(at.parent).key
        return f"item {at.key + 1}" + (f" of {quote(owner)}" if isinstance(owner, str) else "")

    def _set_aside(self, at: At) -> None:
        self.ill_typed[id(at.parent), at.key] = at

    def _report(self, at: At, summary: str, advice: str) -> None:
        self.faults.append(Fault("schema-violation", at, summary, advice))


def _is_wrong_kind(error: Any, parent: Any) -> bool:
    if error.instance_path != parent.instance_path:
        return False
    if error.kind.name in ("anyOf", "oneOf"):
        return all(any(_is_wrong_kind(each, error) for each in branch) for branch in error.kind.context)
    return bool(error.kind.name == "type")


def _written(value: object) -> str:
    return {True: "true", False: "false", None: "null"}[value] if isinstance(value, bool | None) else str(value)


def _found(value: object) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "an array"
    if isinstance(value, float):
        return "a number"
    return "empty" if value is None else describe_kinds(scalar_shape(value).kinds)
