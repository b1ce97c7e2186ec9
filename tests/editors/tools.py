"""The programs that these tests drive. `.ci/editors` installs them; without one, its tests fail."""

import os
import shutil
import threading
import time
from contextlib import contextmanager
from pathlib import Path

from scripted_planner import ScriptedPlanner, planning
from support import ROOT, write_files

TOOLS = Path(os.environ.get("EDITOR_TOOLS", ROOT / ".editors"))
PATIENCE = 60


def tool(path):
    assert path.exists(), f"{path} is missing; run .ci/editors"
    return path


def chromium():
    path = shutil.which("chromium")
    assert path, "chromium is not on PATH; run .ci/editors"
    return path


def server_program():
    return tool(ROOT / ".venv/bin/wirelint-lsp")


def counting_server(folder, *, silent_start=0):
    """A server, and a way to list the processes that it has run as. The one numbered `silent_start` never answers."""
    script = f"""#!/bin/sh
echo $$ >> "$0.pids"
[ $(wc -l < "$0.pids") = {silent_start} ] && exec sleep 600
exec "{server_program()}" "$@"
"""
    write_files(folder, {"counting": script, "counting.pids": b""})
    (folder / "counting").chmod(0o755)
    return str(folder / "counting"), lambda: list(map(int, (folder / "counting.pids").read_text().split()))


def is_alive(process):
    return Path(f"/proc/{process}").exists()


@contextmanager
def thinking_planner():
    """It answers once its event is set."""
    may_answer = threading.Event()
    with ScriptedPlanner(lambda _: may_answer.wait() and planning("web-search")) as model:
        try:
            yield model, may_answer
        finally:
            may_answer.set()


def environment(home, *folders):
    """No model, key or server from the developer's own environment gets in."""
    return {"HOME": str(home), "LANG": "C.UTF-8", "PATH": os.pathsep.join([*map(str, folders), "/usr/bin", "/bin"])}


def until(condition, explain=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain. {explain()}"
        time.sleep(0.02)
    return result
