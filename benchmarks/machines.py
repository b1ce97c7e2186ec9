"""The Step Functions definitions on which wirelint and its peers are compared, and a schema for the peers."""

from typing import Any

Object = dict[str, Any]


def machine(size: int, tag: str = "") -> Object:
    """A valid chain of states: 60% Task, 20% Pass and 20% Choice. A `tag` makes its names and paths its own."""

    def name(number: int) -> str:
        return f"Step{tag}{min(number, size - 1)}"

    states: Object = {}
    source = "$.order"
    for number in range(size - 1):
        target, following = f"$.results.step{tag}{number}", name(number + 1)
        if number % 5 == 4:
            rules = [
                {"Variable": f"{source}.status", "StringEquals": "SKIP", "Next": name(number + 2)},
                {"Variable": f"{source}.total", "NumericGreaterThan": number, "Next": following},
            ]
            states[name(number)] = {"Type": "Choice", "Choices": rules, "Default": following}
        elif number % 5 == 2:
            parameters = {"id.$": f"{source}.id", "status": "OK", "total": number}
            states[name(number)] = {"Type": "Pass", "Parameters": parameters, "ResultPath": target, "Next": following}
        else:
            payload = {"id.$": f"{source}.id", "sku.$": "$.order.items[0].sku"}
            states[name(number)] = {
                "Type": "Task",
                "Resource": "arn:aws:states:::lambda:invoke",
                "Parameters": {"FunctionName": f"worker-{number}", "Payload": payload},
                "ResultPath": target,
                "TimeoutSeconds": 30,
                "Retry": [{"ErrorEquals": ["States.Timeout"], "MaxAttempts": 3}],
                "Next": following,
            }
        if number % 5 == 1:  # No Choice can skip this state, so later reads of it are safe.
            source = f"{target}.Payload"
    states[name(size - 1)] = {"Type": "Succeed"}
    return {"Comment": "Generated benchmark input", "StartAt": name(0), "States": states}


def peer_schema() -> Object:
    """A draft-07 subset of the language. It is small, and tells states apart by `Type`, which favours the peers."""
    text, number, count = {"type": "string"}, {"type": "number"}, {"type": "integer", "minimum": 0}
    path = {"type": "string", "pattern": "^\\$"}

    def closed(required: list[str], **properties: Object) -> Object:
        return {"type": "object", "required": required, "properties": properties, "additionalProperties": False}

    def array(items: Object) -> Object:
        return {"type": "array", "minItems": 1, "items": items}

    base = {"Type": text, "Comment": text}
    filtered = {**base, "InputPath": path, "OutputPath": path}
    routed = {**filtered, "Next": text, "End": {"type": "boolean"}}
    working = {**routed, "Parameters": {"type": "object"}, "ResultPath": path}
    retrier = closed(["ErrorEquals"], ErrorEquals=array(text), MaxAttempts=count, BackoffRate=number)
    catcher = closed(["ErrorEquals", "Next"], ErrorEquals=array(text), Next=text, ResultPath=path)
    rule = closed(["Variable", "Next"], Variable=path, Next=text, StringEquals=text, NumericGreaterThan=number)
    handlers = {"Retry": array(retrier), "Catch": array(catcher)}
    kinds = {
        "Task": closed(["Resource"], **working, **handlers, Resource=text, TimeoutSeconds=count),
        "Pass": closed([], **working, Result={}),
        "Choice": closed(["Choices"], **filtered, Choices=array(rule), Default=text),
        "Wait": closed([], **routed, Seconds=count, SecondsPath=path),
        "Parallel": closed(["Branches"], **working, Branches=array({"$ref": "#"})),
        "Map": closed(["ItemProcessor"], **working, ItemsPath=path, ItemProcessor={"$ref": "#"}),
        "Succeed": closed([], **filtered),
        "Fail": closed([], **base, Error=text, Cause=text),
    }
    by_type = [
        {
            "if": {"required": ["Type"], "properties": {"Type": {"const": kind}}},
            "then": {"$ref": f"#/definitions/{kind}"},
        }
        for kind in kinds
    ]
    state = {"type": "object", "required": ["Type"], "properties": {"Type": {"enum": list(kinds)}}, "allOf": by_type}
    states = {"type": "object", "additionalProperties": {"$ref": "#/definitions/State"}}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        **closed(["StartAt", "States"], Comment=text, StartAt=text, States=states),
        "definitions": {"State": state, **kinds},
    }
