"""Replacing a user's file, so that a kill or a full disk leaves the old one whole."""

import codecs
import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from uuid import uuid4

from wirelint.project.disk import SetupError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}

# We hold it for an instant. Whoever holds it for longer is another program, such as the one that runs us.
_SECONDS_FOR_A_LOCK = 5.0


def encoded_like(text: str, original: bytes) -> bytes:
    """In the encoding of `original`, with its byte order and its mark."""
    for mark, codec in _MARKS.items():
        if original.startswith(mark):
            return mark + text.encode(codec)
    return text.encode(json.detect_encoding(original))


def replace_file(path: str, content: bytes, *, expected: bytes | None = None) -> None:
    """Through a symbolic link, and keeping the mode. Refuses if the file no longer holds `expected`."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".wirelint-{uuid4().hex}.tmp")
    try:
        if os.path.exists(target) and not os.access(target, os.W_OK):
            raise SetupError(f"cannot write {path}: it is read-only")
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with _locked(os.path.dirname(target)):
            if expected is not None:
                with open(target, "rb") as file:
                    if file.read() != expected:
                        raise SetupError(
                            f"{path} changed while it was being edited, and was left alone; run this again"
                        )
            os.replace(draft, target)
    except OSError as error:
        raise SetupError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            os.unlink(draft)


@contextmanager
def _locked(folder: str) -> Iterator[None]:
    """Where the system can lock it. A lock on the file would be replaced with it, and filelock leaves a file behind."""
    with ExitStack() as cleanup:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                cleanup.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
                deadline = time.monotonic() + _SECONDS_FOR_A_LOCK
                while time.monotonic() < deadline:
                    with suppress(BlockingIOError):
                        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    time.sleep(0.005)
        yield
