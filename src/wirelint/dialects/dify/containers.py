"""Iterations and loops: what their bodies see, and what comes out of them."""

from collections.abc import Iterator

from wirelint.dialects.common.values import Entries
from wirelint.dialects.dify.fields import is_on, objects, text
from wirelint.dialects.dify.reads import conditions
from wirelint.dialects.dify.references import FAILS, GETS_NULL, GOES_WRONG, References
from wirelint.dialects.dify.steps import Step
from wirelint.dialects.dify.value_types import shape_named
from wirelint.dialects.dify.variables import CONVERSATION, LOOP_VARIABLES, NODES, Declared, initial_writes
from wirelint.model.expressions import Apply, Expect, Known, Subflow, lookup
from wirelint.model.operations import Bind, Claim, Operation, Write
from wirelint.model.paths import Space
from wirelint.model.shapes import ANY, ARRAY, EMPTY_OBJECT, NUMBER, OBJECT, Kind, Shape, array_of, of_kinds
from wirelint.model.workflow import Graph

_ITEM = Space("item")


def run_iteration(step: Step, body: Graph, outside: References, inside: References) -> Entries:
    """Returns its outputs."""
    node, at = step.node, step.node.at
    items = Expect(outside.required(step.data, "iterator_selector"), ARRAY, node.label, advice="point it at an array")
    node.operations.append(Bind(_ITEM, Apply([items], Shape.element, at)))
    body.start.operations += [
        _scope(step, NODES),
        Write(NODES, (node.id, "item"), lookup(_ITEM, (), at, implicit=True), at),
        Write(NODES, (node.id, "index"), Known(NUMBER, at), at),
    ]
    # Some engines drop the nulls in this mode, and authors filter by it.
    need = GETS_NULL if step.data.get("error_handle_mode") == "remove-abnormal-output" else GOES_WRONG
    result = next(iter(inside.selectors(step.data, "output_selector", need)), Known(ANY, at))
    declared = shape_named(text(step.data, "output_type")).element()
    return {"output": (at, Apply([Subflow(body, result, at)], lambda each: _gathered(each, declared), at))}


def _gathered(result: Shape, declared: Shape) -> Shape:
    """Whether arrays are flattened depends on the engine's version and on a setting."""
    if result.kinds == Kind.ANY:
        return array_of(declared)
    return array_of(of_kinds(Kind.ARRAY | result.element().kinds) if result.kinds & Kind.ARRAY else result)


def run_loop(step: Step, body: Graph, outside: References, inside: References) -> None:
    node, at = step.node, step.node.at
    for variable in objects(step.data, "loop_variables.*"):
        if variable.get("value_type") == "variable":
            node.operations += outside.selectors(variable, "value", FAILS)
    variables = {"loop_round": Declared(at, NUMBER), **step.loop_variables}
    body.start.operations += [_scope(step, LOOP_VARIABLES), *initial_writes(LOOP_VARIABLES, (node.id,), variables)]
    # A round that a `loop-end` cuts short on one arm is never tested, though its other arms do finish.
    need = GOES_WRONG if any(child.type == "loop-end" for child in body.nodes) else FAILS
    body.end.operations += conditions(objects(step.data, "break_conditions.*"), inside, need)
    node.operations.append(Subflow(body, Known(ANY, at), at))


def _scope(step: Step, space: Space) -> Write:
    at = step.node.at
    return Write(space, (step.node.id,), Known(OBJECT if step.is_doubtful else EMPTY_OBJECT, at), at, claim=Claim.NONE)


def escaping_writes(step: Step, body: Graph) -> Iterator[Operation]:
    """A body runs on a copy of the store, so its container repeats what it assigns to outer variables."""
    is_parallel = step.type == "iteration" and is_on(step.data, "is_parallel") and step.data.get("parallel_nums") != 1
    repeated: dict[tuple[Space, tuple[str, ...]], Write] = {}
    for child in body.nodes:
        for write in child.operations:
            if isinstance(write, Write) and _outlives(write, step):
                child.concurrent_in = step.node if is_parallel and not step.is_doubtful else None
                repeated.setdefault((write.space, write.path), write)
    for (space, path), write in repeated.items():
        # The body may read the value before, and its own on the next round, so neither is lost.
        current = lookup(space, path, write.at, implicit=True)
        # Not every engine carries a write out of an iteration.
        claim = Claim.SOFT if step.type == "iteration" and write.claim is Claim.FIRM else write.claim
        yield Write(space, path, current, write.at, claim=claim, remedy=write.remedy)
        yield lookup(space, path, write.at, implicit=True)


def _outlives(write: Write, container: Step) -> bool:
    return write.space is CONVERSATION or (write.space is LOOP_VARIABLES and write.path[0] != container.node.id)
