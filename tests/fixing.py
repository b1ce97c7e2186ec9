"""What every fix must do, whichever test lists it."""

import re

from support import as_text, report_of
from wirelint.engine import lint_again
from wirelint.fixes.applying import fix_all, verified
from wirelint.fixes.listing import Fixer

_COMMENT = re.compile(r"(?:#|//) note.*")


def fixes(workflow, **options):
    """The text after each fix of each finding, by title; a safe one's has `safe: ` before it."""
    report = report_of(workflow, **options)
    fixer, results = Fixer(report), {}
    for finding in report.findings:
        for _, repair, _, edits in fixer.proposals(finding):
            after = verified(report, edits, [finding])
            assert not after.problems
            assert _COMMENT.findall(after.source.text) == _COMMENT.findall(report.source.text)
            results["safe: " * repair.safe + repair.title] = after.source.text
    return results


def fixed(workflow, *, unsafe=False, **options):
    """The text after `--fix`. A second run changes nothing."""
    result = fix_all(report_of(workflow, **options), unsafe=unsafe)
    assert fix_all(lint_again(result.report, result.report.source.text), unsafe=unsafe).edits == []
    return result.report.source.text


def changed(workflow, *pairs):
    """The workflow's text with each old text replaced by the one after it."""
    text = as_text(workflow)
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text
