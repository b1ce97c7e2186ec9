"""A cycle that the dialect forbids.

Some engines run no loop at all. In flow, a loop needs a node with a choice of actions, or it could
never stop. The finding is on the edge that closes the loop.

Wrong:

```yaml
nodes:
  - {id: draft, outputs: [text]}
  - {id: review, outputs: [notes]}
edges:
  - {from: START, to: draft}
  - {from: draft, to: review}
  - {from: review, to: draft}
  - {from: review, to: END}
```

Right:

```yaml
nodes:
  - {id: draft, outputs: [text]}
  - {id: review, outputs: [notes]}
edges:
  - {from: START, to: draft}
  - {from: draft, to: review}
  - {from: review, to: draft, action: revise}
  - {from: review, to: END, action: accept}
```
"""

from collections.abc import Iterator

from wirelint.analysis.facts import Facts
from wirelint.analysis.loops import forbidden_loops
from wirelint.model.findings import Fault
from wirelint.model.workflow import Loops
from wirelint.rules.rule import Rule
from wirelint.wording import quote_all


def check(facts: Facts) -> Iterator[Fault]:
    for edge, loop in facts.derive(forbidden_loops).items():
        rules = facts.control_of(edge.source).graph.rules
        summary = f"this edge closes a loop through {quote_all([node.title or node.id for node in loop])}"
        if rules.loops is Loops.FORBIDDEN:
            summary, advice = f"{summary}, and this engine runs no loops", "remove an edge of the loop"
        else:
            summary, advice = (
                f"{summary} that nothing can stop",
                "put the way back and the way out under different actions",
            )
        yield Fault(RULE.name, edge.at or edge.source.at, summary, advice, rules.loop_severity)


RULE = Rule("cycle", "error", __doc__, check)
