"""The nodes that write outside their own record: assigners, and the ends that name the workflow's outputs."""

from collections.abc import Iterator, Mapping

from wirelint.dialects.dify.fields import objects, places, text
from wirelint.dialects.dify.references import FAILS, GETS_NULL, References
from wirelint.dialects.dify.steps import Step
from wirelint.dialects.dify.variables import CONVERSATION, LOOP_VARIABLES, RESULTS, Declared
from wirelint.model.expressions import Apply, Expect, Expression, Known, Ref
from wirelint.model.findings import Fault
from wirelint.model.operations import Claim, Operation, Write
from wirelint.model.shapes import ANY, ARRAY, NUMBER, Kind, Shape, of_kinds
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

_ARITHMETIC = ("+=", "-=", "*=", "/=")
_TARGETS = {
    **dict.fromkeys(_ARITHMETIC, NUMBER),
    **dict.fromkeys(("append", "extend", "remove-first", "remove-last"), ARRAY),
    "set": of_kinds(Kind.ANY & ~Kind.ARRAY),
}
_INPUT_TYPES = {**dict.fromkeys((*_ARITHMETIC, "set"), "constant"), "append": "variable", "extend": "variable"}
_WITHOUT_VALUE = ("clear", "remove-first", "remove-last")
_REPLACING = ("over-write", "set", "clear")


def end_outputs(step: Step, references: References) -> Iterator[Operation]:
    named: set[str] = set()
    for output in objects(step.data, "outputs.*"):
        value = Apply(references.selectors(output, "value_selector", GETS_NULL), ANY, step.node.at)
        name = text(output, "variable")
        if not name or step.is_doubtful:
            yield value
            continue
        # The engine joins the answers of several ends, and within one end it keeps the last of a name.
        claim = Claim.SOFT if name in named else Claim.NONE if name == "answer" else Claim.FIRM
        yield Write(RESULTS, (name,), value, At(output, "variable"), claim=claim, remedy="rename one of the outputs")
        named.add(name)


class Assigner:
    def __init__(self, step: Step, references: References, conversation: Mapping[str, Declared]) -> None:
        self._step = step
        self._references = references
        self._conversation = conversation

    def operations(self) -> Iterator[Operation]:
        data, references = self._step.data, self._references
        if str(data.get("version")) != "2" and ("assigned_variable_selector" in data or "items" not in data):
            mode = text(data, "write_mode")
            if mode != "clear":
                yield references.required(data, "input_variable_selector")
            yield from self._assign(references.required(data, "assigned_variable_selector"), mode)
            return
        for item in objects(data, "items.*"):
            target, operation = references.required(item, "variable_selector"), text(item, "operation")
            if operation not in _WITHOUT_VALUE:
                yield from self._value(item, operation, self._declared_shape(target) or ANY)
            yield from self._assign(target, operation)

    def _value(self, item: Object, operation: str, target: Shape) -> Iterator[Expression]:
        given = text(item, "input_type")
        if given and given != (wanted := _INPUT_TYPES.get(operation, given)):
            summary = f"{quote(operation)} takes a {wanted}, and cannot take a {given}"
            advice = f"give it a {wanted}, or use `over-write` with a variable that holds the new value"
            self._references.report(Fault("type-mismatch", At(item, "input_type"), summary, advice))
            target = ANY
        elif self._step.is_doubtful or not target.kinds & _TARGETS.get(operation, ANY).kinds:
            target = ANY  # The fault lies elsewhere, and the value may be right.
        shape = target.element() if operation == "append" else target
        for at in places(item, "value", list) if given == "variable" else ():
            subject = f"this {quote(operation)} in {self._step.node.label}"
            advice = "use `extend` for an array and `append` for one item, of the variable's type"
            advice = advice if operation in ("append", "extend") else "assign a value of the variable's type"
            yield Expect(self._references.selector(at, FAILS), shape, subject, advice=advice)

    def _assign(self, target: Expression, operation: str) -> Iterator[Operation]:
        shape, wanted = self._declared_shape(target), _TARGETS.get(operation, ANY)
        is_conversation = isinstance(target, Ref) and target.space is CONVERSATION
        # To count a plain replacement as a read would hide that the value before it is lost.
        if not (shape and is_conversation and operation in _REPLACING and shape.kinds & wanted.kinds):
            subject = f"the target of {quote(operation)} in {self._step.node.label}"
            yield Expect(target, wanted, subject, advice="use an operation that suits the variable's type")
        if shape and isinstance(target, Ref):
            yield self._write(target, shape)

    def _write(self, target: Ref, shape: Shape) -> Write:
        at, path = target.step_at(len(target.path) - 1), tuple(map(str, target.path))
        remedy = "assign it in one place, after the values have been gathered"
        claim = Claim.NONE if self._step.is_doubtful else Claim.FIRM
        return Write(target.space, path, Known(shape, at), at, claim=claim, remedy=remedy)

    def _declared_shape(self, target: Expression) -> Shape | None:
        """None unless the target is a whole variable that can be assigned."""
        declared = None
        if isinstance(target, Ref) and target.space is CONVERSATION and len(target.path) == 1:
            declared = self._conversation.get(str(target.path[0]))
        elif isinstance(target, Ref) and target.space is LOOP_VARIABLES and len(target.path) == 2:
            declared = self._references.loops[str(target.path[0])].loop_variables.get(str(target.path[1]))
        return declared.shape if declared else None
