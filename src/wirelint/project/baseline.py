"""The findings that a team has accepted for now. No line is recorded, so lines may move."""

import json
import os
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePath

from wirelint.model.findings import Finding
from wirelint.project.disk import SetupError, read_bytes
from wirelint.project.files import replace_file
from wirelint.report import ALWAYS_ON, Report
from wirelint.suppression.owners import Identity, identities
from wirelint.syntax.read import read
from wirelint.validation.schemas import validate

VERSION = 1
_VERSION_KEY = "wirelint_baseline"


class Baseline:
    """Paths count from the baseline's own folder, so it serves from any working folder and any checkout."""

    def __init__(self, path: str, *, may_be_new: bool = False) -> None:
        self.path = path
        self._folder = os.path.dirname(os.path.abspath(path))
        if may_be_new and os.path.exists(path) and not os.path.isfile(path):
            raise SetupError(f"cannot write the baseline to {path}, which is no plain file")
        is_new = may_be_new and not (os.path.exists(path) and os.path.getsize(path))
        self._files = {} if is_new else _parse(read_bytes(path), path)

    def sift(self, report: Report) -> tuple[list[Finding], int]:
        """The findings that are new, and how many of those recorded for this file are gone."""
        left = Counter(self._files.get(self._name_of(report.path), {}))
        if not left:
            return report.findings, 0
        new = []
        for finding, identity in identities(report).items():
            left[identity] -= 1
            new += [finding] if left[identity] < 0 or finding.rule in ALWAYS_ON else []
        return new, sum(number for each, number in (+left).items() if report.options.levels.get(each.rule) != "off")

    def write(self, found: Mapping[str, Sequence[Identity]], skipped_rules: Collection[str]) -> None:
        """What this run did not look for stays: other files that still exist, and the rules that it skipped."""
        files = {name: old for name, old in self._files.items() if os.path.exists(os.path.join(self._folder, name))}
        for path, present in found.items():
            old = files.get(name := self._name_of(path), Counter())
            files[name] = Counter([*present, *(each for each in old.elements() if each.rule in skipped_rules)])
        listed = {
            name: [{**identity._asdict(), "count": number} for identity, number in sorted(counts.items())]
            for name, counts in sorted(files.items())
            if counts
        }
        text = json.dumps({_VERSION_KEY: VERSION, "files": listed}, indent=2, ensure_ascii=False) + "\n"
        replace_file(self.path, text.encode())

    def _name_of(self, path: str) -> str:
        """As it reads back from JSON, where a name that is not UTF-8 has lost its stray bytes."""
        name = PurePath(os.path.relpath(path, self._folder)).as_posix()
        return os.fsencode(name).decode(errors="replace")


def _parse(content: bytes, path: str) -> dict[str, Counter[Identity]]:
    source = read(content, "json")
    root = source.documents[0].root if source.documents else None
    if not isinstance(root, dict) or _VERSION_KEY not in root:
        raise SetupError(f"{path} is no wirelint baseline; name another file, or delete it and use --write-baseline")
    if not source.problems and root[_VERSION_KEY] != VERSION:
        found = json.dumps(root[_VERSION_KEY])
        raise SetupError(
            f"the baseline {path} has format version {found}, and this wirelint reads version {VERSION}; "
            "upgrade wirelint, or delete the file and use --write-baseline"
        )
    report, document = Report(path, source), source.documents[0]
    report.add_problems(source.problems)
    report.add_faults(document, [] if source.problems else validate(document, document.top, "baseline"))
    if report.findings:
        headline = f"the baseline {path} is damaged; mend it, or delete it and use --write-baseline"
        raise SetupError(headline, report.findings)
    files: dict[str, Counter[Identity]] = {name: Counter() for name in root["files"]}
    for name, entries in root["files"].items():
        for entry in entries:
            files[name][Identity(entry["rule"], entry["node"], entry["summary"])] += int(entry["count"])
    return files
