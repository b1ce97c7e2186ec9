"""How wf writes paths, bindings, declarations and routes."""

import re
from functools import cached_property
from typing import Any

from wirelint.dialects.notation import Changes, Notation, refuse
from wirelint.dialects.wf import bindings
from wirelint.dialects.wf.merging import BindingList, rewritten
from wirelint.dialects.wf.outline import END
from wirelint.dialects.wf.paths import Address, spell_dotted
from wirelint.dialects.wf.spaces import CONTEXT, INPUT, RESULT, STATE
from wirelint.dialects.wf.state import State, old_mentions
from wirelint.model.expressions import ListedRef, Ref
from wirelint.model.operations import Write
from wirelint.model.paths import Location, Path
from wirelint.model.shapes import Shape, type_name
from wirelint.model.workflow import DEFAULT, Edge, Node
from wirelint.syntax.changes import Append, Put, Remove, Replace
from wirelint.syntax.document import At, Object
from wirelint.validation.mentions import constraints_on, part_of, pointers_to
from wirelint.wording import quote

_ROOTS = {INPUT: "input", STATE: "state", CONTEXT: "context", RESULT: "local"}


class WfNotation(Notation):
    output_field = "output bindings"
    bare_name = re.compile(r"[A-Za-z0-9_-]+")
    reserved_names = (END, "__start__")

    @property
    def _is_draft(self) -> bool:
        return "steps" in self.root

    @cached_property
    def _state(self) -> Shape | None:
        return State(self.root, self.document, []).declared

    def _declares(self, name: str) -> bool:
        return self._state is None or self._state.fields.get(name) is not None

    def _is_only_an_input(self, name: str) -> bool:
        """The state holds a copy of it, which no binding may read."""
        return name in part_of(part_of(self.root, "input_schema", {}), "properties", {}) and not self._declares(name)

    def path_text(self, location: Location, like: Ref | None = None) -> str:
        space, path = location
        names = [step for step in path if isinstance(step, str)]
        if (
            space not in _ROOTS
            or (space is RESULT) != (like is not None and like.space is RESULT)
            or len(names) < len(path)
        ):
            refuse("this cannot be read here")
        if space is STATE and names and not self._declares(names[0]):
            refuse(f"`state_schema` declares no {quote(path[0])}")
        return spell_dotted(names if space is RESULT else [_ROOTS[space], *names]) or "."

    def repoint(self, node: Node, ref: Ref, location: Location) -> Changes:
        if ref.implicit:
            refuse(f"the output {quote(ref.path[0])} is the state field of that name; bind it in `output` first")
        if ref.is_by_name:
            return []  # A reducer reads what its own binding writes.
        address = Address(_ROOTS.get(location.space, ""), tuple(map(str, location.path)), (), ref.at)
        return [rewritten(ref.at, address, self.path_text(location, ref))]

    def replace_step(self, node: Node, ref: Ref, position: int, steps: Path) -> Changes:
        if not all(isinstance(step, str) for step in steps):
            refuse("a path cannot index an array")
        if ref.space is STATE and not position and self._is_only_an_input(str(steps[0])) and not ref.implicit:
            refuse(f"`state_schema` declares no {quote(steps[0])}; read it from `input`")
        if ref.implicit:
            return self._bind_outputs(str(ref.path[0]), list(map(str, steps)))
        if ref.spans and not isinstance(ref, ListedRef):
            return [Replace(ref.step_at(position), spell_dotted(map(str, steps)))]
        return super().replace_step(node, ref, position, steps)

    def _bind_outputs(self, name: str, steps: list[str]) -> Changes:
        """Callers go on seeing the old name. With one output bound, the others are no longer copied, so all are."""
        if optional := self._optional_outputs():
            refuse(
                f"the output {quote(name)} is the state field of that name, and binding the optional "
                f"{quote(optional[0])} would fail a run that lacks it; bind the outputs in `output` first"
            )
        # The state holds a copy of each input, but a binding can read it there only if it is declared.
        outputs = self.root["output_schema"]["properties"]
        roots = {each: "state" if self._declares(each) else "input" for each in outputs}
        sources = {each: spell_dotted([root, *(steps if each == name else [each])]) for each, root in roots.items()}
        listed = [{"target": spell_dotted([each]), "path": path} for each, path in sources.items()]
        return [Put(self.root, ("output",), listed)]

    def _optional_outputs(self) -> list[str]:
        schema = part_of(self.root, "output_schema", {})
        return [each for each in part_of(schema, "properties", {}) if each not in part_of(schema, "required", [])]

    def wire(self, node: Node, name: str, location: Location) -> Changes:
        """A source that already feeds another target goes on doing so."""
        if node is self.workflow.graph.end and not self.root.get("output"):
            refuse("with one output bound, the others would no longer be copied from the state")
        return self._bindings(node, is_input=True).add(self.path_text(location), spell_dotted([name]))

    def map_input(self, node: Node, name: str, source: str) -> Changes:
        # A required output that is left unbound gets a finding, but an optional one would be lost unseen.
        is_first = node is self.workflow.graph.end and not self.root.get("output")
        if lost := [each for each in self._optional_outputs() if is_first and spell_dotted([each]) != name]:
            refuse(f"with one output bound, {quote(lost[0])} would no longer be copied; write `output` by hand")
        return self._bindings(node, is_input=True).merge(source, name)

    def set_literal(self, node: Node, name: str, value: Any) -> Changes:
        return self._bindings(node, is_input=True).add_literal(spell_dotted([name]), value)

    def map_output(self, node: Node, name: str, target: str) -> Changes:
        return self._bindings(node, is_input=False).merge(name, target)

    def _bindings(self, node: Node, *, is_input: bool) -> BindingList:
        if node is self.workflow.graph.end and is_input:
            return BindingList(self.root, bindings.WORKFLOW_OUTPUT, self.document)
        if node is self.workflow.graph.end:
            refuse("the end has no outputs; the workflow's outputs are its inputs")
        raw: Any = node.at.value if self._is_draft else node.at.parent
        kinds = raw if self._is_draft else [raw.get("type")]
        if "use" in kinds or "node" in kinds:
            fields, wiring = raw, bindings.DRAFT_USE if self._is_draft else bindings.PLAN_NODE
        elif "interrupt" in kinds:
            fields, wiring = (
                (raw["interrupt"], bindings.DRAFT_INTERRUPT) if self._is_draft else (raw, bindings.PLAN_INTERRUPT)
            )
        elif "subgraph" in kinds:
            fields, wiring = raw["subgraph"] if self._is_draft else raw, bindings.SUBGRAPH
        else:
            refuse(f"{node.label} is a kind of step that has no bindings")
        spelling = wiring.inputs if is_input else wiring.outputs
        rivals = (spelling,) if self._is_draft else wiring
        needs_map = any(isinstance(fields.get(key), dict) for each in rivals for key in each.maps)
        return BindingList(fields, spelling, self.document, needs_map=needs_map)

    def move(self, node: Node, write: Write, path: tuple[str, ...]) -> Changes:
        """The new field is declared as the old one is."""
        if not (declarations := self._declarations(Location(write.space, write.path))):
            refuse("declare the new field in `state_schema`, and bind it by hand")
        properties: Any = declarations[0].parent
        copy = {key: value for key, value in declarations[0].value.items() if key != "default"}
        return [*self.rename_write(node, write, len(path) - 1, path[-1]), Put(properties, path[-1:], copy)]

    def rename_write(self, node: Node, write: Write, position: int, name: str) -> Changes:
        names = (*write.path[:position], name, *write.path[position + 1 :])
        if write.space is not STATE or isinstance(write.at.parent, list):
            return [Replace(write.at, name)]
        return [Replace(write.at, spell_dotted(names) if write.at.part else list(names))]

    def key_mentions(self, location: Location) -> list[At]:
        old = old_mentions(part_of(self.root, "state_schema", {}), location.path) if location.space is STATE else ()
        return list({at.identity: at for at in (*self._declarations(location), *old)}.values())

    def _declarations(self, location: Location) -> list[At]:
        """The key of a field's own schema, and then the other places where the schemas around it name it."""
        space, (*outer, name) = location
        schema = root = part_of(self.root, "state_schema" if space is STATE else "input_schema", {})
        if not outer and name in (old_fields := part_of(schema, "fields", {})):
            return [At(old_fields, name, True)]
        defaults: list[Object] = []
        for step in outer:
            schema = part_of(part_of(schema, "properties", {}), step, {})
            defaults = [*(part_of(each, step, {}) for each in defaults), part_of(schema, "default", {})]
        if not isinstance(part_of(schema, "properties", {}).get(name), dict):
            return []
        in_defaults = (At(each, name, True) for each in defaults if name in each)
        return [*constraints_on(name, schema), *pointers_to(location.path, root), *in_defaults]

    def declare_input(self, name: str, shape: Shape) -> tuple[Location, Changes]:
        declared: Object = {"type": kind} if (kind := type_name(shape)) else {}
        changes: Changes = [Put(self.root, ("input_schema", "properties", name), declared)]
        return Location(INPUT, (name,)), [*changes, Append(self.root, ("input_schema", "required"), name)]

    def add_edge(self, source: Node, target: Node, label: str) -> Changes:
        outcome = "ok" if label == DEFAULT else label
        if source.type in ("end", "when", "choose", "match"):
            refuse(f"{source.label} names its own destinations")
        if self._is_draft:
            return [Put(self.root, ("routes", source.id, outcome), self._name(target))]
        return [Append(self.root, ("edges",), {"from": source.id, "outcome": outcome, "to": self._name(target)})]

    def redirect(self, edge: Edge, target: Node) -> Changes:
        if edge.at is None or target.is_implied:
            refuse("this route is not written out")
        return [Replace(edge.at, self._name(target))]

    def remove_node(self, node: Node) -> Changes:
        routes = (
            at if at.is_key else self.document.place_of(at.parent)
            for at in node.mentions
            if at.is_key or at.key == "from"
        )
        return [*super().remove_node(node), *map(Remove, routes)]

    def _name(self, node: Node) -> str:
        return END if node is self.workflow.graph.end or node.is_implied else node.id


NOTATION = WfNotation
