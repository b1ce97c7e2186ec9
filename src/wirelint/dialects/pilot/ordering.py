"""The order in which the engine runs the top-level steps."""

from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from wirelint.dialects.common.graphs import GraphBuilder
from wirelint.dialects.common.values import items_of
from wirelint.dialects.pilot.scope import Scope
from wirelint.model.workflow import Dangling, Node
from wirelint.syntax.document import OPAQUE, At, Object
from wirelint.wording import quote, quote_all

# One of these makes its whole level run in written order.
_SERIAL_TYPES = ("conditional", "switch", "scatter_gather", "llm_decision", "sub_workflow", "human_approval")


class Step(NamedTuple):
    node: Node
    raw: Object


def stages_of(steps: list[Step], builder: GraphBuilder, scope: Scope) -> list[list[Step]]:
    """Each stage waits for the one before it, and its own steps run side by side."""
    if any(scope.document.doubts(raw, "dependencies") or OPAQUE in raw.get("dependencies", ()) for _, raw in steps):
        builder.graph.is_complete = False
    needs = _dependencies(steps, builder, scope)
    depths = _depths(needs, steps, scope) if any(needs.values()) else None
    if any(needs.values()) and depths is None:
        builder.graph.is_complete = False
    if depths is None or not builder.graph.is_complete:
        return [[step] for step in steps]
    levels: list[list[Step]] = [[] for _ in range(max(depths.values()) + 1)]
    for step in steps:
        levels[depths[step.node]].append(step)
    return [stage for level in levels for stage in ([[step] for step in level] if _is_serial(level) else [level])]


def _is_serial(level: list[Step]) -> bool:
    return any(
        raw.get("type") in _SERIAL_TYPES or (raw.get("type") == "loop" and not raw.get("parallel")) for _, raw in level
    )


def _dependencies(steps: list[Step], builder: GraphBuilder, scope: Scope) -> dict[Node, dict[Node, At]]:
    by_id = {node.id: node for node, _ in reversed(steps)}
    needs: dict[Node, dict[Node, At]] = {node: {} for node, _ in steps}
    for node, raw in steps:
        for at in items_of(raw, "dependencies"):
            if at.value in by_id:
                needs[node].setdefault(by_id[at.value], at)
                continue
            builder.graph.is_complete = False
            if at.value in scope.ids:
                summary = f"{quote(at.value)} is a nested step, and only a top-level step can be a dependency"
                scope.report("unknown-node", at, summary, "depend on the step that holds it")
            elif scope.is_whole and at.value != OPAQUE:
                builder.graph.dangling.append(Dangling(at.value, at, by_id))
    return needs


def _depths(needs: dict[Node, dict[Node, At]], steps: list[Step], scope: Scope) -> dict[Node, int] | None:
    """The longest chain of dependencies before each step; None if they go round."""
    position = {node: index for index, (node, _) in enumerate(steps)}
    forward = {
        (node, other): at for node in needs for other, at in needs[node].items() if position[other] >= position[node]
    }
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        loop = error.args[1]
        at = next(forward[pair] for pair in zip(loop[1:], loop, strict=False) if pair in forward)
        summary = f"this dependency closes a loop through {quote_all([node.id for node in loop[1:]])}"
        scope.report("cycle", at, summary, "remove a dependency of the loop")
        return None
    for (node, other), at in forward.items():
        summary = f"no earlier step is named {other.label}: it comes after {node.label}"
        scope.report("unknown-node", at, summary, f"move {other.label} above {node.label}")
    depths: dict[Node, int] = {}
    for node in order:
        depths[node] = max((depths[other] + 1 for other in needs[node]), default=0)
    return depths


def check_nested_dependencies(steps: list[Step], scope: Scope, *, together: bool) -> None:
    """The engine ignores them, which matters only where the list does not already run as they ask."""
    pending = {node.id for node, _ in steps}
    for node, raw in steps:
        for at in items_of(raw, "dependencies"):
            if at.value in pending:
                order = "side by side" if together else "in written order"
                summary = f"the engine ignores the dependencies of nested steps, and runs these {order}"
                advice = f"put {quote(at.value)} before {'the parallel step' if together else node.label}"
                scope.report("ineffective", at, summary, advice)
        if not together:
            pending.discard(node.id)
