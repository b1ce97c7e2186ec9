"""What the model adds to a plan: fixed values, sources that no tier finds, and names for outputs that collide.

Each answer goes into the plan, so that `wirelint build` makes the same workflow from it without a model.
"""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from wirelint.analysis.offers import Offer
from wirelint.assist.llm import Message, Model, Reply, UnusableReplyError, ask
from wirelint.assist.questions import CONFIDENT, Question, Suggestion, about_collision, about_hole
from wirelint.fixes.collisions import overwritten
from wirelint.fixes.listing import Fixer
from wirelint.fixes.site import Site
from wirelint.fixes.tiers import Hole
from wirelint.model.expressions import Ref
from wirelint.model.operations import Write
from wirelint.model.shapes import describe
from wirelint.model.workflow import Node
from wirelint.planner.builder import wired
from wirelint.planner.keys import colliding
from wirelint.planner.outline import Outline
from wirelint.planner.plan import Objection, Plan, PlanNode
from wirelint.planner.sources import source_name
from wirelint.planner.target import Target
from wirelint.planner.values import values_in, values_request
from wirelint.planner.wiring import Wiring, site_of
from wirelint.report import Report
from wirelint.syntax.changes import EditRefusedError
from wirelint.syntax.document import Object
from wirelint.wording import quote

_CALLS_AT_ONCE = 4
_MOST_EARLIER_OUTPUTS = 30


class Filler:
    """It remembers each node's values from one round of repair to the next. `tell` hears what was passed over."""

    def __init__(self, target: Target, model: Model, room: int, tell: Callable[[str], None]) -> None:
        self._target = target
        self._model = model
        self._room = room
        self._tell = tell
        self._values: dict[tuple[str | None, str], Object] = {}
        self._problems: dict[str | None, list[str]] = {}

    def note(self, plan: Plan, objections: Iterable[Objection]) -> None:
        """The nodes that these are about will be asked about again."""
        self._problems = {}
        for objection in objections:
            for index in objection.place[1:2]:
                self._problems.setdefault(plan.nodes[int(index)].id, []).append(objection.message)

    async def fill(self, plan: Plan, conversation: Sequence[Message]) -> None:
        """In place, so that what was done outlasts a failure. Raises `PlanError` and `ModelError`."""
        for node, name in zip(plan.nodes, Outline(plan, self._target).ids, strict=True):
            node.id = name
        wiring = Wiring(plan, self._target)
        fed = {(wire.node, wire.input) for wire in wiring.wires}
        holes: dict[str | None, list[Hole]] = {}
        for hole in wiring.open_inputs:
            if (hole.node.id, hole.name) not in fed:
                holes.setdefault(hole.node.id, []).append(hole)
        asked = (node for node in plan.nodes if node.id in holes)
        await _together(self._give_values(node, holes[node.id], wiring, conversation) for node in asked)
        wiring = Wiring(plan, self._target)
        await _together(self._give_source(hole, wiring) for hole in wiring.unfed)
        report = wired(wiring := Wiring(plan, self._target))
        for facts in report.facts[:1]:
            if writes := [write for rivals in colliding(facts) for write in overwritten(rivals, facts) if write.name]:
                await self._give_names(writes, report, wiring)

    async def _give_values(
        self, node: PlanNode, holes: list[Hole], wiring: Wiring, conversation: Sequence[Message]
    ) -> None:
        key, fields = (node.id, node.type), {hole.name: hole.want.field for hole in holes}
        if key not in self._values or node.id in self._problems:
            request = values_request(fields, self._about(node, holes[0], wiring), conversation, self._room)
            try:
                self._values[key] = values_in(await ask(self._model, request), fields)
            except UnusableReplyError as error:
                self._tell(f"{quote(node.id)} got no values: {error}")
        node.inputs = node.inputs | {name: value for name, value in self._values.get(key, {}).items() if name in fields}

    def _about(self, node: PlanNode, hole: Hole, wiring: Wiring) -> Object:
        wholes = (offer for offer in wiring.sources.certain(hole) if not offer.depth)
        earlier = {source_name(offer): describe(offer.field.shape) for offer in islice(wholes, _MOST_EARLIER_OUTPUTS)}
        placeholder = self._target.skeleton.placeholder
        about = {
            "goal": wiring.outline.plan.goal,
            "step": node.id,
            "type": node.type,
            "does": self._target.types[node.type].description,
            "chosen_because": node.reason,
            "earlier_outputs": earlier,
            "placeholders": [placeholder % source for source in earlier] if placeholder else None,
            "your_last_values": self._values.get((node.id, node.type)),
            "problems_to_mend": self._problems.get(node.id),
        }
        return {key: value for key, value in about.items() if value}

    async def _give_source(self, hole: Hole, wiring: Wiring) -> None:
        site = _AncestorsOnly(wiring.report, list(wiring.sources.certain(hole)))
        _, found = await self._answer(lambda: about_hole(hole, None, site, Fixer(wiring.report)))
        if not found or not found.wiring:
            return
        source = next(source_name(offer) for offer in site.offered if offer.location.path == found.wiring.path)
        if found.confidence >= CONFIDENT:
            node = wiring.planned(hole.node)
            node.sources = node.sources | {hole.name: source}
        else:
            subject = f"{quote(hole.name)} of {hole.node.label}"
            self._tell(f"{quote(source)} might feed {subject} ({found.origin}), and was left unwired")

    async def _give_names(self, writes: list[Write], report: Report, wiring: Wiring) -> None:
        """Where this gives none, the builder falls back to `<node>_<key>`."""
        site = site_of(report)
        reply, _ = await self._answer(lambda: about_collision(writes, None, site, Fixer(report)))
        names = reply.model_dump(exclude={"reason", "confidence"}).values() if reply else ()
        for write, name in zip(writes, names, strict=False):
            node = wiring.planned(site.facts.writings[write].node)
            node.output_names = {write.name: name} | node.output_names

    async def _answer(
        self, make_question: Callable[[], Question | Suggestion]
    ) -> tuple[Reply | None, Suggestion | None]:
        with suppress(EditRefusedError):
            if isinstance(question := make_question(), Question):
                try:
                    reply = await ask(self._model, question.request)
                    return reply, question.conclude(reply, self._model.name or "")
                except UnusableReplyError as error:
                    self._tell(f"there is no suggestion for {question.subject}: {error}")
        return None, None


class _AncestorsOnly(Site):
    """It keeps from the model what the builder would not take."""

    def __init__(self, report: Report, offered: list[Offer]) -> None:
        super().__init__(report.workflows[0], report.options.load_mappings)
        self.offered = offered

    def offers(self, reader: Node | Ref, limit: int | None = None) -> Iterator[Offer]:
        return iter(self.offered)


async def _together(calls: Iterable[Coroutine[Any, Any, None]]) -> None:
    """A few at a time. The first failure ends the others, and is raised as it is."""
    pending = iter(calls)

    async def work() -> None:
        for call in pending:
            await call

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(_CALLS_AT_ONCE):
                group.create_task(work())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
