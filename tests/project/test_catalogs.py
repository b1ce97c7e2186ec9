import pytest

import wirelint
from support import marks, run, write_files

WORKFLOW = """
    nodes:
      - {id: a, type: fetch, params: {url: 3}}
      - {id: b, inputs: [x], io_map: {x: $.a.outputs.bdoy}}
    """
MCP_TOOL = {
    "name": "fetch",
    "inputSchema": {"type": "object", "properties": {"url": {"type": "array"}}, "required": ["url"]},
    "outputSchema": {"type": "object", "properties": {"body": {"type": "string"}}},
}
PFLOW_NODE = {"interface": {"params": [{"key": "url", "type": "list"}], "outputs": [{"key": "body", "type": "str"}]}}
AKD_AGENT = {
    "input_schema": {"fields": [{"name": "url", "type": "array"}]},
    "output_schema": {"fields": [{"name": "body", "type": "string"}]},
}
FORMATS = {
    "ours": {"nodes": {"fetch": {"inputs": {"url": "array"}, "outputs": {"body": "string"}}}},
    "akd": {"agents": {"fetch": AKD_AGENT}},
    "pflow": {"fetch": PFLOW_NODE},
    "pflow with a wrapper": {"last_core_scan": "", "nodes": {"fetch": PFLOW_NODE}},
    "mcp": {"tools": [MCP_TOOL]},
    "mcp in its envelope": {"jsonrpc": "2.0", "id": 1, "result": {"tools": [MCP_TOOL]}},
}


@pytest.mark.parametrize("catalog", FORMATS.values(), ids=FORMATS)
def test_each_format_is_told_by_its_content(tmp_path, catalog):
    write_files(tmp_path, {"any-name.json": catalog})
    assert marks(WORKFLOW, catalogs=tmp_path / "any-name.json") == ["type-mismatch: 3", "unresolved-reference: bdoy"]


@pytest.mark.parametrize(
    ("content", "place"),
    [
        ("nodes:\n  fetch:\n    outputs: {body: strnig}\n", "c.yaml:3:21"),
        ("nodes:\n  fetch:\n    ouptuts: [body]\n", "c.yaml:3:5"),
        ("nodes:\n  fetch:\n    outputs: [body\n", "c.yaml:3:"),
        ("tools:\n  - name: fetch\n", "c.yaml:2:"),
        ("agents:\n  fetch:\n    input_schema: {fields: 3}\n    output_schema: {}\n", "c.yaml:3:28"),
        ("services: {}\n", "c.yaml:1:1: this is no catalog"),
    ],
)
def test_a_broken_catalog_is_reported_with_its_file_and_line(tmp_path, content, place):
    write_files(tmp_path, {"c.yaml": content, "a.yaml": WORKFLOW})
    done = run("check", "a.yaml", "--catalog", "c.yaml", cwd=tmp_path)
    assert done.returncode == 2
    assert place in done.stderr


def test_the_nearest_catalog_wins_and_none_is_taken_from_outside_the_repository(tmp_path):
    write_files(
        tmp_path,
        {
            "wirelint.catalog.json": "broken",
            "repo/.git/HEAD": "",
            "repo/wirelint.catalog.json": FORMATS["ours"],
            "repo/sub/wirelint.catalog.yaml": "nodes: {fetch: {outputs: [bdoy]}}",
        },
    )
    assert len(marks(WORKFLOW, path=tmp_path / "repo/other/a.yaml")) == 2
    assert marks(WORKFLOW, path=tmp_path / "repo/sub/a.yaml") == []


def test_a_folder_of_catalogs_names_the_files_that_it_passes_over(tmp_path):
    write_files(tmp_path, {"c/tools.json": FORMATS["mcp"], "c/notes.json": {"a": 1}, "a.yaml": WORKFLOW})
    done = run("check", "a.yaml", "--catalog", "c", cwd=tmp_path)
    assert done.returncode == 1
    assert "notes.json is no catalog" in done.stderr
    (tmp_path / "c/tools.json").unlink()
    with pytest.raises(wirelint.SetupError, match="holds no catalog"):
        marks(WORKFLOW, catalogs=tmp_path / "c")
