"""A route that cannot be taken, or two where the engine follows one.

This covers an action that the node never returns, two edges for one action in an engine without
parallel branches, an outcome that must be routed and is not, and an edge into the start or out of
the end. An edge that only repeats another is a warning, and so is one without an action from a
node that always returns one.

Wrong:

```yaml
nodes:
  - {id: review, outputs: [], actions: [accept, reject]}
edges:
  - {from: START, to: review}
  - {from: review, to: END, action: accepted}
```

Right:

```yaml
nodes:
  - {id: review, outputs: [], actions: [accept, reject]}
edges:
  - {from: START, to: review}
  - {from: review, to: END, action: accept}
```
"""

from collections.abc import Collection, Iterator

from wirelint.analysis.facts import Facts
from wirelint.model.findings import Fault, Severity
from wirelint.model.workflow import DEFAULT, Edge, Node
from wirelint.rules.rule import Rule
from wirelint.syntax.document import At
from wirelint.wording import quote, quote_all, suggest


def check(facts: Facts) -> Iterator[Fault]:
    for graph, control in facts.controls.items():
        mild: Severity | None = None if graph.rules.rejects_idle_edges else "warning"
        seen: dict[tuple[Node, Node, str], At] = {}
        for edge in graph.edges:
            node = edge.source
            if edge.at is None:
                continue
            if node.outcomes is not None and edge.label not in node.outcomes:
                if edge.label != DEFAULT or graph.is_complete:  # Else its label may be what could not be read.
                    yield _impossible(edge, edge.label_at or edge.at, node.outcomes, mild)
            elif len(control.outgoing[node]) == 1:
                continue
            elif (first := seen.setdefault((node, edge.target, edge.label), edge.at)) is not edge.at:
                yield Fault(RULE.name, edge.at, "this edge repeats another", "remove it", mild, ((first, "the first"),))
        for node in control.order if graph.is_complete else ():
            if node.must_route:
                yield from _unrouted(node, {edge.label for edge in control.outgoing[node]})
        for overridden, edge in control.overridden_edges:
            summary = f"{edge.source.label} has two routes for {quote(edge.label)}, and the engine follows only one"
            related = ((overridden.at or edge.source.at, "the other route"),)
            yield Fault(
                RULE.name, edge.at or edge.source.at, summary, "remove one, or run the two in a row", None, related
            )


def _unrouted(node: Node, routed: set[str]) -> Iterator[Fault]:
    """A misspelt route is reported as that, and not also as a missing one."""
    missing = [outcome for outcome in node.outcomes or () if outcome not in routed]
    if missing and routed.issubset(node.outcomes or ()):
        yield Fault(
            RULE.name, node.at, f"{node.label} has no route for {quote_all(missing)}", "add a route for each outcome"
        )


def _impossible(edge: Edge, at: At, outcomes: Collection[str], mild: Severity | None) -> Fault:
    summary = f"{edge.source.label} never ends with {quote(edge.label)}"
    severity = mild if edge.label == DEFAULT else None
    return Fault(RULE.name, at, summary, suggest(edge.label, outcomes, "remove the route"), severity)


RULE = Rule("invalid-route", "error", __doc__, check)
