"""Reads that take the first of several values to be present: when none is, and which never get a turn."""

from collections.abc import Iterator
from typing import NamedTuple

from wirelint.analysis import access
from wirelint.analysis.conditions import Conditions
from wirelint.analysis.correlation import exact_conditions
from wirelint.analysis.diagrams import ALWAYS, NEVER, Condition, TooComplexError
from wirelint.analysis.facts import Facts, Reading
from wirelint.model.expressions import FirstOf, Ref
from wirelint.model.shapes import UNKNOWN_FIELD, Gap


class _Presence(NamedTuple):
    """Bounds on when a value is there."""

    surely: Condition
    possibly: Condition


_UNKNOWN = _Presence(NEVER, ALWAYS)


def gap_of(choice: FirstOf, facts: Facts) -> Gap | None:
    """A route on which every option is absent."""
    if not choice.options or not all(facts.readings[option].gap_position is not None for option in choice.options):
        return None
    node = facts.readings[choice.options[0]].node
    control = facts.control_of(node)

    def gap_under(conditions: Conditions) -> Gap | None:
        present = conditions.any_of(_presence(option, conditions, facts).possibly for option in choice.options)
        return conditions.gap(present, node)

    try:
        return gap_under(exact_conditions(control, facts)) and gap_under(facts.conditions(control))
    except TooComplexError:
        return None


def idle_options(choice: FirstOf, facts: Facts) -> Iterator[tuple[Ref, Ref]]:
    """Each option that is there only when an earlier one is, with the first that hides it."""
    if len(choice.options) < 2:
        return
    node = facts.readings[choice.options[0]].node
    if node in facts.dead or not facts.order_is_known(node):
        return
    conditions = facts.conditions(facts.control_of(node))
    earlier: list[tuple[Ref, Condition]] = []
    settled = NEVER
    try:
        here = conditions.on_arrival(node)
        for option in choice.options:
            surely, possibly = _presence(option, conditions, facts)
            offered = NEVER if facts.readings[option].failed else conditions.both(here, possibly)
            if offered and not conditions.without(offered, settled):
                yield option, next(other for other, when in earlier if conditions.both(offered, when))
            earlier.append((option, surely))
            settled = conditions.either(settled, surely)
    except TooComplexError:
        return


def _presence(ref: Ref, conditions: Conditions, facts: Facts) -> _Presence:
    reading = facts.readings[ref]
    depth = max((depth for depth, field in enumerate(reading.trail) if field.writes), default=0)
    if reading.failed or (not depth and reading.gap_position is not None):
        return _UNKNOWN
    # What lies deeper than a node's own outputs comes from a schema, which the data need not obey.
    is_shallow = len(ref.path) <= min(depth, 1) + 1
    if reading.gap_position is None:
        return _Presence(ALWAYS, ALWAYS) if is_shallow and _is_listed(reading, len(ref.path)) else _UNKNOWN
    control = facts.control_of(reading.node)
    surely = possibly = NEVER
    for write in reading.trail[depth].writes:
        node, edge, field, _, _ = facts.writings[write]
        if not control.precedes(node, reading.node) or node in control.looping:
            return _UNKNOWN
        inside = access.read(field, ref.path[depth:], node, facts.workflow.conventions)
        ran = NEVER if inside.failed else conditions.of_write(write, node, edge)
        possibly = conditions.either(possibly, ran)
        if is_shallow and not write.optional and _is_listed(inside, len(ref.path) - depth):
            surely = conditions.either(surely, ran)
    return _Presence(surely, possibly)


def _is_listed(reading: Reading, steps: int) -> bool:
    """Whether each step found a field that is declared, and always there."""
    return len(reading.trail) > steps and reading.gap_position is None and UNKNOWN_FIELD not in reading.trail
