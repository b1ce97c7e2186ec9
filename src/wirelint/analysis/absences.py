"""Why a read finds nothing."""

from enum import Enum
from typing import NamedTuple

from wirelint.analysis import access
from wirelint.analysis.diagrams import TooComplexError
from wirelint.analysis.facts import Facts, Reading, Writing
from wirelint.model.expressions import Ref
from wirelint.model.operations import Write
from wirelint.model.paths import Path, Sharing, Space
from wirelint.model.shapes import Field, Gap, Kind, Shape
from wirelint.model.workflow import Edge, ImpliedStep, Node
from wirelint.wording import join_words, nearest

_LONGEST_HISTORY = 64
_MOST_NAMES = 100


class Cause(Enum):
    NOWHERE = "nothing ever puts it there"
    WRONG_KIND = "the value before the step is not of a kind that the step can enter"
    OVERWRITTEN = "the write replaced it"
    ITSELF = "the reader makes the write"
    LATER = "the write comes after the read"
    UNORDERED = "no route leads from the write to the read"
    OTHER_OUTCOME = "only the write on another edge of the node has it"
    ON_FAILURE = "the writer runs first, but the read is reached only when it fails"
    INSIDE = "the write is private to a subflow"


class Absence(NamedTuple):
    """The step at `position` is not in `holder`."""

    cause: Cause
    position: int
    holder: Shape
    write: Write | None = None


def find_absences(facts: Facts) -> dict[Ref, Absence]:
    """The reads that fail on every route, less those that another fault accounts for."""
    if not facts.dead and not any(reading.failed for reading in facts.readings.values()):
        return {}
    writers: dict[tuple[Space, Path], list[Write]] = {}
    for write in facts.writings:
        writers.setdefault((write.space, write.path), []).append(write)
    repeated = {node.id for graph in facts.controls for node, _ in graph.duplicates}
    absences = {}
    for ref, reading in facts.readings.items():
        if not ref.need.on_every_route or (ref.path and ref.path[0] in repeated):
            continue
        if reading.node in facts.dead:
            absence = _in_dead_node(ref, writers, facts)
        else:
            absence = _explain(ref, reading, writers, facts) if reading.failed else None
        if absence:
            absences[ref] = absence
    return absences


def _in_dead_node(ref: Ref, writers: dict[tuple[Space, Path], list[Write]], facts: Facts) -> Absence | None:
    """Its store is unknown, but a name that nobody owns is wrong wherever the node ends up."""
    initial = facts.workflow.store.get(ref.space)
    is_closed = initial and not initial.rest and ref.space.sharing is Sharing.OWNED and facts.workflow.graph.is_complete
    if not is_closed or not ref.path or not isinstance(ref.path[0], str) or (ref.space, ref.path[:1]) in writers:
        return None
    assert initial
    return None if initial.field(ref.path[0]) else Absence(Cause.NOWHERE, 0, initial)


def _explain(
    ref: Ref, reading: Reading, writers: dict[tuple[Space, Path], list[Write]], facts: Facts
) -> Absence | None:
    position, holder, reader = len(reading.trail) - 1, reading.trail[-1].shape, reading.node
    if culprit := overwriter(ref, reading.trail, facts):
        if facts.writings[culprit].edge and not facts.order_is_known(reader):
            return None  # An edge that could not be read may bring the value by another route.
        return Absence(Cause.OVERWRITTEN, position, holder, culprit)
    if not isinstance(ref.path[position], str) or not holder.kinds & Kind.OBJECT:
        return Absence(Cause.WRONG_KIND, position, holder)
    elsewhere = writers.get((ref.space, ref.path[: position + 1]))
    if not elsewhere:
        for write in writers.get((ref.space, ref.path[:position]), ()):
            writing = facts.writings[write]
            is_sibling = any(facts.writings[each].node is writing.node for each in reading.trail[-1].writes)
            if writing.edge and is_sibling and writing.field.shape.fields.get(str(ref.path[position])):
                return Absence(Cause.OTHER_OUTCOME, position, holder, write) if facts.order_is_known(reader) else None
        return Absence(Cause.NOWHERE, position, holder)
    if not facts.order_is_known(reader) or any(_is_an_error(facts.writings[write].node, facts) for write in elsewhere):
        return None
    around = {facts.control_of(node) for node in facts.outwards(reader)}
    elsewhere = [each for each in elsewhere if facts.control_of(facts.writings[each].node) in around] or elsewhere
    write = next((each for each in elsewhere if facts.writings[each].node is not reader), elsewhere[0])
    return Absence(_relation(facts.writings[write], reader, facts), position, holder, write)


