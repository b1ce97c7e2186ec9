"""Which output of one node type feeds which input of another, as a project has settled it."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

# By source type and target type: each input, and the output that feeds it.
Pairs = Mapping[tuple[str, str], Mapping[str, str]]


class KnownMappings(NamedTuple):
    explicit: Pairs = MappingProxyType({})
    approved: Pairs = MappingProxyType({})
