"""What a browser shows of both formats."""

import json

import pytest
from playwright.sync_api import expect

from editors.tools import tool
from support import EXAMPLES, ROOT, run

NAMES = [
    "<img src=x onerror=alert(1)>",
    "</script></svg><b>bold</b>",
    '"] --> x["quoted',
    "`code` **strong** _slanted_ a_b",
    "$$x^2$$ fa:fa-car #35; &amp;",
    "%%{init: {}}%% a|b; end",
    "- [link](x) 1. 日本語 🎉",
]


@pytest.fixture
def awkward(tmp_path):
    """Each name is the id of one node, and the outcome that leads on from it."""
    edges = [
        {"from": name, "to": after, "action": name} for name, after in zip(NAMES, [*NAMES[1:], "END"], strict=True)
    ]
    workflow = {"nodes": [{"id": name} for name in NAMES], "edges": [{"from": "START", "to": NAMES[0]}, *edges]}
    (path := tmp_path / "<i>a.flow.json").write_text(json.dumps(workflow))
    return path


def open_page(page, workflow, folder):
    """Returns what the page asks for and complains of, as it comes."""
    run("graph", workflow, "-o", folder / "graph.html").check_returncode()
    events = []
    page.on("request", lambda request: request.is_navigation_request() or events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error.message))
    page.goto((folder / "graph.html").as_uri())
    return events


def render_mermaid(page, workflow):
    if not page.evaluate("'mermaid' in window"):
        page.add_script_tag(path=tool(ROOT / "tests/editors/node_modules/mermaid/dist/mermaid.min.js"))
    script = "async text => { document.body.innerHTML = (await mermaid.render('drawn', text)).svg }"
    page.evaluate(script, run("graph", workflow).stdout)


def unspaced(texts):
    """Mermaid breaks lines where it likes."""
    return [text.replace(" ", "") for text in texts if text]


def test_the_page_shows_names_as_text_and_loads_nothing(page, awkward, tmp_path):
    events = open_page(page, awkward, tmp_path)
    assert page.locator(".node .name").all_text_contents() == NAMES
    assert page.locator(".arrow text").all_text_contents() == NAMES
    assert page.title() == page.locator("h1").inner_text() == awkward.name
    assert page.locator("img, i, svg b").count() == 0
    assert events == []


def test_mermaid_shows_names_as_text(page, awkward):
    render_mermaid(page, awkward)
    assert unspaced(page.locator(".node").all_text_contents()) == unspaced(["START", *NAMES, "END"])
    assert unspaced(page.locator("g.edgeLabel").all_text_contents()) == unspaced(NAMES)


def test_mermaid_draws_every_example(page):
    for path in [*EXAMPLES.glob("clean/*.*"), *EXAMPLES.glob("faulty/*.*")]:
        render_mermaid(page, path)
        assert page.locator(".node").count() > 2
        assert (page.locator(".node.error, .node.warning").count() > 0) == (path.parent.name == "faulty")


def test_the_page_zooms_hides_data_and_leads_from_a_finding_to_its_node(page, project):
    events = open_page(page, project / "briefing.flow.yaml", project)
    width = page.locator("svg").bounding_box()["width"]
    page.get_by_label("Zoom in").click()
    assert page.locator("svg").bounding_box()["width"] == pytest.approx(width * 1.25, abs=1)
    page.get_by_role("listitem").filter(has_text="titel").click()
    expect(page.get_by_role("button", name="write")).to_be_focused()
    assert page.locator(".arrow.data.near text").all_text_contents() == ["response", "response", "titel", "text"]
    page.get_by_role("checkbox").uncheck()
    expect(page.locator(".arrow.data:visible")).to_have_count(0)
    assert events == []


def test_the_page_follows_the_colour_scheme(page, project):
    open_page(page, project / "digest.flow.yaml", project)
    for scheme, colour in ("light", "rgb(255, 255, 255)"), ("dark", "rgb(27, 30, 35)"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", colour)
