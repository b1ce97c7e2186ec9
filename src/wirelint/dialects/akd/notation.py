"""How akd writes references and wiring."""

import re
from typing import Any

from wirelint.dialects.akd.literals import read_literals
from wirelint.dialects.common.notations import EdgeListNotation, raw_of
from wirelint.dialects.notation import Changes, refuse
from wirelint.model.expressions import Ref
from wirelint.model.paths import Location
from wirelint.model.workflow import Node
from wirelint.syntax.changes import Append, Put
from wirelint.wording import quote


class AkdNotation(EdgeListNotation):
    outputs_under = ("outputs",)
    edge_ends = ("from_node", "to_node")
    bare_name = re.compile(r"(?!where(?:not)?$)[A-Za-z_][A-Za-z0-9_-]*")
    has_brackets = True
    reserved_names = ("START", "END", "current")

    def path_text(self, location: Location, like: Ref | None = None) -> str:
        return "$" + self.dotted(location.path)

    def map_input(self, node: Node, name: str, source: str) -> Changes:
        raw = raw_of(node)
        if name in read_literals(raw, None, self.document, [])[0]:
            refuse(f"{quote(name)} has a value in `input.fields`, which would win; remove that first")
        return [Put(raw, ("io_map", name), source if source.startswith("$") else f"$.{source}")]

    def set_literal(self, node: Node, name: str, value: Any) -> Changes:
        return [Append(raw_of(node), ("input", "fields"), {name: value})]


NOTATION = AkdNotation
