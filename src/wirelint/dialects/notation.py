"""How a dialect writes things down. Fixes, renames and completion decide what to write, and ask here how."""

import re
from collections.abc import Iterable, Sequence
from typing import NoReturn

from wirelint.model.expressions import Ref
from wirelint.model.findings import Repair
from wirelint.model.operations import Write
from wirelint.model.paths import Location, Path, Selector, Step, spell
from wirelint.model.shapes import Shape
from wirelint.model.workflow import Edge, Node, Workflow
from wirelint.syntax.changes import Change, EditRefusedError, Remove, Replace
from wirelint.syntax.document import At, Document, Object
from wirelint.wording import quote

Changes = list[Change]


def refuse(reason: str) -> NoReturn:
    raise EditRefusedError(reason)


class Notation:
    """Each dialect has a subclass, `NOTATION` in its `notation.py`. What it does not override, it cannot write.

    No method changes anything: each returns changes, or raises `EditRefusedError`.
    """

    # Where a node's outputs lie within its record.
    outputs_under: Path = ()
    # The field that says where an output goes, for titles.
    output_field = "a key"
    # Why a reader may not follow a moved value at run time. It makes such a fix unsafe.
    rewiring_caveat = ""
    # Whether a run that stops short of the end has failed, so that no caller sees its store.
    early_stop_fails = False
    # The names that can stand after a dot.
    bare_name = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
    reserved_names: Sequence[str] = ()

    def __init__(self, workflow: Workflow, at: At, document: Document) -> None:
        self.workflow = workflow
        self.root: Object = at.value
        self.document = document

    def path_text(self, location: Location, like: Ref | None = None) -> str:
        """The path alone, as it would stand in the place of `like`. Refuses what cannot be read there."""
        refuse("this cannot be read here")

    def dotted(self, steps: Iterable[Step], *, has_brackets: bool = False) -> str:
        """As in `.a.b[0]`. `has_brackets` says that an odd name can be written `['a b']`."""
        text = ""
        for step in steps:
            if isinstance(step, int):
                text += spell([step])
            elif isinstance(step, Selector):
                refuse("this path has a filter or a wildcard; edit it by hand")
            elif self.bare_name.fullmatch(step):
                text += f".{step}"
            elif has_brackets and not {"'", "\\"} & set(step):
                text += f"['{step}']"
            else:
                refuse(f"{quote(step)} cannot stand in a path here; choose a name of letters, digits and `_`")
        return text

    def repoint(self, node: Node, ref: Ref, location: Location) -> Changes:
        """Make a reference read another place."""
        return [Replace(ref.at, self.path_text(location, ref))]

    def replace_step(self, node: Node, ref: Ref, position: int, steps: Path) -> Changes:
        """The rest of the path stays as it is written, where the new steps allow."""
        at, (first, *others) = ref.step_at(position), steps
        if position < len(ref.spans) and at.part and at.text == ref.path[position] and isinstance(first, str):
            whole = At(at.parent, at.key, at.is_key).text
            mark = whole[: at.part[0]][-1:]
            if mark in ("'", '"') and whole.startswith(f"{mark}]", at.part[1]):
                if not others and not {mark, "\\"} & set(first):
                    return [Replace(at, first)]
            elif all(isinstance(step, int) or self.bare_name.fullmatch(str(step)) for step in steps):
                return [Replace(at, self.dotted(steps)[1:])]
        return self.repoint(node, ref, Location(ref.space, (*ref.path[:position], *steps, *ref.path[position + 1 :])))

    def wire(self, node: Node, name: str, location: Location) -> Changes:
        """Feed one of a node's inputs."""
        return self.map_input(node, name, self.path_text(location))

    def map_input(self, node: Node, name: str, source: str) -> Changes:
        """`source` is as a user would type it. Whatever fed the input before gives way."""
        refuse("nodes of this dialect have no inputs to map; edit the reference itself")

    def map_output(self, node: Node, name: str, target: str) -> Changes:
        refuse("each node of this dialect keeps its outputs under its own name, so there is nothing to map")

    def move(self, node: Node, write: Write, path: tuple[str, ...]) -> Changes:
        """Make a write go to another place of its space."""
        if not write.name:
            refuse("this write has no place to name another key")
        return self.map_output(node, write.name, ".".join(path))

    def rename_write(self, node: Node, write: Write, position: int, name: str) -> Changes:
        """Change one name in the path of a write, as part of renaming it everywhere."""
        if node is self.workflow.graph.start:
            return [Replace(write.at, name)]
        return self.move(node, write, (*write.path[:position], name, *write.path[position + 1 :]))

    def key_mentions(self, location: Location) -> list[At]:
        """Where the file declares a key, apart from its writes."""
        return []

    def declare_input(self, name: str, shape: Shape) -> tuple[Location, Changes]:
        refuse("this dialect has no workflow inputs")

    def declare_outputs(self, node: Node, names: Sequence[str]) -> Changes:
        refuse("a node of this dialect cannot declare its outputs; describe its type in a catalog")

    def output_mentions(self, node: Node, name: str) -> list[At]:
        """Where the file declares an output, and then where else it names it, other than in reads."""
        return []

    def add_edge(self, source: Node, target: Node, label: str) -> Changes:
        refuse("this dialect has no edges")

    def redirect(self, edge: Edge, target: Node) -> Changes:
        if edge.at is None:
            return self.add_edge(edge.source, target, edge.label)
        return [Replace(edge.at, target.id)]

    def remove_node(self, node: Node) -> Changes:
        """With the edges that leave it."""
        return [Remove(node.at if node.at.is_key else self.document.place_of(node.at.parent))]

    def name_node(self, node: Node, name: str) -> Changes:
        """Change a node's own name, and not its uses."""
        return [Replace(node.at, name)]

    def mentions(self, node: Node) -> list[At]:
        """Where the file names a node, other than at the node itself and in reads."""
        return node.mentions

    def objection(self, name: str, *, is_node: bool) -> str | None:
        """Why a node or a key cannot have this name."""
        if name in self.reserved_names:
            return f"{quote(name)} is reserved"
        if not self.bare_name.fullmatch(name):
            return f"{quote(name)} cannot stand in a path: use letters, digits and `_`"
        return None

    def separate_outputs(self) -> Repair | None:
        """Do away with the shared store."""
        return None

    def surviving_copies(self, ref: Ref) -> list[Location]:
        """Where else a value that was overwritten may still be read."""
        return []
