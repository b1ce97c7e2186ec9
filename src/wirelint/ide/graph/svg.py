"""A picture as SVG elements. ElementTree does the escaping, so a user's text stays text."""

from xml.etree.ElementTree import Element, SubElement

from wirelint.ide.graph.layout import SMALL_SIZE, TITLE_SIZE, Course, Layout, Point, Rectangle
from wirelint.ide.graph.picture import Arrow, Box, Picture, caption, worst
from wirelint.model.findings import Position
from wirelint.wording import printable

_MARGIN = 16
_TONES = ("control", "failure", "data", "error", "warning")
_MOST_TOOLTIP_LINES = 12


def add(parent: Element, tag: str, text: str | None = None, **attributes: str | float) -> Element:
    """`data_line` is written `data-line`, and `class_` is written `class`."""
    element = SubElement(parent, tag)
    element.text = text
    for name, value in attributes.items():
        element.set(name.rstrip("_").replace("_", "-"), value if isinstance(value, str) else f"{round(value, 1):.8g}")
    return element


def link_to(element: Element, position: Position) -> None:
    element.attrib |= {"data-line": str(position.line), "data-column": str(position.column), "tabindex": "0"}


def add_drawing(parent: Element, picture: Picture, layout: Layout) -> None:
    width, height = round(layout.width + 2 * _MARGIN), round(layout.height + 2 * _MARGIN)
    svg = add(parent, "svg", viewBox=f"{-_MARGIN} {-_MARGIN} {width} {height}", width=width, height=height)
    definitions = add(svg, "defs")
    for tone in _TONES:
        marker = add(definitions, "marker", id=f"head-{tone}", class_=tone, refX=8, refY=4, orient="auto")
        marker.attrib |= {"markerWidth": "8", "markerHeight": "8", "markerUnits": "userSpaceOnUse"}
        add(marker, "path", d="M0 0L8 4L0 8z")
    for scope in list(picture.root.walk())[1:]:
        add(svg, "rect", None, class_="scope", rx=10, **layout.rectangles[scope.key]._asdict())
    for arrow in sorted(picture.arrows, key=lambda arrow: arrow.kind != "data"):
        _add_arrow(svg, arrow, layout)
    for box in picture.boxes:
        _add_box(svg, box, layout.rectangles[box.key])


def _add_box(svg: Element, box: Box, rectangle: Rectangle) -> None:
    severity = worst(box.findings)
    group = add(svg, "g", id=box.key, class_=f"box {box.kind} {severity or ''}".strip())
    add(group, "rect", None, rx=6 if box.kind == "node" else rectangle.height / 2, **rectangle._asdict())
    _add_tooltip(group, [box.title, box.subtitle, *(finding.message for finding in box.findings)])
    if box.position:
        link_to(group, box.position)
        group.attrib |= {"role": "button", "aria-label": printable(box.title)}
    x, y = rectangle.centre
    if box.title:
        size = TITLE_SIZE if box.kind == "node" else SMALL_SIZE
        add(group, "text", caption(box.title), class_="name", x=x, y=y - 7 * bool(box.subtitle), font_size=size)
    if box.subtitle:
        add(group, "text", caption(box.subtitle), class_="type", x=x, y=y + 9, font_size=SMALL_SIZE)
    if severity in _TONES:
        # Inside the box, where no arrow ends.
        x, y, total = rectangle.x + rectangle.width - 10, rectangle.y + 10, len(box.findings)
        add(group, "circle", class_="badge", cx=x, cy=y, r=7)
        add(group, "text", str(total) if total < 10 else "+", class_="count", x=x, y=y)


def _add_arrow(svg: Element, arrow: Arrow, layout: Layout) -> None:
    severity = worst(arrow.findings)
    tone = severity if severity in _TONES else arrow.kind
    course = layout.courses.get(arrow)
    classes = dict.fromkeys(["arrow", arrow.kind, tone, *([] if course else ["unrouted"])])
    group = add(svg, "g", class_=" ".join(classes), data_from=arrow.source.key, data_to=arrow.target.key)
    course = course or _bow(layout.rectangles[arrow.source.key], layout.rectangles[arrow.target.key])
    start, *rest = map(_spell, course.points)
    add(group, "path", d=f"M{start}C{' '.join(rest)}", marker_end=f"url(#head-{tone})")
    _add_tooltip(group, [*(arrow.paths or arrow.names), *(finding.message for finding in arrow.findings)])
    if arrow.label and course.label_at:
        add(group, "text", arrow.label, x=course.label_at[0], y=course.label_at[1], font_size=SMALL_SIZE)


def _bow(source: Rectangle, target: Rectangle) -> Course:
    """From the right side of one box to that of the other, whatever lies between."""
    start, end = ((each.x + each.width, each.centre[1]) for each in (source, target))
    reach = max(start[0], end[0]) + min(30 + abs(start[1] - end[1]) / 6, 140)
    middle = (start[0] + end[0]) / 8 + reach * 3 / 4, (start[1] + end[1]) / 2
    return Course([start, (reach, start[1]), (reach, end[1]), end], middle)


def _add_tooltip(group: Element, lines: list[str]) -> None:
    if shown := [printable(line) for line in dict.fromkeys(lines) if line][:_MOST_TOOLTIP_LINES]:
        add(group, "title", "\n".join(shown))


def _spell(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"
