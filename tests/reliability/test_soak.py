import asyncio
import gc
import json
import random
import subprocess
import sys
import weakref

import pytest
from lsprotocol import types

from mangling import try_everything
from support import EXAMPLES, ROOT, report_of
from wirelint.dialects.asl.paths import parse_path
from wirelint_server.documents import Documents


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*/*.*.*")), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_an_analysis_is_freed_without_the_collector_after_any_feature(path):
    report = report_of(path.read_text(encoding="utf-8"), path)
    facts = weakref.ref(report.facts[0])
    gc.disable()
    try:
        try_everything(report, 0, random.Random(0))
        del report
        assert facts() is None
    finally:
        gc.enable()


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_after_many_edits_the_diagnostics_are_those_of_a_fresh_server():
    command = [sys.executable, "-m", "benchmarks", "soak", "--edits", "500", "--documents", "10"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(done.stdout.split()[1]) > 0


def test_the_server_lets_go_of_the_paths_that_were_only_half_typed():
    def machine(name):
        return json.dumps({"StartAt": "A", "States": {"A": {"Type": "Succeed", "InputPath": f"$.{name}"}}})

    async def type_names():
        documents = Documents(lambda document: None, lambda: None)
        documents.open(types.TextDocumentItem("untitled:a.asl.json", "json", 0, machine("first")))
        for version in range(1, 1200):
            documents.change("untitled:a.asl.json", version, machine(f"name{version}"))
            assert await documents.diagnostics_of("untitled:a.asl.json") == []

    asyncio.run(type_names())
    assert 0 < parse_path.cache_info().currsize < 1000
