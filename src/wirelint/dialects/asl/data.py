"""The data that a state can see: its document, the variables and the context object."""

from typing import NamedTuple

from wirelint.model.paths import Sharing, Space
from wirelint.model.shapes import ANY, INTEGER, STRING, Field, Fields, Gap, Kind, Shape, record_of

DOCUMENT = Space("field", Sharing.REUSED, "have an earlier state write it")
VARIABLES = Space("variable", Sharing.REUSED, "`Assign` it in an earlier state")
CONTEXT = Space("context field")
# Each iteration of a distributed Map is an execution, with an input of its own.
CHILD_CONTEXT = Space("context field")

# These are bound within one state.
ITEM_CONTEXT = Space("context field")
PICKED = Space("input field", supply="start the path from what `InputPath` picks")
RESULT = Space("result field", supply="start the path from the state's result")
ERROR = Space("error field", supply="start the path from the error")

ERROR_OUTPUT = record_of({"Error": STRING, "Cause": STRING})


class Site(NamedTuple):
    """What the roots of paths mean where an expression stands."""

    # `$`, or `$states.input`.
    data: Space
    context: Space
    # RESULT or ERROR, where JSONata may read one of them through `$states`.
    outcome: Space | None = None
    # Whether the state may be one that is handed a task token.
    has_token: bool = False


def growing(shapes: dict[str, Shape], owner: str) -> Shape:
    """An object to which AWS may add fields, so that reading an unlisted one is only a warning."""
    unlisted = Field(ANY, gap=Gap(doubt=f"is not a known field of {owner}"))
    return Shape(Kind.OBJECT, Fields({name: Field(shape) for name, shape in shapes.items()}), unlisted)


def context_of(execution_input: Shape) -> Shape:
    texts = dict.fromkeys(("Id", "Name", "RoleArn", "StartTime", "RedriveTime"), STRING)
    parts = {
        "Execution": {**texts, "Input": execution_input, "RedriveCount": INTEGER},
        "State": {"Name": STRING, "EnteredTime": STRING, "RetryCount": INTEGER},
        "StateMachine": {"Id": STRING, "Name": STRING},
        "Task": {"Token": STRING},
    }
    return _in_context({name: _in_context(part) for name, part in parts.items()})


def with_item(context: Shape, item: Shape) -> Shape:
    """The context that a Map's `ItemSelector` sees."""
    details = _in_context({"Index": INTEGER, "Value": item, "Key": STRING, "Source": ANY})
    return context.with_field("Map", Field(_in_context({"Item": details})))


def _in_context(shapes: dict[str, Shape]) -> Shape:
    return growing(shapes, "the context object")
