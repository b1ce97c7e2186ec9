"""Small PILOT steps, and a plugin for them to call."""

from support import marks


def _object(required=(), **properties):
    return {"type": "object", "required": list(required), "properties": properties}


def _array(items):
    return {"type": "array", "items": items}


TEXT, NUMBER = {"type": "string"}, {"type": "number"}
_NOTE = _object(id=TEXT, dueDate=TEXT, size=NUMBER, files=_array(_object(mimeType=TEXT)))
PLUGIN = {
    "plugin": {"name": "notes"},
    "actions": {
        "find": {
            "parameters": _object(limit={"type": "number", "maximum": 50}, order={"type": "string", "enum": ["new"]}),
            "output_schema": _object(["id"], hits=_array(_NOTE), total=NUMBER),
        },
        "post": {
            "parameters": _object(
                ["text"],
                text=TEXT,
                rows=_array(_array(TEXT)),
                tags=_array(TEXT),
                mail=_object(to=_array(TEXT), re=TEXT),
            ),
            "output_schema": _object(link=TEXT),
        },
        "raw": {"parameters": {"type": "object"}},
    },
}


def step(id, type, **keys):
    return {"id": id, "name": id, "type": type, **keys}


def call(id, action, params=None, **keys):
    return step(id, "action", plugin="notes", action=action, params=params or {}, **keys)


def post(text, id="step9", **keys):
    return call(id, "post", {"text": text}, **keys)


def transform(operation, input, id="step2", output_variable="out", **config):
    return step(id, "transform", operation=operation, input=input, config=config, output_variable=output_variable)


def scatter(*steps, input="{{found.hits}}", id="step2", item="note", gather=None, **keys):
    layout = {"input": input, "itemVariable": item, "steps": list(steps)}
    return step(id, "scatter_gather", scatter=layout, gather={"operation": "collect", **(gather or {})}, **keys)


def simple(field, operator="==", value=1):
    return {"conditionType": "simple", "field": field, "operator": operator, "value": value}


def without(members, key):
    return {name: value for name, value in members.items() if name != key}


FIND = call("step1", "find", output_variable="found")


def check(*steps):
    return marks(list(steps), catalogs=PLUGIN, dialect="pilot")
