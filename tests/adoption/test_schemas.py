"""Reports against the published schemas of their formats."""

import json

import pytest
import xmlschema
from jsonschema import validators

from hostile import HOSTILE_FILES
from support import run, write_files


@pytest.fixture(params=[".", "our flows/clean", "package.json"])
def report(request, project):
    write_files(project, HOSTILE_FILES)
    return lambda name: run("check", request.param, "--output-format", name, cwd=project).stdout


def test_sarif(report, tools):
    schema = json.loads((tools / "sarif.schema.json").read_bytes())
    validator = validators.validator_for(schema)(schema)
    validator.validate(log := json.loads(report("sarif")))
    log["runs"][0]["tool"]["driver"]["rules"][0]["defaultConfiguration"]["level"] = "hint"
    assert not validator.is_valid(log)


def test_junit(report, tools):
    schema = xmlschema.XMLSchema(tools / "junit.xsd")
    schema.validate(text := report("junit"))
    assert not schema.is_valid(text.replace("<testcase ", "<test-case ").replace("</testcase", "</test-case"))
