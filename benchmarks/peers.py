"""wirelint beside the tools that check structure only, taking turns in one run. It needs Node.js and npm."""

import json
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.machines import machine, peer_schema
from benchmarks.measuring import BIN, Cost, Message, Server, median, print_table, run_command, write_document

PEERS = Path(__file__).parent.parent / ".bench"
_NODE_PEERS = (
    "yaml-language-server@1.25.0",
    "vscode-langservers-extracted@4.10.0",
    "amazon-states-language-service@1.16.1",
)
_PYTHON_PEER = "check-jsonschema==0.40.0"
_STARTS, _EDITS = 5, 8
Row = tuple[str, str, float, float, str]


class Session(NamedTuple):
    start: Cost
    edit: Cost
    megabytes: float


def main() -> None:
    _install()
    with TemporaryDirectory() as name:
        schema = write_document(Path(name, "schema.json"), peer_schema())
        print_table(("Work", "Peer", "Peer's", "wirelint's", "Ratio"), _rows(Path(name), schema))


def _install() -> None:
    if not (PEERS / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", PEERS, *_NODE_PEERS], check=True)
    if not (PEERS / "python/bin/check-jsonschema").exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS / "python"], check=True)
        subprocess.run([PEERS / "python/bin/pip", "install", "--quiet", _PYTHON_PEER], check=True)


def _row(work: str, peer: str, theirs: float, ours: float) -> Row:
    return work, peer, theirs, ours, f"{theirs / ours:.1f}"


def _rows(folder: Path, schema: Path) -> Iterator[Row]:
    for language in "json", "yaml":
        one = [write_document(folder / f"s20.asl.{language}", machine(20))]
        many = [
            write_document(folder / f"many/f{number}.asl.{language}", machine(20, f"{number}x"))
            for number in range(500)
        ]
        for files, times in (one, 15), (many, 3):
            ours, theirs = [BIN / "wirelint", "check"], [PEERS / "python/bin/check-jsonschema", "--schemafile", schema]
            turns = [(run_command([*theirs, *files]), run_command([*ours, *files])) for _ in range(times)]
            peer, own = (median(costs) for costs in zip(*turns, strict=True))
            work = f"`check`, {len(files)} {language.upper()} file{'s' * (len(files) > 1)}"
            yield _row(f"{work}, ms", "check-jsonschema", peer.wall, own.wall)
            if len(files) > 1:
                yield _row(f"{work}, CPU ms", "check-jsonschema", peer.cpu, own.cpu)
    for size in 20, 200, 2000:
        yield from _yaml_rows(write_document(folder / f"s{size}.asl.yaml", machine(size)), size, schema)
    for size in 200, 2000:
        yield from _json_rows(write_document(folder / f"s{size}.asl.json", machine(size)), size, schema)


def _yaml_rows(path: Path, size: int, schema: Path) -> Iterator[Row]:
    offline = {"schemaStore": {"enable": False}, "kubernetesCRDStore": {"enable": False}}
    settings = {"yaml": {**offline, "schemas": {schema.as_uri(): ["*.asl.yaml"]}}}
    name = "yaml-language-server"
    peer, own = _side_by_side(path, [PEERS / "node_modules/.bin" / name, "--stdio"], settings, pulls=False)
    yield _row(f"Start to first diagnostics, YAML, {size:,} nodes, ms", name, peer.start.wall, own.start.wall)
    yield _row(f"Edit to diagnostics, YAML, {size:,} nodes, CPU ms", name, peer.edit.cpu, own.edit.cpu)
    if size == 2000:
        yield _row(f"Memory, YAML, {size:,} nodes, MB", name, peer.megabytes, own.megabytes)


def _json_rows(path: Path, size: int, schema: Path) -> Iterator[Row]:
    settings = {
        "json": {"validate": {"enable": True}, "schemas": [{"fileMatch": ["*.asl.json"], "url": schema.as_uri()}]}
    }
    command = [PEERS / "node_modules/.bin/vscode-json-language-server", "--stdio"]
    peer, own = _side_by_side(path, command, settings, pulls=True)
    script: list[str | Path] = [
        "node",
        Path(__file__).with_name("aws_service.js"),
        path,
        str(_typing_place(path.read_text())),
        str(_EDITS),
    ]
    environment = os.environ | {"NODE_PATH": str(PEERS / "node_modules")}
    runs = [subprocess.run(script, env=environment, capture_output=True, check=True).stdout for _ in range(_STARTS)]
    work = f"Edit to diagnostics, JSON, {size:,} nodes, CPU ms"
    yield _row(
        work,
        "AWS's language service",
        statistics.median(cost for run in runs for cost in json.loads(run)),
        own.edit.cpu,
    )
    yield _row(work, "VS Code's JSON server, pulled", peer.edit.cpu, own.edit.cpu)


def _side_by_side(path: Path, command: Sequence[object], settings: Message, *, pulls: bool) -> Iterator[Session]:
    """The peer's medians, and then ours."""
    turns = [
        [_session(path, each, settings, pulls=pulls) for each in (command, [BIN / "wirelint-lsp"])]
        for _ in range(_STARTS)
    ]
    for sessions in zip(*turns, strict=True):
        starts, edits, sizes = zip(*sessions, strict=True)
        yield Session(median(starts), median(edits), statistics.median(sizes))


def _session(path: Path, command: Sequence[object], settings: Message, *, pulls: bool) -> Session:
    """Letters are typed into a key in the middle of the file, so every version is new and has a fault."""
    text = path.read_text()
    offset = _typing_place(text)
    with Server(command, settings, pulls=pulls) as server:
        start = server.open(path, f"{text[:offset]}x{text[offset:]}")
        edit = median(server.time(lambda: server.type(offset, "x")) for _ in range(_EDITS))
        return Session(start, edit, server.megabytes())


def _typing_place(text: str) -> int:
    places = [match.end() for match in re.finditer("TimeoutS", text)]
    return places[len(places) // 2]
