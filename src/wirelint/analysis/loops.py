"""The loops that a dialect's engine does not run."""

from wirelint.analysis.facts import Facts
from wirelint.model.workflow import Edge, Loops, Node


def forbidden_loops(facts: Facts) -> dict[Edge, list[Node]]:
    """The nodes of each, by an edge that closes it."""
    loops = {}
    for graph, control in facts.controls.items():
        if graph.rules.loops is Loops.ALLOWED or not control.back_edges or not control.is_reliable:
            continue
        nodes = control.order
        if graph.rules.loops is Loops.NEED_CHOICE:
            nodes = [node for node in nodes if len(control.outcomes(node)) <= 1]
        for component in filter(control.is_loop, control.components(nodes)):
            members = set(component)
            inner = (edge for node in component for edge in control.outgoing[node] if edge.target in members)
            loops[next(filter(control.closes_loop, inner))] = sorted(component, key=control.rank.__getitem__)
    return loops
