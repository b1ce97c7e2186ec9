"""Finding definitions in deployment templates, and the values in them that a deployment fills in."""

import re
from typing import Any

from wirelint.model.findings import Fault
from wirelint.syntax.document import OPAQUE, At, Container, Document, Object, Slot, Source
from wirelint.wording import quote

_RESOURCE_TYPES = ("AWS::StepFunctions::StateMachine", "AWS::Serverless::StateMachine")
# How CloudFormation, SAM and the Serverless Framework name the kind of a machine.
_KIND_KEYS = ("StateMachineType", "Type", "type")
_ELSEWHERE_KEYS = ("DefinitionUri", "DefinitionS3Location")
_DEFINITION_KEYS = ("Definition", "DefinitionString", *_ELSEWHERE_KEYS)
_TO_TEXT = "Fn::ToJsonString"
_OBJECT_KEYS = ("Definition", "definition", _TO_TEXT)
# One search for each is several times as fast as one for all.
_SIGNS_OF_FILLING = (r"\$\{", "Fn::", r"Ref\b")


def locate(document: Document) -> list[At]:
    """Also makes opaque each value that a deployment replaces whole, as the YAML reader does for a tag."""
    places = embedded_definitions(document.root) if _definitions(document.root) else [document.top]
    # A definition in a string has the whole file for its text, and one file may hold many.
    if document.held_at or document.tagged or any(re.search(sign, document.text) for sign in _SIGNS_OF_FILLING):
        for at in places:
            _blank_substitutions(at.value, document)
    return places


def unpack(document: Document) -> list[Source | Fault]:
    """Each definition that is not an object: what its text holds, or else why it cannot be checked."""
    found: dict[Slot, Source | Fault] = {}
    for name, at in _definitions(document.root):
        # An alias may show one definition many times.
        if _is_object(at) or (slot := document.slot(at)) in found:
            continue
        from wirelint.dialects.asl.functions import json_at

        if at.key == "DefinitionString" and (source := json_at(document, at)):
            found[slot] = source
        elif not document.doubts(at.parent):
            found[slot] = _unchecked(name, at)
    return list(found.values())


def _unchecked(name: str, at: At) -> Fault:
    summary = f"the state machine {quote(name)} was not checked: "
    if at.key in _ELSEWHERE_KEYS or str(at.value).startswith("${file("):
        summary += "its definition is in another file"
        return Fault("unknown-dialect", at.on_key(), summary, "run `wirelint check` on that file")
    summary += "its definition is not written out here"
    advice = "check the JSON that is deployed, or write it here with only its values computed"
    return Fault("unknown-dialect", at.on_key(), summary, advice)


def _definitions(root: Any) -> list[tuple[str, At]]:
    """The name of each state machine in a template, and the place that gives its definition."""
    resources = [*_members(root, "Resources").items(), *_members(_members(root, "resources"), "Resources").items()]
    machines = _members(_members(root, "stepFunctions"), "stateMachines")
    holders: list[tuple[str, Object, tuple[str, ...]]] = [
        (name, _members(each, "Properties"), _DEFINITION_KEYS)
        for name, each in resources
        if isinstance(each, dict) and each.get("Type") in _RESOURCE_TYPES
    ]
    holders += [(name, _members(machines, name), ("definition",)) for name in machines]
    if {"StartAt", "States"} <= _members(root, "definition").keys():  # One machine, which a template includes.
        holders.append((str(root.get("name", "")), root, ("definition",)))
    return [(name, _unwrapped(At(holder, key))) for name, holder, keys in holders for key in keys if key in holder]


def _unwrapped(at: At) -> At:
    return At(at.value, _TO_TEXT) if _TO_TEXT in _members(at.parent, at.key) else at


def _is_object(at: At) -> bool:
    return at.key in _OBJECT_KEYS and bool(found := _members(at.parent, at.key)) and not _is_call(found)


def embedded_definitions(root: Any) -> list[At]:
    """Those that are written as objects."""
    return [at for _, at in _definitions(root) if _is_object(at)]


def is_express(definition: At) -> bool:
    holder = definition.parent
    return isinstance(holder, dict) and any(holder.get(key) == "EXPRESS" for key in _KIND_KEYS)


def is_filled_in(text: str) -> bool:
    """Whether a deployment changes some or all of the text."""
    return text == OPAQUE or ("${" in text and "}" in text.partition("${")[2])


def _members(owner: Any, key: str) -> Object:
    value = owner.get(key) if isinstance(owner, dict) else None
    return value if isinstance(value, dict) else {}


def _is_call(value: Object) -> bool:
    """The long form of a CloudFormation function."""
    return "Fn::Transform" in value or (len(value) == 1 and any(key == "Ref" or key[:4] == "Fn::" for key in value))


def _integration(resource: At, document: Document) -> str | None:
    """The text of a computed `Resource` that calls a service. What it calls is seldom the computed part."""
    if resource.value != OPAQUE and not (isinstance(resource.value, dict) and _is_call(resource.value)):
        return None
    from wirelint.dialects.asl.functions import text_at

    text = text_at(document, resource)
    return text if text.startswith("arn:") and ":states:::" in text else None


def _blank_substitutions(definition: Any, document: Document) -> None:
    pending: list[Container] = [definition] if isinstance(definition, dict) else []
    for parent in pending:
        members: Any = parent
        for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
            if isinstance(key, str) and "${" in key and not (isinstance(value, dict) and "Type" in value):
                document.tear(parent)  # It has a field of unknown name. A state's name is only matched as written.
            if key == "Resource" and (integration := _integration(At(parent, key), document)):
                members[key] = integration
            elif isinstance(value, str):
                if value.startswith("${") and value.endswith("}"):
                    members[key] = OPAQUE
            elif isinstance(value, dict) and key != "States" and _is_call(value):
                members[key] = OPAQUE
            elif isinstance(value, dict | list):
                pending.append(value)
                if key == "States" and isinstance(value, dict):
                    for macro in [name for name in value if name.startswith("Fn::")]:
                        document.set_aside(At(value, macro))  # It brings in states of unknown names.
