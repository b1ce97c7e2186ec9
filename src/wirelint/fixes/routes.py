"""Repairs for a node that never runs, a run that cannot end, and a name that is wrong or taken."""

from collections.abc import Iterator
from functools import partial

from wirelint.analysis.control import Control
from wirelint.analysis.facts import Facts
from wirelint.analysis.names import free_name, names_in_use
from wirelint.dialects.notation import Changes
from wirelint.fixes.site import Site, attempt
from wirelint.model.findings import Fault, Repair
from wirelint.model.paths import Location
from wirelint.model.workflow import DEFAULT, Edge, Node
from wirelint.syntax.changes import Replace
from wirelint.wording import count, quote


def _data_links(facts: Facts) -> tuple[dict[Node, set[Node]], dict[Node, set[Node]]]:
    """Whom each node reads from, and who reads from it, by name alone: an orphan has no store to tell by."""
    writers: dict[Location, list[Node]] = {}
    for write, writing in facts.writings.items():
        writers.setdefault(Location(write.space, write.path[:1]), []).append(writing.node)
    sources: dict[Node, set[Node]] = {}
    readers: dict[Node, set[Node]] = {}
    for ref, reading in facts.readings.items():
        is_unmet = reading.failed or reading.node in facts.dead
        for writer in writers.get(Location(ref.space, ref.path[:1]), [])[-1:] if is_unmet and ref.path else ():
            sources.setdefault(reading.node, set()).add(writer)
            readers.setdefault(writer, set()).add(reading.node)
    return sources, readers


def orphaned_node(fault: Fault, site: Site) -> Iterator[Repair]:
    if not isinstance(stranded := fault.cause, list):
        return
    head = stranded[0]
    control = site.facts.control_of(head)
    graph, route = control.graph, _Route(stranded, control, site)
    sources, readers = (
        sorted(
            {each for node in stranded for each in links.get(node, ()) if each in control.rank},
            key=control.rank.__getitem__,
        )
        for links in site.facts.derive(_data_links)
    )
    if readers:
        yield from attempt(f"Run it before {readers[0].label}", partial(route.between, sources, readers))
        return
    if sources and sources[-1] is not graph.start:
        yield from attempt(f"Run it after {sources[-1].label}", partial(route.between, sources, []))
    if graph.end in control.rank and not route.rejoins:
        # Where a node stands for the end, nothing can be put after it.
        last = max(control.forward_into(graph.end), key=lambda edge: control.rank[edge.source]).source
        at_end = attempt("Run it before the end", partial(route.splice, control.forward_into(graph.end)))
        yield from at_end or attempt(f"Run it before {last.label}", partial(route.splice, control.forward_into(last)))
    title = f"Remove {head.label}" + (f" and the {count(len(stranded) - 1, 'node')} after it" if stranded[1:] else "")
    remove = site.notation.remove_node
    yield from attempt(title, lambda: [change for node in stranded for change in remove(node)], in_bulk=False)


class _Route:
    """Ways to put a stranded run of nodes onto the routes of a graph."""

    def __init__(self, stranded: list[Node], control: Control, site: Site) -> None:
        self._head = stranded[0]
        self._control = control
        self._notation = site.notation
        leaving = [edge for node in stranded for edge in control.outgoing[node] if edge.target not in stranded]
        self._exits = [edge for edge in leaving if edge.target is control.graph.end]
        self._sinks = [node for node in stranded if not control.outgoing[node]]
        # Whether it leads back to nodes that do run.
        self.rejoins = len(leaving) > len(self._exits)

    def between(self, sources: list[Node], readers: list[Node]) -> Changes:
        control = self._control
        if not control.graph.rules.forks:
            edges = control.forward_into(readers[0]) if readers else control.outgoing[sources[-1]]
            return self.splice([edge for edge in edges if not edge.failure][: None if readers else 1])
        latest = [node for node in sources if not any(control.precedes(node, other) for other in sources)]
        changes: Changes = []
        for node in latest or [control.graph.start]:
            changes += self._notation.add_edge(node, self._head, (control.outcomes(node) or [DEFAULT])[0])
        for target in readers or [control.graph.end]:
            tails = [*self._sinks, *(edge.source for edge in self._exits if readers)]
            changes += [change for tail in tails for change in self._notation.add_edge(tail, target, DEFAULT)]
        return changes

    def splice(self, edges: list[Edge]) -> Changes:
        """Onto edges that all lead to one node."""
        if not edges:
            return []
        notation, target = self._notation, edges[0].target
        changes = [change for edge in edges for change in notation.redirect(edge, self._head)]
        for edge in self._exits if target is not self._control.graph.end else ():
            changes += notation.redirect(edge, target)
        for sink in self._sinks:
            for outcome in sink.outcomes if sink.must_route and sink.outcomes else [DEFAULT]:
                changes += notation.add_edge(sink, target, outcome)
        return changes


def dead_end(fault: Fault, site: Site) -> list[Repair]:
    if not isinstance(node := fault.cause, Node):
        return []
    control = site.facts.control_of(node)
    end, outcomes = control.graph.end, node.outcomes or [DEFAULT]
    return attempt(
        f"End the run after {node.label}",
        lambda: [change for outcome in outcomes for change in site.notation.add_edge(node, end, outcome)],
        # Where only stranded nodes lead to the end, the missing edge is more likely one to them.
        in_bulk=end in control.rank or not control.incoming[end],
    )


def duplicate_node(fault: Fault, site: Site) -> list[Repair]:
    """Edges that name it could mean either node, so there the user must choose."""
    node = fault.cause
    is_in_order = isinstance(node, Node) and not any(edge.at for edge in site.facts.control_of(node).graph.edges)
    return rename_away(node, site) if isinstance(node, Node) and is_in_order and node not in site.facts.dead else []


def rename_away(node: Node, site: Site) -> list[Repair]:
    """For a node whose name another has too. Reads of that name go on meaning the other."""
    name, notation = free_name(node.id, site.facts.derive(names_in_use)), site.notation
    return attempt(
        f"Name this node {quote(name)}",
        lambda: [*notation.name_node(node, name), *(Replace(at, name) for at in node.mentions)],
        in_bulk=False,
    )
