"""The programs that these tests drive. `.ci/editors` installs them; without one, its tests fail."""

import os
import shutil
import time
from pathlib import Path

from support import ROOT

TOOLS = Path(os.environ.get("EDITOR_TOOLS", ROOT / ".editors"))
PATIENCE = 25


def tool(path):
    assert path.exists(), f"{path} is missing; run .ci/editors"
    return path


def chromium():
    path = shutil.which("chromium")
    assert path, "chromium is not on PATH; run .ci/editors"
    return path


def server_program():
    return tool(ROOT / ".venv/bin/wirelint-lsp")


def environment(home, *folders):
    """No model, key or server from the developer's own environment gets in."""
    return {"HOME": str(home), "LANG": "C.UTF-8", "PATH": os.pathsep.join([*map(str, folders), "/usr/bin", "/bin"])}


def until(condition, explain=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain. {explain()}"
        time.sleep(0.02)
    return result
