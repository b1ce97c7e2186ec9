"""Plans, built without a model."""

import json

import pytest
import yaml

import wirelint
from wirelint.fixes.tiers import matches_among
from wirelint.planner import PlanError, build

DIALECTS = ["flow", "akd", "pflow"]
CATALOG = {
    "nodes": {
        "find": {"inputs": {"query": "string"}, "outputs": {"hits": "array", "note": {"required": False}}},
        "rank": {"inputs": {"hits": "array"}, "outputs": {"hits": "array"}},
        "count": {"inputs": {"Hits": "array"}, "outputs": {"total": "integer"}},
        "digest": {"inputs": {"papers": "array"}, "outputs": {"text": "string"}},
        "annotate": {"inputs": {"note": "string"}, "outputs": {}},
        "label": {"inputs": {"total": "boolean"}, "outputs": {}},
        "cut": {"inputs": {"text": {"type": "integer", "default": 3}}, "outputs": {}},
        "gate": {"inputs": {}, "outputs": {}, "actions": ["accept", "reject"]},
        "shape": {"inputs": {"layout": "object"}, "outputs": {}},
    }
}
FIND = {"type": "find", "inputs": {"query": "ice"}}


def built(*nodes, dialect="flow", **options):
    nodes = [{"type": node} if isinstance(node, str) else node for node in nodes]
    return build({"nodes": nodes}, dialect, catalogs=CATALOG, **options)


def wires(*nodes, **options):
    return {f"{wire.node}.{wire.input}": wire.source for wire in built(*nodes, **options).wires}


def refusal(*nodes, **options):
    with pytest.raises(PlanError) as caught:
        built(*nodes, **options)
    (objection,) = caught.value.objections
    return objection


def edges(result):
    return [tuple(edge.values()) for edge in yaml.safe_load(result.text)["edges"]]


def with_mappings(folder, mappings):
    (folder / "field_mappings.json").write_text(json.dumps(mappings))
    return folder


@pytest.mark.parametrize(
    ("dialect", "reference", "ends"),
    [
        ("flow", "$.find_1.outputs.hits", True),
        ("akd", "$.find_1.outputs.hits", True),
        ("pflow", "${find_1.hits}", False),
    ],
)
def test_a_chain_is_written_in_each_dialect(dialect, reference, ends):
    result = built(FIND, "rank", dialect=dialect)
    assert reference in result.text
    assert edges(result) == [("START", "find_1")] * ends + [("find_1", "rank_1")] + [("rank_1", "END")] * ends
    assert wirelint.check(result.text, catalogs=CATALOG) == []


