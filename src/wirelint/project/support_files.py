"""Checking the files that serve workflows: catalogs, and the mappings between node types."""

import os
from collections.abc import Iterator

from wirelint.catalog.formats import format_of
from wirelint.catalog.interfaces import Catalog, Interface
from wirelint.model.findings import Fault, Finding
from wirelint.model.shapes import Kind, Shape
from wirelint.project.catalogs import parse_catalog
from wirelint.project.disk import SetupError
from wirelint.project.mappings import STORE_NAME, Entry, is_mapping_file, read_mappings
from wirelint.report import Report, SupportKind
from wirelint.syntax.document import At, Problem
from wirelint.wording import did_you_mean, nearest, quote, suggest


def check_support_file(report: Report, path: str, expected: SupportKind | None) -> None:
    """`expected` is what its name says it is. `report.kind` stays None for a file that is neither."""
    source = report.source
    report.kind = _kind_of(report, path, expected)
    if report.kind and source.problems:
        report.add_problems(source.problems)
    elif report.kind == "catalog":
        try:
            parse_catalog(source.text, path)
        except SetupError as error:
            _adopt(report, error.findings)
    elif report.kind == "mapping file":
        entries, reading = read_mappings(source.text, path)
        _adopt(report, reading.findings)
        for entry in entries:
            if entry.is_approved:
                report.add_faults(reading.source.documents[0], _faults_of(entry, report.options.catalog))


def _kind_of(report: Report, path: str, expected: SupportKind | None) -> SupportKind | None:
    """Other tools have a `field_mappings.json` too, so a name that is not wirelint's own needs the content."""
    source, roots = report.source, [document.root for document in report.source.documents]
    is_ours = os.path.basename(path).startswith("wirelint.") or path.endswith(STORE_NAME)
    if expected and (is_ours or report.options.is_named):
        return expected
    if expected != "mapping file" and any(map(format_of, source.documents)):
        return "catalog"
    if "->" in source.text and (any(map(is_mapping_file, roots)) or (source.problems and expected == "mapping file")):
        return "mapping file"
    return "catalog" if source.problems and expected != "mapping file" else None


def _adopt(report: Report, findings: list[Finding]) -> None:
    report.add_problems(Problem(each.rule, report.span_of(each), each.summary, each.advice) for each in findings)


def _faults_of(entry: Entry, catalog: Catalog) -> Iterator[Fault]:
    for at in entry.source_type, entry.target_type:
        # A mapping may name a node by its id, or a type of some other catalog, so only a near miss is telling.
        if at.text not in catalog.types and (meant := nearest(at.text, catalog.types, strict=True)):
            summary = f"no catalog has the node type {quote(at.text)}"
            yield Fault("unknown-type", at, summary, did_you_mean(meant), "warning")
    source, target = (catalog.types.get(at.text, Interface()) for at in (entry.source_type, entry.target_type))
    if source.outputs and entry.output.text not in source.incidental:
        yield from _lacking(source.outputs, entry.output, "unresolved-reference", entry.source_type.text, "output")
    if target.inputs and not (target.store_inputs and target.store_inputs.field(entry.input.text)):
        yield from _lacking(target.inputs, entry.input, "unknown-field", entry.target_type.text, "input")


def _lacking(shape: Shape, at: At, rule: str, owner: str, noun: str) -> Iterator[Fault]:
    """A part of a field is named with dots."""
    start = 0
    for name in [at.text] if shape.field(at.text) else at.text.split("."):
        if shape.lossy or shape.kinds != Kind.OBJECT:
            return
        if not (field := shape.field(name)):
            advice = suggest(name, shape.fields.as_dict(), "remove this mapping")
            yield Fault(
                rule, at.within(start, start + len(name)), f"{quote(owner)} has no {noun} {quote(name)}", advice
            )
            return
        shape, start, owner, noun = field.shape, start + len(name) + 1, f"{owner}.{name}", "field"
