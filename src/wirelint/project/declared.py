"""The schemas that the settings give for a workflow's input and for its tasks' results."""

import os
from collections.abc import Mapping
from typing import Any

from wirelint.catalog.interfaces import DECLARED, CatalogEntry, Interface
from wirelint.model.findings import Fault
from wirelint.project.disk import Disk, SetupError
from wirelint.report import Report
from wirelint.syntax.document import At, Object, Problem
from wirelint.syntax.read import language_of, read
from wirelint.validation.user_schemas import check_schema, shape_of_schema


def inline_schema_faults(entries: list[Object]) -> list[Fault]:
    places = [At(entry, "input") for entry in entries if "input" in entry]
    places += [At(entry["results"], name) for entry in entries for name in entry.get("results", ())]
    return [fault for at in places if isinstance(at.value, dict) for fault in check_schema(at)]


def declared_entry(schemas: Mapping[str, str | Object], folder: str, disk: Disk) -> CatalogEntry:
    interfaces = {}
    for name, given in schemas.items():
        schema = _load(os.path.normpath(os.path.join(folder, given)), disk) if isinstance(given, str) else given
        # An author who lists nothing as required has not said that everything is optional.
        interfaces[name] = Interface(outputs=shape_of_schema(schema, obey_required="required" in schema))
    return CatalogEntry(DECLARED, interfaces)


def _load(path: str, disk: Disk) -> Any:
    source = read(disk.read(path), language_of(path))
    report = Report(path, source)
    if source.problems:
        report.add_problems(source.problems)
    elif len(source.documents) == 1 and isinstance(source.documents[0].root, dict):
        report.add_faults(source.documents[0], check_schema(source.documents[0].top))
    else:
        report.add_problems([Problem("schema-violation", (0, 0), "this is no JSON Schema", "write one object in it")])
    if report.findings:
        raise SetupError(f"the schema {path} is broken", report.findings)
    return source.documents[0].root
