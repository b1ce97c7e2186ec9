"""What a task's `Resource` says: how it is called, and what it gives back."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wirelint.caching import remembered
from wirelint.dialects.asl.data import growing
from wirelint.dialects.asl.embedding import is_filled_in
from wirelint.model.findings import Fault
from wirelint.model.shapes import (
    ANY,
    ARRAY,
    CONTENTS,
    INTEGER,
    OBJECT,
    STRING,
    Field,
    Shape,
    record_of,
)
from wirelint.syntax.document import At
from wirelint.wording import quote

_INTEGRATION = re.compile(r"arn:.+?:states:::(?P<action>[\w:-]+)(?P<pattern>\.sync|\.sync:2|\.waitForTaskToken)?")
_ACTIVITY = re.compile(r"arn:[^:]*:states:[^:]*:[^:]*:activity:.+")
_LAMBDA = re.compile(r"arn:[^:]*:lambda:[^:]*:[^:]*:function:[\w.-]+(?::(?:\$LATEST(?:\.PUBLISHED)?|[\w-]+))?")

_SDK = {"SdkHttpMetadata": OBJECT, "SdkResponseMetadata": OBJECT}
_HTTP = {"ResponseBody": ANY, "Headers": OBJECT, "StatusCode": INTEGER, "StatusText": STRING}
_WRITTEN_ITEM = record_of({"Attributes": OBJECT, "ConsumedCapacity": OBJECT, "ItemCollectionMetrics": OBJECT, **_SDK})
_DIGESTS = dict.fromkeys(("MD5OfMessageBody", "MD5OfMessageAttributes", "MD5OfMessageSystemAttributes"), STRING)
_INVOCATION = {
    "StatusCode": INTEGER,
    **dict.fromkeys(("ExecutedVersion", "LogResult", "FunctionError", "DurableExecutionArn"), STRING),
}


def _finished_execution(data: Shape) -> Shape:
    texts = ("ExecutionArn", "StateMachineArn", "Name", "Status", "Error", "Cause", "RedriveStatus", "TraceHeader")
    others = (
        *("StartDate", "StopDate", "InputDetails", "OutputDetails", "StateMachineAliasArn", "StateMachineVersionArn"),
        *("RedriveCount", "RedriveDate", "RedriveStatusReason"),
    )
    shapes = {"Output": data, "Input": data, **dict.fromkeys(texts, STRING), **dict.fromkeys(others, ANY)}
    return growing(shapes, "a finished execution")


# A field that comes with only some requests counts as present: the author knows the request and its data.
_RESULTS = {
    "lambda:invoke": record_of({"Payload": ANY, **_INVOCATION, **_SDK}).with_field("Payload", CONTENTS),
    "states:startExecution": record_of({"ExecutionArn": STRING, "StartDate": ANY, **_SDK}),
    "states:startExecution.sync": _finished_execution(STRING),
    "states:startExecution.sync:2": _finished_execution(ANY).with_field("Output", CONTENTS),
    "dynamodb:getItem": record_of({"Item": OBJECT, "ConsumedCapacity": OBJECT, **_SDK}),
    "dynamodb:putItem": _WRITTEN_ITEM,
    "dynamodb:updateItem": _WRITTEN_ITEM,
    "dynamodb:deleteItem": _WRITTEN_ITEM,
    "sqs:sendMessage": record_of({"MessageId": STRING, "SequenceNumber": STRING, **_DIGESTS, **_SDK}),
    "sns:publish": record_of({"MessageId": STRING, "SequenceNumber": STRING, **_SDK}),
    "events:putEvents": record_of({"Entries": ARRAY, "FailedEntryCount": INTEGER, **_SDK}),
    "apigateway:invoke": record_of(_HTTP).with_field("ResponseBody", CONTENTS),
    "http:invoke": growing(_HTTP, "an HTTP response").with_field("ResponseBody", CONTENTS),
    "ecs:runTask": record_of({"Tasks": ARRAY, "Failures": ARRAY, **_SDK}),
    "ecs:runTask.sync": OBJECT,
}


class Resource(NamedTuple):
    result: Shape = ANY
    # The field of the result that holds what the called code returned, if it is wrapped.
    contents_key: str | None = None
    may_have_token: bool = False
    # Whether it waits for a job, a token or a worker, which an Express machine cannot do.
    waits: bool = False
    # What is wrong with its form, and what to do.
    flaw: tuple[str, str] | None = None

    def giving(self, declared: Shape) -> Shape:
        """The result, for a task whose code is declared to return a shape."""
        return self.result.with_field(self.contents_key, Field(declared)) if self.contents_key else declared


@remembered
def resource_of(text: str) -> Resource:
    if match := _INTEGRATION.fullmatch(text):
        action, pattern = match["action"], match["pattern"] or ""
        if pattern == ".waitForTaskToken":
            return Resource(may_have_token=True, waits=True)
        result = _RESULTS.get(action + pattern, OBJECT if action.startswith("aws-sdk:") else ANY)
        key = next((name for name, field in result.fields.as_dict().items() if field is CONTENTS), None)
        return Resource(result, key, may_have_token=bool(pattern), waits=bool(pattern))
    if is_filled_in(text):
        return Resource(may_have_token=True)
    if _ACTIVITY.fullmatch(text):
        return Resource(may_have_token=True, waits=True)
    return Resource(may_have_token=not _LAMBDA.fullmatch(text), flaw=_flaw(text))


def _flaw(text: str) -> tuple[str, str] | None:
    if "${" in text:
        return "this placeholder is not closed", "end it with `}`"
    if ":" not in text:
        return f"{quote(text)} is not an ARN", "write the ARN of a function, an activity or a service integration"
    if re.match(r"arn:[^:]*:lambda:", text) and not _LAMBDA.fullmatch(text) and "#{" not in text:
        return "this is not the ARN of a Lambda function", "write `arn:aws:lambda:REGION:ACCOUNT:function:NAME`"
    if re.match(r"arn:[^:]*:states:::[\w:-]+\.", text):
        return "this is no known way to call a service", "end it in `.sync`, `.sync:2` or `.waitForTaskToken`"
    return None


def resource_faults(resource: Resource, at: At, *, is_express: bool) -> Iterator[Fault]:
    if resource.flaw:
        yield Fault("schema-violation", at, *resource.flaw, "warning")
    if resource.waits and is_express:
        summary = "an Express workflow cannot wait for a job, a token or an activity"
        yield Fault("schema-violation", at, summary, "make the workflow `STANDARD`, or call without waiting")
