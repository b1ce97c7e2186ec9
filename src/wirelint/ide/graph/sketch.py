"""From a report to a picture.

A node with subflows is a frame. The node stands at its top, and what follows it leaves from a junction
at the bottom, where the subflows end.
"""

from collections.abc import Iterator
from itertools import count
from pathlib import PurePath

from wirelint.ide.graph.claims import Claims, member_span
from wirelint.ide.graph.flows import flows
from wirelint.ide.graph.picture import Arrow, ArrowKind, Box, BoxKind, CannotDraw, Picture, Scope
from wirelint.model.expressions import Ref
from wirelint.model.workflow import DEFAULT, Edge, Graph, Node
from wirelint.report import Checked, Report
from wirelint.syntax.document import At


def picture_of(report: Report, *, with_data: bool = True) -> Picture:
    findings = report.findings
    failure = next((finding for finding in findings if finding.rule == "internal-error"), None)
    if failure or not report.workflows:
        reason = failure or next(iter(findings), None)
        raise CannotDraw(reason.message if reason else "this file holds no workflow")
    picture = Picture(PurePath(report.path).name, report.dialect or "", Scope("root"), [], findings)
    numbers = count(1)
    claims: Claims[list[Box | Arrow]] = Claims()
    for checked in report.workflows:
        sketch = _Sketch(report, checked, numbers)
        sketch.add_boxes(picture.root if len(report.workflows) == 1 else sketch.scope_in(picture.root))
        sketch.add_routes()
        if with_data:
            sketch.add_data()
        if findings:
            sketch.stake(claims)
        picture.arrows += sketch.arrows.values()
    for finding, parts in claims.owners(report):
        for part in parts:
            part.findings.append(finding)
    return picture


class _Sketch:
    """The part of a picture that shows one workflow."""

    def __init__(self, report: Report, checked: Checked, numbers: Iterator[int]) -> None:
        self.arrows: dict[tuple[Box, Box, ArrowKind], Arrow] = {}
        self._report = report
        self._checked = checked
        self._document = checked.document
        self._facts = checked.facts
        self._numbers = numbers
        self._written = {node.at: node for node in self._facts.workflow.nodes()}
        # Where arrows enter each node, and where they leave it.
        self._entries: dict[Node, Box] = {}
        self._exits: dict[Node, Box] = {}
        self._routes: dict[Edge, Arrow] = {}
        self._carriers: dict[Ref, list[Arrow]] = {}

    def scope_in(self, outer: Scope) -> Scope:
        outer.scopes.append(scope := Scope(f"s{next(self._numbers)}"))
        return scope

    def add_boxes(self, scope: Scope) -> None:
        graph = self._facts.workflow.graph
        self._add_box(graph.start, "terminal", scope)
        self._add_nodes(graph, scope)
        self._add_box(graph.end, "terminal", scope)

    def add_routes(self) -> None:
        for graph, control in self._facts.controls.items():
            for edge in graph.edges:
                kind: ArrowKind = "failure" if edge.failure else "control"
                arrow = self._routes[edge] = self._arrow(self._exits[edge.source], self._entries[edge.target], kind)
                arrow.runs_back |= control.closes_loop(edge)
                if edge.label != DEFAULT and edge.source is not graph.start:
                    arrow.names.append(_outcome(edge))

    def add_data(self) -> None:
        for flow in flows(self._facts):
            source = (self._entries if flow.is_lent else self._exits)[flow.writer]
            target = self._entries[flow.reader]
            is_own = target in (source, self._entries[flow.writer])
            if is_own or (target.kind == "junction" and not flow.ref.spans):
                continue
            arrow = self._arrow(source, target, "data")
            arrow.names += filter(None, [flow.name])
            arrow.paths += filter(None, [self._facts.workflow.spell(flow.ref.space, flow.ref.path)])
            self._carriers.setdefault(flow.ref, []).append(arrow)

    def stake(self, claims: Claims[list[Box | Arrow]]) -> None:
        """A node has its own text, and also its edges, mappings and outputs, wherever those are written."""
        facts, document = self._facts, self._document
        for node in self._written.values():
            claims.add(member_span(document, self._checked.notation.body_of(node)), [self._entries[node]])
        for edge, arrow in self._routes.items():
            if edge.at and edge.at not in self._written:
                claims.add(member_span(document, edge.at), [self._box_for(edge.source), arrow])
        uses: list[tuple[At, Node, list[Arrow]]] = [(write.at, each.node, []) for write, each in facts.writings.items()]
        uses += [(ref.at, each.node, self._carriers.get(ref, [])) for ref, each in facts.readings.items()]
        for at, node, arrows in uses:
            if at not in self._written:
                claims.add(document.span(at), [self._box_for(node), *arrows])

    def _box_for(self, node: Node) -> Box:
        """The box that answers for a node's faults, which a junction cannot."""
        boxes = (self._entries[self._written.get(each.at, each)] for each in self._facts.outwards(node))
        return next((box for box in boxes if box.kind != "junction"), self._entries[node])

    def _add_box(self, node: Node, kind: BoxKind, scope: Scope) -> None:
        box = Box(f"n{next(self._numbers)}", kind)
        if kind != "junction":
            box.title = node.title or node.id
            box.subtitle = node.type if node.type != box.title else ""
            box.position = self._report.range_of(self._document.span(node.at))[0]
        scope.boxes.append(box)
        self._entries.setdefault(node, box)
        self._exits[node] = box

    def _add_nodes(self, graph: Graph, scope: Scope) -> None:
        repeats = {node: original for node in graph.nodes if (original := self._original_of(node))}
        for node in graph.nodes:
            if node.subflows:
                self._add_frame(node, self.scope_in(scope))
            elif node not in repeats:
                self._add_box(node, "junction" if node.is_implied else "node", scope)
        for node, original in repeats.items():
            self._entries[node], self._exits[node] = self._entries[original], self._exits[original]

    def _original_of(self, node: Node) -> Node | None:
        """An implied node that leaves by the very edges of a written one is that node, on another route."""
        original = self._written.get(node.at) if node.is_implied else None
        if original is None:
            return None
        own, others = ({edge.at for edge in self._facts.control_of(each).outgoing[each]} for each in (node, original))
        return original if own & others - {None} else None

    def _add_frame(self, owner: Node, frame: Scope) -> None:
        self._add_box(owner, "node", frame)
        self._add_box(owner, "junction", frame)
        top, bottom = self._entries[owner], self._exits[owner]
        for body in owner.subflows:
            self._entries[body.start] = self._exits[body.start] = top
            self._entries[body.end] = self._exits[body.end] = bottom
            self._add_nodes(body, self.scope_in(frame) if len(owner.subflows) > 1 and body.nodes else frame)
        if not any(edge.target is body.end for body in owner.subflows for edge in body.edges):
            self._arrow(top, bottom, "control")

    def _arrow(self, source: Box, target: Box, kind: ArrowKind) -> Arrow:
        return self.arrows.setdefault((source, target, kind), Arrow(source, target, kind))


def _outcome(edge: Edge) -> str:
    """In words where the dialect has some, since a label may be a generated id."""
    return edge.occasion.removeprefix(edge.source.label).strip().replace("`", "") or edge.label
