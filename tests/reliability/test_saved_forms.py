"""A faulty sample of each dialect, saved as people and Windows tools save it."""

import json

import pytest
import yaml

from support import EXAMPLES, underlined
from wirelint import check
from wirelint.cli.main import main
from wirelint.syntax.read import read

# A name in each example, and a slip in it.
TYPOS = {
    "digest.flow.yaml": ("hit.title", "hit.titel"),
    "order.asl.json": ('"$.orderId"', '"$.orderID"'),
    "release-notes.pflow.json": ("log.commits", "log.comits"),
    "research.akd.json": ("].snippet", "].snipet"),
    "review.wf.json": ('"input.files"', '"input.file"'),
    "support.dify.yml": ("1007.output#", "1007.outptu#"),
    "tickets.pilot.json": ("input.channel", "input.chanel"),
}
CATALOG = EXAMPLES / "wirelint.catalog.yaml"


def rewritten(text, name, **layout):
    value = yaml.safe_load(text)
    return json.dumps(value, **layout) if name.endswith(".json") else yaml.safe_dump(value, default_flow_style=True)


FORMS = {
    "notepad": lambda text, _: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "powershell": lambda text, _: text.replace("\n", "\r\n").encode("utf-16"),
    "old mac": lambda text, _: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text, _: text.replace("\n", "\r\n", 7).encode(),
    "loose ends": lambda text, _: ("\n\n" + text.replace("\n", "  \n").rstrip()).encode(),
    "minified": lambda text, name: rewritten(text, name, separators=(",", ":")).encode(),
    "sorted, with tabs": lambda text, name: rewritten(text, name, indent="\t", sort_keys=True).encode(),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", TYPOS)
def test_the_findings_and_the_fix_are_the_same(tmp_path, name, form):
    clean = (EXAMPLES / "clean" / name).read_text(encoding="utf-8")
    faulty, path = clean.replace(*TYPOS[name]), tmp_path / name
    path.write_bytes(FORMS[form](faulty, name))
    plain, saved = (
        sorted(each.message for each in check(content, path=path, catalogs=CATALOG))
        for content in (faulty, path.read_bytes())
    )
    assert saved == plain != []
    assert main(["check", str(path), "--catalog", str(CATALOG), "--fix", "--unsafe-fixes"]) == 0
    assert path.read_bytes() == FORMS[form](clean, name)


@pytest.mark.parametrize(
    ("name", "text", "cause", "marked"),
    [
        ("a.json", '```json\n{"nodes": []}\n```\n', "Markdown code fence", "```json"),
        ("a.yaml", "```yaml\nnodes: []\n```\n", "Markdown code fence", "```yaml"),
        ("a.json", '{\n<<<<<<< HEAD\n  "nodes": []\n}', "merge conflict", "<<<<<<<"),
        ("a.yaml", "name: a\n<<<<<<< HEAD\nnodes: []\n", "merge conflict", "<<<<<<<"),
        ("a.yaml", "name:\xa0a\nnodes: []\n", "no-break", "\xa0"),
        ("a.json", '{\n\xa0\xa0"nodes": []\n}', "no-break", "\xa0\xa0"),
        ("a.json", '{\n  "name": \u201ca\u201d,\n  "nodes": []\n}', "curly quote", "\u201c"),
        ("a.json", '{\n  "name": "a:\xa0\u201cb\u201d"\n  "nodes": []\n}', "comma is missing", '"'),
        ("a.json", '{"limit": -Infinity, "nodes": []}', "JSON has no `-Infinity`", "-Infinity"),
        ("a.json", "\n", "file is empty", ""),
    ],
)
def test_what_pasting_leaves_is_named(name, text, cause, marked):
    first = next(each for each in check(text, path=name) if each.rule == "syntax-error")
    assert cause in first.message
    assert underlined(text, first) == marked


MACHINE = {
    "json": '{"StartAt": "A", "States": {\n"A": {"Type": "Succeed"}\n}}',
    "yaml": "StartAt: A\nStates:\n  A: {Type: Succeed}",
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("chat", ["{}", "Here it is:\n\n{}\nEnjoy", "Sure\n{}\n\nRun it so:\n```sh\nrun it\n```\n"])
@pytest.mark.parametrize("language", MACHINE)
def test_a_whole_reply_from_a_chat_is_one_finding(language, chat, newline):
    text = chat.format(f"```{language}\n{MACHINE[language]}\n```").replace("\n", newline)
    assert [underlined(text, each) for each in check(text, path=f"a.asl.{language}")] == [f"```{language}"]


def test_a_slip_between_the_fences_is_still_reported():
    text = '```json\n{"StartAt": "A" "States": {"A": {"Type": "Succeed"}}}\n```\n'
    assert [each.start.line for each in check(text, path="a.asl.json")] == [1, 2]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("base", ["", "||||||| base\n{0}\n"])
@pytest.mark.parametrize("language", MACHINE)
def test_a_merge_conflict_is_one_finding(language, base, newline):
    state = next(line for line in MACHINE[language].split("\n") if "Succeed" in line)
    conflict = f"<<<<<<< HEAD\n{{0}}\n{base}=======\n{{1}}\n>>>>>>> other".format(
        state, state.replace("Succeed", "Fail")
    )
    text = MACHINE[language].replace(state, conflict).replace("\n", newline)
    assert [underlined(text, each) for each in check(text, path=f"a.asl.{language}")] == ["<<<<<<<"]


def test_a_fence_inside_a_broken_prompt_hides_nothing_around_it():
    text = "nodes:\n  - id: a\n    params:\n      prompt: |\n        Say\n```json\n{}\n```\n"
    assert read(text, "yaml").documents[0].root["nodes"][0]["id"] == "a"
