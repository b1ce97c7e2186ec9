"""Real pre-commit, with the configuration in the docs, installing the hook from a local clone."""

import sys

import pytest

from pages import shown_file
from support import write_files

CLEAN, FAULTY = "our flows/clean/digest.flow.yaml", "our flows/faulty/briefing.flow.yaml"


@pytest.fixture
def pre_commit(clone, project, call, tmp_path_factory):
    config = shown_file(".pre-commit-config.yaml").replace("<git-url>", str(clone)).replace("<revision>", "v1")
    home = tmp_path_factory.getbasetemp() / "pre-commit"

    def run(*files, hook="wirelint"):
        write_files(project, {".pre-commit-config.yaml": config.replace("id: wirelint", f"id: {hook}")})
        command = ("-m", "pre_commit", "run", "--verbose", "--files", *files)
        return call(sys.executable, *command, cwd=project, PRE_COMMIT_HOME=str(home))

    return run


def test_other_files_are_passed_over(pre_commit):
    done = pre_commit(CLEAN, "package.json", "chart.yaml")
    assert (done.returncode, "Checked 1 file: no findings." in done.stdout) == (0, True), done.stdout


def test_a_faulty_workflow_stops_the_commit_unless_it_is_excluded(pre_commit, project):
    done = pre_commit(CLEAN, FAULTY)
    assert (done.returncode, "error[output-collision]" in done.stdout) == (1, True), done.stdout
    write_files(project, {"wirelint.toml": 'exclude = ["faulty/"]'})
    assert pre_commit(CLEAN, FAULTY).returncode == 0


def test_the_hook_for_everything_sees_untouched_files(pre_commit):
    done = pre_commit("our flows/wirelint.catalog.yaml", hook="wirelint-all")
    assert (done.returncode, FAULTY in done.stdout) == (1, True), done.stdout
