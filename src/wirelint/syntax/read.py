"""The way in: bytes or text, to documents."""

import json
import re
from typing import Literal

from wirelint.syntax.document import Problem, Source
from wirelint.syntax.json_reader import read_json
from wirelint.syntax.limits import MAX_BYTES, TOO_LARGE, LimitExceededError

Language = Literal["json", "jsonc", "yaml"]
LANGUAGES: dict[str, Language] = {"json": "json", "jsonc": "jsonc", "yaml": "yaml", "yml": "yaml"}
BYTE_ORDER_MARK = "\ufeff"

_LOOKS_LIKE_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
# AWS's tools give these endings to JSON and YAML. `a.tf.template` and the like are other things.
_NAMED_BY_AWS = re.compile(r"\.asl$|(?:^|[/\\])[^./\\]++(?:\.cfn?|\.sam)?\.template$")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def language_of(name: str) -> Language | None:
    return LANGUAGES.get(name.rpartition(".")[2].lower())


def may_hold_data(path: str) -> bool:
    return bool(language_of(path) or _NAMED_BY_AWS.search(path))


def read(content: str | bytes, language: Language | None = None) -> Source:
    """Never raises: what is wrong with the content is in the result's problems."""
    if len(content) > MAX_BYTES:
        return _refused(TOO_LARGE)
    if isinstance(content, bytes):
        try:
            content = content.decode(json.detect_encoding(content))
        except UnicodeDecodeError as error:
            return _undecodable(error, language)
    text = content.removeprefix(BYTE_ORDER_MARK)
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)
    if "\0" in text:
        summary = "this is not a text file: it holds NUL bytes"
        return Source("", [], [Problem("syntax-error", (0, 0), summary, "save it as UTF-8 text")])
    try:
        source = _parse(text, language)
        if any(problem.rule == "syntax-error" for problem in source.problems):
            source = _with_causes(source, language)
    except LimitExceededError as error:
        return _refused(str(error))
    return source


def _with_causes(source: Source, language: Language | None) -> Source:
    from wirelint.syntax.pasting import with_its_cause, without_wrappings

    bare_text, wrappings = without_wrappings(text := source.text)
    if wrappings:
        bare = _parse(bare_text, language)
        for document in bare.documents:
            document.text = text
        source = Source(text, bare.documents, wrappings + bare.problems, is_partial=True)
    return source._replace(problems=[with_its_cause(problem, text) for problem in source.problems])


def _parse(text: str, language: Language | None) -> Source:
    if language == "yaml" or not (language or _LOOKS_LIKE_JSON.match(text)):
        from wirelint.syntax.yaml_reader import read_yaml

        return read_yaml(text)
    return read_json(text, allow_comments=language == "jsonc")


def _refused(summary: str) -> Source:
    return Source("", [], [Problem("limit-exceeded", (0, 0), summary, "split it into smaller workflows")])


def _undecodable(error: UnicodeDecodeError, language: Language | None) -> Source:
    """Name the first bad byte. The rest is still read, to tell whether the file is a workflow at all."""
    source = read(error.object.decode(error.encoding, "replace"), language)
    offset = max(source.text.find("\ufffd"), 0)
    summary = f"the file is not {error.encoding.upper()} text: byte 0x{error.object[error.start]:02X} cannot be decoded"
    problem = Problem("syntax-error", (offset, min(offset + 1, len(source.text))), summary, "save it as UTF-8")
    return source._replace(problems=[problem])
