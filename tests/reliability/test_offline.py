"""Whatever a `$ref` or a `$schema` says, nothing is fetched.

A listener of our own is the witness, since Python's audit hooks do not see the validator, which is in Rust.
"""

import json
import socketserver
import threading

import jsonschema_rs
import pytest
from benchmarks.chains import CHAINS
from lsprotocol import types

from editor import start_editor
from large_workflows import chain
from support import run, write_files


@pytest.fixture
def listener(monkeypatch):
    """Its address, and a list that gains an entry for each connection."""
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.setenv(name, "127.0.0.1")
    callers = []
    with socketserver.TCPServer(("127.0.0.1", 0), lambda _, caller, __: callers.append(caller)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_address[1]}/schema.json", callers
        server.shutdown()


def write_project(folder, address):
    """Returns the workflows, by name. Each has one read that fails."""
    remote = {"$schema": address, "$id": address + "?own", "$ref": address, "$dynamicRef": address + "#a"}
    text = {"type": "string", "minLength": 1, **remote}
    holder = {"type": "object", "properties": {"prompt": text, "text": {"allOf": [remote]}}, **remote}
    workflows = {dialect: {"$schema": address, **chain(dialect, 3)} for dialect in CHAINS}
    workflows["flow"]["inputs"] = {"sound": text, "unsound": text | {"minLength": "one"}}
    workflows["wf"] |= {"input_schema": holder}
    workflows["wf"]["node_defs"][0]["input_schema"] = holder
    workflows["pilot"]["workflow_steps"][0]["output_schema"] = holder
    actions = {"raw": {"parameters": holder, "output_schema": holder}}
    catalogs = {
        "own.json": {"$schema": address, "nodes": {"llm": {"inputs": {"prompt": text}, "outputs": {"text": text}}}},
        "tools.json": {"tools": [{"name": "tool", "inputSchema": holder, "outputSchema": holder}]},
        "plugin.json": {"plugin": {"name": "notes"}, "actions": actions},
        "definitions.json": [{"name": "other", "input_schema": holder, "output_schema": holder, "outcomes": ["ok"]}],
    }
    settings = f"""
        catalogs = ["catalogs"]
        [[schemas]]
        files = "*.asl.json"
        input = "input.json"
        results.step1 = {{ "$schema" = "{address}", "$ref" = "{address}" }}
    """
    named = {f"a.{dialect}.json": workflow for dialect, workflow in workflows.items()}
    in_folder = {f"catalogs/{name}": catalog for name, catalog in catalogs.items()}
    write_files(folder, {"wirelint.toml": settings, "input.json": holder, **in_folder, **named})
    return named


def test_the_listener_hears_a_validator_that_is_allowed_to_fetch(listener):
    address, callers = listener
    with pytest.raises((ValueError, jsonschema_rs.ReferencingError)):
        jsonschema_rs.validator_for({"$ref": address})
    assert callers


def test_no_command_fetches_a_schema(tmp_path, listener):
    address, callers = listener
    workflows = write_project(tmp_path, address)
    found = json.loads(run("check", "--output-format", "json", cwd=tmp_path).stdout)
    assert {each["path"] for each in found if each["rule"] == "unresolved-reference"} == workflows.keys()
    assert "internal-error" not in {each["rule"] for each in found}
    for command in ["inspect", "a.wf.json"], ["graph", "a.flow.json"], ["check", "--fix", "--unsafe-fixes"]:
        assert run(*command, cwd=tmp_path).stdout
    assert callers == []


async def test_the_server_fetches_no_schema(tmp_path, listener):
    address, callers = listener
    workflows = write_project(tmp_path, address)
    async with start_editor(tmp_path) as editor:
        for name, workflow in workflows.items():
            editor.open(name, workflow, "json")
            assert "unresolved-reference" in [each.code for each in await editor.pushed(name)]
            for words in "$schema", "step_none":
                place = editor.id(name), editor.position(name, words)
                await editor.client.text_document_hover_async(types.HoverParams(*place))
                await editor.client.text_document_completion_async(types.CompletionParams(*place))
    assert callers == []
