"""The limits on input, each far above any real workflow."""

import gc
from itertools import compress
from typing import Any

MAX_BYTES = 32 * 1024 * 1024
MAX_DEPTH = 200
MAX_VALUES = 1_000_000
MAX_DOCUMENTS = 50_000
# Past this many, more syntax errors tell the reader nothing and each costs time.
MAX_PROBLEMS = 50
# Values with no commas between them are not counted beforehand, so recovery has a limit of its own.
MAX_SLIPS = 100_000
# For each parser of paths. It holds a large workflow's, and bounds what a day's typing adds to the server.
MAX_CACHED_PATHS = 4096

TOO_LARGE = f"the file is larger than {MAX_BYTES // 2**20} MB"
TOO_DEEP = f"the document is nested more than {MAX_DEPTH} levels deep"
TOO_BROKEN = f"the text breaks the syntax of JSON in more than {MAX_SLIPS:,} places"
TOO_MANY_DOCUMENTS = f"the file holds more than {MAX_DOCUMENTS:,} YAML documents"
TOO_MANY = f"the document holds more than {MAX_VALUES:,} values, with its aliases expanded"

_CONTAINERS = frozenset((dict, list))


class LimitExceededError(Exception):
    """Its text says which limit."""


def enforce_limits(root: Any, values: int = 0) -> int:
    """Count on from `values`, level by level, so that an alias bomb is refused before it is expanded."""
    level = [root] if type(root) in _CONTAINERS else []
    for _ in range(MAX_DEPTH):
        values += sum(map(len, level))
        if values > MAX_VALUES:
            raise LimitExceededError(TOO_MANY)
        members = gc.get_referents(*level)  # Several times as fast as a loop over them.
        level = list(compress(members, map(_CONTAINERS.__contains__, map(type, members))))
        if not level:
            return values
    raise LimitExceededError(TOO_DEEP)
