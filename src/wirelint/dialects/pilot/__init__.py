"""pilot: AgentsPilot's list of steps, with `{{…}}` references and scatter-gather."""

from typing import Any

from wirelint.dialects.common.signs import ending_in, names_our_schema, objects_in
from wirelint.dialects.dialect import Clues, Context, Dialect, Signs
from wirelint.dialects.pilot.containers import list_key, wrapped_holder
from wirelint.model.workflow import Workflow
from wirelint.syntax.document import At, Document, Object

# Each step type, and the keys of which one shows that the step is PILOT's: other tools use such type names too.
_TELLING_KEYS = {
    "action": ("plugin",),
    "plugin_action": ("plugin",),
    "ai_processing": ("prompt", "input", "config", "params"),
    "llm_decision": ("prompt", "input", "config", "params"),
    "ai_call": ("params",),
    "transform": ("operation",),
    "conditional": ("then_steps", "else_steps", "trueBranch"),
    "scatter_gather": (),
    "loop": ("iterateOver", "loopSteps"),
    "parallel": (),
    "parallel_group": (),
    "switch": ("evaluate",),
    "delay": (),
    "enrichment": ("sources",),
    "validation": ("onValidationFail",),
    "comparison": ("left",),
    "sub_workflow": ("workflowId", "workflowSteps"),
    "human_approval": ("approvalType",),
    "deterministic_extraction": ("input",),
}
STEP_TYPES = tuple(_TELLING_KEYS)
_GRAPH_KEYS = ("nodes", "edges", "start_node", "mappings", "store")
_FLOW_NODE_KEYS = ("io_map", "input_mappings", "output_mappings", "publishes")


def _recognises(root: Any, clues: Clues) -> bool:
    if isinstance(root, dict) and (names_our_schema(root, "pilot") or names_our_schema(root, "flow")):
        return names_our_schema(root, "pilot")
    wrapped = wrapped_holder(root)
    holder = wrapped.value if wrapped else {"": root} if isinstance(root, list) else root
    key = list_key(holder) or ""
    steps = _steps_in(holder, key)
    typed = [step for step in steps if _type_of(step) in _TELLING_KEYS]
    if not typed or 2 * len(typed) < len(steps):
        return False
    if key in ("pilot_steps", "workflow_steps") or ".pilot." in clues.file_name:
        return True
    if key == "steps" and not wrapped:
        return _is_telling(steps) and not _is_flow(root, steps)
    return _is_telling(steps) or any(step["type"] == "scatter_gather" for step in typed)


def _steps_in(holder: Any, key: str) -> list[Object]:
    members = holder.get(key) if isinstance(holder, dict) else None
    # An object keyed by id cannot run, which is worth saying.
    return objects_in({key: list(members.values())} if key == "workflow" and isinstance(members, dict) else holder, key)


def _type_of(step: Object) -> str:
    return step["type"] if isinstance(step.get("type"), str) else ""


def _is_telling(steps: list[Object]) -> bool:
    pending = list(steps)
    for step in pending:
        condition = step.get("condition")
        if any(key in step for key in _TELLING_KEYS.get(_type_of(step), ())) or (
            isinstance(condition, dict) and "conditionType" in condition
        ):
            return True
        pending += objects_in(step, "steps") + objects_in(step, "then")
        pending += objects_in(step.get("scatter"), "steps") + objects_in(step.get("config"), "actions")
    return False


def _is_flow(root: Object, steps: list[Object]) -> bool:
    """flow takes `steps` for `nodes`, and lets a node have any type."""
    if any(key in root for key in _GRAPH_KEYS) or any(key in step for step in steps for key in _FLOW_NODE_KEYS):
        return True
    return any("outputs" in step for step in steps) and not any("plugin" in step for step in steps)


def _locate(document: Document) -> list[At]:
    return [wrapped_holder(document.root) or document.top]


def _lower(at: At, context: Context) -> list[Workflow]:
    from wirelint.dialects.pilot.lower import lower

    return lower(at, context)


# An anchor, a tag, a comment or a block may stand between a key and its value.
_STEP_TYPE = rf"""type["']?\s*:\s*(?:[&*!|>#]|/[/*]|["']?(?:{"|".join(STEP_TYPES)})\b)"""
_SIGNS = Signs(
    (*ending_in("steps", "workflow"), _STEP_TYPE),
    (
        ("pilot_steps",),
        ("workflow_steps", "plugin"),
        ("scatter", "gather", "itemVariable"),
        ("id", "type", "plugin", "action", "params"),
    ),
)
DIALECT = Dialect(
    "pilot",
    _SIGNS,
    _recognises,
    _lower,
    ("pilot_steps", "workflow_steps", "required_inputs"),
    lambda root: "a list of steps with types such as `action`, `transform` or `scatter_gather`",
    _locate,
)
