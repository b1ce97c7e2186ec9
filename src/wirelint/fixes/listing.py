"""The fixes for each finding of a report. Listing them checks nothing: `applying` does that."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from wirelint.fixes import collisions, inputs, references, routes
from wirelint.fixes.site import Site
from wirelint.model.expressions import Ref
from wirelint.model.findings import Fault, Finding, Fix, Repair, TextEdit
from wirelint.report import Checked, Report
from wirelint.syntax.changes import Edit, EditRefusedError, Replace
from wirelint.syntax.document import Document
from wirelint.syntax.editing import edits_for
from wirelint.wording import Advice, quote

_PROPOSERS: dict[str, Callable[[Fault, Site], Iterable[Repair]]] = {
    "output-collision": collisions.collision,
    "unresolved-reference": references.unresolved_reference,
    "type-mismatch": references.type_mismatch,
    "missing-input": inputs.missing_input,
    "unknown-type": inputs.unknown_type,
    "orphaned-node": routes.orphaned_node,
    "dead-end": routes.dead_end,
    "duplicate-node": routes.duplicate_node,
}
# A fix that many findings share is spelt out for each only while it is smaller than this.
_MOST_REPEATED_EDITS = 50


class Proposal(NamedTuple):
    """A repair that can be written into the text as it stands."""

    finding: Finding | None
    repair: Repair
    document: Document
    edits: list[Edit]


class Fixer:
    def __init__(self, report: Report) -> None:
        self.report = report
        self._sites: dict[Checked, Site] = {}
        self._edits: dict[int, tuple[Repair, list[Edit]]] = {}

    def site(self, checked: Checked) -> Site:
        if checked not in self._sites:
            self._sites[checked] = Site(checked, self.report.options.load_mappings)
        return self._sites[checked]

    def proposals(self, finding: Finding) -> Iterator[Proposal]:
        """Best first, and made only as they are asked for."""
        if not (origin := self.report.origin_of(finding)):
            return
        fault, document, checked = origin
        proposer = _PROPOSERS.get(fault.rule)
        proposed = proposer(fault, self.site(checked)) if proposer and checked and fault.cause else ()
        seen: list[list[Edit]] = []
        for repair in chain(fault.repairs or _guessed(fault), proposed):
            if (edits := self._edits_of(repair, document)) and edits not in seen:
                seen.append(edits)
                yield Proposal(finding, repair, document, edits)

    def findings(self) -> list[Finding]:
        """The report's, each with its fixes."""
        fixes: dict[int, Fix] = {}
        findings = []
        for finding in self.report.findings:
            own = []
            for _, repair, _, edits in self.proposals(finding):
                if id(repair) not in fixes:
                    fixes[id(repair)] = Fix(repair.title, repair.safe, self.text_edits(edits))
                elif len(edits) > _MOST_REPEATED_EDITS:
                    continue
                own.append(fixes[id(repair)])
            findings.append(finding._replace(fixes=tuple(own)))
        return findings

    def text_edits(self, edits: Iterable[Edit]) -> tuple[TextEdit, ...]:
        return tuple(TextEdit(*self.report.range_of((start, end)), text) for start, end, text in edits)

    def _edits_of(self, repair: Repair, document: Document) -> list[Edit]:
        if id(repair) not in self._edits:
            try:
                self._edits[id(repair)] = repair, edits_for(document, repair.changes)
            except EditRefusedError:
                self._edits[id(repair)] = repair, []
        return self._edits[id(repair)][1]


def _guessed(fault: Fault) -> list[Repair]:
    """A related place that holds the same wrong name changes too. A reference has better guesses of its own."""
    if not isinstance(fault.advice, Advice) or not fault.advice.meant or isinstance(fault.cause, Ref):
        return []
    places = [fault.at, *(at for at, _ in fault.related if at.text == fault.at.text)]
    return [Repair(f"Change to {quote(fault.advice.meant)}", [Replace(at, fault.advice.meant) for at in places])]
