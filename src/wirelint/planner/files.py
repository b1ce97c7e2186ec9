"""Plans and histories on disk. What is wrong with one is reported at its line."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel

from wirelint.model.findings import Fault
from wirelint.planner.plan import Objection, Place
from wirelint.project.disk import SetupError
from wirelint.report import Report
from wirelint.syntax.document import OPAQUE, At, Document, Problem
from wirelint.syntax.read import language_of, read
from wirelint.syntax.writing import Style
from wirelint.validation.schemas import validate

M = TypeVar("M", bound=BaseModel)


class Parsed(NamedTuple, Generic[M]):
    value: M
    report: Report

    def placing(self, objections: Iterable[Objection]) -> Report:
        """The objections as findings in this file."""
        report, document = Report(self.report.path, self.report.source), self.report.source.documents[0]
        faults = (
            Fault(each.rule, _at(document, each.place), each.summary, each.advice, "error") for each in objections
        )
        report.add_faults(document, faults)
        return report


def parse(content: str | bytes, path: str, model: type[M]) -> Parsed[M]:
    """Raises `SetupError`. The model's schema is the one of its name."""
    kind = model.__name__.lower()
    report = Report(path, source := read(content, language_of(path)))
    report.add_problems(source.problems)
    if not source.problems and len(source.documents) != 1:
        summary = f"this file holds {'several documents' if source.documents else 'nothing'}"
        report.add_problems([Problem("schema-violation", (0, 0), summary, f"write one {kind} in it")])
    if not report.findings:
        document = source.documents[0]
        report.add_faults(document, list(_beyond_json(document.top)) or validate(document, document.top, kind))
    if report.findings:
        raise SetupError(f"the {kind} {path} is broken", report.findings)
    root = source.documents[0].root
    return Parsed(model.model_validate({key: root[key] for key in root if key != "$schema"}), report)


def from_data(data: Mapping[str, Any], model: type[M]) -> M:
    """For what a program holds as parsed JSON. Raises `SetupError`."""
    return parse(json.dumps(data, indent=2), f"<{model.__name__.lower()}>.json", model).value


def dump(value: BaseModel, path: str) -> bytes:
    """As YAML if the name says so, and else as JSON."""
    text = Style(is_json=language_of(path) != "yaml").document(value.model_dump(mode="json", exclude_defaults=True))
    return text.encode(errors="replace")


def _beyond_json(top: At) -> Iterator[Fault]:
    pending = [top]
    for at in pending:
        if isinstance(value := at.value, dict | list):
            pending += [At(value, key) for key in (value if isinstance(value, dict) else range(len(value)))]
        elif value == OPAQUE or json.dumps(value).lstrip("-") in ("NaN", "Infinity"):
            yield Fault("schema-violation", at, "JSON has no such value", "write a plain value, or put it in quotes")


def _at(document: Document, place: Place) -> At:
    """As far along the place as the file goes."""
    at = document.top
    for key in place:
        holder: Any = at.value
        if not isinstance(holder, dict | list) or (isinstance(holder, dict) and key not in holder):
            break
        at = At(holder, key)
    return at