def _is_an_error(writer: Node, facts: Facts) -> bool:
    """Whether it never runs, and that is reported as an error already."""
    if writer not in facts.dead:
        return False
    control = facts.control_of(writer)
    return not (control.graph.rules.tolerates_orphans and control.is_reliable) or writer in control.held_up


def _relation(writing: Writing, reader: Node, facts: Facts) -> Cause:
    writer, control = writing.node, facts.control_of(writing.node)
    peer = next((node for node in facts.outwards(reader) if facts.control_of(node) is control), None)
    if peer is None:
        return Cause.INSIDE
    if peer is writer:
        return Cause.ITSELF
    if control.precedes(writer, peer) and (writing.edge or any(edge.failure for edge in control.outgoing[writer])):
        return Cause.OTHER_OUTCOME if writing.edge else Cause.ON_FAILURE
    return Cause.LATER if control.precedes(peer, writer) else Cause.UNORDERED


def overwriter(ref: Ref, trail: list[Field], facts: Facts) -> Write | None:
    """The write that replaced a value in which the failing step did resolve, or may have."""
    suspect = None
    for depth, field in reversed(list(enumerate(trail))):
        history = [write for write in field.writes if write.space is ref.space and len(write.path) == depth]
        for write in history:
            node, _, _, replaced, _ = facts.writings[write]
            if replaced is None:
                continue
            before = access.read(
                replaced, ref.path[depth : len(trail)], node, ref.conventions or facts.workflow.conventions
            )
            if before.failed:
                history += [each for each in replaced.writes if each not in history][: _LONGEST_HISTORY - len(history)]
            elif len(before.trail) > len(trail) - depth and before.trail[-1] is not before.trail[-2].shape.rest:
                return write
            elif write.note and not suspect:
                suspect = write
    # Where the old value only may have had the name, a slip of the finger is the better guess.
    # So is a mistaken kind, in a member that the new value does have.
    step, holder = ref.path[len(trail) - 1], trail[-1].shape
    if not suspect or (len(trail) > 1 and not holder.kinds & (Kind.OBJECT if isinstance(step, str) else Kind.ARRAY)):
        return None
    return None if isinstance(step, str) and nearest(step, holder.fields.as_dict(), strict=True) else suspect


def without_stray_step(ref: Ref, absence: Absence) -> Path | None:
    """The path less the step that failed, if the next one is there: `a.text` for `a.output.text`."""
    position, fields = absence.position, absence.holder.fields
    stray, *rest = ref.path[position:]
    rest = rest[1:] if rest and isinstance(rest[0], ImpliedStep) else rest
    if absence.cause is not Cause.NOWHERE or not rest or not isinstance(rest[0], str) or not fields.get(rest[0]):
        return None
    return None if nearest(str(stray), fields.last(_MOST_NAMES)) else (*ref.path[:position], *rest)


def name_route(gap: Gap, writers: list[Node], facts: Facts) -> tuple[str, Edge]:
    """A route that lacks what the writers give, as in "when `gate` takes `no`", and the edge that decides it."""
    route, control = gap.route, facts.control_of(gap.route[0].source)
    if gap.written is not None:
        try:
            route = facts.conditions(control).route_lacking(gap.written, route[0].target) or route
        except TooComplexError:
            return "on some routes", route[0]
    arrival = route[0]
    is_loop_head = any(edge.target is arrival.target for edge in control.back_edges)
    if (
        is_loop_head
        and writers
        and not control.closes_loop(arrival)
        and not any(control.precedes(each, arrival.target) for each in writers)
    ):
        return f"on the first round of the loop at {arrival.target.label}", arrival
    choices = route if len(route) > 1 else _deciding_choice(arrival, writers, facts)
    if not choices:
        return f"when {arrival.target.label} is reached from {arrival.source.label}", arrival
    return "when " + join_words(edge.when for edge in choices[-3:]), choices[-1]


def _deciding_choice(edge: Edge, writers: list[Node], facts: Facts) -> tuple[Edge, ...]:
    """Going back from the edge, the first choice that could still have led to a writer."""
    control = facts.control_of(edge.source)
    while True:
        node = edge.source
        could_write = not writers or any(each is node or control.precedes(node, each) for each in writers)
        if could_write and len(control.outcomes(node)) > 1:
            return (edge,)
        if not (incoming := control.forward_into(node)):
            return ()
        edge = incoming[0]
