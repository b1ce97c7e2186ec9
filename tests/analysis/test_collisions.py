"""The collision table, row by row."""

import pytest

from support import findings, marks, message, underlined


def flow(*nodes, edges=""):
    triples = (f"{edge} default".split() for edge in edges.split(",") if edge)
    links = ", ".join(f"{{from: {source}, to: {target}, action: {action}}}" for source, target, action, *_ in triples)
    return "nodes:\n" + "".join(f"- {{{node}}}\n" for node in nodes) + f"edges: [{links}]"


A, B, GATE = "id: a, outputs: [k]", "id: b, outputs: [k]", "id: g, outputs: []"
READER = "id: r, inputs: [k], outputs: []"


@pytest.mark.parametrize(
    ("workflow", "expected"),
    [
        (flow(GATE, A, B, edges="g a, g b"), "error"),
        (flow(A, B), "error"),
        (flow(A, "id: m, outputs: [other]", B), "error"),
        (flow(A, B, READER), "error"),
        (flow(A, READER, B), "warning"),
        (flow(A, B, "id: r, io_map: {x: $.a.outputs.k}"), "warning"),
        (flow(A, B, "id: r, io_map: {x: $.a.outputs}"), "warning"),
        (flow(A, "id: r, outputs: [], io_map: {x: $.shared}", B), "warning"),
        (flow(A, "id: unknown, type: t", B), "warning"),
        (flow(A, B, READER, edges="a b x, a r y, b r"), "warning"),
        (flow(A, B + ", inputs: [k]"), None),
        (flow(A, B + ", output_mappings: {k: other}"), None),
        (flow(GATE, A, B, edges="g a x, g b y"), None),
        (flow(A, GATE, "id: z", edges="a g, g a again, g z done"), None),
        (flow(GATE, A, B, "id: z", edges="g a x, g b y, g z done, a g, b g"), None),
        (flow("id: a, outputs: [k, j], output_mappings: {j: k}"), "error"),
        (flow("id: a, type: t, params: {}", "id: b, type: t"), "warning"),
        (flow("id: a, type: t, output_mappings: {x: y}", "id: b, type: t"), None),
        ("inputs: [k]\n" + flow(READER, B), "warning"),
        ("store: namespaced\n" + flow(A, B), None),
    ],
)
def test_severity(workflow, expected):
    assert [(each.rule, each.severity) for each in findings(workflow)] == (
        [("output-collision", expected)] if expected else []
    )


def test_the_finding_is_on_the_later_writer_and_links_the_nearest_earlier_one():
    text = flow(A, B, "id: c, outputs: [j], output_mappings: {j: 'k'}")
    last = findings(text)[-1]
    assert (underlined(text, last), last.related[0].start.line) == ("'k'", 3)


def test_keys_that_one_place_names_are_one_finding():
    catalog = {"nodes": {"get": {"outputs": ["body", "status"]}}}
    assert "`body` and `status`" in message(flow("id: a, type: get, params: {}", "id: b, type: get"), catalogs=catalog)


def test_a_read_that_an_overwrite_breaks_is_not_a_second_finding():
    first, second = "id: a, outputs: {k: {properties: {x: {}}}}", "id: b, outputs: {k: string}"
    assert marks(flow(first, second, "id: r, io_map: {x: $.shared.k.x}")) == ["output-collision: k"]


def test_a_parallel_arm_that_always_overwrites_hides_the_old_value():
    nodes = "id: a, outputs: {k: string}", "id: b, inputs: [k], outputs: {k: integer}", GATE
    workflow = flow(*nodes, "id: r, inputs: {k: string}, outputs: []", edges="a b, a g, b r, g r")
    assert marks(workflow) == ["type-mismatch: r"]


def test_one_wrong_writer_of_several_is_a_warning():
    nodes = GATE, "id: a, outputs: {k: string}", "id: b, outputs: {k: array}", "id: r, inputs: {k: string}, outputs: []"
    (finding,) = findings(flow(*nodes, edges="g a x, g b y, a r, b r"))
    assert finding.severity == "warning"
    assert "when `b` wrote it" in finding.message


@pytest.mark.parametrize(
    ("edges", "route"),
    [
        ("g a x, g r y, a r", "when `g` takes `y`"),
        ("g a x, g r y, a r, g r x", "when `g` takes `y`"),
        ("g r, r a again, r r other, r g more, a r", "on the first round of the loop"),
    ],
)
def test_a_warning_names_the_route(edges, route):
    assert route in findings(flow(GATE, A, READER, edges=edges), select=["maybe-missing"])[0].message


def test_many_successive_branches_under_a_fork_are_answered_exactly():
    nodes, edges = ["id: j0, outputs: []", "id: side, outputs: [s]"], ["j0 side", "side r"]
    for n in range(60):
        nodes += [f"id: a{n}, outputs: [k{n}]", f"id: j{n + 1}, outputs: []"]
        edges += [f"j{n} a{n} x", f"j{n} j{n + 1} y", f"a{n} j{n + 1}"]
    nodes = ["id: top, outputs: []", *nodes, "id: r, inputs: [s, k30], outputs: []"]
    edges = ["top j0", "top side", *edges[1:], "j60 r"]
    assert "`k30` is missing when `j30` takes `y`" in message(flow(*nodes, edges=",".join(edges)))
