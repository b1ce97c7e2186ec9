"""Which pflow a file was written for. `ir_version` never changed, so the content must tell."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wirelint.syntax.document import Object

BARE_REFERENCE = re.compile(r"(?<![$\w\\])\$([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)")


class Era(NamedTuple):
    is_flat: bool
    # Whether references are written `$name`, as they were before `${name}`.
    is_bare: bool
    is_certain: bool = True

    @property
    def is_proxy(self) -> bool:
        return self.is_flat and self.is_bare


def params_of(node: Object) -> Object:
    params: Object = node.get("params") or node.get("parameters") or {}
    return params


def era_of(root: Object) -> Era:
    nodes = [node for node in root.get("nodes", ()) if node]
    has_braces = any("${" in text for node in nodes for text in _strings(params_of(node)))
    bare = [
        match[1]
        for node in nodes
        for name, text in params_of(node).items()
        if isinstance(text, str) and (node.get("type"), name) != ("shell", "command")
        for match in BARE_REFERENCE.finditer(text)
    ]
    if "enable_namespacing" in root:
        return Era(
            not root["enable_namespacing"], is_bare=bool(bare) and not has_braces and not root["enable_namespacing"]
        )
    if has_braces or _has_late_fields(root, nodes):
        return Era(is_flat=False, is_bare=False)
    ids = {node.get("id") for node in nodes}
    if any("." in name and name.partition(".")[0] in ids for name in bare):
        return Era(is_flat=False, is_bare=True)
    return Era(is_flat=True, is_bare=True, is_certain=bool(bare or root.get("mappings")))


def _has_late_fields(root: Object, nodes: list[Object]) -> bool:
    return (
        "template_resolution_mode" in root
        or any("batch" in node or "purpose" in node for node in nodes)
        or any("source" in output for output in root.get("outputs", {}).values())
        or any("stdin" in declared for declared in root.get("inputs", {}).values())
    )


def _strings(value: Any) -> Iterator[str]:
    pending = [value]
    for each in pending:
        if isinstance(each, str):
            yield each
        elif isinstance(each, dict | list):
            pending += each.values() if isinstance(each, dict) else each
