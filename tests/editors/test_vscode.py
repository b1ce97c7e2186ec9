"""The packaged extension in VS Code, with the real server."""

import json
import os
import shutil
import signal
import zipfile
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from editors.tools import counting_server, is_alive, server_program, thinking_planner, tool, until
from editors.workbench import SETTINGS, Workbench, install, serve
from scripted_model import MODEL, ScriptedModel, choosing
from scripted_planner import ScriptedPlanner, planning
from support import ROOT, write_files

BRIEFING, DIGEST, UNWIRED = "briefing.flow.yaml", "digest.flow.yaml", "unwired.flow.yaml"


@pytest.fixture(scope="module")
def extensions(tmp_path_factory):
    home = tmp_path_factory.mktemp("installed")
    install(tool(ROOT / "editors/vscode/dist/wirelint.vsix"), home, home / "extensions")
    return home / "extensions"


@pytest.fixture
def launch(page, project, tmp_path, extensions):
    """Opens the project. The server is on PATH unless `path` says otherwise."""
    with ExitStack() as stack:

        def start(settings=None, *, path=None, is_trusted=True, extensions=extensions, look=None):
            code = Workbench(page, tmp_path / "home", project)
            write_files(code.home, {"User/settings.json": SETTINGS | (look or {})})
            code.configure(settings or {})
            path = [server_program().parent] if path is None else path
            address = stack.enter_context(serve(code.home, extensions, path=path, is_trusted=is_trusted))
            page.goto(f"{address}/?folder={project}")
            return code

        yield start
        page.screenshot(path=tmp_path / "last.png")


def marking_server(folder):
    """A server that leaves a file behind when it is run, with the key that it was given."""
    write_files(
        folder, {"wirelint-lsp": f'#!/bin/sh\necho "$ANTHROPIC_API_KEY" > "$0.ran"\nexec "{server_program()}" "$@"\n'}
    )
    (folder / "wirelint-lsp").chmod(0o755)
    return folder / "wirelint-lsp", folder / "wirelint-lsp.ran"


def with_extension(extensions, folder, identifier, script, **manifest):
    """A copy of `extensions` that also holds one made of `script`."""
    publisher, name = identifier.split(".")
    manifest |= {"publisher": publisher, "name": name, "version": "1.0.0", "engines": {"vscode": "^1.93.0"}}
    with zipfile.ZipFile(folder / "other.vsix", "w") as package:
        package.writestr("extension/package.json", json.dumps({**manifest, "main": "main.js", "activationEvents": []}))
        package.writestr("extension/main.js", script)
    both = shutil.copytree(extensions, folder / "extensions")
    install(folder / "other.vsix", folder, both)
    return both


def test_a_quick_fix_clears_its_squiggle(launch, project):
    code, before = launch(), (project / BRIEFING).read_text()
    code.open(BRIEFING)
    expect(code.squiggles).to_have_count(4)
    code.go_to(BRIEFING, "hits[0].tit")
    code.choose_action("title")
    expect(code.squiggles).to_have_count(3)
    assert code.save(BRIEFING) == before.replace("titel", "title")


def test_it_completes_a_path_as_it_is_typed(launch, project):
    code, before = launch(), (project / BRIEFING).read_text()
    code.open_workflow(BRIEFING)
    code.go_to(BRIEFING, "subject: $.news.outputs.hits")
    code.keys.type("[0].")
    offered = code.page.locator(".suggest-widget .monaco-list-row .label-name")
    expect(offered).to_have_count(3)
    assert sorted(offered.all_inner_texts()) == ["snippet", "title", "url"]
    offered.filter(has_text="title").click()
    assert code.save(BRIEFING) == before.replace("outputs.hits", "outputs.hits[0].title")


def test_it_renames_a_node_everywhere(launch, project):
    code, before = launch(), (project / DIGEST).read_text()
    code.open_workflow(DIGEST)
    code.go_to(DIGEST, "id: ea")
    code.keys.press("F2")
    expect(code.page.locator("input.rename-input")).to_be_focused()
    code.keys.type("per_hit\n")
    assert code.save(DIGEST) == before.replace(": each", ": per_hit").replace("${each", "${per_hit")


def test_a_doubtful_suggestion_is_applied_once_it_is_accepted(launch):
    with ScriptedModel(choosing("poet", confidence=0.6)) as model:
        code = launch({"wirelint.model": MODEL, "wirelint.apiBase": model.api_base})
        code.open(UNWIRED)
        expect(code.squiggles).to_have_count(1)
        code.go_to(UNWIRED, "id: ma")
        assert not model.requests
        code.choose_action("Suggest a mapping")
        code.notices.get_by_role("button", name="Apply").click()
        expect(code.squiggles).to_have_count(0)
    assert "$.poet.outputs.text" in code.save(UNWIRED)


def test_a_description_becomes_a_new_workflow(launch):
    with ScriptedPlanner(planning("web-search")) as model:
        code = launch({"wirelint.model": MODEL, "wirelint.apiBase": model.api_base})
        code.open("compose.yaml")
        code.run("wirelint: New workflow from a description")
        code.answer("What should it do?", "look for news of sea ice")
        code.pick("An AKD research workflow")
        expect(code.status).to_contain_text("wirelint: akd")
    expect(code.text).to_contain_text("web-search")
    assert "look for news of sea ice" in json.dumps(model.requests[0])


