"""The few checks that most tests go through."""

import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import wirelint
from wirelint.engine import lint
from wirelint.project.workspace import Workspace
from wirelint.syntax.lines import LineIndex

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"


def as_text(workflow):
    """YAML or JSON text as it is, less its margin; anything else as JSON."""
    return dedent(workflow).lstrip("\n") if isinstance(workflow, str) else json.dumps(workflow, indent=2)


def findings(workflow, **options):
    found = wirelint.check(as_text(workflow), **options)
    assert not [finding.message for finding in found if finding.rule == "internal-error"]
    return found


def underlined(text, located):
    """The first line of what a finding, or a related place, underlines."""
    line = LineIndex(text).line(located.start.line - 1)
    return line[located.start.column - 1 : located.end.column - 1 if located.end.line == located.start.line else None]


def marks(workflow, **options):
    """Each finding as `rule: underlined text`, with its severity first unless that is error."""
    text = as_text(workflow)
    return [
        f"{'' if each.severity == 'error' else each.severity + ' '}{each.rule}: {underlined(text, each)}"
        for each in findings(workflow, **options)
    ]


def message(workflow, **options):
    """The message of the one finding."""
    (finding,) = findings(workflow, **options)
    return finding.message


def report_of(workflow, path=EXAMPLES / "any.flow.yaml"):
    """With the catalogs and mappings around the path, which need not exist."""
    text = workflow if isinstance(workflow, str) and not workflow.startswith("\n") else as_text(workflow)
    name = str(path.with_suffix(".json") if text.startswith(("{\n", "[")) else path)
    return lint(text, name, Workspace().options_for(name)._replace(is_named=True))


def at_cursor(workflow, **options):
    """The report on a text, and the offset at which `$0` stood in it."""
    text = as_text(workflow)
    return report_of(text.replace("$0", ""), **options), text.index("$0")


def clean_examples():
    """The path and text of each."""
    return [(path, path.read_text(encoding="utf-8")) for path in sorted((EXAMPLES / "clean").iterdir())]


def run(*arguments, cwd=None, stdin=b"", environment=None):
    """The real command, in its own process."""
    command = [sys.executable, "-m", "wirelint", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True, env=os.environ | (environment or {}))
    return subprocess.CompletedProcess(done.args, done.returncode, done.stdout.decode(), done.stderr.decode())


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else as_text(content).encode())


def half_typed(text):
    """The text with each line in turn cut short at each column."""
    lines = text.split("\n")
    for number, line in enumerate(lines):
        for column in range(len(line) - len(line.lstrip()) + 1, len(line)):
            yield "\n".join([*lines[:number], line[:column], *lines[number + 1 :]])
