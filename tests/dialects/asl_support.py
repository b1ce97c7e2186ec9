"""Short ways to write state machines."""

LAMBDA = "arn:aws:states:::lambda:invoke"
FUNCTION = "arn:aws:lambda:eu-west-1:123456789012:function:work"


def chain(*, language=None, **states):
    """The states in a row. One that says where it goes, or that cannot go on, is left as it is."""
    names = list(states)
    for name, following in zip(names, [*names[1:], None], strict=True):
        state = states[name]
        if not {"Next", "End"} & state.keys() and state["Type"] not in ("Choice", "Succeed", "Fail"):
            states[name] = state | ({"Next": following} if following else {"End": True})
    return {**({"QueryLanguage": language} if language else {}), "StartAt": names[0], "States": states}


def jsonata(**states):
    return chain(language="JSONata", **states)


def step(**fields):
    return {"Type": "Pass", **fields}


def given(value, **fields):
    return step(Result=value, **fields)


def read(path, **fields):
    """Reads the path, and passes its input on."""
    return step(**{"Parameters": {"value.$": path}, "ResultPath": None, **fields})


def task(resource=LAMBDA, **fields):
    return {"Type": "Task", "Resource": resource, **fields}


def choice(*rules, default, **fields):
    return {"Type": "Choice", "Choices": list(rules), "Default": default, **fields}


def flip(target):
    return {"Variable": "$$.Execution.Input.flip", "BooleanEquals": True, "Next": target}


def each(body, **fields):
    return {"Type": "Map", "ItemProcessor": body, **fields}


def parallel(*branches, **fields):
    return {"Type": "Parallel", "Branches": list(branches), **fields}


def distributed(body, kind="STANDARD"):
    return body | {"ProcessorConfig": {"Mode": "DISTRIBUTED", "ExecutionType": kind}}


def catch(target, **fields):
    return [{"ErrorEquals": ["States.ALL"], "Next": target, **fields}]
