"""How Step Functions writes paths, in either query language, and where results and transitions go."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from wirelint.dialects.asl.data import CHILD_CONTEXT, CONTEXT, DOCUMENT, ERROR, ITEM_CONTEXT, PICKED, RESULT, VARIABLES
from wirelint.dialects.asl.embedding import is_filled_in
from wirelint.dialects.asl.paths import JsonPath, parse_path
from wirelint.dialects.asl.scopes import MAX_NAME_LENGTH
from wirelint.dialects.notation import Changes, Notation, refuse
from wirelint.model.expressions import Ref
from wirelint.model.operations import Write
from wirelint.model.paths import Location, Path
from wirelint.model.workflow import DEFAULT, Node
from wirelint.syntax.changes import Put, Replace
from wirelint.syntax.document import OPAQUE, At, Container, Object
from wirelint.wording import quote

_CONTEXTS = (CONTEXT, CHILD_CONTEXT, ITEM_CONTEXT)
_TRANSITIONS = ("StartAt", "Next", "Default")
_IN_JSONATA = {DOCUMENT: "$states.input", RESULT: "$states.result", ERROR: "$states.errorOutput"}


def _is_jsonata(ref: Ref | None) -> bool:
    return ref is not None and ref.conventions is not None


def _filled_in(definition: Object) -> Iterator[At]:
    """The values that a deployment completes. The analysis follows no name into them."""
    pending: list[Container] = [definition]
    for parent in pending:
        for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
            if isinstance(value, dict | list):
                pending.append(value)
            elif isinstance(value, str) and is_filled_in(value):
                yield At(parent, key)


def _word(name: str) -> str:
    return rf"(?<![\w-]){re.escape(name)}(?![\w-])"


class AslNotation(Notation):
    output_field = "`ResultPath`"
    early_stop_fails = True
    bare_name = re.compile(r"[^\W\d]\w*")
    has_brackets = True

    def field_of(self, write: Write) -> str:
        return "`Assign`" if write.space is VARIABLES else self.output_field

    def path_text(self, location: Location, like: Ref | None = None) -> str:
        space, steps = location
        if _is_jsonata(like):
            self._refuse_odd_names(steps)
        if space is VARIABLES and steps:
            return f"${self.rootless(steps)}"
        own = like.space if like else DOCUMENT
        if space is (own if own in _CONTEXTS else CONTEXT):
            return ("$states.context" if _is_jsonata(like) else "$$") + self.dotted(steps)
        if _is_jsonata(like) and space in _IN_JSONATA and space in (own, DOCUMENT):
            return _IN_JSONATA[space] + self.dotted(steps)
        if _is_jsonata(like) or space is not own or space not in (DOCUMENT, PICKED, RESULT, ERROR):
            refuse("this cannot be read here")
        return "$" + self.dotted(steps)

    def _refuse_odd_names(self, steps: Path) -> None:
        for step in steps:
            if isinstance(step, str) and not self.bare_name.fullmatch(step):
                refuse(f"{quote(step)} needs backticks in JSONata; choose a name of letters, digits and `_`")

    def extent(self, ref: Ref) -> At:
        """In JSONata, a path is a part of its expression."""
        if not _is_jsonata(ref) or not ref.spans:
            return ref.at
        return ref.at.within(max(ref.at.text.rfind("$", 0, ref.spans[0][0]), 0), ref.spans[-1][1])

    def repoint(self, node: Node, ref: Ref, location: Location) -> Changes:
        is_written = ref.spans or (not ref.path and not ref.at.is_key and ref.at.text == "$")
        return super().repoint(node, ref, location) if is_written else []

    def replace_step(self, node: Node, ref: Ref, position: int, steps: Path) -> Changes:
        if _is_jsonata(ref):
            self._refuse_odd_names(steps)
        return super().replace_step(node, ref, position, steps)

    def _state(self, node: Node) -> Object:
        if not node.type:
            refuse("this is no state")
        state: Object = node.at.value
        return state

    def _speaks_jsonata(self, node: Node) -> bool:
        return bool(self._state(node).get("QueryLanguage", self.root.get("QueryLanguage")) == "JSONata")

    def map_input(self, node: Node, name: str, source: str) -> Changes:
        """Dots in the name lead into nested objects, as in `Payload.id`."""
        state, is_jsonata = self._state(node), self._speaks_jsonata(node)
        if node.type not in ("Task", "Parallel", "Map", "Pass"):
            refuse(f"a {node.type} state takes no parameters")
        field = ("Output" if node.type == "Pass" else "Arguments") if is_jsonata else "Parameters"
        *outer, last = "ItemSelector" if node.type == "Map" and field not in state else field, *name.split(".")
        holder: Any = state
        for key in outer:
            holder = holder.get(key, {}) if isinstance(holder, dict) else {}
        given = holder.get(last) if isinstance(holder, dict) else None
        if given is not None and not (is_jsonata and str(given).startswith("{%")):
            refuse(f"{quote(name)} has a value, which would be lost; remove that first")
        if is_jsonata:
            return [Put(state, (*outer, last), source if source.startswith("{%") else f"{{% {source} %}}")]
        return [Put(state, (*outer, f"{last}.$"), source)]

    def map_output(self, node: Node, name: str, target: str) -> Changes:
        if name != "$" or self._speaks_jsonata(node):
            refuse("only a whole result has a place, in a JSONPath state; map `$`, as in `$=$.charge`")
        return [Put(self._state(node), ("ResultPath",), target if target.startswith("$") else f"$.{target}")]

    def move(self, node: Node, write: Write, path: tuple[str, ...]) -> Changes:
        at = write.at
        if write.space is not DOCUMENT:
            return super().move(node, write, path)
        if self._speaks_jsonata(node):
            refuse("a JSONata state has no `ResultPath`; keep the value with `Output` or `Assign`")
        if at is node.at or isinstance(at.key, int):  # The state, or one of its catchers.
            return [Put(at.value, ("ResultPath",), "$" + self.dotted(path))]
        if at.key != "ResultPath":
            refuse(f"{quote(at.key)} decides what goes on; edit it by hand")
        return [Replace(at, "$" + self.dotted(path))]

    @cached_property
    def _computed(self) -> list[At]:
        return list(_filled_in(self.root))

    def name_node(self, node: Node, name: str) -> Changes:
        is_computed = any(at.key in _TRANSITIONS for at in self._computed)
        if is_computed and len(re.findall(_word(node.id), self.document.text)) > len(node.mentions) + 1:
            refuse(f"a transition that the deployment fills in may name {node.label}; rename it by hand")
        return super().name_node(node, name)

    def _refuse_computed_reads(self, name: str) -> None:
        in_path = re.compile(rf"\$(?!\{{)\S{{0,200}}?{_word(name)}")
        for at in self._computed:
            is_unread = at.value.startswith((OPAQUE, "$", "{%"))
            if is_unread and in_path.search(self.document.text, *self.document.slot(at)[2:]):
                refuse(f"a path that the deployment completes may use {quote(name)}; rename it by hand")

    def rename_write(self, node: Node, write: Write, position: int, name: str) -> Changes:
        self._refuse_computed_reads(write.path[position])
        if write.space is VARIABLES and not name.isidentifier():
            refuse(f"{quote(name)} cannot name a variable; choose a name of letters, digits and `_`")
        if write.space is VARIABLES and re.search(rf"\${re.escape(name)}\s*\(", self.document.text):
            refuse(f"it would hide the function {quote(f'${name}')}, which this file calls; choose another name")
        path = parse_path(write.at.value) if write.space is DOCUMENT else None
        if not isinstance(path, JsonPath):
            return super().rename_write(node, write, position, name)
        return self.replace_step(node, Ref(DOCUMENT, path.parsed, write.at), position, (name,))

    def add_edge(self, source: Node, target: Node, label: str) -> Changes:
        state = self._state(source)
        if label != DEFAULT or source.type in ("Succeed", "Fail", "Choice"):
            refuse(f"nothing can be put after {source.label}")
        if not target.type:
            return [Put(state, ("End",), True)]
        if "End" in state:
            return [Replace(At(state, "End", True), "Next"), Replace(At(state, "End"), target.id)]
        return [Put(state, ("Next",), target.id)]

    def objection(self, name: str) -> str | None:
        too_long = f"a name has at most {MAX_NAME_LENGTH} characters"
        return too_long if len(name) > MAX_NAME_LENGTH else super().objection(name)

    def original_input(self, node: Node, ref: Ref) -> Location | None:
        is_top_level = node in self.workflow.graph.nodes and ref.space is DOCUMENT
        return Location(CONTEXT, ("Execution", "Input", *ref.path)) if is_top_level else None


NOTATION = AslNotation
