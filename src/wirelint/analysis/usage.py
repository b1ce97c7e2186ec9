"""Which written values are read, and by whom."""

from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from wirelint.analysis.facts import Facts
from wirelint.model.operations import Write
from wirelint.model.paths import Path, Space
from wirelint.model.shapes import Field, Shape
from wirelint.model.workflow import Node


class Usage:
    def __init__(self, facts: Facts) -> None:
        # The facts keep this, so keeping them would make a cycle, and leave each old analysis to the collector.
        self._readings, self._exposed_roots, self._lost_track = facts.readings, facts.exposed, facts.lost_track
        self._readers: dict[Write, set[Node]] = {}
        for reading in facts.readings.values():
            for field in reading.trail:
                for write in field.writes:
                    self._readers.setdefault(write, set()).add(reading.node)

    def is_read_by(self, write: Write, node: Node) -> bool:
        return node in self._readers.get(write, ())

    def is_read(self, write: Write) -> bool:
        """By name, as part of something larger, or through its copy."""
        if write in self._readers or write in self._read_inside:
            return True
        if write.copy is None:
            return False
        (space, path), (whole, passed) = write.copy, self._paths_read
        return (space, path) in passed or any((space, path[:length]) in whole for length in range(len(path)))

    def may_be_read(self, write: Write) -> bool:
        """Also by a node of unknown interface, or from a store that became unknown."""
        return self._lost_track or self.is_read(write) or write in self._exposed

    def is_seen_unnamed(self, write: Write) -> bool:
        """Whether a reader may get it without naming its place, and so would notice if it moved."""
        return self._lost_track or write in self._read_inside or write in self._exposed

    @cached_property
    def _read_inside(self) -> set[Write]:
        return writes_inside(reading.trail[-1].shape for reading in self._readings.values() if not reading.failed)

    @cached_property
    def _exposed(self) -> set[Write]:
        return writes_inside(field.shape for field in self._exposed_roots.values())

    @cached_property
    def _paths_read(self) -> tuple[set[tuple[Space, Path]], set[tuple[Space, Path]]]:
        """The paths that are read whole, and all that a read passes through."""
        whole: set[tuple[Space, Path]] = set()
        for ref in self._readings:
            whole.add((ref.space, tuple(takewhile(lambda step: isinstance(step, str), ref.path))))
        return whole, {(space, path[:length]) for space, path in whole for length in range(len(path) + 1)}


def writes_inside(shapes: Iterable[Shape]) -> set[Write]:
    """The writes that left anything within the shapes. Each shared part is visited once."""
    writes: set[Write] = set()
    visited: set[int] = set()
    seen: set[Field] = set()
    pending = list(shapes)
    for shape in pending:
        if not shape.depth or id(shape) in visited:
            continue
        visited.add(id(shape))
        pending += [shape.item] if shape.item else []
        for layer in shape.fields.layers():
            if id(layer) not in visited:
                visited.add(id(layer))
                for field in set(layer.values()) - seen:
                    seen.add(field)
                    writes.update(field.writes)
                    pending.append(field.shape)
    return writes
