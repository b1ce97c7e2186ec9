"""Parsed values, and the way back from a value to its text."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from wirelint.syntax.json_scanner import Scanner
from wirelint.syntax.lines import line_end
from wirelint.syntax.strings import span_within
from wirelint.wording import quote

if TYPE_CHECKING:
    from wirelint.syntax.writing import Style

Object = dict[str, Any]
Container = Object | list[Any]
Span = tuple[int, int]
# Where a member stands: the start and end of its key, then of its value. A list item has an empty key.
Slot = tuple[int, int, int, int]
Layout = dict[Any, Slot]
PlaceKey = tuple[int, Any, bool]

# Stands for a value that something else fills in later, such as `!Ref Queue`.
OPAQUE = "\ufdd0opaque"
# Some dialects fill such placeholders in before the text is parsed, and so excuse this problem.
UNQUOTED_PLACEHOLDER = "a placeholder outside quotes is not JSON"


class At:
    """A place in a document: a member of a container, its key, or part of its string.

    Making one is cheap. Only the places of findings are ever turned into offsets.
    """

    __slots__ = ("is_key", "key", "parent", "part")

    def __init__(self, parent: Container, key: Any, is_key: bool = False, part: Span | None = None) -> None:
        self.parent = parent
        self.key = key
        self.is_key = is_key
        self.part = part

    @property
    def value(self) -> Any:
        return self.parent[self.key]

    @property
    def text(self) -> str:
        """The key, the string or the part of one that stands here."""
        whole = str(self.key if self.is_key else self.value)
        return whole[slice(*self.part)] if self.part else whole

    @property
    def identity(self) -> PlaceKey:
        """The same for every part of one key, or of one value."""
        return id(self.parent), self.key, self.is_key and isinstance(self.parent, dict)

    def on_key(self) -> "At":
        return At(self.parent, self.key, True)

    def within(self, start: int, end: int) -> "At":
        """Part of the string here, counted in its decoded characters."""
        base = self.part[0] if self.part else 0
        return At(self.parent, self.key, self.is_key, (base + start, base + end))


def member_of(container: Any, key: Any) -> Any:
    """None if it was set aside as ill-typed."""
    return container.get(key) if isinstance(container, dict) else container[key]


class Problem(NamedTuple):
    """Something wrong with the text itself."""

    rule: str
    span: Span
    summary: str
    advice: str
    first_seen: Span | None = None


class Document:
    """One JSON or YAML document, as plain dicts, lists and scalars.

    A container is *torn* when one of its members could not be read, or was set aside as ill-typed.
    What a torn container lacks proves nothing.
    """

    def __init__(
        self, text: str, holder: list[Any], layouts: dict[int, Layout], scanner: Scanner | None = None
    ) -> None:
        """`holder` is a list of the root alone. `scanner` finds the layouts that are not given, when asked."""
        self.text = text
        self.top = At(holder, 0)
        self.root: Any = holder[0]
        self.is_yaml = False
        # The text of each YAML anchor that an alias uses.
        self.shared_spans: set[Span] = set()
        # For each mapping that has a `<<`, by id, the keys that this offers, and whether a key of its own hides each.
        self.merged_keys: dict[int, dict[str, bool]] = {}
        # The place in another document whose text this one is.
        self.held_at: At | None = None
        # The tag and the value that each opaque YAML value has, by where it starts.
        self.tagged: dict[int, tuple[str, Any]] = {}
        self.keys_set_aside = 0
        self._layouts = layouts
        self._scanner = scanner
        self._walked: dict[int, tuple[Container, Any]] = {id(self.root): (holder, 0)}
        self._torn: set[int] = set()
        self._holding_torn: set[int] = set()

    def span(self, at: At) -> Span:
        """The smallest stretch of text that stands for a place. A long container is known by its key."""
        key_start, key_end, start, end = self.slot(at)
        if at.is_key and key_start < key_end:
            start, end = key_start, key_end
        if at.part:
            return span_within(self.text, start, end, at.key if at.is_key else at.value, at.part)
        first_line_end = line_end(self.text, start, end)
        if start < end <= first_line_end:
            return start, end
        if key_start < key_end:
            return key_start, key_end
        return start, max(start, min(end, first_line_end))

    def slot(self, at: At) -> Slot:
        return self.layout(at.parent)[at.key]

    def place_of(self, container: Container) -> At:
        return At(*(self._walked.get(id(container)) or self._parents[id(container)]))

    def descend(self, at: At, path: Iterable[Any]) -> At:
        """The way down is remembered, which saves searching the whole document for the way up."""
        for key in path:
            at = At(at.value, key)
            if isinstance(at.value, dict | list) and not self.shared_spans:
                self._walked[id(at.value)] = at.parent, key
        return at

    def enclosing(self, container: Container) -> Iterator[Container]:
        """The container itself, then each one around it."""
        while container is not self.top.parent and (
            place := self._walked.get(id(container)) or self._parents.get(id(container))
        ):
            yield container
            container = place[0]

    def tear(self, container: Container) -> None:
        self._torn.add(id(container))
        self._holding_torn.update(map(id, self.enclosing(container)))

    def set_aside(self, at: At) -> None:
        """Drop an ill-typed member, so that dialects can trust the types of what remains."""
        self.tear(at.parent)
        if isinstance(at.parent, dict):
            self.keys_set_aside += at.key in at.parent
            at.parent.pop(at.key, None)
        else:
            at.parent[at.key] = None

    def is_torn(self, container: Container) -> bool:
        return id(container) in self._torn

    def doubts(self, container: Container, key: str | None = None) -> bool:
        """Whether something may be missing from the container, or from its member `key`."""
        if id(container) not in self._holding_torn:
            return False
        if key is None or isinstance(container, list):
            return True
        return id(container[key]) in self._holding_torn if key in container else self.is_torn(container)

    def layout(self, container: Container) -> Layout:
        layout = self._layouts.get(id(container))
        if layout is None:
            assert self._scanner, "a reader that cannot scan records every layout"
            layout = self._layouts[id(container)] = dict(self._scanner.members(self.start_of(container)))
        return layout

    def start_of(self, container: Container) -> int:
        at = self.place_of(container)
        if self._scanner is None or id(at.parent) in self._layouts:
            return self.slot(at)[2]
        return self._scanner.value_start(self.start_of(at.parent), at.key)

    @cached_property
    def style(self) -> "Style":
        from wirelint.syntax.writing import style_of

        return style_of(self.text, is_json=not self.is_yaml)

    @cached_property
    def _parents(self) -> dict[int, tuple[Container, Any]]:
        parents: dict[int, tuple[Container, Any]] = {}
        pending: list[Container] = [self.top.parent]
        for parent in pending:
            for key, value in parent.items() if isinstance(parent, dict) else enumerate(parent):
                if (type(value) is dict or type(value) is list) and id(value) not in parents:
                    parents[id(value)] = parent, key
                    pending.append(value)
        return parents


class Source(NamedTuple):
    """All that a reader got from one file."""

    text: str
    documents: list[Document]
    problems: list[Problem]
    # Whether some of the text was passed over, such as one side of a merge conflict.
    is_partial: bool = False


def duplicate_key(key: str, span: Span, first_seen: Span) -> Problem:
    summary = f"{quote(key)} is given twice, and the first value is dropped"
    return Problem("duplicate-key", span, summary, "remove or rename one of them", first_seen)
