import json
from random import Random

import pytest
import yaml

from support import marks, message
from wirelint import check
from wirelint.syntax.document import OPAQUE, At
from wirelint.syntax.limits import MAX_BYTES
from wirelint.syntax.read import read


def value_of(text, language="yaml"):
    source = read(text, language)
    assert source.problems == []
    return source.documents[0].root


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *((word, word) for word in ["on", "no", "Yes", "12:30", "2027-01-02", "1_000", "0b1", "1.2.3"]),
        ("010", 10),
        ("0o10", 8),
        ("0x1F", 31),
        ("1e3", 1000.0),
        ("-.inf", float("-inf")),
        ("~", None),
        ("", None),
        ("True", True),
        ("'true'", "true"),
        ("!!str 5", "5"),
        ("!!int '5'", 5),
        ("!Ref Queue", OPAQUE),
        ("!If [a, b, c]", OPAQUE),
        ("one\u2028two\x85three", "one\u2028two\x85three"),
    ],
)
def test_yaml_scalars_follow_version_1_2(written, value):
    assert value_of(f"key: {written}") == {"key": value}


def test_yaml_keys_stay_as_written():
    assert list(value_of("on: 1\n010: 2\nnull: 3\n'<<': 4")) == ["on", "010", "null", "<<"]


def test_own_keys_and_earlier_merges_win():
    root = value_of("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 0, <<: [*a, *b]}")
    assert root["c"] == {"x": 0, "y": 1, "z": 2}


def test_a_fault_in_merged_content_is_shown_where_it_is_written():
    assert marks("""
        x-base: &base
          io_map: {text: $.ghost.outputs.text}
        nodes:
          - {<<: *base, id: a}
          - {<<: *base, id: b}
    """) == ["unresolved-reference: ghost"]


def test_each_document_is_checked_with_positions_in_the_file():
    workflow = "nodes:\n  - {id: a, io_map: {x: $.%s.outputs.x}}\n"
    found = check(f"{workflow % 'one'}---\nkind: Service\n---\n{workflow % 'two'}")
    assert [(each.rule, each.start.line) for each in found] == [
        ("unresolved-reference", 2),
        ("unresolved-reference", 7),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("nodes: &n\n  - {id: a, outputs: [], more: *n}", "no anchor `&n` is complete"),
        ("nodes:\n  - {id: a, outputs: [], <<: 5}", "merges only mappings"),
        ("nodes:\n  - id: a\n    outputs: []\n    params:\n      to: {{user.name}}", "in quotes"),
        ("nodes:\n  - id: a\n    outputs: []\n\tname: x", "tab in indentation"),
        ("nodes:\n  - id: a\n    outputs: []\n    name: a: b", "quote a value that holds `: `"),
        ("nodes:\n  - id: a\x0c\n    outputs: []", "U+000C"),
        ('{"nodes": [{"id": "a" "outputs": []}]}', "a comma is missing"),
        ('{"nodes": [{"id": "a", "outputs": [],}]}', "no trailing comma"),
        ('{"nodes": [{"id": "a", /* why */ "outputs": []}]}', "no comments"),
        ('{"nodes": [{"id": \'a\', "outputs": []}]}', "double quotes"),
        ('{"nodes": [{"id": "a", outputs: []}]}', "double quotes"),
        ('{"nodes": [{"id": "a", "outputs": [], "n": NaN}]}', "JSON has no `NaN`"),
        ('{"nodes": [{"id": "a", "outputs": [], "name": "C:\\dir"}]}', "bad escape"),
        ('{"nodes": [{"id": "a", "outputs": []}]} extra', "after the document ends"),
        ('{"nodes": [{"id": "a", "outputs": []', "is not closed"),
    ],
)
def test_a_syntax_error_names_its_cause(text, expected):
    assert expected in message(text)


def test_jsonc_may_have_comments_and_trailing_commas():
    text = '{"nodes": [ // steps\n {"id": "a", "outputs": [], "name": "http://a, ]",}, /* end */ ]}'
    assert marks(text, path="a.jsonc") == []
    assert [each.split(": ")[1] for each in marks(text, path="a.json")] == ["// steps", ",", ",", "/* end */"]


