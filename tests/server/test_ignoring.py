"""The code action that ignores a finding."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from editor import codes
from support import run, write_files

YAML = "nodes:\n  - {id: a, outputs: [hits]}\n  - {id: b, io_map: {x: $.a.outputs.hist, y: $.a.outputs.hitz}}\n"
JSON = {
    "nodes": [
        {"id": "a", "outputs": ["hits"]},
        {"id": "b", "io_map": {"x": "$.a.outputs.hist"}},
        {"id": "c", "io_map": {"x": "$.a.outputs.hitz"}},
    ]
}


async def ignores(editor, name, only=None):
    everywhere = types.Range(types.Position(0, 0), types.Position(999, 0))
    params = types.CodeActionParams(editor.id(name), everywhere, types.CodeActionContext([], only))
    return [each for each in await editor.client.text_document_code_action_async(params) if "Ignore" in each.title]


async def execute(editor, *arguments):
    await editor.client.workspace_execute_command_async(types.ExecuteCommandParams("wirelint.ignore", list(arguments)))


async def test_in_yaml_it_writes_one_comment_for_the_line(editor):
    editor.open("a.yaml", YAML)
    (action,) = await ignores(editor, "a.yaml")
    (edit,) = action.edit.document_changes[0].edits
    assert edit.range == types.Range(types.Position(2, 0), types.Position(2, 0))
    editor.change("a.yaml", YAML.replace("  - {id: b", edit.new_text + "  - {id: b"))
    assert await editor.pushed("a.yaml") == []


async def test_in_json_it_writes_to_the_settings_only_when_run(editor, tmp_path):
    write_files(tmp_path, {"sub/a.json": JSON})
    editor.open("sub/a.json", JSON, "json")
    first, _ = await ignores(editor, "sub/a.json")
    assert not (tmp_path / "wirelint.toml").exists()
    await execute(editor, *first.command.arguments)
    (left,) = await editor.pushed("sub/a.json", lambda diagnostics: len(diagnostics) == 1)
    assert "hitz" in left.message
    assert (tmp_path / "wirelint.toml").exists()
    assert "Checked 1 file: 1 error." in run("check", cwd=tmp_path).stdout


async def test_broken_settings_are_left_alone(editor, tmp_path):
    write_files(tmp_path, {"wirelint.toml": "exclud = []"})
    editor.open("a.json", JSON, "json")
    await execute(editor, *(await ignores(editor, "a.json"))[0].command.arguments)
    assert "Nothing was changed" in (await editor.until(lambda: editor.client.messages))[0].message
    assert (tmp_path / "wirelint.toml").read_text() == "exclud = []"


async def test_it_is_not_offered_where_it_could_not_work(editor):
    editor.open("untitled:1", JSON, "json")
    editor.open("a.yaml", YAML)
    editor.open("b.flow.yaml", "nodes: [")
    assert codes(await editor.pushed("b.flow.yaml")) == ["syntax-error"]
    assert await ignores(editor, "untitled:1") == await ignores(editor, "b.flow.yaml") == []
    assert await ignores(editor, "a.yaml", ["source.fixAll"]) == []


@pytest.mark.parametrize(("name", "rule"), [("a.json", "cycel"), ("a.json", ["cycle"]), ("closed.json", "cycle")])
async def test_a_wrong_call_writes_nothing(editor, tmp_path, name, rule):
    editor.open("a.json", JSON, "json")
    with pytest.raises(JsonRpcException, match="takes the `uri`"):
        await execute(editor, {"uri": editor.uri(name), "rule": rule})
    assert not (tmp_path / "wirelint.toml").exists()
