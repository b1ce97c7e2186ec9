"""Catalog files and folders."""

import os

from wirelint.catalog.interfaces import CatalogEntry
from wirelint.project.disk import Disk, SetupError
from wirelint.report import Report
from wirelint.syntax.document import Problem
from wirelint.syntax.read import language_of, read
from wirelint.wording import join_words

# The format of an entry that stands for a file of mappings, given among the catalogs.
MAPPINGS = "mappings"
CATALOG_NAMES = ("wirelint.catalog.json", "wirelint.catalog.yaml", "wirelint.catalog.yml", "agent_registry.json")


def load_catalogs(path: str, disk: Disk, notes: list[str]) -> list[CatalogEntry]:
    """In a folder, a sound file that is no catalog is passed over with a note."""
    disk.exists(path)  # Each folder is noted before it is listed, so that a file added in between is a change.
    if not os.path.isdir(path):
        return parse_catalog(disk.read(path), path)
    entries = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in subfolders:
            disk.exists(os.path.join(folder, name))
        for file in (os.path.join(folder, name) for name in sorted(names) if language_of(name)):
            found = parse_catalog(disk.read(file), file, may_be_other=True)
            entries += found
            notes += [] if found else [f"{file} is no catalog, and was passed over"]
    if not entries:
        raise SetupError(f"the folder {path} holds no catalog")
    return entries


def parse_catalog(content: str | bytes, path: str, *, may_be_other: bool = False) -> list[CatalogEntry]:
    from wirelint.catalog.formats import FORMATS, format_of, read_catalog
    from wirelint.project.mappings import is_mapping_file

    source = read(content, language_of(path))
    report = Report(path, source)
    report.add_problems(source.problems)
    entries = []
    for document in source.documents if not source.problems else ():
        if catalog_format := format_of(document):
            types, faults = read_catalog(document, catalog_format)
            report.add_faults(document, faults)
            entries.append(CatalogEntry(catalog_format.name, types, path))
        elif is_mapping_file(document.root):
            entries.append(CatalogEntry(MAPPINGS, {}, path))
    if not entries and not source.problems and not may_be_other:
        advice = "use " + join_words((each.title for each in reversed(FORMATS)), "or")
        report.add_problems([Problem("schema-violation", (0, 0), "this is no catalog that wirelint knows", advice)])
    if report.findings:
        raise SetupError(f"the catalog {path} is broken", report.findings)
    return entries
