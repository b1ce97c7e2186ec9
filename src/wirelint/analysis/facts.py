"""What the analysis found out, for rules and editor features to read."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from wirelint.analysis.conditions import Conditions
from wirelint.analysis.control import Control
from wirelint.model.expressions import Apply, Expect, FirstOf, Ref, Subflow
from wirelint.model.operations import Write
from wirelint.model.paths import Space
from wirelint.model.shapes import Field, Shape
from wirelint.model.workflow import Edge, Graph, Node, Workflow

Store = dict[Space, Field]
T = TypeVar("T")


class Reading:
    """How a reference fared.

    `trail` is the root and then the field of each step that resolved. `gap_position` is the first step
    that may be absent.
    """

    __slots__ = ("failed", "gap_position", "node", "shape", "trail")

    def __init__(self, node: Node, shape: Shape, trail: list[Field], failed: bool, gap_position: int | None) -> None:
        self.node = node
        self.shape = shape
        self.trail = trail
        self.failed = failed
        self.gap_position = gap_position


class Writing(NamedTuple):
    """How a write fared. `blocker` is what stood in its path, if that was no object."""

    node: Node
    edge: Edge | None
    field: Field
    replaced: Field | None
    blocker: Shape | None = None


class Facts:
    def __init__(self, workflow: Workflow) -> None:
        self.workflow = workflow
        self.controls: dict[Graph, Control] = {graph: Control(graph) for graph in workflow.graphs()}
        self.readings: dict[Ref, Reading] = {}
        # The store that each node and each reference saw, and the names that were bound there.
        self.scopes: dict[Node | Ref, tuple[Store, Store]] = {}
        # In the order in which they first ran.
        self.writings: dict[Write, Writing] = {}
        self.results: dict[Apply | FirstOf | Subflow, Shape] = {}
        self.expectations: dict[Expect, Node] = {}
        # What nodes of unknown interface may have read.
        self.exposed: dict[tuple[Node, Space], Field] = {}
        # The nodes that cannot run. They were analysed with an unknown store.
        self.dead: set[Node] = set()
        # Whether a loop was too costly to follow, so that reads past it are tied to no write.
        self.lost_track = False
        self._derived: dict[Callable[..., Any], Any] = {}
        self._conditions: dict[Control, Conditions] = {}

    def derive(self, analysis: Callable[["Facts"], T]) -> T:
        """The result of a further analysis, made once however many rules ask."""
        if analysis not in self._derived:
            self._derived[analysis] = analysis(self)
        result: T = self._derived[analysis]
        return result

    def conditions(self, control: Control) -> Conditions:
        if control not in self._conditions:
            self._conditions[control] = Conditions([control])
        return self._conditions[control]

    def control_of(self, node: Node) -> Control:
        return self._control_by_node[node]

    def outwards(self, node: Node) -> Iterator[Node]:
        """The node, then each node whose subflow holds it."""
        current: Node | None = node
        while current:
            yield current
            current = self._owners.get(self.control_of(current).graph)

    def order_is_known(self, node: Node) -> bool:
        return all(self.control_of(each).is_reliable for each in self.outwards(node))

    def reader(self, node: Node) -> str:
        """How messages name a node that reads. The end reads for the workflow's outputs."""
        return "the workflow's output" if self._is_nameless_end(node) else node.label

    def moment(self, node: Node) -> str:
        return "the run ends" if self._is_nameless_end(node) else f"{node.label} runs"

    def _is_nameless_end(self, node: Node) -> bool:
        return node is self.control_of(node).graph.end and not node.title

    @cached_property
    def _control_by_node(self) -> dict[Node, Control]:
        return {node: control for control in self.controls.values() for node in control.outgoing}

    @cached_property
    def _owners(self) -> dict[Graph, Node]:
        return {subflow: node for graph in self.controls for node in graph.nodes for subflow in node.subflows}
