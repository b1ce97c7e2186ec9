"""Under which names a step leaves its data."""

from enum import Enum
from functools import partial

from wirelint.dialects.common.values import Entries
from wirelint.dialects.pilot.gather import gathered_names, ignored_name
from wirelint.dialects.pilot.layout import variable_of
from wirelint.dialects.pilot.ordering import Step
from wirelint.dialects.pilot.scope import STEPS, VARIABLES, Scope
from wirelint.dialects.pilot.steps import envelope
from wirelint.model.expressions import Apply, Expression, Known, Record, Subflow, lookup
from wirelint.model.operations import Bind, Claim, Operation, Write
from wirelint.model.paths import Space
from wirelint.model.shapes import ANY, Kind, Shape, array_of
from wirelint.model.workflow import Graph, LentName
from wirelint.syntax.document import At
from wirelint.wording import quote

# The results of a parallel step's children, which only that step can read.
CHILDREN = Space("parallel child")
_DATA = Space("data of the step")


class Within(Enum):
    """What holds a step. Where the engine ignores `executeIf`, the value says so in a sentence."""

    TOP = "top"
    BRANCH = "branch"
    LEVEL = "on steps that run side by side"
    SCATTER = "inside a scatter"
    LOOP = "inside a loop"
    PARALLEL = "inside a parallel step"


def ignores_its_variable(kind: object, *, is_top_level: bool) -> bool:
    return kind in ("sub_workflow", "human_approval") or (kind == "conditional" and is_top_level)


def publish(step: Step, data: Expression, within: Within, scope: Scope, *, is_final: bool) -> list[Operation]:
    """The data goes under the step's id in an envelope, and bare under each of its variables."""
    node, raw = step
    kind, variable = raw.get("type"), variable_of(raw)
    if isinstance(data, Known) and data.shape.kinds == Kind.OBJECT:
        node.outputs = data.shape
    if variable and (within is Within.LOOP or ignores_its_variable(kind, is_top_level=within is Within.TOP)):
        owner = "a step inside a loop" if within is Within.LOOP else f"a {quote(kind)} step"
        scope.never_bound[variable.value], variable = (variable, owner), None
    space = CHILDREN if within is Within.PARALLEL else STEPS
    unread = "result" if kind == "transform" and not is_final else ""
    bare, place = lookup(_DATA, (), node.at), (space, (node.id,))
    wrapped = Apply([bare], envelope, node.at)
    operations: list[Operation] = [
        Bind(_DATA, data),
        Write(space, (node.id,), wrapped, node.at, unread="" if variable or not unread else "result of"),
    ]
    older = gathered_names(raw) if kind == "scatter_gather" else []
    for at in filter(None, (variable, *older)):
        remedy = "give one of them another `output_variable`"
        operations.append(Write(VARIABLES, (at.value,), bare, at, copy=place, unread=unread, remedy=remedy))
        scope.bind(at.value)
        scope.if_read.pop(at.value, None)
    scope.if_read |= {at.value: ignored_name(raw, at) for at in older}
    mapping = raw.get("outputMapping", {}) if kind == "sub_workflow" else {}
    for at in (At(mapping, name, True) for name in mapping):
        operations.append(Write(VARIABLES, (at.key,), Known(ANY, at), at, claim=Claim.NONE))
        scope.bind(at.key)
    return operations


def data_by_id(space: Space, steps: list[Step], owner: Step, scope: Scope) -> Record:
    entries: Entries = {
        LentName.of(node.id, node.at): (node.at, lookup(space, (node.id, "data"), node.at)) for node, _ in steps
    }
    return Record(entries, owner.node.at, scope.document.doubts(owner.raw))


def loop_data(loop: Step, body: Graph, steps: list[Step], scope: Scope) -> Expression:
    """The last round's results also stay, under the inner ids."""
    node = loop.node
    node.operations.append(Bind(_DATA, Subflow(body, data_by_id(STEPS, steps, loop, scope), node.at)))
    for inner in (each for each in body.nodes if not each.is_implied):
        data = Apply([lookup(_DATA, (), inner.at)], partial(_last_round, inner.id), inner.at)
        node.operations.append(Write(STEPS, (inner.id,), data, inner.at))
        scope.loop_ids.add(inner.id)
    return Apply([lookup(_DATA, (), node.at)], array_of, node.at)


def _last_round(name: str, results: Shape) -> Shape:
    field = results.field(name)
    return envelope(field.shape if field else ANY)
