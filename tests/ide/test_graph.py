import json
import sys
from html.parser import HTMLParser
from itertools import combinations, pairwise

import pytest

from support import EXAMPLES, as_text, half_typed, run, write_files
from wirelint.engine import lint
from wirelint.ide.graph import FORMATS, CannotDraw, layout, picture_of
from wirelint.project.workspace import Workspace
from wirelint.report import Options

DIGEST, BRIEFING = EXAMPLES / "clean/digest.flow.yaml", EXAMPLES / "faulty/briefing.flow.yaml"
WORKFLOWS = sorted([*EXAMPLES.glob("clean/*.*"), *EXAMPLES.glob("faulty/*.*")])


def report_of(workflow, name="a.flow.yaml"):
    if hasattr(workflow, "read_bytes"):
        return lint(workflow.read_bytes(), str(workflow), Workspace().options_for(str(workflow)))
    return lint(as_text(workflow), name, Options())


def draw(workflow, name="a.flow.yaml", **options):
    return picture_of(report_of(workflow, name), **options)


def arrows(picture, kind):
    """A junction is spelt `•`."""
    return {
        f"{each.source.title or '•'} > {each.target.title or '•'} {each.label}".strip()
        for each in picture.arrows
        if each.kind == kind
    }


def nodes_by_scope(picture):
    return [[box.title for box in scope.boxes if box.kind == "node"] for scope in picture.root.walk()]


def marked(picture):
    return {box.title: [each.rule for each in box.findings] for box in picture.boxes if box.findings}


def chain(length):
    """Each node reads the one before it, and the first."""
    nodes = [{"id": f"n{number}", "outputs": {"v": "string"}} for number in range(length)]
    for before, node in pairwise(nodes):
        node["params"] = {"near": "${" + before["id"] + ".v}", "far": "${n0.v}"}
    return {"store": "namespaced", "nodes": nodes}


def test_routes_keep_their_outcomes_and_pass_through_a_body():
    assert arrows(draw(DIGEST), "control") == {
        "START > search",
        "search > each",
        "each > summarise",
        "summarise > •",
        "• > compose",
        "compose > approval",
        "approval > compose revise",
        "approval > send approve",
        "send > END",
    }


def test_data_runs_from_its_writer_to_its_reader():
    assert arrows(draw(DIGEST), "data") == {
        "START > search topic",
        "search > each hits",
        "each > summarise title, snippet",
        "• > compose text",
        "compose > approval draft",
        "START > send topic, recipient",
        "compose > send draft",
        "send > END message_id",
    }
    assert not arrows(draw(DIGEST, with_data=False), "data")


def test_a_key_with_a_writer_on_each_route_has_an_arrow_from_both():
    picture = draw("""
        nodes:
          - {id: ask, actions: [left, right]}
          - {id: one, outputs: {answer: string}}
          - {id: two, outputs: {answer: string}}
          - {id: use, inputs: {answer: string}}
        edges:
          - {from: ask, to: one, action: left}
          - {from: ask, to: two, action: right}
          - {from: one, to: use}
          - {from: two, to: use}
        """)
    assert arrows(picture, "data") == {"one > use answer", "two > use answer"}


def test_scopes_nest_and_a_fault_marks_the_innermost_node():
    picture = draw("""
        inputs: {rows: array}
        nodes:
          - id: outer
            type: scatter_gather
            gather: {operation: collect}
            scatter:
              input: $.inputs.rows
              steps:
                - id: inner
                  type: scatter_gather
                  gather: {operation: collect}
                  scatter:
                    input: $.item
                    itemVariable: cell
                    steps:
                      - {id: leaf, params: {a: "${nowhere.x}"}}
        """)
    assert nodes_by_scope(picture) == [[], ["outer"], ["inner", "leaf"]]
    assert marked(picture) == {"leaf": ["unresolved-reference"]}


