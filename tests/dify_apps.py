"""Small Dify apps for tests. A selector is written `a.text`, and the title of the node `a` is `A`."""

from itertools import pairwise


def app(nodes, edges=None, mode="advanced-chat", **workflow):
    """`edges` is chains such as `s>gate gate:true>a>z`. Without it, the nodes run in a row."""
    links = []
    for chain in (">".join(nodes) if edges is None else edges).split():
        for source, target in pairwise(chain.split(">")):
            name, _, handle = source.partition(":")
            links.append({"source": name, "sourceHandle": handle or "source", "target": target.partition(":")[0]})
    entries = [{"id": name, "data": {"title": name.upper(), **data}} for name, data in nodes.items()]
    return {"app": {"mode": mode}, "workflow": {**workflow, "graph": {"nodes": entries, "edges": links}}}


def node(kind, **data):
    return {"type": kind, **data}


def variables(**types):
    return [{"name": name, "value_type": kind} for name, kind in types.items()]


def bindings(**selectors):
    return [{"variable": name, "value_selector": path.split(".")} for name, path in selectors.items()]


def start(**types):
    return node("start", variables=[{"variable": name, "type": kind} for name, kind in types.items()])


def llm(text="", **data):
    return node("llm", **{"prompt_template": [{"role": "user", "text": text}], **data})


def answer(text=""):
    return node("answer", answer=text)


def end(**selectors):
    return node("end", outputs=bindings(**selectors))


def code(outputs=None, **selectors):
    declared = {name: {"type": kind} for name, kind in (outputs or {}).items()}
    return node("code", outputs=declared, variables=bindings(**selectors))


def template(text, **selectors):
    return node("template-transform", template=text, variables=bindings(**selectors))


def conditions(*selectors):
    return [{"variable_selector": path.split(".")} for path in selectors]


def gate(*selectors):
    return node("if-else", cases=[{"case_id": "true", "conditions": conditions(*selectors)}])


def if_else(*tests, joint="and"):
    """A test is written `s.mode is_not deep`, or `s.mode empty`."""
    written = [
        {"variable_selector": path.split("."), "comparison_operator": sign.replace("_", " "), "value": "".join(value)}
        for path, sign, *value in map(str.split, tests)
    ]
    return node("if-else", cases=[{"case_id": "true", "logical_operator": joint, "conditions": written}])


def aggregator(*selectors):
    return node("variable-aggregator", variables=[path.split(".") for path in selectors])


def assign(target, operation, value=None):
    """A value that is a string is a selector."""
    given = {"input_type": "variable", "value": value.split(".")} if isinstance(value, str) else {"value": value}
    item = {"variable_selector": target.split("."), "operation": operation, "input_type": "constant", **given}
    return node("assigner", version="2", items=[item])


def iteration(items, result, first, **data):
    selectors = {"iterator_selector": items.split("."), "output_selector": result.split(".")}
    return node("iteration", start_node_id=first, **selectors, **data)


def loop(first, until=(), **types):
    declared = [{"label": name, "var_type": kind, "value_type": "constant"} for name, kind in types.items()]
    return node("loop", start_node_id=first, loop_variables=declared, break_conditions=conditions(*until))


def inside(container, **nodes):
    return {name: {**data, "container_id": container} for name, data in nodes.items()}
