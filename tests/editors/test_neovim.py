"""The plugin in headless Neovim, the oldest that it supports and the newest, with the real server."""

import subprocess
from contextlib import suppress

import pynvim
import pytest

from editors.tools import TOOLS, counting_server, environment, is_alive, server_program, thinking_planner, tool, until
from scripted_model import MODEL, ScriptedModel, choosing
from scripted_planner import ScriptedPlanner, planning
from support import ROOT

BRIEFING, DIGEST, UNWIRED = "briefing.flow.yaml", "digest.flow.yaml", "unwired.flow.yaml"
# The set-up that the help file gives, and a user who answers prompts as the test says.
INIT = """
vim.opt.runtimepath:append(...)
vim.cmd.runtime('plugin/wirelint.lua')
vim.lsp.enable('wirelint')
_G.notices, _G.choices = {}, {}
vim.notify = function(message) table.insert(notices, message) end
vim.ui.open = function(path) _G.opened = path return {} end
vim.ui.select = function(items, options, on_choice)
  local wanted = table.remove(choices, 1)
  for index, item in ipairs(items) do
    if (options.format_item or tostring)(item):find(wanted, 1, true) then return on_choice(item, index) end
  end
  vim.notify('not offered: ' .. wanted)
end
"""


class Neovim:
    def __init__(self, session):
        self.session = session
        self.lua = session.exec_lua
        self.command = session.command

    @property
    def text(self):
        return "\n".join(self.session.current.buffer) + "\n"

    def notices(self):
        return "\n".join(self.lua("return notices"))

    def until(self, condition):
        return until(condition, lambda: f"{self.notices()}\n{self.session.command_output('messages')}\n{self.text}")

    def dialect(self):
        return self.lua("return vim.b.wirelint_dialect")

    def open_workflow(self, name):
        self.command(f"edit {name}")
        self.until(self.dialect)

    def rules(self):
        return sorted(self.lua("return vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(0))"))

    def clients(self):
        return self.lua("return vim.tbl_map(function(each) return each.id end, vim.lsp.get_clients())")

    def go_to(self, snippet):
        """Puts the cursor on the last character of the first `snippet`."""
        before = self.text.partition(snippet)[0] + snippet
        self.session.current.window.cursor = before.count("\n") + 1, len(before.rpartition("\n")[2].encode()) - 1

    def choose(self, *labels):
        self.lua("_G.choices = ...", labels)

    def configure(self, **settings):
        self.lua("vim.lsp.config('wirelint', ...)", settings)

    def health(self):
        self.command("checkhealth wirelint")
        return self.until(lambda: "odel" in self.text and self.text)


@pytest.fixture(params=["nvim-0.11", "nvim"])
def nvim(request, project, tmp_path):
    variables = [f"{name}={value}" for name, value in environment(tmp_path, server_program().parent).items()]
    program = str(tool(TOOLS / request.param / "bin/nvim"))
    session = pynvim.attach("child", argv=["env", "-i", *variables, program, "--clean", "--embed", "--headless", "-n"])
    session.chdir(str(project))
    session.exec_lua(INIT, str(ROOT / "editors/neovim"))
    yield Neovim(session)
    with suppress(EOFError):
        session.quit()
    session.close()


def test_a_quick_fix_clears_its_diagnostic(nvim):
    nvim.open_workflow(BRIEFING)
    nvim.until(lambda: "unresolved-reference" in nvim.rules())
    before = nvim.text
    nvim.go_to("hits[0].tit")
    nvim.choose("title")
    nvim.session.input("gra")
    nvim.until(lambda: nvim.rules() == ["orphaned-node", "output-collision", "type-mismatch"])
    assert nvim.text == before.replace("titel", "title")


def test_it_completes_a_path_after_an_emoji(nvim):
    nvim.open_workflow(UNWIRED)
    before = nvim.text
    nvim.go_to("${inputs.topic}")
    nvim.session.input("a for ${inputs.rec<C-x><C-o>")
    nvim.until(lambda: "for ${inputs.recipient" in nvim.text)
    nvim.session.input("}<Esc>")
    nvim.until(lambda: nvim.text == before.replace("topic}", "topic} for ${inputs.recipient}"))


def test_it_renames_a_node_everywhere(nvim):
    nvim.open_workflow(DIGEST)
    before = nvim.text
    nvim.go_to("id: ea")
    nvim.lua("vim.ui.input = function(options, on_confirm) on_confirm(options.default .. '_hit') end")
    nvim.session.input("grn")
    nvim.until(lambda: nvim.text == before.replace(": each", ": each_hit").replace("${each", "${each_hit"))


def test_it_applies_a_suggestion(nvim):
    with ScriptedModel(choosing("poet")) as model:
        nvim.configure(init_options={"model": MODEL, "apiBase": model.api_base})
        nvim.open_workflow(UNWIRED)
        nvim.until(nvim.rules)
        nvim.go_to("id: ma")
        nvim.choose("Suggest a mapping")
        nvim.session.input("gra")
        nvim.until(lambda: "$.poet.outputs.text" in nvim.text and not nvim.rules())
    assert len(model.requests) == 1


