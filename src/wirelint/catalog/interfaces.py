"""Node interfaces, and a set of them."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from wirelint.model.shapes import Shape

# The format of what the settings declare for one file: what nodes give, by their ids, and the workflow's input.
DECLARED = "declared"
WORKFLOW_INPUT = ""


class Unfilled(NamedTuple):
    """Outputs, as dotted paths, that a node leaves empty `when` its parameters have these values."""

    when: Mapping[str, object]
    paths: tuple[str, ...]
    advice: str


class Interface(NamedTuple):
    """`inputs` and `outputs` are objects with a field for each. Whatever is None is unknown."""

    inputs: Shape | None = None
    outputs: Shape | None = None
    actions: tuple[str, ...] | None = None
    description: str = ""
    # Outputs that nobody asks for, such as an error text. They never collide.
    incidental: Collection[str] = ()
    # Inputs that come from the root of the store, never from parameters.
    store_inputs: Shape | None = None
    unfilled: tuple[Unfilled, ...] = ()


class CatalogEntry(NamedTuple):
    """What one catalog lists. `path` is empty for one that is no file."""

    format_name: str
    types: dict[str, Interface]
    path: str = ""


class Catalog:
    """Node types by the format that listed them. An earlier entry hides a later one of its name."""

    def __init__(self, entries: Iterable[CatalogEntry] = ()) -> None:
        self.types: dict[str, Interface] = {}
        self._by_format: dict[str, dict[str, Interface]] = {}
        self.entries = list(entries)
        for format_name, types, _ in self.entries:
            if format_name != DECLARED:
                self.types = types | self.types
            self._by_format[format_name] = types | self._by_format.get(format_name, {})

    def path_of(self, type_name: str) -> str:
        return next((entry.path for entry in self.entries if type_name in entry.types), "")

    def of_format(self, format_name: str) -> dict[str, Interface]:
        return self._by_format.get(format_name, {})

    def has_format(self, *format_names: str) -> bool:
        return any(name in self._by_format for name in format_names)
