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

from wirelint.analysis.absences import name_route
from wirelint.analysis.correlation import is_ruled_out
from wirelint.analysis.facts import Facts
from wirelint.model.findings import Fault
from wirelint.model.paths import Step
from wirelint.model.shapes import Shape
from wirelint.model.workflow import ImpliedStep
from wirelint.rules.rule import Rule
from wirelint.wording import did_you_mean, nearest, quote


def check(facts: Facts) -> Iterator[Fault]:
    for ref, reading in facts.readings.items():
        position = reading.gap_position
        if position is None or reading.failed:
            continue
        field = reading.trail[position + 1]
        assert field.gap
        # What is lost under a step that the file leaves out is the name after it.
        shown = min(position + isinstance(ref.path[position], ImpliedStep), len(ref.path) - 1)
        name, at = quote(facts.workflow.spell(ref.space, ref.path[: shown + 1])), ref.step_at(shown)
        if not field.gap.route:
            if ref.need.if_optional and not field.gap.doubt:
                summary = f"{name} is optional, but {facts.reader(reading.node)} cannot do without it"
                yield Fault(RULE.name, at, summary, ref.space.ensure, ref.need.if_optional)
        elif ref.need.on_some_routes and facts.order_is_known(reading.node):
            writers = [facts.writings[write].node for write in field.writes or reading.trail[position].writes]
            route, edge = name_route(field.gap, writers, facts)
            if edge.at and edge.source.outcomes is not None and edge.label not in edge.source.outcomes:
                continue  # That route is never taken, which is a finding of its own.
            if is_ruled_out(field, edge, reading.node, facts):
                continue
            is_record = {(node.id,) for node in writers} == {ref.path[: position + 1]}
            if is_record and edge.source in writers:  # It did run, and ended in another way.
                is_record, name = False, quote(facts.workflow.spell(ref.space, ref.path[: position + 2]))
            summary = f"{name} {'has not run' if is_record else 'is missing'} {route}"
            summary += f", but {facts.reader(reading.node)} reads it"
            related = ((edge.label_at or edge.at or edge.source.at, "this route lacks it"),)
            advice = (
                _misspelling(ref.path[position], reading.trail[position].shape) or facts.workflow.conventions.gap_advice
            )
            yield Fault(RULE.name, at, summary, advice, ref.need.on_some_routes, related)


def _misspelling(step: Step, holder: Shape) -> str | None:
    """A name that no route lists is present only where the data is unknown, and may be a slip."""
    is_unlisted = isinstance(step, str) and not holder.fields.get(step)
    meant = is_unlisted and nearest(str(step), holder.fields.as_dict(), strict=True)
    return did_you_mean(meant) if meant else None


RULE = Rule("maybe-missing", "warning", __doc__, check)
