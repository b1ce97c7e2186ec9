import pytest

import wirelint
from support import write_files

TYPED = "nodes: [{id: a, type: fetch}, {id: b, inputs: [x], io_map: {x: $.a.outputs.bdoy}}]"
CATALOG = {"nodes": {"fetch": {"outputs": ["body"]}}}


def test_a_finding_has_its_place_and_message():
    (finding,) = wirelint.check(TYPED, catalogs=CATALOG)
    assert (finding.rule, finding.start, finding.end) == ("unresolved-reference", (1, 76), (1, 80))
    assert finding.message == "`a.outputs` has no field `bdoy`; did you mean `body`?"


def test_a_path_brings_its_catalog_and_notices_a_change(tmp_path):
    assert wirelint.check(TYPED, path=tmp_path / "a.yaml") == []
    write_files(tmp_path, {"wirelint.catalog.json": CATALOG})
    assert len(wirelint.check(TYPED, path=tmp_path / "a.yaml")) == 1


def test_rules_can_be_chosen():
    assert wirelint.check(TYPED, catalogs=CATALOG, ignore=["unresolved-reference"]) == []
    assert len(wirelint.check(TYPED, catalogs=CATALOG, select=["unresolved-reference"])) == 1


def test_text_that_is_no_workflow_never_passes():
    assert [finding.rule for finding in wirelint.check("Sure! Here is your workflow.")] == ["unknown-dialect"]


@pytest.mark.parametrize(
    ("text", "options", "error", "words"),
    [
        ({"nodes": []}, {}, TypeError, "json.dumps"),
        (TYPED, {"dialect": "flwo"}, ValueError, "did you mean `flow`"),
        (TYPED, {"select": ["cycel"]}, ValueError, "did you mean `cycle`"),
        (TYPED, {"catalogs": "missing.json"}, wirelint.SetupError, "cannot read"),
    ],
)
def test_a_wrong_call_says_what_to_do(text, options, error, words):
    with pytest.raises(error, match=words):
        wirelint.check(text, **options)


def test_one_rule_needs_no_list():
    text = "nodes: [{id: a, outputs: [x]}, {id: b, io_map: {x: $.a.outputs.y}}]"
    assert [each.rule for each in wirelint.check(text, select="unresolved-reference")] == ["unresolved-reference"]
    assert wirelint.check(text, ignore="unresolved-reference") == []
