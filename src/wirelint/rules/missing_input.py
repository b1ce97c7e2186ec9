"""A required input that nothing supplies.

In a shared store, an input is also supplied by a key of its name that an earlier node wrote.

Wrong:

```yaml
nodes:
  - {id: search, inputs: {query: string}, outputs: [hits]}
```

Right:

```yaml
inputs: {query: string}
nodes:
  - {id: search, inputs: {query: string}, outputs: [hits]}
```
"""

from collections.abc import Iterator

from wirelint.analysis.absences import Cause, find_absences
from wirelint.analysis.facts import Facts
from wirelint.analysis.fit import Way, find_misfits
from wirelint.model.expressions import Ref
from wirelint.model.findings import Fault
from wirelint.rules.rule import Rule
from wirelint.syntax.document import At


def check(facts: Facts) -> Iterator[Fault]:
    for misfit in facts.derive(find_misfits):
        if misfit.way is not Way.MISSING:
            continue
        related: tuple[tuple[At, str], ...] = ()
        if isinstance(misfit.value, Ref):
            absence = facts.derive(find_absences).get(misfit.value)
            if absence is None:
                continue  # Some node does write it, and another fault keeps that from running first.
            if absence.write and absence.cause is not Cause.ITSELF:
                related = ((absence.write.at, "this writes it, but not beforehand"),)
        advice = misfit.expect.advice if len(misfit.path) == 1 and misfit.expect.advice else "add it"
        yield Fault(RULE.name, misfit.at, f"nothing supplies {misfit.taker}", advice, None, related, cause=misfit)


RULE = Rule("missing-input", "error", __doc__, check)
