"""From a request to a plan, and from a plan to a workflow that passes the linter. It knows no dialect."""

import json
from collections.abc import Mapping
from typing import Any

from wirelint.dialects.skeleton import BUILDABLE
from wirelint.planner.builder import Built, build_for
from wirelint.planner.files import parse
from wirelint.planner.plan import Plan, PlanError, PlanNode
from wirelint.planner.target import Catalogs, Folder, Target
from wirelint.syntax.read import Language

__all__ = ["Built", "Plan", "PlanError", "PlanNode", "build"]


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
    plan = plan if isinstance(plan, Plan) else parse(json.dumps(plan, indent=2), "<plan>.json", Plan).value
    return build_for(plan, Target(dialect, catalogs, folder), language)
