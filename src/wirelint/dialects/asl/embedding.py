"""Finding definitions in deployment templates, and the values in them that a deployment fills in."""

from typing import Any

from wirelint.syntax.document import OPAQUE, At, Container, Document, Object

_RESOURCE_TYPES = ("AWS::StepFunctions::StateMachine", "AWS::Serverless::StateMachine")
# How CloudFormation, SAM and the Serverless Framework name the kind of a machine.
_KIND_KEYS = ("StateMachineType", "Type", "type")


def locate(document: Document) -> list[At]:
    """Also makes opaque each value that a deployment replaces whole, as the YAML reader does for a tag."""
    places = embedded_definitions(document.root) or [document.top]
    if any(sign in document.text for sign in ("${", "Fn::", "Ref")):
        for at in places:
            _blank_substitutions(at.value)
    return places


def embedded_definitions(root: Any) -> list[At]:
    resources = [*_members(root, "Resources").values(), *_members(_members(root, "resources"), "Resources").values()]
    holders = [
        (_members(resource, "Properties"), "Definition")
        for resource in resources
        if isinstance(resource, dict) and resource.get("Type") in _RESOURCE_TYPES
    ]
    holders += [(each, "definition") for each in _members(_members(root, "stepFunctions"), "stateMachines").values()]
    return [At(holder, key) for holder, key in holders if (found := _members(holder, key)) and not _is_call(found)]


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


def _blank_substitutions(definition: Any) -> None:
    pending: list[Container] = [definition] if isinstance(definition, dict) else []
    for parent in pending:
        members: Any = parent
        for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
            if isinstance(value, str):
                if value.startswith("${") and value.endswith("}"):
                    members[key] = OPAQUE
            elif isinstance(value, dict) and key != "States" and _is_call(value):
                members[key] = OPAQUE
            elif isinstance(value, dict | list):
                pending.append(value)
