"""Installed outside the checkout, it finds its schemas and lints a file."""

import shutil
import subprocess
import sys

import pytest

from support import EXAMPLES, ROOT


def call(*command, cwd):
    return subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True)


def wheel(folder):
    call(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    (built,) = folder.glob("*.whl")
    return built


def git_url(folder):
    """A repository of the working tree, so that uncommitted changes count."""
    for name in ("src", "server", "schema"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    for arguments in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All"]):
        call("git", *arguments, cwd=folder).check_returncode()
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_lints_a_file(tmp_path, source):
    (folder := tmp_path / "source").mkdir()
    site = tmp_path / "site"
    install = ["install", "--no-deps", "--no-index", "--no-build-isolation", "--target", site, source(folder)]
    call(sys.executable, "-m", "pip", *install, cwd=tmp_path).check_returncode()
    # The working folder comes first on the path, before the checkout.
    assert call(sys.executable, "-c", "import wirelint; print(wirelint)", cwd=site).stdout.count(str(site)) == 1
    done = call(sys.executable, "-m", "wirelint", "check", EXAMPLES / "faulty/briefing.flow.yaml", cwd=site)
    assert done.stdout.endswith("Checked 1 file: 4 errors.\n")
    assert {path.name for path in (site / "bin").iterdir()} == {"wirelint", "wirelint-lsp"}
