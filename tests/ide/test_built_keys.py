"""Renaming a key that an object in the file gives too."""

import pytest

from dialects.asl_support import chain, choice, flip, given, parallel, read, step
from support import as_text, report_of
from wirelint.ide.renaming import rename_at
from wirelint.syntax.changes import apply_edits


@pytest.mark.parametrize(
    ("default", "path"),
    [
        (given({"rate": 0}), "$.rate"),
        (step(Parameters={"rate.$": "$.base"}), "$.rate"),
        (step(Parameters={"price": {"rate": 0}}), "$.price.rate"),
        (given({"rate": 0}, ResultPath="$.price"), "$.price.rate"),
    ],
)
def test_a_default_is_renamed_with_the_result_that_may_replace_it(default, path):
    machine = chain(
        Default=default,
        Early=parallel(chain(Inner=read(path)), ResultPath=None),
        Choose=choice(flip("Set"), default="Read"),
        Set=given(10, ResultPath=path),
        Read=read(path),
        Unrelated=given({"rate": "other"}, OutputPath="$.rate"),
    )
    text = as_text(machine)
    assert report_of(text).findings == []
    edits = rename_at(report_of(text), text.index("rate", text.index('"Set": {')), "discount")
    assert apply_edits(text, edits) == text.replace("rate", "discount", text.count("rate") - 2)
