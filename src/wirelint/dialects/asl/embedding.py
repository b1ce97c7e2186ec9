"""Finding definitions in deployment templates, and the values in them that a deployment fills in."""

import re
from typing import Any

from wirelint.syntax.document import OPAQUE, At, Container, Document, Object, Source
from wirelint.syntax.json_reader import read_json

_RESOURCE_TYPES = ("AWS::StepFunctions::StateMachine", "AWS::Serverless::StateMachine")
# How CloudFormation, SAM and the Serverless Framework name the kind of a machine.
_KIND_KEYS = ("StateMachineType", "Type", "type")
# A block scalar that starts a whole definition: its header, then every line indented as far as its first.
_JSON_BLOCK = re.compile(
    r"""(?:!Sub\s+|["']?Fn::Sub["']?:\s+)?(?:-\s+)?[|>][-+]?[ \t]*[\r\n]+
        (?P<text>(?P<indent>[ ]+)\{.*(?:\s*?\n(?P=indent).*)*)""",
    re.VERBOSE,
)


def locate(document: Document) -> list[At]:
    """Also makes opaque each value that a deployment replaces whole, as the YAML reader does for a tag."""
    places = embedded_definitions(document.root) or ([] if unpack(document) else [document.top])
    if any(sign in document.text for sign in ("${", "Fn::", "Ref")):
        for at in places:
            _blank_substitutions(at.value, document)
    return places


def unpack(document: Document) -> list[Source]:
    """Each `DefinitionString` that is a YAML block, whose text in the file is JSON as it stands."""
    sources = []
    for properties in _machine_properties(document.root):
        if "DefinitionString" in properties:
            _, _, start, end = document.slot(At(properties, "DefinitionString"))
            if block := _JSON_BLOCK.match(document.text, start, end):
                sources.append(read_json("\n" * block.start("text") + block["text"], allow_comments=False))
    return sources


def _machine_properties(root: Any) -> list[Object]:
    resources = [*_members(root, "Resources").values(), *_members(_members(root, "resources"), "Resources").values()]
    return [
        _members(each, "Properties")
        for each in resources
        if isinstance(each, dict) and each.get("Type") in _RESOURCE_TYPES
    ]


def embedded_definitions(root: Any) -> list[At]:
    holders = [(properties, "Definition") for properties in _machine_properties(root)]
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


def _blank_substitutions(definition: Any, document: Document) -> None:
    pending: list[Container] = [definition] if isinstance(definition, dict) else []
    for parent in pending:
        members: Any = parent
        for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
            if isinstance(key, str) and "${" in key and not (isinstance(value, dict) and "Type" in value):
                document.tear(parent)  # It has a field of unknown name. A state's name is only matched as written.
            if isinstance(value, str):
                if value.startswith("${") and value.endswith("}"):
                    members[key] = OPAQUE
            elif isinstance(value, dict) and key != "States" and _is_call(value):
                members[key] = OPAQUE
            elif isinstance(value, dict | list):
                pending.append(value)
