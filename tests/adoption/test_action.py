"""The action's script, given its inputs as a runner would; and the pipelines in the docs."""

import json
import re
import sys

import pytest
import yaml

from pages import shown_file
from support import ROOT, run, write_files

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEP = ACTION["runs"]["steps"][-1]
WORKFLOW = ".github/workflows/wirelint.yml"


@pytest.fixture
def action(clone, project, call, tmp_path_factory):
    def run_step(inputs):
        given = {name: each["default"] for name, each in ACTION["inputs"].items()} | inputs
        context = {f"inputs.{name}": value for name, value in given.items()}
        context["steps.python.outputs.python-path"] = sys.executable

        def evaluated(text):
            return re.sub(r"\$\{\{ (.*?) \}\}", lambda match: context[match[1]], text)

        return call(
            *("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", evaluated(STEP["run"])),
            cwd=project / evaluated(STEP["working-directory"]),
            **{name: evaluated(value) for name, value in STEP["env"].items()},
            GITHUB_ACTION_PATH=str(clone),
            RUNNER_TEMP=str(tmp_path_factory.getbasetemp()),
            RUNNER_OS="Linux",
        )

    return run_step


def test_the_documented_step_annotates_fails_and_writes_sarif(action, project):
    steps = yaml.safe_load(shown_file(WORKFLOW))["jobs"]["wirelint"]["steps"]
    done = action(steps[1]["with"])
    results = json.loads((project / steps[2]["with"]["sarif_file"]).read_text())["runs"][0]["results"]
    assert done.returncode == 1
    assert len(re.findall("^::(error|warning|notice) ", done.stdout, re.MULTILINE)) == len(results) > 0


def test_paths_may_hold_spaces_and_annotations_count_from_the_repository(action):
    assert action({"paths": "our flows/clean\n\n  our flows/wirelint.catalog.yaml\n"}).returncode == 0
    done = action({"working-directory": "our flows", "arguments": "--select\norphaned-node"})
    assert "(orphaned-node),file=our flows/faulty/briefing.flow.yaml," in done.stdout
    assert "output-collision" not in done.stdout


def test_a_baseline_lets_old_findings_pass(action, project):
    run("check", "--write-baseline", "old findings.json", cwd=project)
    assert action({"baseline": "old findings.json", "fail-on": "warning"}).returncode == 0


def test_an_input_is_never_run(action, project):
    done = action({"paths": "$(touch made); touch made"})
    assert (done.returncode, "cannot read $(touch made)" in done.stdout) == (2, True)
    assert not (project / "made").exists()


def test_shellcheck_accepts_the_script(call, tmp_path):
    write_files(tmp_path, {"step.sh": STEP["run"]})
    done = call("shellcheck", "--shell=bash", "step.sh", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("", "", 0),
        # actionlint holds a step to the inputs of its action only if that is local.
        ("OWNER/wirelint@main", "./action", 0),
        ("OWNER/wirelint@main\n        with:\n          sarif-", "./action\n        with:\n          serif-", 1),
    ],
)
def test_actionlint_accepts_the_documented_workflow(project, call, old, new, status):
    workflow = shown_file(WORKFLOW).replace(old, new)
    write_files(project, {WORKFLOW: workflow, "action/action.yml": (ROOT / "action.yml").read_bytes()})
    done = call("actionlint", cwd=project)
    assert done.returncode == status, done.stdout


@pytest.mark.parametrize(
    ("schema", "text"),
    [
        ("github-actions", (ROOT / "action.yml").read_text()),
        ("github-workflows", shown_file(WORKFLOW)),
        ("gitlab-ci", shown_file(".gitlab-ci.yml")),
    ],
    ids=["action", "workflow", "gitlab"],
)
def test_a_pipeline_fits_its_schema(call, tmp_path, schema, text):
    write_files(tmp_path, {"file.yml": text})
    done = call(sys.executable, "-m", "check_jsonschema", f"--builtin-schema=vendor.{schema}", "file.yml", cwd=tmp_path)
    assert done.returncode == 0, done.stdout


def test_the_gitlab_job_installs_fails_and_leaves_its_report(clone, project, call, tmp_path):
    job = yaml.safe_load(shown_file(".gitlab-ci.yml"))["wirelint"]
    call(sys.executable, "-m", "venv", str(tmp_path / "image"), cwd=tmp_path).check_returncode()
    script = "\n".join([f". {tmp_path}/image/bin/activate", *job["before_script"], *job["script"]])
    done = call("bash", "-ec", script.replace("<git-url>", clone.as_uri()).replace("<revision>", "v1"), cwd=project)
    assert (done.returncode, "error[output-collision]" in done.stdout) == (1, True), done.stdout
    assert json.loads((project / job["artifacts"]["reports"]["codequality"]).read_text())
