"""No start, no end, or a node from which no end can be reached.

The finding is on the node where the run gets stuck, not on all that lead to it.

Wrong:

```yaml
nodes:
  - {id: search, outputs: [hits]}
edges:
  - {from: START, to: search}
```

Right:

```yaml
nodes:
  - {id: search, outputs: [hits]}
edges:
  - {from: START, to: search}
  - {from: search, to: END}
```
"""

from collections.abc import Iterator

from wirelint.analysis.control import Control, spread
from wirelint.analysis.facts import Facts
from wirelint.analysis.loops import forbidden_loops
from wirelint.model.findings import Fault
from wirelint.model.workflow import Edge, Node
from wirelint.rules.rule import Rule


def check(facts: Facts) -> Iterator[Fault]:
    for graph, control in facts.controls.items():
        if not graph.is_complete:
            continue
        rules = graph.rules
        lacks_start = rules.start_advice and not control.outgoing[graph.start]
        lacks_end = (
            rules.end_advice and not control.incoming[graph.end] and not any(node.may_stop for node in graph.nodes)
        )
        if lacks_start and lacks_end:
            yield Fault(
                RULE.name,
                graph.at,
                "the workflow has no start and no end",
                f"{rules.start_advice}, and {rules.end_advice}",
            )
        elif lacks_start:
            yield Fault(RULE.name, graph.at, "the workflow has no start", rules.start_advice)
        elif control.is_reliable:
            yield from _stuck(control, facts.derive(forbidden_loops))


def _stuck(control: Control, forbidden: dict[Edge, list[Node]]) -> Iterator[Fault]:
    graph = control.graph
    ends = [graph.end, *(node for node in graph.nodes if node.may_stop)]
    finishing = set(spread(ends, control.predecessors))
    stuck = [node for node in control.order if node not in finishing]
    reported = {node for loop in forbidden.values() for node in loop}
    for component in control.components(stuck):
        members = set(component)
        if members.isdisjoint(reported) and all(members.issuperset(control.successors(node)) for node in component):
            node = component[0]
            if control.is_loop(component):
                yield Fault(
                    RULE.name, node.at, f"the loop at {node.label} has no way out", "add a route that leaves it"
                )
            else:
                summary = f"the run cannot end: nothing follows {node.label}"
                yield Fault(RULE.name, node.at, summary, graph.rules.end_advice, cause=node)


RULE = Rule("dead-end", "error", __doc__, check)
