"""Conditions: what they read, and what each answer proves to be present."""

from typing import NamedTuple

from wirelint.dialects.common.values import items_of
from wirelint.dialects.wf.keys import check_keys
from wirelint.dialects.wf.reads import Reader
from wirelint.dialects.wf.spaces import INPUT, STATE
from wirelint.model.expressions import TOLERATED, Expect, Expression
from wirelint.model.operations import Assume
from wirelint.model.shapes import NUMBER, STRING, Kind, scalar_shape
from wirelint.syntax.document import At, Object
from wirelint.wording import quote


class Test(NamedTuple):
    """All its reads come before any proof, since `and` and `or` never stop early."""

    reads: list[Expression]
    if_true: list[Assume]
    if_false: list[Assume]


def lower_condition(raw: Object, reader: Reader) -> Test:
    check_keys(raw, "condition", reader.document, reader.faults)
    if reader.document.is_torn(raw):
        return Test([], [], [])
    operator = raw["op"]
    if operator == "exists":
        return _exists(At(raw, "path"), reader)
    if operator == "not":
        reads, if_true, if_false = lower_condition(raw["arg"], reader)
        return Test(reads, if_false, if_true)
    if operator in ("and", "or"):
        tests = [lower_condition(at.value, reader) for at in items_of(raw, "args")]
        if len(tests) == 1:
            return tests[0]
        return Test(
            [read for test in tests for read in test.reads],
            [proof for test in tests for proof in test.if_true if operator == "and"],
            [proof for test in tests for proof in test.if_false if operator == "or"],
        )
    pairs = (raw["left"], raw["right"]), (raw["right"], raw["left"])
    return Test([_compared(operand, other, operator, reader) for operand, other in pairs if "path" in operand], [], [])


def _exists(at: At, reader: Reader) -> Test:
    address = reader.address(at)
    if address is None:
        return Test([], [], [])
    proofs = [Assume(STATE, address.names)] if address.root == "state" else []
    if address.root == "input":
        # The state starts as a copy of the input, and never loses a field.
        proofs = [Assume(INPUT, address.names), Assume(STATE, address.names[:1])]
    return Test([reader.read(address, TOLERATED)], proofs, [])


def _compared(operand: Object, other: Object, operator: str, reader: Reader) -> Expression:
    """Any two values can be equal or not, but only those of one kind have an order."""
    value, bound = reader.path(At(operand, "path")), other.get("value")
    if operator in ("eq", "ne") or not isinstance(bound, str | int | float):
        return value
    shape = scalar_shape(bound) if isinstance(bound, str) else NUMBER
    subject = f"{quote(operator)} with {'a string' if shape is STRING else 'a number'}"
    return Expect(value, shape, subject, advice="compare values of one type", coercions={Kind.NUMBER: Kind.BOOLEAN})
