"""The keys of the objects that a file spells out, and the reads that reach each."""

from collections.abc import Iterator
from typing import NamedTuple

from wirelint.analysis.facts import Facts, Reading
from wirelint.model.expressions import Expression, Record, Ref
from wirelint.model.paths import Path
from wirelint.model.shapes import Field, Shape
from wirelint.syntax.document import At, PlaceKey

Step = tuple[Ref, int]


class BuiltKeys(NamedTuple):
    """`keys` are those that each step of a read may find, and `steps` those that may find each key."""

    keys: dict[Step, list[At]]
    steps: dict[PlaceKey, list[Step]]

    def joined_to(self, steps: list[Step]) -> tuple[list[At], list[Step]]:
        """The keys and the further steps that must share a name with these steps."""
        pending, seen = list(steps), set(steps)
        keys: dict[PlaceKey, At] = {}
        for step in pending:
            for key in self.keys.get(step, ()):
                if key.identity not in keys:
                    keys[key.identity] = key
                    pending += (unseen := [each for each in self.steps[key.identity] if each not in seen])
                    seen.update(unseen)
        return list(keys.values()), pending[len(steps) :]


def built_keys(facts: Facts) -> BuiltKeys:
    by_field = {
        field: at
        for write, writing in facts.writings.items()
        for field, at in _fields(write.value, writing.field.shape)
    }
    found = BuiltKeys({}, {})
    for ref, reading in facts.readings.items():
        for position, field in enumerate(reading.trail[1 : len(ref.spans) + 1]):
            # A field stays the same wherever it is carried, until routes join.
            keys = filter(None, (by_field.get(field), *_written_above(ref.path[: position + 1], reading)))
            for key in {key.identity: key for key in keys if key.text == ref.path[position]}.values():
                found.keys.setdefault((ref, position), []).append(key)
                found.steps.setdefault(key.identity, []).append((ref, position))
    return found


def _fields(value: Expression, shape: Shape) -> Iterator[tuple[Field, At]]:
    for name, (at, inner) in value.entries.items() if isinstance(value, Record) else ():
        if field := shape.fields.get(name):
            yield field, at
            yield from _fields(inner, field.shape)


def _written_above(path: Path, reading: Reading) -> Iterator[At | None]:
    """The key at the end of the path, in each object that was written to a place along it."""
    for depth, holder in enumerate(reading.trail[: len(path)]):
        yield from (_key_in(write.value, path[depth:]) for write in holder.writes)


def _key_in(value: Expression, path: Path) -> At | None:
    if not isinstance(value, Record) or not isinstance(name := path[0], str) or name not in value.entries:
        return None
    at, inner = value.entries[name]
    return _key_in(inner, path[1:]) if path[1:] else at
