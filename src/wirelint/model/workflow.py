"""A workflow: a graph of nodes that read and write one store."""

from __future__ import annotations

from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from wirelint.model.paths import spell
from wirelint.wording import quote

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

    from wirelint.model.criteria import Criterion
    from wirelint.model.expressions import Expression
    from wirelint.model.findings import Fault, Severity
    from wirelint.model.operations import Operation
    from wirelint.model.paths import Path, Space, Step
    from wirelint.model.shapes import Field, Shape
    from wirelint.syntax.document import At

DEFAULT = "default"
_NO_GUARDS: Mapping[Expression, Criterion] = {}


class ImpliedStep(str):
    """A step of a read that the file leaves out. So do messages."""

    __slots__ = ()


class LentName(str):
    """The name of a field that the engine takes from the name at `at`, such as a node's. A rename changes both."""

    __slots__ = ("at",)
    at: At

    @classmethod
    def of(cls, name: str, at: At) -> LentName:
        lent = cls(name)
        lent.at = at
        return lent


class Node:
    """`at` is the place of its name."""

    __slots__ = (
        "at",
        "cases",
        "concurrent_in",
        "guards",
        "id",
        "is_implied",
        "is_unchecked",
        "may_stop",
        "mentions",
        "must_route",
        "operations",
        "outcomes",
        "outputs",
        "subflows",
        "title",
        "type",
        "unlisted_type_at",
    )

    def __init__(self, id: str, at: At, type: str = "") -> None:
        self.id = id
        self.at = at
        self.type = type
        # What users know it by, where that is not its id.
        self.title = ""
        self.operations: list[Operation] = []
        self.subflows: Sequence[Graph] = ()
        # Where edges, routes and the like name it.
        self.mentions: list[At] = []
        # What it gives, under its own names; None if that is unknown.
        self.outputs: Shape | None = None
        # The labels that its edges may have; None if they are unknown.
        self.outcomes: Collection[str] | None = None
        # Where the file says how it chooses: it ends with the first outcome whose criterion holds.
        self.cases: Sequence[tuple[str, Criterion]] = ()
        # For a read that it makes while choosing, what those of its tests that came before have shown.
        self.guards: Mapping[Expression, Criterion] = _NO_GUARDS
        # Whether each of its outcomes needs an edge.
        self.must_route = False
        # The loop in which it runs for several items at once, on one store.
        self.concurrent_in: Node | None = None
        # Whether the dialect made it up, as a place for routes to meet. Users never see it.
        self.is_implied = False
        # Whether a run may end here, with no edge to the end.
        self.may_stop = False
        # Whether nothing says what it takes and gives.
        self.is_unchecked = False
        # Where it names a type that it depends on and that no catalog has.
        self.unlisted_type_at: At | None = None

    @property
    def label(self) -> str:
        """How messages name it."""
        return quote(self.title or self.id)


class Edge:
    """Taken when its source ends with the outcome `label`.

    On a `failure` edge the source's own operations did not happen. `at` is None for an edge that
    the dialect implies.
    """

    __slots__ = ("at", "failure", "label", "label_at", "occasion", "operations", "source", "target")

    def __init__(
        self, source: Node, target: Node, label: str = DEFAULT, at: At | None = None, label_at: At | None = None
    ) -> None:
        self.source = source
        self.target = target
        self.label = label
        self.at = at
        self.label_at = label_at
        self.operations: Sequence[Operation] = ()
        self.failure = False
        # When it is taken, as in "`each` has no items", where its label does not say enough.
        self.occasion = ""

    @property
    def when(self) -> str:
        return self.occasion or f"{self.source.label} takes {quote(self.label)}"


class Dangling(NamedTuple):
    """A name that should be a node's and is not."""

    name: str
    at: At
    known: Collection[str]


class Loops(Enum):
    ALLOWED = "any loop is legal"
    NEED_CHOICE = "a loop must hold a node with several outcomes"
    FORBIDDEN = "no loop is legal"


class GraphRules(NamedTuple):
    """What a dialect's engine allows, and its words for mending the start and the end."""

    # Whether edges that leave a node under one label all run, side by side.
    forks: bool
    loops: Loops
    start_advice: str = ""
    end_advice: str = ""
    loop_severity: Severity = "error"
    # Whether it refuses to run with an edge that repeats another or is never taken, however harmless.
    rejects_idle_edges: bool = False
    # How to make one node run before another.
    order_advice: str = "add a route from {earlier} to {later}"
    # Whether it runs with unreachable nodes. A node then waits for ever for an edge from one of them.
    tolerates_orphans: bool = False


class Graph:
    """`start` and `end` are not among `nodes`. Their operations set up the inputs and read the outputs."""

    def __init__(self, at: At, rules: GraphRules) -> None:
        self.at = at
        self.rules = rules
        self.start = Node("START", at)
        self.end = Node("END", at)
        self.nodes: list[Node] = []
        self.edges: list[Edge] = []
        self.dangling: list[Dangling] = []
        # Later nodes that repeat an id, each with the first of that id. They take no part in the graph.
        self.duplicates: list[tuple[Node, Node]] = []
        # False when an edge or a node may be missing or misread, so that no finding may rest on the order.
        self.is_complete = True


class Conventions(NamedTuple):
    """How a dialect's engine follows a path."""

    first_match_only: bool = False
    # What the engine makes of a step that the value does not have, as by parsing text or ignoring case.
    fallback: Callable[[Shape, Step], Field | None] | None = None
    wildcard_enters_objects: bool = True
    # What to do, in this dialect, about a value that some routes lack; and for an item, if paths have no index.
    gap_advice: str = "supply it on that route too, or read it only where it is certain"
    item_advice: str = ""
    spell: Callable[[Path], str] = spell


class Workflow:
    """`store` is what each space holds before the start. A space that is not listed is unknown."""

    def __init__(self, graph: Graph, store: dict[Space, Shape], faults: list[Fault]) -> None:
        self.graph = graph
        self.store = store
        # What only the dialect can see, such as a path that does not parse.
        self.faults = faults
        self.conventions = Conventions()
        # False when part of the text could not be read, so that some reference may be unseen.
        self.is_whole = True
        # Every node type there is, if a catalog says so.
        self.known_types: Collection[str] | None = None
        # Names that exist only inside some node, such as an item variable.
        self.local_names: dict[str, Node] = {}
        # The spaces in which a path begins with a node's id, for messages to show its title there.
        self.titled_spaces: Collection[Space] = ()

    @cached_property
    def titles(self) -> dict[str, str]:
        return {node.id: node.title for node in self.nodes() if node.title}

    def id_titled(self, space: Space, title: str) -> str | None:
        """For a path that begins with a node's title in place of its id."""
        ids = [name for name, each in self.titles.items() if each == title] if space in self.titled_spaces else []
        return ids[0] if len(ids) == 1 else None

    def spell(self, space: Space, path: Path) -> str:
        """A path as messages show it."""
        path = tuple(step for step in path if not isinstance(step, ImpliedStep))
        if space not in self.titled_spaces or not path or path[0] not in self.titles:
            return self.conventions.spell(path)
        return self.titles[str(path[0])] + spell(("_", *path[1:]))[1:]

    def graphs(self) -> Iterator[Graph]:
        pending = [self.graph]
        for graph in pending:
            yield graph
            pending += [subflow for node in graph.nodes for subflow in node.subflows]

    def nodes(self) -> Iterator[Node]:
        return (node for graph in self.graphs() for node in graph.nodes if not node.is_implied)
