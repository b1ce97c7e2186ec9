import pytest

from support import marks, message


def fields(*entries):
    return {"fields": [{"description": "", **entry} for entry in entries]}


REGISTRY = {
    "agents": {
        "find": {
            "input_schema": fields(
                {"name": "topic", "type": "string"},
                {"name": "mode", "type": "enum", "required": False, "allowed_values": ["fast", "deep"]},
            ),
            "output_schema": fields(
                {"name": "hits", "type": "array", "items_type": "string"},
                {"name": "total", "type": "integer"},
                {"name": "report", "type": "string"},
                {"name": "extras", "type": "array", "required": False},
            ),
        },
        "sum": {
            "input_schema": fields(
                {"name": "docs", "type": "array"}, {"name": "more", "type": "array", "required": False}
            ),
            "output_schema": fields({"name": "text", "type": "string"}),
        },
    }
}


def edges(*names):
    return [{"from_node": pair.split(">")[0], "to_node": pair.split(">")[1]} for pair in names]


def chain(io_map, literals=({"topic": "ice"},), routes=("START>a", "a>b", "b>END"), **second):
    return {
        "workflow_type": "AKDResearchWorkflow",
        "nodes": [
            {"id": "a", "type": "find", "input": {"fields": list(literals)}},
            {"id": "b", "type": "sum", "io_map": io_map, **second},
        ],
        "edges": edges(*routes),
    }


def check(workflow):
    return marks(workflow, catalogs=REGISTRY)


WIRED = {"docs": "$.a.outputs.hits"}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("$.a.outputs.hits", []),
        ("$['a']['outputs']['hits']", []),
        ("$.a.outputs.hits[0].deeper.still", []),
        ("$.a.outputs.report.really_a_model", []),
        ("$.ghost.outputs.hits", ["unresolved-reference: ghost"]),
        ("$.a.output.hits", ["unresolved-reference: output"]),
        ("$.a.outputs.hist", ["unresolved-reference: hist"]),
        ("$.a.inputs.mode", ["unresolved-reference: mode"]),
        ("$.b.outputs.text", ["unresolved-reference: b"]),
        ("hits", ["invalid-path: hits"]),
        ("$.a", ["invalid-path: $.a"]),
        ("$.a.outputs.", ["invalid-path: ."]),
        ("$.a.outputs.where", ["invalid-path: where"]),
        ("$.a.outputs.hits[?(@.n > 1)]", ["invalid-path: [?(@.n > 1)]"]),
        ("$.a.outputs.hits[*]", ["warning ineffective: [*]"]),
        ("$.a.outputs.total", ['type-mismatch: "$.a.outputs.total"']),
        ("$.a.outputs.report", ['warning type-mismatch: "$.a.outputs.report"']),
        ("$.a.outputs.extras", ["warning maybe-missing: extras"]),
    ],
)
def test_paths(path, expected):
    assert check(chain({"docs": path})) == expected


def test_an_optional_output_may_feed_an_optional_input():
    assert check(chain({**WIRED, "more": "$.a.outputs.extras"})) == []


def test_a_node_reads_its_own_literals_as_current():
    own = {"input": {"fields": [{"more": [1]}]}}
    assert check(chain({"docs": "$.current.inputs.more"}, **own)) == []
    assert check(chain({"docs": "$.current.inputs.less"}, **own)) == ["unresolved-reference: less"]


def test_a_literal_hides_the_path():
    assert check(chain(WIRED, input={"fields": [{"docs": []}]})) == ['warning ineffective: "docs"']


@pytest.mark.parametrize(
    ("literals", "expected"),
    [
        ([{"topic": "ice", "mode": "fast"}], []),
        ([{"name": "topic", "value": "ice"}], []),
        ([{"topic": {"required": True, "description": "", "type": "string", "value": "ice"}}], []),
        ([{"topic": {"required": True, "description": "", "type": "string"}}], ['missing-input: "a"']),
        ([], ['missing-input: "a"']),
        ([{"topic": "ice"}, {"topic": "snow"}], ['duplicate-key: "topic"']),
        ([{"topik": "ice"}], ['unknown-field: "topik"']),
        ([{"topic": "ice"}, {"mode": "fats"}], ['type-mismatch: "fats"']),
    ],
)
def test_literals(literals, expected):
    assert check(chain(WIRED, literals)) == expected


@pytest.mark.parametrize(
    ("routes", "expected"),
    [
        (["a>b", "b>END"], "has no start"),
        (["START>a", "a>b"], "nothing follows `b`"),
        ([], "no start and no end"),
        (["START>a", "a>END"], "`b` never runs"),
        (["START>a", "a>b", "b>a", "b>END"], "runs no loops"),
        (["START>a", "a>b", "b>b", "b>END"], "runs no loops"),
        (["START>a", "a>b", "a>b", "b>END"], "repeats another"),
        (["START>a", "a>b", "b>START", "b>END"], "no edge can enter `START`"),
        (["START>a", "a>b", "b>END", "END>a"], "no edge can leave `END`"),
        (["start>a", "a>b", "b>END"], "did you mean `START`?"),
        (["START>a", "START>b", "a>END", "b>END"], "`a` does not run before `b`"),
        (["START>b", "b>a", "a>END"], "`a` runs after `b`"),
    ],
)
def test_each_fault_of_the_graph_gives_one_finding(routes, expected):
    assert expected in message(chain(WIRED, routes=routes), catalogs=REGISTRY)


def test_without_ids_a_type_is_the_identity():
    workflow = {"nodes": [{"type": "find"}, {"type_": "find"}], "edges": edges("START>find", "find>END")}
    assert message(workflow) == "two nodes are named `find`; give each an `id` of its own"


def test_an_unknown_agent_is_reported_only_with_a_registry():
    workflow = chain(WIRED, type="summ")
    assert marks(workflow) == []
    assert check(workflow) == ['unknown-type: "summ"']


def test_a_node_that_never_runs_is_still_told_of_a_name_that_does_not_exist():
    workflow = chain({"docs": "$.ghost.outputs.hits"}, routes=["START>a", "a>END"])
    assert check(workflow) == ['orphaned-node: "b"', "unresolved-reference: ghost"]


def test_a_path_among_the_literals_is_plain_text():
    def second(text):
        return chain(None, type="find", input={"fields": [{"topic": text}]})

    assert check(second("$.a.outputs.report")) == ['warning ineffective: "$.a.outputs.report"']
    assert check(second("$.50 a piece")) == check(second("$.store.book")) == []


def test_an_entry_of_type_and_value_is_enriched_where_no_object_is_taken():
    assert check(chain(WIRED, [{"topic": {"type": "string", "value": "ice"}}])) == []
    assert check(chain(WIRED, [{"topic": {"type": "string"}}])) == ['missing-input: "a"']
    assert check(chain(WIRED, [{"topic": {"type": "place", "value": "ice"}}])) == ['warning type-mismatch: "topic"']
