"""A parameter, mapping or binding for a field that its target does not declare.

A declared list of fields is complete unless its schema allows more. When the name misspells a
required input, this is the only finding.

Wrong:

```yaml
nodes:
  - {id: search, inputs: {query: string}, params: {qeury: sea ice}}
```

Right:

```yaml
nodes:
  - {id: search, inputs: {query: string}, params: {query: sea ice}}
```
"""

from collections.abc import Iterator

from wirelint.analysis.facts import Facts
from wirelint.analysis.fit import Way, find_misfits
from wirelint.model.findings import Fault
from wirelint.model.paths import spell
from wirelint.rules.rule import Rule
from wirelint.wording import did_you_mean, quote, suggest


def check(facts: Facts) -> Iterator[Fault]:
    for misfit in facts.derive(find_misfits):
        if misfit.way is Way.STRAY:
            expect, name = misfit.expect, str(misfit.path[-1])
            summary = f"{expect.subject} has no {expect.noun} {quote(spell(misfit.path))}"
            known = misfit.wanted.fields.as_dict()
            advice = did_you_mean(misfit.meant) if misfit.meant else suggest(name, known, "remove it")
            yield Fault(RULE.name, misfit.at, summary, advice, None if misfit.hides_missing else expect.stray_severity)


RULE = Rule("unknown-field", "error", __doc__, check)
