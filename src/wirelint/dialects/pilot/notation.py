"""How PILOT writes references, parameters and variables."""

import re
from typing import Any

from wirelint.dialects.common.values import first_key
from wirelint.dialects.notation import Changes, Notation, refuse
from wirelint.dialects.pilot.mentions import possible_uses
from wirelint.dialects.pilot.paths import parse_path
from wirelint.dialects.pilot.results import ignores_its_variable
from wirelint.dialects.pilot.scope import INPUTS, ITEM, STEPS, VARIABLES
from wirelint.dialects.pilot.templates import REFERENCE
from wirelint.model.expressions import Ref
from wirelint.model.operations import Write
from wirelint.model.paths import Location, ParsedPath
from wirelint.model.shapes import Shape, type_name
from wirelint.model.workflow import Node
from wirelint.syntax.changes import Append, Put, Replace
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

_ROOT_WORDS = ("input", "inputs", "config", "var", "current")
_TAKE_INPUT = ("transform", "ai_processing", "llm_decision", "ai_call", "validation", "deterministic_extraction")
_WHOLE_RESULT = ("data", ".")


class PilotNotation(Notation):
    outputs_under = ("data",)
    output_field = "`output_variable`"
    bare_name = re.compile(r"[\w$-]+")
    has_brackets = True
    naming_rule = "The id of a step begins with `step`."
    reserved_names = (*_ROOT_WORDS, "item", "index", "loop")

    def path_text(self, location: Location, like: Ref | None = None) -> str:
        space, steps = location
        if space is INPUTS:
            steps = ("input", *steps)
        elif space is STEPS and steps and str(steps[0]).startswith("step"):
            is_spelt = steps[2:3] in ((), ("data",), ("metadata",)) or (like is not None and ".data" in like.at.text)
            steps = (steps[0], *steps[2:]) if steps[1:2] == ("data",) and not is_spelt else steps
        elif not steps or not (space is VARIABLES or (space is ITEM and like and like.space is ITEM)):
            refuse("this cannot be read here")
        return self.rootless(steps)

    def repoint(self, node: Node, ref: Ref, location: Location) -> Changes:
        parsed = None if ref.is_by_name else parse_path(ref.at.text)
        if not isinstance(parsed, ParsedPath) or parsed.steps[0] not in (*ref.path[:1], *_ROOT_WORDS):
            refuse("this field holds only a part of a path; edit it by hand")
        return super().repoint(node, ref, location)

    def map_input(self, node: Node, name: str, source: str) -> Changes:
        raw = self._step(node)
        path = self._parameters(raw, name)
        given = (raw.get(path[0]) or {}).get(path[1]) if len(path) > 1 else raw.get(path[0])
        if given is not None and not (isinstance(given, str) and REFERENCE.fullmatch(given)):
            refuse(f"{quote(name)} has a value, which would be lost; remove that first")
        return [Put(raw, path, source if REFERENCE.fullmatch(source) else f"{{{{{source}}}}}")]

    def set_literal(self, node: Node, name: str, value: Any) -> Changes:
        return [Put(self._step(node), self._parameters(self._step(node), name), value)]

    def _parameters(self, raw: Object, name: str) -> tuple[str, ...]:
        if raw.get("type") in ("action", "plugin_action"):
            return "config" if "config" in raw and "params" not in raw else "params", name
        if name != "input":
            refuse("only an action has parameters; other steps take one `input`")
        if raw["type"] == "scatter_gather":
            holder = "scatter" if "scatter" in raw or "config" not in raw else "config"
            return holder, first_key(raw.get(holder) or {}, "input", "items", "data") or "input"
        if raw["type"] not in (*_TAKE_INPUT, "loop"):
            refuse(f"a {quote(raw['type'])} step takes no `input`; edit the reference itself")
        return ("iterateOver",) if raw["type"] == "loop" else ("input",)

    def map_output(self, node: Node, name: str, target: str) -> Changes:
        if name not in _WHOLE_RESULT:
            refuse("a step's result is named as a whole; map `data`")
        raw = self._step(node)
        if self._ignores_its_variable(raw):
            refuse(f"the engine ignores the `output_variable` of {node.label}; read that step by its `id`")
        return [Put(raw, ("output_variable",), target)]

    def _ignores_its_variable(self, raw: Object) -> bool:
        steps: Any = self.document.place_of(raw).parent
        is_top_level = self._is_top_level(steps)
        in_loop = not is_top_level and self._owner(steps).get("type") == "loop"
        return in_loop or ignores_its_variable(raw["type"], is_top_level=is_top_level)

    def move(self, node: Node, write: Write, path: tuple[str, ...]) -> Changes:
        """The older name for a gathered result goes along."""
        gather = (self._step(node).get("gather") or {}) if write.at.key == "output_variable" else {}
        twins = [At(gather, key) for key in ("outputVariable", "outputKey") if gather.get(key) == write.path[-1]]
        return [*super().move(node, write, path), *(Replace(at, path[-1]) for at in twins)]

    def possible_mentions(self, at: At) -> list[At]:
        return possible_uses(at, self.workflow, self.document)

    def declare_input(self, name: str, shape: Shape) -> tuple[Location, Changes]:
        """A list of steps that declares no inputs may read any."""
        entry = {"name": name, "type": {"number": "number", "integer": "number"}.get(type_name(shape), "text")}
        declares = isinstance(self.root, dict) and "required_inputs" in self.root
        return Location(INPUTS, (name,)), [Append(self.root, ("required_inputs",), entry)] if declares else []

    def add_edge(self, source: Node, target: Node, label: str) -> Changes:
        steps: Any = self.document.place_of(self._step(target)).parent
        before = steps[: self.document.place_of(self._step(target)).key]
        if not self._is_top_level(steps) or not any(each is self._step(source) for each in before):
            refuse("only an earlier top-level step can be a dependency")
        return [Append(self._step(target), ("dependencies",), source.id)]

    def _is_top_level(self, steps: list[Any]) -> bool:
        top = self.workflow.graph.at.value
        return steps is top or self._owner(steps) is top

    def _owner(self, steps: list[Any]) -> Any:
        return self.document.place_of(steps).parent

    def _step(self, node: Node) -> Object:
        raw = self.body_of(node).value
        if not isinstance(raw, dict) or "type" not in raw:
            refuse("this is no step")
        return raw


NOTATION = PilotNotation
