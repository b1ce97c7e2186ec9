"""How a dialect writes things down. Fixes, renames and completion decide what to write, and ask here how."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

from wirelint.catalog.interfaces import Catalog, Interface
from wirelint.model.expressions import ListedRef, Ref
from wirelint.model.findings import Repair
from wirelint.model.operations import Write
from wirelint.model.paths import Location, Path, Selector, Step, spell
from wirelint.model.shapes import Shape
from wirelint.model.workflow import Edge, Node, Workflow
from wirelint.syntax.changes import Change, EditRefusedError, Remove, Replace
from wirelint.syntax.document import At, Document, Object
from wirelint.wording import quote

Changes = list[Change]

_DESCRIPTION_KEYS = ("description", "purpose", "desc", "Comment", "name")


def refuse(reason: str) -> NoReturn:
    raise EditRefusedError(reason)


def _not_bare(name: Step) -> str:
    return f"{quote(name)} cannot stand in a path here; choose a name of letters, digits and `_`"


class Notation:
    """Each dialect has a subclass, `NOTATION` in its `notation.py`. What it does not override, it cannot write.

    No method changes anything: each returns changes, or raises `EditRefusedError`.
    """

    # Where a node's outputs lie within its record.
    outputs_under: Path = ()
    # The field that says where an output goes, for titles.
    output_field = "keys"
    # Why a reader may not follow a moved value at run time. It makes such a fix unsafe.
    rewiring_caveat = ""
    # Whether a run that stops short of the end has failed, so that no caller sees its store.
    early_stop_fails = False
    # The names that can stand after a dot.
    bare_name = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
    # Whether any other name can be written `['a b']`.
    has_brackets = False
    reserved_names: Sequence[str] = ()
    # What else a model must know to name a node.
    naming_rule = ""

    def __init__(self, workflow: Workflow, at: At, document: Document) -> None:
        self.workflow = workflow
        self.root: Object = at.value
        self.document = document

    def field_of(self, write: Write) -> str:
        """What the file calls the place that says where this value goes."""
        return self.output_field

    def path_text(self, location: Location, like: Ref | None = None) -> str:
        """The path alone, as it would stand in the place of `like`. Refuses what cannot be read there."""
        refuse("this cannot be read here")

    def dotted(self, steps: Iterable[Step]) -> str:
        """As in `.a.b[0]`."""
        text = ""
        for step in steps:
            if isinstance(step, int):
                text += spell([step])
            elif isinstance(step, Selector):
                refuse("this path has a filter or a wildcard; edit it by hand")
            elif self.bare_name.fullmatch(step):
                text += f".{step}"
            elif self.has_brackets and not {"'", "\\"} & set(step):
                text += f"['{step}']"
            else:
                refuse(_not_bare(step))
        return text

    def rootless(self, steps: Path) -> str:
        """As in `a.b[0]`."""
        text = self.dotted(steps)
        return text[1:] if text.startswith(".") else refuse(_not_bare(steps[0] if steps else ""))

    def extent(self, ref: Ref) -> At:
        """The place of the whole path, with its root."""
        return ref.at

    def repoint(self, node: Node, ref: Ref, location: Location) -> Changes:
        """Make a reference read another place."""
        return [Replace(self.extent(ref), self.path_text(location, ref))]

    def replace_step(self, node: Node, ref: Ref, position: int, steps: Path) -> Changes:
        """The rest of the path stays as it is written, where the new steps allow."""
        at, (first, *others) = ref.step_at(position), steps
        if position < len(ref.spans) and at.part and at.text == ref.path[position] and isinstance(first, str):
            whole = At(at.parent, at.key, at.is_key).text
            mark = whole[: at.part[0]][-1:]
            if mark in ("'", '"') and whole.startswith(f"{mark}]", at.part[1]):
                if not others and not {mark, "\\"} & set(first):
                    return [Replace(at, first)]
            elif isinstance(ref, ListedRef):
                if not others:
                    return [Replace(at, first)]
            elif self.bare_name.fullmatch(first):
                return [Replace(at, self.rootless(steps))]
            elif mark == "." and self.has_brackets:
                return [Replace(At(at.parent, at.key, at.is_key, (at.part[0] - 1, at.part[1])), self.dotted(steps))]
        return self.repoint(node, ref, Location(ref.space, (*ref.path[:position], *steps, *ref.path[position + 1 :])))

    def wire(self, node: Node, name: str, location: Location) -> Changes:
        """Feed one of a node's inputs."""
        return self.map_input(node, name, self.path_text(location))

    def map_input(self, node: Node, name: str, source: str) -> Changes:
        """`source` is as a user would type it. Whatever fed the input before gives way."""
        refuse("nodes of this dialect have no inputs to map; edit the reference itself")

    def set_literal(self, node: Node, name: str, value: Any) -> Changes:
        """Give one of a node's inputs a fixed value."""
        refuse("nodes of this dialect have no parameters")

    def map_output(self, node: Node, name: str, target: str) -> Changes:
        refuse("each node of this dialect keeps its outputs under its own name, so there is nothing to map")

    def move(self, node: Node, write: Write, path: tuple[str, ...]) -> Changes:
        """Make a write go to another place of its space."""
        if write.name:
            return self.map_output(node, write.name, ".".join(path))
        if write.at is node.at or (write.at.text,) != write.path[-1:]:
            refuse("the file does not choose this name; spell it out first")
        return [Replace(write.at, path[-1])]

    def rename_write(self, node: Node, write: Write, position: int, name: str) -> Changes:
        """Change one name in the path of a write, as part of renaming it everywhere."""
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
        return [Remove(self.body_of(node))]

    def name_node(self, node: Node, name: str) -> Changes:
        """Change a node's own name, and not its uses."""
        return [Replace(node.at, name)]

    def mentions(self, node: Node) -> list[At]:
        """Where the file names a node, other than at the node itself and in reads."""
        return node.mentions

    def possible_mentions(self, at: At) -> list[At]:
        """Where the name defined at a place may stand for a field that the engine names after it."""
        return []

    def body_of(self, node: Node) -> At:
        """The place of the object that defines a node."""
        at = node.at
        return At(at.parent, at.key) if isinstance(at.value, dict | list) else self.document.place_of(at.parent)

    def description(self, node: Node) -> str:
        """What the file says that a node is for."""
        raw = self.body_of(node).value
        texts = (raw.get(key) for key in _DESCRIPTION_KEYS) if isinstance(raw, dict) else ()
        return next((text for text in texts if text and isinstance(text, str)), "")

    def node_types(self, catalog: Catalog) -> Mapping[str, Interface]:
        return catalog.types

    def objection(self, name: str) -> str | None:
        """Why a node or a key cannot have this name. One that a path cannot hold is refused where it is written."""
        if name in self.reserved_names:
            return f"{quote(name)} is reserved"
        return None if name.strip() == name != "" and name.isprintable() else "a name must be one line of visible text"

    def separate_outputs(self) -> Repair | None:
        """Do away with the shared store."""
        return None

    def original_input(self, node: Node, ref: Ref) -> Location | None:
        """Where the engine keeps a copy of what the reference would have read at the start of the run."""
        return None
