"""`continueOnError`: the run goes on after a step fails, with null for its data and its variable."""

from wirelint.dialects.common.graphs import GraphBuilder
from wirelint.dialects.pilot.ordering import Step
from wirelint.dialects.pilot.scope import STEPS, Scope
from wirelint.dialects.pilot.steps import envelope
from wirelint.model.expressions import Known
from wirelint.model.operations import Write
from wirelint.model.workflow import Node
from wirelint.syntax.document import Object

# The engine runs these by other means, which never look at the setting.
_UNAFFECTED = ("scatter_gather", "loop", "sub_workflow", "human_approval")


def survives_failure(raw: Object) -> bool:
    return raw.get("continueOnError") is True and raw.get("type") not in _UNAFFECTED


def add_failure_route(step: Step, after: Node, builder: GraphBuilder, scope: Scope) -> None:
    """There are too many ways to test for a failure to tell them apart, so any test of the step counts as one."""
    node, raw = step
    if scope.is_whole and scope.tested.isdisjoint((node.id, raw.get("output_variable"))):
        edge = builder.link(node, after, "fails")
        edge.failure, edge.occasion = True, f"{node.label} fails"
        edge.operations = [Write(STEPS, (node.id,), Known(envelope(None), node.at), node.at)]
