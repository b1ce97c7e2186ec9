"""Diagnostics, through the real server process."""

import json
import sys

import pytest
from lsprotocol import types

from editor import capabilities, codes, start_editor
from support import EXAMPLES, run, write_files

FAULTY = """
    nodes:
      - {id: search, outputs: [hits]}
      - {id: report, io_map: {found: $.search.outputs.hist}}
    """
CLEAN = FAULTY.replace("hist", "hits")
TYPED = "nodes: [{id: a, type: fetch}, {id: b, io_map: {x: $.a.outputs.body}}]"


def catalog(output):
    return {"nodes": {"fetch": {"outputs": [output]}}}


def span(diagnostic):
    start, end = diagnostic.range.start, diagnostic.range.end
    return start.line, start.character, end.line, end.character


@pytest.mark.parametrize("profile", ["visual-studio-code", "neovim", "emacs"])
async def test_a_fault_appears_and_clears_as_it_is_typed(tmp_path, profile):
    async with start_editor(tmp_path, capabilities(profile)) as editor:
        editor.open("a.yaml", FAULTY)
        (found,) = await editor.pushed("a.yaml")
        assert (found.code, found.source, span(found)) == ("unresolved-reference", "wirelint", (2, 50, 2, 54))
        assert found.message.endswith("did you mean `hits`?")
        editor.change("a.yaml", CLEAN)
        assert await editor.pushed("a.yaml") == []


async def test_related_places_and_tags_are_sent(editor):
    path = EXAMPLES / "faulty/briefing.flow.yaml"
    editor.open(path.as_uri(), path.read_text())
    collision, _, orphan, _ = await editor.pushed(path.as_uri())
    (related,) = collision.related_information
    assert (related.location.uri, related.location.range.start.line) == (path.as_uri(), 6)
    assert list(orphan.tags) == [types.DiagnosticTag.Unnecessary]


async def test_the_server_and_the_command_agree_on_every_example(editor):
    listed = json.loads(run("check", EXAMPLES, "--output-format", "json").stdout)
    assert listed
    for path in sorted(EXAMPLES.rglob("*.*")):
        editor.open(path.as_uri(), path.read_text(encoding="utf-8"), path.suffix[1:])
        shown = [(each.code, each.message, *span(each)) for each in await editor.pushed(path.as_uri())]
        assert shown == [
            (each["rule"], each["message"], *(number - 1 for end in ("start", "end") for number in each[end].values()))
            for each in listed
            if each["path"] == str(path)
        ]


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 61), ("utf-16", 58), ("utf-32", 57)])
async def test_columns_count_in_the_unit_of_the_client(tmp_path, encoding, column):
    async with start_editor(tmp_path, capabilities(encoding=encoding)) as editor:
        editor.open("a.yaml", FAULTY.replace("report,", "é🚀,name: abcd,"))
        (found,) = await editor.pushed("a.yaml")
        assert editor.capabilities.position_encoding == encoding
        assert span(found) == (2, column, 2, column + 4)


@pytest.mark.parametrize("character", ["\u2028", "\u2029", "\x85"])
async def test_only_real_line_breaks_end_a_line(editor, character):
    editor.open("a.yaml", "")
    editor.change("a.yaml", FAULTY.replace("search,", f'search, name: "a{character}b",'))
    assert editor.capabilities.text_document_sync.change == types.TextDocumentSyncKind.Full
    assert [span(each) for each in await editor.pushed("a.yaml")] == [(2, 50, 2, 54)]


async def test_windows_line_ends_and_a_byte_order_mark_move_nothing(editor):
    editor.open("a.yaml", "")
    editor.change("a.yaml", "\ufeff" + FAULTY.lstrip("\n").replace("\n", "\r\n").replace("    nodes", "nodes"))
    assert [span(each) for each in await editor.pushed("a.yaml")] == [(2, 54, 2, 58)]


async def test_each_document_of_a_file_is_checked_at_its_own_lines(editor):
    editor.open("a.yaml", f"{CLEAN}---{FAULTY}")
    assert [span(each)[0] for each in await editor.pushed("a.yaml")] == [6]


async def test_half_typed_text_keeps_its_dialect(editor):
    editor.open("a.json", {"nodes": [{"id": "a", "outputs": []}]}, "json")
    assert await editor.pushed("a.json") == []
    editor.change("a.json", '{"nod')
    assert codes(await editor.pushed("a.json")) == ["syntax-error"]


async def test_closing_clears(editor):
    editor.open("a.yaml", FAULTY)
    assert await editor.pushed("a.yaml")
    editor.close("a.yaml")
    assert await editor.pushed("a.yaml", lambda found: not found) == []


