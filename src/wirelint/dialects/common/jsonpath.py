"""JSONPath as jsonpath-ng reads it.

One small scanner takes the plain paths, since it is a hundred times faster and knows where each step
stands. jsonpath-ng decides the rest. A property test holds the two together.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from wirelint.caching import remembered
from wirelint.model.paths import ParsedPath, PathError, Selector, Step
from wirelint.syntax.document import Span
from wirelint.wording import printable, quote

_NAME = re.compile(r"(?<=\.)[^\W\d]\w*")
_STEP = re.compile(
    r"""\.(?P<name>(?:\d[\d-]*+)?[^\W\d][\w@-]*)
      | \[(?: (?P<index>-?[0-9]{1,18}) | '(?P<single>[^'\\]*)' | "(?P<double>[^"\\]*)"
            | (?P<every>\*|(?:-?[0-9]+)?:(?:-?[0-9]+)?) )\]
      | \.(?P<star>\*)""",
    re.VERBOSE,
)
_BASE_NAME = re.compile(r"(?!where(?:not)?$)[a-zA-Z_\u4e00-\u9fa5][a-zA-Z0-9_@\u4e00-\u9fa5-]*")
_COLUMN = re.compile(r"(?:col |at \d+:)(\d+)")
_LONGEST_RICH_PATH = 2000


def scan(text: str, offset: int = 0, *, bare_names: re.Pattern[str] | None = None) -> tuple[ParsedPath, int]:
    """The plain steps from `offset` on, and the offset after them."""
    steps: list[Step] = []
    spans: list[Span] = []
    while match := _STEP.match(text, offset):
        kind = match.lastgroup or ""
        if kind == "name" and bare_names and not bare_names.fullmatch(match[kind]):
            break
        steps.append(
            int(match[kind]) if kind == "index" else Selector.EVERY if kind in ("every", "star") else match[kind]
        )
        spans.append(match.span(kind) if isinstance(steps[-1], str) else match.span())
        offset = match.end()
    return ParsedPath(tuple(steps), tuple(spans)), offset


@remembered
def parse_rootless(text: str) -> ParsedPath | None:
    """A plain path without its `$.`, or None."""
    parsed, end = scan(f".{text}")
    if end <= len(text):
        return None
    return ParsedPath(parsed.steps, tuple((max(start - 1, 0), stop - 1) for start, stop in parsed.spans))


@remembered
def parse_jsonpath(text: str, *, extended: bool) -> ParsedPath | PathError:
    """The extended parser has filters and functions, and here takes any plain name bare."""
    if text.startswith("$"):
        plain, end = scan(text, 1, bare_names=None if extended else _BASE_NAME)
        if end == len(text):
            return plain
    elif extended and (rootless := parse_rootless(text)):
        return rootless
    else:
        plain, end = ParsedPath((), ()), 0
    if len(text) > _LONGEST_RICH_PATH:
        return PathError((0, len(text)), "this path is too long to be read", "shorten it")
    # The library sees a stand-in for the plain start, which may hold names that it cannot take bare.
    return _parse_rest(text, plain, end, "$" + "_" * (end - 1) if end < 3 else "$." + "a" * (end - 2), extended)


def _parse_rest(text: str, plain: ParsedPath, end: int, stand_in: str, extended: bool) -> ParsedPath | PathError:
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            stand_in = stand_in[:-1] + " " if end > 3 and text[end - 1] in "]*" else stand_in
            tree = _parser(extended).parse(stand_in[:end] + text[end:])
    except Exception as error:  # Its functions raise errors of many types.
        tamed = text[:end] + _NAME.sub(lambda name: "a" * len(name[0]), text[end:])
        if extended and tamed != text and isinstance(_parse_rest(tamed, plain, end, stand_in, extended), ParsedPath):
            return _unknown_past(plain, end, text)  # Only a name stood in the way, as in `[?(@.n)].é`.
        return _explain(text, end, str(error), extended)
    steps, spans, rest = list(plain.steps), list(plain.spans), list(_steps(tree))
    if rest[:1] == [Selector.UNKNOWN]:  # A descent, a union or a sum, which holds the plain start too.
        return _unknown_past(plain, end, text)
    for step in rest[bool(plain.steps) :]:
        found = text.find(step, end) if isinstance(step, str) else -1
        if isinstance(step, str) and found >= 0:
            # A name that follows a filter may stand inside the filter too.
            found = text.rfind(step) if steps and steps[-1] is Selector.EVERY and text.endswith(step) else found
            spans.append((found, end := found + len(step)))
        else:
            spans.append((min(end, len(text) - 1), len(text)))
        steps.append(step)
    return ParsedPath(tuple(steps), tuple(spans))


def _unknown_past(plain: ParsedPath, end: int, text: str) -> ParsedPath:
    return ParsedPath((*plain.steps, Selector.UNKNOWN), (*plain.spans, (min(end, len(text) - 1), len(text))))


@cache
def _parser(extended: bool) -> Any:
    if extended:
        from jsonpath_ng.ext.parser import ExtendedJsonPathParser

        return ExtendedJsonPathParser()
    from jsonpath_ng.parser import JsonPathParser

    return JsonPathParser()


def _steps(tree: Any) -> Iterator[Step]:
    pending = [tree]
    while pending:
        part = pending.pop()
        kind = type(part).__name__
        if kind == "Child":
            pending += [part.right, part.left]
        elif kind == "Fields" and len(part.fields) == 1:
            yield part.fields[0]
        elif kind == "Index":
            yield part.indices[0] if len(part.indices) == 1 else Selector.EVERY
        elif kind in ("Wildcard", "Slice", "Filter"):
            yield Selector.EVERY
        elif kind != "Root":
            yield Selector.UNKNOWN


def _explain(text: str, plain_end: int, message: str, extended: bool) -> PathError:
    whole = (0, len(text))
    if not text.strip():
        return PathError(whole, "this path is empty", "write one, such as `$.node.outputs.name`")
    if text.startswith(("${", "{{")):
        return PathError(whole, "this field takes a JSONPath, not a template", "drop the braces and start with `$.`")
    rest = (min(plain_end, len(text) - 1), len(text))
    if not extended and "[?" in text:
        return PathError(rest, "this engine's JSONPath has no filters", "pick an index, or filter in a node")
    if text.count("[") > text.count("]"):
        return PathError((text.rfind("["), len(text)), "this `[` is not closed", "add `]`")
    if text.endswith("."):
        return PathError((len(text) - 1, len(text)), "this path ends in a dot", "add a name after it, or remove it")
    if name := re.compile(r"\.([\w-]+)(?![\w(-])").match(text, plain_end):
        return PathError(name.span(1), f"{quote(name[1])} cannot stand bare in a path", f"write {quote([name[1]])}")
    if column := _COLUMN.search(message):
        start = min(int(column[1]), len(text) - 1)
        return PathError(
            (start, len(text)), f"this path does not parse from {quote(text[start:])} on", "correct it there"
        )
    return PathError(rest, f"this path does not parse: {printable(message[:100])}", "correct it")
