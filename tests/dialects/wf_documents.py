"""Small wf documents, built from their parts."""

END = "__end__"
TEXT, NUMBER, OBJECT = {"type": "string"}, {"type": "number"}, {"type": "object"}
TEXTS = {"type": "array", "items": TEXT}


def schema(*optional, **properties):
    required = [name for name in properties if name not in optional]
    return {"type": "object", "properties": properties, "required": required}


def definition(name, inputs, outputs, *outcomes):
    return {"name": name, "input_schema": inputs, "output_schema": outputs, "outcomes": list(outcomes or ["ok"])}


PAGE = schema(title=TEXT, size=NUMBER)
DEFINITIONS = [
    definition("t.trim", schema("width", text=TEXT, width=NUMBER), schema(short=TEXT)),
    definition("t.fetch", schema(), schema("note", page=PAGE, note=TEXT, size=NUMBER, tags=TEXTS)),
    definition("t.show", schema(page=PAGE), schema(shown=TEXT)),
    definition("t.judge", schema(), schema(reason=TEXT), "yes", "no"),
]


def frame(state=None, **rest):
    return {
        "name": "test",
        "input_schema": schema("extra", topic=TEXT, words=TEXTS, extra=TEXT),
        "state_schema": {"properties": {"a": TEXT, "b": TEXT, "page": PAGE, **(state or {})}},
        "output_schema": OBJECT,
        **rest,
    }


def draft(steps, routes=None, **rest):
    """Without routes, the steps run in written order."""
    if routes is None:
        routes = {name: {"ok": following} for name, following in zip(steps, [*list(steps)[1:], END], strict=True)}
    return frame(**{"start": next(iter(steps)), "steps": steps, "routes": routes, **rest})


def plan(nodes, edges, **rest):
    edges = [dict(zip(("from", "outcome", "to"), edge, strict=True)) for edge in edges]
    return frame(**{"start": nodes[0]["id"], "nodes": nodes, "edges": edges, **rest})


def reads(**paths):
    return [{"target": target, "path": path} for target, path in paths.items()]


def writes(**targets):
    return [{"source": source, "target": target} for source, target in targets.items()]


def trim(path="input.topic", target=None):
    return {"use": "t.trim", "input": reads(text=path), "output": writes(short=target) if target else []}


def fetch(**targets):
    return {"use": "t.fetch", "output": writes(**targets)}


def exists(path):
    return {"op": "exists", "path": path}


def each(over="input.words", **settings):
    return {"foreach": {"over": over, "as": "word", **settings}}


CONCURRENT = {"mode": "concurrent", "concurrent": {}}
