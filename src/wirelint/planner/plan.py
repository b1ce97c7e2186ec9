"""A plan: which nodes run and with what values, in no dialect."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

Place = tuple[str | int, ...]


class PlanNode(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str | None = Field(default=None, description="`<type>_<n>` if left out, counting the nodes of each type.")
    type: str = Field(description="A node type of the catalog.")
    reason: str = Field(default="", description="What the node is for.")
    confidence: float | None = Field(default=None, ge=0, le=1, description="How sure the planner is of this choice.")
    depends_on: list[str] | None = Field(
        default=None, description="The ids of the nodes that it waits for. If left out, the node before it."
    )
    action: str | None = Field(
        default=None, description="The outcome on which the run goes on. If left out, `default`, or else the first."
    )
    inputs: dict[str, Any] = Field(default={}, description="Fixed values, by input.")
    sources: dict[str, str] = Field(
        default={}, description="For an input that is not to be left to the mapping tiers: `<node id>.<output>`."
    )
    output_names: dict[str, str] = Field(
        default={}, description="For an output, the store key to move it to if it collides."
    )


def _allow_schema_key(schema: dict[str, Any]) -> None:
    schema["properties"]["$schema"] = {"type": "string"}


class Plan(BaseModel):
    """What `wirelint build` makes a workflow from."""

    model_config = ConfigDict(extra="forbid", json_schema_extra=_allow_schema_key)

    goal: str = Field(default="", description="What the workflow is for.")
    nodes: list[PlanNode] = Field(min_length=1)


class Objection(NamedTuple):
    """Why a plan does not build. `place` leads from the plan's root to the part at fault."""

    rule: str
    place: Place
    summary: str
    advice: str

    @property
    def message(self) -> str:
        return f"{self.summary}; {self.advice}" if self.advice else self.summary


class PlanError(Exception):
    """No sound workflow comes of `plan`."""

    def __init__(self, plan: Plan, objections: Sequence[Objection]) -> None:
        super().__init__("\n".join(each.message for each in objections))
        self.plan = plan
        self.objections = list(objections)
