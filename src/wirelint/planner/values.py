"""The question for one node's fixed values. Its reply is held to the schemas of the node's inputs."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any

import jsonschema_rs
from pydantic import Field as Described
from pydantic import WithJsonSchema, create_model

from wirelint.assist.llm import Message, Reply, Request
from wirelint.model.shapes import Field, Kind, Shape
from wirelint.planner import prompts
from wirelint.planner.fields import field_schema, schema_of
from wirelint.planner.replies import Lenient
from wirelint.planner.requests import schema_tokens
from wirelint.planner.window import tokens, trimmed
from wirelint.syntax.document import Object
from wirelint.wording import printable, quote


def values_request(
    fields: Mapping[str, Field], about: Object, conversation: Sequence[Message], room: int
) -> Request[Any]:
    """`about` describes the node and its place in the plan."""
    members: dict[str, Any] = {
        # An input can have any name, and pydantic keeps some for itself.
        f"input_{number}": (Annotated[Any, WithJsonSchema(_asked_as(field.shape))], Described(None, alias=name))
        for number, (name, field) in enumerate(fields.items())
    }
    reply_type = create_model("Values", __base__=Lenient, **members)
    inputs = {name: {"required": not field.gap, "schema": field_schema(field)} for name, field in fields.items()}
    task = Message("user", json.dumps(about | {"inputs": inputs}, ensure_ascii=False))
    room -= tokens(prompts.EXTRACTING, task.content) + schema_tokens(reply_type)
    messages = (*trimmed(conversation, room), task)
    return Request(prompts.EXTRACTING, messages, reply_type, lambda reply: values_in(reply, fields))


def values_in(reply: Reply, fields: Mapping[str, Field]) -> Object:
    """Less the nulls. Raises `ValueError` for a value that does not fit."""
    given = zip(fields, (value for _, value in reply), strict=True)
    values = {name: _decoded(value, fields[name].shape) for name, value in given}
    values = {name: value for name, value in values.items() if value is not None}
    for name, value in values.items():
        json.dumps(value, allow_nan=False)
        if problem := _misfit(value, fields[name].shape):
            raise ValueError(f"{quote(name)} does not fit its schema: {printable(problem[:200])}")
    return values


def _is_plain(shape: Shape) -> bool:
    return not (shape.element() if shape.kinds == Kind.ARRAY else shape).kinds & ~Kind.SCALAR


def _asked_as(shape: Shape) -> Object:
    """Strict structured output has no open objects, and providers differ in the constraints that they take."""
    if not _is_plain(shape):
        return {"type": ["string", "null"], "description": "The value, written as JSON."}
    return {"anyOf": [_bare(schema_of(shape)), {"type": "null"}]}


def _bare(schema: Object) -> Object:
    kept = {key: schema[key] for key in ("type", "enum") if key in schema}
    return kept | ({"items": _bare(schema["items"])} if "items" in schema else {})


def _decoded(value: Any, shape: Shape) -> Any:
    if not isinstance(value, str):
        return value
    if not _is_plain(shape):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    options = (shape.constraints or {}).get("enum") or ()
    alike = (each for each in options if isinstance(each, str) and each.casefold() == value.casefold())
    return value if value in options else next(alike, value)


def _misfit(value: Any, shape: Shape) -> str | None:
    try:
        validator = jsonschema_rs.validator_for(schema_of(shape), offline=True)
    except ValueError:
        return None  # A constraint that cannot be compiled proves nothing, and the linter still checks the kind.
    return next((error.message for error in validator.iter_errors(value)), None)
