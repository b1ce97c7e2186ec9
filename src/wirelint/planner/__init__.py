"""From a request to a plan, and from a plan to a workflow that passes the linter. It knows no dialect."""

from collections.abc import Mapping
from typing import Any

from wirelint.assist.llm import Model, ModelError
from wirelint.dialects.skeleton import BUILDABLE
from wirelint.planner.builder import Built, build_for
from wirelint.planner.conversation import ConversationError, Planner, Turn
from wirelint.planner.files import from_data
from wirelint.planner.history import History, Question
from wirelint.planner.plan import Plan, PlanError, PlanNode
from wirelint.planner.target import Catalogs, Folder, Target
from wirelint.syntax.read import Language

__all__ = [
    "Built",
    "ConversationError",
    "History",
    "Model",
    "ModelError",
    "Plan",
    "PlanError",
    "PlanNode",
    "Planner",
    "Question",
    "Turn",
    "build",
]


def build(
    plan: Plan | Mapping[str, Any],
    dialect: str = BUILDABLE[0],
    *,
    catalogs: Catalogs = (),
    folder: Folder = None,
    language: Language | None = None,
) -> Built:
    """The workflow that `wirelint build` writes for a plan. It needs no model.

    Each of `catalogs` is a file, a folder, or a catalog as parsed JSON; those around `folder` apply too.
    Raises `PlanError` if no sound workflow comes of the plan, and `SetupError` for a broken plan or catalog.
    """
    plan = plan if isinstance(plan, Plan) else from_data(plan, Plan)
    return build_for(plan, Target(dialect, catalogs, folder), language)
