"""Parallel and Map, which run graphs of their own."""

from collections.abc import Callable

from wirelint.dialects.asl.data import CHILD_CONTEXT, DOCUMENT, ITEM_CONTEXT, VARIABLES, with_item
from wirelint.dialects.asl.language import unknown
from wirelint.dialects.asl.scopes import Scope
from wirelint.dialects.asl.state import State, forgetting, replacement
from wirelint.dialects.common.values import Entries, first_key, items_of
from wirelint.model.expressions import Apply, Expect, Expression, Items, Known, Record, Subflow, lookup
from wirelint.model.operations import Bind, Claim, Write
from wirelint.model.paths import Space
from wirelint.model.shapes import (
    ANY,
    ARRAY,
    EMPTY_OBJECT,
    INTEGER,
    MAX_SHAPE_DEPTH,
    NUMBER,
    OPTIONAL,
    STRING,
    Kind,
    Shape,
    array_of,
    of_kinds,
    record_of,
)
from wirelint.model.unions import Joiner
from wirelint.model.workflow import Graph
from wirelint.syntax.document import At, Object

# Lowers the `StartAt` and `States` at a place. It is given the outer scope, the context, and whether it is Express.
LowerGraph = Callable[[At, Scope | None, Space, bool], Graph]

_HANDED_IN = Space("field")
_ITERABLE = of_kinds(Kind.ARRAY | Kind.OBJECT)
_TOLERANCES = {"ToleratedFailureCount": INTEGER, "ToleratedFailurePercentage": NUMBER}
_EXPORTED = record_of({"MapRunArn": STRING, "ResultWriterDetails": record_of({"Bucket": STRING, "Key": STRING})})


def lower_parallel(state: State, lower_graph: LowerGraph) -> None:
    raw, node, scope = state.raw, state.node, state.scope
    state.pick_input()
    branches = [lower_graph(at, scope, scope.context, scope.is_express) for at in items_of(raw, "Branches")]
    node.subflows = branches
    arguments = state.template(raw, state.language.arguments_key)
    if state.is_vague:
        for branch in branches:
            branch.start.operations += forgetting(node.at)
    elif arguments or state.site.data is not DOCUMENT:
        at = At(raw, state.language.arguments_key if arguments else "InputPath", True)
        remedy = f"pass it on in the `{at.key}` of {node.label}"
        _hand_in(state, arguments or state.input(), at, "each branch sees only this", remedy)
    outputs = Items([_output_of(branch, node.at) for branch in branches], node.at)
    is_whole = branches and not state.language.document.is_torn(raw["Branches"])
    _finish(state, outputs if is_whole else Apply([outputs], ARRAY, node.at))


def lower_map(state: State, lower_graph: LowerGraph) -> None:
    raw, node = state.raw, state.node
    state.pick_input()
    state.read_settings(raw, {"MaxConcurrency": INTEGER, **_TOLERANCES})
    body = _body(state, lower_graph)
    node.subflows = [body] if body else []
    value, at = _selected(state, _item(state))
    remedy = f"pass it on in the `ItemSelector` of {node.label}"
    note = "each iteration sees only its item" if at is node.at else "each iteration sees only this"
    if "ItemBatcher" in raw:
        value, at = _batch(state, value), At(raw, "ItemBatcher", True)
        note = "each iteration sees only `Items` and `BatchInput`"
        remedy = "read it under `$.Items`, or pass it on in `BatchInput`"
    _hand_in(state, Apply([value], ANY, at) if state.is_vague else value, at, note, remedy)
    outputs = [_output_of(body, node.at) if body else Known(ANY, node.at)]
    _finish(state, Apply(outputs, _map_result(state), node.at))


