"""What a model is told of a workflow: ids, field names, types and descriptions. Never a value, which may be secret."""

from typing import Any

from wirelint.fixes.site import Site
from wirelint.model.shapes import Field, describe
from wirelint.model.workflow import Node
from wirelint.report import Report

_LONGEST_DESCRIPTION, _MOST_MEMBERS = 300, 20


def describe_node(node: Node, site: Site, report: Report) -> dict[str, Any]:
    if node is site.facts.control_of(node).graph.start:
        return {"id": "the workflow's inputs"}
    listed = report.options.catalog.types.get(node.type)
    texts = site.notation.description(node), listed.description if listed else ""
    description = " ".join(filter(None, texts))[:_LONGEST_DESCRIPTION]
    return _given(id=node.id, title=node.title, type=node.type, description=description)


def describe_field(name: str, field: Field) -> dict[str, Any]:
    holder = field.shape.element() if field.shape.item else field.shape
    return _given(
        name=name,
        type=describe(field.shape),
        fields=list(holder.fields.as_dict())[:_MOST_MEMBERS],
        description=field.description[:_LONGEST_DESCRIPTION],
    )


def _given(**members: Any) -> dict[str, Any]:
    return {key: value for key, value in members.items() if value}
