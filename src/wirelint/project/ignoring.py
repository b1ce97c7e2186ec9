"""Writing an `[[ignore]]` entry, for a finding in a file that can hold no comment."""

import json
import os
import re
import tomllib
from pathlib import PurePath

from wirelint.project.disk import SetupError, read_bytes
from wirelint.project.files import replace_file
from wirelint.project.settings import SETTINGS_NAMES
from wirelint.project.workspace import Workspace, repository_of
from wirelint.wording import printable

_PATTERN_SIGN = re.compile(r"[\\*?\[\]]")


def add_ignore(workspace: Workspace, path: str, rule: str, node: str | None, root: str | None = None) -> str:
    """Adds to the settings of the file at `path`, making them if there are none, and says where they are."""
    folder = workspace.settings_of(os.path.dirname(path)).folder
    own, shared = (os.path.join(folder or _top_of(workspace, path, root), name) for name in SETTINGS_NAMES)
    target = shared if folder and not os.path.exists(own) else own
    pattern = "/" + _PATTERN_SIGN.sub(r"\\\g<0>", PurePath(os.path.relpath(path, os.path.dirname(target))).as_posix())
    entry: dict[str, object] = {"files": pattern, **({"nodes": [node]} if node is not None else {}), "rules": [rule]}
    lines = [f"[[{'' if target == own else 'tool.wirelint.'}ignore]]"]
    # A JSON string is a TOML string, once DEL is escaped.
    lines += [f"{key} = {json.dumps(entry[key], ensure_ascii=False)}".replace("\x7f", r"\u007f") for key in entry]

    before = read_bytes(target) if os.path.exists(target) else None
    old = before or b""
    line_break = b"\r\n" if b"\r\n" in old else b"\n"
    gap = line_break * (0 if not old else 1 if old.endswith(b"\n") else 2)
    after = old + gap + b"".join(line.encode() + line_break for line in lines)
    try:
        table = tomllib.loads(after.decode("utf-8-sig", "replace"))
    except tomllib.TOMLDecodeError:
        by_hand = printable(", ".join(lines[1:]))
        raise SetupError(f"{target} lists its ignores inline, and was left alone; add {{{by_hand}}} there") from None
    if (table if target == own else table["tool"]["wirelint"])["ignore"].count(entry) == 1:
        replace_file(target, after, expected=before)
    return target


def _top_of(workspace: Workspace, path: str, root: str | None) -> str:
    """Outside a repository, catalogs are sought no higher than the settings. New ones must not hide any."""
    if repository := repository_of(folder := os.path.dirname(path)):
        return repository
    others = [root, *(os.path.dirname(entry.path) for entry in workspace.options_for(path).catalog.entries)]
    return min([folder, *(each for each in others if each and PurePath(folder).is_relative_to(each))], key=len)
