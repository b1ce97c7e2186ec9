"""What the model says while planning. It has no say in whether a plan is ready."""

from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field

from wirelint.assist.llm import Reply
from wirelint.planner.history import Phase, Question, QuestionKind
from wirelint.planner.plan import Plan, PlanNode

_AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)


def _make_strict(schema: dict[str, Any]) -> None:
    for member in schema["properties"].values():
        member.pop("default", None)
    schema.pop("description", None)
    schema.update(required=list(schema["properties"]), additionalProperties=False)


class Lenient(Reply):
    """Its schema asks for every field, as strict structured output must. A model that omits one is understood."""

    model_config = ConfigDict(json_schema_extra=_make_strict)


class Step(Lenient):
    id: str | None = None
    type: str
    reason: str = ""
    confidence: float | None = Field(default=None, ge=0, le=1)
    depends_on: list[str] | None = None
    action: str | None = None


class Proposal(Lenient):
    goal: str = ""
    nodes: list[Step]

    @classmethod
    def of(cls, plan: Plan) -> "Proposal":
        return cls.model_validate(plan.model_dump())

    def as_plan(self) -> Plan | None:
        nodes = [PlanNode.model_validate(step.model_dump() | {"id": step.id or None}) for step in self.nodes]
        return Plan(goal=self.goal, nodes=nodes) if nodes else None


class Asked(Lenient):
    text: str
    kind: Annotated[QuestionKind, _AnyCase] = "open_ended"
    options: list[str] | None = None
    suggested_answer: str | None = None

    def as_question(self) -> Question | None:
        return Question(**self.model_dump(exclude_none=True)) if self.text.strip() else None


class Answer(Lenient):
    message: str
    phase: Annotated[Phase, _AnyCase]
    question: Asked | None = None
    plan: Proposal | None = None
