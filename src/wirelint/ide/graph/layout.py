"""Where everything goes, as Graphviz lays it out.

Graphviz is given sizes and our own keys, never a user's text. It runs in a process of its own: it holds
the interpreter's lock while it works, and only a process can be stopped when it takes too long.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any, NamedTuple
from unicodedata import east_asian_width

from wirelint.ide.graph.picture import Arrow, Box, CannotDraw, Picture, Scope, caption

Point = tuple[float, float]
# One edge for Graphviz: an arrow, or a route together with the data that goes the same way.
Track = list[Arrow]

TITLE_SIZE, SMALL_SIZE = 13, 11
_CELL_WIDTH = 0.605  # Of a monospaced font, in ems.
_GAUGE, _LINE_HEIGHT = 10, 14
_POINTS_PER_INCH = 72
# More data than this, each on a way of its own, would bury the routes.
_MOST_DATA_TRACKS = 24
# Past this many tracks, or this much time, only the routes are laid out; and past that again, roughly.
_MOST_TRACKS_IN_FULL = 300
_SECONDS_IN_FULL, _SECONDS_ROUGHLY = 3, 20
_ROUGHLY = "ranksep=0.7 nslimit=1 nslimit1=1 mclimit=0.1 searchsize=5 splines=line"
_RUN_DOT = """
import sys, pygraphviz
sys.stdout.buffer.write(pygraphviz.AGraph(string=sys.stdin.read()).draw(format="json", prog="dot"))
"""


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2


class Course(NamedTuple):
    """A cubic spline: its start, then three points for each piece."""

    points: list[Point]
    label_at: Point | None


class Layout(NamedTuple):
    """In pixels from the top left. In a large picture, a data arrow has a course only beside a route."""

    width: float
    height: float
    rectangles: dict[str, Rectangle]
    courses: dict[Arrow, Course]


def lay_out(picture: Picture) -> Layout:
    if find_spec("pygraphviz") is None:
        raise CannotDraw("the page needs Graphviz: install wirelint with its `graph` extra, or use Mermaid")
    tracks = _tracks(picture.arrows)
    routes = [track for track in tracks if track[0].kind != "data"]
    for chosen in [tracks, routes] if 0 < len(tracks) - len(routes) <= _MOST_DATA_TRACKS else [routes]:
        if len(chosen) <= _MOST_TRACKS_IN_FULL and (layout := _attempt(picture.root, chosen, is_rough=False)):
            return layout
    if layout := _attempt(picture.root, routes, is_rough=True):
        return layout
    raise CannotDraw(f"Graphviz could not lay this workflow out within {_SECONDS_ROUGHLY} seconds; use Mermaid")


def _tracks(arrows: list[Arrow]) -> list[Track]:
    tracks = [[arrow] for arrow in arrows if arrow.kind != "data"]
    by_ends = {(track[0].source, track[0].target): track for track in tracks}
    for arrow in (each for each in arrows if each.kind == "data"):
        if track := by_ends.get((arrow.source, arrow.target)):
            track.append(arrow)
        else:
            tracks.append([arrow])
    return tracks


def _attempt(root: Scope, tracks: list[Track], *, is_rough: bool) -> Layout | None:
    """Room for labels doubles the ranks, so a rough layout makes none."""
    tuning, seconds = (_ROUGHLY, _SECONDS_ROUGHLY) if is_rough else ("", _SECONDS_IN_FULL)
    lines = [
        f"digraph {{ newrank=true nodesep=0.3 ranksep=0.36 {tuning}",
        'node [shape=box fixedsize=true label=""] edge [arrowhead=none]',
        *_scope(root),
        *(_edge(number, track, with_label=not is_rough) for number, track in enumerate(tracks)),
        "}",
    ]
    # Without -P, a `pygraphviz.py` in the working folder would be run.
    command = [sys.executable, "-P", "-c", _RUN_DOT]
    try:
        done = subprocess.run(command, input="\n".join(lines).encode(), capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return None
    return None if done.returncode else _read(json.loads(done.stdout), tracks)


def _text_width(text: str, size: int) -> float:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in text) * size * _CELL_WIDTH


def _size(box: Box) -> Point:
    if box.kind == "junction":
        return 10, 10
    if box.kind == "terminal":
        return 72, 24
    width = max(_text_width(caption(box.title), TITLE_SIZE), _text_width(caption(box.subtitle), SMALL_SIZE))
    return max(width + 38, 96), 44 if box.subtitle else 32


def _scope(scope: Scope) -> Iterator[str]:
    for box in scope.boxes:
        width, height = (each / _POINTS_PER_INCH for each in _size(box))
        yield f"{box.key} [width={width:.3f} height={height:.3f}]"
    for inner in scope.scopes:
        yield from (f"subgraph cluster_{inner.key} {{ margin=14", *_scope(inner), "}")


def _edge(number: int, track: Track, *, with_label: bool) -> str:
    arrow = track[0]
    attributes = f"id={number} weight={1 if arrow.kind == 'data' or arrow.runs_back else 8}"
    width, height = _label_size(track)
    if with_label and height:
        size = f'width="{width:.0f}" height="{height}"'
        attributes += f' label=<<table border="0" cellpadding="0" cellspacing="0"><tr><td {size}></td></tr></table>>'
    upper, lower = _ends(track)
    return f"{upper.key} -> {lower.key} [{attributes}]"


def _label_size(track: Track) -> Point:
    widths = [_text_width(arrow.label, SMALL_SIZE) for arrow in track if arrow.label]
    return max(widths, default=0) + 8 + _GAUGE * (len(track) - 1), _LINE_HEIGHT * len(widths)


def _ends(track: Track) -> tuple[Box, Box]:
    """Graphviz gets a loop's way back reversed, so that the loop's first node stays on top."""
    arrow = track[0]
    return (arrow.target, arrow.source) if arrow.runs_back else (arrow.source, arrow.target)


def _read(drawing: dict[str, Any], tracks: list[Track]) -> Layout:
    *_, width, height = map(float, drawing["bb"].split(","))

    def outline(thing: dict[str, Any]) -> list[Point]:
        """From how it is drawn: `pos` has five digits, too few for a tall picture."""
        return [(x, height - y) for step in thing.get("_draw_", ()) for x, y in step.get("points", ())]

    rectangles = {}
    for each in drawing["objects"]:
        xs, ys = zip(*outline(each), strict=True)
        rectangle = Rectangle(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
        rectangles[each["name"].removeprefix("cluster_")] = rectangle
    courses: dict[Arrow, Course] = {}
    for edge in drawing.get("edges", ()):
        if spline := outline(edge):  # Graphviz leaves out an edge that it finds no way for.
            x, _, y = edge.get("lp", "").partition(",")
            label_at = (float(x), height - float(y)) if x else None
            courses.update(_courses(tracks[int(edge["id"])], spline, label_at, rectangles))
    return Layout(width, height, rectangles, courses)


def _courses(
    track: Track, spline: list[Point], label_at: Point | None, rectangles: dict[str, Rectangle]
) -> Iterator[tuple[Arrow, Course]]:
    """The arrows of a track run side by side, and their labels stand one above the other."""
    labelled = [arrow for arrow in track if arrow.label]
    before, after = spline[(len(spline) - 1) // 2], spline[len(spline) // 2]
    x, y = label_at or ((before[0] + after[0] + _label_size(track)[0]) / 2, (before[1] + after[1]) / 2)
    for lane, arrow in enumerate(track):
        points = _beside(spline, *(rectangles[box.key] for box in _ends(track))) if lane else spline
        place = None
        if arrow.label:
            row = labelled.index(arrow) - (len(labelled) - 1) / 2
            place = x + _GAUGE * (len(track) - 1) / 2, y + row * _LINE_HEIGHT
        yield arrow, Course(points[::-1] if track[0].runs_back else points, place)


def _beside(spline: list[Point], upper: Rectangle, lower: Rectangle) -> list[Point]:
    """To the right of a spline that runs down. Its ends slide along the sides of their boxes."""
    first, last = _slide(spline[0], upper, -_GAUGE), _slide(spline[-1], lower, _GAUGE)
    shares = (index / (len(spline) - 1) for index in range(len(spline)))
    return [
        (x + first[0] + (last[0] - first[0]) * share, y + first[1] + (last[1] - first[1]) * share)
        for (x, y), share in zip(spline, shares, strict=True)
    ]


def _slide(point: Point, box: Rectangle, down_on_the_right: float) -> Point:
    x, y = point[0] - box.centre[0], point[1] - box.centre[1]
    if box.height / 2 - abs(y) <= box.width / 2 - abs(x):
        return _GAUGE, 0
    return 0, down_on_the_right if x > 0 else -down_on_the_right
