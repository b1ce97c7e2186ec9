"""The nodes of a file, nested as its workflows are."""

from typing import NamedTuple

from wirelint.model.workflow import Node
from wirelint.report import Report
from wirelint.syntax.document import Span
from wirelint.syntax.members import content_span


class Entry(NamedTuple):
    name: str
    detail: str
    span: Span
    name_span: Span
    children: list["Entry"]


def outline(report: Report) -> list[Entry]:
    """A node lies in the one whose text holds it, or else in the one whose body it belongs to."""
    entries: dict[Node, Entry] = {}
    owners: dict[Node, Node] = {}
    for checked in report.workflows:
        document = checked.document
        for node in checked.facts.workflow.nodes():
            start, _, _, end = document.slot(checked.notation.body_of(node))
            name_span = document.span(node.at)
            span = min(start, name_span[0]), max(content_span(document.text, start, end)[1], name_span[1])
            entries[node] = Entry(node.title or node.id or "(no name)", node.type, span, name_span, [])
            owners |= {child: node for body in node.subflows for child in body.nodes}
    top: list[Entry] = []
    around: list[Entry] = []
    for node, entry in sorted(entries.items(), key=lambda item: (item[1].span[0], -item[1].span[1])):
        while around and around[-1].span[1] < entry.span[1]:
            around.pop()
        parent = around[-1] if around else entries.get(owners.get(node, node)) if node in owners else None
        (parent.children if parent else top).append(entry)
        around.append(entry)
    return top
