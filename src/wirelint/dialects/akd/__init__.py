"""akd: NASA-IMPACT's Accelerated Knowledge Discovery workflows, wired by JSONPath."""

from typing import Any

from wirelint.dialects.common.signs import ending_in, names_our_schema, objects_in
from wirelint.dialects.dialect import Clues, Context, Dialect, Signs
from wirelint.model.workflow import Workflow
from wirelint.syntax.document import At

_FLOW_ROOT_KEYS = frozenset(("mappings", "store", "inputs", "outputs", "start_node"))
_FLOW_NODE_KEYS = frozenset(
    ("params", "inputs", "outputs", "publishes", "actions", "scatter", "gather", "input_mappings", "output_mappings")
)


def _recognises(root: Any, clues: Clues) -> bool:
    if not isinstance(root, dict) or names_our_schema(root, "flow"):
        return False
    nodes, edges = objects_in(root, "nodes"), objects_in(root, "edges")
    if names_our_schema(root, "akd") or root.get("workflow_type") == "AKDResearchWorkflow":
        return True
    if any(isinstance(node.get("input"), dict) and "fields" in node["input"] for node in nodes):
        return True
    if "workflow_type" in root and any("type" in node for node in nodes):
        return True
    is_flow = (
        not _FLOW_ROOT_KEYS.isdisjoint(root)
        or any(not _FLOW_NODE_KEYS.isdisjoint(node) for node in nodes)
        or any("action" in edge or "source" in edge for edge in edges)
        or ".flow." in clues.file_name
    )
    if is_flow or not any("type" in node or "type_" in node for node in nodes):
        return False
    return any("from_node" in edge for edge in edges) or any(
        "io_map" in node and "type" in node and "id" not in node for node in nodes
    )


def _lower(at: At, context: Context) -> list[Workflow]:
    from wirelint.dialects.akd.lower import lower

    return [lower(at, context)]


_SIGNS = Signs(ending_in("workflow_type", "nodes"), (("workflow_type", "nodes", "from_node"),))
DIALECT = Dialect(
    "akd",
    _SIGNS,
    _recognises,
    _lower,
    ("workflow_type",),
    lambda root: "a `nodes` list whose entries have a `type`",
)
