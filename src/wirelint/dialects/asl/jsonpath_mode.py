"""The JSONPath query language: paths, and templates whose `.$` keys take them."""

import re
from collections.abc import Mapping
from typing import Any

from wirelint.dialects.asl.comparisons import RuleReader
from wirelint.dialects.asl.data import VARIABLES, Site
from wirelint.dialects.asl.embedding import is_filled_in
from wirelint.dialects.asl.intrinsics import CALL, lower_call
from wirelint.dialects.asl.language import Language, Test, plain_text, unknown
from wirelint.dialects.asl.paths import JsonPath, parse_path
from wirelint.dialects.common.values import Entries, lower_value
from wirelint.model.expressions import (
    REQUIRED,
    TOLERATED,
    Apply,
    Expect,
    Expression,
    Items,
    Known,
    Literal,
    Need,
    Record,
    Ref,
)
from wirelint.model.findings import Fault, Repair
from wirelint.model.paths import PathError
from wirelint.model.shapes import ANY, Kind, Shape
from wirelint.syntax.changes import Replace
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

_SWITCH = 'or set `"QueryLanguage": "JSONata"`'
_FOREIGN_KEYS = {
    "Arguments": f"use `Parameters`, {_SWITCH}",
    "Output": f"use `ResultPath` and `OutputPath`, {_SWITCH}",
    "Items": f"use `ItemsPath`, {_SWITCH}",
    "Condition": f"use `Variable` and a comparison, {_SWITCH}",
}
_PATH_LIKE = re.compile(r"\$\$?(?:\.[^\W\d]|\.?\[)\S*|States\.\w+\(.*\)", re.DOTALL)
_PATH_IN_ADDRESS = re.compile(r"\w+://\S*?[/=](\$\$?\.[^\W\d][\w.]*)")
# A count or a duration is parsed from text too.
_COERCIONS = {Kind.INTEGER: Kind.STRING}


