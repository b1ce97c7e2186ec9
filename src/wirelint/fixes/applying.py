"""Applying fixes. The result is checked again, and kept only if it is better."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from wirelint.engine import lint_again
from wirelint.fixes.listing import Fixer, Proposal
from wirelint.model.findings import Finding
from wirelint.report import Report
from wirelint.syntax.changes import Change, Edit, EditRefusedError, Put, apply_edits
from wirelint.syntax.document import Document
from wirelint.syntax.editing import edits_for, in_order

_MOST_ROUNDS = 10
# When a round fails, halves of it are tried, up to this many checks.
_MOST_RETRIES = 40
_UNREADABLE = ("syntax-error", "duplicate-key", "limit-exceeded", "internal-error")


def verified(report: Report, edits: list[Edit], mended: Iterable[Finding] = ()) -> Report:
    """The report on the edited text. Refuses if one of `mended` remains, or a new error has appeared."""
    after = lint_again(report, apply_edits(report.source.text, edits))
    shift, mended = _Shift(edits), set(mended)
    remaining = {(each.rule, each.summary, after.span_of(each)[0]) for each in after.findings}
    for finding in mended:
        if (finding.rule, finding.summary, shift(report.span_of(finding)[0])) in remaining:
            raise EditRefusedError("this would not mend the finding; edit it by hand")
    if errors := _new_errors(report, after, shift, mended):
        raise EditRefusedError(f"this would bring up an error on line {errors[0].start.line}: {errors[0].message}")
    return after


def _new_errors(before: Report, after: Report, shift: "_Shift", mended: set[Finding]) -> list[Finding]:
    """An old error is known by its words, or by its place if the edit changed a name in them.

    In the place of one that the edit was to mend, another is new.
    """
    old = [each for each in before.findings if each.severity == "error"]
    words = Counter((each.rule, each.summary) for each in old)
    starts = ((each, before.span_of(each)[0]) for each in old)
    places = {(each.rule, shift(start)) for each, start in starts if each not in mended or not shift.touches(start)}
    errors = []
    for finding in after.findings:
        if finding.severity == "error" and (finding.rule, after.span_of(finding)[0]) not in places:
            words[finding.rule, finding.summary] -= 1
            errors += [finding] if words[finding.rule, finding.summary] < 0 else []
    return errors


class _Shift:
    """From an offset before some edits to the offset after them."""

    def __init__(self, edits: list[Edit]) -> None:
        self._edits = edits
        self._ends = [edit.end for edit in edits]
        self._growth = [0, *accumulate(len(text) - (end - start) for start, end, text in edits)]

    def __call__(self, offset: int) -> int:
        return offset + self._growth[bisect_right(self._ends, offset)]

    def touches(self, offset: int) -> bool:
        following = bisect_right(self._ends, offset)
        return following < len(self._edits) and self._edits[following].start <= offset


class Fixed(NamedTuple):
    """`report` is on the new text, and `edits` lead to that from the first."""

    report: Report
    edits: list[Edit]
    mended: int


def fix_all(
    report: Report, *, unsafe: bool = False, wanted: Callable[[Report], list[Finding]] = lambda report: report.findings
) -> Fixed:
    """Each finding's best fix that may be applied unasked, until none is left. Broken text is left alone."""
    edits: list[Edit] = []
    first = report
    for _ in range(_MOST_ROUNDS):
        if not (applied := apply_some(report, automatic(report, wanted(report), unsafe))):
            break
        report = applied.report
        edits = _combined(edits, applied.edits, report.source.text)
    return Fixed(report, edits, max(len(first.findings) - len(report.findings), bool(edits)))


def _combined(first: list[Edit], then: list[Edit], result: str) -> list[Edit]:
    """One list for two that follow each other. Edits that touch in the text between the two become one."""
    growth = [0, *accumulate(len(text) - (end - start) for start, end, text in first)]
    # Each as its stretch of the text between, with how much longer that is than in the first text and in the last.
    stretches = [
        (start + grown, start + grown + len(text), len(text) - (end - start), 0)
        for (start, end, text), grown in zip(first, growth, strict=False)
    ]
    stretches += [(start, end, 0, len(text) - (end - start)) for start, end, text in then]
    merged: list[tuple[int, int, int, int]] = []
    for stretch in sorted(stretches):
        if merged and stretch[0] <= merged[-1][1]:
            start, end, before, after = merged.pop()
            stretch = start, max(end, stretch[1]), before + stretch[2], after + stretch[3]
        merged.append(stretch)
    edits, grown_before, grown_after = [], 0, 0
    for start, end, before, after in merged:
        text = result[start + grown_after : end + grown_after + after]
        edits.append(Edit(start - grown_before, end - grown_before - before, text))
        grown_before, grown_after = grown_before + before, grown_after + after
    return edits


def automatic(report: Report, findings: Iterable[Finding], unsafe: bool) -> list[Proposal]:
    """The best fix that may be applied unasked, for each of the findings that has one."""
    if any(problem.rule in _UNREADABLE for problem in report.problems):
        return []
    fixer = Fixer(report)
    best = (
        next((each for each in fixer.proposals(finding) if each.repair.is_automatic(unsafe=unsafe)), None)
        for finding in findings
    )
    return list(filter(None, best))


class Applied(NamedTuple):
    report: Report
    edits: list[Edit]
    proposals: list[Proposal]


def apply_some(report: Report, proposals: Sequence[Proposal]) -> Applied | None:
    """As many of the proposals as can stand together. Where all can, that takes one check."""
    applied, pending = None, [_compatible(proposals)]
    for _ in range(_MOST_RETRIES):
        if not pending or not (batch := pending.pop()):
            break
        together = [*(applied.proposals if applied else ()), *batch]
        try:
            edits = _edits_together(together)
            after = verified(report, edits, (each.finding for each in together if each.finding))
            applied = Applied(after, edits, together)
        except EditRefusedError:
            pending += [batch[len(batch) // 2 :], batch[: len(batch) // 2]] if len(batch) > 1 else []
    return applied


def _compatible(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Less those that touch what an earlier one does. They wait for the next round."""
    chosen: dict[int, Proposal] = {}
    claimed: set[object] = set()
    for proposal in proposals:
        if id(proposal.repair) not in chosen:
            claims: set[object] = {edit[:2] for edit in proposal.edits if edit.start < edit.end}
            claims |= {(id(each.owner), each.path) for each in proposal.repair.changes if isinstance(each, Put)}
            if claims.isdisjoint(claimed):
                claimed |= claims
                chosen[id(proposal.repair)] = proposal
    return list(chosen.values())


def _edits_together(proposals: Sequence[Proposal]) -> list[Edit]:
    """Changes are merged before they become text, since several may add to one container."""
    changes: dict[Document, list[Change]] = {}
    for proposal in proposals:
        changes.setdefault(proposal.document, []).extend(proposal.repair.changes)
    return in_order(edit for document in changes for edit in edits_for(document, changes[document]))
