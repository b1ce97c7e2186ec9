"""Looking for the signs of a dialect in a value of any kind."""

from typing import Any

from wirelint.syntax.document import Object


def objects_in(owner: Any, key: str) -> list[Object]:
    """The objects in the list `owner[key]`, if there is such a list."""
    members = owner.get(key) if isinstance(owner, dict) else None
    return [each for each in members if isinstance(each, dict)] if isinstance(members, list) else []


def names_our_schema(root: Object, dialect: str) -> bool:
    """By a path, or by an address that is wirelint's."""
    address = root.get("$schema")
    if not isinstance(address, str) or address.rpartition("/")[2] != f"{dialect}.schema.json":
        return False
    return "://" not in address or "wirelint" in address


def ending_in(*words: str) -> tuple[str, ...]:
    """Patterns for a key or a value that ends so. Prose and paths go on after the word."""
    return tuple(rf"{word}(?![-/.@ ]?\w)" for word in words)