async def test_deleting_clears_a_file_that_stays_open(editor):
    write_files(editor.folder, {"a.yaml": FAULTY})
    editor.open("a.yaml", FAULTY)
    assert await editor.pushed("a.yaml")
    (editor.folder / "a.yaml").unlink()
    event = types.FileEvent(editor.uri("a.yaml"), types.FileChangeType.Deleted)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    assert await editor.pushed("a.yaml", lambda found: not found) == []


async def test_a_file_that_stops_being_a_workflow_is_cleared(editor):
    editor.open("a.yaml", FAULTY)
    assert await editor.pushed("a.yaml")
    editor.change("a.yaml", "services: {web: {image: nginx}}")
    assert await editor.pushed("a.yaml") == []


async def test_other_tools_files_are_left_alone_even_when_broken(editor):
    others = {
        "package.json": '{"name": "x", "scripts": {"test": "jest",}',
        "compose.yaml": "services:\n  web: [\n",
        "ci.yml": "on: push\njobs:\n  a:\n    steps:\n      - {id: x, run: 'echo ${{ steps.y.outputs.z }}}\n",
        "twice.json": '{"a": 1, "a": 2}',
    }
    for name, text in others.items():
        editor.open(name, text, name.rpartition(".")[2])
        assert await editor.pushed(name) == []


async def test_a_stray_print_does_not_reach_the_protocol(tmp_path):
    noisy = (
        "import os, wirelint.engine as engine\n"
        "analyse = engine.analyse\n"
        "engine.analyse = lambda workflow: (print('noise', flush=True), os.write(1, b'more'), analyse(workflow))[2]\n"
        "from wirelint_server.main import main\n"
        "main()"
    )
    async with start_editor(tmp_path, command=[sys.executable, "-c", noisy]) as editor:
        editor.open("a.yaml", FAULTY)
        assert codes(await editor.pushed("a.yaml")) == ["unresolved-reference"]


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file:///c%3A/Flows/my%20flow.yaml", "git:/a.yaml?ref=HEAD"])
async def test_any_uri_is_answered_in_the_spelling_of_the_client(editor, uri):
    editor.open(uri, FAULTY)
    assert codes(await editor.pushed(uri)) == ["unresolved-reference"]


async def test_two_spellings_of_a_windows_path_are_one_document(editor):
    editor.open("file:///c%3A/a.yaml", FAULTY)
    assert codes(await editor.pulled("file:///C:/a.yaml")) == ["unresolved-reference"]


async def test_a_burst_of_edits_publishes_only_current_results(editor):
    long = "nodes:\n" + "".join(f"  - {{id: n{number}, outputs: [k{number}]}}\n" for number in range(1000))
    editor.open("a.yaml", long)
    for number in range(30):
        editor.change("a.yaml", f"{long}  - {{id: last, io_map: {{x: $.missing{number}.outputs.x}}}}")
    await editor.pushed("a.yaml")
    assert len(editor.published) < 30
    for each in editor.published:
        assert each.version == 1 or f"`missing{each.version - 2}`" in each.diagnostics[0].message


async def test_a_client_that_pulls_is_not_pushed_to_and_is_told_when_to_pull_again(tmp_path):
    # Of another size than the second, since both may get the same time.
    write_files(tmp_path, {"wirelint.catalog.json": catalog("content")})
    async with start_editor(tmp_path, capabilities(pulls=True)) as editor:
        editor.open("a.yaml", TYPED)
        assert codes(await editor.pulled("a.yaml")) == ["unresolved-reference"]
        write_files(tmp_path, {"wirelint.catalog.json": catalog("body")})
        await editor.until(lambda: editor.client.diagnostic_refresh_count)
        assert await editor.pulled("a.yaml") == []
        assert editor.published == []


async def test_findings_follow_the_catalog_and_the_settings(editor):
    editor.open("a.yaml", TYPED)
    assert await editor.pushed("a.yaml") == []
    write_files(editor.folder, {"wirelint.catalog.json": catalog("text")})
    assert codes(await editor.pushed("a.yaml", bool)) == ["unresolved-reference"]
    write_files(editor.folder, {"wirelint.toml": 'rules = {unresolved-reference = "off"}'})
    assert await editor.pushed("a.yaml", lambda found: not found) == []


async def test_a_broken_catalog_is_shown_with_its_line(editor):
    write_files(editor.folder, {"wirelint.catalog.yaml": "nodes:\n  fetch:\n    outputs: 3\n"})
    editor.open("a.yaml", TYPED)
    (found,) = await editor.pushed("a.yaml")
    assert "wirelint.catalog.yaml:3:14" in found.message
    assert found.related_information[0].location.uri == editor.uri("wirelint.catalog.yaml")
