"""The editor, the command and the API agree on suppressions, catalogs and mapping files."""

import json

import wirelint
from editor import codes
from support import run, write_files

WORKFLOW = {
    "nodes": [
        {"id": "a", "type": "search"},
        {"id": "b", "io_map": {"x": "$.a.outputs.hist"}},
        {"id": "c", "io_map": {"x": "$.a.outputs.hitz"}},
    ]
}
FILES = {
    "wirelint.catalog.yaml": "nodes: {search: {outputs: [hits]}, report: {inputs: [found]}}",
    "a.json": WORKFLOW,
    "b.jsonc": json.dumps(WORKFLOW, indent=1).replace('hist"', 'hist" // wirelint: ignore'),
    "c.yaml": "nodes:\n- {id: a, outputs: []} # wirelint: ignore[cycle]\n- {id: b, type: x} # wirelint: ignore",
    "conflict.json": '<<<<<<< ours\n{"StartAt": "a",\n=======\n{"StartAt": "b",\n>>>>>>> theirs\n"States": {}}',
    "field_mappings.json": {"search->report": {"found": "hist"}},
    "other/wirelint.catalog.yaml": "nodes: {search: {ouptuts: [hits]}}",
}


async def test_all_three_give_the_same_findings(editor, tmp_path):
    write_files(tmp_path, FILES | {"wirelint.toml": 'ignore = [{files = "a.json", nodes = ["b"]}]'})
    listed = json.loads(run("check", tmp_path, "--output-format", "json").stdout)
    assert {each["path"] for each in listed} == {str(tmp_path / name) for name in list(FILES)[1:]}
    for name in FILES:
        path = tmp_path / name
        expected = [each for each in listed if each["path"] == str(path)]
        assert [each.to_json() for each in wirelint.check(path.read_text(), path=path)] == expected
        editor.open(name, path.read_text(), path.suffix[1:])
        shown = [(each.code, each.message, each.range.start.line + 1) for each in await editor.pushed(name)]
        assert shown == [(each["rule"], each["message"], each["start"]["line"]) for each in expected]


async def test_a_mapping_file_follows_its_text_and_the_catalog(editor, tmp_path):
    write_files(tmp_path, FILES)
    editor.open("field_mappings.json", {"search->report": {"found": "hits"}}, "json")
    assert await editor.pushed("field_mappings.json") == []
    write_files(tmp_path, {"wirelint.catalog.yaml": "nodes: {search: {outputs: [results]}}"})
    assert codes(await editor.pushed("field_mappings.json", bool)) == ["unresolved-reference"]
