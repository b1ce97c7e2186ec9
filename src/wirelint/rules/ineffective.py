"""Something that the engine ignores.

Examples are a mapping that a literal hides, a path in a field that takes plain text, mappings in a
workflow that has no shared store, and a fallback that is never used because an earlier one is there.

Wrong:

```yaml
nodes:
  - {id: search, outputs: [hits]}
  - {id: report, params: {found: $.search.outputs.hits}}
```

Right:

```yaml
nodes:
  - {id: search, outputs: [hits]}
  - {id: report, io_map: {found: $.search.outputs.hits}}
```
"""

from collections.abc import Iterator

from wirelint.analysis.facts import Facts
from wirelint.analysis.fallbacks import idle_options
from wirelint.model.expressions import FirstOf
from wirelint.model.findings import Fault
from wirelint.rules.rule import Rule
from wirelint.wording import quote


def check(facts: Facts) -> Iterator[Fault]:
    for choice in facts.results:
        for idle, winner in idle_options(choice, facts) if isinstance(choice, FirstOf) else ():
            name = quote(facts.workflow.spell(idle.space, idle.path))
            summary = f"{name} is never used: {facts.reader(facts.readings[idle].node)} takes the first value"
            summary += " that exists, and an earlier one always does"
            advice = "remove it, or combine the values in a node that reads them all"
            yield Fault(RULE.name, idle.at, summary, advice, None, ((winner.at, "this one comes first"),))


RULE = Rule("ineffective", "warning", __doc__, check)
