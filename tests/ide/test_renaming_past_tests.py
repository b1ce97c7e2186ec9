"""Renaming a key that is read after a Choice has tested what holds it."""

import pytest

from dialects.asl_support import chain, choice, each, flip, given, parallel, read
from support import as_text, report_of
from wirelint.ide.renaming import rename_at
from wirelint.syntax.changes import apply_edits

WRITING = chain(Clear=given({}), Set=given(1, ResultPath="$.rate"))
NULL_OR_SET = {
    "Start": given({"job": None}),
    "Choose": choice(flip("Clear"), default="Test"),
    "Clear": given({}, ResultPath="$.job"),
    "Set": given(1, ResultPath="$.job.rate"),
}


@pytest.mark.parametrize(
    ("before", "test", "path"),
    [
        (NULL_OR_SET, {"Variable": "$.job", "IsNull": False}, "$.job.rate"),
        (NULL_OR_SET, {"Variable": "$.job", "IsString": True}, "$.job.rate"),
        ({"Both": parallel(WRITING, chain(Other=given("a")))}, {"Variable": "$[1]", "IsString": True}, "$[0].rate"),
        ({"All": each(WRITING)}, {"Variable": "$[0].rate", "IsNumeric": True}, "$[1].rate"),
        ({"All": each(WRITING)}, {"Variable": "$[0].rate", "IsPresent": True}, "$[0].rate"),
    ],
)
def test_a_read_after_the_test_is_renamed(before, test, path):
    rule = test | {"Next": "Use"}
    text = as_text(chain(**before, Test=choice(rule, default="Stop"), Use=read(path, End=True), Stop={"Type": "Fail"}))
    assert report_of(text).findings == []
    edits = rename_at(report_of(text), text.index("rate"), "discount")
    assert apply_edits(text, edits) == text.replace("rate", "discount")
