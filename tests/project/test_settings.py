import pytest

import wirelint
from support import marks, write_files

FAULTY = "nodes: [{id: a, outputs: [x]}, {id: b, io_map: {x: $.a.outputs.y}}]"


@pytest.mark.parametrize(
    "files",
    [
        {"wirelint.toml": '[rules]\nunresolved-reference = "warning"'},
        {"wirelint.toml": b'\xef\xbb\xbf[rules]\r\nunresolved-reference = "warning"\r\n'},
        {"pyproject.toml": '[tool.wirelint.rules]\nunresolved-reference = "warning"'},
        {"wirelint.toml": 'rules.unresolved-reference = "warning"', "sub/pyproject.toml": "[project]"},
    ],
)
def test_the_nearest_settings_set_severities(tmp_path, files):
    write_files(tmp_path, files)
    assert marks(FAULTY, path=tmp_path / "sub/a.yaml") == ["warning unresolved-reference: y"]


def test_a_pattern_chooses_the_dialect_and_paths_count_from_the_settings(tmp_path):
    write_files(
        tmp_path,
        {
            "wirelint.toml": 'catalogs = ["types.yaml"]\ndialects = {"jobs/*.yaml" = "akd"}',
            "types.yaml": "nodes: {fetch: {}}",
        },
    )
    found = marks("nodes: [{id: a, type: fecth}]\nedges: []", path=tmp_path / "jobs/a.yaml")
    assert found == ["unknown-type: fecth", "dead-end: []"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\nexclud = []", "wirelint.toml:2:1: unknown key `exclud`; did you mean `exclude`?"),
        ('[rules]\ncycel = "off"', "wirelint.toml:2:1: unknown key `cycel`; did you mean `cycle`?"),
        ('[rules]\ncycle = "of"', "did you mean `off`?"),
        ('model = "gpt"', "unknown key `model`"),
        ("exclude = 1979-05-27", "must be an array"),
        ("\n\nexclude = [", "this is not TOML"),
    ],
)
def test_wrong_settings_name_the_file_and_the_way_out(tmp_path, text, words):
    (tmp_path / "wirelint.toml").write_text(text)
    with pytest.raises(wirelint.SetupError) as raised:
        marks(FAULTY, path=tmp_path / "a.yaml")
    assert words in str(raised.value)
