"""How a value is made. Each expression keeps the place that it was written."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from wirelint.model.paths import ParsedPath, Path, Space

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from wirelint.model.findings import Severity
    from wirelint.model.shapes import Shape
    from wirelint.model.workflow import Conventions, Graph
    from wirelint.syntax.document import At


class Need(NamedTuple):
    """How much a reader minds a value that is absent. None is not at all."""

    on_every_route: Severity | None
    on_some_routes: Severity | None
    if_optional: Severity | None


REQUIRED = Need("error", "warning", "warning")
# The reader may or may not cope, so a value that is declared optional is let through.
EXPECTED = Need("error", "warning", None)
WANTED = Need("error", None, None)
TOLERATED = Need(None, None, None)


class Ref:
    """A read of the store. It is `implicit` when the engine makes it by name, with no path in the file.

    `conventions` replace the workflow's, in a file that mixes languages.
    """

    __slots__ = ("at", "conventions", "implicit", "need", "path", "space", "spans")

    def __init__(
        self,
        space: Space,
        parsed: ParsedPath,
        at: At,
        need: Need = REQUIRED,
        implicit: bool = False,
        conventions: Conventions | None = None,
    ) -> None:
        self.space = space
        self.path: Path = parsed.steps
        self.spans = parsed.spans
        self.at = at
        self.need = need
        self.implicit = implicit
        self.conventions = conventions

    @property
    def is_by_name(self) -> bool:
        """Whether the file spells no path for it: at most a key, as in a mapping."""
        return bool(self.path) and not self.spans

    def step_at(self, position: int) -> At:
        """The place of one step. Spans count from the start of `at`."""
        return self.at.within(*self.spans[position]) if position < len(self.spans) else self.at

    def strings(self) -> Sequence[At]:
        """The places of the strings that hold its steps."""
        return (self.at,)


class ListedRef(Ref):
    """A read whose names are the items of a list, and not parts of one string."""

    __slots__ = ("_names",)

    def __init__(self, space: Space, names: Sequence[At], at: At, need: Need = REQUIRED) -> None:
        steps = tuple(name.value for name in names)
        super().__init__(space, ParsedPath(steps, tuple((0, len(step)) for step in steps)), at, need)
        self._names = names

    def step_at(self, position: int) -> At:
        return self._names[position].within(*self.spans[position]) if position < len(self.spans) else self.at

    def strings(self) -> Sequence[At]:
        return self._names or (self.at,)


def lookup(space: Space, path: Path, at: At, need: Need = TOLERATED, *, implicit: bool = False) -> Ref:
    """A read whose path is not spelt out step by step in the file."""
    return Ref(space, ParsedPath(path, ()), at, need, implicit)


class Literal:
    """A scalar, as written."""

    __slots__ = ("at", "value")

    def __init__(self, value: object, at: At) -> None:
        self.value = value
        self.at = at


class Known:
    """A value of which only the shape is known."""

    __slots__ = ("at", "shape")

    def __init__(self, shape: Shape, at: At) -> None:
        self.shape = shape
        self.at = at


class Record:
    """An object. Each entry has the place of its name. An open record may have more."""

    __slots__ = ("at", "entries", "is_open")

    def __init__(self, entries: dict[str, tuple[At, Expression]], at: At, is_open: bool = False) -> None:
        self.entries = entries
        self.at = at
        self.is_open = is_open


class Items:
    """An array."""

    __slots__ = ("at", "items")

    def __init__(self, items: list[Expression], at: At) -> None:
        self.items = items
        self.at = at


class Apply:
    """A function of other values, such as a template. Its result is a shape, or follows from theirs."""

    __slots__ = ("arguments", "at", "result")

    def __init__(self, arguments: Sequence[Expression], result: Shape | Callable[..., Shape], at: At) -> None:
        self.arguments = arguments
        self.result = result
        self.at = at


class FirstOf:
    """The first of the options that is present. As an entry of a record, it is absent when they all are."""

    __slots__ = ("at", "options")

    def __init__(self, options: Sequence[Ref], at: At) -> None:
        self.options = options
        self.at = at


class Subflow:
    """Runs a graph on a private copy of the store, and is the `result` read at its end."""

    __slots__ = ("at", "graph", "result")

    def __init__(self, graph: Graph, result: Expression, at: At) -> None:
        self.graph = graph
        self.result = result
        self.at = at


class Expect:
    """A value that must fit a shape.

    Messages call its taker `subject`, and the fields of the shape `noun`. `coercions` gives, for a
    kind, the other kinds that the engine converts to it. `stray_severity` lowers the finding for a
    field that the shape does not list, where such lists are known to be incomplete, and
    `constraint_severity` that for a literal outside an `enum` or a bound, where the engine lets it pass.
    """

    __slots__ = (
        "advice",
        "at",
        "coercions",
        "constraint_severity",
        "noun",
        "shape",
        "stray_severity",
        "subject",
        "value",
    )

    def __init__(
        self,
        value: Expression,
        shape: Shape,
        subject: str,
        *,
        noun: str = "input",
        advice: str = "",
        coercions: Mapping[int, int] | None = None,
        stray_severity: Severity | None = None,
        constraint_severity: Severity | None = None,
    ) -> None:
        self.value = value
        self.shape = shape
        self.subject = subject
        self.noun = noun
        self.advice = advice
        self.coercions = coercions
        self.stray_severity = stray_severity
        self.constraint_severity = constraint_severity
        self.at: At = value.at


Expression = Ref | Literal | Known | Record | Items | Apply | FirstOf | Subflow | Expect
