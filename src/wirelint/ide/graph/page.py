"""A picture as one HTML page. Its policy lets its own script and style run, and nothing load."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from wirelint.ide.graph.layout import Layout, lay_out
from wirelint.ide.graph.picture import Picture
from wirelint.ide.graph.svg import add, add_drawing, link_to
from wirelint.model.findings import SEVERITIES
from wirelint.wording import count, join_words, printable

_MOST_FINDINGS = 200
_ZOOM_BUTTONS = (("zoom-out", "\N{MINUS SIGN}", "Zoom out"), ("zoom-fit", "Fit", "Fit"), ("zoom-in", "+", "Zoom in"))


def as_page(picture: Picture) -> str:
    layout = lay_out(picture)
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    page = Element("html", lang="en")
    head, body = add(page, "head"), add(page, "body")
    add(head, "meta", charset="utf-8")
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    add(head, "meta", http_equiv="Content-Security-Policy", content=policy)
    add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    add(head, "title", printable(picture.title))
    add(head, "style", style)
    _add_header(body, picture, layout)
    add_drawing(add(body, "main"), picture, layout)
    if picture.findings:
        _add_findings(body, picture)
    add(body, "script", script)
    return f"<!doctype html>\n{tostring(page, 'unicode', method='html')}\n"


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _add_header(body: Element, picture: Picture, layout: Layout) -> None:
    header = add(body, "header")
    add(header, "h1", printable(picture.title))
    nodes = sum(box.kind == "node" for box in picture.boxes)
    add(header, "span", f"{picture.dialect}, {count(nodes, 'node')}", class_="summary")
    kinds = {arrow.kind for arrow in picture.arrows}
    add(header, "span", "then", class_="key control")
    if "failure" in kinds:
        add(header, "span", "on failure", class_="key failure")
    if "data" in kinds:
        is_routed = len(layout.courses) == len(picture.arrows)
        toggle = add(header, "label", "data" if is_routed else "data (more on hover)", class_="key data")
        add(toggle, "input", id="show-data", type="checkbox", checked="")
    buttons = add(header, "span", class_="zoom")
    for name, text, label in _ZOOM_BUTTONS:
        add(buttons, "button", text, id=name, aria_label=label)


def _add_findings(body: Element, picture: Picture) -> None:
    totals = Counter(finding.severity for finding in picture.findings)
    details = add(body, "details", id="findings")
    add(details, "summary", join_words(count(totals[each], each) for each in SEVERITIES if totals[each]))
    items = add(details, "ul")
    owners = {finding: box for box in picture.boxes for finding in box.findings}
    for finding in picture.findings[:_MOST_FINDINGS]:
        item = add(items, "li", class_=finding.severity)
        link_to(item, finding.start)
        if finding in owners:
            item.set("data-box", owners[finding].key)
        add(item, "b", f"{finding.start.line}:{finding.start.column} {finding.rule}")
        add(item, "span", printable(finding.message))
    if len(picture.findings) > _MOST_FINDINGS:
        add(items, "li", f"and {len(picture.findings) - _MOST_FINDINGS} more")
