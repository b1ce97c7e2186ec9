"""Edited text, back to where it came from or as a diff."""

import sys

from wirelint.cli.inputs import STDIN, Input
from wirelint.project.files import encoded_like, replace_file
from wirelint.wording import printable


def save(original: Input, text: str) -> None:
    write(original.path, original.content, content_for(original, text))


def content_for(original: Input, text: str) -> bytes:
    return encoded_like(text, original.content) if text != original.report.source.text else original.content


def write(path: str, before: bytes, after: bytes) -> None:
    """Standard input goes to standard output, changed or not."""
    if path == STDIN:
        sys.stdout.flush()
        sys.stdout.buffer.write(after)
    elif after != before:
        replace_file(path, after, expected=before)


def diff(original: Input, text: str) -> str:
    """One that `patch` takes, line ends included."""
    from wirelint.cli.diffs import unified_diff

    mark = "\ufeff" if original.content.startswith(b"\xef\xbb\xbf") else ""
    return unified_diff(mark + original.report.source.text, mark + text, printable(original.report.path))
