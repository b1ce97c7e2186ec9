"""A scatter, a loop or a parallel step names fields of its result after the steps inside it."""

import re
from collections.abc import Iterator

from wirelint.dialects.pilot.layout import bodies_of
from wirelint.model.workflow import Node, Workflow
from wirelint.syntax.document import At, Document, Object

# No field of any data is read in these parts of a step.
_OWN_KEYS = frozenset(
    ("id", "step_id", "name", "description", "type", "plugin", "action", "operation", "dependencies", "output_variable")
)


def possible_fields(at: At, workflow: Workflow, document: Document) -> list[At]:
    """Where later steps may read a field that is named after the id or the variable at a place."""
    steps = {id(node.at.parent): node for node in workflow.nodes()}
    node = steps.get(id(at.parent))
    if not node or not isinstance(siblings := document.place_of(at.parent).parent, list):
        return []
    owner = next((each for each in document.enclosing(siblings) if id(each) in steps), None)
    if not isinstance(owner, dict) or not _lends(owner, node, at):
        return []
    # As a step of a path, in any spelling that the engine retries.
    name = r"[\s_-]*".join(map(re.escape, re.sub(r"[\s_-]", "", at.text)))
    pattern = re.compile(rf"""(?:^|(?<=\.)|(?<=\[['"])){name}(?![\w-])""", re.IGNORECASE)
    end = document.slot(document.place_of(siblings))[3]
    found = (
        text.within(*match.span())
        for text in _texts(workflow.graph.at, steps)
        for match in pattern.finditer(text.value)
    )
    # An outer scatter reads its `gather.from` after its body, wherever that is written.
    return [each for each in found if each.key == "from" or document.span(each)[0] > end]


def _lends(owner: Object, node: Node, at: At) -> bool:
    if at is node.at:
        return owner.get("type") != "conditional"
    # A variable names a field only for the array that the one step of a scatter gives.
    is_alone = owner.get("type") == "scatter_gather" and len(bodies_of(owner)[0].places()) == 1
    return at.key == "output_variable" and is_alone and node.outputs is None and not owner.get("gather", {}).get("from")


def _texts(root: At, steps: dict[int, Node]) -> Iterator[At]:
    pending = [root]
    for at in pending:
        value = at.value
        if isinstance(value, str):
            yield at
        elif isinstance(value, list):
            pending += [At(value, index) for index in range(len(value))]
        elif isinstance(value, dict):
            skipped = {"output_schema", *(_OWN_KEYS if id(value) in steps else ())}
            pending += [At(value, key) for key in value if key not in skipped]
