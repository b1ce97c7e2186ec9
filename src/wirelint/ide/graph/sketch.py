"""From a report to a picture.

A node with subflows is a frame. The node stands at its top, and what follows it leaves from a junction
at the bottom, where the subflows end.
"""

from itertools import count
from pathlib import PurePath
from typing import Literal

from wirelint.analysis.facts import Facts
from wirelint.engine import Report
from wirelint.ide.graph.flows import flows
from wirelint.ide.graph.picture import Arrow, Box, CannotDraw, Picture, Scope
from wirelint.ide.graph.places import Claims, Places
from wirelint.model.expressions import Ref
from wirelint.model.paths import spell
from wirelint.model.workflow import DEFAULT, Graph, Node
from wirelint.syntax.document import At


def picture_of(report: Report, *, with_data: bool = True) -> Picture:
    findings = report.findings
    failure = next((finding for finding in findings if finding.rule == "internal-error"), None)
    if failure or not report.facts:
        reason = failure or next(iter(findings), None)
        raise CannotDraw(reason.message if reason else "this file holds no workflow")
    sketch = _Sketch(with_data=with_data, with_claims=bool(findings))
    for facts in report.facts:
        scope = sketch.root if len(report.facts) == 1 else sketch.scope_in(sketch.root)
        sketch.add_workflow(facts, Places(report, facts.workflow), scope)
    for finding, parts in sketch.claims.owners(findings):
        for part in parts:
            part.findings.append(finding)
    return Picture(PurePath(report.path).name, report.dialect or "", sketch.root, [*sketch.arrows.values()], findings)


class _Sketch:
    def __init__(self, *, with_data: bool, with_claims: bool) -> None:
        self.root = Scope("root")
        self.arrows: dict[tuple[Box, Box, str], Arrow] = {}
        self.claims: Claims[list[Box | Arrow]] = Claims()
        self._with_data = with_data
        self._with_claims = with_claims
        self._numbers = count(1)
        # Where arrows enter each node, and where they leave it.
        self._entries: dict[Node, Box] = {}
        self._exits: dict[Node, Box] = {}
        self._carriers: dict[Ref, list[Arrow]] = {}

    def scope_in(self, outer: Scope) -> Scope:
        outer.scopes.append(scope := Scope(f"s{next(self._numbers)}"))
        return scope

    def add_workflow(self, facts: Facts, places: Places, scope: Scope) -> None:
        graph = facts.workflow.graph
        self._add_box(graph.start, "terminal", places, scope)
        self._add_nodes(graph, places, scope)
        self._add_box(graph.end, "terminal", places, scope)
        self._add_routes(facts, places)
        if self._with_data:
            self._add_data(facts)
        if self._with_claims:
            self._claim_wiring(facts, places)

    def _add_box(self, node: Node, kind: Literal["node", "terminal", "junction"], places: Places, scope: Scope) -> Box:
        box = Box(f"n{next(self._numbers)}", kind)
        if kind != "junction":
            box.title, box.position = node.id, places.start(node.at)
            box.subtitle = node.type if node.type != node.id else ""
        scope.boxes.append(box)
        self._entries.setdefault(node, box)
        self._exits[node] = box
        return box

    def _add_nodes(self, graph: Graph, places: Places, scope: Scope) -> None:
        written = {node.at: node for node in graph.nodes if not node.is_implied}
        # An implied node at the place of a written one stands for it, as on another route through it.
        stand_ins = {node: written[node.at] for node in graph.nodes if node.is_implied and node.at in written}
        for node in graph.nodes:
            if node in stand_ins:
                continue
            frame = self.scope_in(scope) if node.subflows else scope
            box = self._add_box(node, "junction" if node.is_implied else "node", places, frame)
            if self._with_claims and not node.is_implied:
                self.claims.add(places.definition(node.at), [box])
            if node.subflows:
                self._add_subflows(node, places, frame)
        for node, original in stand_ins.items():
            self._entries[node], self._exits[node] = self._entries[original], self._exits[original]
            self._add_bodies(node, places, scope)

    def _add_subflows(self, owner: Node, places: Places, frame: Scope) -> None:
        junction = self._add_box(owner, "junction", places, frame)
        self._add_bodies(owner, places, frame)
        if not any(edge.target is body.end for body in owner.subflows for edge in body.edges):
            self._arrow(self._entries[owner], junction, "control")

    def _add_bodies(self, owner: Node, places: Places, frame: Scope) -> None:
        for body in owner.subflows:
            self._entries[body.start] = self._exits[body.start] = self._entries[owner]
            self._entries[body.end] = self._exits[body.end] = self._exits[owner]
            self._add_nodes(body, places, self.scope_in(frame) if len(owner.subflows) > 1 and body.nodes else frame)

    def _add_routes(self, facts: Facts, places: Places) -> None:
        for graph, control in facts.controls.items():
            for edge in graph.edges:
                source, target = self._exits[edge.source], self._entries[edge.target]
                if source is target and edge.source is not edge.target and edge.at is None:
                    continue
                arrow = self._arrow(source, target, "failure" if edge.failure else "control")
                arrow.runs_back |= control.closes_loop(edge)
                if edge.label != DEFAULT:
                    arrow.names.append(edge.label)
                if self._with_claims and edge.at:
                    self.claims.add(places.member(edge.at), [arrow, source])

    def _add_data(self, facts: Facts) -> None:
        for flow in flows(facts):
            source = (self._entries if flow.is_lent else self._exits)[flow.writer]
            target = self._entries[flow.reader]
            is_own = source is target or self._entries[flow.writer] is target
            if is_own or (target.kind == "junction" and not flow.ref.spans):
                continue
            arrow = self._arrow(source, target, "data")
            arrow.names += filter(None, [flow.name])
            arrow.paths += filter(None, [spell(flow.ref.path)])
            self._carriers.setdefault(flow.ref, []).append(arrow)

    def _claim_wiring(self, facts: Facts, places: Places) -> None:
        """A mapping or an output may be written far from its node."""
        uses: list[tuple[At, Node, list[Arrow]]] = [(write.at, each.node, []) for write, each in facts.writings.items()]
        uses += [(ref.at, each.node, self._carriers.get(ref, [])) for ref, each in facts.readings.items()]
        for at, node, arrows in uses:
            box = self._entries[node]
            if box.kind != "junction" and at is not node.at:
                self.claims.add(places.exactly(at), [box, *arrows])

    def _arrow(self, source: Box, target: Box, kind: Literal["control", "failure", "data"]) -> Arrow:
        return self.arrows.setdefault((source, target, kind), Arrow(source, target, kind))
