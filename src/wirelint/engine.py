"""The whole pipeline for one file. It is pure: content and options in, findings out."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from wirelint.analysis.dataflow import analyse
from wirelint.analysis.facts import Facts
from wirelint.catalog.interfaces import Catalog
from wirelint.dialects import DIALECTS
from wirelint.dialects.dialect import Clues, Context, Dialect
from wirelint.model.findings import Fault, Finding, Position, Related, Severity
from wirelint.rules import RULES
from wirelint.syntax.document import Document, Problem, Source, Span
from wirelint.syntax.lines import LineIndex
from wirelint.syntax.read import Language, language_of, read
from wirelint.validation.schemas import validate
from wirelint.wording import printable, quote

Level = Severity | Literal["off"]
# These say that a file was not checked, so they cannot be turned off.
_ALWAYS_ON = ("unknown-dialect", "limit-exceeded", "internal-error")


class Options(NamedTuple):
    catalog: Catalog = Catalog()
    levels: Mapping[str, Level] = {}
    # The dialect of this file, whatever its content says.
    dialect: str | None = None
    # The dialect to read it in, if its content says that it is a workflow at all.
    dialect_if_workflow: str | None = None
    # The dialect to keep while the text is too broken to tell.
    last_dialect: str | None = None
    # Whether the user asked for this very file, and so must hear if it is no workflow.
    is_named: bool = False
    language: Language | None = None


class Report:
    """All that is known of one file."""

    def __init__(self, path: str, source: Source, levels: Mapping[str, Level] | None = None) -> None:
        self.path = path
        self.source = source
        self.dialect: str | None = None
        self.facts: list[Facts] = []
        self._levels = levels or {}
        # A YAML anchor shows one fault to several nodes, at one place.
        self._findings: dict[tuple[Span, str, str], Finding] = {}

    @property
    def findings(self) -> list[Finding]:
        return [self._findings[key] for key in sorted(self._findings)]

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.source.text)

    def add_problems(self, problems: Iterable[Problem]) -> None:
        for rule, span, summary, advice, first_seen in problems:
            self._add(rule, span, summary, advice, None, [(first_seen, "first given here")] if first_seen else [])

    def add_faults(self, document: Document, faults: Iterable[Fault]) -> None:
        for rule, at, summary, advice, severity, related in faults:
            notes = [(document.span(place), note) for place, note in related]
            self._add(rule, document.span(at), summary, advice, severity, notes)

    def _add(
        self, rule: str, span: Span, summary: str, advice: str, severity: Severity | None, notes: list[tuple[Span, str]]
    ) -> None:
        level = (None if rule in _ALWAYS_ON else self._levels.get(rule)) or severity or RULES[rule].severity
        if level != "off":
            related = tuple(Related(self.path, *self._range(place), note) for place, note in notes)
            finding = Finding(self.path, rule, level, *self._range(span), summary, advice, related)
            self._findings.setdefault((span, rule, summary), finding)

    def _range(self, span: Span) -> tuple[Position, Position]:
        start, end = (self.lines.locate(min(offset, len(self.source.text))) for offset in span)
        return Position(start[0] + 1, start[1] + 1), Position(end[0] + 1, end[1] + 1)


def lint(content: str | bytes, path: str, options: Options) -> Report:
    """Never raises: a bug of ours becomes a finding in this one file."""
    report = Report(path, Source("", [], []), options.levels)
    try:
        report.source = read(content, options.language or language_of(path))
        _check_source(report, options)
    except Exception as error:
        import traceback

        frame = traceback.extract_tb(error.__traceback__)[-1]
        summary = f"wirelint failed on this file in {quote(frame.name)}: {printable(repr(error)[:200])}"
        report.add_problems([Problem("internal-error", (0, 0), summary, "please report it, with the file if you can")])
    return report


def _check_source(report: Report, options: Options) -> None:
    source = report.source
    clues = Clues(report.path.replace("\\", "/").rpartition("/")[2], options.is_named)
    is_broken = any(problem.rule != "duplicate-key" for problem in source.problems)
    recognised = [(document, _dialect_of(document, clues, options)) for document in source.documents]
    workflows = [(document, dialect) for document, dialect in recognised if dialect]
    if not workflows and is_broken:
        # Too little is left to tell, so the syntax is all that is reported.
        by_name = next((name for name in DIALECTS if f".{name}." in clues.file_name), None)
        report.dialect = options.dialect or options.last_dialect or by_name
        if report.dialect or options.is_named:
            report.add_problems(source.problems)
    elif not workflows:
        if options.is_named:
            report.add_problems([_unknown_dialect(source)])
    else:
        report.dialect = workflows[0][1].name
        report.add_problems(problem for problem in source.problems if problem.summary not in workflows[0][1].excuses)
        for document, dialect in workflows:
            _check_document(report, document, dialect, options)


def _dialect_of(document: Document, clues: Clues, options: Options) -> Dialect | None:
    if options.dialect:
        return DIALECTS[options.dialect]
    root = document.root
    found = next((dialect for dialect in DIALECTS.values() if dialect.recognises(root, clues)), None)
    if options.last_dialect and isinstance(root, dict | list) and document.doubts(root):
        return DIALECTS[options.last_dialect]
    return DIALECTS[options.dialect_if_workflow] if found and options.dialect_if_workflow else found


def _check_document(report: Report, document: Document, dialect: Dialect, options: Options) -> None:
    for at in dialect.locate(document):
        report.add_faults(document, validate(document, at, dialect.name))
        if at.value is None:
            continue
        for workflow in dialect.lower(at, Context(document, options.catalog)):
            workflow.is_whole = not document.doubts(at.value)
            facts = analyse(workflow)
            report.facts.append(facts)
            report.add_faults(document, workflow.faults)
            for rule in RULES.values():
                if rule.check and options.levels.get(rule.name) != "off":
                    report.add_faults(document, rule.check(facts))


def _unknown_dialect(source: Source) -> Problem:
    if not source.documents:
        return Problem("unknown-dialect", (0, 0), "this file is empty", "write a workflow in it")
    document = source.documents[0]
    keys = document.root.keys() if isinstance(document.root, dict) else set()
    # The last dialect is the most general, so it wins a tie.
    nearest = max(reversed(DIALECTS.values()), key=lambda dialect: len(keys & set(dialect.hallmarks)))
    summary = "this is no kind of workflow that wirelint knows: "
    summary += f"the nearest is {nearest.name}, which needs {nearest.lacks(document.root)}"
    return Problem(
        "unknown-dialect", document.span(document.top), summary, "if it is one, name its dialect with `--dialect`"
    )
