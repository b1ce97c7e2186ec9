"""What a check of one file takes, and all that it finds out."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from wirelint.analysis.facts import Facts
from wirelint.catalog.interfaces import Catalog
from wirelint.dialects.dialect import Dialect
from wirelint.model.findings import Fault, Finding, Position, Related, Severity
from wirelint.model.mappings import KnownMappings
from wirelint.rules import RULES
from wirelint.syntax.document import At, Document, Problem, Source, Span
from wirelint.syntax.lines import LineIndex
from wirelint.syntax.read import Language

if TYPE_CHECKING:
    from wirelint.dialects.notation import Notation

T = TypeVar("T")
Level = Severity | Literal["off"]
SupportKind = Literal["catalog", "mapping file"]
# These say that a file was not checked, so they cannot be turned off.
ALWAYS_ON = ("unknown-dialect", "limit-exceeded", "internal-error")


class Ignore(NamedTuple):
    """An entry of the settings, for a file that it matches. None stands for all."""

    rules: Collection[str] | None
    nodes: Collection[str] | None
    # Whether it can match no other file, so that this one shows if it is needed.
    is_for_one_file: bool = False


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
    # Only fixes need them, so they are not read before.
    load_mappings: Callable[[], KnownMappings] = KnownMappings
    ignores: Sequence[Ignore] = ()
    # For a file that may be a catalog or hold mappings, if it is no workflow.
    check_support: Callable[["Report"], None] | None = None


class Checked:
    """One workflow of a file. `at` is the place of the definition that holds it."""

    def __init__(self, dialect: Dialect, document: Document, at: At, facts: Facts) -> None:
        self.dialect = dialect
        self.document = document
        self.at = at
        self.facts = facts
        self._derived: dict[Callable[..., Any], Any] = {}

    def derive(self, work: Callable[["Checked"], T]) -> T:
        """Made once, however many features ask."""
        if work not in self._derived:
            self._derived[work] = work(self)
        result: T = self._derived[work]
        return result

    @cached_property
    def notation(self) -> "Notation":
        return self.dialect.notation(self.facts.workflow, self.at, self.document)


class Origin(NamedTuple):
    """What a finding was made from. A fault of the schema belongs to no workflow."""

    fault: Fault
    document: Document
    checked: Checked | None


class Report:
    def __init__(self, path: str, source: Source, options: Options | None = None) -> None:
        self.path = path
        self.source = source
        self.options = options or Options()
        self.dialect: str | None = None
        # What the file is, if it serves workflows and is none itself.
        self.kind: SupportKind | None = None
        self.workflows: list[Checked] = []
        # What is wrong with the text itself, even where its rule is off.
        self.problems: list[Problem] = []
        # A YAML anchor shows one fault to several nodes, at one place.
        self._findings: dict[tuple[Span, str, str], tuple[Finding, Origin | None]] = {}

    @property
    def facts(self) -> list[Facts]:
        return [checked.facts for checked in self.workflows]

    @property
    def findings(self) -> list[Finding]:
        """Without their fixes, which `fixes.listing` adds."""
        return [self._findings[key][0] for key in sorted(self._findings)]

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.source.text)

    def origin_of(self, finding: Finding) -> Origin | None:
        return self._findings.get((self.span_of(finding), finding.rule, finding.summary), (None, None))[1]

    def span_of(self, located: Finding | Related) -> Span:
        start, end, offset = located.start, located.end, self.lines.offset
        return offset(start.line - 1, start.column - 1), offset(end.line - 1, end.column - 1)

    def range_of(self, span: Span) -> tuple[Position, Position]:
        start, end = (self.lines.locate(min(offset, len(self.source.text))) for offset in span)
        return Position(start[0] + 1, start[1] + 1), Position(end[0] + 1, end[1] + 1)

    def add_problems(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.problems.append(problem)
            self._add(problem, problem.span, [(problem.first_seen, "first given here")] if problem.first_seen else [])

    def add_faults(self, document: Document, faults: Iterable[Fault], checked: Checked | None = None) -> None:
        for fault in faults:
            notes = [(document.span(place), note) for place, note in fault.related]
            self._add(fault, document.span(fault.at), notes, Origin(fault, document, checked))

    def add_remarks(self, remarks: Iterable[Problem]) -> None:
        """Findings at a place in the text which, unlike its problems, do not stop it from being edited."""
        for remark in remarks:
            self._add(remark, remark.span, [])

    def drop(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self._findings.pop((self.span_of(finding), finding.rule, finding.summary), None)

    def _add(
        self, found: Fault | Problem, span: Span, notes: list[tuple[Span, str]], origin: Origin | None = None
    ) -> None:
        rule, own = found.rule, origin.fault.severity if origin else None
        level = (None if rule in ALWAYS_ON else self.options.levels.get(rule)) or own or RULES[rule].severity
        if level != "off":
            related = tuple(Related(self.path, *self.range_of(place), note) for place, note in notes)
            finding = Finding(self.path, rule, level, *self.range_of(span), found.summary, str(found.advice), related)
            self._findings.setdefault((span, rule, found.summary), (finding, origin))
