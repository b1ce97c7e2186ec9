"""The lazy ways to a position give what the plain ones do."""

import json
import random
import re

import pytest

from wirelint.syntax.lines import LineIndex
from wirelint.syntax.read import read


@pytest.mark.parametrize("seed", range(20))
def test_every_offset_has_its_line_and_column(seed):
    chance = random.Random(seed)
    pieces = ["\n", "\r\n", "\r", "\u2028", "é", "ab", "x" * 509, "y" * 1100]
    text = "".join(chance.choices(pieces, [9, 5, seed % 2, 1, 1, 9, 1, 0.2], k=seed * 8))
    starts = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text))]
    lines = LineIndex(text)
    assert [lines.line(number) for number in range(len(lines))] == re.split(r"\r\n|\r|\n", text)
    for line, (start, end) in enumerate(zip(starts, [*starts[1:], len(text) + 1], strict=True)):
        for offset in range(start, end):
            assert lines.locate(offset) == (line, offset - start)
            assert lines.offset(line, offset - start) == offset


def random_json(chance, depth, names):
    if not depth or chance.random() < 0.2:
        return chance.choice(["1", '"a"', '"}]\\",:"', "null", "{}", "[ ]"])
    blank, members = chance.choice(["", " ", "\r\n\t"]), [random_json(chance, depth - 1, names) for _ in range(3)]
    if chance.random() < 0.4:
        return f"[{blank}{f'{blank},'.join(members)}]"
    pairs = (f'{blank}"{name}"{blank}:{member}' for name, member in zip(names(), members, strict=True))
    return f"{{{','.join(pairs)}{blank}}}"


@pytest.mark.parametrize("repeats_keys", [False, True])
@pytest.mark.parametrize("seed", range(20))
def test_a_json_value_is_found_whichever_was_asked_for_before(seed, repeats_keys):
    chance = random.Random(seed)
    text = f"[{random_json(chance, 4, lambda: (chance.choices if repeats_keys else chance.sample)('abc', k=3))}]"
    (document,) = read(text, "json").documents
    places = [document.top]
    for at in places:
        if isinstance(at.value, dict | list):
            keys = at.value if isinstance(at.value, dict) else range(len(at.value))
            places += [document.descend(at, [key]) for key in keys]
    chance.shuffle(places)
    for at in places:
        assert json.loads(text[slice(*document.slot(at)[2:])]) == at.value
