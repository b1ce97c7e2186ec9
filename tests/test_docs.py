"""Every code block in README.md and docs/ is run or checked.

Each page gets a scratch repository with a copy of `examples/` and `schema/`, and its blocks run there in order.

| Block | What is checked |
|---|---|
| `console` | Each `$ ` line is run by bash. Its output, both streams, must be the lines below; `…` is any text. |
| `sh` | It is run by `bash -e`, and must exit with 0, or with its `exit="N"`. |
| `python` | It is run, and must not raise. |
| `toml` | It is valid settings. |
| `yaml`, `json`, `jsonc` | It is a catalog, or a workflow with no finding but those of its `findings="rule,rule"`. |
| `text`, `mermaid` | Nothing: it is no input. |

Attributes follow the language, as in ```` ```json title="plan.json" ````, and readers do not see them.

- `title="PATH"` saves the block there for the later blocks. Data need then only parse, if a later command names
  the file or it is one of `CHECKED_ELSEWHERE`.
- `schema="NAME"` holds data to `schema/NAME.schema.json` instead.
- `tested-by="PATH"` names the file that exercises what cannot run here: an install, a model, an editor. That file
  must exist. The block must still parse, and so must the arguments of each `wirelint` command in it.
- `untested="WHY"` is the same with no such file. Each one shows as a skipped test.

Any other block fails. The examples in rules.md are run by test_rules.py.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest
from jsonschema import Draft202012Validator

import wirelint
from pages import PAGES, Block, blocks_of
from support import ROOT, write_files
from wirelint.cli.main import _parser
from wirelint.project.catalogs import parse_catalog
from wirelint.project.workspace import Workspace
from wirelint.syntax.read import read
from wirelint.validation.schemas import load_schema

# By the real tools and their schemas, in tests/adoption.
CHECKED_ELSEWHERE = (".github/workflows/wirelint.yml", ".gitlab-ci.yml", ".pre-commit-config.yaml")
DATA = ("yaml", "json", "jsonc")
OWN_PAGES = [page for page in PAGES if page.name != "rules.md"]


class Reader:
    """Someone who follows a page from the top."""

    def __init__(self, folder):
        self.folder, self.tools = folder / "project", folder / "bin"
        for name in ("examples", "schema"):
            shutil.copytree(ROOT / name, self.folder / name)
        (self.folder / ".git").mkdir()
        commands = {"wirelint": "-m wirelint", "wirelint-lsp": "-m wirelint_server", "python": "", "python3": ""}
        for name, start in commands.items():
            write_files(self.tools, {name: f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {start} "$@"\n'})
            (self.tools / name).chmod(0o755)
        (self.folder / ".venv").mkdir()
        (self.folder / ".venv/bin").symlink_to(self.tools)

    def follow(self, blocks):
        for index, block in enumerate(blocks):
            try:
                self._follow(block, blocks[index + 1 :])
            except BaseException as error:
                error.add_note(f"in the block at {block.place}")
                raise

    def _follow(self, block, later):
        language, attributes, title = block.language, block.attributes, block.attributes.get("title")
        if title:
            write_files(self.folder, {title: block.text.encode()})
        if "tested-by" in attributes or "untested" in attributes:
            assert attributes.get("untested") or (ROOT / attributes["tested-by"]).is_file()
            self._parse(block)
        elif language == "console":
            for command, shown in exchanges(block.text):
                assert_shown(shown, self._run("bash", "-c", command).stdout)
        elif language in ("sh", "python"):
            done = self._run(*(("bash", "-eo", "pipefail") if language == "sh" else ("python",)), "-c", block.text)
            assert done.returncode == int(attributes.get("exit", 0)), done.stdout
        elif "schema" in attributes:
            Draft202012Validator(load_schema(attributes["schema"])).validate(self._parse(block))
        elif language == "toml":
            name = "pyproject.toml" if "tool" in self._parse(block) else "wirelint.toml"
            write_files(folder := self.tools / block.place, {name: block.text.encode()})
            assert Workspace().settings_of(str(folder)).folder == str(folder)
        elif language in DATA:
            self._parse(block)
            commands = (each.text for each in later if each.language in ("console", "sh", "python"))
            if not title or not (title in CHECKED_ELSEWHERE or any(title in text for text in commands)):
                self._check_data(block)
        else:
            assert language in ("text", "mermaid"), "say how this block is tested: see the top of this file"

    def _check_data(self, block):
        path = self.folder / block.attributes.get("title", f"example.{block.language}")
        rules = [finding.rule for finding in wirelint.check(block.text, path=path)]
        if rules == ["unknown-dialect"]:
            parse_catalog(block.text, str(path))
        else:
            assert ",".join(rules) == block.attributes.get("findings", "")

    def _parse(self, block):
        if block.language == "toml":
            return tomllib.loads(block.text)
        if block.language in DATA:
            source = read(block.text, block.language)
            assert not source.problems
            return source.documents[0].root
        if block.language == "python":
            compile(block.text, block.place, "exec")
        if block.language in ("console", "sh"):
            script = block.text if block.language == "sh" else "\n".join(dict(exchanges(block.text)))
            script = re.sub(r"<[\w-]+>", "PLACEHOLDER", script).replace("\\\n", "")
            assert self._run("bash", "-n", "-c", script).returncode == 0
            for arguments in wirelint_calls(script):
                _parser().parse_args(arguments)
        return None

    def _run(self, *command):
        # A model that the developer has set up must not be called by the docs.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("WIRELINT_")}
        environment |= {"PATH": f"{self.tools}{os.pathsep}{os.environ['PATH']}", "PYTHONUNBUFFERED": "1"}
        return subprocess.run(
            command, cwd=self.folder, env=environment, input="", stdout=-1, stderr=subprocess.STDOUT, encoding="utf-8"
        )


def exchanges(text):
    """Each command of a console block, with the output shown for it."""
    assert text.startswith("$ ")
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)


def wirelint_calls(script):
    for line in re.findall(r"(?:^|[|;&])\s*(?:\w+=\S+\s+)*(?:\S*/)?wirelint (.*)", script, re.MULTILINE):
        words = shlex.split(line, comments=True)
        end = next((index for index, word in enumerate(words) if re.match(r"\d?[<>]|[|;&]", word)), None)
        if not {"--help", "--version"} & set(words):
            yield words[:end]


def assert_shown(shown, actual):
    shown, actual = ("\n".join(line.rstrip() for line in text.strip().split("\n")) for text in (shown, actual))
    if not re.fullmatch(".*".join(map(re.escape, shown.split("…"))), actual, re.DOTALL):
        assert actual == shown


@pytest.mark.parametrize("page", OWN_PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_a_page_is_true(tmp_path, page):
    Reader(tmp_path).follow(blocks_of(page))


@pytest.mark.parametrize("page", OWN_PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_to_our_files_lead_somewhere(page):
    for target in re.findall(r"\]\((?!\w+:)([^)#\s]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


def test_no_block_is_untested():
    blocks = (block for page in PAGES for block in blocks_of(page))
    if reasons := [f"{each.place}: {each.attributes['untested']}" for each in blocks if "untested" in each.attributes]:
        pytest.skip("; ".join(reasons))


def test_every_setting_has_a_section():
    page = (ROOT / "docs/configuration.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^### `(\w+)`", page, re.MULTILINE)) == set(load_schema("settings")["properties"])


@pytest.mark.parametrize(
    ("language", "attributes", "text"),
    [
        ("console", {}, "$ wirelint --version\nwirelint 0.0.0\n"),
        ("sh", {}, "wirelint check examples/faulty\ntrue\n"),
        ("sh", {"tested-by": "tests/test_docs.py"}, "KEY=1 wirelint check --no-such-option > out\n"),
        ("sh", {"tested-by": "tests/no_such_test.py"}, "true\n"),
        ("python", {}, "import wirelint; wirelint.chekc('')\n"),
        ("toml", {}, "exclud = []\n"),
        ("yaml", {}, "nodes: [{id: a, outputs: [x]}, {id: b, io_map: {x: $.a.outputs.y}}]\n"),
        ("json", {"title": "unused.json"}, json.dumps({"anything": 1})),
        ("json", {"schema": "baseline"}, "{}"),
        ("lua", {}, "print(1)\n"),
    ],
)
def test_an_untrue_block_fails(tmp_path, language, attributes, text):
    reader = Reader(tmp_path)
    with pytest.raises((Exception, SystemExit), match="in the block at here"):
        reader.follow([Block("here", language, attributes, text)])
