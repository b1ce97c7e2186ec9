"""A read that fails on every route.

There is no such node or field, or its writer has not run yet, or it is out of scope, or something
overwrote it. The finding underlines the first step that fails. Nothing is said about data whose
shape is unknown, nor about a read of a node that is itself reported as never running.

Wrong:

```yaml
nodes:
  - {id: search, outputs: [hits]}
  - {id: report, io_map: {found: $.search.outputs.hist}}
```

Right:

```yaml
nodes:
  - {id: search, outputs: [hits]}
  - {id: report, io_map: {found: $.search.outputs.hits}}
```
"""

from collections.abc import Iterator, Mapping

from wirelint.analysis.absences import Absence, Cause, find_absences, without_stray_step
from wirelint.analysis.collisions import Clash, find_collisions
from wirelint.analysis.facts import Facts
from wirelint.model.expressions import Ref
from wirelint.model.findings import Fault
from wirelint.model.operations import Write
from wirelint.model.paths import Path, Sharing, Space, Step, spell
from wirelint.model.shapes import CONTENTS, Field, Kind, Shape, describe
from wirelint.model.workflow import Node
from wirelint.rules.rule import Rule
from wirelint.syntax.document import At
from wirelint.wording import nearest, quote, quote_all, quote_titled, suggest

_WIDEST_SEARCH = 50
# How many names all findings together may search for what was meant, and how many each may in any case.
_NAMES_IN_ALL, _NAMES_EACH = 100_000, 100


def check(facts: Facts) -> Iterator[Fault]:
    for ref, absence in facts.derive(find_absences).items():
        if ref.implicit or _is_collision(absence, facts):
            continue
        reader, write = facts.readings[ref].node, absence.write
        related: tuple[tuple[At, str], ...] = ()
        if write:
            summary, advice, note = _about_write(ref, absence, write, reader, facts)
            related = ((write.at, note),)
        elif absence.cause is Cause.WRONG_KIND:
            summary, advice = _about_kind(ref, absence, facts)
        else:
            summary, advice = _about_name(ref, absence, facts)
        at = ref.step_at(absence.position)
        yield Fault(RULE.name, at, summary, advice, ref.need.on_every_route, related, cause=ref)
    for ref, reading in facts.readings.items():
        if reading.gap_position is not None and not reading.failed and ref.need.on_every_route:
            gap = reading.trail[reading.gap_position + 1].gap
            if gap and gap.doubt:
                doubt, _, remedy = gap.doubt.partition("; ")  # As in a message, any advice comes last.
                summary = f"{_shown(ref, ref.path[: reading.gap_position + 1], facts)} {doubt}"
                name, holder = ref.path[reading.gap_position], reading.trail[reading.gap_position].shape
                meant = nearest(str(name), (each for each in holder.fields.as_dict() if each != name))
                advice = remedy or (f"did you mean {quote(meant)}?" if meant else "check that it exists")
                yield Fault(RULE.name, ref.step_at(reading.gap_position), summary, advice, "warning")


def _is_collision(absence: Absence, facts: Facts) -> bool:
    """In a shared store, the overwrite itself is the finding."""
    write = absence.write
    if not write or absence.cause is not Cause.OVERWRITTEN or write.space.sharing is not Sharing.SHARED:
        return False
    collision = facts.derive(find_collisions).get(write)
    return collision is not None and collision.clash is not Clash.REPLACED


def _shown(ref: Ref, path: Path, facts: Facts) -> str:
    return quote(facts.workflow.spell(ref.space, path))


def _about_write(ref: Ref, absence: Absence, write: Write, reader: Node, facts: Facts) -> tuple[str, str, str]:
    writer, name = facts.writings[write].node, _shown(ref, ref.path[: absence.position + 1], facts)
    is_record = write.path == (writer.id,)
    subject = writer.label if is_record else f"{name} is written by {writer.label}, which"
    note = "this node" if is_record else "written here"
    if absence.cause is Cause.OVERWRITTEN:
        advice = (
            _moved(ref, absence, facts)
            or write.remedy
            or f"read it before {writer.label}, or have that write elsewhere"
        )
        summary = f"{name} is gone by the time {facts.moment(reader)}"
        return summary, advice, write.note or f"{writer.label} replaces it here"
    if absence.cause is Cause.OTHER_OUTCOME and (edge := facts.writings[write].edge):
        return f"{name} exists only when {edge.when}", "read it on that route", note
    if absence.cause is Cause.ON_FAILURE:
        summary = f"{name} is written only when {writer.label} succeeds, and {reader.label} runs only when it fails"
        return summary, f"give it a value before {writer.label}, or on the route of the failure", note
    if absence.cause is Cause.ITSELF:
        return f"{writer.label} reads its own result, before it has one", "read an earlier node instead", note
    if absence.cause is Cause.INSIDE:
        owner = [*facts.outwards(writer)][1]
        if writer is facts.control_of(writer).graph.start:
            return f"{name} exists only inside {owner.label}", f"read the result of {owner.label}", "named here"
        return (
            f"{subject} runs inside {owner.label}, and cannot be read from here",
            f"read the result of {owner.label}",
            note,
        )
    if absence.cause is Cause.LATER:
        return f"{subject} runs after {reader.label}", f"run {writer.label} first, or read an earlier value", note
    if writer in facts.dead:
        return f"{subject} never runs", f"connect {writer.label}, or read something else", note
    advice = facts.control_of(writer).graph.rules.order_advice.format(earlier=writer.label, later=reader.label)
    return f"{subject} does not run before {reader.label}", advice, note


