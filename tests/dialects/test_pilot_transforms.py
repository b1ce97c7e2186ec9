"""Shapes through transforms."""

import pytest

from pilot_steps import FIND, TEXT, check, post, simple, step, transform

HITS = "{{found.hits}}"
FROM_ITEM = [{"name": "day", "expression": {"kind": "ref", "ref": "item", "field": "dueDate"}}]
CONSTANT = [{"name": "day", "expression": {"kind": "today"}}]


@pytest.mark.parametrize(
    ("reshaping", "present", "absent"),
    [
        (transform("filter", HITS, condition=simple("item.size")), "[0].id", "[0].x"),
        (transform("filter", "{{step1}}", condition="item.size > 1"), ".items[0].id", ".hits"),
        (transform("sort", HITS, field="size"), "[0].id", ".count"),
        (transform("dedupe", "{{found}}"), "[0].id", "[0].hits"),
        (transform("set_difference", HITS, reference="found.hits", key_field="id"), "[0].id", "[0].x"),
        (transform("map", HITS, field_mapping={"due": "dueDate"}), "[0].due", "[0].id"),
        (transform("map", HITS, field_mapping={"A": "id", "B": "size"}), "[0][1]", "[0].A"),
        (transform("map", HITS, field="files"), "[0][0].mimeType", "[0].files"),
        (transform("map", "{{found.hits[0].files[0]}}", field_mapping={"t": "mimeType"}), ".t", "[0]"),
        (transform("flatten", HITS, field="files"), "[0].mimeType", "[0].files"),
        (transform("flatten", HITS, field="files"), "[0].dueDate", "[0].x"),
        (transform("flatten", "{{found.hits[*].files}}"), "[0].mimeType", "[0].id"),
        (transform("with_fields", HITS, fields=FROM_ITEM), "[0].day", ".day"),
        (transform("with_fields", HITS, fields=CONSTANT), ".day", "[0]"),
        (transform("with_fields", "{{found}}", fields=CONSTANT), ".total", ".x"),
        (transform("group", HITS, field="size"), ".groups[0].items[0].id", "[0]"),
        (transform("group_by", HITS, output_format="array", items_field="notes"), "[0].notes[0].id", "[0].items"),
        (transform("reduce", HITS, reducer="count"), "", ".count"),
        (transform("rows_to_objects", "{{input.rows}}"), "[0].any heading", ".rows"),
        (transform("select", HITS, fields={"notes": HITS}), ".notes[0].id", ".hits"),
    ],
)
def test_results(reshaping, present, absent):
    assert check(FIND, reshaping, post(f"{{{{out{present}}}}}")) == []
    (mark,) = check(FIND, reshaping, post(f"{{{{out{absent}}}}}"))
    assert mark.startswith("unresolved-reference")


@pytest.mark.parametrize(
    ("reshaping", "expected"),
    [
        (transform("filter", "{{found}}"), ["type-mismatch: found"]),
        (transform("sort", "found.hits"), ['type-mismatch: "found.hits"']),
        (transform("filter", HITS, condition=simple("item.Due Date")), []),
        (transform("filter", HITS, condition=simple("item.szie")), ["unresolved-reference: szie"]),
        (transform("filter", HITS, condition=simple("szie")), ["warning unresolved-reference: szie"]),
        (transform("filter", HITS, condition=simple("{{item.size}}")), ["unresolved-reference: item"]),
        (transform("filter", HITS, condition="item.id.includes('a') && [1].some(n => n.x)"), []),
        (transform("map", HITS, field_mapping={"due": "due_date"}), ["unresolved-reference: due_date"]),
        (transform("map", HITS, field_mapping={"first": "0"}), []),
        (transform("map", HITS, template="{{item.id}}"), ["unresolved-reference: item"]),
        (transform("map", HITS, custom_code="use {{anything}}", type="map"), []),
        (transform("flatten", HITS, field="fiels"), ["unresolved-reference: fiels"]),
        (transform("flatten", "{{found}}", field="hits"), []),
        (transform("sort", HITS, rules={"field": "szie"}), ["warning unresolved-reference: szie"]),
        (transform("set_difference", HITS, reference="fuond"), ["unresolved-reference: fuond"]),
        (transform("join", HITS), ['warning ineffective: "join"']),
    ],
)
def test_what_a_transform_reads(reshaping, expected):
    assert check(FIND, reshaping) == expected


def test_a_declared_field_that_the_data_lacks_is_doubtful_downstream():
    files = transform("flatten", HITS, field="files", output_schema={"items": {"properties": {"mime_type": TEXT}}})
    assert check(FIND, files, post("{{out[0].mime_type}}")) == []
    exact = transform("map", "{{out}}", "step3", "kinds", field_mapping={"kind": "mime_type"})
    assert check(FIND, files, exact) == ["warning unresolved-reference: mime_type"]


def test_filters_on_two_branches_keep_their_count():
    yes, no = (transform("filter", HITS, id) for id in ("step3", "step4"))
    choice = step("step2", "conditional", condition="found.total > 0", then=[yes], else_steps=[no])
    assert check(FIND, choice, post("{{out.count}}")) == []


def test_a_result_that_nothing_reads():
    count = transform("reduce", HITS, reducer="count")
    assert check(FIND, count, post("a")) == ['hint unused-value: "out"']
    assert check(FIND, count, post("{{step2.data}}")) == []
    assert check(FIND, count) == []


@pytest.mark.parametrize("key", ["mapping", "field_mapping"])
def test_an_item_in_braces_is_one_finding_in_any_setting(key):
    reshaping = transform("map", HITS, **{key: {"a": "{{item.id}}", "b": "{{item.size}}"}})
    assert check(FIND, reshaping) == ["unresolved-reference: item"]
