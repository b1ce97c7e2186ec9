"""Fitting a conversation and a catalog into a model's context window."""

import json
import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from wirelint.assist.llm import Message, Model, load
from wirelint.catalog.interfaces import Interface
from wirelint.model.shapes import Shape, describe

# For a model that litellm does not list.
_USUAL_WINDOW = 16_000
# The rest is left for the reply.
_PROMPT_SHARE = 0.75
# Fewer than tokenizers take for prose, since much of a prompt is JSON.
_BYTES_PER_TOKEN = 3
_TOKENS_PER_MESSAGE = 4
_LONGEST_DESCRIPTION = 300
_LEFT_OUT = Message("user", "(Some earlier messages are left out here.)")


async def room_in(model: Model, window: int | None) -> int:
    """The tokens that a prompt may take. Only litellm's own table is consulted, never the network."""
    if window is None:
        table, parts = (await load(model)).model_cost, (model.name or "").split("/")
        entries = (table.get("/".join(parts[start:]), {}) for start in range(len(parts)))
        window = next(filter(None, (entry.get("max_input_tokens") for entry in entries)), _USUAL_WINDOW)
    return int(window * _PROMPT_SHARE)


def tokens(*texts: str) -> int:
    return sum(len(text.encode(errors="replace")) // _BYTES_PER_TOKEN + _TOKENS_PER_MESSAGE for text in texts)


def trimmed(messages: Sequence[Message], room: int) -> tuple[Message, ...]:
    """The first, which is the request, and as many of the latest as fit. The very last always stays."""
    if len(messages) <= 2 or tokens(*(each.content for each in messages)) <= room:
        return tuple(messages)
    room -= tokens(messages[0].content, _LEFT_OUT.content, messages[-1].content)
    start = len(messages) - 1
    while start > 2 and (room := room - tokens(messages[start - 1].content)) >= 0:
        start -= 1
    return (messages[0], _LEFT_OUT, *messages[start:])


def narrowed(types: Mapping[str, Interface], wishes: str, in_use: Collection[str], room: int) -> list[str]:
    """A line for each type. If they do not all fit: those in use, then those that share rare words with `wishes`."""
    lines = {name: _line(name, interface) for name, interface in types.items()}
    if tokens(*lines.values()) <= room:
        return list(lines.values())
    wished = _stems(wishes)
    shared = {name: _stems(line) & wished for name, line in lines.items()}
    uses = Counter(stem for stems in shared.values() for stem in stems)
    scores = {name: sum(math.log(len(lines) / uses[stem]) for stem in stems) for name, stems in shared.items()}
    kept: list[str] = []
    for name in sorted(lines, key=lambda name: (name not in in_use, -scores[name])):
        if name in in_use or not kept or tokens(lines[name]) <= room:
            kept.append(lines[name])
            room -= tokens(lines[name])
    return kept


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:6] for word in re.findall(r"[^\W_]{3,}", text.casefold())}


def _line(name: str, interface: Interface) -> str:
    entry = {
        "type": name,
        "does": interface.description[:_LONGEST_DESCRIPTION],
        "inputs": _fields(interface.inputs),
        "outputs": _fields(interface.outputs),
        "actions": interface.actions,
    }
    return json.dumps({key: value for key, value in entry.items() if value}, ensure_ascii=False)


def _fields(shape: Shape | None) -> dict[str, str]:
    fields = shape.fields.as_dict() if shape else {}
    return {name + "?" * bool(field.gap): describe(field.shape) for name, field in fields.items()}
