"""Long and deep workflows in each dialect, built from the catalog in examples/."""

from benchmarks import chains


def chain(dialect, length):
    """The last node reads from `step_none`, which does not exist."""
    return chains.chain(dialect, length, "step_none")


def depth_of(value):
    depth, level = 0, [value]
    while level := [each for each in level if isinstance(each, dict | list)]:
        depth += 1
        level = [member for each in level for member in (each.values() if isinstance(each, dict) else each)]
    return depth


def _in_object(value, _):
    return {"a": value}


def _in_list(value, _):
    return [value]


def _in_schema(value, _):
    return {"type": "array", "items": value}


def _with(dialect, *path):
    """Puts a value at a path of a short chain."""

    def build(value):
        holder = root = chain(dialect, 3)
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = value
        return root

    return build


def _asl_map(inner, level):
    return {"StartAt": f"m{level}", "States": {f"m{level}": {"Type": "Map", "ItemProcessor": inner, "End": True}}}


def _asl_parallel(inner, level):
    return {"StartAt": f"p{level}", "States": {f"p{level}": {"Type": "Parallel", "Branches": [inner], "End": True}}}


def _asl_choice(rule):
    state = {"Type": "Choice", "Choices": [rule | {"Next": "step2"}], "Default": "step2"}
    return _with("asl", "States", "step1")(state)


def _flow_scatter(inner, level):
    scatter = {"input": "$.step0.outputs.text", "itemVariable": f"item{level}", "steps": [inner]}
    return {"id": f"each{level}", "type": "scatter_gather", "scatter": scatter, "gather": {"operation": "collect"}}


def _flow_around(node):
    workflow = _with("flow", "nodes", 1)(node | {"id": "step1"})
    del workflow["edges"]
    return workflow


def _pflow_inline(inner, _):
    return {"ir_version": "0.1.0", "nodes": [{"id": "sub", "type": "workflow", "params": {"workflow_ir": inner}}]}


def _pilot_step(kind, **keys):
    return lambda inner, level: {"id": f"step_{level}", "name": "Inner", "type": kind, "steps": [inner], **keys}


def _pilot_not(inner, _):
    return {"conditionType": "complex_not", "condition": inner}


def _wf_condition(check):
    workflow = _with("wf", "nodes", 1)({"id": "step1", "type": "condition", "check": check})
    workflow["edges"][2:3] = [workflow["edges"][2], {"from": "step1", "outcome": "false", "to": "step2"}]
    workflow["edges"][1]["outcome"] = "true"
    return workflow


def _same(value):
    return value


_PILOT_LEAF = chain("pilot", 3)["workflow_steps"][2] | {"id": "step_leaf"}
_PILOT_TEST = {"conditionType": "simple", "field": "step_none.data", "operator": "exists"}
# What is innermost, what adds a layer around it, and what makes a workflow of the result.
NESTINGS = {
    "flow objects": ("${step_none.text}", _in_object, _with("flow", "nodes", 1, "params", "prompt")),
    "flow lists": ("${step_none.text}", _in_list, _with("flow", "nodes", 1, "params", "prompt")),
    "flow schemas": ({"type": "strng"}, _in_schema, lambda schema: _with("flow", "inputs")({"deep": schema})),
    "flow scatters": (chain("flow", 3)["nodes"][2] | {"id": "leaf"}, _flow_scatter, _flow_around),
    "pflow objects": ("${step_none.text}", _in_object, _with("pflow", "nodes", 1, "params", "prompt")),
    "pflow workflows": (chain("pflow", 3), _pflow_inline, _same),
    "akd objects": ("text", _in_object, _with("akd", "nodes", 0, "input", "fields", 0, "prompt")),
    "asl objects": ({"b.$": "$.step_none"}, _in_object, _with("asl", "States", "step1", "Parameters")),
    "asl results": ("text", _in_list, _with("asl", "States", "step1", "Result")),
    "asl rules": ({"Variable": "$.step_none", "IsNull": 1}, lambda inner, _: {"Not": inner}, _asl_choice),
    "asl maps": (chain("asl", 3), _asl_map, _same),
    "asl branches": (chain("asl", 3), _asl_parallel, _same),
    "pilot objects": ("{{step_none.data}}", _in_object, _with("pilot", "workflow_steps", 1, "params", "text")),
    "pilot conditions": (_PILOT_TEST, _pilot_not, _with("pilot", "workflow_steps", 1, "executeIf")),
    "pilot branches": (_PILOT_LEAF, _pilot_step("conditional", condition="step0"), _with("pilot", "workflow_steps", 1)),
    "pilot groups": (_PILOT_LEAF, _pilot_step("parallel_group"), _with("pilot", "workflow_steps", 1)),
    "wf values": (
        "text",
        _in_object,
        lambda value: _with("wf", "nodes", 1, "input")([{"target": "text", "value": value}]),
    ),
    "wf schemas": ({"type": "strng"}, _in_schema, _with("wf", "state_schema", "properties", "step1")),
    "wf conditions": (
        {"op": "exists", "path": "state.step_none"},
        lambda inner, _: {"op": "not", "arg": inner},
        _wf_condition,
    ),
    "dify objects": (
        "{{#step_none.text#}}",
        _in_object,
        _with("dify", "workflow", "graph", "nodes", 1, "data", "more"),
    ),
}


def nested(name, depth):
    """As many layers as fit in the depth."""
    value, wrap, build = NESTINGS[name]
    for level in range(depth):
        if depth_of(build(wrapped := wrap(value, level))) > depth:
            break
        value = wrapped
    return build(value)
