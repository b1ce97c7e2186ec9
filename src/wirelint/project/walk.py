"""The JSON and YAML files under a folder, less those that are ignored."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wirelint.project.disk import SetupError, read_bytes
from wirelint.project.settings import patterns
from wirelint.project.workspace import Workspace, repository_of, upwards
from wirelint.syntax.read import may_hold_data

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Each with the folder that its patterns count from; the innermost is last.
Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]

_NEVER_ENTERED = frozenset(
    (".git", ".hg", ".jj", ".svn", ".venv", ".tox", "node_modules", "site-packages", "__pycache__")
)


def files_under(top: str, workspace: Workspace) -> Iterator[str]:
    """In a stable order. Links to folders are not followed, so a loop of them is harmless."""
    absolute = os.path.abspath(top)
    repository = repository_of(absolute)
    above = [
        folder for folder in upwards(absolute) if repository and folder != absolute and folder.startswith(repository)
    ]
    ignores: Ignores = ()
    for folder in reversed(above):
        ignores = _with_ignore_file(ignores, folder)
    # A folder that was asked for is checked, even if its parents ignore it.
    pending = [(top, absolute, () if _is_ignored(absolute + "/", ignores) else ignores)]
    while pending:
        shown, folder, ignores = pending.pop()
        ignores, settings = _with_ignore_file(ignores, folder), workspace.settings_of(folder)
        subfolders = []
        for entry in _entries(folder, shown):
            path = entry.name if shown == os.curdir else os.path.join(shown, entry.name)
            if entry.is_dir(follow_symlinks=False):
                is_skipped = entry.name in _NEVER_ENTERED or _is_ignored(entry.path + "/", ignores)
                if not is_skipped and not settings.excludes(entry.path, is_folder=True):
                    subfolders.append((path, entry.path, ignores))
            elif may_hold_data(entry.name) and os.path.isfile(entry.path):
                is_skipped = _is_ignored(entry.path, ignores) or settings.excludes(entry.path)
                yield from () if is_skipped else [path]
        pending += reversed(subfolders)


def _entries(folder: str, shown: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError as error:
        raise SetupError(f"cannot read {shown}: {error.strerror}") from None


def _with_ignore_file(ignores: Ignores, folder: str) -> Ignores:
    path = os.path.join(folder, ".gitignore")
    if not os.path.isfile(path):
        return ignores
    return (
        *ignores,
        (os.path.join(folder, ""), patterns(read_bytes(path).decode("utf-8-sig", "replace").splitlines())),
    )


def _is_ignored(path: str, ignores: Ignores) -> bool:
    for folder, spec in reversed(ignores):
        if (verdict := spec.check_file(path.removeprefix(folder)).include) is not None:
            return verdict
    return False
