"""Two nodes with one identity.

Edges and references to that name could mean either node, so nothing more is said about them. Where
a node without an `id` is known by its type, two nodes of one type need ids.

Wrong:

```yaml
nodes:
  - {id: fetch, outputs: [prices]}
  - {id: fetch, outputs: [stock]}
```

Right:

```yaml
nodes:
  - {id: fetch_prices, outputs: [prices]}
  - {id: fetch_stock, outputs: [stock]}
```
"""

from collections.abc import Iterator

from wirelint.analysis.facts import Facts
from wirelint.model.findings import Fault
from wirelint.rules.rule import Rule
from wirelint.wording import quote


def check(facts: Facts) -> Iterator[Fault]:
    for graph in facts.controls:
        for node, first in graph.duplicates:
            advice = "give each an `id` of its own" if node.id == node.type else "rename one of them"
            related = ((first.at, "the first"),)
            yield Fault(RULE.name, node.at, f"two nodes are named {quote(node.id)}", advice, None, related, cause=node)


RULE = Rule("duplicate-node", "error", __doc__, check)
