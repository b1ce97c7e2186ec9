"""What can be done at a stretch of the text. Listing it verifies nothing, and asks no model."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from wirelint.fixes.applying import fix_all, verified
from wirelint.fixes.collisions import rivals_behind
from wirelint.fixes.inputs import declare_outputs
from wirelint.fixes.listing import Fixer, Proposal
from wirelint.fixes.tiers import hole_behind
from wirelint.ide.renaming import refuse_unless_renamable
from wirelint.ide.symbols import Sort, occurrence_at
from wirelint.model.findings import Finding
from wirelint.model.workflow import Node
from wirelint.report import Report
from wirelint.syntax.changes import Edit, EditRefusedError
from wirelint.syntax.document import Span
from wirelint.syntax.editing import edits_for

_MOST_FINDINGS = 20


class Action(NamedTuple):
    """`sort` is `fix`, `refactor` or `fix-all`. It either makes edits, verified, or holds a question for a model."""

    title: str
    sort: str
    make_edits: Callable[[], list[Edit]] | None = None
    question: dict[str, Any] | None = None
    finding: Finding | None = None
    is_preferred: bool = False


def actions_at(report: Report, span: Span, sorts: Collection[str]) -> Iterator[Action]:
    fixer, has_safe_fix = Fixer(report), False
    here = (each for each in report.findings if (found := report.span_of(each))[0] <= span[1] and span[0] <= found[1])
    for finding in islice(here, _MOST_FINDINGS) if "fix" in sorts else ():
        for position, proposal in enumerate(fixer.proposals(finding)):
            repair = proposal.repair
            has_safe_fix = has_safe_fix or repair.safe
            make_edits = partial(_verified_edits, report, proposal)
            yield Action(repair.title, "fix", make_edits, None, finding, position == 0 and repair.in_bulk)
        if title := _question_title(finding, fixer):
            yield Action(title, "fix", None, {"offset": report.span_of(finding)[0], "rule": finding.rule}, finding)
    if "refactor" in sorts:
        yield from _refactorings(fixer, span[0])
    if "fix-all" in sorts and report.findings and (has_safe_fix or "fix" not in sorts):
        yield Action("Apply all safe fixes", "fix-all", lambda: fix_all(report).edits)


def _verified_edits(report: Report, proposal: Proposal) -> list[Edit]:
    verified(report, proposal.edits, filter(None, [proposal.finding]))
    return proposal.edits


def _question_title(finding: Finding, fixer: Fixer) -> str | None:
    origin = fixer.report.origin_of(finding)
    if not origin or not origin.checked:
        return None
    site = fixer.site(origin.checked)
    if hole_behind(origin.fault, site):
        return "Suggest a mapping…"
    groups = rivals_behind(origin.fault, site.facts)
    can_move = groups and any(site.shared_repairs.values())
    return f"Suggest {site.notation.field_of(groups[0][0]).replace('`', '')}…" if can_move else None


def _refactorings(fixer: Fixer, offset: int) -> Iterator[Action]:
    report = fixer.report
    if not (found := occurrence_at(report, offset)):
        return
    symbols, (symbol, *_) = found
    document = symbols.checked.document
    if symbol.sort is Sort.NODE and isinstance(symbol.owner, Node):
        for repair in declare_outputs(symbol.owner, fixer.site(symbols.checked)):
            with suppress(EditRefusedError):
                proposal = Proposal(None, repair, document, edits_for(document, repair.changes))
                yield Action(repair.title, "refactor", partial(_verified_edits, report, proposal))
    if symbol.sort in (Sort.NODE, Sort.KEY):
        with suppress(EditRefusedError):
            refuse_unless_renamable(symbols, symbol, report)
            yield Action("Suggest a name…", "refactor", None, {"offset": offset})
