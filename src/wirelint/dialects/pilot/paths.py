"""The paths inside PILOT's references, and the habits with which its engine follows them."""

import re

from wirelint.caching import remembered
from wirelint.model.paths import ParsedPath, PathError, Selector, Step
from wirelint.model.shapes import INTEGER, UNKNOWN_FIELD, Field, Kind, Shape
from wirelint.syntax.document import Span
from wirelint.wording import quote

_ROOT = re.compile(r"[\w$-]+(?: [\w$-]+)*")
_STEP = re.compile(
    r"""\.(?P<name>[^.\[\]{}]+)
      | \[(?: (?P<index>-?[0-9]{1,18}) | '(?P<single>[^']*)' | "(?P<double>[^"]*)" | (?P<every>\*) )\]""",
    re.VERBOSE,
)
_QUOTED_KEY = re.compile(r"""\['[^']*'\]|\["[^"]*"\]""")
# Keys are often column headings, as in `Cost (net) - EUR`, so only what no heading holds counts as an operator.
_OPERATOR = re.compile(r"""\||&&|\?\?|[=!]==?| [?+*] | [<>]=? \d|\((?=['"]|\))""")
_SEPARATORS = re.compile(r"[\s_-]+")


class ExactKey(str):
    """A key that the engine looks up as written, with no retry under other spellings."""

    __slots__ = ()


@remembered
def parse_path(text: str) -> ParsedPath | PathError:
    if operator := _OPERATOR.search(_QUOTED_KEY.sub(lambda key: "_" * len(key[0]), text)):
        summary = "a reference has no operators, defaults or filters, so this is read as part of a key"
        return PathError((operator.start(), len(text)), summary, "keep the path alone, and compute in a transform")
    root = _ROOT.match(text)
    if not root:
        return PathError((0, len(text)), "this reference does not start with a name", "name a step or a variable")
    steps: list[Step] = [root[0]]
    spans: list[Span] = [root.span()]
    offset = root.end()
    while match := _STEP.match(text, offset):
        kind = match.lastgroup or ""
        steps.append(int(match[kind]) if kind == "index" else Selector.EVERY if kind == "every" else match[kind])
        spans.append(match.span(kind) if isinstance(steps[-1], str) else match.span())
        offset = match.end()
    if offset < len(text):
        summary = f"this reference does not parse from {quote(text[offset:])} on"
        return PathError((offset, len(text)), summary, "go on with `.key`, `[0]`, `[*]` or `['key']`")
    return ParsedPath(tuple(steps), tuple(spans))


def retry(shape: Shape, step: Step) -> Field | None:
    """What the engine finds for a key that the value does not have as written."""
    if not isinstance(step, str) or isinstance(step, ExactKey):
        return None
    if step == "length" and shape.kinds & (Kind.ARRAY | Kind.STRING):
        return Field(INTEGER)
    if step.isdecimal() and shape.kinds & (Kind.ARRAY | Kind.OBJECT):
        return UNKNOWN_FIELD if shape.kinds & Kind.OBJECT else Field(shape.element())
    wanted = _folded(step)
    alike = (field for name, field in shape.fields.as_dict().items() if _folded(name) == wanted)
    return min(alike, key=lambda field: field.is_doubted, default=None)


@remembered
def _folded(key: str) -> str:
    return _SEPARATORS.sub("", key).lower()
