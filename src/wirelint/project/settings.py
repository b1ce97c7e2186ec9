"""`wirelint.toml`, or `[tool.wirelint]` in `pyproject.toml`. Settings are data, and never run code."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wirelint.catalog.interfaces import WORKFLOW_INPUT
from wirelint.project.disk import Disk, SetupError
from wirelint.report import Ignore, Level, Report
from wirelint.syntax.document import At, Document, Problem, Source, Span
from wirelint.syntax.lines import line_end
from wirelint.syntax.read import may_hold_data
from wirelint.validation.schemas import validate

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

SETTINGS_NAMES = ("wirelint.toml", "pyproject.toml")
_WILDCARD = re.compile(r"(?<!\\)[*?\[]")


def patterns(lines: Iterable[str]) -> "GitIgnoreSpec":
    """A line that is no valid pattern matches nothing, as in git."""
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            return GitIgnoreSpec.from_lines([line], backend="simple") is not None
        except (ValueError, re.error):
            return False

    return GitIgnoreSpec.from_lines(filter(is_valid, lines), backend="simple")


class Settings:
    """Paths and patterns count from `folder`."""

    def __init__(self, folder: str = "", table: Mapping[str, Any] | None = None) -> None:
        self.folder = folder
        self._table = table or {}
        self.catalogs = [os.path.normpath(os.path.join(folder, path)) for path in self._table.get("catalogs", ())]
        self.levels: Mapping[str, Level] = self._table.get("rules", {})

    def excludes(self, path: str, *, is_folder: bool = False) -> bool:
        if not self._table.get("exclude"):
            return False
        return self._excluded.match_file(os.path.relpath(path, self.folder) + ("/" if is_folder else ""))

    def dialect_of(self, path: str) -> str | None:
        """The last pattern that matches decides."""
        matching = (
            name for spec, name in reversed(self._dialects) if spec.match_file(os.path.relpath(path, self.folder))
        )
        return next(matching, None)

    def schemas_of(self, path: str) -> dict[str, str | dict[str, Any]]:
        """The schemas declared for a file, by node: each a schema, or the path of one. A later entry wins."""
        found: dict[str, Any] = {}
        for spec, entry in self._schemas:
            if spec.match_file(os.path.relpath(path, self.folder)):
                found |= entry.get("results", {}) | ({WORKFLOW_INPUT: entry["input"]} if "input" in entry else {})
        return found

    @cached_property
    def _schemas(self) -> list[tuple["GitIgnoreSpec", dict[str, Any]]]:
        return [(patterns([entry["files"]]), entry) for entry in self._table.get("schemas", ())]

    def ignores_of(self, path: str) -> list[Ignore]:
        return [entry for spec, entry in self._ignores if spec.match_file(os.path.relpath(path, self.folder))]

    @cached_property
    def _ignores(self) -> list[tuple["GitIgnoreSpec", Ignore]]:
        entries = []
        for entry in self._table.get("ignore", ()):
            pattern = entry["files"]
            is_for_one_file = "/" in pattern and may_hold_data(pattern) and not _WILDCARD.search(pattern)
            entries.append((patterns([pattern]), Ignore(entry.get("rules"), entry.get("nodes"), is_for_one_file)))
        return entries

    @cached_property
    def _excluded(self) -> "GitIgnoreSpec":
        return patterns(self._table["exclude"])

    @cached_property
    def _dialects(self) -> list[tuple["GitIgnoreSpec", str]]:
        return [(patterns([pattern]), name) for pattern, name in self._table.get("dialects", {}).items()]


def settings_in(folder: str, disk: Disk) -> Settings | None:
    for name in SETTINGS_NAMES:
        path = os.path.join(folder, name)
        if not disk.exists(path):
            continue
        text = disk.read(path).decode("utf-8-sig", "replace")
        if name == "wirelint.toml":
            return Settings(folder, _validated(_parse(text, path), text, path))
        if "tool.wirelint" in text and (table := _parse(text, path).get("tool", {}).get("wirelint")) is not None:
            return Settings(folder, _validated(table, text, path))
    return None


def _parse(text: str, path: str) -> dict[str, Any]:
    import json
    import tomllib

    try:
        # Through JSON, so that a date becomes a string that the validator can refuse.
        table: dict[str, Any] = json.loads(json.dumps(tomllib.loads(text), default=str))
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        start = sum(len(each) + 1 for each in text.split("\n")[: int(line[1]) - 1]) if line else len(text)
        problem = Problem(
            "syntax-error", (start, line_end(text, start)), f"this is not TOML: {reason}", "mend this line"
        )
        raise _broken(path, text, [problem]) from None
    return table


def _validated(table: Any, text: str, path: str) -> Mapping[str, Any]:
    document = Document(text, [table], {})
    faults = validate(document, document.top, "settings")
    if not faults and "schemas" in table:
        from wirelint.project.declared import inline_schema_faults

        faults = inline_schema_faults(table["schemas"])
    if faults:
        problems = [
            Problem(fault.rule, _guess_span(fault.at, document), fault.summary, fault.advice) for fault in faults
        ]
        raise _broken(path, text, problems)
    return dict(table)


def _guess_span(at: At, document: Document) -> Span:
    """`tomllib` keeps no positions, so look for the key."""
    while not isinstance(at.key, str) and at.parent is not document.top.parent:
        at = document.place_of(at.parent)
    key = re.compile(rf"""^[^#\n]*?(?<![\w-])({re.escape(str(at.key))})["']?\s*[=\].]""", re.MULTILINE)
    start = document.text.rfind("\n", 0, max(document.text.find("tool.wirelint"), 0)) + 1
    match = key.search(document.text, start)
    return match.span(1) if match else (start, start)


def _broken(path: str, text: str, problems: list[Problem]) -> SetupError:
    report = Report(path, Source(text, [], problems))
    report.add_problems(problems)
    return SetupError(f"the settings in {path} are broken", report.findings)
