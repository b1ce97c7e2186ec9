"""Where the members of intact JSON stand in its text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from wirelint.syntax.lines import skip

_SEPARATOR = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
# A member's key; then the start and end of that key, and the start of its value.
_Head = tuple[Any, int, int, int]


class Scanner:
    """A container is known by its offset. Passing over a value costs as much as parsing it."""

    def __init__(self, strict: str, *, repeats_keys: bool) -> None:
        self._strict = strict
        self._repeats_keys = repeats_keys
        self._begun: dict[int, tuple[dict[Any, int], Iterator[_Head]]] = {}

    def members(self, container: int) -> list[tuple[Any, tuple[int, int, int, int]]]:
        ends: list[int] = []
        heads = list(_heads(self._strict, container, ends))
        return [(head[0], (*head[1:], end)) for head, end in zip(heads, ends, strict=True)]

    def value_start(self, container: int, key: Any) -> int:
        """Scans no further than that, unless a later member may repeat the key."""
        if container not in self._begun:
            self._begun[container] = {}, _heads(self._strict, container, [])
        starts, heads = self._begun[container]
        for name, _, _, start in () if key in starts else heads:
            starts[name] = start
            if name == key and not self._repeats_keys:
                break
        return starts[key]


def _heads(strict: str, container: int, ends: list[int]) -> Iterator[_Head]:
    """The end of each value is added to `ends` on the way to the next member."""
    decode, is_object = json.JSONDecoder().raw_decode, strict[container] == "{"
    offset = skip(_SEPARATOR, strict, container + 1)
    while strict[offset] not in "]}":
        key, key_end = decode(strict, offset) if is_object else (len(ends), offset)
        value_start = skip(_SEPARATOR, strict, key_end)
        yield key, offset, key_end, value_start
        ends.append(end := decode(strict, value_start)[1])
        offset = skip(_SEPARATOR, strict, end)
