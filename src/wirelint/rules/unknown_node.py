"""An edge, route, dependency or key of `mappings` that names no node.

Each wrong name is reported once. While an edge leads nowhere the order of the nodes is unknown, so
findings that rest on it are held back. A read of a node that does not exist is an
`unresolved-reference`.

Wrong:

```yaml
nodes:
  - {id: search, outputs: [hits]}
edges:
  - {from: START, to: serach}
  - {from: search, to: END}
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

from wirelint.analysis.facts import Facts
from wirelint.model.findings import Fault
from wirelint.model.workflow import Dangling
from wirelint.rules.rule import Rule
from wirelint.wording import quote, suggest


def check(facts: Facts) -> Iterator[Fault]:
    for graph in facts.controls:
        uses: dict[str, list[Dangling]] = {}
        for dangling in graph.dangling:
            uses.setdefault(dangling.name, []).append(dangling)
        for name, (first, *others) in uses.items():
            advice = suggest(name, first.known, "add such a node", facts.workflow.titles)
            related = tuple((other.at, "also named here") for other in others)
            yield Fault(RULE.name, first.at, f"no node here is named {quote(name)}", advice, None, related)


RULE = Rule("unknown-node", "error", __doc__, check)
