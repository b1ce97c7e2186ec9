import json

import pytest

from fixing import fixed, fixes
from support import findings, marks, message, report_of
from wirelint.fixes.mapping import map_node
from wirelint.syntax.changes import EditRefusedError

HIT = {"properties": {"title": {"type": "string"}, "rank": {"type": "integer"}}}
CATALOG = {
    "nodes": {
        "search": {"outputs": {"hits": {"type": "array", "items": HIT}, "total": "integer"}},
        "llm": {
            "inputs": {"prompt": "string", "style": {"enum": ["brief", "long"], "default": "brief"}},
            "outputs": {"text": "string"},
        },
        "gate": {"outputs": {}, "actions": ["yes", "no"]},
    }
}


def check(workflow):
    return marks(workflow, catalogs=CATALOG)


def after_search(**node):
    return {"nodes": [{"id": "s", "type": "search"}, {"id": "w", "type": "llm", **node}]}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("$.s.outputs.hits[0].title", []),
        ("s.outputs.hits[-1]['title']", []),
        ("$.shared.hits[0].title", []),
        ("$..title", []),
        ("$.s.outputs.hits.`len`", []),
        ("$.w.inputs.style", []),
        ("$.s.outputs.hits[*].title", ['type-mismatch: "$.s.outputs.hits[*].title"']),
        ("$.s.outputs.hits[?(@.rank > 1)].titel", ["unresolved-reference: titel"]),
        ("$.s.outputs.hits.title", ["unresolved-reference: title"]),
        ("$.s.outputs.total[0]", ["unresolved-reference: [0]"]),
        ("$.s.hits", ["unresolved-reference: hits"]),
        ("$.shared.hit", ["unresolved-reference: hit"]),
        ("$.inputs.topic", ["unresolved-reference: topic"]),
        ("$.w.outputs.text", ["unresolved-reference: w"]),
        ("${s.outputs.total}", ["invalid-path: ${s.outputs.total}"]),
        ("", ['invalid-path: ""']),
    ],
)
def test_paths(path, expected):
    assert check(after_search(io_map={"prompt": path})) == expected


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("${s.hits[0].title} and {{ s.outputs.total }}", []),
        ("All of ${s.hits}", []),
        ("${s.hits}", ["type-mismatch: s.hits"]),
        ("{{s.hitz}} and ${ghost.text}", ["unresolved-reference: hitz", "unresolved-reference: ghost"]),
        ("${HOME} {{name}} ${list[0]} {{style.x}} {{a.b | upper}} ${X:-y} ${{ github.ref }} $${a.b}", []),
        ("$.s.outputs.total", ['warning ineffective: "$.s.outputs.total"']),
        ("$.50 each", []),
        (5, ["type-mismatch: 5"]),
    ],
)
def test_parameters(prompt, expected):
    assert check(after_search(params={"prompt": prompt})) == expected


def test_braces_that_are_left_alone_have_no_known_type():
    assert check("nodes: [{id: a, inputs: {limit: integer}, outputs: [], params: {limit: '${LIMIT}'}}]") == []


def test_a_literal_is_held_to_its_schema():
    assert "did you mean `brief`?" in message(after_search(params={"prompt": "", "style": "breif"}), catalogs=CATALOG)
    assert check("""
        nodes:
          - id: a
            outputs: []
            inputs:
              limit: {type: integer, maximum: 5}
              to: {properties: {name: {type: string}, tags: {items: {type: string}}}, required: [name]}
            params: {limit: 9, to: {tags: [a, 2], other: 1}}
    """) == ["type-mismatch: 9", "missing-input: {tags: [a, 2], other: 1}", "type-mismatch: 2", "unknown-field: other"]


def test_a_wired_object_must_have_the_required_fields():
    node = {
        "inputs": {"hit": {"properties": {"url": {}}, "required": ["url"]}},
        "io_map": {"hit": "$.s.outputs.hits[0]"},
    }
    assert "`hit.url` of `w` is required" in message(after_search(**node), catalogs=CATALOG)


def test_an_input_comes_from_params_then_io_map_then_the_store():
    hidden = after_search(params={"prompt": "x"}, io_map={"prompt": "$.ghost"}, input_mappings={"prompt": "nothing"})
    assert check(hidden) == ['warning ineffective: "prompt"'] * 2
    assert check({"inputs": ["prompt"], **after_search()}) == []
    assert check(after_search(input_mappings={"prompt": "total"})) == ['type-mismatch: "total"']
    assert check(after_search(input_mappings={"prompt": "totl"})) == ['unresolved-reference: "totl"']
    assert check(after_search()) == ['missing-input: "w"']


