"""Taking the silenced findings out of a report, and pointing at what silences nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from wirelint.model.findings import Finding
from wirelint.model.workflow import Node
from wirelint.report import ALWAYS_ON, Ignore, Report
from wirelint.rules import RULES, unused_suppression
from wirelint.suppression.directives import Directive, comments_of, directives_in
from wirelint.syntax.document import Problem
from wirelint.wording import quote, quote_all, suggest

_UNUSED = unused_suppression.RULE.name
# A comment in text that cannot be read proves nothing, so only the settings can ignore a syntax error, by name.
UNSILENCEABLE = (*ALWAYS_ON, "syntax-error")


def silence(report: Report) -> None:
    """Comments come first, so that the settings can silence the hint on an unused one."""
    if comments := "wirelint:" in report.source.text and comments_of(report):
        by_line = defaultdict(list)
        for finding in report.findings:
            if finding.rule not in UNSILENCEABLE:
                by_line[comments.line_of(report.span_of(finding)[0])].append(finding)
        for directive in directives_in(comments):
            silenced = [each for each in by_line[directive.subject] if _covers(directive.rules, each)]
            report.drop(silenced)
            report.add_remarks(_unused_in_comment(report, directive, silenced))
    if report.options.ignores:
        _apply_settings(report)


def _apply_settings(report: Report) -> None:
    from wirelint.suppression.owners import owners

    by_node = any(entry.nodes is not None for entry in report.options.ignores)
    owned: dict[Finding, list[Node]] = owners(report) if by_node else {each: [] for each in report.findings}
    for entry in report.options.ignores:
        silenced = [
            finding
            for finding, nodes in owned.items()
            if _covers(entry.rules, finding)
            and (entry.nodes is None or any(_is_named(node, entry.nodes) for node in nodes))
        ]
        report.drop(silenced)
        if entry.is_for_one_file and not silenced and _would_show(report, entry.rules):
            report.add_remarks([_unused_entry(report, entry)])


def _is_named(node: Node, names: Collection[str]) -> bool:
    return node.id in names or (node.title or node.id) in names


def _covers(rules: Collection[str] | None, finding: Finding) -> bool:
    return finding.rule not in UNSILENCEABLE if rules is None else finding.rule in rules


def _would_show(report: Report, rules: Collection[str] | None) -> bool:
    """Whether a finding of these rules would be there, if its cause were."""
    is_readable = not any(problem.rule in UNSILENCEABLE for problem in report.problems)
    return is_readable and all(report.options.levels.get(name) != "off" for name in rules or RULES)


def _unused_in_comment(report: Report, directive: Directive, silenced: list[Finding]) -> Iterator[Problem]:
    if not directive.rules and not silenced and _would_show(report, None):
        yield Problem(_UNUSED, directive.span, "this comment silences nothing", "remove it")
    used = {finding.rule for finding in silenced}
    for name, span in (directive.rules or {}).items():
        if name not in RULES:
            yield Problem(_UNUSED, span, f"there is no rule {quote(name)}", suggest(name, RULES))
        elif name not in used and _would_show(report, [name]):
            yield Problem(_UNUSED, span, f"there is no {quote(name)} finding here to ignore", "remove it")


def _unused_entry(report: Report, entry: Ignore) -> Problem:
    """It stands on a node that the entry names, else at the top of the file."""
    places = (
        checked.document.span(node.at)
        for checked in report.workflows
        for node in checked.facts.workflow.nodes()
        if _is_named(node, entry.nodes or ())
    )
    what = quote_all(entry.rules) if entry.rules else "every rule"
    where = quote_all(entry.nodes) if entry.nodes else "this file"
    summary = f"the settings ignore {what} in {where}, which silences nothing"
    return Problem(_UNUSED, next(places, (0, 0)), summary, "remove that `[[ignore]]` entry")
