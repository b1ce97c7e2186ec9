"""Where the interface of a capability or of a child workflow comes from."""

from collections.abc import Collection, Iterator
from typing import Any

from wirelint.catalog.interfaces import Interface
from wirelint.catalog.wf import artifact_name, payload_shape, read_definitions
from wirelint.dialects.common.values import items_of
from wirelint.dialects.dialect import Context
from wirelint.dialects.wf.reducers import dotted_name
from wirelint.dialects.wf.schemas import sound_schema
from wirelint.model.findings import Fault
from wirelint.syntax.document import Object

_SCHEMA_KEYS = "input_schema", "output_schema"


class Definitions:
    """A plan's own come first, then the catalogs', then the snapshots of the artifact around the plan."""

    def __init__(self, root: Object, context: Context, faults: list[Fault]) -> None:
        document, catalog = context
        entries = [at.value for at in items_of(root, "node_defs") if not document.doubts(at.value)]
        embedded = read_definitions(entries, faults)
        for entry in entries:
            if None in [sound_schema(entry, key, document, faults) for key in _SCHEMA_KEYS]:
                embedded[entry["name"]] = Interface()
        is_doubtful = document.doubts(root, "node_defs")
        snapshots = {} if document.doubts(document.root) else dict(_snapshots(document.root))
        self.capabilities = embedded if is_doubtful else snapshots | catalog.types | embedded
        is_complete = not is_doubtful and (embedded or catalog.has_format("wf", "wirelint"))
        # Every capability there is, but for the built-in ones; None if that is unknown.
        self.known: Collection[str] | None = self.capabilities if is_complete else None
        self._children = catalog.of_format("wf-workflow")

    def child(self, reference: Object | str | None) -> Interface | None:
        if isinstance(reference, dict):
            reference = reference.get("name") or artifact_name(reference.get("artifact_id"), reference.get("version"))
        return self._children.get(reference or "")


def _snapshots(artifact: Object) -> Iterator[tuple[str, Interface]]:
    """The wrapper is not validated, so nothing in it is taken on trust."""
    required: Any = artifact.get("required_capabilities")
    if isinstance(required, list):
        required = {dotted_name(entry.get("ref")) or "": entry for entry in required if isinstance(entry, dict)}
    for name, entry in required.items() if isinstance(required, dict) else ():
        schemas = [entry.get(f"{key}_snapshot") if isinstance(entry, dict) else None for key in _SCHEMA_KEYS]
        inputs, outputs = (payload_shape(schema) if isinstance(schema, dict) else None for schema in schemas)
        yield name, Interface(inputs, outputs)