def test_a_node_of_unknown_interface_may_have_written_any_key():
    assert marks("nodes: [{id: a, type: custom}, {id: b, inputs: [anything], outputs: []}]") == []


def test_a_namespaced_workflow_has_no_store():
    assert check({"store": "namespaced", "inputs": ["prompt"], **after_search()}) == [
        'hint unused-value: "prompt"',
        'missing-input: "w"',
    ]
    assert check(
        {"store": "namespaced", **after_search(io_map={"prompt": "$.shared.x"}, output_mappings={"text": "t"})}
    ) == [
        "unresolved-reference: shared",
        'warning ineffective: "output_mappings"',
    ]


def test_an_input_is_certain_if_it_has_a_default():
    for declaration, expected in ({"required": False}, ["warning maybe-missing: topic"]), ({"default": "ice"}, []):
        assert (
            check({"inputs": {"topic": declaration}, **after_search(io_map={"prompt": "$.inputs.topic"})}) == expected
        )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{nodes: [{id: a, outputs: [x], retries: 2}], owner: me}", []),
        ("{nodes: [{id: 1, outputs: []}], edges: [{source: START, target: 1}, {from_node: 1, to_node: END}]}", []),
        ("{nodes: [{id: a, inputs: [x], outputs: [], iomap: {}}]}", ["warning schema-violation: iomap"]),
        ("{nodes: [{id: a, outputs: []}, {id: b}], edges: [{from: a, too: b}]}", ["schema-violation: too"]),
        ("{nodes: [{id: a, inputs: [x], outputs: [], io_map: [x]}]}", ["schema-violation: [x]"]),
        ("{nodes: [{id: a, outputs: {x: strng}}]}", ["schema-violation: strng"]),
        ("{nodes: [{id: a, outputs: {x: {type: array, items: {type: strng}}}}]}", ["schema-violation: strng"]),
        ("{nodes: [{id: a, outputs: {x: {minimum: low}}}]}", ["schema-violation: low"]),
        ("{nodes: [{id: shared, outputs: []}]}", ["schema-violation: shared"]),
        ("{nodes: [{outputs: []}]}", ["schema-violation: {outputs: []}"]),
        ("{nodes: [{id: a, outputs: !include out.yaml}, {id: b, io_map: {x: $.a.outputs.x}}]}", []),
        ("{nodes: [{id: a, outputs: [x]}], mappings: {b: {output_mappings: {}}}}", ["unknown-node: b"]),
        ("{nodes: [{id: a, outputs: [x]}], mappings: {a: {output_mappings: {y: z}}}}", ["unknown-field: y"]),
        (
            "{nodes: [{id: a, output_mappings: {x: y}}], mappings: {a: {output_mappings: {x: z}}}}",
            ["schema-violation: output_mappings"],
        ),
        ("{nodes: [{id: a, type: serch, params: {}}]}", ["unknown-type: serch"]),
        ("{nodes: [{id: a, type: mine, outputs: []}]}", []),
        ("{nodes: [{id: a, publishes: [{outputs: [x]}, {outputs: [x]}]}]}", ["output-collision: x"]),
        ("{nodes: [{id: a, publishes: [{outputs: [x], fan_out: {min: 3, max: 2}}]}]}", ["schema-violation: 3"]),
        ("{nodes: [{id: a, publishes: [{outputs: [x], fan_out: 0}]}]}", ["schema-violation: 0"]),
    ],
)
def test_the_document_itself(text, expected):
    assert check(text) == expected


@pytest.mark.parametrize(
    ("root", "expected"),
    [
        ("edges: [{from: a, to: b}]", []),
        ("edges: [{from: b, to: a}]", ["orphaned-node: b"]),
        ("edges: [{from: b, to: a}], start_node: b", []),
        ("edges: [{from: a, to: b}], start_node: c", ["unknown-node: c"]),
        ("start_node: b", ["warning ineffective: b"]),
        ("edges: [{from: a, to: b}, {from: b, to: END}]", ["dead-end: [{from: a, to: b}, {from: b, to: END}]"]),
        ("edges: [{from: START, to: a}, {from: a, to: b}, {from: a, to: END}]", ["dead-end: b"]),
        ("edges: [{from: a, to: b}, {from: b, to: a}]", ["cycle: {from: b, to: a}"]),
        ("edges: [{from: a, to: b}, {from: b, to: a, action: x}, {from: b, to: b, action: y}]", ["dead-end: a"]),
    ],
)
def test_order(root, expected):
    assert check("{nodes: [{id: a, outputs: []}, {id: b, outputs: []}], " + root + "}") == expected


