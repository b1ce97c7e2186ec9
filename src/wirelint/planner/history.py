"""A conversation with the planner, as it is saved and resumed."""

from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from wirelint.dialects.skeleton import BUILDABLE
from wirelint.planner.plan import Plan

Phase = Literal[
    "initial_requirements",
    "goal_clarification",
    "agent_selection",
    "io_specification",
    "workflow_construction",
    "validation",
    "finalization",
]
PHASES: tuple[Phase, ...] = get_args(Phase)
QuestionKind = Literal["open_ended", "multiple_choice", "confirmation", "specification"]
_DIALECTS: Any = {"enum": list(BUILDABLE)}


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    kind: QuestionKind = "open_ended"
    options: list[str] = []
    suggested_answer: str | None = None


class Entry(BaseModel):
    """One message. Those of `wirelint` tell the model why its plan will not do."""

    model_config = ConfigDict(extra="forbid")

    role: Literal["user", "assistant", "wirelint"]
    content: str
    phase: Phase | None = None
    question: Question | None = None


class History(BaseModel):
    """What `wirelint plan --history` saves. The first message is the request, and `plan` is the latest."""

    model_config = ConfigDict(extra="forbid")

    format_version: Literal[1] = Field(
        json_schema_extra={"x-error": ["this wirelint does not know the format version {value}", "upgrade wirelint"]}
    )
    dialect: str = Field(json_schema_extra=_DIALECTS)
    messages: list[Entry] = Field(min_length=1)
    plan: Plan | None = None