def _about_kind(ref: Ref, absence: Absence, facts: Facts) -> tuple[str, str]:
    step, before = ref.path[absence.position], ref.path[: absence.position]
    subject = f"{_shown(ref, before, facts) if before else 'the value'} is {describe(absence.holder)}"
    if not isinstance(step, str):
        return f"{subject}, so it has no items", f"remove {quote(spell([step]))}"
    if absence.holder.kinds & Kind.ARRAY:
        advice = f"pick an item first, as in {quote(spell([0, step]))}"
        if step.isdecimal():
            advice = f"write the index as {quote(f'[{step}]')}"
        return f"{subject}, so it has no field {quote(step)}", facts.workflow.conventions.item_advice or advice
    return f"{subject}, so it has no field {quote(step)}", "end the path before it"


def _about_name(ref: Ref, absence: Absence, facts: Facts) -> tuple[str, str]:
    name, before = str(ref.path[absence.position]), ref.path[: absence.position]
    if not before and (owner := facts.workflow.local_names.get(name)):
        return f"{quote(name)} exists only inside {owner.label}", f"read the result of {owner.label}"
    limit = _search_limit(facts)
    known = absence.holder.fields.last(limit)
    advice = _moved(ref, absence, facts) or _wrapped(ref, absence, known, facts)
    if not advice and (shorter := without_stray_step(ref, absence)):
        advice = f"did you mean {_shown(ref, shorter, facts)}?"
    if before or ref.space.name:
        summary = f"{_shown(ref, before, facts) if before else quote(ref.space.name)} has no field {quote(name)}"
        return summary, advice or suggest(name, known, are_listed=len(known) < limit) or "read something else"
    titles = facts.workflow.titles if ref.space in facts.workflow.titled_spaces else None
    meant = facts.workflow.id_titled(ref.space, name) or nearest(name, known)
    if not advice and (meant := meant or nearest(name, facts.derive(_written_names).get(ref.space, [])[-limit:])):
        advice = f"did you mean {quote_titled(meant, titles)}?"
    others = (space for space, names in facts.derive(_written_names).items() if name in names[-limit:])
    if not advice and (other := next((space for space in others if space is not ref.space), None)):
        advice = f"did you mean the {other.noun} {quote(name)}?"
    choices = f", or use {quote_all(known, 'or', titles)}" if 0 < len(known) < limit else ""
    return f"there is no {ref.space.noun} {quote(name)}", advice or f"{ref.space.supply}{choices}"


def _search_limit(facts: Facts) -> int:
    return max(_NAMES_IN_ALL // len(facts.derive(find_absences)), _NAMES_EACH)


def _written_names(facts: Facts) -> dict[Space, list[str]]:
    names: dict[Space, list[str]] = {}
    for write in facts.writings:
        names.setdefault(write.space, []).extend(write.path[:1])
    return names


def _wrapped(ref: Ref, absence: Absence, fields: Mapping[str, Field], facts: Facts) -> str | None:
    """Advice for a name that is looked for on a wrapper, and not in what it holds."""
    name = ref.path[absence.position]
    key = next((key for key, field in fields.items() if field is CONTENTS), None)
    if key is None or nearest(str(name), fields):
        return None
    return f"did you mean {_shown(ref, (*ref.path[: absence.position], key, name), facts)}?"


def _moved(ref: Ref, absence: Absence, facts: Facts) -> str | None:
    """Advice for a name that does exist, one or two levels further in."""
    name, limit = ref.path[absence.position], _search_limit(facts)
    level: list[tuple[tuple[Step, ...], Shape]] = [((), absence.holder)]
    for _ in range(2):
        level = [
            ((*path, key), field.shape)
            for path, shape in level[-_WIDEST_SEARCH:]
            for key, field in shape.fields.last(limit).items()
            if field.shape.depth
        ]
        for path, shape in reversed(level[-_WIDEST_SEARCH:]):
            if isinstance(name, str) and shape.fields.get(name):
                return f"did you mean {_shown(ref, (*ref.path[: absence.position], *path, name), facts)}?"
    return None


RULE = Rule("unresolved-reference", "error", __doc__, check)
