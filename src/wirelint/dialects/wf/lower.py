"""A wf draft or plan as a graph."""

from collections.abc import Iterator

from wirelint.dialects.common.graphs import GraphBuilder
from wirelint.dialects.dialect import Context
from wirelint.dialects.wf.bindings import WORKFLOW_OUTPUT, read_bindings
from wirelint.dialects.wf.definitions import Definitions
from wirelint.dialects.wf.foreach import item_name
from wirelint.dialects.wf.keys import check_keys
from wirelint.dialects.wf.outline import Outline
from wirelint.dialects.wf.paths import spell_dotted
from wirelint.dialects.wf.payloads import Taker, lower_payload
from wirelint.dialects.wf.reads import Declarations, Reader, Sight
from wirelint.dialects.wf.schemas import declared_payload, property_at
from wirelint.dialects.wf.spaces import INPUT, ITEMS, STATE
from wirelint.dialects.wf.state import State
from wirelint.dialects.wf.steps import StepLowering
from wirelint.dialects.wf.unfolding import unfold
from wirelint.model.expressions import REQUIRED, TOLERATED, Known, Record, lookup
from wirelint.model.findings import Fault
from wirelint.model.operations import Operation, Touch, Write
from wirelint.model.shapes import EMPTY_OBJECT, OBJECT, Shape
from wirelint.model.workflow import Conventions, GraphRules, Loops, Workflow
from wirelint.syntax.document import At, Object
from wirelint.wording import quote, suggest

_RULES = GraphRules(False, Loops.ALLOWED, end_advice="route its outcomes, as to `__end__`", rejects_idle_edges=True)
_CONVENTIONS = Conventions(
    item_advice="a path cannot index an array, so pick an item with `wf.std.first_item` or a `foreach`",
    spell=lambda path: spell_dotted(map(str, path)),
)


def lower(at: At, context: Context) -> Workflow:
    root, document = at.value, context.document
    faults: list[Fault] = []
    check_keys(root, "", document, faults)
    builder = GraphBuilder(at, _RULES, faults)
    graph, outline = builder.graph, Outline(root, builder, document, faults)
    inputs, state = declared_payload(root, "input_schema", document, faults), State(root, document, faults)
    loops = [step for step in outline.steps if step.kind == "foreach"]
    item_names = {name: step.node.label for step in loops if (name := item_name(step.fields))}
    declarations = Declarations(document, faults, inputs, state, item_names)
    definitions = Definitions(root, context, faults)
    lowering = StepLowering(declarations, definitions, is_draft=outline.is_draft)
    for visits in unfold(outline, graph, faults).values():
        for visit in visits:
            lowering.lower(visit, is_only_visit=len(visits) == 1)
    graph.start.operations += [*state.checks, *_input_writes(root, inputs)]
    graph.end.operations += _final_output(root, at, declarations)
    if not document.doubts(root, "outcomes"):
        faults += _unlisted_outcomes(root.get("outcomes") or ["ok"], outline, context)
    # A step that could not be read may write anything.
    initial = OBJECT if outline.is_doubtful else state.initial(inputs)
    workflow = Workflow(graph, {INPUT: inputs or OBJECT, STATE: initial, ITEMS: EMPTY_OBJECT}, faults)
    workflow.known_types, workflow.conventions = definitions.known, _CONVENTIONS
    return workflow


def _input_writes(root: Object, inputs: Shape | None) -> Iterator[Write]:
    """These tie each input to its declaration. The state starts with a copy of it."""
    for name, field in inputs.fields.as_dict().items() if inputs else ():
        at, optional = property_at(root["input_schema"], name), field.gap is not None
        yield Write(
            INPUT, (name,), Known(field.shape, at), at, copy=(STATE, (name,)), optional=optional, unread="input"
        )


def _final_output(root: Object, at: At, declarations: Declarations) -> list[Operation]:
    document = declarations.document
    outputs = declared_payload(root, "output_schema", document, declarations.faults)
    bindings = read_bindings(root, WORKFLOW_OUTPUT, document)
    unseen_reads = [Touch(STATE, reads=True, writes=False)] if bindings.doubtful or outputs is None else []
    if bindings.listed or bindings.doubtful or outputs is None:
        reader = Reader(declarations, Sight("the workflow's output", {}))
        place = At(root, "output") if "output" in root else at
        reads = lower_payload(bindings, Taker("the workflow", "output", place, outputs, "bind it in `output`"), reader)
        return [*unseen_reads, *reader.prelude, *reads]
    # Without bindings, each output is the state field of its name.
    copies = Record({}, At(root, "output_schema", True))
    for name, field in outputs.fields.as_dict().items():
        place = property_at(root["output_schema"], name)
        copies.entries[name] = place, lookup(STATE, (name,), place, TOLERATED if field.gap else REQUIRED, implicit=True)
    advice = "have a step write the state field of that name, or bind it in `output`"
    return [Taker("the workflow", "output", copies.at, outputs, advice).expecting_fields(copies)]


def _unlisted_outcomes(listed: list[str], outline: Outline, context: Context) -> Iterator[Fault]:
    for step in outline.steps:
        outcome = step.fields.get("outcome") or "ok"
        if step.kind == "end" and not context.document.is_torn(step.fields) and outcome not in listed:
            at = At(step.fields, "outcome") if "outcome" in step.fields else step.node.at
            summary = f"the workflow's `outcomes` do not list {quote(outcome)}"
            yield Fault("invalid-route", at, summary, suggest(outcome, listed, "add it there"))
    if "ok" not in listed and outline.endings:
        first, *others = outline.endings
        summary = "this leads to `__end__`, which finishes with `ok`, and the workflow's `outcomes` do not list that"
        related = tuple((other, "so does this") for other in others)
        yield Fault("invalid-route", first, summary, "add `ok` there, or route to an `end` step", None, related)
