"""How the server's process ends."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from editor import PATIENCE

# The planner's import and the interpreter's own clean-up, which litellm makes slow, never end here.
SLOW = """
import atexit, signal, threading
from wirelint_server import main, planning
signal.signal(signal.SIGINT, signal.default_int_handler)
atexit.register(forever := threading.Event().wait)
planning.import_module = lambda _: print("importing", flush=True) or forever()
main.main()
"""


def send(process, method, **fields):
    body = json.dumps({"jsonrpc": "2.0", "method": method, **fields}).encode()
    process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    process.stdin.flush()


@contextmanager
def slow_server(*, is_planning=True):
    with subprocess.Popen([sys.executable, "-c", SLOW], stdin=-1, stdout=-1, stderr=-1) as process:
        try:
            send(process, "initialize", id=1, params={"capabilities": {}})
            if is_planning:
                plan = {"command": "wirelint.plan", "arguments": [{"description": "anything"}]}
                send(process, "workspace/executeCommand", id=2, params=plan)
                assert b"importing\n" in process.stderr
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(("is_shut_down", "status"), [(True, 0), (False, 1)])
def test_exit_waits_for_no_import_and_tells_whether_a_shutdown_came_first(is_shut_down, status):
    with slow_server() as process:
        if is_shut_down:
            send(process, "shutdown", id=3)
        send(process, "exit")
        assert process.wait(PATIENCE) == status


def test_it_ends_with_its_input():
    with slow_server(is_planning=False) as process:
        process.stdin.close()
        assert process.wait(PATIENCE) == 0


def test_ctrl_c_ends_it():
    with slow_server() as process:
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT
