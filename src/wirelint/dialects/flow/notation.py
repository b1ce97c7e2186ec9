"""How flow writes references, wiring and declarations."""

import re
from collections.abc import Sequence
from typing import Any

from wirelint.catalog.declarations import is_whole_schema, mentions_in, output_declarations
from wirelint.dialects.common.notations import EdgeListNotation, raw_of
from wirelint.dialects.common.records import NODES
from wirelint.dialects.common.shared_store import SHARED
from wirelint.dialects.flow.keys import RESERVED_IDS
from wirelint.dialects.flow.references import INPUTS
from wirelint.dialects.flow.scatter import scatter_of
from wirelint.dialects.notation import Changes, refuse
from wirelint.model.expressions import Ref
from wirelint.model.findings import Repair
from wirelint.model.paths import Location
from wirelint.model.shapes import Shape, type_name
from wirelint.model.workflow import Node
from wirelint.syntax.changes import Append, Put
from wirelint.syntax.document import At
from wirelint.wording import quote

_ROOTS = {INPUTS: "inputs", SHARED: "shared"}


class FlowNotation(EdgeListNotation):
    outputs_under = ("outputs",)
    output_field = "`output_mappings`"
    bare_name = re.compile(r"[^\W\d][\w-]*")
    has_brackets = True
    reserved_names = RESERVED_IDS

    @property
    def _is_shared(self) -> bool:
        return self.root.get("store") != "namespaced"

    def path_text(self, location: Location, like: Ref | None = None) -> str:
        space, steps = location
        if space is not NODES:
            root = _ROOTS.get(space) or space.name
            if not root or (space is SHARED and not self._is_shared):
                refuse("this cannot be read here")
            steps = (root, *steps)
        if like is None or not like.at.part:
            return "$" + self.dotted(steps)
        # In braces `outputs.` may be left out, and is, unless the path that stands there spells it.
        if space is NODES and steps[1:2] == ("outputs",) and ".outputs" not in like.at.text:
            steps = steps if steps[2:3] in ((), ("inputs",), ("outputs",)) else (steps[0], *steps[2:])
        return self.rootless(steps)

    def repoint(self, node: Node, ref: Ref, location: Location) -> Changes:
        if not ref.is_by_name:
            return super().repoint(node, ref, location)
        name = str(ref.path[0]) if ref.implicit else ref.at.key
        if location.space is SHARED and len(location.path) == 1:
            return self._put_mapping(node, "input_mappings", name, str(location.path[0]))
        return self.wire(node, name, location)

    def map_input(self, node: Node, name: str, source: str) -> Changes:
        """A single name is an item variable or a key of the shared store, and anything else a path."""
        path = source if source.startswith("$") else f"$.{source}"
        if node is self.workflow.graph.end:
            return [Put(self.root, ("outputs", name), path)]
        raw = raw_of(node)
        if scatter_of(raw):
            refuse("a scatter has no inputs of its own; map one of its steps, or edit `scatter.input`")
        if name in (raw.get("params") or {}):
            refuse(f"{quote(name)} has a value in `params`, which would win; remove that first")
        if self._is_shared and self.bare_name.fullmatch(source) and not self._is_item(source, node):
            return [*self.unset(raw.get("io_map"), name), *self._put_mapping(node, "input_mappings", name, source)]
        return [*self.unset(self.mapping_of(node, "input_mappings"), name), Put(raw, ("io_map", name), path)]

    def _is_item(self, name: str, node: Node) -> bool:
        """Whether it is the item variable of a scatter around the node."""
        around = {id(each) for each in self.document.enclosing(raw_of(node))}
        scatters = (scatter_of(raw_of(each)) for each in self.workflow.nodes() if id(each.at.parent) in around)
        return any(scatter and scatter.item_name == name for scatter in scatters)

    def set_literal(self, node: Node, name: str, value: Any) -> Changes:
        return [Put(raw_of(node), ("params", name), value)]

    def map_output(self, node: Node, name: str, target: str) -> Changes:
        if not self._is_shared:
            refuse("with `store: namespaced` each node keeps its own outputs, so there is nothing to map")
        key = target.removeprefix("$.shared.")
        if key.startswith("$"):
            refuse(f"an output goes to a key of the shared store, and {quote(target)} is a path; give the key alone")
        return self._put_mapping(node, "output_mappings", name, key)

    def _put_mapping(self, node: Node, key: str, name: str, store_key: str) -> Changes:
        """Beside the node's other mappings, or else where the file keeps them."""
        raw, at_root = raw_of(node), self.root.get("mappings") or {}
        is_on_node = key in raw or not at_root or (node.id not in at_root and any("_mappings" in each for each in raw))
        return [Put(raw, (key, name), store_key) if is_on_node else Put(at_root, (node.id, key, name), store_key)]

    def add_edge(self, source: Node, target: Node, label: str) -> Changes:
        """A file that does not name `END` ends wherever no edge leads on, and must not name `START` alone."""
        graph = self.workflow.graph
        if not self.root.get("edges"):
            refuse("without `edges`, the nodes run in written order")
        if not graph.start.mentions and not graph.end.mentions and (source is graph.start or target is graph.end):
            return [] if target is graph.end else refuse("this workflow starts at one node; add the edge by hand")
        return super().add_edge(source, target, label)

    def declare_input(self, name: str, shape: Shape) -> tuple[Location, Changes]:
        inputs, declared = self.root.get("inputs"), type_name(shape)
        if is_whole_schema(inputs):
            changes: Changes = [Put(inputs, ("properties", name), {"type": declared} if declared else {})]
        elif isinstance(inputs, list):
            changes = [Append(self.root, ("inputs",), name)]
        else:
            changes = [Put(self.root, ("inputs", name), declared or "any")]
        return Location(INPUTS, (name,)), changes

    def key_mentions(self, location: Location) -> list[At]:
        is_input = location.space is INPUTS and len(location.path) == 1
        return mentions_in(self.root.get("inputs") or [], str(location.path[0])) if is_input else []

    def declare_outputs(self, node: Node, names: Sequence[str]) -> Changes:
        return [Put(raw_of(node), ("outputs",), list(names))]

    def output_mentions(self, node: Node, name: str) -> list[At]:
        raw = raw_of(node)
        scatter = scatter_of(raw)
        places = [scatter.output_at] if scatter and scatter.output_at and scatter.output_name == name else []
        places += [at for declaration in output_declarations(raw) for at in mentions_in(declaration, name)]
        mapping = self.mapping_of(node, "output_mappings")
        return [*places, At(mapping, name, True)] if places and name in mapping else places

    def separate_outputs(self) -> Repair | None:
        change = Put(self.root, ("store",), "namespaced")
        return Repair("Give each node its own outputs, with `store: namespaced`", [change], in_bulk=False)


NOTATION = FlowNotation
