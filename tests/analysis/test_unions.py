import random

import pytest

from wirelint.model.shapes import ANY, OBJECT, STRING, UNKNOWN_FIELD, Field, Fields, Gap, Kind, Shape, array_of
from wirelint.model.unions import Joiner, same_field


def random_shape(chance, depth):
    if not depth or chance.random() < 0.2:
        return chance.choice([ANY, STRING, OBJECT, array_of(STRING)])
    fields = {
        name: Field(random_shape(chance, depth - 1), chance.choice([(), ("a write",)]), chance.choice([None, Gap()]))
        for name in chance.sample("abc", chance.randrange(4))
    }
    return Shape(Kind.OBJECT, Fields(fields), chance.choice([None, UNKNOWN_FIELD, Field(ANY, gap=Gap())]))


class LongWay(Joiner):
    _join_two = Joiner._join


@pytest.mark.parametrize("gap", [None, Gap()])
def test_the_short_ways_to_join_two_shapes_give_what_the_long_way_does(gap):
    chance = random.Random(0)
    for _ in range(1000):
        options = [(random_shape(chance, 3), gap) for _ in range(2)]
        assert same_field(Field(Joiner().shapes(options, 5)), Field(LongWay().shapes(options, 5)), set())
