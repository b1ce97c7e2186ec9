"""What a step promises about control, and the engine does not keep."""

from collections.abc import Iterator, Mapping

from wirelint.dialects.common.values import items_of
from wirelint.dialects.pilot.layout import name_at
from wirelint.dialects.pilot.ordering import Step
from wirelint.dialects.pilot.scope import Scope
from wirelint.model.workflow import Dangling, Graph
from wirelint.syntax.document import OPAQUE, At, Object
from wirelint.wording import quote, quote_all

_ALWAYS_FAIL = {
    "parallel_group": "use the type `parallel`",
    "delay": "remove the step",
    "sub_workflow": "write its steps into this list",
}
_NOT_IN_BODIES = ("loop", "sub_workflow", "human_approval")


def check_support(raw: Object, scope: Scope, *, in_body: bool) -> None:
    kind = raw.get("type")
    if in_body and kind in _NOT_IN_BODIES:
        summary = f"the engine cannot run a {quote(kind)} step inside a scatter, a loop or a parallel step"
        advice = "use a `scatter_gather`" if kind == "loop" else "move it to the top level"
        scope.report("schema-violation", At(raw, "type"), summary, advice)
    elif kind in _ALWAYS_FAIL:
        scope.report(
            "ineffective", At(raw, "type"), f"the engine fails on every {quote(kind)} step", _ALWAYS_FAIL[kind]
        )


def check_named_steps(step: Step, graph: Graph, by_id: Mapping[str, Step], scope: Scope) -> None:
    """`trueBranch`, `falseBranch` and the cases of a switch must name steps, yet route nothing."""
    node, raw = step
    unguarded: dict[str, At] = {}
    for at in _targets(raw):
        if target := by_id.get(at.value):
            target.node.mentions.append(at)
            if "executeIf" not in target.raw:
                unguarded.setdefault(at.value, at)
        elif scope.is_whole and at.value != OPAQUE:
            graph.dangling.append(Dangling(at.value, at, by_id))
    if unguarded and scope.is_whole:
        summary = f"naming a step here routes nothing: whatever {node.label} decides, the engine runs "
        advice = "give each an `executeIf`, or nest them in a conditional's `steps` and `else_steps`"
        scope.report("ineffective", next(iter(unguarded.values())), summary + quote_all(unguarded), advice)
    for at in items_of(raw, "dependencies"):
        if at.value in by_id:
            by_id[at.value].node.mentions.append(at)


def _targets(raw: Object) -> Iterator[At]:
    if raw.get("type") == "conditional":
        yield from filter(None, (name_at(raw, key) for key in ("trueBranch", "falseBranch")))
    elif raw.get("type") == "switch":
        for case in raw.get("cases", ()):
            yield from items_of(raw["cases"], case)
        yield from items_of(raw, "default")
