"""A read that fails on some routes.

The message names one such route. After a choice, a value is certain if every arm wrote it; after a
parallel join, if any arm did. A value that is declared optional is reported when it feeds a
required input. An optional input may be wired to anything that exists on some route.

Wrong:

```yaml
nodes:
  - {id: triage, outputs: []}
  - {id: research, outputs: [notes]}
  - {id: answer, io_map: {notes: $.research.outputs.notes}}
edges:
  - {from: triage, to: research, action: hard}
  - {from: triage, to: answer, action: easy}
  - {from: research, to: answer}
```

Right:

```yaml
nodes:
  - {id: triage, outputs: []}
  - {id: research, outputs: [notes]}
  - id: answer
    inputs: {notes: {required: false}}
    io_map: {notes: $.research.outputs.notes}
edges:
  - {from: triage, to: research, action: hard}
  - {from: triage, to: answer, action: easy}
  - {from: research, to: answer}
```
"""

from collections.abc import Iterator
from itertools import pairwise

from wirelint.analysis.absences import name_route
from wirelint.analysis.access import may_lack
from wirelint.analysis.correlation import feasible_route
from wirelint.analysis.facts import Facts, Reading
from wirelint.model.expressions import Ref
from wirelint.model.findings import Fault
from wirelint.model.paths import Step
from wirelint.model.shapes import Shape
from wirelint.model.workflow import Edge, ImpliedStep, Node
from wirelint.rules.rule import Rule
from wirelint.syntax.document import At
from wirelint.wording import did_you_mean, nearest, quote


def check(facts: Facts) -> Iterator[Fault]:
    for ref, reading in facts.readings.items():
        if reading.gap_position is not None and not reading.failed and (fault := _first_gap(ref, reading, facts)):
            yield fault


def _first_gap(ref: Ref, reading: Reading, facts: Facts) -> Fault | None:
    """At the first step that some run lacks."""
    for position, (holder, field) in enumerate(pairwise(reading.trail)):
        if not field.gap or not may_lack(holder.shape, field):
            continue
        if not field.gap.route:
            return None if field.gap.doubt else _optional(ref, position, facts)
        if not ref.need.on_some_routes or not facts.order_is_known(reading.node):
            return None
        writers = [facts.writings[write].node for write in field.writes or holder.writes]
        route, edge = name_route(field.gap, writers, facts)
        if edge.at and edge.source.outcomes is not None and edge.label not in edge.source.outcomes:
            return None  # That route is never taken, which is a finding of its own.
        if taken := feasible_route(ref, field, edge, facts):
            return _skipped(ref, position, writers, route if taken is edge else f"when {taken.when}", taken, facts)
    return None


def _named(ref: Ref, position: int, facts: Facts) -> tuple[str, At]:
    """What is lost under a step that the file leaves out is the name after it."""
    shown = min(position + isinstance(ref.path[position], ImpliedStep), len(ref.path) - 1)
    return quote(facts.workflow.spell(ref.space, ref.path[: shown + 1])), ref.step_at(shown)


def _optional(ref: Ref, position: int, facts: Facts) -> Fault | None:
    name, at = _named(ref, position, facts)
    summary = f"{name} is optional, but {facts.reader(facts.readings[ref].node)} cannot do without it"
    return Fault(RULE.name, at, summary, ref.space.ensure, ref.need.if_optional) if ref.need.if_optional else None


def _skipped(ref: Ref, position: int, writers: list[Node], route: str, edge: Edge, facts: Facts) -> Fault:
    reading, (name, at) = facts.readings[ref], _named(ref, position, facts)
    is_record = {(node.id,) for node in writers} == {ref.path[: position + 1]}
    if is_record and edge.source in writers:  # It did run, and ended in another way.
        is_record, name = False, quote(facts.workflow.spell(ref.space, ref.path[: position + 2]))
    summary = f"{name} {'has not run' if is_record else 'is missing'} {route}"
    summary += f", but {facts.reader(reading.node)} reads it"
    related = ((edge.label_at or edge.at or edge.source.at, "this route lacks it"),)
    advice = _misspelling(ref.path[position], reading.trail[position].shape) or facts.workflow.conventions.gap_advice
    return Fault(RULE.name, at, summary, advice, ref.need.on_some_routes, related)


def _misspelling(step: Step, holder: Shape) -> str | None:
    """A name that no route lists is present only where the data is unknown, and may be a slip."""
    is_unlisted = isinstance(step, str) and not holder.fields.get(step)
    meant = is_unlisted and nearest(str(step), holder.fields.as_dict(), strict=True)
    return did_you_mean(meant) if meant else None


RULE = Rule("maybe-missing", "warning", __doc__, check)
