"""What the first name of a pflow reference means."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from wirelint.dialects.common.shared_store import SHARED
from wirelint.dialects.pflow.eras import Era
from wirelint.model.expressions import Expression, Known, Need, Ref
from wirelint.model.findings import Fault
from wirelint.model.paths import ParsedPath, Space
from wirelint.model.shapes import ANY
from wirelint.syntax.document import At
from wirelint.wording import nearest, quote

# With namespacing, the inputs and the nodes' records share the root of the store.
ROOT = Space("node or input", supply="declare it under `inputs`")
_UNDECLARED = Need("warning", "warning", None)


class Scope(NamedTuple):
    """`keys` holds all that a flat store ever holds, and `bound` the names that a batch adds."""

    era: Era
    inputs: Collection[str]
    node_ids: Collection[str]
    keys: Collection[str]
    is_permissive: bool
    faults: list[Fault]
    bound: Mapping[str, Space] = {}

    @property
    def space(self) -> Space:
        return SHARED if self.era.is_flat else ROOT

    def resolve(self, parsed: ParsedPath, at: At, need: Need) -> Expression:
        first = str(parsed.steps[0])
        if self.is_permissive and need.on_every_route:
            need = need._replace(on_every_route="warning")
        if first in self.bound and first not in self.inputs:
            return Ref(self.bound[first], parsed.after(1), at, need)
        if self.era.is_bare and not self.era.is_flat:
            return Known(ANY, at)  # A spelling that lasted three days.
        if self.era.is_proxy and first not in self.keys and not nearest(first, self.keys, strict=True):
            # Any command-line parameter was in scope, declared or not.
            if not self.inputs or not need.on_every_route:
                return Known(ANY, at)
            need = _UNDECLARED
        if not self.era.is_flat and first in self.node_ids:
            if first in self.inputs:
                return Known(ANY, at)  # The clash is the finding.
            if len(parsed.steps) == 1:
                summary = f"{quote(first)} is a node, not a value"
                self.faults.append(
                    Fault("unresolved-reference", at, summary, f"name an output, as in {quote(first + '.<key>')}")
                )
                return Known(ANY, at)
        return Ref(self.space, parsed, at, need)
