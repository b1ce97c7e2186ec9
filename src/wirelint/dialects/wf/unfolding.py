"""Steps and routes as a graph, in which the end of a loop's body leads back into the loop.

Nothing in the file marks a body: it is whatever `loop` reaches. Since `__end__` there finishes only the
item, a step that is reached both inside and outside a body is visited once for each.
"""

from collections.abc import Iterator

from wirelint.dialects.wf.foreach import DONE, LOOP, OUTCOMES, is_concurrent
from wirelint.dialects.wf.outline import Outline, Route, Step
from wirelint.model.findings import Fault
from wirelint.model.workflow import Edge, Graph, Node

# Loops that share steps could multiply them without bound. Past these limits, the order is unknown.
_VISITS_PER_STEP, _SPARE_VISITS, _DEEPEST_NESTING = 4, 64, 32


class Visit:
    """A step as it runs inside `loop`, the innermost one. Unless it `is_placed`, its loop is unknown."""

    def __init__(self, step: Step, node: Node, loop: "Visit | None", *, is_placed: bool) -> None:
        self.step = step
        self.node = node
        self.loop = loop
        self.depth: int = loop.depth + 1 if loop else 0
        self.is_placed = is_placed
        self.edges: list[Edge] = []
        # For a loop: where its body ends, if it does.
        self.item_end: Node | None = None

    def outwards(self) -> Iterator["Visit"]:
        visit: Visit | None = self
        while visit:
            yield visit
            visit = visit.loop


def unfold(outline: Outline, graph: Graph, faults: list[Fault]) -> dict[Step, list[Visit]]:
    """Adds the edges to the graph, and returns the visits of each step."""
    return _Unfolding(outline, graph, faults).run()


class _Unfolding:
    def __init__(self, outline: Outline, graph: Graph, faults: list[Fault]) -> None:
        self._outline = outline
        self._graph = graph
        self._faults = faults
        self._limit = _VISITS_PER_STEP * len(outline.steps) + _SPARE_VISITS
        self._visits: dict[Step, dict[Visit | None, Visit]] = {}
        self._placed: list[Visit] = []

    def run(self) -> dict[Step, list[Visit]]:
        outline, graph = self._outline, self._graph
        if outline.start:
            graph.edges.append(Edge(graph.start, self._visit(outline.start, None).node, at=outline.start_at))
        unplaced: list[tuple[Visit, Route]] = []
        for visit in self._placed:
            is_past_limits = len(self._placed) > self._limit or visit.depth > _DEEPEST_NESTING
            for route in visit.step.routes:
                if is_past_limits or (visit.step.kind == "foreach" and route.outcome not in OUTCOMES):
                    graph.is_complete = False
                    unplaced.append((visit, route))
                else:
                    self._link(visit, route, self._destination(visit, route))
        for step in outline.steps:
            if step not in self._visits:
                self._visits[step] = {None: (visit := Visit(step, step.node, None, is_placed=False))}
                unplaced += [(visit, route) for route in step.routes]
        for visit, route in unplaced:
            self._link(visit, route, route.target.node if route.target else graph.end)
        for visit in self._placed:
            if visit.item_end:
                self._go_on(visit, visit.item_end)
        return {step: list(self._visits[step].values()) for step in outline.steps}

    def _visit(self, step: Step, loop: Visit | None) -> Visit:
        visits = self._visits.setdefault(step, {})
        if loop not in visits:
            node = self._stand_in(step.node) if visits else step.node
            if loop:
                node.concurrent_in = loop.node.concurrent_in or (loop.node if is_concurrent(loop.step.fields) else None)
            # A step that could not be read may be a loop.
            visits[loop] = Visit(step, node, loop, is_placed=not self._outline.is_doubtful)
            self._placed.append(visits[loop])
        return visits[loop]

    def _destination(self, visit: Visit, route: Route) -> Node:
        loop = visit if visit.step.kind == "foreach" and route.outcome == LOOP else visit.loop
        target = route.target
        if target and loop and target.kind == "foreach" and any(each.step is target for each in loop.outwards()):
            summary = f"the body of {target.node.label} routes back to it, which fails at run time"
            advice = "route to `__end__`, which finishes the item"
            self._faults.append(Fault("invalid-route", route.at or visit.node.at, summary, advice))
            target = None
        if target:
            return self._visit(target, loop).node
        if not loop:
            return self._graph.end
        loop.item_end = loop.item_end or self._stand_in(loop.node)
        return loop.item_end

    def _link(self, visit: Visit, route: Route, target: Node) -> None:
        edge = Edge(visit.node, target, route.outcome, route.at, route.outcome_at)
        visit.edges.append(edge)
        self._graph.edges.append(edge)

    def _go_on(self, loop: Visit, item_end: Node) -> None:
        """After an item, the loop's routes are open again. Concurrent items do not follow one another."""
        edges = {edge.label: edge for edge in loop.edges}
        item_end.may_stop = DONE not in edges
        for label, edge in edges.items():
            if label != LOOP:
                edge.occasion = f"{loop.node.label} {'has no items' if label == DONE else 'completes no item'}"
            if label != LOOP or not is_concurrent(loop.step.fields):
                self._graph.edges.append(Edge(item_end, edge.target, label))

    def _stand_in(self, original: Node) -> Node:
        node = Node(original.id, original.at)
        node.is_implied = True
        self._graph.nodes.append(node)
        return node
