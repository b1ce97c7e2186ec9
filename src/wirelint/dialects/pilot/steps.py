"""What each step without nested steps reads, and the data that it gives."""

from wirelint.catalog.interfaces import Catalog
from wirelint.dialects.pilot import conditions, templates
from wirelint.dialects.pilot.actions import lower_action
from wirelint.dialects.pilot.ai import lower_ai
from wirelint.dialects.pilot.declared import declared_shape, unenforced
from wirelint.dialects.pilot.scope import STEPS, VARIABLES, Scope
from wirelint.dialects.pilot.transforms import lower_transform
from wirelint.model.expressions import Apply, Expression, Known
from wirelint.model.operations import Touch
from wirelint.model.shapes import ANY, ARRAY, BOOLEAN, OBJECT, STRING, Shape, array_of, record_of
from wirelint.model.workflow import Node
from wirelint.syntax.document import Object

# For each plain type: the keys whose references it resolves, and its data.
_PLAIN: dict[str, tuple[tuple[str, ...], Shape]] = {
    "switch": (("evaluate",), record_of({"matchedCase": ANY, "matchedSteps": array_of(STRING)}, is_open=True)),
    "delay": (("duration",), ANY),
    "enrichment": (("sources",), ANY),
    "comparison": (("left", "right"), ANY),
    "human_approval": (("approvers", "title", "message", "context", "escalateTo"), OBJECT),
    "sub_workflow": (("workflowId", "inputs"), OBJECT),
}


def step_data(node: Node, raw: Object, scope: Scope, catalog: Catalog) -> Expression:
    """Adds the step's other reads to its node."""
    match kind := raw.get("type"):
        case "action" | "plugin_action":
            return lower_action(node, raw, scope, catalog)
        case "transform":
            return lower_transform(node, raw, scope)
        case "ai_processing" | "llm_decision" | "ai_call":
            return lower_ai(node, raw, scope)
        case "validation":
            checked = conditions.as_test(templates.values(raw, ("input",), scope), scope) or [Known(ANY, node.at)]
            return Apply(checked, lambda data: record_of({"valid": BOOLEAN, "errors": ARRAY, "data": data}), node.at)
        case "deterministic_extraction":
            fields = unenforced(declared_shape(raw, scope.document))
            return Apply(templates.values(raw, ("input",), scope), fields, node.at)
    if kind in _PLAIN:
        keys, data = _PLAIN[kind]
        found = templates.values(raw, keys, scope)
        return Apply(conditions.as_test(found, scope) if kind in ("switch", "comparison") else found, data, node.at)
    node.operations += [Touch(space, reads=True, writes=False) for space in (STEPS, VARIABLES)]
    return Known(ANY, node.at)


def envelope(data: Shape | None) -> Shape:
    """What the engine stores under a step's id. One that failed has no data."""
    held = {"data": data} if data else {}
    return record_of({"stepId": STRING, "plugin": STRING, "action": STRING, **held, "metadata": OBJECT})
