"""The JSONata query language. Variables and plain `$states` paths are followed; anything richer is unknown."""

from collections.abc import Mapping

from wirelint.dialects.asl.comparisons import OPERATORS
from wirelint.dialects.asl.data import ERROR, RESULT, VARIABLES, Site
from wirelint.dialects.asl.embedding import is_filled_in
from wirelint.dialects.asl.jsonata_syntax import Proof, Summary, functions, summarise
from wirelint.dialects.asl.language import Language, Test, all_of, any_of, kind_test, plain_text, presence_test, unknown
from wirelint.dialects.common.values import lower_value
from wirelint.model.expressions import REQUIRED, TOLERATED, Apply, Expect, Expression, Known, Need, Ref, lookup
from wirelint.model.operations import Assume
from wirelint.model.paths import ParsedPath, PathError, Step
from wirelint.model.shapes import ANY, BOOLEAN, UNKNOWN_FIELD, Field, Kind, Shape
from wirelint.model.workflow import Conventions
from wirelint.syntax.document import At, Object
from wirelint.wording import nearest, quote, suggest

_TWINS = (
    *("TimeoutSeconds", "HeartbeatSeconds", "Seconds", "Timestamp", "Error", "Cause", "Items", "MaxConcurrency"),
    *("ToleratedFailureCount", "ToleratedFailurePercentage", "MaxItems", "MaxItemsPerBatch", "MaxInputBytesPerBatch"),
)
_FOREIGN_KEYS = {
    "InputPath": "read `$states.input` in `Arguments` or `Output`",
    "Parameters": "use `Arguments`; in a Map `ItemSelector`, and in a Pass `Output`",
    **dict.fromkeys(("OutputPath", "ResultPath", "ResultSelector", "Result"), "use `Output`"),
    **dict.fromkeys(("Variable", *OPERATORS), "use `Condition`"),
    **{f"{key}Path": f"give `{key}` an expression" for key in _TWINS},
}
_OUTCOMES = {
    "result": (RESULT, "the `Output` and `Assign` of a Task, Map or Parallel"),
    "errorOutput": (ERROR, "the `Output` and `Assign` of a catcher"),
}
# Inside a larger expression an undefined value need not fail, though it is hardly what was meant.
_OPERAND = Need("warning", None, None)


def _lenient_step(shape: Shape, step: Step) -> Field | None:
    """A name maps over an array, and a lone value is its own first item."""
    return UNKNOWN_FIELD if shape.kinds & Kind.ARRAY or not isinstance(step, str) else None


_CONVENTIONS = Conventions(fallback=_lenient_step)


class JsonataMode(Language):
    name = "JSONata"
    arguments_key = "Arguments"
    foreign_keys: Mapping[str, str] = _FOREIGN_KEYS

    def template(self, at: At, site: Site) -> Expression:
        return lower_value(at, self.document, lambda text, place: self._text(text, place, site))

    def setting(self, owner: Object, key: str, shape: Shape, site: Site) -> Expression | None:
        return Expect(self.template(At(owner, key), site), shape, quote(key)) if key in owner else None

    def test(self, at: At, site: Site) -> Test:
        rule = at.value
        condition = self.setting(rule, "Condition", BOOLEAN, site)
        if condition is None:
            if self.foreign_keys.keys().isdisjoint(rule) and not self.document.is_torn(rule):
                self.report("schema-violation", at, "this rule has no `Condition`", "add it")
            return Test([])
        text = rule["Condition"]
        summary = summarise(text[2:-2]) if isinstance(text, str) and _is_expression(text) else None
        proved = self._proved(summary.proof, condition.at, site) if isinstance(summary, Summary) else Test([])
        return proved._replace(reads=[condition])

    def _proved(self, proof: Proof, at: At, site: Site) -> Test:
        if proof.read:
            ref = self._read(proof.read.parsed, at, site, TOLERATED)
            return _tested(ref, proof.operator) if isinstance(ref, Ref) else Test([])
        tests = [self._proved(operand, at, site) for operand in proof.operands]
        if proof.operator == "not":
            return tests[0].negated()
        return any_of(tests, []) if proof.operator == "or" else all_of(tests, [])

    def _text(self, text: str, at: At, site: Site) -> Expression:
        if isinstance(at.key, str) and at.key.endswith(".$"):
            summary = "a key does not end in `.$` in a JSONata state"
            self.report("schema-violation", at.on_key(), summary, "drop `.$`, and write the value as `{% … %}`")
            return unknown(at, site)
        if _is_expression(text):
            return unknown(at, site) if is_filled_in(text) else self._expression(at, site)
        stripped = text.strip()
        if stripped.startswith(("{%", "$states.")) or stripped.endswith("%}"):
            advice = "start it with `{%` and end it with `%}`, with nothing outside them"
            self.report("ineffective", at, "this is taken as plain text, not as an expression", advice)
            return unknown(at, site)
        return plain_text(text, at)

    def _expression(self, whole: At, site: Site) -> Expression:
        at, summary = whole.within(2, len(whole.value) - 2), summarise(whole.value[2:-2])
        if summary is None:
            return unknown(at, site)
        if isinstance(summary, PathError):
            return self.unparsed(summary, at, site)
        if summary.is_plain:
            return self._read(summary.reads[0].parsed, at, site, REQUIRED)
        for name, span in summary.calls:
            if name not in functions():
                meant = nearest(name, sorted(functions()))
                advice = (
                    "use `$parse`" if name == "eval" else f"did you mean `${meant}`?" if meant else "define it first"
                )
                problem = f"Step Functions has no known function {quote('$' + name)}"
                self.report("invalid-path", at.within(*span), problem, advice, "warning")
        reads = [
            self._read(parsed, at, site, TOLERATED if is_guarded or parsed.steps[0] in functions() else _OPERAND)
            for parsed, is_guarded in summary.reads
        ]
        return Apply([*reads, *(lookup(VARIABLES, (name,), at) for name in summary.bound)], ANY, at)

    def _read(self, parsed: ParsedPath, at: At, site: Site, need: Need) -> Expression:
        if parsed.steps[0] != "states":
            return Ref(VARIABLES, parsed, at, need, conventions=_CONVENTIONS)
        part = parsed.steps[1] if len(parsed.steps) > 1 else None
        if not isinstance(part, str):
            return unknown(at, site)
        outcome, home = _OUTCOMES.get(part, (None, ""))
        space = site.data if part == "input" else site.context if part == "context" else None
        if space := space or (outcome if outcome is site.outcome else None):
            ref = Ref(space, parsed.after(2), at, need, conventions=_CONVENTIONS)
            return self.in_context(ref, site) if part == "context" else ref
        if outcome:
            summary, advice = f"`$states.{part}` exists only in {home}", "move it there, or read `$states.input`"
        else:
            summary, advice = f"`$states` has no field {quote(part)}", suggest(part, ["input", "context", *_OUTCOMES])
        if need.on_every_route:
            self.report("unresolved-reference", at.within(*parsed.spans[1]), summary, advice)
        return Known(ANY, at)


def _tested(ref: Ref, operator: str) -> Test:
    """A comparison also fails where there is no value, so its failure never shows that there is one."""
    if operator == "exists":
        return presence_test([], ref)
    is_null = kind_test([], ref, Kind.NULL)
    if operator == "= null":
        return is_null._replace(if_false=(Assume(ref.space, ref.path, is_present=False, ruled_out=Kind.NULL),))
    return Test([], is_null.if_false if operator == "!= null" else presence_test([], ref).if_true)


def _is_expression(text: str) -> bool:
    return len(text) > 3 and text.startswith("{%") and text.endswith("%}")
