"""The states that hold no other states."""

from wirelint.dialects.asl.resources import resource_faults, resource_of
from wirelint.dialects.asl.state import State, forgetting
from wirelint.dialects.common.values import items_of
from wirelint.model.expressions import TOLERATED, Apply, Known, Ref
from wirelint.model.operations import Aside, Assume, Operation
from wirelint.model.paths import Path, Space
from wirelint.model.shapes import ANY, INTEGER, STRING, Shape
from wirelint.syntax.document import OPAQUE, At

_TASK_SETTINGS = {"TimeoutSeconds": INTEGER, "HeartbeatSeconds": INTEGER}


def lower_task(state: State, declared: Shape | None) -> None:
    raw, node, language = state.raw, state.node, state.language
    resource = resource_of(raw.get("Resource", OPAQUE))
    if resource.flaw or resource.waits:
        language.faults += resource_faults(resource, At(raw, "Resource"), is_express=state.scope.is_express)
    if resource.may_have_token:
        state.site = state.site._replace(has_token=True)
        # Whoever gets the token of a `.sync` task can end it, with any result.
        if resource.result is not ANY and "Task.Token" in str(raw.get(language.arguments_key)):
            resource = resource._replace(result=ANY, contents_key=None)
    state.pick_input()
    node.operations.append(state.template(raw, language.arguments_key) or state.input())
    if credentials := state.template(raw, "Credentials"):
        node.operations.append(credentials)
    state.read_settings(raw, _TASK_SETTINGS)
    timeout, heartbeat = raw.get("TimeoutSeconds"), raw.get("HeartbeatSeconds")
    if isinstance(heartbeat, int) and isinstance(timeout, int) and heartbeat >= timeout:
        summary, advice = "the task times out before a heartbeat is due", "make it less than `TimeoutSeconds`"
        language.report("ineffective", At(raw, "HeartbeatSeconds"), summary, advice)
    node.outputs = resource.giving(declared) if declared else resource.result
    state.deliver(Known(node.outputs, node.at), resource.contents_key)
    state.proceed()
    state.handle_errors()


def lower_pass(state: State) -> None:
    raw = state.raw
    state.pick_input()
    if state.paths and ("Result" in raw or "Parameters" in raw or raw.get("ResultPath", "$") != "$"):
        result = state.template(raw, "Parameters")
        if "Result" in raw:
            constant = state.paths.constant(At(raw, "Result"))
            # Which of the two wins is not documented.
            result = Apply([result], ANY, constant.at) if result else constant
        state.deliver(result or state.input())
    else:
        state.node.operations += state.pass_on(raw)
    state.proceed()


def lower_wait(state: State) -> None:
    state.pick_input()
    state.read_settings(state.raw, {"Seconds": INTEGER, "Timestamp": STRING})
    state.node.operations += state.pass_on(state.raw)
    state.proceed()


def lower_succeed(state: State) -> None:
    state.pick_input()
    state.node.operations += state.pass_on(state.raw)
    state.scope.builder.link(state.node, state.scope.graph.end)


def lower_fail(state: State) -> None:
    state.read_settings(state.raw, {"Error": STRING, "Cause": STRING})
    state.node.may_stop = True


def lower_choice(state: State) -> None:
    raw, node, scope = state.raw, state.node, state.scope
    state.pick_input()
    if "Choices" not in raw or state.language.document.doubts(raw["Choices"]) or not raw["Choices"]:
        scope.graph.is_complete = False
    reads: list[Operation] = []
    # What the rules so far have proved by not matching.
    proved: dict[Assume, None] = {}
    demanded: set[tuple[Space, Path]] = set()
    for at in items_of(raw, "Choices"):
        rule = at.value
        test = state.language.test(at, state.site)
        _demand_once(test.reads, demanded)
        reads += *test.reads, *test.if_false
        edge = scope.route(node, rule, "Next", f"Choices[{at.key}]")
        # Whether the state's `Output` also stands in for a rule that has none is not documented.
        is_unsure = state.doubts(rule) or ("Output" in raw and "Output" not in rule)
        edge.operations = [*proved, *test.if_true, *state.pass_on(rule), *(forgetting(at) if is_unsure else ())]
        proved.update(dict.fromkeys(test.if_false))
    node.operations.append(Aside(reads))
    leaving = state.pass_on(raw)
    if "Default" in raw:
        scope.route(node, raw, "Default", "Default").operations = [*proved, *leaving]


def _demand_once(reads: list[Operation], demanded: set[tuple[Space, Path]]) -> None:
    """A rule is not reached if an earlier one failed to read the same path."""
    for read in reads:
        if isinstance(read, Ref) and read.need.on_every_route:
            if (read.space, read.path) in demanded:
                read.need = TOLERATED
            demanded.add((read.space, read.path))
