"""Each output format has what its readers need, and keeps a workflow's text as text."""

import json
import re
from urllib.parse import unquote, unquote_to_bytes
from xml.etree import ElementTree

import pytest

import wirelint
from hostile import HOSTILE_FILES
from support import EXAMPLES, run, write_files

BRIEFING = (EXAMPLES / "faulty/briefing.flow.yaml").read_text()
MIXED = """
    # wirelint: ignore[cycle]
    nodes:
      - {id: search, outputs: [hits]}
      - {id: report, inputs: [a, b], params: {a: $.search.outputs.hits, b: 1, c: 2}}
    """
FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "junit")


@pytest.fixture
def project(tmp_path):
    catalog = (EXAMPLES / "wirelint.catalog.yaml").read_text()
    write_files(tmp_path, {".git/HEAD": "", "wirelint.catalog.yaml": catalog, "my flows/a.yaml": BRIEFING})
    return tmp_path


def report(name, cwd, *arguments):
    return run("check", "--output-format", name, *arguments, cwd=cwd).stdout


def sarif_results(cwd):
    return json.loads(report("sarif", cwd))["runs"][0]["results"]


def test_sarif_has_what_code_scanning_needs(project):
    log = json.loads(report("sarif", project / "my flows"))
    (only,) = log["runs"]
    assert (log["version"], only["columnKind"]) == ("2.1.0", "unicodeCodePoints")
    rules = only["tool"]["driver"]["rules"]
    assert all(0 < len(rule[key]["text"]) <= 1024 for rule in rules for key in ("shortDescription", "fullDescription"))
    assert all(rule["help"]["text"] for rule in rules)
    assert [rules[each["ruleIndex"]]["id"] for each in only["results"]] == [each["ruleId"] for each in only["results"]]
    collision = only["results"][0]
    assert collision["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20flows/a.yaml", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 11, "startColumn": 9, "endLine": 11, "endColumn": 16},
    }
    assert collision["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 7


def test_a_sarif_fix_mends_its_finding(project):
    lines = BRIEFING.split("\n")
    (replacement,) = sarif_results(project)[1]["fixes"][0]["artifactChanges"][0]["replacements"]
    region, new = replacement["deletedRegion"], replacement["insertedContent"]["text"]
    old = lines[region["startLine"] - 1]
    lines[region["startLine"] - 1] = old[: region["startColumn"] - 1] + new + old[region["endColumn"] - 1 :]
    rules = [each.rule for each in wirelint.check("\n".join(lines), path=project / "a.yaml")]
    assert rules == ["output-collision", "orphaned-node", "type-mismatch"]


def test_gitlab_has_its_required_fields(project):
    first, *_ = json.loads(report("gitlab", project / "my flows", "./a.yaml"))
    assert first.keys() == {"description", "check_name", "fingerprint", "severity", "location"}
    assert first["location"] == {"path": "my flows/a.yaml", "lines": {"begin": 11, "end": 11}}


def test_fingerprints_are_unique_and_outlast_moved_lines(project):
    def fingerprints():
        issues = [each["fingerprint"] for each in json.loads(report("gitlab", project))]
        return issues, [each["partialFingerprints"] for each in sarif_results(project)]

    repeating = "nodes: [{id: a, outputs: [x]}]\nedges: [{from: a, to: gone}, {from: a, to: gone, action: b}]"
    write_files(project, {"b.yaml": BRIEFING, "c.yaml": repeating})
    before = fingerprints()
    assert len(set(before[0])) == len(before[0]) > 8
    write_files(project, {"b.yaml": "# More.\n" * 3 + BRIEFING})
    assert fingerprints() == before


def test_each_format_has_its_own_severities(tmp_path):
    write_files(tmp_path, {"a.yaml": MIXED})
    assert [each["level"] for each in sarif_results(tmp_path)] == ["note", "warning", "error"]
    assert [each["severity"] for each in json.loads(report("gitlab", tmp_path))] == ["info", "minor", "major"]
    assert re.findall(r"^::(\w+) ", report("github", tmp_path), re.MULTILINE) == ["notice", "warning", "error"]


@pytest.mark.parametrize(("fail_on", "failures"), [("error", "1"), ("warning", "2")])
def test_junit_fails_the_cases_that_fail_the_run(tmp_path, fail_on, failures):
    write_files(tmp_path, {"a.yaml": MIXED, "b.yaml": "nodes: [{id: a, outputs: [x]}]", "other.json": {}})
    root = ElementTree.fromstring(report("junit", tmp_path, "--fail-on", fail_on))
    counts = [(each.get("name"), each.get("tests"), each.get("failures")) for each in (root, *root)]
    assert counts == [("wirelint", "4", failures), ("a.yaml", "3", failures), ("b.yaml", "1", "0")]


@pytest.mark.parametrize(("name", "parse"), [("sarif", json.loads), ("gitlab", json.loads), ("junit", ElementTree.XML)])
def test_an_empty_folder_still_gives_a_report(tmp_path, name, parse):
    done = run("check", "--output-format", name, cwd=tmp_path)
    parse(done.stdout)
    assert (done.returncode, done.stderr) == (0, "Checked 0 files: no workflow was found.\n")


@pytest.mark.parametrize("name", FORMATS)
def test_no_escape_or_runner_command_gets_through(tmp_path, name):
    write_files(tmp_path, HOSTILE_FILES)
    done = run("check", "--output-format", name, cwd=tmp_path)
    log = done.stdout + done.stderr
    assert (done.returncode, "Checked 3 files" in log, "internal-error]" in log) == (1, True, False)
    assert not re.search(r"[\x00-\x09\x0b-\x1f]|##\w*\[", log)
    commands = re.findall(r"^\s*::.*", log, re.MULTILINE)
    assert len(commands) == (len(json.loads(report("json", tmp_path))) if name == "github" else 0)


def test_github_values_survive_the_runner_s_parsing(tmp_path):
    write_files(tmp_path, HOSTILE_FILES)
    expected = json.loads(report("json", tmp_path))[0]
    _, head, message = report("github", tmp_path).split("\n")[0].split("::", 2)
    properties = dict(each.split("=", 1) for each in head.partition(" ")[2].split(","))
    assert unquote(properties["file"]) == expected["path"] == "::warning::a, b%#.flow.json"
    assert expected["message"] in unquote(message)


def test_sarif_messages_hold_no_link_or_placeholder(tmp_path):
    write_files(tmp_path, HOSTILE_FILES)
    results = sarif_results(tmp_path)
    assert r"\[d\](e) {{0}}" in results[0]["message"]["text"]
    uris = {each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in results}
    assert {unquote_to_bytes(uri).decode(errors="surrogateescape") for uri in uris} == HOSTILE_FILES.keys()


def test_junit_keeps_markup_as_text(tmp_path):
    write_files(tmp_path, HOSTILE_FILES)
    assert "<i>&]]>" in ElementTree.fromstring(report("junit", tmp_path)).find(".//failure").text
