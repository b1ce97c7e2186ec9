"""Document URIs, which clients spell in several ways and which need not name a file."""

import re
from urllib.parse import unquote

from pygls.uris import to_fs_path

_DRIVE = re.compile(r"^file:/+([A-Za-z]):")


def key_of(uri: str) -> str:
    """The same for every spelling of one document. Answers use the client's own."""
    return _DRIVE.sub(lambda match: f"file:///{match[1].lower()}:", unquote(uri))


def path_of(uri: str) -> str | None:
    return to_fs_path(uri) if uri.startswith("file:") else None


def name_of(uri: str) -> str:
    return unquote(uri.partition("?")[0].rpartition("/")[2])
