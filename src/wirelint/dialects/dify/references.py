"""Dify's references: the selector `[node, output, …]`, and `{{#node.output#}}` in text."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from wirelint.dialects.dify.fields import places
from wirelint.dialects.dify.steps import ENTRIES, Step
from wirelint.dialects.dify.variables import LOOP_VARIABLES, NODES
from wirelint.model.expressions import TOLERATED, Apply, Expression, Known, ListedRef, Need, Ref
from wirelint.model.findings import Fault
from wirelint.model.paths import ParsedPath, Space
from wirelint.model.shapes import ANY
from wirelint.syntax.document import OPAQUE, At, Object
from wirelint.wording import quote

# What a reader does when its variable is missing. Whoever reads it, one that can never be there is an error.
FAILS = Need("error", "error", "warning")
GOES_WRONG = Need("error", "warning", "warning")
GETS_NULL = Need("error", "hint", "hint")

_TEMPLATE = re.compile(r"\{\{#([A-Za-z0-9_]{1,50}(?:\.[A-Za-z_][A-Za-z0-9_]{0,29}){1,10})#\}\}")
# Also what was meant as a reference: with spaces, a lost `#`, or a name that the engine does not match.
_ATTEMPT = re.compile(r"\{\{ {0,4}(#?) {0,4}([^\s.#{}]{1,100})\.[^\n#{}]{1,400}(#?) {0,4}\}\}")
_SEGMENT = re.compile(r"[^.]+")
# Makes a read of some of the steps of a written path.
_Part = Callable[[Space, slice, Need], Ref]


class Names(NamedTuple):
    """All that a reference can begin with."""

    steps: Mapping[str, Step]
    pseudo_nodes: Mapping[str, Space]


class References:
    """Lowers the references of one step."""

    def __init__(self, step: Step, names: Names, faults: list[Fault], *, inside: bool = False) -> None:
        """A container reads some of its fields from `inside` its own body."""
        self._step = step
        self._names = names
        self._faults = faults
        self.loops = {
            each.node.id: each for each in step.outwards() if each.type == "loop" and (inside or each is not step)
        }

    def report(self, fault: Fault) -> None:
        if not self._step.is_doubtful:
            self._faults.append(fault)

    def selectors(self, owner: Object, path: str, need: Need) -> list[Expression]:
        return [self.selector(at, need) for at in places(owner, path, list)]

    def templates(self, owner: Object, path: str, need: Need = GOES_WRONG) -> list[Expression]:
        return [read for at in places(owner, path, str) for read in self.template(at, need)]

    def required(self, owner: Object, key: str) -> Expression:
        """A selector without which the node fails."""
        at = At(owner, key) if key in owner else self._step.node.at
        if isinstance(owner.get(key), list) and any(owner[key]):
            return self.selector(at, FAILS)
        summary = f"{self._step.node.label} has no variable in {quote(key)}"
        self.report(Fault("missing-input", at, summary, "select one, as `[<node id>, <output>]`"))
        return Known(ANY, at)

    def selector(self, at: At, need: Need) -> Expression:
        items = at.value
        if not any(items) or not all(isinstance(item, str) and item != OPAQUE for item in items):
            return Known(ANY, at)
        if len(items) < 2:
            advice = "write `[<node id>, <output>]`, with one item for each part"
            self.report(Fault("invalid-path", at, "this selector stops before it names a variable", advice))
            return Known(ANY, at)
        return self._read(items, _of_selector(at), need)

    def template(self, at: At, need: Need = GOES_WRONG) -> list[Expression]:
        reads = []
        for attempt in _ATTEMPT.finditer(at.value):
            whole = at.within(*attempt.span())
            if match := _TEMPLATE.fullmatch(attempt[0]):
                reads.append(
                    self._read(match[1].split("."), _of_template(match[1], whole.within(*match.span(1))), need)
                )
            elif (attempt[1] or attempt[3]) and self._is_known(attempt[2]):
                advice = "write `{{#id.name#}}` without spaces, in ASCII letters, digits and `_`;"
                advice += " a name has at most 30 of them, and no digit first"
                self.report(Fault("ineffective", whole, f"{quote(attempt[0])} stays in the text as it is", advice))
        return reads

    def type_of(self, node_id: str) -> str | None:
        return self._names.steps[node_id].type if node_id in self._names.steps else None

    def _is_known(self, name: str) -> bool:
        return name in self._names.steps or name in self._names.pseudo_nodes

    def _read(self, path: Sequence[str], part: _Part, need: Need) -> Expression:
        need = TOLERATED if self._step.is_doubtful else need
        if space := self._names.pseudo_nodes.get(path[0]):
            return part(space, slice(1, None), need)
        source = self._names.steps.get(path[0])
        if not source or source.type not in ENTRIES or path[1].partition(".")[0] != "sys":
            return part(LOOP_VARIABLES if path[0] in self.loops else NODES, slice(None), need)
        # A start node or a trigger repeats the system variables, under names such as `sys.query`.
        system, start = self._names.pseudo_nodes["sys"], part(NODES, slice(1), need)
        if path[1] == "sys":
            return Apply([start, part(system, slice(2, None), need)], lambda _, shape: shape, start.at)
        name_at = part(NODES, slice(1, 2), need).step_at(0)
        variable = Ref(system, ParsedPath((path[1][len("sys.") :],), ((len("sys."), len(path[1])),)), name_at, need)
        return Apply([start, variable], lambda _, shape: shape if len(path) == 2 else ANY, start.at)


def _of_selector(at: At) -> _Part:
    names = [At(at.value, index) for index in range(len(at.value))]
    return lambda space, steps, need: ListedRef(space, names[steps], at, need)


def _of_template(dotted: str, at: At) -> _Part:
    names, spans = tuple(dotted.split(".")), tuple(each.span() for each in _SEGMENT.finditer(dotted))
    return lambda space, steps, need: Ref(space, ParsedPath(names[steps], spans[steps]), at, need)