def test_faulty_nodes_and_the_data_at_fault_are_marked():
    picture = draw(BRIEFING)
    assert marked(picture) == {
        "traffic": ["output-collision"],
        "write": ["unresolved-reference"],
        "translate": ["orphaned-node"],
        "send": ["type-mismatch"],
    }
    assert {arrow.label for arrow in picture.arrows if arrow.findings} == {"titel", "hits"}


def test_a_fault_written_away_from_its_node_still_marks_it():
    picture = draw("""
        nodes:
          - {id: a, outputs: {x: string}, actions: [done]}
          - {id: b, inputs: {y: string}, outputs: {}}
        mappings:
          b: {input_mappings: {y: absent}}
        edges:
          - {from: a, to: b, action: done}
          - {from: a, to: b, action: never}
        outputs: {result: $.a.outputs.wrong}
        """)
    assert marked(picture) == {"a": ["invalid-route"], "b": ["unresolved-reference"], "END": ["unresolved-reference"]}


def test_branches_have_scopes_of_their_own_and_a_catcher_leaves_from_their_end():
    branches = [{"StartAt": name, "States": {name: {"Type": "Pass", "End": True}}} for name in ("Left", "Right")]
    catchers = [{"ErrorEquals": ["States.ALL"], "Next": "Sorry"}]
    both = {"Type": "Parallel", "Branches": branches, "Catch": catchers, "End": True}
    picture = draw({"StartAt": "Both", "States": {"Both": both, "Sorry": {"Type": "Fail"}}}, name="a.asl.json")
    assert nodes_by_scope(picture) == [["Sorry"], ["Both"], ["Left"], ["Right"]]
    assert arrows(picture, "failure") == {"• > Sorry Catch[0]"}


def test_titles_and_worded_outcomes_stand_for_generated_ids():
    assert "Sort > Fetch orders picks About an order" in arrows(draw(EXAMPLES / "clean/support.dify.yml"), "control")


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.name)
def test_each_node_is_drawn_once_and_leads_to_its_name(path):
    report = report_of(path)
    drawn = [box for box in picture_of(report).boxes if box.kind == "node"]
    ids = {node.title or node.id: node.id for facts in report.facts for node in facts.workflow.nodes()}
    assert sorted(box.title for box in drawn) == sorted(ids)
    for box in drawn:
        assert (
            report.lines.line(box.position.line - 1)[box.position.column - 1 :].lstrip("'\"").startswith(ids[box.title])
        )


def test_each_workflow_of_a_file_has_its_own_scope():
    picture = draw("nodes: [{id: a}]\n---\nnodes: [{id: b}]\n")
    assert [(box.title, box.position.line) for scope in picture.root.scopes for box in scope.boxes[1:-1]] == [
        ("a", 1),
        ("b", 3),
    ]


@pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.name)
def test_every_example_is_laid_out_without_overlap(path):
    picture = draw(path)
    placed = layout.lay_out(picture)
    assert set(placed.courses) == set(picture.arrows)
    assert bool(marked(picture)) or path.parent.name == "clean"
    for one, other in combinations((placed.rectangles[box.key] for box in picture.boxes), 2):
        assert not holds(one, other.centre)
    for scope in list(picture.root.walk())[1:]:
        inside = {box for each in scope.walk() for box in each.boxes}
        frame = placed.rectangles[scope.key]
        assert {box for box in picture.boxes if holds(frame, placed.rectangles[box.key].centre)} == inside
    for arrow, course in placed.courses.items():
        assert holds(placed.rectangles[arrow.source.key], course.points[0], slack=11)
        assert holds(placed.rectangles[arrow.target.key], course.points[-1], slack=11)


def holds(rectangle, point, slack=0):
    x, y = rectangle.centre
    return abs(point[0] - x) <= rectangle.width / 2 + slack and abs(point[1] - y) <= rectangle.height / 2 + slack