@pytest.mark.parametrize(
    "text", ['{"nodes": [{"id": "a", "outputs": [], "id": "b"}]}', 'nodes:\n- {"id": a, outputs: [], "id": b}']
)
def test_a_repeated_key_points_at_both(text):
    (finding,) = check(text)
    assert (finding.rule, finding.start.column) == ("duplicate-key", text.split("\n")[-1].rindex('"id"') + 1)
    assert finding.related[0].start < finding.start


def test_a_lone_surrogate_is_survived():
    assert marks('{"nodes": [{"id": "\\ud800", "outputs": ["\\ud83c\\udf0a"]}]}') == []


FAULTY = {"nodes": [{"id": "é🌊", "outputs": ["x"]}, {"id": "b", "io_map": {"x": "$['é🌊'].outputs.y"}}]}


@pytest.mark.parametrize("name", ["a.json", "a.yaml"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_gives_the_same_findings_however_it_was_saved(name, encoding, newline):
    text = (
        json.dumps(FAULTY, indent=1, ensure_ascii=False) if name == "a.json" else yaml.dump(FAULTY, allow_unicode=True)
    )
    assert marks(text, path=name) == ["unresolved-reference: y"]
    assert check(text.replace("\n", newline).encode(encoding), path=name) == check(text, path=name)


@pytest.mark.parametrize("name", ["a.json", "a.yaml"])
def test_json_may_be_indented_with_tabs(name):
    assert marks(json.dumps(FAULTY, indent="\t", ensure_ascii=False), path=name) == ["unresolved-reference: y"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("nodes:\n  - {id: café, outputs: []}".encode("cp1252"), "not UTF-8 text: byte 0xE9"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "byte 0x89"),
        (b"PK\x03\x04\x14\0\0\0", "NUL bytes"),
    ],
)
def test_bytes_that_are_not_text_are_named_as_such(content, expected):
    (finding,) = check(content, path="a.yaml")
    assert finding.rule == "syntax-error"
    assert expected in finding.message


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.yaml", BOMB, "1,000,000 values"),
        ("a.yaml", "[" * 100_000, "200 levels"),
        ("a.json", "[" * 100_000, "200 levels"),
        ("a.json", "[" * 201 + "]" * 201, "200 levels"),
        ("a.json", " " * (MAX_BYTES + 1), "32 MB"),
    ],
    ids=["aliases", "deep yaml", "deep json", "just too deep", "large"],
)
def test_input_past_a_limit_is_refused(name, text, expected):
    (finding,) = check(text, path=name)
    assert finding.rule == "limit-exceeded"
    assert expected in finding.message


def test_nesting_at_the_limit_is_checked():
    deep = "[" * 195 + '"${ghost.x}"' + "]" * 195
    assert marks('{"nodes": [{"id": "a", "params": {"p": ' + deep + "}}]}") == ["unresolved-reference: ghost"]


def test_a_part_of_a_string_is_found_through_any_escaping_and_folding():
    for seed in range(400):
        random = Random(seed)
        pieces = ["word", " ", "  ", "\n", "\t", "é", "🌊", '"', "'", "\\", "#", ": ", "x" * 30]
        before, after = ("".join(random.choices(pieces, k=random.randint(0, 12))) for _ in range(2))
        root = {"key": f"{before}TARGET{after}"}
        style, unicode = random.choice([None, "'", '"', "|", ">", "json"]), random.random() < 0.5
        if style == "json":
            text = json.dumps(root, ensure_ascii=not unicode)
        else:
            text = yaml.dump(root, default_style=style, width=25, allow_unicode=unicode)
        (document,) = read(text, "json" if style == "json" else "yaml").documents
        start, end = document.span(At(document.root, "key").within(len(before), len(before) + 6))
        assert text[start:end] == "TARGET", f"seed {seed}"
