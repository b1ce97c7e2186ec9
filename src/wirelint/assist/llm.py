"""The one way to a language model, through litellm. It keeps no state between calls, so any number can overlap."""

import asyncio
import json
import logging
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from wirelint.wording import printable, quote

# litellm reads these as it is imported: no price list is fetched, and no `.env` is read.
_QUIET_IMPORT = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_OFFLINE_MODE": "true", "LITELLM_MODE": "PRODUCTION"}
_DEFAULT_SECONDS = 60.0
_FENCED = re.compile(r"\s*```(?:json)?(.*)```\s*", re.DOTALL)
_ABOUT_FORMAT = re.compile(r"response_format|json_schema", re.IGNORECASE)


class ModelError(Exception):
    """The model cannot be used. The text is for the user, and says what to do."""


class UnusableReplyError(ModelError):
    """This one request failed. Others may still succeed."""


class Model(NamedTuple):
    """It comes from the user's own environment, flags or editor, and never from a project's files."""

    name: str | None
    api_base: str | None = None
    seconds: float = _DEFAULT_SECONDS


def chosen_model(name: str | None = None, api_base: str | None = None) -> Model:
    """What is not given comes from the environment."""
    seconds = os.environ.get("WIRELINT_TIMEOUT") or str(_DEFAULT_SECONDS)
    if not re.fullmatch(r"\d+(\.\d+)?", seconds) or not float(seconds):
        raise ModelError(f"WIRELINT_TIMEOUT is {quote(seconds)}; set it to a number of seconds")
    name, api_base = name or os.environ.get("WIRELINT_MODEL"), api_base or os.environ.get("WIRELINT_API_BASE")
    return Model(name or None, api_base or None, float(seconds))


class Reply(BaseModel):
    """The base of every reply. Strict structured output needs closed objects, and so fields without defaults."""

    model_config = ConfigDict(extra="ignore", json_schema_extra={"additionalProperties": False})


class Message(NamedTuple):
    role: str
    content: str


R = TypeVar("R", bound=Reply)


@dataclass(frozen=True)
class Request(Generic[R]):
    """`check` raises `ValueError`, in words for the model, for a reply that fits its schema and is still wrong."""

    instructions: str
    messages: tuple[Message, ...]
    reply_type: type[R]
    check: Callable[[R], object] = lambda reply: None
    temperature: float = 0.0


async def ask(model: Model, request: Request[R]) -> R:
    """An invalid reply is retried once, with the error. Raises `ModelError`."""
    litellm = await load(model)
    schema = request.reply_type.model_json_schema()
    # litellm turns the format into a tool call for some providers, and drops it for others. So it is spelt out too.
    instructions = f"{request.instructions}\n\nReply with one JSON object that fits this schema:\n{json.dumps(schema)}"
    messages = [Message("system", instructions), *request.messages]
    for _ in range(2):
        text = await _complete(litellm, model, messages, schema, request.temperature)
        try:
            reply = request.reply_type.model_validate_json(fenced[1] if (fenced := _FENCED.fullmatch(text)) else text)
            request.check(reply)
        except ValueError as error:
            problem = _explain_invalid(error)
            messages += [
                Message("assistant", text or "(nothing)"),
                Message("user", f"That is invalid: {problem}. Reply again."),
            ]
        else:
            return reply
    raise UnusableReplyError(
        f"{quote(model.name)} gave an invalid reply twice ({problem}); try again, or use another model"
    )


async def load(model: Model) -> Any:
    """litellm itself. Importing it takes seconds, so that is kept off the event loop."""
    if not model.name:
        raise ModelError(
            "no model is set; set WIRELINT_MODEL, --model or the editor's wirelint model setting"
            " to a litellm name such as `openai/gpt-4o-mini`, with the key in that provider's variable"
        )
    return await asyncio.to_thread(_import_litellm)


@cache
def _import_litellm() -> Any:
    os.environ.update(_QUIET_IMPORT)
    try:
        import litellm
    except ImportError:
        raise ModelError(
            "this needs wirelint's `llm` extra; run `pip install '.[llm]'` in a clone of wirelint,"
            " in the environment that wirelint runs in"
        ) from None
    litellm.suppress_debug_info = True  # It would print on standard output.
    litellm.disable_hf_tokenizer_download = True
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    return litellm


async def _complete(
    litellm: Any, model: Model, messages: list[Message], schema: dict[str, Any] | None, temperature: float
) -> str:
    options: dict[str, Any] = {"temperature": temperature, "max_retries": 0, "drop_params": True}
    if schema:
        options["response_format"] = {
            "type": "json_schema",
            "json_schema": {"name": "reply", "schema": schema, "strict": True},
        }
    try:
        if model.api_base:
            options["api_base"] = model.api_base
            if not litellm.validate_environment(model.name)["keys_in_environment"]:
                options["api_key"] = "none"  # A local server needs no key, but the client insists on one.
        async with asyncio.timeout(model.seconds):
            response = await litellm.acompletion(model.name, [each._asdict() for each in messages], **options)
        return str(response.choices[0].message.content or "")
    except Exception as error:  # Each provider has errors of its own, and a wrong endpoint can answer anything.
        if schema and getattr(error, "status_code", None) in (400, 422) and _ABOUT_FORMAT.search(str(error)):
            return await _complete(litellm, model, messages, None, temperature)
        raise ModelError(_explain_failure(litellm, model, error)) from None


def _explain_invalid(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return printable(f"{'.'.join(map(str, first['loc'])) or 'the reply'}: {first['msg']}"[:300])


def _explain_failure(litellm: Any, model: Model, error: Exception) -> str:
    """A provider's own words are left out where they may quote a key."""
    name, text = quote(model.name), str(error)
    if isinstance(error, TimeoutError | litellm.Timeout):
        return f"{name} did not answer within {model.seconds:g} seconds; try again, or raise WIRELINT_TIMEOUT"
    if isinstance(error, litellm.RateLimitError):
        return f"{name} is rate-limited or out of quota; wait a little, or use another model"
    if isinstance(error, litellm.AuthenticationError | litellm.PermissionDeniedError) or "api_key" in text.lower():
        missing = litellm.validate_environment(model.name)["missing_keys"]
        return f"{name} has no key that it accepts; set {' or '.join(missing) or 'a valid one in its usual variable'}"
    if "LLM Provider NOT provided" in text or isinstance(error, litellm.NotFoundError):
        return f"there is no model {name}; name it as litellm does, with its provider first, as in `openai/gpt-4o-mini`"
    if isinstance(error, litellm.APIConnectionError) or re.search(r"(?i)connect(ion)? ", text):
        return f"{name} cannot be reached; check {'that its endpoint is running' if model.api_base else 'the network'}"
    return f"{name} failed: {printable(text[:200])}; try again, or use another model"
