"""How Dify writes selectors, templates and edges."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from wirelint.dialects.common.notations import EdgeListNotation
from wirelint.dialects.dify.fields import objects, places, strings_within
from wirelint.dialects.dify.variables import CONVERSATION, ENVIRONMENT, LOOP_VARIABLES, NODES, RESULTS
from wirelint.dialects.notation import Changes, refuse
from wirelint.model.expressions import ListedRef, Ref
from wirelint.model.operations import Write
from wirelint.model.paths import Location, Path, Step
from wirelint.model.shapes import Shape, type_name
from wirelint.model.workflow import DEFAULT, Node
from wirelint.syntax.changes import Append, Remove, Replace
from wirelint.syntax.document import At, Object

_ROOTS = {NODES: "", LOOP_VARIABLES: "", ENVIRONMENT: "env", CONVERSATION: "conversation"}
_CONTAINER_FIELDS = ("parentId", "data.container_id", "data.iteration_id", "data.loop_id")
_PROSE = ("title", "desc", "code", "text")
_INPUT_TYPES = {"number": "number", "integer": "number", "boolean": "checkbox", "object": "json_object"}


class DifyNotation(EdgeListNotation):
    output_field = "output names"
    bare_name = re.compile(r"[A-Za-z0-9_]+")
    reserved_names = ("sys", "env", "conversation")

    @property
    def _graph(self) -> Object:
        return next(iter(objects(self.root, "workflow.graph")), None) or refuse("this app has no graph")

    def _names(self, location: Location, like: Ref | None) -> list[str]:
        space, path = location
        if like and self._is_jinja(like):
            root = "" if space is like.space else None
        else:
            root = "sys" if space.noun == "system variable" else _ROOTS.get(space)
        if root is None or not all(isinstance(step, str) for step in path):
            refuse("this cannot be read here")
        return [str(step) for step in ((root, *path) if root else path)]

    def dotted(self, steps: Iterable[Step]) -> str:
        names = list(steps)
        if not all(isinstance(step, str) for step in names):
            refuse("Dify cannot index an array")
        return super().dotted(names)

    def _is_jinja(self, ref: Ref) -> bool:
        """A name that a template takes from its node's own variables."""
        return not isinstance(ref, ListedRef) and ref.at.part is None

    def path_text(self, location: Location, like: Ref | None = None) -> str:
        names = self._names(location, like)
        return ".".join(names) if isinstance(like, ListedRef) else self.rootless(tuple(names))

    def extent(self, ref: Ref) -> At:
        return ref.step_at(0) if self._is_jinja(ref) else ref.at

    def repoint(self, node: Node, ref: Ref, location: Location) -> Changes:
        if ref.is_by_name:
            return []  # A container only repeats what its body assigns.
        if isinstance(ref, ListedRef):
            names, items = self._names(location, ref), ref.at.value
            kept = [Replace(At(items, index), name) for index, name in enumerate(names[: len(items)])]
            dropped = [Remove(At(items, index)) for index in range(len(names), len(items))]
            return [*kept, *dropped, *(Append({"": items}, ("",), name) for name in names[len(items) :])]
        return super().repoint(node, ref, location)

    def map_input(self, node: Node, name: str, source: str) -> Changes:
        """The inputs of a code or a template node are its `variables`."""
        if node.type not in ("code", "template-transform"):
            refuse("only code and template nodes have named inputs; edit the reference itself")
        data = self.body_of(node).value["data"]
        selector = source.removeprefix("{{#").removesuffix("#}}").split(".")
        named = [each for each in objects(data, "variables.*") if each.get("variable") == name]
        if len(named) > 1:
            refuse(f"{len(named)} variables have this name, which is ambiguous; edit the list by hand")
        if named and "value_selector" in named[0]:
            return [Replace(At(named[0], "value_selector"), selector)]
        return [Append(data, ("variables",), {"variable": name, "value_selector": selector})]

    def move(self, node: Node, write: Write, path: tuple[str, ...]) -> Changes:
        if write.space is not RESULTS:
            refuse("declare another variable, and assign that")
        return super().move(node, write, path)

    def rename_write(self, node: Node, write: Write, position: int, name: str) -> Changes:
        if write.at.text != write.path[position]:
            refuse("Dify chooses this name")
        return [Replace(write.at, name)]

    def key_mentions(self, location: Location) -> list[At]:
        root = _ROOTS.get(location.space)
        return list(self._uses((root, *location.path) if root else location.path))

    def declare_input(self, name: str, shape: Shape) -> tuple[Location, Changes]:
        start = next((node for node in self.workflow.graph.nodes if node.type == "start"), None)
        if start is None:
            refuse("this workflow has no start node to take inputs")
        entry = {
            "variable": name,
            "label": name,
            "type": _INPUT_TYPES.get(type_name(shape), "text-input"),
            "required": True,
        }
        return Location(NODES, (start.id, name)), [Append(self.body_of(start).value, ("data", "variables"), entry)]

    def add_edge(self, source: Node, target: Node, label: str) -> Changes:
        graph = next(each for each in self.workflow.graphs() if target is each.end or target in each.nodes)
        if target is graph.end:
            return []
        if source is graph.start:
            source, label = next(edge.target for edge in graph.edges if edge.source is source), DEFAULT
        if source.type in ("end", "loop-end"):
            refuse("nothing runs after an end node")
        handle = "source" if label == DEFAULT else label
        edge: dict[str, Any] = {"id": f"{source.id}-{handle}-{target.id}-target", "type": "custom"}
        edge |= {"source": source.id, "sourceHandle": handle, "target": target.id, "targetHandle": "target"}
        return [
            Append(self._graph, ("edges",), edge | {"data": {"sourceType": source.type, "targetType": target.type}})
        ]

    def remove_node(self, node: Node) -> Changes:
        """With its body, if it has one."""
        inner = [change for body in node.subflows for child in body.nodes for change in self.remove_node(child)]
        edges = [at for at in places(self._graph, "edges.*", dict) if at.value.get("source") == node.id]
        return [Remove(self.body_of(node)), *map(Remove, edges), *inner]

    def mentions(self, node: Node) -> list[At]:
        fields = (f"{members}.*.{field}" for members in ("nodes", "edges") for field in _CONTAINER_FIELDS)
        owned = [at for path in fields for at in places(self._graph, path, str) if at.value == node.id]
        return [*node.mentions, *owned, *self._uses((node.id,))]

    def _uses(self, path: Path) -> Iterator[At]:
        """The last name of the path in any selector or template, a stale one too: the editor may bring it back."""
        *outer, name = map(str, path)
        lead = "{{#" + "".join(f"{step}." for step in outer)
        template = re.compile(rf"{re.escape(lead)}({re.escape(name)})[.#]")
        holders = ("workflow.graph.nodes.*.data", "workflow.conversation_variables", "workflow.environment_variables")
        for at in (at for holder in holders for top in places(self.root, holder) for at in strings_within(top)):
            is_selector = isinstance(at.parent, list) and len(at.parent) > 1 and at.key == len(outer)
            if is_selector and at.value == name and isinstance(at.parent, list) and at.parent[: len(outer)] == outer:
                yield at.within(0, len(name))
            elif at.key not in _PROSE or "type" not in at.parent:
                yield from (at.within(*match.span(1)) for match in template.finditer(at.value))

    def description(self, node: Node) -> str:
        return str(self.body_of(node).value.get("data", {}).get("desc") or "")


NOTATION = DifyNotation
