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


@pytest.mark.parametrize("gap", [None, Gap()])
def test_the_short_way_to_join_with_unknown_data_gives_what_the_long_way_does(gap):
    chance, like_any = random.Random(0), Shape(Kind.ANY, rest=UNKNOWN_FIELD)
    for _ in range(300):
        shape = random_shape(chance, 3)
        short, long = (Joiner().shapes([(shape, gap), (unknown, gap)], 5) for unknown in (ANY, like_any))
        assert same_field(Field(short), Field(long), set())
