"""flow: plain nodes and edges over a shared store, for teams that run their own engine."""

from typing import Any

from wirelint.dialects.common.signs import ending_in, names_our_schema, objects_in
from wirelint.dialects.dialect import Clues, Context, Dialect, Signs
from wirelint.dialects.flow.keys import EDGE_SOURCES, EDGE_TARGETS, NODE_KEYS, ROOT_KEYS
from wirelint.model.workflow import Workflow
from wirelint.syntax.document import At, Object

_TELLING_NODE_KEYS = ("io_map", "output_mappings", "scatter", "publishes")


def _recognises(root: Any, clues: Clues) -> bool:
    if not isinstance(root, dict):
        return False
    if names_our_schema(root, "flow"):
        return True
    nodes = objects_in(root, "nodes") or objects_in(root, "steps")
    if not nodes:
        return False
    if any(key in node for node in nodes for key in _TELLING_NODE_KEYS) or _maps_nodes(root) or _has_terminal(root):
        return True
    if "nodes" in root and any(node.get("type") == "scatter_gather" for node in nodes):
        return True
    # Counting keys keeps out n8n, ComfyUI and diagram exports, whatever they are called.
    keys = [key for node in nodes for key in node]
    if 2 * sum(key in NODE_KEYS or key == "step_id" for key in keys) <= len(keys):
        return False
    is_likely = "params" in keys or "flow" in clues.file_name.lower() or clues.is_named
    return "outputs" in keys or (is_likely and "nodes" in root)


def _maps_nodes(root: Object) -> bool:
    mappings = root.get("mappings")
    return isinstance(mappings, dict) and any(
        isinstance(entry, dict) and ("input_mappings" in entry or "output_mappings" in entry)
        for entry in mappings.values()
    )


def _has_terminal(root: Object) -> bool:
    return any(
        any(edge.get(key) == "START" for key in EDGE_SOURCES) or any(edge.get(key) == "END" for key in EDGE_TARGETS)
        for edge in objects_in(root, "edges")
    )


def _lacks(root: Any) -> str:
    if objects_in(root, "nodes") or objects_in(root, "steps"):
        return "nodes with keys such as `outputs`, `params` or `io_map`, or an edge from `START`"
    return "a `nodes` list of objects at its root"


def _lower(at: At, context: Context) -> list[Workflow]:
    from wirelint.dialects.flow.lower import lower

    return [lower(at, context)]


_SIGNS = Signs(ending_in("nodes", "steps"), (("nodes", "io_map"), ("nodes", "output_mappings")))
DIALECT = Dialect("flow", _SIGNS, _recognises, _lower, ROOT_KEYS, _lacks)
