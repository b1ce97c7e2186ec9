"""The catalog formats, told apart by content."""

from collections.abc import Callable
from typing import Any, NamedTuple

from wirelint.catalog import akd, mcp, pflow, pilot, wf
from wirelint.catalog.declarations import read_own_catalog
from wirelint.catalog.interfaces import Interface
from wirelint.model.findings import Fault
from wirelint.syntax.document import At, Document
from wirelint.validation.schemas import validate


class Format(NamedTuple):
    """The schema describes the root, or its member `wrapper` where there is one. `read` may trust that it fits."""

    name: str
    title: str
    schema: str
    recognises: Callable[[Any], bool]
    read: Callable[[Any, list[Fault]], dict[str, Interface]]
    wrapper: str = ""


def _is_own(root: Any) -> bool:
    return isinstance(root, dict) and isinstance(root.get("nodes"), dict)


FORMATS = (
    Format("wf", "a list of wf node definitions", "wf-definitions", wf.is_definition_list, wf.read_definitions),
    Format("wf-workflow", "a wf workflow that others call", "wf-child", wf.is_workflow, wf.read_workflow),
    Format("akd", "AKD's agent registry", "akd-registry", akd.is_registry, akd.read_registry),
    Format("pflow", "pflow's registry", "pflow-registry", pflow.is_registry, pflow.read_registry, "nodes"),
    Format("pilot", "a PILOT plugin definition", "pilot-plugin", pilot.is_plugin, pilot.read_plugin),
    Format("mcp", "an MCP `tools/list` reply", "mcp-tools", mcp.is_tool_list, mcp.read_tool_list, "result"),
    Format("wirelint", "a `nodes` map from each type to its interface", "catalog", _is_own, read_own_catalog),
)


def format_of(document: Document) -> Format | None:
    return next((each for each in FORMATS if each.recognises(document.root)), None)


def read_catalog(document: Document, catalog_format: Format) -> tuple[dict[str, Interface], list[Fault]]:
    root, wrapper = document.root, catalog_format.wrapper
    at = At(root, wrapper) if wrapper and isinstance(root, dict) and wrapper in root else document.top
    faults = validate(document, at, catalog_format.schema)
    if not faults and document.doubts(document.root):
        faults = [Fault("schema-violation", document.top, "a YAML tag hides part of this catalog", "write it out")]
    return ({} if faults else catalog_format.read(at.value, faults)), faults
