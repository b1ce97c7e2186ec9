"""The text that CloudFormation's `Fn::Sub` and `Fn::Join` give, with a placeholder for each computed part."""

import re
from collections.abc import Iterator
from typing import Any

from wirelint.syntax.document import OPAQUE, UNQUOTED_PLACEHOLDER, At, Document, Problem, Source, Span
from wirelint.syntax.embedded import Embedding, Piece, placed
from wirelint.syntax.json_reader import BLANKS
from wirelint.syntax.lines import skip
from wirelint.syntax.read import read
from wirelint.syntax.strings import aligned

# `{{` starts a dynamic reference, and `{%` a template's directive.
_STARTS_OBJECT = re.compile(r"[ \t\r\n]*\{(?![{%])")
# Also a dynamic reference, and the Serverless Framework's variables, which nest.
_PLACEHOLDER = re.compile(r"[$#]\{(?:[^{}]|\{[^{}]*+\})*+\}|\{\{resolve:(?:[^{}]|\{[^{}]*+\})*+\}\}")
_FUNCTION_NAME = re.compile(r"(?:!|Fn::)\w+|\bRef\b")
# A delimiter is repeated, so a long one could make a huge text of a small file.
_LONGEST_DELIMITER = 16


def text_at(document: Document, at: At) -> str:
    return "".join(piece.text for piece in _pieces(document, at))


def json_at(document: Document, at: At) -> Source | None:
    """None unless the text is an object of which only values, and parts of strings, are computed."""
    embedding = Embedding(document, list(_pieces(document, at)))
    if not _STARTS_OBJECT.match(text := embedding.text):
        return None
    source = read(text, "json")
    slips = (
        each.span for each in source.problems if each.rule == "syntax-error" and each.summary != UNQUOTED_PLACEHOLDER
    )
    # Where the JSON breaks at a placeholder, what is filled in may well mend it.
    if (slip := min(slips, default=None)) and _is_at_placeholder(slip, text):
        return None
    for inner in source.documents:
        inner.held_at = at
    sure = [each for each in source.problems if not _may_differ(each, embedding)]
    return placed(source._replace(problems=sure), embedding)


def _may_differ(problem: Problem, embedding: Embedding) -> bool:
    """Whether two keys that look alike are computed in different ways, and so only share a placeholder."""
    if not problem.first_seen or "${" not in embedding.text[slice(*problem.span)]:
        return False
    first, second = (embedding.outer.text[slice(*embedding.span(*each))] for each in (problem.first_seen, problem.span))
    return first != second


def _is_at_placeholder(slip: Span, text: str) -> bool:
    """Whether it overlaps one, or is the last thing before one."""
    following = skip(BLANKS, text, slip[1])
    return any(each.start() <= following and slip[0] < each.end() for each in _PLACEHOLDER.finditer(text))


def _pieces(document: Document, at: At, earliest: int = 0) -> Iterator[Piece]:
    """What an alias brings in is written before `earliest`, and counts as computed."""
    start, end = document.slot(at)[2:]
    name, argument = _call(document, at)
    if start < earliest or document.text.startswith("*", start):
        name = argument = None
        start, end = max(start, earliest), max(end, earliest)
    if name in ("", "Sub") and isinstance(argument, str) and argument != OPAQUE:
        if name and isinstance(at.value, dict):
            yield from _pieces(document, At(at.value, "Fn::Sub"), start)
        else:
            yield Piece(argument, (start, end), aligned(document.text, start, end, argument))
    elif name == "Sub" and isinstance(argument, list) and argument:
        yield from _pieces(document, At(argument, 0), start)
    elif name == "Join" and _is_written_out(document, argument):
        delimiter, items = argument
        for index in range(len(items)):
            yield from (pieces := list(_pieces(document, At(items, index), start)))
            if index + 1 < len(items):
                start = pieces[-1].span[1] if pieces else start
                yield Piece(delimiter, (start, start))
    else:
        # A message may quote it, so it is named after what it stands for.
        words = re.findall(r"\w+(?:::\w+)*", _FUNCTION_NAME.sub("", document.text[start:end]))
        yield Piece(f"${{{'.'.join(words) or '_'}}}", (start, end))


def _call(document: Document, at: At) -> tuple[str | None, Any]:
    """A function's name and argument, in its short form or its long one. Any other value has an empty name."""
    if at.value == OPAQUE:
        tag, argument = document.tagged.get(document.slot(at)[2], ("", OPAQUE))
        return tag.removeprefix("!"), argument
    if isinstance(at.value, dict) and len(at.value) == 1:
        ((key, argument),) = at.value.items()
        return key.removeprefix("Fn::") if key.startswith("Fn::") else None, argument
    return "", at.value


def _is_written_out(document: Document, joined: Any) -> bool:
    match joined:
        case [str(delimiter), list(items)]:
            return delimiter != OPAQUE and len(delimiter) <= _LONGEST_DELIMITER and not document.is_torn(items)
    return False
