"""What can be told of a file from its text alone: before it is parsed, or when it cannot be."""

import json
import re
from typing import NamedTuple

from wirelint.dialects import DIALECTS, pilot
from wirelint.syntax.document import Source


class Signs(NamedTuple):
    """Every file that the dialect recognises matches one of `needed`. Each starts with a literal, for speed.

    Text that is too broken to recognise is the dialect's if it has all the keys of one of `telling`.
    """

    needed: tuple[str, ...]
    telling: tuple[tuple[str, ...], ...]


def _ending_in(*words: str) -> tuple[str, ...]:
    """A key or a value that ends so. Prose and paths go on after the word."""
    return tuple(rf"{word}(?![-/.@ ]?\w)" for word in words)


# An anchor, a tag, a comment or a block may stand between a key and its value.
_PILOT_STEP = rf"""type["']?\s*:\s*(?:[&*!|>#]|/[/*]|["']?(?:{"|".join(pilot.STEP_TYPES)})\b)"""

SIGNS = {
    "asl": Signs(_ending_in("States", "tateMachines?"), (("StartAt", "States"),)),
    "dify": Signs(_ending_in("workflow", "advanced-chat"), (("app", "mode", "workflow", "graph"),)),
    "wf": Signs(_ending_in("state_schema"), (("state_schema", "start"),)),
    "pilot": Signs(
        (*_ending_in("steps", "workflow"), _PILOT_STEP),
        (
            ("pilot_steps",),
            ("workflow_steps", "plugin"),
            ("scatter", "gather", "itemVariable"),
            ("id", "type", "plugin", "action", "params"),
        ),
    ),
    "pflow": Signs(_ending_in("ir_version", "nodes"), (("ir_version", "nodes"), ("enable_namespacing", "nodes"))),
    "akd": Signs(_ending_in("workflow_type", "nodes"), (("workflow_type", "nodes", "from_node"),)),
    "flow": Signs(_ending_in("nodes", "steps"), (("nodes", "io_map"), ("nodes", "output_mappings"))),
}

# An escape may spell any of those words.
_ESCAPE = r"\\(?:(?:u00|x|U000000)(?:[4-7]|2[dDeE])|(?<=\S\\)[\r\n])"
_OUR_SCHEMA = rf"\.schema\.json(?:{'|'.join(rf'(?<={name}.schema.json)' for name in DIALECTS)})"
# Searching for each in turn is several times faster than for all at once.
_NEEDED = [
    re.compile(pattern)
    for pattern in dict.fromkeys([*(each for name in DIALECTS for each in SIGNS[name].needed), _OUR_SCHEMA, _ESCAPE])
]
_KEY = re.compile(r"""(?<![\w\\])(\w++)["']?[ \t]*:""")
# Helm and Jinja: such a file is not meant to parse as it stands.
_TEMPLATE = re.compile(r"\{\{-|\{\{ *\.|^[ \t]*\{[{%]", re.MULTILINE)


def _named_dialect(file_name: str) -> str | None:
    return next((name for name in DIALECTS if f".{name}." in file_name), None)


def may_be_workflow(content: str | bytes, file_name: str) -> bool:
    """False only if no dialect would recognise it."""
    text = _decoded(content)
    return bool(_named_dialect(file_name)) or any(pattern.search(text) for pattern in _NEEDED)


def broken_dialect(content: str | bytes, source: Source, file_name: str) -> str | None:
    """By its name, or by its keys where the reader lost some of them."""
    if by_name := _named_dialect(file_name):
        return by_name
    has_syntax_error = any(problem.rule == "syntax-error" for problem in source.problems)
    is_whole = source.documents and all(
        isinstance(each.root, dict | list) and not each.doubts(each.root) for each in source.documents
    )
    if is_whole or not has_syntax_error or _TEMPLATE.search(text := _decoded(content)):
        return None
    keys = set(_KEY.findall(text))
    return next((name for name in DIALECTS if any(map(keys.issuperset, SIGNS[name].telling))), None)


def _decoded(content: str | bytes) -> str:
    return content if isinstance(content, str) else content.decode(json.detect_encoding(content), "replace")