def test_a_description_becomes_a_new_workflow_and_overwrites_nothing(nvim, project):
    (project / "workflow.flow.yaml").write_text("mine")
    with ScriptedPlanner(planning("web-search")) as model:
        nvim.configure(init_options={"model": MODEL, "apiBase": model.api_base})
        nvim.choose("flow")
        nvim.command('Wirelint new look for "sea ice" | 100% of it')
        nvim.until(nvim.dialect)
    assert "type: web-search" in nvim.text
    assert "100% of it" in str(model.requests[0])
    assert nvim.session.current.buffer.name == str(project / "workflow-2.flow.yaml")
    assert [path.read_text() for path in project.glob("workflow*")] == ["mine"]
    assert len(nvim.clients()) == 1


def start_planning(nvim, model):
    nvim.configure(init_options={"model": MODEL, "apiBase": model.api_base})
    nvim.open_workflow(DIGEST)
    nvim.choose("flow")
    nvim.command("Wirelint new look for news")
    nvim.until(lambda: model.requests)


def test_a_new_workflow_takes_no_keys_from_someone_who_is_typing(nvim):
    with thinking_planner() as (model, may_answer):
        start_planning(nvim, model)
        nvim.session.input("Imy no")
        nvim.until(lambda: nvim.text.startswith("my no"))
        may_answer.set()
        nvim.until(lambda: len(nvim.session.windows) == 2)
    nvim.session.input("te<Esc>")
    nvim.until(lambda: nvim.session.api.get_mode()["mode"] == "n")
    assert nvim.text.startswith("my note")


def test_a_restart_while_planning_says_to_ask_again(nvim):
    with thinking_planner() as (model, _):
        start_planning(nvim, model)
        nvim.command("Wirelint restart")
        nvim.until(lambda: "ask again" in nvim.notices())


def test_fix_applies_the_safe_fixes(nvim, project):
    (project / "old.flow.yaml").write_text("nodes:\n  - step_id: a\n  - step_id: b\n")
    nvim.open_workflow("old.flow.yaml")
    nvim.command("Wirelint fix")
    nvim.until(lambda: nvim.text == "nodes:\n  - id: a\n  - id: b\n")


def test_a_buffer_knows_its_dialect_and_other_files_are_left_alone(nvim):
    nvim.command("edit compose.yaml")
    nvim.open_workflow(DIGEST)
    assert nvim.dialect() == "flow"
    nvim.command("edit compose.yaml")
    assert (nvim.dialect(), nvim.rules()) == (None, [])
    nvim.command("Wirelint graph")
    nvim.until(lambda: "holds no workflow" in nvim.notices())


def test_the_graph_shows_unsaved_text_as_a_page_and_as_mermaid(nvim, project):
    nvim.open_workflow(BRIEFING)
    nvim.command("%s/id: translate/id: reword/")
    nvim.command("Wirelint graph")
    with open(nvim.until(lambda: nvim.lua("return opened")), encoding="utf-8") as page:
        assert ">reword</text>" in page.read()
    nvim.command("Wirelint graph my graph.html")
    nvim.until((project / "my graph.html").exists)
    nvim.command(f"Wirelint graph {BRIEFING}")
    assert "must end in .html" in nvim.notices()
    nvim.command("Wirelint mermaid")
    nvim.until(lambda: nvim.text.startswith("flowchart TD") and "reword" in nvim.text)


def test_a_restart_leaves_one_new_server_on_every_buffer(nvim):
    nvim.open_workflow(DIGEST)
    nvim.open_workflow(BRIEFING)
    (old,) = nvim.clients()
    nvim.command("Wirelint restart")
    (new,) = nvim.clients()
    assert new != old
    assert nvim.lua("return vim.tbl_count(vim.lsp.get_client_by_id(...).attached_buffers)", new) == 2
    nvim.until(lambda: len(nvim.rules()) == 4)


def test_a_restart_replaces_a_server_that_never_answered(nvim, tmp_path):
    program, processes = counting_server(tmp_path, silent_start=1)
    nvim.configure(cmd=[program])
    nvim.command(f"edit {DIGEST}")
    (silent,) = nvim.until(processes)
    nvim.command("Wirelint restart")
    nvim.until(lambda: nvim.dialect() and not is_alive(silent))


def test_health_names_the_server_the_dialect_and_the_model(nvim):
    nvim.configure(init_options={"model": "openai/mine"})
    nvim.open_workflow(DIGEST)
    report = nvim.health()
    version = subprocess.check_output([server_program(), "--version"], text=True).strip()
    assert all(part in report for part in (version, f"{DIGEST}: flow", "openai/mine"))
    assert "ERROR" not in report
    assert "WARNING" not in report


def test_without_a_server_it_says_how_to_install_one(nvim, tmp_path):
    nvim.configure(cmd=[str(tmp_path / "absent")])
    nvim.command(f"edit {DIGEST}")
    nvim.command("Wirelint graph")
    assert "pipx install" in nvim.notices()
    assert "pipx install" in nvim.health()


def test_every_subcommand_completes_and_has_help(nvim, tmp_path):
    names = nvim.session.funcs.getcompletion("Wirelint ", "cmdline")
    assert names == ["fix", "graph", "mermaid", "new", "restart"]
    (tmp_path / "doc").mkdir()
    (tmp_path / "doc/wirelint.txt").write_bytes((ROOT / "editors/neovim/doc/wirelint.txt").read_bytes())
    nvim.lua("vim.cmd.helptags(... .. '/doc') vim.opt.runtimepath:append(...)", str(tmp_path))
    assert sorted(nvim.session.funcs.getcompletion(":Wirelint-", "help")) == [f":Wirelint-{name}" for name in names]
