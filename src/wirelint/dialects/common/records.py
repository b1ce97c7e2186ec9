"""A record per node, read as `<node>.inputs.<name>` and `<node>.outputs.<name>`."""

from collections.abc import Iterable

from wirelint.model.expressions import Known, Ref
from wirelint.model.operations import Write
from wirelint.model.paths import Space
from wirelint.model.shapes import OBJECT, Shape, record_of
from wirelint.model.workflow import Node

NODES = Space("node")


def record_write(node: Node, inputs: Shape | None) -> Write:
    record = record_of({"inputs": inputs or OBJECT, "outputs": node.outputs or OBJECT})
    return Write(NODES, (node.id,), Known(record, node.at), node.at)


def own_inputs_write(node: Node, inputs: Shape | None, references: Iterable[Ref]) -> list[Write]:
    """A node may read its own inputs before it has run. The write is made only for one that does."""
    if not any(ref.space is NODES and ref.path[:2] == (node.id, "inputs") for ref in references):
        return []
    return [inputs_write(node, inputs)]


def inputs_write(node: Node, inputs: Shape | None) -> Write:
    return Write(NODES, (node.id,), Known(record_of({"inputs": inputs or OBJECT}), node.at), node.at)
