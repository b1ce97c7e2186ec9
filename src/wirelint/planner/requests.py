"""A conversation as a request that fits the model's window."""

import json
from collections.abc import Sequence

from wirelint.assist.llm import Message, Reply, Request
from wirelint.planner import prompts
from wirelint.planner.history import Entry, History
from wirelint.planner.replies import Answer, Asked
from wirelint.planner.target import Target
from wirelint.planner.window import narrowed, tokens, trimmed

_TEMPERATURE = 0.3


def next_turn(history: History, target: Target, room: int, *, may_ask: bool) -> Request[Answer]:
    """The catalog is narrowed first, down to half of the room, and only then are old messages left out."""
    instructions, plan = prompts.planning(may_ask=may_ask), prompts.current_plan(history.plan)
    messages = as_messages(history.messages)
    room -= tokens(instructions, plan, prompts.catalog([], len(target.types))) + schema_tokens(Answer)
    wishes = " ".join(entry.content for entry in history.messages if entry.role != "wirelint")
    in_use = {node.type for node in history.plan.nodes} if history.plan else ()
    lines = narrowed(target.types, wishes, in_use, max(room // 2, room - tokens(*(each.content for each in messages))))
    instructions += prompts.catalog(lines, len(target.types)) + plan
    return Request(instructions, trimmed(messages, room - tokens(*lines)), Answer, temperature=_TEMPERATURE)


def schema_tokens(reply_type: type[Reply]) -> int:
    """The schema is sent twice: as the format of the reply, and in the instructions."""
    return 2 * tokens(json.dumps(reply_type.model_json_schema()))


def as_messages(entries: Sequence[Entry]) -> list[Message]:
    """The model's own turns are shown in the form that it is to reply in, less the plans that they held."""
    return [
        Message("assistant", _as_answer(entry).model_dump_json())
        if entry.role == "assistant"
        else Message("user", entry.content)
        for entry in entries
    ]


def _as_answer(entry: Entry) -> Answer:
    question = Asked(**entry.question.model_dump()) if entry.question else None
    return Answer(message=entry.content, phase=entry.phase or "initial_requirements", question=question)
