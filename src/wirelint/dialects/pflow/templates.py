"""pflow's references: `${node.key[0]}`, and the older `$key`. They are not JSONPath."""

import re
from collections.abc import Callable

from wirelint.dialects.pflow.eras import BARE_REFERENCE
from wirelint.model.expressions import Apply, Expect, Expression, Known, Literal
from wirelint.model.findings import Fault
from wirelint.model.paths import ParsedPath, Selector, Step
from wirelint.model.shapes import ANY, INTEGER, STRING, UNKNOWN_FIELD, Field, Kind, Shape, of_kinds
from wirelint.syntax.document import At, Span
from wirelint.wording import quote

Resolve = Callable[[ParsedPath, At], Expression]

_NAME = r"[A-Za-z_][\w-]*"
_SIMPLE = rf"{_NAME}(?:\[\d{{1,18}}\])?(?:\.{_NAME}(?:\[\d{{1,18}}\])?)*"
# Only the first index of a path may itself be a reference.
_NESTED = rf"{_NAME}(?:\.{_NAME})*\[\$\{{{_SIMPLE}\}}\](?:\.{_SIMPLE})?"
_REFERENCE = re.compile(rf"(\$?)\$\{{(?:({_SIMPLE}|{_NESTED})\}}|[^}}\n]*\}}?)")
_SOURCE = re.compile(rf"\$\{{({_SIMPLE})\}}|\$?({_SIMPLE})")
_STEP = re.compile(rf"({_NAME})|\[(\d+)\]|\[\$\{{([^}}]*)\}}\]")
_SCALAR = of_kinds(Kind.SCALAR)


def braced(text: str, at: At, resolve: Resolve, faults: list[Fault], *, in_shell: bool = False) -> Expression:
    if "${" not in text:
        return Literal(text, at)
    parts: list[Expression] = []
    for match in _REFERENCE.finditer(text):
        if match[1]:
            advice = "pflow has no escape: put a space or a word between the two `$`"
            faults.append(
                Fault("ineffective", at.within(*match.span()), "this stays in the text, with both dollars", advice)
            )
            continue
        if not match[2]:
            faults.append(_malformed(match[0], at.within(*match.span()), in_shell))
            return Known(ANY, at)
        part = _reference(match[2], at.within(*match.span(2)), resolve)
        is_quoted = text[max(match.start() - 1, 0) : match.end() + 1] == f"'{match[0]}'"
        if in_shell and not is_quoted:
            part = Expect(part, _SCALAR, "a shell command", advice="pass it as `stdin`, or write it in single quotes")
        elif match[0] == text:
            return part
        parts.append(part)
    return Apply(parts, STRING, at)


def bare(text: str, at: At, resolve: Resolve) -> Expression:
    parts = [_reference(match[1], at.within(*match.span(1)), resolve) for match in BARE_REFERENCE.finditer(text)]
    return Apply(parts, ANY, at) if parts else Literal(text, at)


def single_path(at: At, resolve: Resolve, faults: list[Fault]) -> Expression:
    """An output's `source`, or a batch's `items`."""
    if match := _SOURCE.fullmatch(at.value):
        group = match.lastindex or 0
        return _reference(match[group], at.within(*match.span(group)), resolve)
    advice = "write one path of names and fixed indexes, such as `${node.key}`"
    faults.append(Fault("invalid-path", at, f"{quote(at.key)} takes a single path", advice))
    return Known(ANY, at)


def enter_text(shape: Shape, step: Step) -> Field | None:
    """A path may go on into a string, which is then parsed as JSON."""
    return UNKNOWN_FIELD if shape.kinds & Kind.STRING else None


def _reference(text: str, at: At, resolve: Resolve) -> Expression:
    steps: list[Step] = []
    spans: list[Span] = []
    index: Expression | None = None
    for match in _STEP.finditer(text):
        steps.append(match[1] or (int(match[2]) if match[2] else Selector.SOME_INDEX))
        spans.append(match.span())
        if match[3]:
            inner = _reference(match[3], at.within(*match.span(3)), resolve)
            index = Expect(inner, INTEGER, "an index", advice="use an integer", coercions={Kind.INTEGER: Kind.STRING})
    value = resolve(ParsedPath(tuple(steps), tuple(spans)), at)
    return Apply([value, index], lambda shape, _: shape, at) if index else value


def _malformed(text: str, at: At, in_shell: bool) -> Fault:
    if not text.endswith("}"):
        advice = "close it with `}`"
    elif re.search(r"\.\d", text):
        advice = "write an index as `[0]`"
    elif in_shell:
        advice = "pflow reads every `${…}`, so write a shell variable as `$NAME`"
    else:
        advice = "a reference holds only names, dots and indexes such as `[0]`"
    return Fault("invalid-path", at, f"{quote(text)} is not a valid reference", advice)
