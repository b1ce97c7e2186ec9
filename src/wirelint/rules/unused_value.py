"""A workflow input, or the result of a node that only computes, that nothing reads.

It is silent while any reference is broken, and wherever a node of unknown interface could read the
value.

Wrong:

```yaml
inputs: [topic, language]
nodes:
  - {id: search, inputs: [topic], outputs: [hits]}
```

Right:

```yaml
inputs: [topic]
nodes:
  - {id: search, inputs: [topic], outputs: [hits]}
```
"""

from collections.abc import Iterator

from wirelint.analysis.collisions import find_collisions
from wirelint.analysis.facts import Facts
from wirelint.analysis.usage import Usage
from wirelint.model.findings import Fault
from wirelint.rules import dead_end
from wirelint.rules.rule import Rule
from wirelint.wording import quote


def check(facts: Facts) -> Iterator[Fault]:
    watched = [write for write in facts.writings if write.unread]
    if not watched or not _reads_are_known(facts):
        return
    overwritten = {collision.earlier for collision in facts.derive(find_collisions).values()}
    for write in watched:
        if write not in overwritten and not facts.derive(Usage).may_be_read(write):
            subject = f"the {write.unread} {quote(facts.workflow.spell(write.space, write.path))}"
            yield Fault(RULE.name, write.at, f"nothing reads {subject}", "use it, or remove it")


def _reads_are_known(facts: Facts) -> bool:
    workflow = facts.workflow
    return (
        workflow.is_whole
        and not facts.dead.difference(graph.end for graph in facts.controls)
        and all(control.is_reliable for control in facts.controls.values())
        and not any(fault.rule in ("invalid-path", "ineffective", "unresolved-reference") for fault in workflow.faults)
        and not any(writing.blocker for writing in facts.writings.values())
        and not any(reading.failed and ref.need.on_every_route for ref, reading in facts.readings.items())
        # A route that is missing may be the one to the reader.
        and not any(node.must_route and node.may_stop for node in workflow.nodes())
        and not any(dead_end.check(facts))
    )


RULE = Rule("unused-value", "hint", __doc__, check, tag="unnecessary")
