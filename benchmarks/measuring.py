"""Timing commands, and any language server over its standard streams. CPU and memory are read from Linux's /proc."""

import json
import os
import queue
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

import yaml

BIN = Path(sys.executable).parent
Message = dict[str, Any]
_PATIENCE = 120
_SECONDS_TO_SETTLE = 0.05


class Cost(NamedTuple):
    """In milliseconds."""

    wall: float
    cpu: float


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def write_document(path: Path, value: Any) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    is_json = path.suffix == ".json"
    path.write_text(
        json.dumps(value, indent=2) + "\n"
        if is_json
        else yaml.dump(json.loads(json.dumps(value)), Dumper=yaml.CSafeDumper, sort_keys=False)
    )
    return path


def run_command(command: Sequence[object], statuses: Sequence[int] = (0,)) -> Cost:
    """The CPU time includes that of its own children."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        sys.exit(f"{' '.join(map(str, command[:4]))} exited with {process.returncode}")
    return Cost((time.perf_counter() - start) * 1000, (usage.ru_utime + usage.ru_stime) * 1000)


class Server:
    """A running server with one open document. Use it in a `with` block."""

    def __init__(self, command: Sequence[object], settings: Message | None = None, *, pulls: bool = False) -> None:
        self._started = time.perf_counter()
        self._process = subprocess.Popen([str(part) for part in command], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._settings, self._pulls = settings or {}, pulls
        self._inbox: queue.Queue[Message | None] = queue.Queue()
        self._last_id = self._version = 0
        self.document: Message = {}
        threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True).start()
        resolving = {"resolveSupport": {"properties": ["edit"]}}
        features = {"publishDiagnostics": {}, "codeAction": resolving, **({"diagnostic": {}} if pulls else {})}
        capabilities = {
            "workspace": {"configuration": True, "diagnostics": {"refreshSupport": True}},
            "textDocument": features,
        }
        answer = self.request("initialize", processId=os.getpid(), rootUri=None, capabilities=capabilities)
        sync = answer["capabilities"].get("textDocumentSync")
        self._is_incremental = (sync.get("change") if isinstance(sync, dict) else sync) == 2
        self._send(method="initialized", params={})
        self._send(method="workspace/didChangeConfiguration", params={"settings": self._settings})

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    def open(self, path: Path, text: str) -> Cost:
        """The cost from the start of the process to the first diagnostics."""
        self.document, self.text, self._version = {"uri": path.as_uri()}, text, 1
        opened = {**self.document, "languageId": path.suffix[1:], "version": 1, "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": opened})
        self._await_diagnostics()
        cost = Cost((time.perf_counter() - self._started) * 1000, self._cpu())
        time.sleep(_SECONDS_TO_SETTLE)
        return cost

    def type(self, offset: int, letters: str) -> None:
        """Returns once diagnostics have come back."""
        at = self.position(offset)
        self.text, self._version = self.text[:offset] + letters + self.text[offset:], self._version + 1
        change = {"range": {"start": at, "end": at}, "text": letters} if self._is_incremental else {"text": self.text}
        params = {"textDocument": {**self.document, "version": self._version}, "contentChanges": [change]}
        self._send(method="textDocument/didChange", params=params)
        self._await_diagnostics()

    def position(self, offset: int) -> Message:
        return {"line": self.text.count("\n", 0, offset), "character": offset - self.text.rfind("\n", 0, offset) - 1}

    def time(self, work: Callable[[], object]) -> Cost:
        while not self._inbox.empty():  # A late repeat must not pass for the next answer.
            self._inbox.put({})
            self._wait(lambda message: not message)
        cpu, start = self._cpu(), time.perf_counter()
        work()
        wall = time.perf_counter() - start
        time.sleep(_SECONDS_TO_SETTLE)  # What a server tidies up after its answer counts too.
        return Cost(wall * 1000, self._cpu() - cpu)

    def megabytes(self) -> float:
        return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())[0]) / 1024

    def request(self, method: str, **params: Any) -> Any:
        self._last_id += 1
        self._send(id=self._last_id, method=method, params=params)
        reply = self._wait(lambda message: message.get("id") == self._last_id)
        if "error" in reply:
            sys.exit(f"{method}: {reply['error']}")
        return reply["result"]

    def _await_diagnostics(self) -> None:
        """Every timed text has a fault, so a server that did not load its schema cannot pass."""
        if not self._pulls:
            self._wait(
                lambda each: each.get("method") == "textDocument/publishDiagnostics" and each["params"]["diagnostics"]
            )
        elif not self.request("textDocument/diagnostic", textDocument=self.document)["items"]:
            sys.exit("the server reported nothing for a faulty document")

    def _cpu(self) -> float:
        tasks = Path(f"/proc/{self._process.pid}/task").glob("*/schedstat")
        return sum(int(task.read_text().split()[0]) for task in tasks) / 1e6

    def _send(self, **message: Any) -> None:
        body, stream = json.dumps({"jsonrpc": "2.0", **message}).encode(), cast(IO[bytes], self._process.stdin)
        stream.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        stream.flush()

    def _read(self, stream: IO[bytes]) -> None:
        length = 0
        while line := stream.readline():
            if line.lower().startswith(b"content-length:"):
                length = int(line.split(b":")[1])
            elif not line.strip():
                self._inbox.put(json.loads(stream.read(length)))
        self._inbox.put(None)

    def _wait(self, is_wanted: Callable[[Message], object]) -> Message:
        while (message := self._inbox.get(timeout=_PATIENCE)) is not None:
            if "method" in message and "id" in message:
                items = message["params"]["items"] if message["method"] == "workspace/configuration" else None
                self._send(
                    id=message["id"], result=items and [self._settings.get(each.get("section"), {}) for each in items]
                )
            elif is_wanted(message):
                return message
        sys.exit("the server exited")


def print_table(heading: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """As Markdown, each row as soon as it is measured."""
    print(f"| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        cells = (f"{cell:,.{cell < 10:d}f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
    print()
