"""The entries of `graph.nodes`, and the containers that they sit in."""

from collections import Counter
from collections.abc import Iterator

from wirelint.dialects.dify.fields import places, text
from wirelint.dialects.dify.variables import Declared, declarations
from wirelint.model.findings import Fault
from wirelint.model.workflow import Dangling, Node
from wirelint.syntax.document import At, Document, Object

TRIGGERS = ("trigger-webhook", "trigger-schedule", "trigger-plugin")
ENTRIES = ("start", *TRIGGERS)
CONTAINERS = ("iteration", "loop")
_OWNER_FIELDS = ("data.container_id", "parentId", "data.iteration_id", "data.loop_id")
_DEEPEST_NESTING = 32


class Step:
    """A node, with what the file says of it."""

    def __init__(self, raw: Object, document: Document) -> None:
        self.data: Object = raw.get("data", {})
        self.node = Node(raw["id"], At(raw, "id"), self.data.get("type", ""))
        self.type = self.node.type
        # The second kind of agent, whose job may be kept outside the file.
        self.is_newer_agent = self.type == "agent" and "agent_node_kind" in self.data
        # Part of it could not be read, so its fields prove nothing.
        self.is_doubtful = document.doubts(raw)
        # Even its kind or its container may be what could not be read.
        self.is_adrift = document.is_torn(raw) or document.is_torn(self.data)
        self.owner_at = next((at for path in _OWNER_FIELDS for at in places(raw, path, str) if at.value), None)
        self.owner: Step | None = None
        self.loop_variables: dict[str, Declared] = {}
        if self.type == "loop":
            self.loop_variables = declarations(self.data, "loop_variables", "label", "var_type")

    def outwards(self) -> Iterator["Step"]:
        """Itself, then each container around it."""
        step: Step | None = self
        while step:
            yield step
            step = step.owner


def give_titles(steps: list[Step]) -> None:
    """New nodes are all called `LLM` or `Code`, so a title that repeats has the id after it."""
    titles = [text(step.data, "title").strip() for step in steps]
    uses = Counter(titles)
    for step, title in zip(steps, titles, strict=True):
        step.node.title = f"{title} ({step.node.id})" if title and uses[title] > 1 else title


def nest(steps: list[Step], faults: list[Fault]) -> list[Dangling]:
    """Give each step its owner, and return the owners that do not exist. Their children are left adrift."""
    containers = {step.node.id: step for step in reversed(steps) if step.type in CONTAINERS}
    undecided = {step.node.id for step in steps if step.is_adrift}
    dangling = []
    for step in steps:
        if step.owner_at is None:
            continue
        step.owner = containers.get(step.owner_at.value)
        if step.owner is None:
            step.is_adrift = step.is_doubtful = True
            if step.owner_at.value not in undecided:
                dangling.append(Dangling(step.owner_at.value, step.owner_at, containers))
    for step in containers.values():
        if step.owner and step.owner_at and (fault := _ill_nested(step, step.owner, step.owner_at)):
            faults.append(fault)
            step.owner, step.is_adrift, step.is_doubtful = None, True, True
    return dangling


def _ill_nested(step: Step, owner: Step, at: At) -> Fault | None:
    seen: set[Step] = set()
    for outer in owner.outwards():
        if outer is step:
            return Fault("schema-violation", at, f"{step.node.label} is inside itself", "name another container")
        if outer in seen:
            return None
        seen.add(outer)
        if len(seen) == _DEEPEST_NESTING:
            summary = f"containers are nested more than {_DEEPEST_NESTING} deep"
            return Fault("limit-exceeded", at, summary, "move the inner ones to another workflow")
    return None