def test_half_typed_text_is_drawn_or_refused():
    drawn = 0
    for text in list(half_typed(DIGEST.read_text()))[::3]:
        try:
            drawn += FORMATS["mermaid"](draw(text)).startswith("flowchart")
        except CannotDraw:
            continue
    assert drawn > 100


def test_names_stay_text():
    name = '</script><b>"&`$$ \x1b'
    picture = draw({"nodes": [{"id": name, "type": "end"}]})
    assert '["#60;/script#62;#60;b#62;#34;#38;#96;#36;#36; #92;x1b<br>end"]' in FORMATS["mermaid"](picture)
    page = FORMATS["html"](picture)
    parser, tags, texts = HTMLParser(), [], []
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(page)
    assert '</script><b>"&`$$ \\x1b' in texts
    assert (tags.count("script"), tags.count("b")) == (1, 0)


def test_a_large_workflow_is_laid_out_by_its_routes():
    picture = draw(json.dumps(chain(2000)))
    placed = layout.lay_out(picture)
    assert all(above.y < below.y for above, below in pairwise(placed.rectangles[box.key] for box in picture.boxes))
    for arrow, course in placed.courses.items():
        assert course.points[-1][1] == pytest.approx(placed.rectangles[arrow.target.key].y, abs=2)
    assert {arrow.source.title for arrow in picture.arrows if arrow not in placed.courses} == {"n0"}
    assert FORMATS["html"](picture).count('class="arrow data unrouted"') == 1998


def test_layout_is_given_up_in_time(monkeypatch):
    monkeypatch.setattr(layout, "_SECONDS_IN_FULL", 0.001)
    picture = draw(DIGEST)
    assert 0 < len(layout.lay_out(picture).courses) < len(picture.arrows)
    monkeypatch.setattr(layout, "_SECONDS_ROUGHLY", 0.001)
    with pytest.raises(CannotDraw, match="use Mermaid"):
        layout.lay_out(draw(DIGEST))


def test_without_graphviz_only_the_page_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert FORMATS["mermaid"](draw(DIGEST))
    with pytest.raises(CannotDraw, match="`graph` extra"):
        FORMATS["html"](draw(DIGEST))


def test_layout_runs_no_code_from_the_working_folder(tmp_path, monkeypatch):
    write_files(tmp_path, {"pygraphviz.py": "open('ran', 'w')"})
    monkeypatch.chdir(tmp_path)
    layout.lay_out(draw(DIGEST))
    assert not (tmp_path / "ran").exists()


def test_the_command_chooses_the_format_by_the_name_of_its_output(tmp_path):
    assert run("graph", BRIEFING).stdout.startswith("flowchart TD\n")
    assert run("graph", BRIEFING, "-o", tmp_path / "a.html").returncode == 0
    assert (tmp_path / "a.html").read_bytes().decode() == run("graph", BRIEFING, "--format", "html").stdout


def test_the_command_notes_what_mermaid_would_refuse():
    text = json.dumps(chain(1000)).encode()
    assert "more than Mermaid draws" in run("graph", "-", "--dialect", "flow", stdin=text).stderr
    assert not run("graph", "-", "--dialect", "flow", "--no-data", stdin=text).stderr


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["compose.yaml"], "no kind of workflow"),
        (["absent.yaml"], "cannot read"),
        (["a.flow.yaml", "-o", "./a.flow.yaml"], "the workflow itself"),
        (["a.flow.yaml", "-o", "absent/a.mmd"], "cannot write"),
        (["a.flow.yaml", "-o", "a.png"], "would be no image"),
    ],
)
def test_the_command_refuses_with_a_reason(tmp_path, arguments, reason):
    write_files(tmp_path, {"compose.yaml": "services: {}", "a.flow.yaml": "nodes: [{id: a}]"})
    done = run("graph", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert reason in done.stderr
    assert (tmp_path / "a.flow.yaml").read_text() == "nodes: [{id: a}]"
