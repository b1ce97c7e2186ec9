"""wf: ldlda/wf drafts and plans, with typed state, routes by outcome and ordered binding lists."""

from typing import Any

from wirelint.dialects.common.signs import ending_in, names_our_schema
from wirelint.dialects.dialect import Clues, Context, Dialect, Signs
from wirelint.model.workflow import Workflow
from wirelint.syntax.document import At, Document


def _wrapper_key(root: Any) -> str | None:
    """A stored workspace holds a draft, and an artifact a plan."""
    if not isinstance(root, dict) or "state_schema" in root:
        return None
    return next((key for key in ("draft", "plan") if isinstance(root.get(key), dict)), None)


def _recognises(root: Any, clues: Clues) -> bool:
    inner = root[key] if (key := _wrapper_key(root)) else root
    if not isinstance(inner, dict):
        return False
    is_wf = "state_schema" in inner and "start" in inner and ("steps" in inner or "nodes" in inner)
    return is_wf or names_our_schema(inner, "wf")


def _locate(document: Document) -> list[At]:
    key = _wrapper_key(document.root)
    return [At(document.root, key) if key else document.top]


def _lower(at: At, context: Context) -> list[Workflow]:
    from wirelint.dialects.wf.lower import lower

    return [lower(at, context)]


_SIGNS = Signs(ending_in("state_schema"), (("state_schema", "start"),))
DIALECT = Dialect(
    "wf",
    _SIGNS,
    _recognises,
    _lower,
    ("state_schema", "input_schema", "output_schema", "start", "routes", "node_defs"),
    lambda root: "`state_schema`, `start`, and either `steps` or `nodes`",
    _locate,
)
