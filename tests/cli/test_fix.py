"""`--fix`, `--diff` and `wirelint map`, as processes."""

import codecs
import hashlib
import json
import os
import subprocess
import sys

import pytest

from support import run, write_files

COLLIDING = "nodes:\n  - {id: a, outputs: [x]}\n  - {id: b, outputs: [x], io_map: {v: $.a.outputs.xx}}\n"
MENDED = COLLIDING.replace("a, outputs: [x]", "a, outputs: [x], output_mappings: {x: a_x}")


def test_fix_applies_what_is_safe_and_reports_the_rest(tmp_path):
    write_files(tmp_path, {"a.yaml": COLLIDING})
    done = run("check", "--fix", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "a.yaml").read_text()) == (1, MENDED)
    assert run("check", "--fix", "--unsafe-fixes", cwd=tmp_path).returncode == 0


def test_a_diff_changes_nothing_and_applies_as_a_patch(tmp_path):
    content = codecs.BOM_UTF8 + COLLIDING.replace("\n", "\r\n").encode().rstrip()
    write_files(tmp_path, {"a.yaml": content})
    done = run("check", "--diff", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "a.yaml").read_bytes()) == (1, content)
    subprocess.run(["git", "apply", "-p0", "--whitespace=nowarn"], input=done.stdout.encode(), cwd=tmp_path, check=True)
    assert (tmp_path / "a.yaml").read_bytes() == codecs.BOM_UTF8 + MENDED.replace("\n", "\r\n").encode().rstrip()


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_the_encoding_the_mode_and_a_link_survive(tmp_path, codec):
    def encoded(text):
        return (codecs.BOM_UTF16_BE if codec == "utf-16-be" else b"") + text.encode(codec)

    write_files(tmp_path, {"real/a.yaml": encoded(COLLIDING)})
    (tmp_path / "real/a.yaml").chmod(0o640)
    (tmp_path / "link.yaml").symlink_to("real/a.yaml")
    run("check", "--fix", "link.yaml", cwd=tmp_path)
    assert (tmp_path / "link.yaml").is_symlink()
    assert ((tmp_path / "real/a.yaml").read_bytes(), (tmp_path / "real/a.yaml").stat().st_mode & 0o777) == (
        encoded(MENDED),
        0o640,
    )


def test_standard_input_is_fixed_to_standard_output():
    assert run("check", "--fix", "-", stdin=COLLIDING.encode()).stdout == MENDED


@pytest.mark.parametrize(
    "trouble",
    [
        pytest.param("resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))", id="a full disk"),
        pytest.param("os.fsync = lambda _: os.kill(os.getpid(), 9)", id="a kill"),
    ],
)
def test_a_failed_write_leaves_the_old_files_whole(tmp_path, trouble):
    store = json.dumps({"format_version": 1, "mappings": []})
    write_files(tmp_path, {"a.yaml": COLLIDING, ".wirelint/mappings.json": store})
    setup = (
        f"import os, resource; from wirelint.cli.main import main; from wirelint.project.mappings import *; {trouble}; "
    )
    for work in "exit(main(['check', '--fix']))", "remember('.wirelint/mappings.json', [Approval(*'abcd', 1, '', '')])":
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        done = subprocess.run([sys.executable, "-c", setup + work], cwd=tmp_path, capture_output=True, env=environment)
        assert done.returncode == -9 or b"cannot write" in done.stderr
    assert ((tmp_path / "a.yaml").read_text(), (tmp_path / ".wirelint/mappings.json").read_text()) == (COLLIDING, store)


def test_json_output_carries_edits_that_any_program_can_apply(tmp_path):
    write_files(tmp_path, {"a.yaml": COLLIDING})
    fix = json.loads(run("check", "--output-format", "json", cwd=tmp_path).stdout)[0]["fixes"][0]
    place = {"line": 2, "column": 25}
    assert (fix["safe"], fix["edits"]) == (
        True,
        [{"start": place, "end": place, "text": ", output_mappings: {x: a_x}"}],
    )


