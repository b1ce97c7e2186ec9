import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from editors.tools import PATIENCE, chromium
from support import EXAMPLES

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def project(tmp_path):
    """A folder with a catalog, a clean workflow, a faulty one, and a file that is no workflow."""
    (folder := tmp_path / "project").mkdir()
    for name in ("wirelint.catalog.yaml", "clean/digest.flow.yaml", "faulty/briefing.flow.yaml"):
        shutil.copy(EXAMPLES / name, folder)
    (folder / "compose.yaml").write_text("services: {}\n")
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