def scatter(
    operation="collect", last="{id: inner, type: llm, params: {prompt: '${hit.title}'}}", read="$.each.outputs.all"
):
    return f"""
        nodes:
          - {{id: s, type: search}}
          - id: each
            scatter: {{input: $.s.outputs.hits, itemVariable: hit, steps: [{last}]}}
            gather: {{operation: {operation}, outputVariable: all}}
        outputs:
          result: {read}
    """


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (scatter(read="$.shared.all[0].text"), []),
        (scatter(read="$.each.outputs.all[0].txt"), ["unresolved-reference: txt"]),
        (scatter("merge", read="$.each.outputs.all.text"), []),
        (scatter("flatten", "{id: again, type: search}", "$.each.outputs.all[0].rank"), []),
        (scatter("flatten"), ["type-mismatch: flatten"]),
        (scatter("reduce"), ["schema-violation: reduce"]),
        (scatter(read="$.hit"), ["unresolved-reference: hit"]),
        (scatter(read="$.inner.outputs.text"), ["unresolved-reference: inner"]),
        (scatter(read="$.shared.text"), ["unresolved-reference: text"]),
        (scatter(last="{id: inner, type: llm, io_map: {prompt: $.hit.titel}}"), ["unresolved-reference: titel"]),
        (scatter(last="{id: s, type: search}"), ["duplicate-node: s"]),
        (scatter(last="{step_id: inner, type: search}"), ["outdated-form: step_id"]),
        (scatter(last=""), ["schema-violation: []"]),
        (scatter().replace("outputs.hits", "outputs.total"), ["type-mismatch: $.s.outputs.total"]),
        (scatter().replace("gather:", "# "), ["schema-violation: id: each"]),
    ],
)
def test_scatter_gather(text, expected):
    assert check(text) == expected


def test_an_outdated_scatter_is_reported_once_and_analysed_as_if_mended():
    assert check("""
        nodes:
          - {id: s, type: search}
          - id: each
            type: scatter_gather
            output_variable: all
            config:
              data: "{{s.hits}}"
              item_variable: hit
              actions: [{id: inner, type: llm, params: {prompt: "${hit.titel}"}}]
        outputs: {result: "$.each.outputs.all[0].text"}
    """) == ["outdated-form: config", "unresolved-reference: titel"]


def test_a_type_whose_inputs_are_left_out_may_read_the_store():
    text = "nodes: [{id: a, outputs: [k]}, {id: m, type: post}, {id: b, outputs: [k]}]"
    (unsaid,) = findings(text, catalogs={"nodes": {"post": {"outputs": []}}})
    assert (unsaid.severity, any(fix.safe for fix in unsaid.fixes)) == ("warning", False)
    (none,) = findings(text, catalogs={"nodes": {"post": {"inputs": [], "outputs": []}}})
    assert (none.severity, none.fixes[0].safe) == ("error", True)


def test_a_template_without_its_quotes_is_only_a_syntax_error():
    text = "nodes:\n- {id: a, outputs: [x]}\n- id: b\n  inputs: {v: string}\n  params:\n    v: {{a.x}}\n"
    assert [each.rule for each in findings(text)] == ["syntax-error"]


@pytest.mark.parametrize("path", ["s.hits[0]", "s.outputs.hits[0]"])
def test_a_message_spells_a_path_as_the_file_does(path):
    assert f"but `{path}` is an object" in message(after_search(params={"prompt": f"${{{path}}}"}), catalogs=CATALOG)
    assert message(after_search(params={"prompt": f"${{{path}.x}}"}), catalogs=CATALOG).startswith(f"`{path}` has no")


def routes(*edges):
    return [dict(zip(("from", "to", "action"), edge.split(), strict=False)) for edge in edges]


