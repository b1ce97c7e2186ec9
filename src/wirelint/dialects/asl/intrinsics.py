"""Calls of intrinsic functions, such as `States.Format('{}', $.name)`."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

from wirelint.dialects.asl.embedding import is_filled_in
from wirelint.dialects.asl.paths import end_of_nesting
from wirelint.model.expressions import Apply, Expect, Expression, Items, Known, Literal
from wirelint.model.findings import Fault
from wirelint.model.paths import PathError
from wirelint.model.shapes import (
    ANY,
    ARRAY,
    BOOLEAN,
    INTEGER,
    NUMBER,
    OBJECT,
    STRING,
    Field,
    Kind,
    Shape,
    array_of,
)
from wirelint.model.unions import union
from wirelint.syntax.document import At
from wirelint.syntax.lines import skip
from wirelint.wording import count, did_you_mean, nearest, quote

CALL = re.compile(r"\s*(States\.\w+)\s*\(")
_BLANKS = re.compile(r"\s*")
_TEXT = re.compile(r"'((?:[^'\\]|\\.)*+)'", re.DOTALL)
_SCALAR = re.compile(r"(?:true|false|null|-?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)(?![\w.])")
_PLACEHOLDER = re.compile(r"\$\{[^{}]+\}")
_SLOT = re.compile(r"\\.|(\{\})", re.DOTALL)
_MAX_NESTING, _MAX_RANGE = 10, 1000


def _merged(first: Shape, second: Shape, _is_deep: Shape) -> Shape:
    if first.kinds != Kind.OBJECT or second.kinds != Kind.OBJECT or second.rest:
        return OBJECT
    winners = {}
    for name, field in second.fields.as_dict().items():
        beaten = first.field(name) if field.gap else None
        winners[name] = Field(union([field.shape, beaten.shape])) if beaten else field
    return Shape(Kind.OBJECT, first.fields.updated(winners), first.rest, depth=max(first.depth, second.depth))


class _Signature(NamedTuple):
    parameters: tuple[Shape, ...]
    result: Shape | Callable[..., Shape]
    # How many more arguments it may take; None for any number.
    extra: int | None = 0


_ALGORITHM = Shape(Kind.STRING, constraints={"enum": ["MD5", "SHA-1", "SHA-256", "SHA-384", "SHA-512"]})
_SIGNATURES = {
    "States.Array": _Signature((), ARRAY, None),
    "States.ArrayContains": _Signature((ARRAY, ANY), BOOLEAN),
    "States.ArrayGetItem": _Signature((ARRAY, NUMBER), lambda array, _: array.element()),
    "States.ArrayLength": _Signature((ARRAY,), INTEGER),
    "States.ArrayPartition": _Signature((ARRAY, NUMBER), lambda array, _: array_of(array_of(array.element()))),
    "States.ArrayRange": _Signature((NUMBER, NUMBER, NUMBER), array_of(INTEGER)),
    "States.ArrayUnique": _Signature((ARRAY,), lambda array: array_of(array.element())),
    "States.Base64Decode": _Signature((STRING,), STRING),
    "States.Base64Encode": _Signature((STRING,), STRING),
    "States.Format": _Signature((STRING,), STRING, None),
    "States.Hash": _Signature((ANY, _ALGORITHM), STRING),
    "States.JsonMerge": _Signature((OBJECT, OBJECT, BOOLEAN), _merged),
    "States.JsonToString": _Signature((ANY,), STRING),
    "States.MathAdd": _Signature((NUMBER, NUMBER), NUMBER),
    "States.MathRandom": _Signature((NUMBER, NUMBER), NUMBER, 1),
    "States.StringSplit": _Signature((STRING, STRING), array_of(STRING)),
    "States.StringToJson": _Signature((STRING,), ANY),
    "States.UUID": _Signature((), STRING),
}


class _UnparsedError(Exception):
    """Its argument is a `PathError`."""


def lower_call(at: At, lower_path: Callable[[str, At], Expression], faults: list[Fault]) -> Expression | PathError:
    """The text at the place starts as `CALL` does."""
    reader = _CallReader(at, lower_path)
    try:
        call = reader.whole()
    except _UnparsedError as unparsed:
        error: PathError = unparsed.args[0]
        return error
    faults += reader.faults
    return call


class _CallReader:
    def __init__(self, at: At, lower_path: Callable[[str, At], Expression]) -> None:
        self._at = at
        self._text: str = at.value
        self._lower_path = lower_path
        self._offset = 0
        self.faults: list[Fault] = []

    def whole(self) -> Expression:
        call = self._argument(0)
        if self._peek():
            raise self._error("there is more text after the call", "remove it, or use `States.Format` to join text")
        return call

    def _peek(self) -> str:
        self._offset = skip(_BLANKS, self._text, self._offset)
        return self._text[self._offset : self._offset + 1]

    def _take(self, end: int) -> At:
        start, self._offset = self._offset, end
        return self._at.within(start, end)

    def _error(self, summary: str, advice: str) -> _UnparsedError:
        start = min(self._offset, len(self._text) - 1)
        return _UnparsedError(PathError((start, len(self._text)), summary, advice))

    def _argument(self, depth: int) -> Expression:
        first, text = self._peek(), self._text
        if match := CALL.match(text, self._offset):
            return self._call(match, depth + 1)
        if match := _TEXT.match(text, self._offset):
            at = self._take(match.end())
            return Known(STRING, at) if is_filled_in(match[1]) else Literal(match[1], at)
        if match := _SCALAR.match(text, self._offset):
            return Literal(json.loads(match[0]), self._take(match.end()))
        if match := _PLACEHOLDER.match(text, self._offset):
            return Known(ANY, self._take(match.end()))
        if first == "$":
            path = text[self._offset : end_of_nesting(text, self._offset, (",", ")"))].rstrip()
            return self._lower_path(path, self._take(self._offset + len(path)))
        if first == "'":
            raise self._error("this string is not closed", r"end it with `'`, and write a quote inside it as `\'`")
        advice = "write a string in single quotes, a number, `true`, `false`, `null`, a path or a call"
        raise self._error("expected an argument", advice)

    def _call(self, opening: re.Match[str], depth: int) -> Expression:
        if depth > _MAX_NESTING:
            raise self._error(f"calls nest at most {_MAX_NESTING} deep", "compute a part in an earlier state")
        self._offset = opening.end()
        arguments = [] if self._peek() == ")" else [self._argument(depth)]
        while self._peek() == ",":
            self._offset += 1
            arguments.append(self._argument(depth))
        if self._peek() != ")":
            raise self._error(f"expected `,` or `)` in the call of {quote(opening[1])}", "add it")
        self._offset += 1
        return self._typed(opening[1], self._at.within(*opening.span(1)), arguments)

    def _typed(self, name: str, at: At, arguments: list[Expression]) -> Expression:
        if name not in _SIGNATURES:
            meant = nearest(name.removeprefix("States."), (each.removeprefix("States.") for each in _SIGNATURES))
            advice = did_you_mean(f"States.{meant}", _SIGNATURES) if meant else "check that it exists"
            self.faults.append(Fault("invalid-path", at, f"{quote(name)} is no known intrinsic", advice, "warning"))
            return Apply(arguments, ANY, at)
        parameters, result, extra = _SIGNATURES[name]
        surplus = len(arguments) - len(parameters)
        if surplus < 0 or (extra is not None and surplus > extra):
            wanted = count(len(parameters) + (extra or 0), "argument")
            wanted = f"at least {wanted}" if extra is None else f"{len(parameters)} or {wanted}" if extra else wanted
            summary = f"{quote(name)} takes {wanted}, but is given {len(arguments)}"
            self.faults.append(
                Fault("type-mismatch", at, summary, "add the rest" if surplus < 0 else "remove the rest")
            )
            return Apply(arguments, ANY, at)
        if name == "States.Array":
            return Items(arguments, at)
        if fault := _literal_fault(name, arguments, at):
            self.faults.append(fault)
        expected = [
            Expect(argument, shape, f"argument {number} of {quote(name)}")
            for number, (argument, shape) in enumerate(zip(arguments, parameters, strict=False), 1)
        ]
        return Apply([*expected, *arguments[len(parameters) :]], result, at)


def _literal_fault(name: str, arguments: list[Expression], at: At) -> Fault | None:
    """What the values of literal arguments prove, beyond their types."""
    values = [argument.value if isinstance(argument, Literal) else None for argument in arguments]
    match name, values:
        case "States.Format", [str(template), *rest]:
            slots = sum(map(bool, _SLOT.findall(template)))
            if slots != len(rest):
                summary = f"this template has {slots} `{{}}`, but is given {count(len(rest), 'value')}"
                return Fault("type-mismatch", arguments[0].at, summary, "give it one value for each")
        case "States.JsonMerge", [_, _, True]:
            return Fault("type-mismatch", arguments[2].at, "`States.JsonMerge` cannot merge deeply", "write `false`")
        case "States.ArrayRange", [_, _, 0]:
            return Fault("type-mismatch", arguments[2].at, "a range cannot step by 0", "give it another step")
        case "States.ArrayRange", [int(first), int(last), int(step)] if (last - first) // step >= _MAX_RANGE:
            return Fault("type-mismatch", at, f"a range holds at most {_MAX_RANGE} items", "shorten it")
        case "States.ArrayPartition", [_, int(size)] if size < 1:
            return Fault("type-mismatch", arguments[1].at, "a chunk holds at least 1 item", "give it a larger size")
    return None
