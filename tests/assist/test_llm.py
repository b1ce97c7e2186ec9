"""The client, through the real litellm."""

import asyncio
import os
import socket
import subprocess
import sys
import threading
from typing import Literal

import pytest

from scripted_model import MODEL, Failure, ScriptedModel, schema_of
from wirelint.assist.llm import Message, Model, ModelError, Reply, Request, ask


class Colour(Reply):
    colour: Literal["red", "green"]


class Echo(Reply):
    text: str


REQUEST = Request("Pick one.", (Message("user", "Which?"),), Colour)


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


@pytest.mark.parametrize("reply", [{"colour": "red"}, '```json\n{"colour": "red"}\n```'])
async def test_a_good_reply_is_constrained_by_its_schema(reply):
    with ScriptedModel(reply) as server:
        assert (await ask(Model(MODEL, server.api_base), REQUEST)).colour == "red"
    (request,) = server.requests
    assert schema_of(request)["properties"]["colour"]["enum"] == ["red", "green"]
    assert schema_of(request)["additionalProperties"] is False


@pytest.mark.parametrize("wrong", ["Sure, red!", "", {"colour": "blue"}, {}])
async def test_an_invalid_reply_is_retried_once_with_the_error(wrong):
    with ScriptedModel(wrong, {"colour": "green"}, wrong) as server:
        assert (await ask(Model(MODEL, server.api_base), REQUEST)).colour == "green"
        assert "That is invalid" in server.requests[1]["messages"][-1]["content"]
        with pytest.raises(ModelError, match="invalid reply twice"):
            await ask(Model(MODEL, server.api_base), REQUEST)
    assert len(server.requests) == 4


async def test_an_endpoint_without_the_format_gets_the_schema_in_words():
    with ScriptedModel(Failure(400, "This response_format type is unavailable"), {"colour": "red"}) as server:
        assert (await ask(Model(MODEL, server.api_base), REQUEST)).colour == "red"
    assert "response_format" not in server.requests[1]
    assert '"enum": ["red", "green"]' in server.requests[1]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        (Failure(401, "Incorrect API key provided: sk-secret"), "set OPENAI_API_KEY$"),
        (Failure(429), "rate-limited"),
        (Failure(404), "there is no model"),
        (Failure(500, "it broke"), "failed: .*it broke"),
    ],
)
async def test_a_refusal_is_one_message_and_is_not_retried(failure, words):
    with ScriptedModel(failure) as server, pytest.raises(ModelError, match=words):
        await ask(Model(MODEL, server.api_base), REQUEST)
    assert len(server.requests) == 1


async def test_a_slow_model_is_given_up():
    release = threading.Event()
    with ScriptedModel(lambda _: release.wait() and "") as server, pytest.raises(ModelError, match="WIRELINT_TIMEOUT"):
        await ask(Model(MODEL, server.api_base, seconds=0.3), REQUEST)
    release.set()


async def test_a_dead_endpoint_and_a_missing_model_say_what_to_do():
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        with pytest.raises(ModelError, match="cannot be reached"):
            await ask(Model(MODEL, f"http://127.0.0.1:{unserved.getsockname()[1]}/v1"), REQUEST)
    with pytest.raises(ModelError, match="set WIRELINT_MODEL"):
        await ask(Model(None), REQUEST)


async def test_fifty_overlapping_requests_each_get_their_own_answer():
    everyone, turns = threading.Barrier(50, timeout=60), [threading.Event() for _ in range(51)]

    def last_first(request):
        number = int(request["messages"][-1]["content"])
        everyone.wait()
        turns[50].set()
        turns[number + 1].wait(60)
        turns[number].set()
        return {"text": str(number)}

    with ScriptedModel(last_first) as server:
        requests = [Request("Repeat it.", (Message("user", str(number)),), Echo) for number in range(50)]
        replies = await asyncio.gather(*(ask(Model(MODEL, server.api_base), request) for request in requests))
    assert [reply.text for reply in replies] == [str(number) for number in range(50)]


def test_importing_litellm_opens_no_connection_reads_no_dotenv_and_prints_nothing(tmp_path):
    (tmp_path / ".env").write_text("FROM_THE_PROJECT=1")
    program = (
        "import asyncio, os, sys\n"
        "def refuse(event, arguments):\n"
        "    if event in ('socket.connect', 'socket.getaddrinfo'):\n"
        "        os._exit(7)\n"
        "sys.addaudithook(refuse)\n"
        "from wirelint.assist.llm import Model, load\n"
        "asyncio.run(load(Model('any')))\n"
        "sys.exit('litellm' not in sys.modules or 'FROM_THE_PROJECT' in os.environ)"
    )
    environment = os.environ | {"LITELLM_MODE": "DEV"}
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")
