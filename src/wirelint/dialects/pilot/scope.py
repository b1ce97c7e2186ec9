"""What the first name of a PILOT reference means."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from wirelint.dialects.pilot.paths import ExactKey
from wirelint.model.expressions import TOLERATED, Apply, Expression, Known, Need, Ref, lookup
from wirelint.model.findings import Fault, Repair, Severity
from wirelint.model.paths import ParsedPath, Sharing, Space, Step
from wirelint.model.shapes import ANY
from wirelint.model.workflow import ImpliedStep
from wirelint.syntax.changes import Replace
from wirelint.syntax.document import At, Document
from wirelint.wording import quote

STEPS = Space("step", supply="add a step with that `id`")
VARIABLES = Space("variable", Sharing.REUSED, "name an earlier step's result with `output_variable`")
INPUTS = Space("workflow input", supply="declare it under `required_inputs`")
# Holds `item` while a transform goes through its input.
ITEM = Space("item")

# The engine carries on without the value, or may find it by a guess of its own.
DOUBTED = Need("warning", None, None)

_ENVELOPE_KEYS = ("data", "metadata", "stepId", "plugin", "action")
_ITERATION = re.compile(r"(.+)_iteration\d+")


class Scope:
    """The names of one workflow. Steps are lowered in written order, and `bound` follows them."""

    def __init__(self, document: Document, ids: set[str], variables: set[str], *, is_whole: bool) -> None:
        self.document = document
        self.faults: list[Fault] = []
        self.ids = ids
        # Every name that some step binds, anywhere.
        self.variables = variables
        # False when some name may be unseen.
        self.is_whole = is_whole
        self.bound: dict[str, None] = {}
        self.loop_ids: set[str] = set()
        # The item variable of the nearest scatter or loop.
        self.item_name = ""
        self.in_transform = False
        # For a name that today's engine does not bind, the fault to report once something reads it.
        self.if_read: dict[str, Fault] = {}
        # The names in an `output_variable` that the engine ignores, with the kind of step that has it.
        self.never_bound: dict[str, tuple[At, str]] = {}
        # The names that a misspelt key would have bound, with the position of its fault.
        self.misspelt: dict[str, int] = {}
        # The steps and variables that some step tests.
        self.tested: set[Step] = set()
        self._alike: dict[tuple[str, str], list[Fault]] = {}

    def report(self, rule: str, at: At, summary: str, advice: str, severity: Severity | None = None) -> None:
        self.faults.append(Fault(rule, at, summary, advice, severity))

    def report_once(self, fault: Fault) -> None:
        """One cause that shows in several places is one finding, which links the others."""
        self._alike.setdefault((fault.rule, fault.summary), []).append(fault)

    def all_faults(self) -> list[Fault]:
        return [*self.faults, *map(_as_one, self._alike.values())]

    def bind(self, variable: str) -> None:
        self.bound.setdefault(variable)

    @contextmanager
    def private(self, item_name: str) -> Iterator[None]:
        """A body, whose variables end with it."""
        outer, size, self.item_name = self.item_name, len(self.bound), item_name
        yield
        self.item_name = outer
        while len(self.bound) > size:
            self.bound.popitem()

    @contextmanager
    def transforming(self) -> Iterator[None]:
        self.in_transform = True
        yield
        self.in_transform = False

    def knows(self, name: object) -> bool:
        """Whether a word without braces is likely meant as the start of a reference."""
        is_step = name in self.ids and str(name).startswith("step")
        return is_step or name in self.variables or name in ("input", "inputs") or self._is_item(name)

    def resolve(self, parsed: ParsedPath, at: At, need: Need, *, in_braces: bool = False) -> Expression:
        """What is in braces is resolved before a transform has an item."""
        root = str(parsed.steps[0])
        if (negative := _negative_index(parsed)) and need.on_every_route:
            summary, advice = "the engine does not count from the end", "sort the other way round, and take `[0]`"
            self.report("unresolved-reference", at.within(*negative), summary, advice, need.on_every_route)
        if self._is_item(root) and not in_braces:
            return Ref(ITEM, parsed._replace(steps=("item", *parsed.steps[1:])), at, need)
        if root in self.bound:
            return self._variable(parsed, at, need)
        if root in self.misspelt and root not in self.ids:
            if need.on_every_route == "error":
                self.faults[self.misspelt[root]] = self.faults[self.misspelt[root]]._replace(severity="error")
            return Apply([lookup(STEPS, (), at)], ANY, at)  # The result that was meant is not unused.
        if root.startswith("step") and (root in self.ids or root not in self.variables):
            return self._step(parsed, at, need)
        if root in ("input", "inputs", "config") and (root != "config" or root not in self.variables):
            if root == "config":
                summary = "`config` is the older name for the run's inputs, and works only after the repair pass"
                place = at.within(*parsed.spans[0])
                repairs = [Repair("Write `input`", [Replace(place, "input")], safe=True)] if place.text == root else []
                self.report_once(
                    Fault("outdated-form", place, summary, "write `input` instead", "warning", (), repairs)
                )
            return Ref(INPUTS, parsed.after(1), at, need)
        return self._variable(parsed.after(1) if root == "var" else parsed, at, need)

    def _is_item(self, name: object) -> bool:
        return self.in_transform and (name == "item" or (name == "current" and name not in self.bound))

    def _step(self, parsed: ParsedPath, at: At, need: Need) -> Ref:
        iteration = _ITERATION.fullmatch(str(parsed.steps[0]))
        if iteration and iteration[1] in self.loop_ids:
            start = parsed.spans[0][0]
            parsed = ParsedPath(
                (iteration[1], *parsed.steps[1:]), ((start, start + iteration.end(1)), *parsed.spans[1:])
            )
        if len(parsed.steps) > 1 and parsed.steps[1] not in _ENVELOPE_KEYS:
            parsed = parsed.inserting(1, ImpliedStep("data"))
        return self._named(STEPS, parsed, at, need)

    def _variable(self, parsed: ParsedPath, at: At, need: Need) -> Expression:
        name = parsed.steps[0] if parsed.steps else None
        if not isinstance(name, str):
            return Ref(VARIABLES, ParsedPath((), ()), at, need) if name is None else Known(ANY, at)
        if fault := self.if_read.pop(name, None):
            self.faults.append(fault)
        is_early_item = name == "item" and self.in_transform and name not in self.bound
        if not is_early_item and (name in self.variables or (name not in self.ids and name not in self.never_bound)):
            return self._named(VARIABLES, parsed, at, need)
        if need.on_every_route and self.is_whole:
            self.report_once(self._unreadable(name, at.within(*parsed.spans[0]), need.on_every_route))
        return self._step(parsed, at, TOLERATED) if name in self.ids else Known(ANY, at)

    def _unreadable(self, name: str, at: At, severity: Severity) -> Fault:
        if name == "item" and self.in_transform:
            summary = "`{{item}}` is resolved before the transform has an item"
            return Fault("unresolved-reference", at, summary, "drop the braces, as in `item.name`", severity)
        if name in self.never_bound:
            place, owner = self.never_bound[name]
            summary = f"{quote(name)} is never bound, because {owner} ignores `output_variable`"
            advice = "read that step by its `id` instead"
            return Fault("unresolved-reference", at, summary, advice, severity, ((place, "named here"),))
        summary = f"the step {quote(name)} cannot be read, because its id does not start with `step`"
        advice = f"rename it to {quote(f'step_{name}')}, or give it an `output_variable` and read that"
        return Fault("unresolved-reference", at, summary, advice, severity)

    def _named(self, space: Space, parsed: ParsedPath, at: At, need: Need) -> Ref:
        return Ref(space, parsed._replace(steps=(ExactKey(parsed.steps[0]), *parsed.steps[1:])), at, need)


def _as_one(faults: list[Fault]) -> Fault:
    """Its repair mends every place."""
    first, repairs = faults[0], [repair for fault in faults for repair in fault.repairs]
    if repairs:
        changes = [change for repair in repairs for change in repair.changes]
        repairs = [Repair(repairs[0].title, changes, all(repair.safe for repair in repairs))]
    return first._replace(related=(*first.related, *((each.at, "here too") for each in faults[1:])), repairs=repairs)


def _negative_index(parsed: ParsedPath) -> tuple[int, int] | None:
    return next((span for step, span in zip(*parsed, strict=True) if isinstance(step, int) and step < 0), None)