@pytest.mark.parametrize(
    "ways_back", [["gate a no"], ["gate b no"], ["gate a no", "gate b no"], ["gate a no", "gate fork redo"]]
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_join_waits_for_an_arm_that_is_tried_again(ways_back, step):
    edges = routes("START fork", "fork a", "fork b", "a join", "b join", "join gate", "gate END yes", *ways_back)

    def workflow(second):
        arms = [{"id": "a", "outputs": ["x"]}, {"id": "b", "outputs": [second]}]
        rest = [{"id": "join", "inputs": ["x", second], "outputs": []}, {"id": "gate", "outputs": []}]
        return {"nodes": [{"id": "fork", "outputs": []}, *arms, *rest][::step], "edges": edges[::step]}

    assert check(workflow("y")) == []
    assert "can run at the same time" in message(workflow("x"))


def test_an_action_without_a_route_ends_the_run_and_the_outputs_are_read_there():
    def workflow(read, action="more"):
        nodes = [{"id": "a", "outputs": ["x"], "actions": ["more", "done"]}, {"id": "b", "outputs": ["x"]}]
        return {"nodes": nodes, "edges": routes(f"a b {action}"), "outputs": {"result": read}}

    assert check(workflow("$.shared.x")) == ['warning output-collision: "x"']
    assert "warning maybe-missing: b" in check(workflow("$.b.outputs.x"))
    assert "warning maybe-missing: b" not in check(workflow("$.b.outputs.x", "mroe"))
    retry = "{nodes: [{id: a, outputs: [x], actions: [again, done]}], edges: [{from: a, to: a, action: again}]"
    assert check(retry + ", outputs: {result: $.a.outputs.y}}") == ["unresolved-reference: y"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{nodes: [{id: a, outputs: []}], start_node: START, edges: [{from: START, to: a}, {from: a, to: END}]}", []),
        ("{nodes: [{id: a, outputs: []}, {id: b}], step: 1, edges: [{from: a, to: b, sources: 1, targets: 2}]}", []),
        ("{nodes: [{id: a, outputs: [x]}, {id: a, outputs: [x]}]}", ["duplicate-node: a"]),
        (
            "{nodes: [{id: 01-a, outputs: [x]}], outputs: {x: $.01-a.outputs.x, y: $.01-a.outputs.y}}",
            ["unresolved-reference: y"],
        ),
        (
            "{nodes: [{id: a}, {id: b, inputs: {t: string}, io_map: {t: '$.a.outputs.all[*].t'}}]}",
            ["type-mismatch: '$.a.outputs.all[*].t'"],
        ),
    ],
)
def test_one_cause_gives_one_finding_and_no_cause_none(text, expected):
    assert check(text) == expected


@pytest.mark.parametrize(
    ("mappings", "expected"),
    [
        ("{fetsh: {output_mappings: {page: text}}}", "unknown-node: fetsh"),
        ("{download: {output_mappings: {page: text}}}", "unknown-node: download"),
        ("{fetch: {page: text}}", "schema-violation: page"),
        ("{fetch: {output_mappings: {text: page}}}", "unknown-field: text"),
        ("{parse: {input_mappings: {page: text}}}", "unknown-field: page"),
    ],
)
def test_a_mapping_that_goes_astray_is_the_only_finding(mappings, expected):
    text = f"nodes: [{{id: fetch, outputs: [page]}}, {{id: parse, inputs: [text]}}]\nmappings: {mappings}"
    assert check(text) == [expected]
    if expected.startswith("unknown-field"):
        assert check(fixed(text, unsafe=True)) == []


def test_a_template_with_statements_has_names_of_its_own():
    prompt = "{% for hit in hits %}{{ hit.title }} {{ loop.index }}{% endfor %} {{ s.totl }}"
    assert check(after_search(params={"prompt": prompt})) == ["unresolved-reference: totl"]


def test_the_rest_of_a_scatter_node_is_checked_too():
    assert check(scatter().replace("gather:", "io_map: {n: $.s.outputs.totl}\n            gather:")) == [
        "unresolved-reference: totl"
    ]
    text = scatter(last="{id: inner, type: llm, params: {prompt: '${each.inputs.tone}'}}")
    assert (
        check(text.replace("gather:", "inputs: [user]\n            params: {tone: '{{user.x}}'}\n            gather:"))
        == []
    )
    edges = "        edges: [{from: s, to: each}, {from: each, to: s, action: agian}]"
    text = scatter().replace("gather:", "actions: [again, done]\n            gather:").rstrip() + f"\n{edges}"
    assert "invalid-route: agian" in check(text)


