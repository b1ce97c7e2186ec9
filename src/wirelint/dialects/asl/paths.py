"""Paths as Step Functions reads them: in the dialect of Java's Jayway, which no Python library follows."""

import re
from itertools import takewhile
from typing import NamedTuple

from wirelint.caching import remembered
from wirelint.model.paths import ParsedPath, PathError, Selector, Step
from wirelint.syntax.document import Span
from wirelint.wording import quote

_ROOT = re.compile(r"\$(?:\$|([^\W\d]\w*))?")
_WORD = re.compile(r"[\w-]+")
_ONLY_NAMES = re.compile(rf"\$(?:\.{_WORD.pattern})+")
_NAME = r"(?:[^.\[\]()\\]|\\.)++"
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")"""
_INTEGER = r"-?[0-9]{1,18}"
_STEP = re.compile(
    rf"""\.(?P<star>\*)(?=[.\[]|\Z)
       | \.(?P<name>{_NAME})
       | (?P<descent>\.)(?=\.[^.])
       | \.?\[\s*+(?: (?P<index>{_INTEGER}) | (?P<quoted>{_QUOTED}) | (?P<names>{_QUOTED}(?:\s*,\s*{_QUOTED})+)
                   | (?P<every>\*|{_INTEGER}(?:\s*,\s*{_INTEGER})+|(?:{_INTEGER})?(?:\s*:\s*+(?:{_INTEGER})?){{1,2}})
                   )\s*\]
       | \.?\[\s*(?P<code>\?\s*\(|\(|\$)""",
    re.VERBOSE | re.DOTALL,
)
_NESTING = re.compile(rf"{_QUOTED}|=~\s*/(?:[^/\\]|\\.)*+/|[\[\](),]", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_SELECTORS = {"star": Selector.EVERY, "every": Selector.EVERY, "descent": Selector.UNKNOWN, "names": Selector.UNKNOWN}


class JsonPath(NamedTuple):
    """`root` is `$`, `$$`, or empty for a variable, whose name is then the first step."""

    root: str
    parsed: ParsedPath
    # Whether it names one node. Any other path gives what it finds, and so never fails.
    is_single: bool
    # Whether a filter or a computed index in it reads other data.
    reads_more: bool
    # Its steps up to the first that is no name.
    names: tuple[str, ...]


@remembered
def parse_path(text: str) -> JsonPath | PathError:
    if _ONLY_NAMES.fullmatch(text):  # Nearly all paths, which this reads in half the time.
        names = tuple(text[2:].split("."))
        return JsonPath("$", ParsedPath(names, tuple(map(re.Match.span, _WORD.finditer(text)))), True, False, names)
    text = text.rstrip()
    if not (root := _ROOT.match(text)):
        if not text:
            return PathError((0, 0), "this path is empty", "write one, such as `$.name`")
        advice = f"write {quote('$.' + text.lstrip('.'))}" if re.fullmatch(r"[\w.-]+", text) else "start it with `$.`"
        return PathError((0, len(text)), "a path starts with `$`", advice)
    steps: list[Step] = [root[1]] if root[1] else []
    spans: list[Span] = [root.span(1)] if root[1] else []
    offset, is_single, reads_more = root.end(), True, False
    while offset < len(text):
        if not (match := _STEP.match(text, offset)):
            return _explain(text, offset, spans)
        kind, (start, offset) = match.lastgroup or "", match.span()
        step: Step
        if kind in ("name", "quoted"):
            margin = kind == "quoted"
            span = match.start(kind) + margin, match.end(kind) - margin
            step = unescaped(text[span[0] : span[1]])
        elif kind == "index":
            step, span = int(match[kind]), match.span()
        elif kind == "code":
            offset = end_of_nesting(text, match.start(kind), ("]",)) + 1
            if offset > len(text):
                return PathError((start, len(text)), "this `[` is not closed", "balance its brackets and quotes")
            step, span, is_single = Selector.UNKNOWN, (start, offset), False
            reads_more = reads_more or "$" in text[start:offset]
        else:
            step, span, is_single = _SELECTORS[kind], match.span(), False
        steps.append(step)
        spans.append(span)
    names = tuple(map(str, takewhile(lambda step: isinstance(step, str), steps)))
    return JsonPath("" if root[1] else root[0], ParsedPath(tuple(steps), tuple(spans)), is_single, reads_more, names)


def unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def end_of_nesting(text: str, offset: int, stops: tuple[str, ...]) -> int:
    """The offset of the first of the stops that stands outside brackets and quotes, else the length of the text."""
    depth = 0
    for token in _NESTING.finditer(text, offset):
        if not depth and token[0] in stops:
            return token.start()
        depth += (token[0] in ("[", "(")) - (token[0] in ("]", ")"))
    return len(text)


def _explain(text: str, offset: int, spans: list[Span]) -> PathError:
    rest, span = text[offset:], (offset, len(text))
    if rest.startswith("(") and spans:
        advice = "use an intrinsic, such as `States.ArrayLength`"
        return PathError((spans[-1][0], len(text)), "Step Functions runs no functions in a path", advice)
    if not rest.strip("."):
        return PathError(span, "this path ends in a dot", "add a name after it, or remove it")
    if "[" in rest[:2] and "]" not in rest:
        return PathError(span, "this `[` is not closed", "add `]`")
    advice = "write each step as `.name`, `['name']` or `[0]`"
    return PathError(span, f"this path does not parse from {quote(rest)} on", advice)
