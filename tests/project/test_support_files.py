"""Catalogs and mapping files get findings of their own."""

import pytest

from support import marks, run, write_files

CATALOG = """
    nodes:
      search: {outputs: {hits: array, page: {properties: {title: {type: string}}}, extra: object}}
      summarise: {inputs: {documents: array}}
      opaque: {}
    """
STORED = {"confidence": 1, "reason": "", "model": "m", "approved_at": "2026-01-01T00:00:00Z"}


def layouts(source, target, name, output):
    pair = f"{source}->{target}"
    entry = {"source_type": source, "target_type": target, "input": name, "output": output}
    generated = {"mapping": {name: output}, "confidence": 0.9, "user_approved": True}
    return {
        "field_mappings.json": {"version": "1", "mappings": {pair: {name: output}}},
        "llm_generated_mappings.json": {"mappings": {pair: generated}},
        ".wirelint/mappings.json": {"format_version": 1, "mappings": [entry | STORED]},
    }


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, {"wirelint.catalog.yaml": CATALOG})
    return tmp_path


@pytest.mark.parametrize(
    ("mapping", "expected"),
    [
        (("search", "summarise", "documents", "hits"), []),
        (("search", "summarise", "documents", "hist"), ["unresolved-reference: hist"]),
        (("search", "summarise", "docs", "hits"), ["unknown-field: docs"]),
        (("search", "summarise", "documents", "page.titel"), ["unresolved-reference: titel"]),
        (("search", "summarise", "documents", "extra.any.thing"), []),
        (("serach", "summarise", "documents", "x"), ["warning unknown-type: serach"]),
        (("elsewhere", "opaque", "x", "y"), []),
    ],
)
def test_a_mapping_is_held_to_the_catalog(project, mapping, expected):
    for name, content in layouts(*mapping).items():
        assert [each.replace('"', "") for each in marks(content, path=project / name)] == expected


def test_a_folder_s_check_reports_and_fixes_them(project):
    write_files(project, layouts("search", "summarise", "documents", "hist"))
    assert "Checked 1 catalog and 3 mapping files: 3 errors." in run("check", cwd=project).stdout
    run("check", "--fix", "--unsafe-fixes", cwd=project)
    assert run("check", cwd=project).returncode == 0


def test_a_mapping_that_was_not_approved_is_not_checked(project):
    entry = {"mapping": {"docs": "hist"}, "confidence": 0.9, "user_approved": False}
    assert marks({"mappings": {"search->summarise": entry}}, path=project / "llm_generated_mappings.json") == []


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("wirelint.catalog.yaml", "nodes: {a: {ouptuts: []}}", "wirelint.catalog.yaml:1:13: error[schema-violation]"),
        ("wirelint.catalog.yaml", "nodes: [", "error[syntax-error]"),
        ("types/tools.json", {"tools": [{"name": "a"}]}, "error[schema-violation]"),
        ("field_mappings.json", '{"a->b": {"x": 1}}', "field_mappings.json:1:16: error[schema-violation]"),
        ("field_mappings.json", '{"a->b": {"x": ', "error[syntax-error]"),
        (".wirelint/mappings.json", {"format_version": 9, "mappings": []}, "format version"),
    ],
)
@pytest.mark.parametrize("is_named", [False, True])
def test_a_malformed_one_is_a_finding(tmp_path, name, content, expected, is_named):
    write_files(tmp_path, {"package.json": {}, "types/ok.json": {"nodes": {}}, name: content})
    write_files(tmp_path, {"wirelint.toml": 'catalogs = ["types"]'})
    done = run("check", name if is_named else ".", "--output-format", "concise", cwd=tmp_path)
    assert (done.returncode, expected in done.stdout) == (1, True), done


def test_another_tool_s_file_of_the_same_name_is_passed_over(tmp_path):
    files = {"field_mappings.json": {"mappings": {"properties": {"a": {}}}}, "b/agent_registry.json": [1]}
    write_files(tmp_path, files | {"c/field_mappings.json": "{"})
    assert run("check", cwd=tmp_path).stdout == "Checked 0 files: no workflow was found.\n"


def test_a_pattern_for_workflows_does_not_claim_the_catalog(project):
    write_files(project, {"wirelint.toml": 'dialects."*.yaml" = "flow"'})
    assert run("check", cwd=project).stdout == "Checked 1 catalog: no findings.\n"