@pytest.mark.parametrize(
    ("read", "advice"),
    [
        ("${input.topic}", "did you mean `inputs`?"),
        ("${item.title}", "did you mean `hit`?"),
        ("${steps.s.outputs.total}", "did you mean `s.outputs.total`?"),
        ("${topic.x}", "did you mean the workflow input `topic`?"),
        ("${hit.nope}", "`hit` has no field `nope`"),
        ("${s.output.total} found", "did you mean `s.total`?"),
    ],
)
def test_advice_on_a_path(read, advice):
    text = scatter(last=f"{{id: inner, type: llm, params: {{prompt: '{read}'}}}}")
    assert advice in message(text.replace("nodes:", "inputs: [topic]\n        nodes:"), catalogs=CATALOG)


@pytest.mark.parametrize(
    ("declared", "advice"),
    [
        ("str", "`object` or `any`"),
        ("{type: array, items: string}", "write `{type: string}`"),
        ("{type: [string, null]}", 'write `"null"` in quotes'),
    ],
)
def test_advice_on_a_declaration(declared, advice):
    assert advice in message(f"nodes: [{{id: a, outputs: {{x: {declared}}}}}]")


def test_map_takes_an_item_variable_and_the_path_of_a_store_key():
    report = report_of(scatter(last="{id: inner, inputs: [doc], outputs: [text]}"))
    after = map_node(report, "inner", [("doc", "hit")], [("text", "$.shared.draft")]).source.text
    assert "io_map: {doc: $.hit}" in after
    assert "output_mappings: {text: draft}" in after
    with pytest.raises(EditRefusedError, match="give the key alone"):
        map_node(report, "inner", [], [("text", "$.s.outputs.text")])


@pytest.mark.parametrize(
    ("read", "mended"),
    [
        ("$.a.outputs.all.0.x", "$.a.outputs.all[0].x"),
        ("$.a.outputs.data.all", "$.a.outputs.all"),
        ("$.a.outputs.all.length", "$.a.outputs.all.length"),
    ],
)
def test_a_path_is_mended_as_it_was_meant(read, mended):
    text = f"nodes: [{{id: a, outputs: {{all: array}}}}]\noutputs:\n  result: {read}\n"
    assert fixed(text, unsafe=True) == text.replace(read, mended)


def test_a_value_that_one_route_needs_is_not_moved_unasked():
    nodes = [{"id": "a", "outputs": ["x"]}, {"id": "b", "outputs": ["x"]}, {"id": "c", "inputs": ["x"]}]
    workflow = {"nodes": nodes, "edges": routes("a b more", "a c done", "b c")}
    assert check(fixed(workflow, unsafe=True)) == ['warning output-collision: "x"']


def test_a_broken_chain_is_mended_with_one_edge():
    nodes = [{"id": "a", "outputs": ["x"]}, {"id": "b", "inputs": ["x"]}]
    mended = json.loads(fixed({"nodes": nodes, "edges": routes("START a", "b END")}, unsafe=True))
    assert mended["edges"] == routes("START a", "b END", "a b")


def whole(required=(), **members):
    properties = {name: {"type": kind} for name, kind in members.items()}
    return {"type": "object", "description": "All of them.", "properties": properties, "required": list(required)}


def described_whole(path, **more):
    nodes = [
        {
            "id": "a",
            "inputs": whole(["topic"], topic="string", limit="integer"),
            "outputs": whole(type="string") | more,
        },
        {"id": "b", "inputs": {"text": "string"}, "outputs": {}, "io_map": {"text": path}},
    ]
    return {"inputs": whole(topic="string") | more, "nodes": nodes}


def test_one_json_schema_may_declare_all_the_fields():
    assert marks(described_whole("$.a.outputs.type")) == []
    assert marks(described_whole("$.a.outputs.properties")) == ["unresolved-reference: properties"]
    assert marks(described_whole("$.inputs.other")) == ["unresolved-reference: other"]
    assert marks(described_whole("$.a.outputs.type") | {"inputs": whole()} | {"store": "namespaced"}) == [
        'missing-input: "a"'
    ]


@pytest.mark.parametrize("path", ["$.a.outputs.other", "$.inputs.other", "$.shared.other"])
def test_such_a_schema_may_allow_more_fields(path):
    assert marks(described_whole(path, additionalProperties=True)) == []


def test_two_fields_may_be_named_type_and_properties():
    workflow = described_whole("$.a.outputs.properties")
    workflow["nodes"][0]["outputs"] = {"type": "object", "properties": {"type": "string"}}
    assert marks(workflow) == []


def test_an_input_is_declared_among_the_properties_of_such_a_schema():
    declared = [json.loads(text)["inputs"] for text in fixes(described_whole("$.inputs.other")).values()]
    assert whole(topic="string", other="string") in declared