def test_without_a_model_a_new_workflow_fails_with_the_reason_and_keeps_the_description(launch):
    code = launch()
    code.open_workflow(DIGEST)
    code.run("wirelint: New workflow from a description")
    code.answer("What should it do?", "look for news")
    code.pick("Nodes and edges")
    expect(code.notices).to_contain_text("WIRELINT_MODEL")
    code.run("wirelint: New workflow from a description")
    expect(code.box).to_have_value("look for news")


def test_the_status_item_names_the_dialect_of_workflows_only(launch):
    code = launch()
    code.open_workflow(DIGEST)
    code.open("compose.yaml")
    expect(code.status).not_to_contain_text("wirelint")


def test_the_graph_follows_edits_and_jumps_to_a_clicked_node(launch):
    code = launch()
    code.open_workflow(BRIEFING)
    code.run("wirelint: Show graph")
    expect(code.graph.locator(".node.error .name")).to_have_text(["traffic", "write", "translate", "send"])
    code.graph.get_by_role("button", name="news").click()
    expect(code.status).to_contain_text("Ln 15, Col 9")
    code.go_to(BRIEFING, "- id: translate")
    code.keys.type("_it")
    expect(code.graph.locator(".node.error .name")).to_have_text(["traffic", "write", "translate_it", "send"])
    code.keys.press("Control+a")
    code.keys.press("Delete")
    expect(code.page.get_by_role("tab", name="Graph (outdated)")).to_be_visible()
    expect(code.graph.locator(".node")).to_have_count(6)
    code.open(DIGEST)
    expect(code.graph.get_by_role("button", name="summarise")).to_be_visible()


def test_the_graph_is_copied_as_mermaid(launch):
    code = launch()
    code.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    code.open_workflow(DIGEST)
    code.run("wirelint: Copy graph as Mermaid")
    expect(code.status).to_contain_text("Copied")
    assert '["summarise<br>llm"]' in code.page.evaluate("navigator.clipboard.readText()")


def test_it_restarts_and_shows_its_log(launch):
    code = launch()
    code.open(BRIEFING)
    expect(code.squiggles).to_have_count(4)
    code.run("wirelint: Restart server")
    until(lambda: code.log().count("Starting") == 2, code.log)
    expect(code.squiggles).to_have_count(4)
    code.run("wirelint: Show log")
    expect(code.page.locator(".panel .view-lines")).to_contain_text("Starting")
    assert code.errors() == []


def test_a_restart_fails_no_request_that_arrives_with_it(launch, extensions, tmp_path):
    """While the extension host is kept busy, the editor's hover request and its restart command queue up together."""
    script = """const {commands, window, Position} = require("vscode");
    exports.activate = () => commands.registerCommand("test.race", async () => {
        for (let round = 0; round < 3; round++) {
            const {uri} = window.activeTextEditor.document;
            const both = [
                commands.executeCommand("_executeHoverProvider", uri, {lineNumber: 1, column: 1}),
                commands.executeCommand("runCommands", {commands: ["wirelint.restart"]}),
            ];
            await new Promise((resolve) => setTimeout(resolve));
            for (const end = Date.now() + 500; Date.now() < end; );
            await Promise.all(both);
        }
        await Promise.all([1, 2].map(() => commands.executeCommand("wirelint.restart")));
        window.setStatusBarMessage("Raced");
    })"""
    contributes = {"commands": [{"command": "test.race", "title": "Race the restart"}]}
    code = launch(extensions=with_extension(extensions, tmp_path, "test.race", script, contributes=contributes))
    code.open_workflow(BRIEFING)
    code.run("Race the restart")
    expect(code.status).to_contain_text("Raced")
    expect(code.squiggles).to_have_count(4)
    until(lambda: code.log().count("The server is ready") == 5, code.log)  # Two restarts at once are one.
    assert code.errors() == []


def test_a_restart_replaces_a_server_that_never_answered(launch, tmp_path):
    program, processes = counting_server(tmp_path, silent_start=1)
    code = launch({"wirelint.serverPath": program})
    code.open(BRIEFING)
    (silent,) = until(processes)
    code.run("wirelint: Restart server")
    expect(code.squiggles).to_have_count(4)
    until(lambda: not is_alive(silent))
    assert code.errors() == []


def test_a_restart_during_the_recovery_from_a_crash_leaves_one_server(launch, tmp_path):
    program, processes = counting_server(tmp_path, silent_start=2)
    code = launch({"wirelint.serverPath": program})
    code.open_workflow(BRIEFING)
    os.kill(processes()[0], signal.SIGKILL)
    until(lambda: len(processes()) == 2, code.log)
    expect(code.squiggles).to_have_count(0)
    code.run("wirelint: Restart server")
    expect(code.squiggles).to_have_count(4)
    until(lambda: list(map(is_alive, processes())) == [False, False, True], code.log)
    until(lambda: code.log().count("Starting /") == 3, code.log)  # Each start was ours, and so took its turn.


