"""Finding fields in a node's data, where the editor leaves nulls and older layouts of every kind."""

from collections.abc import Iterator
from typing import Any

from wirelint.syntax.document import At, Object


def places(owner: Object, path: str, kind: type = object) -> list[At]:
    """The places at a dotted path that hold a value of a kind. `*` is each item or member."""
    *outer, last = path.split(".")
    holders: list[Any] = [owner]
    for step in outer:
        holders = [at.value for holder in holders for at in _members(holder, step)]
    return [at for holder in holders for at in _members(holder, last) if isinstance(at.value, kind)]


def objects(owner: Object, path: str) -> list[Object]:
    return [at.value for at in places(owner, path, dict)]


def text(owner: Object, path: str) -> str:
    """Empty if there is none."""
    return next((at.value for at in places(owner, path, str)), "")


def is_on(owner: Object, path: str) -> bool:
    """Dify reads YAML 1.1, in which `yes` and `on` are true too."""
    return any(str(at.value).lower() in ("true", "yes", "on", "1") for at in places(owner, path))


def strings_within(at: At) -> Iterator[At]:
    pending = [at]
    for place in pending:
        if isinstance(place.value, str):
            yield place
        else:
            pending += _members(place.value, "*")


def _members(holder: Any, step: str) -> list[At]:
    if isinstance(holder, dict):
        return [At(holder, key) for key in holder] if step == "*" else [At(holder, step)] if step in holder else []
    return [At(holder, index) for index in range(len(holder))] if isinstance(holder, list) and step == "*" else []
