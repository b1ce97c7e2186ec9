"""The conversation that leads from a request to a plan, and the rounds of repair that lead on to a workflow."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from wirelint.assist.llm import Model, ask, chosen_model
from wirelint.dialects.skeleton import BUILDABLE
from wirelint.planner import prompts
from wirelint.planner.builder import Built, build_for
from wirelint.planner.files import from_data
from wirelint.planner.filling import Filler
from wirelint.planner.history import PHASES, Entry, History, Phase, Question
from wirelint.planner.outline import Outline
from wirelint.planner.plan import Objection, Plan, PlanError
from wirelint.planner.requests import as_messages, next_turn
from wirelint.planner.target import Catalogs, Folder, Target
from wirelint.planner.window import room_in
from wirelint.syntax.read import Language
from wirelint.wording import count, printable

MAX_TURNS = 25
_MOST_CORRECTIONS = 2
_MOST_REPAIRS = 3


class ConversationError(Exception):
    """The conversation cannot go on as asked. The text is for the user."""


class Turn(NamedTuple):
    """The model's latest reply, with the latest plan. `problems` say why that plan will not do."""

    message: str
    phase: Phase
    question: Question | None
    plan: Plan | None
    problems: list[str]

    @property
    def is_ready(self) -> bool:
        return self.plan is not None and not self.problems and self.question is None


class Planner:
    """One conversation, whose methods are awaited one at a time. Any number of planners can overlap.

    `window` is the model's context in tokens, where litellm does not know it. `tell` hears of what
    was passed over or repaired. Every method may raise `ModelError`, which leaves `history` fit to resume.
    """

    def __init__(
        self,
        dialect: str = BUILDABLE[0],
        *,
        catalogs: Catalogs = (),
        folder: Folder = None,
        model: Model | None = None,
        quick: bool = False,
        max_turns: int = MAX_TURNS,
        window: int | None = None,
        tell: Callable[[str], None] = lambda note: None,
    ) -> None:
        self.target = Target(dialect, catalogs, folder)
        self.target.require_types()
        self.history: History | None = None
        # The latest plan, with whatever values `generate` has found for it.
        self.plan: Plan | None = None
        self._model = model or chosen_model()
        self._is_quick = quick
        self._max_turns = max_turns
        self._window = window
        self._tell = tell

    async def start(self, request: str) -> Turn:
        """Raises `ConversationError` at the turn limit, or if a quick conversation comes to no plan."""
        self.history = History(format_version=1, dialect=self.target.dialect, messages=[_from_user(request)])
        self.plan = None
        return await self._advance()

    async def respond(self, text: str) -> Turn:
        """An answer, or a wish for a change. To send it again after a failure does not repeat it."""
        messages = self._started().messages
        if messages[-1] != (entry := _from_user(text)):
            messages.append(entry)
        return await self._advance()

    async def resume(self, history: History | Mapping[str, Any], text: str | None = None) -> Turn:
        """With `text`, as `respond` does. Without, the model is asked only if it owes a reply."""
        self.history = history.model_copy(deep=True) if isinstance(history, History) else from_data(history, History)
        self.history.dialect, self.plan = self.target.dialect, self.history.plan
        if text is not None:
            return await self.respond(text)
        is_owed = self.history.messages[-1].role != "assistant" or (self._is_quick and not self._turn().is_ready)
        return await self._advance() if is_owed else self._turn()

    async def generate(self, language: Language | None = None) -> Built:
        """Raises `ConversationError` if no plan is ready, and `PlanError` if errors outlast the repairs."""
        history = self._started()
        if not self._turn().is_ready or not history.plan:
            raise ConversationError("no plan is ready; go on with the conversation until a turn `is_ready`")
        filler = Filler(self.target, self._model, await room_in(self._model, self._window), self._tell)
        repairs = 0
        while True:
            plan = self.plan = history.plan.model_copy(deep=True)
            try:
                await filler.fill(plan, as_messages(history.messages))
                return build_for(plan, self.target, language)
            except PlanError as error:
                if (repairs := repairs + 1) > _MOST_REPAIRS:
                    raise
                self._tell(f"repair {repairs} of {_MOST_REPAIRS}: {error.objections[0].summary}")
                filler.note(plan, error.objections)
                await self._repair(error.objections)

    def require_another_turn(self) -> None:
        """Raises `ConversationError` at the turn limit, so that a caller need not ask for an answer in vain."""
        if sum(entry.role == "assistant" for entry in self._started().messages) >= self._max_turns:
            limit = count(self._max_turns, "turn")
            raise ConversationError(f"the conversation has reached its limit of {limit}; start anew, or allow more")

    def _started(self) -> History:
        if self.history is None:
            raise ConversationError("the conversation has not begun; start it, or resume one")
        return self.history

    async def _advance(self) -> Turn:
        """A plan that will not do goes back to the model before the user sees it."""
        history = self._started()
        for corrections_left in range(_MOST_CORRECTIONS, -1, -1):
            self.require_another_turn()
            await self._hear(history, may_ask=not self._is_quick)
            turn = self._turn()
            if turn.is_ready or not (self._is_quick or (turn.problems and not turn.question)):
                return turn
            if corrections_left:
                correction = prompts.objecting(turn.problems) if turn.problems else prompts.NO_PLAN
                history.messages.append(Entry(role="wirelint", content=correction))
        if self._is_quick:
            reason = turn.problems[0] if turn.problems else f"it said: {printable(turn.message[:300])}"
            raise ConversationError(f"the model came to no plan that can be built; {reason}")
        return turn

    async def _repair(self, objections: list[Objection]) -> None:
        """Only its plan is kept, so that repairs use up no turns and leave no question open."""
        history = self._started()
        complaint = Entry(role="wirelint", content=prompts.objecting(each.message for each in objections))
        # The model is shown the ids that the objections use.
        aside = history.model_copy(update={"messages": [*history.messages, complaint], "plan": self.plan})
        if plan := await self._hear(aside, may_ask=False):
            history.plan = plan

    async def _hear(self, history: History, *, may_ask: bool) -> Plan | None:
        request = next_turn(history, self.target, await room_in(self._model, self._window), may_ask=may_ask)
        answer = await ask(self._model, request)
        if plan := answer.plan.as_plan() if answer.plan else None:
            history.plan = self.plan = plan
        question = answer.question.as_question() if answer.question and may_ask else None
        history.messages.append(Entry(role="assistant", content=answer.message, phase=answer.phase, question=question))
        return plan

    def _turn(self) -> Turn:
        history, problems = self._started(), []
        last = history.messages[-1]
        try:
            if history.plan:
                Outline(history.plan, self.target)
        except PlanError as error:
            problems = [each.message for each in error.objections]
        if last.role != "assistant":
            problems.append("the model has yet to answer the last message")
        return Turn(last.content, last.phase or PHASES[0], last.question, history.plan, problems)


def _from_user(text: str) -> Entry:
    if not text.strip():
        raise ConversationError("the message is empty; say what the workflow is to do")
    return Entry(role="user", content=text.encode(errors="replace").decode())
