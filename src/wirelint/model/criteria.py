"""What a choice tests, as far as is needed to tell how two choices depend on each other."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from wirelint.model.paths import Location

# A place between values: just below the value, or with True just above it.
Bound = tuple[float | str, bool]


class Within(NamedTuple):
    """Some aspect of the value at a place lies between the bounds, of which None is none."""

    place: Location
    aspect: Hashable
    low: Bound | None
    high: Bound | None


class AllOf(NamedTuple):
    parts: tuple["Criterion", ...]


class Not(NamedTuple):
    part: "Criterion"


Criterion = Within | AllOf | Not
OTHERWISE = AllOf(())


def any_of(parts: Iterable[Criterion]) -> Criterion:
    return Not(AllOf(tuple(map(Not, parts))))