def test_map_merges_into_a_flow_node(tmp_path):
    write_files(tmp_path, {"a.yaml": COLLIDING})
    done = run("map", "a.yaml", "b", "--input", "v=a.outputs.x", "--input", "w=x", "--output", "x=y2", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "Mapped b.\n")
    assert (
        (tmp_path / "a.yaml")
        .read_text()
        .endswith("io_map: {v: $.a.outputs.x}, input_mappings: {w: x}, output_mappings: {x: y2}}\n")
    )


BINDINGS = [
    {"target": "first", "path": "state.shared"},
    {"target": "mode", "value": "fast"},
    {"target": "second", "path": "state.shared"},
    {"target": "lone", "path": {"root": "state", "parts": ["lone"]}},
    {"target": "sum", "expression": {"kind": "path", "path": "state.lone"}},
]


def draft(**step):
    state = {name: {"default": ""} for name in ("shared", "lone", "other")}
    head = {"name": "n", "start": "a", "input_schema": {}, "output_schema": {}, "state_schema": {"properties": state}}
    return head | {"steps": {"a": {"use": "demo.x", **step}}, "routes": {"a": {"ok": "__end__"}}}


def mapped(folder, workflow, *arguments):
    write_files(folder, {"a.json": workflow})
    before = (folder / "a.json").read_bytes()
    done = run("map", "a.json", "a", *arguments, cwd=folder)
    assert done.returncode == 0 or (folder / "a.json").read_bytes() == before
    return done.stderr if done.returncode else json.loads((folder / "a.json").read_text())["steps"]["a"]


@pytest.mark.parametrize(
    ("pair", "position", "binding"),
    [
        ("new=state.other", 5, {"target": "new", "path": "state.other"}),
        ("second=state.other", 2, {"target": "second", "path": "state.other"}),
        ("lone=state.other", 3, {"target": "lone", "path": {"root": "state", "parts": ["other"]}}),
        ('renamed=state."lone"', 3, {"target": "renamed", "path": {"root": "state", "parts": ["lone"]}}),
    ],
)
def test_a_binding_list_keeps_its_order_its_literals_and_its_fan_out(tmp_path, pair, position, binding):
    after = mapped(tmp_path, draft(input=BINDINGS), "--input", pair)["input"]
    assert after == [*BINDINGS[:position], binding, *BINDINGS[position + 1 :]]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--input", "third=state.shared"], "matches 2 bindings, which is ambiguous; replace the whole list"),
        (["--input", "first=state.lone"], "ambiguous"),
        (["--input", "new=state.other", "--input", "mode=state.other"], "a literal, which would be lost"),
        (["--input", "x=state.lone", "--input", "y=state.lone"], "ambiguous"),
        (["--input", "x=stat.lone"], "did you mean `state`?"),
        (["--input", "third=state.shared", "--if-match", "0" * 64], "stale"),
    ],
)
def test_a_request_that_would_lose_something_is_refused_and_changes_nothing(tmp_path, arguments, words):
    assert words in mapped(tmp_path, draft(input=BINDINGS), *arguments)


def test_a_step_that_uses_maps_keeps_them_and_a_fresh_digest_passes(tmp_path):
    workflow = draft(**{"in": {"state.lone": "a"}, "with": {"mode": 1}})
    digest = hashlib.sha256(json.dumps(workflow, indent=2).encode()).hexdigest()
    after = mapped(
        tmp_path, workflow, "--input", "b=state.other", "--output", "text=state.shared", "--if-match", digest
    )
    assert after["in"] == {"state.lone": "a", "state.other": "b"}
    assert after["output"] == [{"source": "text", "target": "state.shared"}]


def test_the_diff_of_a_map_comes_with_the_findings_that_it_would_bring(tmp_path):
    write_files(tmp_path, {"a.yaml": "nodes: [{id: a, outputs: [x]}, {id: b, outputs: [y]}]"})
    done = run("map", "a.yaml", "b", "--input", "v=nope.outputs.x", "--diff", cwd=tmp_path)
    assert done.stdout.startswith("--- ")
    assert "there is no node `nope`" in done.stderr
