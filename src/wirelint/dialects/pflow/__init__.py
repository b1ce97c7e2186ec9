"""pflow: its JSON IR, with a flat store or with a record per node."""

from typing import Any

from wirelint.dialects.common.signs import ending_in, objects_in
from wirelint.dialects.dialect import Clues, Context, Dialect, Signs
from wirelint.model.workflow import Workflow
from wirelint.syntax.document import At, Document


def _recognises(root: Any, clues: Clues) -> bool:
    if not isinstance(root, dict):
        return False
    workflow = root["ir"] if isinstance(root.get("ir"), dict) else root
    if "ir_version" in workflow or "ir_version" in root:
        # ONNX models have an `ir_version` too, beside their `graph`.
        return "graph" not in workflow or "nodes" in workflow
    # The loader supplies a missing `ir_version`, so look for what only pflow has.
    nodes = objects_in(workflow, "nodes")
    outputs = workflow.get("outputs")
    return (
        bool(nodes)
        and all("id" in node and "type" in node and "io_map" not in node for node in nodes)
        and (
            "enable_namespacing" in workflow
            or any(isinstance(node.get("batch"), dict) and "items" in node["batch"] for node in nodes)
            or (
                isinstance(outputs, dict)
                and any(isinstance(each, dict) and "source" in each for each in outputs.values())
            )
        )
    )


def _locate(document: Document) -> list[At]:
    """A saved workflow is wrapped in `ir`."""
    root = document.root
    return [At(root, "ir") if isinstance(root, dict) and isinstance(root.get("ir"), dict) else document.top]


def _lower(at: At, context: Context) -> list[Workflow]:
    from wirelint.dialects.pflow.lower import lower

    return lower(at, context)


_SIGNS = Signs(ending_in("ir_version", "nodes"), (("ir_version", "nodes"), ("enable_namespacing", "nodes")))
DIALECT = Dialect(
    "pflow",
    _SIGNS,
    _recognises,
    _lower,
    ("ir", "enable_namespacing", "template_resolution_mode"),
    lambda root: "an `ir_version`",
    _locate,
)