def test_a_crash_that_first_shows_as_a_failed_write_is_recovered_from(launch, tmp_path):
    """The wrapper keeps the first server's output open after its death."""
    inner, processes = counting_server(tmp_path)
    program, mark = tmp_path / "wrapper", tmp_path / "wrapper.deaf"
    program.write_text(f'#!/bin/sh\n"{inner}"\nexec <&-\ntouch "{mark}"\nexec sleep 600\n')
    program.chmod(0o755)
    code = launch({"wirelint.serverPath": str(program)})
    code.open_workflow(DIGEST)
    os.kill(processes()[0], signal.SIGKILL)
    until(mark.exists)
    code.open(BRIEFING)
    expect(code.squiggles).to_have_count(4)


def test_a_server_that_keeps_crashing_is_given_up_until_the_next_restart(launch, tmp_path):
    program, processes = counting_server(tmp_path)
    code = launch({"wirelint.serverPath": program})
    code.open(BRIEFING)
    for starts in range(1, 6):
        until(lambda starts=starts: code.log().count("The server is ready") == starts, code.log)
        os.kill(processes()[-1], signal.SIGKILL)
    until(lambda: "crashed 5 times" in code.log(), code.log)
    expect(code.status).to_contain_text("wirelint: not running")
    code.run("wirelint: Restart server")
    expect(code.squiggles).to_have_count(4)
    assert len(processes()) == 6


def test_a_restart_while_planning_says_to_ask_again(launch):
    with thinking_planner() as (model, _):
        code = launch({"wirelint.model": MODEL, "wirelint.apiBase": model.api_base})
        code.open_workflow(DIGEST)
        code.run("wirelint: New workflow from a description")
        code.answer("What should it do?", "look for news")
        code.pick("Nodes and edges")
        until(lambda: model.requests, code.log)
        code.run("wirelint: Restart server")
        expect(code.notices).to_contain_text("restarted before it answered. Ask again.")


def test_without_a_server_it_says_how_to_install_one_and_takes_a_path(launch):
    code = launch(path=[])
    code.open(DIGEST)
    expect(code.notices).to_contain_text("pipx install")
    expect(code.status).to_contain_text("wirelint: not running")
    code.configure({"wirelint.serverPath": str(server_program())})
    expect(code.status).to_contain_text("wirelint: flow")


def test_it_finds_the_server_in_the_selected_python_environment(launch, extensions, tmp_path):
    """Microsoft's Python extension is not ours to install, so one with its id gives the answers."""
    program, mark = marking_server(tmp_path / "environment/bin")
    script = """exports.activate = () => ({environments: {
        onDidChangeActiveEnvironmentPath: () => ({dispose() {}}),
        getActiveEnvironmentPath: () => ({path: INTERPRETER}),
        resolveEnvironment: async ({path}) => ({executable: {uri: {fsPath: path}}}),
    }})""".replace("INTERPRETER", json.dumps(str(program.with_name("python"))))
    launch(path=[], extensions=with_extension(extensions, tmp_path, "ms-python.python", script)).open_workflow(DIGEST)
    assert mark.exists()


def test_a_repository_cannot_choose_the_server(launch, project):
    program, mark = marking_server(project / "bin")
    write_files(project, {".vscode/settings.json": {"wirelint.serverPath": str(program)}})
    launch().open_workflow(DIGEST)
    assert not mark.exists()


def test_an_untrusted_workspace_uses_a_server_from_outside_itself(launch, project):
    program, mark = marking_server(project / "bin")
    launch(path=[program.parent, server_program().parent], is_trusted=False).open_workflow(DIGEST)
    assert not mark.exists()


def test_a_server_inside_the_workspace_waits_for_trust(launch, project, tmp_path):
    program, mark = marking_server(project / "bin")
    (link := tmp_path / "link").symlink_to(program.parent)
    code = launch({"wirelint.serverPath": str(link / program.name)}, is_trusted=False)
    code.open(DIGEST)
    expect(code.notices).to_contain_text("once you trust the workspace")
    assert not mark.exists()
    code.status.get_by_role("button", name="Restricted Mode").click()
    code.page.get_by_role("button", name="Trust", exact=True).click()
    until(mark.exists, code.log)


def test_a_stored_key_reaches_the_server_until_it_is_forgotten(launch, tmp_path):
    program, mark = marking_server(tmp_path / "bin")
    code = launch({"wirelint.serverPath": str(program), "wirelint.model": "anthropic/some-model"})
    code.open_workflow(DIGEST)
    code.run("wirelint: Set API key")
    expect(code.box).to_have_value("ANTHROPIC_API_KEY")
    code.box.press("Enter")
    code.answer("The value of ANTHROPIC_API_KEY", "made-up-key")
    until(lambda: mark.read_text() == "made-up-key\n")
    assert "made-up-key" not in code.log() + (code.home / "Machine/settings.json").read_text()
    code.run("wirelint: Forget API keys")
    until(lambda: mark.read_text() == "\n")
