"""What can be told of a file from its text alone: before it is parsed, or when it cannot be."""

import json
import re

from wirelint.dialects import DIALECTS
from wirelint.syntax.document import Source

# An escape may spell any of those words.
_ESCAPE = r"\\(?:(?:u00|x|U000000)(?:[4-7]|2[dDeE])|(?<=\S\\)[\r\n])"
_OUR_SCHEMA = rf"\.schema\.json(?:{'|'.join(rf'(?<={name}.schema.json)' for name in DIALECTS)})"
# Searching for each in turn is several times faster than for all at once.
_NEEDED = [
    re.compile(pattern)
    for pattern in dict.fromkeys(
        [*(each for dialect in DIALECTS.values() for each in dialect.signs.needed), _OUR_SCHEMA, _ESCAPE]
    )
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
    return next((name for name, dialect in DIALECTS.items() if any(map(keys.issuperset, dialect.signs.telling))), None)


def _decoded(content: str | bytes) -> str:
    return content if isinstance(content, str) else content.decode(json.detect_encoding(content), "replace")
