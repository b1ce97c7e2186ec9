"""Whether each value fits the shape that its taker expects."""

from enum import Enum
from typing import Any, NamedTuple

from wirelint.analysis.facts import Facts
from wirelint.model.expressions import Expect, Expression, Items, Known, Literal, Record, Ref
from wirelint.model.operations import Write
from wirelint.model.paths import Path, Selector, spell
from wirelint.model.shapes import ANY, ARRAY, OBJECT, Kind, Shape, scalar_shape
from wirelint.syntax.document import OPAQUE, At
from wirelint.wording import nearest, quote


class Way(Enum):
    """How a value fails to fit."""

    KIND = "it is of another kind"
    CONSTRAINT = "it is outside the allowed values"
    LACKING = "a wired object has no such field"
    MISSING = "a required entry is not written"
    STRAY = "an entry is not declared"


class Misfit(NamedTuple):
    """`path` leads from the expected shape to the part at fault, whose shape is `wanted`.

    For a stray entry, `wanted` is the object that does not declare it. `only_from` is set when just
    one of several possible writers gives the wrong kind.
    """

    way: Way
    expect: Expect
    path: Path
    at: At
    wanted: Shape
    value: Expression | None = None
    found: Shape = ANY
    only_from: Write | None = None
    meant: str | None = None

    @property
    def hides_missing(self) -> bool:
        """Whether this stray entry stands in for a required one."""
        field = self.wanted.fields.get(self.meant) if self.meant else None
        return field is not None and not field.gap

    @property
    def taker(self) -> str:
        """As in "the input `prompt` of `write`"."""
        expect = self.expect
        return f"the {expect.noun} {quote(spell(self.path))} of {expect.subject}" if self.path else expect.subject


def find_misfits(facts: Facts) -> list[Misfit]:
    misfits: list[Misfit] = []
    for expect in facts.expectations:
        _Fitting(expect, facts, misfits).check(expect.value, expect.shape, ())
    return misfits


def can_fit(found: Shape, wanted: Shape, expect: Expect, facts: Facts) -> bool:
    return _Fitting(expect, facts, []).conflict(found, wanted, ()) is None


class _Fitting:
    __slots__ = ("_expect", "_facts", "_misfits")

    def __init__(self, expect: Expect, facts: Facts, misfits: list[Misfit]) -> None:
        self._expect = expect
        self._facts = facts
        self._misfits = misfits

    def check(self, value: Expression, wanted: Shape, path: Path) -> None:
        if wanted is ANY:
            return
        found = self._shape_of(value)
        if conflict := self.conflict(found, wanted, path):
            self._add(conflict, value)
        elif isinstance(value, Record):
            if wanted.kinds & Kind.OBJECT:
                self._check_entries(value, wanted, path)
        elif isinstance(value, Items):
            for index, item in enumerate(value.items if wanted.item else ()):
                self.check(item, wanted.element(), (*path, index))
        elif isinstance(value, Literal):
            if wanted.constraints and value.value is not None and _breaks(value.value, wanted.constraints):
                self._add((Way.CONSTRAINT, path, found, wanted), value)
        elif isinstance(value, Ref):
            self._check_each_writer(value, wanted, path)

    def _shape_of(self, value: Expression) -> Shape:
        """For a record or a list, only its kind: the members are checked one by one, each at its place."""
        match value:
            case Ref():
                return self._facts.readings[value].shape
            case Literal():
                return scalar_shape(value.value)
            case Record():
                return OBJECT
            case Items():
                return ARRAY
            case Known():
                return value.shape
            case Expect():
                return self._shape_of(value.value)
        return self._facts.results[value]

    def _check_entries(self, record: Record, wanted: Shape, path: Path) -> None:
        strays, given = [], set()
        for name, (at, value) in record.entries.items():
            field = wanted.field(name)
            if field is None:
                strays.append((name, at))
            elif not (isinstance(value, Ref) and value.implicit and self._facts.readings[value].failed):
                given.add(name)
                if not (field.gap and isinstance(value, Literal) and value.value is None):
                    self.check(value, field.shape, (*path, name))
        absent = {name: field for name, field in wanted.fields.as_dict().items() if name not in given}
        for name, at in strays:
            # One slip makes a stray entry and a missing one. The first is where to mend it.
            meant = nearest(name, absent) or next((each for each in absent if _shares_a_word(name, each)), None)
            absent.pop(meant or "", None)
            self._misfits.append(Misfit(Way.STRAY, self._expect, (*path, name), at, wanted, meant=meant))
        for name, field in absent.items() if not record.is_open else ():
            if not field.gap:
                fallback = record.entries[name][1] if name in record.entries else None
                self._misfits.append(Misfit(Way.MISSING, self._expect, (*path, name), record.at, field.shape, fallback))

    def _check_each_writer(self, ref: Ref, wanted: Shape, path: Path) -> None:
        reading = self._facts.readings[ref]
        last = reading.trail[-1]
        if len(last.writes) > 1 and last.shape is reading.shape and Selector.EVERY not in ref.path:
            for write in last.writes:
                written = self._facts.writings[write].field.shape
                # A test of the value's type may have ruled this writer out.
                if written.kinds & last.shape.kinds and (conflict := self.conflict(written, wanted, path)):
                    self._add(conflict, ref, write)
                    return

    def conflict(self, found: Shape, wanted: Shape, path: Path) -> tuple[Way, Path, Shape, Shape] | None:
        """A proof that no value of one shape fits the other."""
        if found is ANY or wanted is ANY or found is wanted or not found.kinds:
            return None
        shared = found.kinds & self._accepted(wanted.kinds)
        if not shared:
            return Way.KIND, path, found, wanted
        if shared == Kind.ARRAY and found.item and wanted.item:
            return self.conflict(found.item, wanted.item, (*path, Selector.EVERY))
        if shared == Kind.OBJECT and found is not OBJECT:
            for name, field in wanted.fields.as_dict().items():
                given = found.field(name)
                if given is None and not field.gap:
                    return Way.LACKING, (*path, name), found, field.shape
                if given and not given.gap and (conflict := self.conflict(given.shape, field.shape, (*path, name))):
                    return conflict
        return None

    def _accepted(self, kinds: int) -> int:
        accepted = kinds
        for kind, others in (self._expect.coercions or {}).items():
            accepted |= others if kinds & kind else 0
        return accepted

    def _add(self, conflict: tuple[Way, Path, Shape, Shape], value: Expression, only_from: Write | None = None) -> None:
        way, path, found, wanted = conflict
        self._misfits.append(Misfit(way, self._expect, path, value.at, wanted, value, found, only_from))


def _shares_a_word(one: str, other: str) -> bool:
    """As `path` and `destination` do with `dest_path`."""
    return any(len(word) > 2 and one.startswith(word) for word in other.split("_")) or other in one.split("_")


def _breaks(value: object, constraints: dict[str, Any]) -> bool:
    import jsonschema_rs

    try:
        return OPAQUE not in constraints.values() and not jsonschema_rs.is_valid(constraints, value, offline=True)
    except ValueError:
        return False  # A constraint that cannot be compiled, such as an odd pattern, proves nothing.