def _body(state: State, lower_graph: LowerGraph) -> Graph | None:
    raw, scope = state.raw, state.scope
    if not (key := first_key(raw, "ItemProcessor", "Iterator")):
        return None
    config = raw[key].get("ProcessorConfig", {})
    if config.get("Mode") != "DISTRIBUTED":
        is_inline = config.get("Mode", "INLINE") == "INLINE" and not state.language.document.is_torn(config)
        return lower_graph(At(raw, key), scope, scope.context if is_inline else CHILD_CONTEXT, scope.is_express)
    mode = At(config, "Mode")
    if scope.is_express:
        summary = "an Express workflow cannot run a distributed Map"
        state.language.report("schema-violation", mode, summary, "use `INLINE`, or make the workflow `STANDARD`")
    body = lower_graph(At(raw, key), None, CHILD_CONTEXT, config.get("ExecutionType") == "EXPRESS")
    note, remedy = "a distributed Map cannot see outer variables", "pass it on in `ItemSelector`"
    cleared = Write(VARIABLES, (), Known(EMPTY_OBJECT, mode), mode, claim=Claim.NONE, note=note, remedy=remedy)
    body.start.operations.insert(0, cleared)
    return body


def _item(state: State) -> Expression:
    raw, at = state.raw, state.node.at
    if "ItemReader" in raw:
        reader = raw["ItemReader"]
        _read_call(state, reader)
        if "ReaderConfig" in reader and not state.doubts(reader["ReaderConfig"]):
            state.read_settings(reader["ReaderConfig"], {"MaxItems": INTEGER})
        if state.paths and "ItemsPath" in raw:
            state.paths.reference(At(raw, "ItemsPath"))
        return unknown(at, state.site)
    items = state.language.setting(raw, "Items", _ITERABLE, state.site)
    if items is None and not state.is_vague:
        advice = f"point its `{'ItemsPath' if state.paths else 'Items'}` at an array"
        items = Expect(state.input(), _ITERABLE, state.node.label, advice=advice)
    return Apply([items or state.input()], _element, at)


def _element(items: Shape) -> Shape:
    if items.kinds != Kind.ARRAY:
        return ANY
    if not items.elements:
        return items.element()
    # Each item has its turn, so a field that one of them lacks is optional.
    return Joiner().shapes([(each, OPTIONAL) for each in items.elements], MAX_SHAPE_DEPTH)


def _selected(state: State, item: Expression) -> tuple[Expression, At]:
    """What `ItemSelector` makes of an item, and the place that decides it."""
    raw = state.raw
    key = first_key(raw, "ItemSelector", "Parameters") if state.paths else first_key(raw, "ItemSelector")
    if key is None:
        return item, state.node.at
    context = Apply([lookup(state.scope.context, (), item.at), item], with_item, item.at)
    state.node.operations.append(Bind(ITEM_CONTEXT, context))
    return state.language.template(At(raw, key), state.site._replace(context=ITEM_CONTEXT)), At(raw, key, True)


def _batch(state: State, item: Expression) -> Expression:
    batcher, at = state.raw["ItemBatcher"], At(state.raw, "ItemBatcher", True)
    state.read_settings(batcher, {"MaxItemsPerBatch": INTEGER, "MaxInputBytesPerBatch": INTEGER})
    entries: Entries = {"Items": (at, Apply([item], array_of, at))}
    if shared := state.template(batcher, "BatchInput"):
        entries["BatchInput"] = At(batcher, "BatchInput", True), shared
    return Record(entries, at, state.doubts(batcher))


def _map_result(state: State) -> Shape | Callable[[Shape], Shape]:
    raw = state.raw
    if "ResultWriter" in raw:
        _read_call(state, raw["ResultWriter"])
        return _EXPORTED if "Resource" in raw["ResultWriter"] else ANY
    if state.is_vague:
        return ANY
    # An iteration whose failure is tolerated leaves something else than its output.
    return ARRAY if any(key in raw or f"{key}Path" in raw for key in _TOLERANCES) else array_of


def _read_call(state: State, call: Object) -> None:
    state.doubts(call)
    if arguments := state.template(call, state.language.arguments_key):
        state.node.operations.append(arguments)


def _hand_in(state: State, value: Expression, at: At, note: str, remedy: str) -> None:
    """Makes the value the input of each of the state's graphs."""
    state.node.operations.append(Bind(_HANDED_IN, value))
    for graph in state.node.subflows:
        graph.start.operations.append(replacement(lookup(_HANDED_IN, (), at), at, note, remedy))


def _output_of(graph: Graph, at: At) -> Expression:
    return Subflow(graph, lookup(DOCUMENT, (), at), at)


def _finish(state: State, result: Expression) -> None:
    state.deliver(result)
    state.proceed()
    state.handle_errors()
