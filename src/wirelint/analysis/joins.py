"""What the store holds where edges meet."""

from collections.abc import Sequence

from wirelint.analysis.conditions import Conditions
from wirelint.analysis.control import Control
from wirelint.analysis.diagrams import NEVER, Condition, TooComplexError
from wirelint.analysis.facts import Facts, Store
from wirelint.model.operations import Write
from wirelint.model.shapes import ANY, MAX_SHAPE_DEPTH, UNKNOWN_FIELD, Field, Gap, Kind, Shape
from wirelint.model.unions import Joiner, changes_along, telling_first, union
from wirelint.model.workflow import Edge, Node

Arrival = tuple[Edge, Store]


def join_alternatives(arrivals: Sequence[Arrival], room: int = MAX_SHAPE_DEPTH + 1) -> Store:
    """Exactly one of the edges was taken."""
    joined = first = arrivals[0][1]
    for space, root in first.items():
        for _, store in arrivals:
            if store is not first and store.get(space, UNKNOWN_FIELD) is not root:
                roots = [(each.get(space, UNKNOWN_FIELD), Gap((edge,))) for edge, each in arrivals]
                joined = {**joined, space: Joiner().fields(roots, room)}
                break
    return joined


def join(arrivals: Sequence[Arrival], node: Node, control: Control, facts: Facts) -> Store:
    if len(arrivals) == 1:
        return arrivals[0][1]
    if not control.has_forks:
        return join_alternatives(arrivals)
    try:
        conditions = facts.conditions(control)
        if conditions.are_exclusive(edge for edge, _ in arrivals):
            return join_alternatives(arrivals)
        parallel = _ParallelJoin(node, control, conditions, facts)
        return {
            space: parallel.fields([store.get(space, UNKNOWN_FIELD) for _, store in arrivals]) or UNKNOWN_FIELD
            for space in arrivals[0][1]
        }
    except TooComplexError:
        return {}


class _ParallelJoin:
    """Several of the edges may have been taken, and the node waited for all that came before it.

    So a write counts whenever it ran, even if the edge after it was skipped.
    """

    def __init__(self, node: Node, control: Control, conditions: Conditions, facts: Facts) -> None:
        self._node = node
        self._control = control
        self._conditions = conditions
        self._writings = facts.writings
        self._here = conditions.on_arrival(node)

    def fields(self, options: Sequence[Field | None]) -> Field | None:
        present = list({id(field): field for field in options if field}.values())
        everywhere = all(options)
        if not present or (everywhere and len(present) == 1):
            return present[0] if present else None
        if len({field.writes for field in present}) == 1 and not present[0].writes:
            return Field(self._objects([field.shape for field in present]))
        first = present[0]
        if everywhere and all(
            each.gap and each.gap.route and (each.shape, each.writes) == (first.shape, first.writes) for each in present
        ):
            return min(present, key=telling_first)  # No arm is sure of it, so the join is not either.
        history = self._history(present)
        visible = self._visible(history)
        shape = self._either_outcome(visible) or union(self._writings[write].field.shape for write in visible)
        is_certain = everywhere and not any(field.gap for field in present)
        gap = None if is_certain else self._gap(history)
        joined = Field(shape, tuple(visible), gap, present[0].description)
        # An equal field that is kept stays shared between stores, and later joins pass over it.
        return next(
            (each for each in present if (each.shape, each.writes, each.gap) == (shape, joined.writes, gap)), joined
        )

    def _either_outcome(self, visible: list[Write]) -> Shape | None:
        """Where one node left a value for each way that it can end, a member that only some have may be absent."""
        writings = [self._writings[write] for write in visible]
        taken = {writing.edge.label for writing in writings if writing.edge}
        if not taken or len({writing.node for writing in writings}) > 1:
            return None
        others = [edge for edge in self._control.outgoing[writings[0].node] if edge.label not in taken]
        options = [(each.field.shape, Gap((each.edge,) if each.edge else tuple(others[:1]))) for each in writings]
        return Joiner().shapes(options, MAX_SHAPE_DEPTH)

    def _objects(self, shapes: list[Shape]) -> Shape:
        """Nobody wrote these as a whole: each arm added its own fields."""
        if any(shape.kinds != Kind.OBJECT for shape in shapes):
            return ANY
        changes = {
            name: self.fields([shapes[position].fields.get(name) for position in positions]) or UNKNOWN_FIELD
            for name, positions in changes_along(shapes).items()
        }
        rest = UNKNOWN_FIELD if any(shape.rest for shape in shapes) else None
        depth = max(shape.depth for shape in shapes)
        return Shape(Kind.OBJECT, shapes[0].fields.updated(changes), rest, depth=depth)

    def _history(self, fields: list[Field]) -> dict[Write, Condition]:
        """The writes that may have left the value, and when each ran; NEVER if not on the way here."""
        history: dict[Write, Condition] = {}
        pending = [write for field in fields for write in field.writes]
        for write in pending:
            if write in history:
                continue
            node, edge, _, replaced, _ = self._writings[write]
            history[write] = NEVER
            if self._control.precedes(node, self._node):
                history[write] = self._conditions.of_write(write, node, edge)
                if replaced and self._conditions.without(self._here, history[write]):
                    pending += replaced.writes
        return history

    def _visible(self, history: dict[Write, Condition]) -> list[Write]:
        """Those that later writes do not replace in every run."""
        control = self._control
        firm = {self._writings[write].node: when for write, when in history.items() if when and not write.optional}
        followed = 0
        for node in firm:
            followed |= control.ancestors[node]
        visible = []
        for write, ran in history.items():
            node = self._writings[write].node
            # One that did not run on the way here, or that is in a loop, may be from an earlier round.
            survives = self._conditions.both(self._here, ran) if ran and node not in control.looping else self._here
            if not ran or followed >> control.rank[node] & 1:
                later = (when for other, when in firm.items() if not ran or control.precedes(node, other))
                survives = self._conditions.without(survives, self._conditions.any_of(later))
            if survives:
                visible.append(write)
        return visible

    def _gap(self, history: dict[Write, Condition]) -> Gap | None:
        conditions = self._conditions
        if gap := conditions.gap(conditions.any_of(history.values()), self._node):
            return gap
        firmly = conditions.any_of(when for write, when in history.items() if not write.optional)
        return Gap() if conditions.without(self._here, firmly) else None
