import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from editors.tools import PATIENCE, chromium
from support import EXAMPLES, write_files

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Nothing feeds the mail's `body`, and only a model can tell what should.
UNWIRED = """
    inputs: {recipient: string, topic: string}
    nodes:
      - {id: poet, type: llm, params: {prompt: "🎉 A poem on ${inputs.topic}"}}
      - id: mail
        type: send-email
        params: {to: "${inputs.recipient}", subject: A poem}
    """


@pytest.fixture
def project(tmp_path):
    """A folder with a catalog, a clean workflow, two faulty ones, and a file that is no workflow."""
    (folder := tmp_path / "project").mkdir()
    for name in ("wirelint.catalog.yaml", "clean/digest.flow.yaml", "faulty/briefing.flow.yaml"):
        shutil.copy(EXAMPLES / name, folder)
    write_files(folder, {"compose.yaml": "services: {}\n", "unwired.flow.yaml": UNWIRED})
    return folder


# For one module only: Playwright's event loop cannot share a thread with pynvim's.
@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=QUIET)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 760})
    context.set_default_timeout(PATIENCE * 1000)
    context.route(lambda url: url.startswith("http") and "//127.0.0.1:" not in url[:18], lambda route: route.abort())
    yield context.new_page()
    context.close()
