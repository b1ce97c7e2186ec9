"""VS Code, as code-server in a browser, worked by keyboard and mouse."""

import json
import os
import re
import shlex
import signal
import subprocess
from contextlib import contextmanager

from playwright.sync_api import TimeoutError as BrowserTimeoutError
from playwright.sync_api import expect

from editors.tools import TOOLS, environment, tool, until
from support import write_files

SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "files.autoSave": "off",
    "json.schemaDownload.enable": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.enableExperiments": False,
    "workbench.quickOpen.closeOnFocusLost": False,  # An editor that is still opening takes the focus.
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
# How long one try at a step may take, in milliseconds.
TRY = 4000
# What the client logs when a busy machine is slow to end a server.
SLOW_STOP = re.compile("Stopping server timed out|exited with signal SIG(KILL|TERM)")


def code_server(home, extensions):
    """Its own Node, whichever is on PATH."""
    prefix = tool(TOOLS / "code-server")
    program = [prefix / "bin/node", prefix / "share/code-server/out/node/entry.js"]
    return [*program, "--user-data-dir", home, "--extensions-dir", extensions]


def install(vsix, home, extensions):
    command = [*code_server(home, extensions), "--install-extension", vsix]
    subprocess.run(command, env=environment(home) | {"EXTENSIONS_GALLERY": "{}"}, check=True)


@contextmanager
def serve(home, extensions, *, path, is_trusted):
    """Yields the address. `path` lists the folders that come first on its PATH."""
    flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"]
    flags += ["--disable-proxy", *(["--disable-workspace-trust"] if is_trusted else [])]
    variables = environment(home, *path) | {"EXTENSIONS_GALLERY": "{}"}
    # VS Code takes its PATH from a login shell.
    (home / ".profile").write_text(f"export PATH={shlex.quote(variables['PATH'])}\n")
    log = home / "code-server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*code_server(home, extensions), *flags],
            env=variables,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield until(lambda: re.search(r"listening on (http://127\.0\.0\.1:\d+)", log.read_text()), log.read_text)[1]
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Workbench:
    def __init__(self, page, home, project):
        self.page = page
        self.keys = page.keyboard
        self.home = home
        self.project = project
        self.status = page.locator(".statusbar")
        self.squiggles = page.locator(".squiggly-error")
        self.notices = page.locator(".notifications-toasts")
        self.text = page.locator(".editor-instance .view-lines").first
        self.box = page.locator(".quick-input-box input")
        self.graph = page.frame_locator("iframe.webview").frame_locator("#active-frame")

    def configure(self, settings):
        """Machine-scoped settings have a file of their own in a remote window."""
        write_files(self.home, {"Machine/settings.json": json.dumps(settings)})

    def retry(self, step):
        """The workbench drops a key or a click that comes before it is ready, and gives no sign of when it is."""
        failures = []

        def succeeds():
            try:
                step()
            except BrowserTimeoutError as failure:
                failures.append(failure)
                if self.box.is_visible():
                    self.box.focus()
                self.keys.press("Escape")
                return False
            return True

        until(succeeds, lambda: failures[-1])

    def focused_editor(self, name):
        return self.page.locator(f'.editor-instance .monaco-editor[data-uri$="/{name}"]:focus-within')

    def open(self, name):
        item = self.page.get_by_role("treeitem", name=name)
        item.wait_for()

        def step():
            item.dblclick(timeout=TRY)
            self.focused_editor(name).wait_for(timeout=TRY)

        self.retry(step)

    def open_workflow(self, name):
        self.open(name)
        expect(self.status).to_contain_text("wirelint: flow")

    def row(self, label):
        return self.page.locator(".quick-input-list .monaco-list-row", has_text=label).first

    def search(self, key, text, label):
        """A list holds what there was when it opened, so it is opened again until it has the row."""

        def step():
            self.keys.press(key)
            self.box.fill(text, timeout=TRY)
            self.row(label).wait_for(timeout=TRY)

        self.retry(step)
        self.pick(label)

    def run(self, title):
        self.search("F1", f">{title}", title)

    def pick(self, label):
        self.row(label).click()

    def answer(self, prompt, text):
        expect(self.page.locator(".quick-input-widget")).to_contain_text(prompt)
        self.box.fill(text)
        self.box.press("Enter")

    def go_to(self, name, snippet):
        """Puts the cursor just after the first `snippet` in the saved file."""
        before = (self.project / name).read_text().partition(snippet)[0] + snippet
        line, column = before.count("\n") + 1, len(before.rpartition("\n")[2].encode("utf-16-le")) // 2 + 1
        self.search("Control+g", f":{line}:{column}", f"line {line}")
        expect(self.status).to_contain_text(f"Ln {line}, Col")
        expect(self.focused_editor(name)).to_be_visible()

    def choose_action(self, title):
        # The editor's own look for actions, after the cursor moves, would cancel ours.
        expect(self.page.locator(".lightBulbWidget:visible, [class*=gutter-lightbulb]").first).to_be_visible()
        row = self.page.locator(".action-widget .monaco-list-row", has_text=title).first

        def step():  # A later look can still cancel it, and then no menu opens.
            self.keys.press("Control+.")
            row.wait_for(timeout=TRY)

        self.retry(step)
        row.hover(force=True)  # The menu ignores the mouse until it has moved.
        row.click()

    def save(self, name):
        expect(self.page.locator(".tab.dirty")).to_have_count(1)
        self.keys.press("Control+s")
        expect(self.page.locator(".tab.dirty")).to_have_count(0)
        return (self.project / name).read_text()

    def log(self):
        return "".join(path.read_text() for path in self.home.glob("logs/**/wirelint.log"))

    def errors(self):
        return [line for line in self.log().splitlines() if "[error]" in line and not SLOW_STOP.search(line)]
