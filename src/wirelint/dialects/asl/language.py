"""What the two query languages have in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from wirelint.dialects.asl.data import ITEM_CONTEXT, VARIABLES, Site
from wirelint.dialects.asl.embedding import is_filled_in
from wirelint.model.expressions import Apply, Expression, Known, Literal, Ref, lookup
from wirelint.model.findings import Fault, Severity
from wirelint.model.operations import Assume, Operation
from wirelint.model.paths import PathError
from wirelint.model.shapes import ANY, Kind, Shape
from wirelint.syntax.document import At, Document, Object
from wirelint.wording import quote


class Test(NamedTuple):
    """A Choice rule: what it reads, and what is proved when it matches and when it does not."""

    reads: list[Operation]
    if_true: tuple[Assume, ...] = ()
    if_false: tuple[Assume, ...] = ()

    def negated(self) -> "Test":
        return Test(self.reads, self.if_false, self.if_true)


def presence_test(reads: list[Operation], ref: Ref) -> Test:
    return Test(reads, (Assume(ref.space, ref.path),), (Assume(ref.space, ref.path, is_present=False),))


def kind_test(reads: list[Operation], ref: Ref, kinds: int) -> Test:
    place = ref.space, ref.path
    return Test(reads, (Assume(*place, ruled_out=Kind.ANY & ~kinds),), (Assume(*place, ruled_out=kinds),))


def all_of(tests: list[Test], reads: list[Operation]) -> Test:
    """It fails through any one operand, so only what every failure proves is proved."""
    failures = [each for each in tests[0].if_false if all(each in test.if_false for test in tests)] if tests else []
    return Test(reads, tuple(each for test in tests for each in test.if_true), tuple(failures))


def any_of(tests: list[Test], reads: list[Operation]) -> Test:
    return all_of([test.negated() for test in tests], reads).negated()


class Language(ABC):
    name: str
    # The key of what a state passes to its work.
    arguments_key: str
    # The other language's keys, each with what to use instead.
    foreign_keys: Mapping[str, str]

    def __init__(self, document: Document, faults: list[Fault]) -> None:
        self.document = document
        self.faults = faults

    @abstractmethod
    def template(self, at: At, site: Site) -> Expression:
        """A JSON value with expressions at any depth."""

    @abstractmethod
    def setting(self, owner: Object, key: str, shape: Shape, site: Site) -> Expression | None:
        """A field such as `Seconds`, if it is computed: by its `…Path` twin, or by an expression."""

    @abstractmethod
    def test(self, at: At, site: Site) -> Test:
        """A top-level Choice rule."""

    def rejects(self, owner: Object) -> bool:
        """Whether the object has keys of the other language, which are reported."""
        if self.foreign_keys.keys().isdisjoint(owner):
            return False
        key = next(key for key in owner if key in self.foreign_keys)
        summary = f"{quote(key)} does not exist in a {self.name} state"
        self.report("schema-violation", At(owner, key, True), summary, self.foreign_keys[key])
        return True

    def report(self, rule: str, at: At, summary: str, advice: str, severity: Severity | None = None) -> None:
        self.faults.append(Fault(rule, at, summary, advice, severity))

    def unparsed(self, error: PathError, at: At, site: Site) -> Expression:
        self.report("invalid-path", at.within(*error.span), error.summary, error.advice)
        return unknown(at, site)

    def in_context(self, ref: Ref, site: Site) -> Expression:
        """Some parts of the context object exist only in some places."""
        part, is_needed = ref.path[:1], ref.need.on_every_route
        if part == ("Map",) and site.context is not ITEM_CONTEXT:
            if is_needed:
                summary = "the context has `Map` only in the `ItemSelector` of a Map"
                advice = "pass the item on in `ItemSelector`, and read it from the input"
                self.report("unresolved-reference", ref.step_at(0), summary, advice, is_needed)
            return Known(ANY, ref.at)
        if part == ("Task",) and is_needed and not site.has_token:
            summary = "the context has `Task` only in a task that waits for a token"
            advice = "read it in a task whose `Resource` ends in `.waitForTaskToken` or `.sync`"
            self.report("unresolved-reference", ref.step_at(0), summary, advice, "warning")
        return ref


def unknown(at: At, site: Site) -> Expression:
    """A value that may come from anything in reach."""
    return Apply([lookup(site.data, (), at), lookup(VARIABLES, (), at)], ANY, at)


def plain_text(text: str, at: At) -> Expression:
    return Known(ANY, at) if is_filled_in(text) else Literal(text, at)
