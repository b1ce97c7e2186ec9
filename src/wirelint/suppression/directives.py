"""`# wirelint: ignore[rule, rule]`: reading such comments, and writing one."""

import re
from typing import NamedTuple

from wirelint.model.findings import Finding
from wirelint.report import Report
from wirelint.syntax.changes import Edit
from wirelint.syntax.comments import Comments
from wirelint.syntax.document import Span
from wirelint.syntax.lines import indentation, line_end
from wirelint.syntax.read import language_of

# The rest of the comment is free, for a reason or for another tool. Anything glued on is no directive.
_DIRECTIVE = re.compile(r"(?:#|//|/\*)\s*(wirelint:\s*ignore(?:\s*\[([^\]\r\n]*)\]|(?![\w-]|\s*\[)))")
_NAME = re.compile(r"[^,\s]+")


class Directive(NamedTuple):
    """`rules` holds the place of each name, and is None where all are meant."""

    span: Span
    subject: int
    rules: dict[str, Span] | None


def comments_of(report: Report) -> Comments | None:
    """None for plain JSON, which has no comments."""
    if any(document.is_yaml for document in report.source.documents):
        return Comments(report.source.text, is_yaml=True)
    is_jsonc = (report.options.language or language_of(report.path)) == "jsonc"
    return Comments(report.source.text, is_yaml=False) if is_jsonc else None


def directives_in(comments: Comments) -> list[Directive]:
    directives = []
    for span, subject in comments.all:
        for match in _DIRECTIVE.finditer(comments.text, *span):
            rules = {each[0]: each.span() for each in _NAME.finditer(comments.text, *match.span(2))}
            directives.append(Directive(match.span(1), subject, None if match[2] is None else rules))
    return directives


def silencing_edit(report: Report, comments: Comments, finding: Finding) -> Edit:
    """One more name in the line's directive, or a new directive above the line."""
    text, line = comments.text, comments.line_of(report.span_of(finding)[0])
    for directive in directives_in(comments):
        if directive.subject == line and directive.rules:
            _, end = max(directive.rules.values())
            return Edit(end, end, f", {finding.rule}")
    line_break = re.search(r"\r\n?|\n", text[line_end(text, line) :] or text)
    comment = f"{indentation(text, line)}{comments.marker} wirelint: ignore[{finding.rule}]"
    return Edit(line, line, comment + (line_break[0] if line_break else "\n"))
