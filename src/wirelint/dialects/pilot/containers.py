"""Where a document keeps its list of steps."""

from typing import Any

from wirelint.syntax.document import At

# In the order in which they win. The schema follows the same order.
STEP_LISTS = ("pilot_steps", "workflow_steps", "workflow", "steps")
_WRAPPERS = ("workflow", "phase4_output", "execution_flow")


def list_key(holder: Any) -> str | None:
    """The member that should be the list of steps."""
    return next((key for key in STEP_LISTS if holder.get(key) is not None), None) if isinstance(holder, dict) else None


def wrapped_holder(root: Any) -> At | None:
    """The object that holds the list, where that is one level below the root."""
    if not isinstance(root, dict) or isinstance(root.get(list_key(root)), list):
        return None
    return next((At(root, key) for key in _WRAPPERS if list_key(root.get(key))), None)
