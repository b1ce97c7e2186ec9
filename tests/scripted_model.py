"""An OpenAI-style server on loopback that answers from a script. Tests reach it through the real litellm."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

MODEL = "openai/scripted"


class Failure(NamedTuple):
    status: int
    message: str = "refused"


class ScriptedModel(ThreadingHTTPServer):
    """Each reply is a dict, raw text, a `Failure`, or a function from the request to one of those.

    The last reply repeats. Use it in a `with` block.
    """

    request_queue_size = 128

    def __init__(self, *replies):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies = list(replies)
        self.requests = []
        self.api_base = f"http://127.0.0.1:{self.server_port}/v1"
        self.environment = {"WIRELINT_MODEL": MODEL, "WIRELINT_API_BASE": self.api_base}
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply(request) if callable(reply) else reply

    def handle_error(self, request, client_address):
        """A client that has given up is no error."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        reply = self.server.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if isinstance(reply, Failure):
            status, body = reply.status, {"error": {"message": reply.message}}
        else:
            message = {"role": "assistant", "content": reply if isinstance(reply, str) else json.dumps(reply)}
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            status, body = (
                200,
                {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]},
            )
        content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        """Tests read `requests` instead."""


def schema_of(request):
    return request["response_format"]["json_schema"]["schema"]


def choosing(part, confidence=0.9):
    """Picks the first candidate of a mapping whose path holds `part`."""

    def reply(request):
        source = next(each for each in schema_of(request)["properties"]["source"]["enum"] if part in each)
        return {"reason": "It holds the same thing.", "source": source, "confidence": confidence}

    return reply


def naming(*names, confidence=0.9):
    """Answers a request for one name, or for several."""

    def reply(request):
        keys = [key for key in schema_of(request)["properties"] if key not in ("reason", "confidence")]
        return {"reason": "It says what it holds.", **dict(zip(keys, names, strict=True)), "confidence": confidence}

    return reply
