"""These tests need the tools that .ci/adoption installs, and fail without them."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import EXAMPLES, ROOT, write_files


def commit_all(folder):
    for arguments in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture(scope="session")
def tools():
    return Path(os.environ["ADOPTION_TOOLS"])


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """A repository of the working tree, so that uncommitted changes count."""
    folder = tmp_path_factory.mktemp("clone")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    write_files(folder, {name: (ROOT / name).read_bytes() for name in names if (ROOT / name).is_file()})
    commit_all(folder)
    subprocess.run(["git", "tag", "v1"], cwd=folder, check=True)
    return folder


@pytest.fixture
def project(tmp_path):
    """A team's repository: the examples, among files that are no workflows."""
    folder = tmp_path / "project"
    shutil.copytree(EXAMPLES, folder / "our flows")
    write_files(folder, {"package.json": {"name": "x"}, "chart.yaml": "{{- if .Values.x }}\na: [\n"})
    commit_all(folder)
    return folder


@pytest.fixture
def call():
    """Runs a command that cannot see this checkout, so that only what it installs is used."""

    def run(*command, cwd, **variables):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
        return subprocess.run(command, cwd=cwd, env=environment, stdout=-1, stderr=subprocess.STDOUT, text=True)

    return run
