"""Each rule's documentation is true, and all that is generated is up to date."""

import json
import re
import subprocess
import sys

import pytest
from jsonschema import Draft202012Validator

from support import ROOT, findings, run
from wirelint.rules import RULES

DOCUMENTED = [
    (rule.name, *examples)
    for rule in RULES.values()
    if (examples := re.findall(r"```yaml\n(.*?)```", rule.documentation, re.DOTALL))
]


@pytest.mark.parametrize(("name", "wrong", "right"), DOCUMENTED, ids=[each[0] for each in DOCUMENTED])
def test_the_wrong_example_gives_the_rule_and_the_right_one_nothing(name, wrong, right):
    assert [(each.rule, each.severity) for each in findings(wrong)] == [(name, RULES[name].severity)]
    assert findings(right) == []


def test_the_command_lists_and_explains():
    assert [line.split()[0] for line in run("rule").stdout.splitlines()] == list(RULES)
    assert "Two writers of one place" in run("rule", "output-collision").stdout
    assert "did you mean `cycle`?" in run("rule", "cycel").stderr


def test_generated_files_are_up_to_date():
    done = subprocess.run([sys.executable, ROOT / "scripts/generate.py", "--check"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("path", sorted((ROOT / "schema").iterdir()), ids=lambda path: path.name)
def test_each_schema_is_valid_for_an_independent_validator(path):
    Draft202012Validator.check_schema(json.loads(path.read_text(encoding="utf-8")))
