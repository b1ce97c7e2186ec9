"""One `States` object: the reach of an edge, and of a variable."""

from collections.abc import Iterator, Mapping

from wirelint.dialects.asl.embedding import is_filled_in
from wirelint.dialects.common.graphs import GraphBuilder
from wirelint.model.findings import Fault
from wirelint.model.paths import Space
from wirelint.model.workflow import Edge, Node
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

MAX_NAME_LENGTH = 80


class Scope:
    """`outer` is the scope whose variables this one can read."""

    def __init__(self, builder: GraphBuilder, outer: "Scope | None", context: Space, *, is_express: bool) -> None:
        self.builder = builder
        self.graph = builder.graph
        self.outer = outer
        self.context = context
        self.is_express = is_express
        self.assigned: dict[str, list[At]] = {}

    def route(self, source: Node, owner: Object, key: str, label: str) -> Edge:
        """To the state that `owner[key]` names. Without one the edge leads to the end, and the order is unknown."""
        at, target = At(owner, key), None
        if key in owner:
            target = self.builder.by_id.get(owner[key])
            if target is None and not is_filled_in(owner[key]):
                self.builder.find(at)
        if target is None:
            self.graph.is_complete = False
            return Edge(source, self.graph.end, label)
        target.mentions.append(at)
        return self.builder.link(source, target, label, at)

    def crossings(self, everywhere: Mapping[str, Node]) -> Iterator[Fault]:
        """Takes from the unknown targets those that are states of another scope."""
        dangling = self.graph.dangling
        self.graph.dangling = [each for each in dangling if each.name not in everywhere]
        for name, at, _ in dangling:
            if name in everywhere:
                summary = f"{quote(name)} is in another `States` object, and no transition can cross into one"
                advice = "name a state beside this one; a branch or an iteration leaves only by ending"
                yield Fault("unknown-node", at, summary, advice, None, ((everywhere[name].at, "it is here"),))

    def assignment_faults(self) -> Iterator[Fault]:
        """Ask once every scope has been lowered."""
        for name, places in self.assigned.items():
            holder = self.outer
            while holder and name not in holder.assigned:
                holder = holder.outer
            for at in places:
                if flaw := _name_flaw(name):
                    yield Fault("schema-violation", at, f"{quote(name)} cannot name a variable", flaw)
                elif holder:
                    summary = f"the variable {quote(name)} belongs to an outer scope, and cannot be assigned here"
                    advice = "give this one another name, and hand its value out through the output"
                    related = ((holder.assigned[name][0], "the outer scope assigns it"),)
                    yield Fault("output-collision", at, summary, advice, None, related)


def _name_flaw(name: str) -> str | None:
    if name == "states":
        return "that name is reserved, so choose another"
    if len(name) > MAX_NAME_LENGTH:
        return f"use at most {MAX_NAME_LENGTH} characters"
    if name.isidentifier() or is_filled_in(name):
        return None
    return (
        "assign the whole variable, not a part" if "." in name else "use letters, digits and `_`, with a letter first"
    )
