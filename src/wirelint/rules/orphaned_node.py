"""A node in no edge, or one that the start cannot reach.

It never runs. Of several such nodes in a row, only the first is reported. Where the engine runs the rest
regardless, this is a warning, unless a node that would run waits for it.

Wrong:

```yaml
nodes:
  - {id: search, outputs: [hits]}
  - {id: notify, outputs: []}
edges:
  - {from: START, to: search}
  - {from: search, to: END}
```

Right:

```yaml
nodes:
  - {id: search, outputs: [hits]}
  - {id: notify, outputs: []}
edges:
  - {from: START, to: search}
  - {from: search, to: notify}
  - {from: notify, to: END}
```
"""

from collections.abc import Iterator

from wirelint.analysis.control import Control, spread
from wirelint.analysis.facts import Facts
from wirelint.model.findings import Fault
from wirelint.rules.rule import Rule
from wirelint.wording import count


def check(facts: Facts) -> Iterator[Fault]:
    for control in facts.controls.values():
        if control.is_reliable:
            yield from _orphans(control)


def _orphans(control: Control) -> Iterator[Fault]:
    unreached = [node for node in control.graph.nodes if node not in control.rank]
    left = set(unreached)
    for head, *_ in list(control.components(unreached)):
        if head not in left:
            continue
        stranded = spread([head], lambda node: [each for each in control.successors(node) if each in left])
        left.difference_update(stranded)
        stranded = [node for node in stranded if not node.is_implied]
        leads_on = any(edge.at for edge in control.incoming[head])
        summary = f"{head.label} never runs: {'the start cannot reach it' if leads_on else 'no edge leads to it'}"
        if len(stranded) > 1:
            summary += f", which strands {count(len(stranded) - 1, 'more node')}"
        fault = Fault(RULE.name, head.at, summary, "connect it, or remove it", cause=stranded)
        if not control.graph.rules.tolerates_orphans:
            yield fault
        elif waiting := control.held_up.get(head):
            summary += f", so {waiting.label} waits for it and never runs either"
            yield fault._replace(summary=summary, related=((waiting.at, "this waits for it"),))
        else:
            yield fault._replace(severity="warning")


RULE = Rule("orphaned-node", "error", __doc__, check, tag="unnecessary")
