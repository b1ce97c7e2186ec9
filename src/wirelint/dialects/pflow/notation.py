"""How pflow writes references, wiring and declarations."""

import re
from collections.abc import Mapping
from typing import Any

from wirelint.catalog.interfaces import Catalog, Interface
from wirelint.dialects.common.notations import EdgeListNotation, raw_of
from wirelint.dialects.common.shared_store import SHARED
from wirelint.dialects.common.values import first_key
from wirelint.dialects.notation import Changes, refuse
from wirelint.dialects.pflow.eras import era_of, params_of
from wirelint.dialects.pflow.interfaces import builtin_entries, interface_of
from wirelint.dialects.pflow.scope import ROOT
from wirelint.model.expressions import Ref
from wirelint.model.findings import Repair
from wirelint.model.paths import Location
from wirelint.model.shapes import Shape, type_name
from wirelint.model.workflow import Node, Workflow
from wirelint.syntax.changes import Put
from wirelint.syntax.document import At, Document
from wirelint.wording import quote

_REFERENCE = re.compile(r"\$\{[^{}]*\}|\$[\w.]+")


class PflowNotation(EdgeListNotation):
    output_field = "`output_mappings`"
    rewiring_caveat = "needs a runtime that applies mappings"
    early_stop_fails = True

    def __init__(self, workflow: Workflow, at: At, document: Document) -> None:
        super().__init__(workflow, workflow.graph.at, document)  # An inline workflow has a root of its own.
        self._era = era_of(self.root)
        if self._era.is_bare:
            self.bare_name = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

    def path_text(self, location: Location, like: Ref | None = None) -> str:
        space, steps = location
        if space not in (ROOT, SHARED) and not space.name:
            refuse("this cannot be read here")
        if self._era.is_bare and not all(isinstance(step, str) for step in steps):
            refuse("`$name` references have no indexes")
        return self.rootless((space.name, *steps) if space.name else steps)

    def repoint(self, node: Node, ref: Ref, location: Location) -> Changes:
        if not ref.is_by_name:
            return super().repoint(node, ref, location)
        if node is self.workflow.graph.end:
            if self._era.is_bare:
                refuse("in this era an output is the store key of its name")
            return [Put(ref.at.value, ("source",), f"${{{self.path_text(location)}}}")]
        if not self._era.is_flat:
            refuse(f"{node.label} reads {quote(ref.path[0])} by that very name")
        name = str(ref.path[0]) if ref.implicit else ref.at.key
        if len(location.path) > 1:
            return self.wire(node, name, location)
        return [Put(self.root, ("mappings", node.id, "input_mappings", name), str(location.path[0]))]

    def wire(self, node: Node, name: str, location: Location) -> Changes:
        if self._era.is_proxy or name not in builtin_entries().get(node.type, {}).get("store_inputs", ()):
            return super().wire(node, name, location)
        return [] if location.path == (name,) else refuse(f"{node.label} reads {quote(name)} by that very name")

    def map_input(self, node: Node, name: str, source: str) -> Changes:
        raw = raw_of(node)
        given = params_of(raw).get(name)
        if given is not None and not (isinstance(given, str) and _REFERENCE.fullmatch(given)):
            refuse(f"{quote(name)} has a value in `params`, which would be lost; remove that first")
        path = source.removeprefix("$").removeprefix(".").removeprefix("{").removesuffix("}")
        # Braces would turn a file of the first era into one of the last.
        text = f"${path}" if self._era.is_bare else f"${{{path}}}"
        return [*self.unset(self.mapping_of(node, "input_mappings"), name), *self.set_literal(node, name, text)]

    def set_literal(self, node: Node, name: str, value: Any) -> Changes:
        return [Put(raw_of(node), (first_key(raw_of(node), "params", "parameters") or "params", name), value)]

    def node_types(self, catalog: Catalog) -> Mapping[str, Interface]:
        return {name: interface_of(name, {}, catalog) or Interface() for name in (*builtin_entries(), *catalog.types)}

    def map_output(self, node: Node, name: str, target: str) -> Changes:
        if not self._era.is_flat:
            return super().map_output(node, name, target)
        return [Put(self.root, ("mappings", node.id, "output_mappings", name), target)]

    def declare_input(self, name: str, shape: Shape) -> tuple[Location, Changes]:
        declared = type_name(shape).replace("integer", "number")
        change = Put(self.root, ("inputs", name), {"type": declared} if declared else {})
        return Location(SHARED if self._era.is_flat else ROOT, (name,)), [change]

    def add_edge(self, source: Node, target: Node, label: str) -> Changes:
        """The start and the end have no names here."""
        if source is self.workflow.graph.start:
            return [Put(self.root, ("start_node",), target.id)]
        return [] if target is self.workflow.graph.end else super().add_edge(source, target, label)

    def separate_outputs(self) -> Repair | None:
        order = {node: position for position, node in enumerate(self.workflow.graph.nodes)}
        if any(order.get(edge.target, len(order)) <= order.get(edge.source, -1) for edge in self.workflow.graph.edges):
            return None  # It may hold a loop, which the later engine does not run.
        change = Put(self.root, ("enable_namespacing",), True)
        return Repair("Give each node its own outputs, with `enable_namespacing`", [change], in_bulk=False)


NOTATION = PflowNotation