class JsonPathMode(Language):
    name = "JSONPath"
    arguments_key = "Parameters"
    foreign_keys: Mapping[str, str] = _FOREIGN_KEYS

    def path(self, text: str, at: At, site: Site, need: Need = REQUIRED) -> Expression:
        if is_filled_in(text):
            return unknown(at, site)
        path = parse_path(text)
        if isinstance(path, PathError):
            return self.unparsed(path, at, site)
        root, parsed, is_single, reads_more, _ = path
        if not root and parsed.steps[:1] == ("states",):
            advice = f"start the path with `$.` for the input or `$$.` for the context, {_SWITCH}"
            self.report("invalid-path", at.within(*parsed.spans[0]), "`$states` exists only in JSONata", advice)
            return unknown(at, site)
        space = site.data if root == "$" else site.context if root else VARIABLES
        ref = Ref(space, parsed, at, need if is_single else TOLERATED)
        value = self.in_context(ref, site) if root == "$$" else ref
        return Apply([value, unknown(at, site)], ANY, at) if reads_more else value

    def reference(self, at: At) -> JsonPath | None:
        """The path at a place that must name one node. None if it does not, or if a deployment fills it in."""
        if is_filled_in(text := at.value):
            return None
        path = parse_path(text)
        if isinstance(path, PathError):
            self.report("invalid-path", at.within(*path.span), path.summary, path.advice)
            return None
        if path.is_single:
            return path
        span = next(span for step, span in zip(*path.parsed, strict=True) if not isinstance(step, str | int))
        summary = f"{quote(at.key)} must name one place, and this can match several"
        self.report("invalid-path", at.within(*span), summary, "use only names and single indexes")
        return None

    def setting(self, owner: Object, key: str, shape: Shape, site: Site) -> Expression | None:
        twin = key + "Path"
        if twin not in owner:
            if isinstance(owner.get(key), str):
                self.check_static(
                    At(owner, key), f"rename the key to {quote(twin)}", computed_is_error=shape.kinds != Kind.STRING
                )
            return None
        at = At(owner, twin)
        if key in ("Error", "Cause") and CALL.match(at.value):
            value = self._computed(at.value, at, site)
        else:
            value = self.path(at.value, at, site) if self.reference(at) else unknown(at, site)
        return Expect(value, shape, quote(twin), coercions=_COERCIONS)

    def test(self, at: At, site: Site) -> Test:
        return RuleReader(self, site).test(at)

    def template(self, at: At, site: Site) -> Expression:
        return self._value(at.value, at, site)

    def _value(self, value: Any, at: At, site: Site) -> Expression:
        if isinstance(value, str):
            if "$" in value or "%" in value or "(" in value:
                self.check_static(at)
            return plain_text(value, at)
        if isinstance(value, dict):
            return self._record(value, at, site)
        if not isinstance(value, list):
            return Literal(value, at)
        items = Items([self._value(item, At(value, index), site) for index, item in enumerate(value)], at)
        return Apply([items], ANY, at) if self.document.is_torn(value) else items

    def constant(self, at: At) -> Expression:
        """A Pass state's `Result`, in which nothing is evaluated."""

        def lower_text(text: str, place: At) -> Expression:
            self.check_static(place, "use `Parameters` instead of `Result`, with a key that ends in `.$`")
            return plain_text(text, place)

        # Whether a null counts as a result at all is not documented.
        return Known(ANY, at) if at.value is None else lower_value(at, self.document, lower_text)

    def check_static(self, at: At, advice: str = "", *, computed_is_error: bool = False) -> None:
        """Reports text that looks as if it would be evaluated, in a place where it is not."""
        text: str = at.value
        if text.startswith("{%") and text.endswith("%}"):
            rule = "schema-violation" if computed_is_error else "ineffective"
            self.report(rule, at, "JSONata is not evaluated in a JSONPath state", f"use a path, {_SWITCH}")
        elif _PATH_LIKE.fullmatch(text) and not self._is_for_the_service(at):
            repairs = []
            if isinstance(at.key, str) and not advice:
                advice = f"rename the key to {quote(at.key + '.$')}"
                repairs = [Repair("End the key in `.$`", [Replace(at.on_key(), f"{at.key}.$")])]
            advice = advice or "build the array with `States.Array`, under a key that ends in `.$`"
            summary = f"{quote(text)} is taken as plain text here"
            self.faults.append(Fault("ineffective", at, summary, advice, repairs=repairs))
        elif inner := _PATH_IN_ADDRESS.match(text):
            advice = "build the text with `States.Format`, under a key that ends in `.$`"
            self.report("ineffective", at.within(*inner.span(1)), "a path inside text is not filled in", advice)

    def _is_for_the_service(self, at: At) -> bool:
        """SageMaker and EventBridge take paths as text, and evaluate them on data of their own."""
        if at.key in ("InputFilter", "OutputFilter") or (at.key == "InputPath" and {"Arn", "Arn.$"} & {*at.parent}):
            return True
        return bool(self.document.place_of(at.parent).key == "InputPathsMap")

    def _record(self, members: Object, at: At, site: Site) -> Record:
        entries: Entries = {}
        for key, value in members.items():
            if key[-2:] != ".$":
                entries[key] = At(members, key, True), self._value(value, At(members, key), site)
                continue
            name = key[:-2]
            if name in members:
                summary = f"{quote(key)} and {quote(name)} name the same field"
                self.report("duplicate-key", At(members, key, True), summary, "remove or rename one of them")
            entries[name] = At(members, key, True, (0, len(name))), self._computed(value, At(members, key), site)
        return Record(entries, at, self.document.is_torn(members))

    def _computed(self, text: Any, at: At, site: Site) -> Expression:
        """A path or an intrinsic."""
        if isinstance(text, str) and text[:1] == "$":
            return self.path(text, at, site)
        if isinstance(text, str) and CALL.match(text):
            call = lower_call(at, lambda path, place: self.path(path, place, site), self.faults)
            return self.unparsed(call, at, site) if isinstance(call, PathError) else call
        if not isinstance(text, str) or not is_filled_in(text):
            summary = f"{quote(at.key)} takes a path or an intrinsic, since it ends in `.$`"
            self.report("invalid-path", at, summary, "start the value with `$`, or drop `.$` from the key")
        return unknown(at, site)
