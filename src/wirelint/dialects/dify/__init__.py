"""dify: Dify's exported apps, in `workflow` and `advanced-chat` mode."""

from typing import Any

from wirelint.dialects.common.signs import ending_in
from wirelint.dialects.dialect import Clues, Context, Dialect, Signs
from wirelint.model.workflow import Workflow
from wirelint.syntax.document import At


def _recognises(root: Any, clues: Clues) -> bool:
    if not isinstance(root, dict) or not isinstance(root.get("app"), dict):
        return False
    has_graph = isinstance(root.get("workflow"), dict) and "graph" in root["workflow"]
    return root["app"].get("mode") in ("workflow", "advanced-chat") and (has_graph or root.get("kind") == "app")


def _lower(at: At, context: Context) -> list[Workflow]:
    from wirelint.dialects.dify.lower import lower

    return [lower(at, context)]


_SIGNS = Signs(ending_in("workflow", "advanced-chat"), (("app", "mode", "workflow", "graph"),))
DIALECT = Dialect(
    "dify",
    _SIGNS,
    _recognises,
    _lower,
    ("app", "model_config"),
    lambda root: "an `app.mode` of `workflow` or `advanced-chat`, and a `workflow.graph`",
)
