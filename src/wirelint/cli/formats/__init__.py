"""One module for each output format. Those for programs have a `render`, from a `Run` to text."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from wirelint.model.findings import Finding, Severity
from wirelint.project.workspace import repository_of

if TYPE_CHECKING:
    from wirelint.suppression.owners import Identity


class CheckedFile(NamedTuple):
    """`identities` go with `findings`, one each, for the formats that track a finding from run to run."""

    path: str
    findings: Sequence[Finding]
    identities: Sequence["Identity"]


class Run(NamedTuple):
    files: Sequence[CheckedFile]
    failing: Sequence[Severity]

    def findings(self) -> Iterator[Finding]:
        return (finding for file in self.files for finding in file.findings)

    def fingerprinted(self) -> Iterator[tuple[Finding, str]]:
        """Each fingerprint is unique in the run, and stays when lines move."""
        from hashlib import sha256

        seen: Counter[str] = Counter()
        for file in self.files:
            for finding, identity in zip(file.findings, file.identities, strict=True):
                name = json.dumps([repository_path(file.path), *identity])
                seen[name] += 1
                yield finding, sha256(f"{name}{seen[name]}".encode()).hexdigest()


@cache
def repository_path(path: str) -> str:
    """From the top of the repository, as code hosts want it wherever the job runs. Absolute if outside."""
    absolute, top = PurePath(os.path.abspath(path)), repository_of(os.getcwd()) or os.getcwd()
    return (absolute.relative_to(top) if absolute.is_relative_to(top) else absolute).as_posix()
