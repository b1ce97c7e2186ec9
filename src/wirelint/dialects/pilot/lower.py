"""A PILOT document as workflows: its own, then one for each sub-workflow that it writes out."""

from collections.abc import Mapping

from wirelint.dialects.common.values import items_of
from wirelint.dialects.dialect import Context
from wirelint.dialects.pilot import templates
from wirelint.dialects.pilot.containers import list_key
from wirelint.dialects.pilot.gather import gathered_names
from wirelint.dialects.pilot.graph import GraphLowering, Registry
from wirelint.dialects.pilot.layout import Body, name_at, scatter_of, variable_of, walk
from wirelint.dialects.pilot.paths import retry
from wirelint.dialects.pilot.results import CHILDREN, ignores_its_variable
from wirelint.dialects.pilot.routes import check_named_steps
from wirelint.dialects.pilot.scope import INPUTS, STEPS, VARIABLES, Scope
from wirelint.model.expressions import Known
from wirelint.model.operations import Claim, Write
from wirelint.model.paths import Space
from wirelint.model.shapes import ANY, EMPTY_OBJECT, OBJECT, Shape
from wirelint.model.workflow import Conventions, Workflow
from wirelint.syntax.document import OPAQUE, At, Object

_CONVENTIONS = Conventions(
    fallback=retry,
    wildcard_enters_objects=False,
    gap_advice="nest the reader in a `conditional` that tests it with `exists`, or supply it on that route too",
)


def lower(at: At, context: Context) -> list[Workflow]:
    holder = at.value
    is_bare = isinstance(holder, list)
    body = Body({"steps": holder}, "steps") if is_bare else Body(holder, list_key(holder) or "steps")
    if not isinstance(body.owner.get(body.key), list):
        return []
    inputs = None if is_bare else _declared_inputs(holder, context)
    workflows = [_workflow(at, body, context, INPUTS, inputs, {})]
    pending = [body]
    for each in pending:
        for raw in walk(each):
            if raw.get("type") == "sub_workflow" and "workflowSteps" in raw:
                pending.append(Body(raw, "workflowSteps"))
                workflows.append(_sub_workflow(raw, context))
    return workflows


def _declared_inputs(holder: Object, context: Context) -> dict[str, At] | None:
    """None if the file does not say which inputs there are."""
    if "required_inputs" not in holder or context.document.doubts(holder, "required_inputs"):
        return None
    places = [name_at(at.value, "name") for at in items_of(holder, "required_inputs")]
    return {at.value: at for at in places if at} if all(places) else None


def _sub_workflow(raw: Object, context: Context) -> Workflow:
    given = raw.get("inputs", {})
    names = {name: At(given, name, True) for name in given}
    sees_more = raw.get("inheritContext") or context.document.doubts(raw, "inputs") or context.document.is_torn(raw)
    store = dict.fromkeys((STEPS, VARIABLES), OBJECT) if sees_more else {}
    return _workflow(At(raw, "workflowSteps"), Body(raw, "workflowSteps"), context, VARIABLES, names, store)


def _workflow(
    at: At, body: Body, context: Context, space: Space, inputs: Mapping[str, At] | None, store: dict[Space, Shape]
) -> Workflow:
    """`inputs` go into `space`, and `store` overrides what the spaces hold before that."""
    document, steps = context.document, list(walk(body))
    is_whole = not document.doubts(body.owner[body.key]) and not any(OPAQUE in raw.values() for raw in steps)
    ids = {place.value for raw in steps if (place := name_at(raw, "id", "step_id"))}
    passed = set(inputs or ()) if space is VARIABLES else set()
    scope = Scope(document, ids, passed | _bound_names(body), is_whole=is_whole and not store)
    scope.bound |= dict.fromkeys(passed)
    registry = Registry({}, [], {})
    lowering = GraphLowering(at, scope, context.catalog, registry)
    lowering.top_level(body)
    graph = lowering.graph
    unread = "input" if space is INPUTS else ""
    for name, place in (inputs or {}).items():
        graph.start.operations.append(Write(space, (name,), Known(ANY, place), place, claim=Claim.NONE, unread=unread))
    mapping = body.owner.get("outputMapping", {}) if space is VARIABLES else {}
    graph.end.operations += [templates.braces_optional(At(mapping, name), scope) for name in mapping]
    for step, holder in registry.placed:
        check_named_steps(step, holder, registry.by_id, scope)
    initial = dict.fromkeys((STEPS, VARIABLES, CHILDREN), EMPTY_OBJECT)
    initial[INPUTS] = EMPTY_OBJECT if space is INPUTS and inputs is not None else OBJECT
    workflow = Workflow(graph, initial | store, scope.all_faults())
    workflow.conventions = _CONVENTIONS
    workflow.known_types = context.catalog.types if context.catalog.has_format("pilot") else None
    workflow.local_names = registry.local_names
    return workflow


def _bound_names(body: Body) -> set[str]:
    """Every variable that some step may bind, in whatever scope."""
    steps = list(walk(body))
    top_level = {id(at.value) for at in body.places()}
    in_loops = {id(at.value) for raw in steps if raw.get("type") == "loop" for at in items_of(raw, "loopSteps")}
    names: set[str] = set()
    for raw in steps:
        kind = raw.get("type")
        is_ignored = id(raw) in in_loops or ignores_its_variable(kind, is_top_level=id(raw) in top_level)
        if not is_ignored and (at := variable_of(raw)):
            names.add(at.value)
        if kind == "scatter_gather":
            names |= {scatter_of(raw).item_name, "index", *(at.value for at in gathered_names(raw))}
        elif kind == "loop":
            names |= {"loop", "current", "index"}
        elif kind == "sub_workflow":
            names.update(raw.get("outputMapping", ()))
    return names
