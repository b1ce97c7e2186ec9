"""The scanner for plain paths, against jsonpath-ng."""

from random import Random

import jsonpath_ng
import jsonpath_ng.ext
import pytest
from jsonpath_ng.exceptions import JSONPathError

from wirelint.dialects.common.jsonpath import parse_jsonpath
from wirelint.model.paths import PathError, Selector

PIECES = [
    ".a",
    ".b-c",
    "._d1",
    ".true",
    "['e f']",
    '["g.h"]',
    "[0]",
    "[-1]",
    "[*]",
    ".*",
    "[0:1]",
    "[:]",
    "[0,1]",
    ".[0]",
]
PIECES += ["['i\\'j']", "[ 0 ]", "[k]", "..l", "[?(@.n > 0)].z", ".", "[", "]", "'", ".1x", " ", "()", ".0"]


def data_for(steps):
    """A value in which the steps lead to the number 7."""
    value = 7
    for step in reversed(steps):
        value = {step: value, "n": 1} if isinstance(step, str) else [value, value]
    return value


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("library", [jsonpath_ng, jsonpath_ng.ext])
def test_both_accept_the_same_paths_and_follow_them_to_the_same_place(library):
    followed = 0
    for seed in range(1500):
        random = Random(seed)
        text = "$" + "".join(random.choices(PIECES, k=random.randint(0, 4)))
        ours = parse_jsonpath(text, extended=library is jsonpath_ng.ext)
        try:
            theirs = library.parse(text)
        except JSONPathError:
            if library is jsonpath_ng.ext and ".1x" in text and not isinstance(ours, PathError):
                assert any(str(step)[0].isdigit() for step in ours.steps), text  # A plain name that it cannot take.
                continue
            assert isinstance(ours, PathError), text
            assert 0 <= ours.span[0] < ours.span[1] <= len(text), text
            continue
        assert not isinstance(ours, PathError), text
        if Selector.UNKNOWN not in ours.steps:
            assert {match.value for match in theirs.find(data_for(ours.steps))} == {7}, text
            followed += 1
        for step, (start, end) in zip(ours.steps, ours.spans, strict=True):
            assert not isinstance(step, str) or "\\" in text or text[start:end] == step, text
    assert followed > 300


def test_the_extended_form_takes_any_plain_name_bare():
    assert parse_jsonpath("$.é.where.名.01-a", extended=True).steps == ("é", "where", "名", "01-a")
    assert parse_jsonpath("$.é[?(@.n > 1)].x", extended=True).steps == ("é", Selector.EVERY, "x")
    assert parse_jsonpath("$.a[?(@.é > 1)].é", extended=True).steps == ("a", Selector.UNKNOWN)
    assert isinstance(parse_jsonpath("$.a[?(@.é > 1].é", extended=True), PathError)
    assert isinstance(parse_jsonpath("$.é", extended=False), PathError)
