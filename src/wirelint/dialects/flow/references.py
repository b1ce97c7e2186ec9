"""flow's JSONPaths, and the same paths in braces inside a parameter."""

import re
from collections.abc import Collection, Mapping

from wirelint.dialects.common.braces import IN_BRACES
from wirelint.dialects.common.jsonpath import parse_jsonpath, parse_rootless
from wirelint.dialects.common.records import NODES
from wirelint.dialects.common.shared_store import SHARED
from wirelint.model.expressions import Apply, Expression, Known, Literal, Need, Ref
from wirelint.model.findings import Fault, Repair
from wirelint.model.paths import ParsedPath, PathError, Selector, Space
from wirelint.model.shapes import ANY, STRING
from wirelint.model.workflow import ImpliedStep
from wirelint.syntax.changes import Replace
from wirelint.syntax.document import At
from wirelint.wording import did_you_mean, nearest, quote

INPUTS = Space("workflow input", supply="declare it under `inputs`")

# `${{ … }}` is GitHub's, and `$${…}` the usual escape.
_BRACES = re.compile(rf"(?<!\$)(?:\$\{{{IN_BRACES}\}}|(?<!\{{)\{{\{{{IN_BRACES}\}}\}})")


class References:
    """Reads the references in one scope. `items` holds the item variables of the scatters around it.

    Unless the document `is_whole`, there may be more names than these.
    """

    def __init__(
        self,
        node_ids: Collection[str],
        items: Mapping[str, Space],
        is_shared: bool,
        is_whole: bool,
        faults: list[Fault],
    ) -> None:
        self._node_ids = node_ids
        self._items = items
        self._is_shared = is_shared
        self._is_whole = is_whole
        self._faults = faults
        self._roots_meant: dict[str, str | None] = {}
        self.made: list[Ref] = []

    def inside(self, name: str, item: Space) -> "References":
        return References(self._node_ids, {**self._items, name: item}, self._is_shared, self._is_whole, self._faults)

    def path(self, at: At, need: Need) -> Expression:
        parsed = parse_jsonpath(at.value, extended=True)
        if isinstance(parsed, PathError):
            self._faults.append(Fault("invalid-path", at.within(*parsed.span), parsed.summary, parsed.advice))
            return Known(ANY, at)
        return self._reference(parsed, at, need)

    def path_or_template(self, at: At, need: Need) -> Expression:
        return self.template(at.value, at, need, ()) if _BRACES.fullmatch(at.value) else self.path(at, need)

    def template(self, text: str, at: At, need: Need, own_inputs: Collection[str] | None) -> Expression:
        """With `own_inputs` unknown, only braces that start with a known name are ours."""
        if "{" not in text:
            return self._plain_text(text, at)
        parts: list[Expression] = []
        # A template with statements, such as a loop, makes names of its own.
        may_be_slip = own_inputs is not None and "{%" not in text and "{{#" not in text
        for match in _BRACES.finditer(text):
            group = match.lastindex or 0
            parsed = parse_rootless(match[group])
            place = at.within(*match.span(group))
            part = (
                self._reference(self._in_full(parsed), place, need)
                if parsed and self._is_ours(parsed, own_inputs or (), may_be_slip)
                else None
            )
            if match[0] == text:
                return part or Known(ANY, at)
            parts += [part] if part else []
        return Apply(parts, STRING, at)

    def is_known(self, name: object) -> bool:
        return name in self._node_ids or name in self._items or name in ("inputs", "shared")

    def _is_ours(self, parsed: ParsedPath, own_inputs: Collection[str], may_be_slip: bool) -> bool:
        first, *rest = parsed.steps
        if first in own_inputs:
            return False
        if first in self._items:
            return True
        if not any(isinstance(step, str) for step in rest):
            return False  # A single word, or a shell's `${list[0]}`.
        return self.is_known(first) or (may_be_slip and Selector.EVERY not in rest)

    def _in_full(self, parsed: ParsedPath) -> ParsedPath:
        """In braces, `outputs.` may be left out."""
        first = parsed.steps[0]
        is_node = first not in self._items and first not in ("inputs", "shared")
        is_short = is_node and parsed.steps[1] not in ("inputs", "outputs")
        return parsed.inserting(1, ImpliedStep("outputs")) if is_short else parsed

    def _plain_text(self, text: str, at: At) -> Expression:
        parsed = parse_rootless(text[2:]) if text.startswith("$.") else None
        if not parsed or not self.is_known(parsed.steps[0]):
            return Literal(text, at)
        advice = "move it to `io_map`, or write it in `${…}` without its `$.`"
        repairs = [Repair("Write it in `${…}`", [Replace(at, f"${{{text[2:]}}}")])]
        summary = "`params` passes this path on as plain text"
        self._faults.append(Fault("ineffective", at, summary, advice, repairs=repairs))
        return Known(ANY, at)

    def _reference(self, parsed: ParsedPath, at: At, need: Need) -> Expression:
        first = parsed.steps[0] if parsed.steps else None
        if first == "shared" and not self._is_shared:
            summary = "there is no shared store with `store: namespaced`"
            advice = "read `$.<node>.outputs.<name>` instead"
            self._faults.append(Fault("unresolved-reference", at.within(*parsed.spans[0]), summary, advice))
            return Known(ANY, at)
        if not isinstance(first, str):  # It may match anything, so it reads everything.
            everything = ParsedPath((), ())
            return Apply([Ref(space, everything, at) for space in (NODES, INPUTS, SHARED)], ANY, at)
        space = self._items.get(first) or {"inputs": INPUTS, "shared": SHARED}.get(first)
        if not space and first not in self._node_ids and self._is_whole and (root := self._root_meant(first)):
            summary = f"there is no node {quote(first)}"
            self._faults.append(Fault("unresolved-reference", at.within(*parsed.spans[0]), summary, did_you_mean(root)))
            return Known(ANY, at)
        reference = Ref(space, parsed.after(1), at, need) if space else Ref(NODES, parsed, at, need)
        self.made.append(reference)
        return reference

    def _root_meant(self, name: str) -> str | None:
        """For a path that begins with no node: what else it may begin with, if that is nearer than any node."""
        roots = ["inputs", *(["shared"] if self._is_shared else []), *self._items]
        if name == "item" and self._items:
            return roots[-1]
        # One slip is often made in every node, and the search goes through all their ids.
        if name not in self._roots_meant:
            meant = nearest(name, roots)
            self._roots_meant[name] = meant if meant and nearest(name, [*self._node_ids, meant]) == meant else None
        return self._roots_meant[name]
