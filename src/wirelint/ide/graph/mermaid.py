"""A picture as a Mermaid flowchart."""

import re
from collections.abc import Iterator

from wirelint.ide.graph.picture import Arrow, Box, Picture, Scope, caption, worst

# Mermaid reads a label as Markdown, HTML, TeX and icon names, so only what none of those heeds stays as it is.
_SPECIAL = re.compile(r"[^\w ,/…-]|(?<![^\W_])_|_(?![^\W_])|^[ -]|(?<=-)-")
_SHAPES = {"node": '["{}"]', "terminal": '(["{}"])', "junction": '((" "))'}
_LINES = {"control": "-->", "failure": "--x", "data": "-.->"}
# Strokes only, in colours that show on a light page and on a dark one.
_COLOURS = {"error": "#e5484d", "warning": "#d29922", "data": "#3b8eea"}
_MARKS = {"error": "✖", "warning": "⚠"}


def as_mermaid(picture: Picture) -> str:
    lines = [*_scope(picture.root), *map(_arrow, picture.arrows), *_styles(picture)]
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in lines)


def _text(text: str) -> str:
    return _SPECIAL.sub(lambda match: f"#{ord(match[0])};", text)


def _scope(scope: Scope) -> Iterator[str]:
    yield from map(_box, scope.boxes)
    for inner in scope.scopes:
        yield f'subgraph {inner.key} [" "]'
        yield from (f"  {line}" for line in _scope(inner))
        yield "end"


def _box(box: Box) -> str:
    label = "<br>".join(_text(caption(line)) for line in (box.title, box.subtitle) if line) or " "
    if mark := _MARKS.get(worst(box.findings) or ""):
        label = f"{mark} {label}"
    return box.key + _SHAPES[box.kind].format(label)


def _arrow(arrow: Arrow) -> str:
    label = f'|"{_text(arrow.label)}"|' if arrow.label else ""
    return f"{arrow.source.key} {_LINES[arrow.kind]}{label} {arrow.target.key}"


def _styles(picture: Picture) -> Iterator[str]:
    tones = [tone if (tone := worst(arrow.findings)) in _MARKS else arrow.kind for arrow in picture.arrows]
    for name, colour in _COLOURS.items():
        if numbers := [str(number) for number, tone in enumerate(tones) if tone == name]:
            yield f"linkStyle {','.join(numbers)} stroke:{colour},stroke-width:1.5px"
        if keys := [box.key for box in picture.boxes if worst(box.findings) == name]:
            yield f"classDef {name} stroke:{colour},stroke-width:3px"
            yield f"class {','.join(keys)} {name}"
    for scope in list(picture.root.walk())[1:]:
        yield f"style {scope.key} fill:#8881,stroke:#888"
