"""The caches that are keyed by users' text, such as those of parsed paths."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# Enough for a workflow of several thousand nodes.
_MOST_ENTRIES = 16_384
_clearers: list[Callable[[], None]] = []


def remembered(function: Function) -> Function:
    cached = lru_cache(_MOST_ENTRIES)(function)
    _clearers.append(cached.cache_clear)
    return cast(Function, cached)


def forget() -> None:
    """For a process that lives long: nearly every keystroke makes a name that is never seen again."""
    for clear in _clearers:
        clear()
