"""Strings that hold `{{…}}` references, and strings that are one reference without braces."""

import re
from functools import partial

from wirelint.dialects.common.braces import IN_BRACES
from wirelint.dialects.common.values import lower_value
from wirelint.dialects.pilot.paths import parse_path
from wirelint.dialects.pilot.scope import DOUBTED, STEPS, Scope
from wirelint.model.expressions import EXPECTED, TOLERATED, Apply, Expression, Known, Literal, Need, Ref
from wirelint.model.findings import Fault, Repair
from wirelint.model.paths import ParsedPath, PathError
from wirelint.model.shapes import ANY, STRING, Kind, Shape
from wirelint.model.workflow import ImpliedStep
from wirelint.syntax.changes import Replace
from wirelint.syntax.document import OPAQUE, At, Object
from wirelint.wording import quote

REFERENCE = re.compile(rf"\{{\{{{IN_BRACES}\}}\}}")
_BLOCK = re.compile(r"\{\{\s*+(?:[#/^]\w[^{}]*+|else\s*+)\}\}")
_UNCLOSED = re.compile(r"\{\{\s*+[A-Za-z_][\w.\[\]*-]*+(?![^{}]*+\}\})")
_ARITHMETIC = re.compile(r"\s*(?:[-/,.]\s*)|")
_SCRIPT = re.compile(r"\s*(?:[-/,+*%<>=&|?(\[]|!=|\.\w+\()")


def value(at: At, scope: Scope, need: Need = EXPECTED) -> Expression:
    """Any JSON value, with each of its strings resolved."""
    return lower_value(at, scope.document, partial(template, scope=scope, need=need))


def values(owner: Object, keys: tuple[str, ...], scope: Scope) -> list[Expression]:
    return [value(At(owner, key), scope) for key in keys if key in owner]


def template(text: str, at: At, scope: Scope, need: Need = EXPECTED) -> Expression:
    if "{{" not in text:
        return Literal(text, at)
    if whole := REFERENCE.fullmatch(text):
        return reference(whole[1], at.within(*whole.span(1)) if whole[1] else at, scope, need, in_braces=True)
    parts = embedded(text, at, scope, need)
    is_evaluated = len(parts) > 1 and text.startswith("{{") and text.endswith("}}") and "\n" not in text
    if is_evaluated and need.on_every_route and not _BLOCK.search(text):
        _check_script(text, at, scope)
    return Apply(parts, STRING if parts and not is_evaluated else ANY, at)


def prose(at: At, scope: Scope, need: Need = DOUBTED) -> Expression:
    """A prompt. Its text goes to the model unchanged, and a reference that fails is only logged."""
    return lower_value(at, scope.document, lambda text, place: Apply(embedded(text, place, scope, need), STRING, place))


def embedded(text: str, at: At, scope: Scope, need: Need) -> list[Expression]:
    """The references within a longer text."""
    if "{{" not in text:
        return []
    if block := _BLOCK.search(text):
        if need == EXPECTED:
            summary = f"the engine has no Handlebars, so {quote(block[0])} stays in the text"
            advice = "build the text in a `render_table` transform or an AI step"
            scope.report("ineffective", at.within(*block.span()), summary, advice)
        need = TOLERATED  # The other names may be the block's own.
    elif need.on_every_route and (unclosed := _UNCLOSED.search(text)):
        is_nested = text.startswith("{{", unclosed.end())
        summary = "a reference cannot hold another" if is_nested else "this reference is not closed"
        advice = "write the key or the index out" if is_nested else "close it with `}}`"
        scope.report("invalid-path", at.within(*unclosed.span()), summary, advice, need.on_every_route)
    # Braces around anything but a name, as in JSON or CSS, stay as text.
    matches = (match for match in REFERENCE.finditer(text) if match[1][:1].isalpha() or match[1][:1] == "_")
    return [reference(match[1], at.within(*match.span(1)), scope, need, in_braces=True) for match in matches]


def reference(text: str, at: At, scope: Scope, need: Need, *, in_braces: bool = False) -> Expression:
    parsed = parse_path(text)
    if not isinstance(parsed, PathError):
        return scope.resolve(parsed, at, need, in_braces=in_braces)
    if need.on_every_route:
        place = at.within(*parsed.span) if text else at
        scope.report("invalid-path", place, parsed.summary, parsed.advice, need.on_every_route)
    return Known(ANY, at)


def braces_optional(at: At, scope: Scope, need: Need = EXPECTED) -> Expression:
    text = at.value
    if isinstance(text, str) and text and text != OPAQUE and "{{" not in text:
        return reference(text, at, scope, need)
    return value(at, scope, need)


def lost_its_braces(text: object, scope: Scope) -> ParsedPath | None:
    """The path, if plain text reads as one that starts with a name of this workflow."""
    parsed = parse_path(text) if isinstance(text, str) and len(text) < 200 and " " not in text else None
    return parsed if isinstance(parsed, ParsedPath) and scope.knows(parsed.steps[0]) else None


def report_plain_text(parsed: ParsedPath, at: At, scope: Scope, *, is_fatal: bool = False) -> Expression:
    summary = f"without braces, {quote(at.value)} is plain text and not a reference"
    braced = f"{{{{{at.value}}}}}"
    rule, repairs = "type-mismatch" if is_fatal else "ineffective", [Repair("Put it in braces", [Replace(at, braced)])]
    scope.faults.append(Fault(rule, at, summary, f"write {quote(braced)}", repairs=repairs))
    return Apply([scope.resolve(parsed, at, TOLERATED)], ANY, at)


def source(at: At, scope: Scope, *, takes_text: bool = False) -> Expression:
    """What a step goes through. A bare `{{step1}}` stands for that step's data, or for its main array."""
    if parsed := lost_its_braces(at.value, scope):
        return report_plain_text(parsed, at, scope, is_fatal=not takes_text)
    found = value(at, scope)
    if isinstance(found, Ref) and found.space is STEPS and len(found.path) == 1:
        data = Ref(STEPS, ParsedPath(found.path, found.spans).inserting(1, ImpliedStep("data")), found.at, found.need)
        return Apply([data], unwrapped, found.at)
    return found


def unwrapped(data: Shape) -> Shape:
    """An object's one array. Among several, or among unknown fields, the engine guesses."""
    if not data.kinds & Kind.OBJECT:
        return data
    arrays = [field.shape for field in data.fields.as_dict().values() if field.shape.kinds & Kind.ARRAY]
    if data.kinds != Kind.OBJECT or len(arrays) > 1 or (data.rest and not arrays):
        return ANY
    return (arrays[0] if arrays[0].kinds == Kind.ARRAY else ANY) if arrays else data


def _check_script(text: str, at: At, scope: Scope) -> None:
    """One line that starts and ends with a reference is run as JavaScript."""
    matches = REFERENCE.finditer(text)
    first, second = next(matches), next(matches)
    between = text[first.end() : second.start()]
    summary = "text that starts and ends with a reference is evaluated as JavaScript"
    advice = "put a word or a sign before the first `{{`, or after the last `}}`"
    if _ARITHMETIC.fullmatch(between):
        scope.report("invalid-path", at, f"{summary}, so these values are not joined as text", advice, "warning")
    elif not _SCRIPT.match(between):
        scope.report("invalid-path", at, f"{summary}, and this is none", advice)
