"""Edges, and the handles by which a node chooses among them."""

from wirelint.dialects.dify.cases import ELSE, cases_of, criteria_of
from wirelint.dialects.dify.fields import is_on, objects, text
from wirelint.dialects.dify.outputs import FIXED
from wirelint.dialects.dify.steps import Step
from wirelint.dialects.dify.variables import NODES
from wirelint.model.expressions import Known
from wirelint.model.findings import Fault
from wirelint.model.operations import Write
from wirelint.model.shapes import OBJECT, STRING, record_of
from wirelint.model.workflow import DEFAULT, Edge, Graph
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

ERROR_OUTPUTS = {"error_message": STRING, "error_type": STRING}
_SUCCESS, _FAILURE = "source", "fail-branch"


class Router:
    """The edges that leave one step."""

    def __init__(self, step: Step, graph: Graph, faults: list[Fault]) -> None:
        self._step = step
        self._graph = graph
        self._faults = faults
        # What it means to take each handle; none if every edge fires.
        self._handles = _handles(step)
        self._routed: set[str] = set()
        # The handles of these are not all known, so those that the edges use are taken on trust.
        self._trusts_edges = step.is_doubtful or step.type == "human-input" or step.type not in FIXED
        if self._handles and not self._trusts_edges:
            step.node.outcomes = list(self._handles)
            if step.type == "if-else" and _FAILURE not in self._handles:
                step.node.cases = criteria_of(step)

    def label(self, edge: Edge, raw: Object) -> None:
        handle = raw.get("sourceHandle") or _SUCCESS
        if "sourceHandle" in raw:
            edge.label_at = At(raw, "sourceHandle")
        if self._handles or self._trusts_edges:
            self._describe(edge, handle)
        elif handle == _FAILURE:
            summary = f"{edge.source.label} has no fail branch, so this edge is taken whenever it succeeds"
            advice = "remove the edge, or set `error_strategy: fail-branch`"
            self._faults.append(Fault("ineffective", At(raw, "sourceHandle"), summary, advice))
        self._routed.add(edge.label)

    def finish(self) -> None:
        """A handle without edges is legal: that arm of the run is over."""
        node = self._step.node
        if self._step.type == "loop-end":
            node.may_stop = True
            return
        handles = () if self._step.is_doubtful else self._handles
        for handle in handles or ([] if self._routed else [DEFAULT]):
            if handle not in self._routed:
                self._graph.edges.append(edge := Edge(node, self._graph.end))
                self._describe(edge, handle)

    def _describe(self, edge: Edge, handle: str) -> None:
        node, edge.label = edge.source, handle
        if handle not in self._handles:
            return
        edge.occasion = f"{node.label} {self._handles[handle]}"
        if handle == _FAILURE:
            error = Known(OBJECT if self._step.is_doubtful else record_of(ERROR_OUTPUTS), node.at)
            note = f"{node.label} has failed on this route"
            remedy = f"on the fail branch of {node.label}, read `error_message` or `error_type`"
            edge.operations = [Write(NODES, (node.id,), error, node.at, note=note, remedy=remedy)]


def _handles(step: Step) -> dict[str, str]:
    data, handles = step.data, {}
    if step.type == "if-else":
        for number, (case, _) in enumerate(cases_of(data), 1):
            handles[case] = "takes its IF branch" if number == 1 else f"takes case {number}"
        handles[ELSE] = "takes its ELSE branch"
    elif step.type == "question-classifier":
        for each in objects(data, "classes.*"):
            handles[text(each, "id")] = f"picks {quote(text(each, 'name').strip() or text(each, 'id'))}"
    elif is_on(data, "agent_output_routes.enabled"):
        for each in objects(data, "agent_output_routes.routes.*"):
            handles[text(each, "id")] = f"takes the route {quote(text(each, 'label') or text(each, 'id'))}"
    if data.get("error_strategy") == _FAILURE:
        is_plain = not handles and step.type != "human-input"
        handles |= {_SUCCESS: "succeeds", _FAILURE: "fails"} if is_plain else {_FAILURE: "fails"}
    return handles
