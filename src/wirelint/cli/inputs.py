"""From the paths on the command line to reports."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wirelint.engine import lint
from wirelint.project.disk import SetupError, read_bytes
from wirelint.project.workspace import Workspace
from wirelint.report import Level, Options, Report
from wirelint.syntax.limits import MAX_BYTES
from wirelint.syntax.read import may_hold_data

STDIN = "-"


class Input(NamedTuple):
    path: str
    content: bytes
    report: Report


class Linter:
    def __init__(self, arguments: Namespace, levels: Mapping[str, Level] | None = None) -> None:
        self.workspace = Workspace(arguments.catalog)
        self.workspace.options_for(None)  # A broken catalog is an error even if no file needs it.
        self._arguments = arguments
        self._levels = levels or {}

    def files(self, paths: Sequence[str], *, only_workflows: bool = False) -> Iterator[tuple[str, bool]]:
        """Each file once, and whether it was named. With `only_workflows`, each counts as found in a folder."""
        named = set() if only_workflows else {os.path.abspath(path) for path in paths}
        seen = set()
        for path in paths:
            found: Iterator[str] = iter([path])
            if os.path.isdir(path):
                from wirelint.project.walk import files_under

                found = files_under(path, self.workspace)
            elif only_workflows and path != STDIN and (not may_hold_data(path) or self.workspace.excludes(path)):
                continue
            for file in found:
                if (absolute := os.path.abspath(file)) not in seen:
                    seen.add(absolute)
                    yield file, absolute in named

    def read(self, path: str) -> bytes:
        return sys.stdin.buffer.read(MAX_BYTES + 1) if path == STDIN else read_bytes(path)

    def lint(self, path: str, *, is_named: bool = True, content: bytes | None = None) -> Input:
        content = self.read(path) if content is None else content
        name = self._arguments.stdin_filename or "<stdin>" if path == STDIN else path
        try:
            options, dialect = self.workspace.options_for(name), self._arguments.dialect
        except SetupError:
            # As in the editor, a broken catalog is nothing to a file that is no workflow.
            forced = self.workspace.settings_of(os.path.dirname(os.path.abspath(name))).dialect_of(name)
            if is_named or (report := lint(content, name, Options(dialect=forced))).dialect:
                raise
            return Input(path, content, report)
        options = options._replace(
            levels={**options.levels, **self._levels},
            dialect=dialect if dialect and (is_named or options.dialect) else options.dialect,
            dialect_if_workflow=dialect,
            is_named=is_named,
        )
        return Input(path, content, lint(content, name, options))