def test_ids_count_each_type_and_avoid_those_given():
    result = built(FIND, FIND | {"id": "find_3"}, FIND, "rank", dialect="akd")
    assert [node["id"] for node in json.loads(result.text)["nodes"]] == ["find_1", "find_3", "find_4", "rank_1"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_nearest_ancestor_wins_and_a_sibling_is_no_ancestor(dialect):
    assert wires(FIND, "rank", "count", dialect=dialect)["count_1.Hits"] == "rank_1.hits"
    assert wires(FIND, "rank", {"type": "count", "depends_on": ["find_1"]}, dialect=dialect) == {
        "rank_1.hits": "find_1.hits",
        "count_1.Hits": "find_1.hits",
    }


def test_an_ancestor_is_found_however_far_back():
    assert wires(FIND, *["cut"] * 400, "rank") == {"rank_1.hits": "find_1.hits"}


def test_the_tiers_see_a_few_outputs_for_each_input_however_long_the_plan(monkeypatch):
    seen = []
    monkeypatch.setattr(
        "wirelint.planner.sources.matches_among",
        lambda offers, *rest: seen.extend(offers) or matches_among(offers, *rest),
    )
    assert len(built(FIND, *["rank", "count", "label", "annotate"] * 50).wires) == 200
    assert 100 <= len(seen) <= 5 * 200


def test_an_explicit_mapping_beats_a_nearer_name(tmp_path):
    folder = with_mappings(tmp_path, {"find->count": {"Hits": "hits"}, "find->digest": {"papers": "hits"}})
    found = wires(FIND, "rank", "count", "digest", folder=folder)
    assert found["count_1.Hits"] == found["digest_1.papers"] == "find_1.hits"


def test_a_name_of_the_wrong_type_feeds_nothing():
    assert wires(FIND, "count", "label")["label_1.total"] == "label_1_total"


def test_an_optional_output_is_taken_only_where_a_person_names_it(tmp_path):
    assert "`find_1.note` may be absent" in refusal(FIND, "annotate", dialect="akd").summary
    for result in (
        built(FIND, "annotate", dialect="akd", folder=with_mappings(tmp_path, {"find->annotate": {"note": "note"}})),
        built(FIND, {"type": "annotate", "sources": {"note": "find_1.note"}}, dialect="akd"),
    ):
        assert [finding.rule for finding in result.warnings] == ["maybe-missing"]


def test_a_value_from_behind_a_choice_is_not_taken_at_a_join():
    other = {"type": "cut", "depends_on": []}
    assert wires("gate", FIND, other, {"type": "rank", "depends_on": ["find", "cut"]}) == {"rank_1.hits": "rank_1_hits"}


def test_no_edge_leads_around_a_gate():
    result = built(FIND, {"type": "gate", "action": "reject"}, {"type": "rank", "depends_on": ["find", "gate"]})
    assert [edge for edge in edges(result) if edge[1] == "rank_1"] == [("gate_1", "rank_1", "reject")]
    assert ("gate_1", "END", "accept") in edges(result)


@pytest.mark.parametrize("dialect", ["flow", "pflow"])
def test_what_nothing_feeds_becomes_a_workflow_input_of_its_own(dialect):
    assert list(yaml.safe_load(built("find", dialect=dialect).text)["inputs"]) == ["query"]
    assert wires("find", "find", dialect=dialect) == {"find_1.query": "find_1_query", "find_2.query": "find_2_query"}


def test_nodes_that_insist_on_one_name_share_the_input():
    delete = {"type": "delete-file", "inputs": {"file_path": "a"}}
    assert json.loads(built(delete, delete, dialect="pflow").text)["inputs"] == {"confirm_delete": {"type": "boolean"}}


def test_outputs_are_mapped_only_where_they_collide():
    assert "output_mappings" not in built(FIND, "count").text
    assert built(FIND, FIND).moved == {"find_1.hits": "find_1_hits", "find_1.note": "find_1_note"}
    assert not built(FIND, FIND, dialect="pflow").moved


def test_a_name_from_the_plan_is_used_if_it_is_legal_and_free():
    named = FIND | {"output_names": {"hits": "ice_papers", "note": "find_2"}}
    assert built(named, FIND).moved == {"find_1.hits": "ice_papers", "find_1.note": "find_1_note"}


def test_an_output_moves_away_from_an_optional_input_that_it_would_break():
    result = built({"type": "digest", "inputs": {"papers": []}}, "cut")
    assert result.moved == {"digest_1.text": "digest_1_text"}
    assert "input_mappings" not in result.text


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("language", ["json", "yaml"])
def test_values_survive(dialect, language):
    layout = {"type": "grid", "description": "no: #1\n\x1b[2J é", "value": ["yes", 1.5, None, {}]}
    result = built({"type": "shape", "inputs": {"layout": layout}}, dialect=dialect, language=language)
    (node,) = (json.loads if language == "json" else yaml.safe_load)(result.text)["nodes"]
    assert (node["input"]["fields"][0]["layout"]["value"] if dialect == "akd" else node["params"]["layout"]) == layout
    assert "\x1b" not in result.text


@pytest.mark.parametrize(
    ("nodes", "rule", "place", "words"),
    [
        (["fnd"], "unknown-type", (0, "type"), "did you mean `find`"),
        (["find"], "missing-input", (0, "type"), "`query` of `find_1`"),
        ([FIND | {"id": "a"}, FIND | {"id": "a"}], "duplicate-node", (1, "id"), "`a`"),
        ([FIND | {"id": "END"}], "schema-violation", (0, "id"), "cannot be an id"),
        ([FIND | {"id": "a b"}], "schema-violation", (0, "id"), "cannot be an id"),
        ([FIND, FIND | {"depends_on": ["find_9"]}], "unknown-node", (1, "depends_on", 0), "`find_9`"),
        ([FIND | {"depends_on": ["find_2"]}, FIND], "cycle", (0, "depends_on"), "wait for each other"),
        ([{"type": "gate", "action": "acept"}], "invalid-route", (0, "action"), "did you mean `accept`"),
        ([{"type": "shape", "inputs": {"layout": 3}}], "type-mismatch", (0, "inputs", "layout"), "an object"),
        ([{"type": "cut", "inputs": {"txt": 3}}], "unknown-field", (0, "inputs", "txt"), "`text`"),
        ([{"type": "cut", "sources": {"txt": "a.b"}}], "unknown-field", (0, "sources", "txt"), "`text`"),
        ([FIND | {"sources": {"query": "a.b"}}], "schema-violation", (0, "sources", "query"), "both"),
        (
            [{"type": "rank", "sources": {"hits": "find_1.hits"}}, FIND],
            "unresolved-reference",
            (0, "sources", "hits"),
            "",
        ),
    ],
)
def test_a_refusal_names_its_cause_and_its_place(nodes, rule, place, words):
    objection = refusal(*nodes, dialect="akd")
    assert (objection.rule, objection.place) == (rule, ("nodes", *place))
    assert words in objection.message


def test_damaged_mappings_are_not_passed_over(tmp_path):
    with pytest.raises(wirelint.SetupError, match="damaged"):
        built(FIND, folder=with_mappings(tmp_path, {"find->rank": 3}))
