"""What the taker of each reference expects of it."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from wirelint.analysis.facts import Facts
from wirelint.analysis.fit import can_fit
from wirelint.model.expressions import Expect, Expression, Items, Record, Ref
from wirelint.model.paths import Path
from wirelint.model.shapes import ANY, UNKNOWN_FIELD, Field, Shape
from wirelint.model.workflow import Node
from wirelint.syntax.document import PlaceKey


class Want(NamedTuple):
    """The part at `path` of what `expect` takes."""

    expect: Expect | None = None
    path: Path = ()
    field: Field = UNKNOWN_FIELD

    @property
    def input_name(self) -> str | None:
        return self.path[0] if len(self.path) == 1 and isinstance(self.path[0], str) else None

    def accepts(self, shape: Shape, facts: Facts) -> bool:
        return self.expect is None or can_fit(shape, self.field.shape, self.expect, facts)

    def is_met_exactly(self, shape: Shape, facts: Facts) -> bool:
        """Known to fit, with no conversion by the engine."""
        wanted = self.field.shape
        return wanted is ANY or (shape is not ANY and bool(shape.kinds & wanted.kinds) and self.accepts(shape, facts))


class Input(NamedTuple):
    """One that a node is given by name. `siblings` are all that it could be given there, and `given` the others."""

    node: Node
    path: Path
    field: Field
    siblings: Mapping[str, Field]
    given: Collection[str]


def _parts(expect: Expect) -> Iterator[tuple[Expression, Path, Field]]:
    """Each expression within what is expected, with the field that it goes to."""
    pending: list[tuple[Expression, Path, Field]] = [(expect.value, (), Field(expect.shape))]
    for value, path, field in pending:
        yield value, path, field
        if isinstance(value, Record):
            for name, (_, member) in value.entries.items():
                pending.append((member, (*path, name), field.shape.field(name) or UNKNOWN_FIELD))
        elif isinstance(value, Items):
            item = Field(field.shape.element())
            pending += [(member, (*path, index), item) for index, member in enumerate(value.items)]


def find_wants(facts: Facts) -> dict[Ref, Want]:
    return {
        value: Want(expect, path, field)
        for expect in facts.expectations
        for value, path, field in _parts(expect)
        if isinstance(value, Ref)
    }


def inputs_by_place(facts: Facts) -> dict[PlaceKey, Input]:
    inputs = {}
    for expect, node in facts.expectations.items():
        for record, path, field in _parts(expect):
            if isinstance(record, Record):
                spelt = {name: at for name, (at, _) in record.entries.items() if at is not node.at}
                siblings = field.shape.fields.as_dict()
                for name, at in spelt.items():
                    member = field.shape.field(name) or UNKNOWN_FIELD
                    inputs[at.identity] = Input(node, (*path, name), member, siblings, spelt.keys() - {name})
    return inputs


def want_of(ref: Ref, facts: Facts) -> Want:
    return facts.derive(find_wants).get(ref) or Want()
