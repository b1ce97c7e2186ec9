"""A plan as a document with nothing wired, and the changes that feed its inputs."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from wirelint.analysis.names import free_name
from wirelint.analysis.offers import Offer
from wirelint.analysis.wants import Want
from wirelint.dialects.notation import Changes
from wirelint.fixes.site import NEAREST, Site
from wirelint.fixes.tiers import Hole
from wirelint.model.workflow import Node
from wirelint.planner.objections import objections_in
from wirelint.planner.outline import Outline
from wirelint.planner.plan import Objection, Plan, PlanError, PlanNode
from wirelint.planner.sources import Sources, source_name
from wirelint.planner.target import Target
from wirelint.report import Report
from wirelint.syntax.changes import EditRefusedError
from wirelint.wording import quote, suggest


class Wire(NamedTuple):
    """`source` is `<node>.<output>`, or the name of a workflow input. `origin` says what chose it."""

    node: str
    input: str
    source: str
    origin: str


def site_of(report: Report) -> Site:
    return Site(report.workflows[0], report.options.load_mappings)


class Wiring:
    """Raises `PlanError` for a plan that has no outline. `unfed` are the required inputs that no ancestor feeds."""

    def __init__(self, plan: Plan, target: Target) -> None:
        self.outline = outline = Outline(plan, target)
        self.report = target.sketched(plan.goal, outline.sketches)
        if self.report.problems or not self.report.workflows:
            raise PlanError(plan, objections_in(self.report, outline))
        self.site = site_of(self.report)
        self.sources = Sources(self.site, outline)
        self.changes: Changes = []
        self.wires: list[Wire] = []
        self.objections: list[Objection] = []
        self.unfed: list[Hole] = []
        self.open_inputs = list(self._find_open_inputs())
        for hole in self.open_inputs:
            if (source := self.planned(hole.node).sources.get(hole.name)) is not None:
                self._feed_as_planned(hole, source)
            elif not hole.want.field.gap:
                match = self.sources.best(hole)
                if not match or not self._feed(hole, match[0], match[1].value):
                    self.unfed.append(hole)
        self._object_to_stray_sources()

    def declare_inputs(self) -> None:
        """For what is unfed. An input keeps its own name unless that could reach another node too."""
        facts = self.site.facts
        uses = Counter(hole.name for hole in self.open_inputs)
        written = {write.path[0] for write in facts.writings if write.path}
        taken = {*written, *uses, *self.outline.ids}
        for hole in self.unfed:
            own = free_name(f"{hole.node.id}_{hole.name}", taken)
            # A node may insist on the very name, so both are tried.
            names = [] if hole.name in written else [hole.name]
            names.insert(uses[hole.name] == 1, own)
            taken.add(own)
            if not any(self._feed_from_input(hole, name) for name in names):
                self._object_to_unfed(hole)

    def _find_open_inputs(self) -> Iterator[Hole]:
        """Those without a fixed value, optional ones included."""
        for expect, node in self.site.facts.expectations.items():
            if node.id in self.outline.index_of and expect in node.operations:
                for name, field in expect.shape.fields.as_dict().items():
                    hole = Hole(node, name, Want(expect, (name,), field))
                    if name not in self.planned(hole.node).inputs:
                        yield hole

    def planned(self, node: Node) -> PlanNode:
        return self.outline.plan.nodes[self.outline.index_of[node.id]]

    def _feed(self, hole: Hole, offer: Offer, origin: str) -> bool:
        with suppress(EditRefusedError):
            self.changes += hole.fill(offer.location, self.site)
            self.wires.append(Wire(hole.node.id, hole.name, source_name(offer), origin))
            return True
        return False

    def _feed_from_input(self, hole: Hole, name: str) -> bool:
        with suppress(EditRefusedError):
            location, declaration = self.site.notation.declare_input(name, hole.want.field.shape)
            self.changes += [*declaration, *hole.fill(location, self.site)]
            self.wires.append(Wire(hole.node.id, hole.name, name, "workflow input"))
            return True
        return False

    def _feed_as_planned(self, hole: Hole, source: str) -> None:
        offer = self.sources.named(hole, source)
        if offer and self._feed(hole, offer, "named in the plan"):
            return
        summary = f"{hole.node.label} cannot take {quote(hole.name)} from {quote(source)}"
        others = [source_name(each) for each in islice(self.sources.before(hole), NEAREST) if each != offer]
        advice = suggest(source, others, "name an output of a node that it depends on")
        self._object("unresolved-reference", hole.node.id, ("sources", hole.name), summary, advice)

    def _object_to_stray_sources(self) -> None:
        open_names: dict[str, list[str]] = {name: [] for name in self.outline.ids}
        for hole in self.open_inputs:
            open_names[hole.node.id].append(hole.name)
        for node_id, node in zip(self.outline.ids, self.outline.plan.nodes, strict=True):
            for name in node.sources:
                if name in node.inputs:
                    summary = f"the input {quote(name)} of {quote(node_id)} has both a value and a source"
                    self._object("schema-violation", node_id, ("sources", name), summary, "keep one")
                elif name not in open_names[node_id]:
                    summary = f"{quote(node_id)} has no input {quote(name)}"
                    advice = suggest(name, open_names[node_id], "remove it")
                    self._object("unknown-field", node_id, ("sources", name), summary, advice)

    def _object_to_unfed(self, hole: Hole) -> None:
        summary = f"nothing supplies the input {quote(hole.name)} of {hole.node.label}"
        advice = "give it a value in `inputs`, name an earlier output in `sources`, or add a node that gives it"
        if offer := self.sources.doubtful(hole):
            summary += f": {quote(source_name(offer))} may be absent"
            advice = "give it a value in `inputs`, or name that output in `sources` to take it all the same"
        self._object("missing-input", hole.node.id, ("type",), summary, advice)

    def _object(self, rule: str, node_id: str, keys: tuple[str, ...], summary: str, advice: str) -> None:
        self.objections.append(Objection(rule, ("nodes", self.outline.index_of[node_id], *keys), summary, advice))
