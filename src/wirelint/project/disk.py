"""Reading settings and catalogs, and noticing when any of them changes."""

import os

from wirelint.model.findings import Finding
from wirelint.syntax.limits import MAX_BYTES


class SetupError(Exception):
    """A catalog, a setting or a path that cannot be used. `findings` place the trouble in its file."""

    def __init__(self, message: str, findings: list[Finding] | None = None) -> None:
        self.headline = message
        self.findings = findings or []
        places = (f"{each.path}:{each.start.line}:{each.start.column}: {each.message}" for each in self.findings)
        super().__init__("\n".join([message, *places]))


def read_bytes(path: str) -> bytes:
    """A little past the size limit at most, so that a huge file is refused without being read."""
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            return file.read() if 0 < size <= MAX_BYTES else file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None


class Disk:
    """Remembers every path that it was asked about, present or not."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[int, int, int] | None] = {}

    def exists(self, path: str) -> bool:
        """As it was at the first look, since what was read then is still in use."""
        return self._seen.setdefault(path, _signature(path)) is not None

    def read(self, path: str) -> bytes:
        self.exists(path)
        return read_bytes(path)

    def has_changed(self) -> bool:
        return any(_signature(path) != signature for path, signature in list(self._seen.items()))


def _signature(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
