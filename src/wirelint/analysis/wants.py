"""What the taker of each reference expects of it."""

from typing import NamedTuple

from wirelint.analysis.facts import Facts
from wirelint.analysis.fit import can_fit
from wirelint.model.expressions import Expect, Expression, Items, Record, Ref
from wirelint.model.paths import Path
from wirelint.model.shapes import ANY, UNKNOWN_FIELD, Field, Shape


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


def find_wants(facts: Facts) -> dict[Ref, Want]:
    wants: dict[Ref, Want] = {}
    for expect in facts.expectations:
        pending: list[tuple[Expression, Path, Field]] = [(expect.value, (), Field(expect.shape))]
        for value, path, field in pending:
            if isinstance(value, Ref):
                wants[value] = Want(expect, path, field)
            elif isinstance(value, Record):
                for name, (_, member) in value.entries.items():
                    pending.append((member, (*path, name), field.shape.field(name) or UNKNOWN_FIELD))
            elif isinstance(value, Items):
                item = Field(field.shape.element())
                pending += [(member, (*path, index), item) for index, member in enumerate(value.items)]
    return wants


def want_of(ref: Ref, facts: Facts) -> Want:
    return facts.derive(find_wants).get(ref) or Want()
