"""Two writers of one place.

Two writers collide when both can run in one execution and their targets overlap, after mappings.

| Situation | In a shared store | Where reusing a place is the idiom |
|---|---|---|
| They can run at the same time | error | error |
| Nothing reads the first value | error | warning |
| The first value is read, or a node of unknown interface may read it | warning | silent |
| The second writer reads the value and writes it back | silent | silent |
| They are on exclusive branches, or are one node on two rounds of a loop | silent | silent |

Two nodes of one undeclared type in a shared store get a warning, as does a node that overwrites a
workflow input. The finding is on the later writer, and links the earlier one.

Wrong:

```yaml
nodes:
  - {id: prices, outputs: [response]}
  - {id: stock, outputs: [response]}
```

Right:

```yaml
nodes:
  - {id: prices, outputs: [response], output_mappings: {response: prices_response}}
  - {id: stock, outputs: [response]}
```
"""

from collections.abc import Iterator

from wirelint.analysis.absences import Cause, find_absences
from wirelint.analysis.collisions import Clash, Collision, find_collisions
from wirelint.analysis.facts import Facts
from wirelint.analysis.names import free_keys
from wirelint.model.findings import Fault, Severity
from wirelint.model.operations import Claim, Write
from wirelint.model.paths import Sharing
from wirelint.rules.rule import Rule
from wirelint.wording import quote, quote_all


def check(facts: Facts) -> Iterator[Fault]:
    # Keys that one place in the file names together are one finding.
    groups: dict[tuple[object, ...], list[Collision]] = {}
    for collision in facts.derive(find_collisions).values():
        earlier, later, clash = collision
        if later.space.sharing is Sharing.SHARED or not _breaks_a_read(later, facts):
            key = id(later.at.parent), later.at.key, facts.writings[later].node, facts.writings[earlier].node, clash
            groups.setdefault(key, []).append(collision)
    return (_fault(group, facts) for group in groups.values())


def _breaks_a_read(write: Write, facts: Facts) -> bool:
    """Then the read that fails is the finding."""
    return any(
        absence.write is write and absence.cause is Cause.OVERWRITTEN
        for absence in facts.derive(find_absences).values()
    )


def _fault(group: list[Collision], facts: Facts) -> Fault:
    earlier, later, clash = group[0]
    first, second = facts.writings[earlier].node, facts.writings[later].node
    keys = quote_all([facts.workflow.spell(later.space, collision.later.path) for collision in group])
    them = "it" if len(group) == 1 else "them"
    is_input = first is facts.control_of(first).graph.start
    moved = earlier if earlier.name else later
    advice = later.remedy or "write one of them to another place"
    if not later.remedy and later.space.sharing is Sharing.SHARED and (key := facts.derive(free_keys).get(moved)):
        advice = (
            f"map {quote(moved.name)} to {quote(key)} in the `output_mappings` of {facts.writings[moved].node.label}"
        )
        advice += ", and likewise the rest" if len(group) > 1 else ""
    if later.claim is Claim.GUESSED:
        summary = f"{first.label} and {second.label} are both {keys} nodes, so they write the same keys of the store"
        advice = "give one of them `output_mappings`, or declare the type in a catalog"
    elif earlier is later:
        summary = f"{second.label} runs for several items at once, and each writes {keys}"
    elif clash is Clash.RACE and earlier.path != later.path:
        whole = quote(facts.workflow.spell(earlier.space, earlier.path))
        summary = f"{second.label} writes {keys} while other items write all of {whole}"
        advice = "write the whole or its parts, but not both"
    elif first is second:
        summary = f"two outputs of {second.label} go to {keys}"
    elif clash is Clash.RACE:
        summary = f"{first.label} and {second.label} can run at the same time, and both write {keys}"
    elif is_input:
        summary = f"{second.label} overwrites the workflow input {keys}"
    else:
        summary = f"{second.label} overwrites {keys} from {first.label}"
        summary += f" before anything reads {them}" if clash is Clash.LOST else ""
    is_firm = {earlier.claim, later.claim}.isdisjoint((Claim.SOFT, Claim.GUESSED))
    is_error = clash is Clash.RACE or (clash is Clash.LOST and later.space.sharing is Sharing.SHARED)
    note = "declared here" if is_input else f"{first.label} writes {them} too"
    related = () if earlier is later else ((earlier.at, note),)
    severity: Severity = "error" if is_firm and is_error else "warning"
    return Fault(RULE.name, later.at, summary, advice, severity, related, cause=group)


RULE = Rule("output-collision", "error", __doc__, check)
