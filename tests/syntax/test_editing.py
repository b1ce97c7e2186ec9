"""Edits change what was asked and nothing else, however the file is laid out."""

import copy
import itertools
import json
import random
import re

import pytest
import yaml

from support import as_text
from wirelint.syntax.changes import Append, EditRefusedError, Put, Remove, Replace, apply_edits
from wirelint.syntax.document import At
from wirelint.syntax.editing import edits_for
from wirelint.syntax.read import read
from wirelint.syntax.writing import Style

WORDS = ["a", "name", "on", "12:30", "1.0", "007", "é🚀", "two words", "it's", 'say "x"', "$.a[0]", "${a.b}", "a: b"]
WORDS += ["x # y", "http://x//y", "- z", "*star", "", "one\ntwo\n", "tab\there", "\u2028", "null", "2027-01-04", "a,b"]


def edited(text, change, language="yaml"):
    (document,) = read(as_text(text), language).documents
    changes = change(document.root)
    return apply_edits(document.text, edits_for(document, changes if isinstance(changes, list) else [changes]))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: 1  # one\n# end\n", "a: 1  # one\nm:\n  k: v\n# end\n"),
        ("a:\n    b: 1\r\n".replace(":\n", ":\r\n"), "a:\r\n    b: 1\r\nm:\r\n    k: v\r\n"),
        ("a: {b: 1}", "a: {b: 1}\nm: {k: v}"),
        ("a: |\n  text\n\n", "a: |\n  text\nm:\n  k: v\n\n"),
        ("a: |+\n  text\n\n", "a: |+\n  text\n\nm:\n  k: v\n"),
        ("m:\na: 1", "m: {k: v}\na: 1"),
        ("m: {}", "m: {k: v}"),
        ("m: { j: 1 }", "m: { j: 1, k: v }"),
        ("m: {k: 'old'}", "m: {k: 'v'}"),
        ("x: &x {j: 1}\nm:\n  <<: *x\n  i: 2", "x: &x {j: 1}\nm:\n  <<: *x\n  i: 2\n  k: v"),
    ],
)
def test_a_new_yaml_entry_follows_its_neighbours(before, after):
    assert edited(before, lambda root: Put(root, ("m", "k"), "v")) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{"a":1}', '{"a":1,"m":{"k":"v"}}'),
        ('{\n\t"a": 1\n}', '{\n\t"a": 1,\n\t"m": {\n\t\t"k": "v"\n\t}\n}'),
        ('{\n  "m": {}\n}', '{\n  "m": {\n    "k": "v"\n  }\n}'),
        ('{\n  "a": [1] // one\n}', '{\n  "a": [1], // one\n  "m": {"k": "v"}\n}'),
        ('{\n  "a": [1], // one\n}', '{\n  "a": [1], // one\n  "m": {"k": "v"},\n}'),
    ],
)
def test_a_new_json_entry_follows_its_neighbours(before, after):
    assert edited(before, lambda root: Put(root, ("m", "k"), "v"), "jsonc") == after


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [
        ("a: $.old.x", "new", "a: $.new.x"),
        ("a: '$.old.x'", "it's", "a: '$.it''s.x'"),
        ('a: "\\u0024.old.x"', 'q"', 'a: "\\u0024.q\\".x"'),
        ("{a: $.old.x}", "a[0]", '{a: "$.a[0].x"}'),
        ("a: >\n  $.old.x and\n  more\n", "new", "a: >\n  $.new.x and\n  more\n"),
    ],
)
def test_part_of_a_string_is_replaced_in_its_own_quoting(before, name, after):
    assert edited(before, lambda root: Replace(At(root, "a").within(2, 5), name)) == after


@pytest.mark.parametrize(
    "change",
    [
        lambda root: Put(root["b"], ("k",), 1),
        lambda root: Put(root, ("a", "k"), 1),
        lambda root: Replace(At(root["c"], "j"), 2),
        lambda root: Remove(At(root, "a")),
    ],
)
def test_nothing_is_edited_through_a_shared_anchor(change):
    with pytest.raises(EditRefusedError, match="anchor"):
        edited("a: &a {j: 1}\nb: *a\nc:\n  <<: *a\n", change)


def any_value(chance, depth):
    if depth == 0 or chance.random() < 0.3:
        return chance.choice([*WORDS, 1, 2.5, True, None])
    members = [any_value(chance, depth - 1) for _ in range(chance.randrange(4))]
    return members if chance.random() < 0.4 else {f"{chance.choice(WORDS[:8])}{n}": v for n, v in enumerate(members)}


def laid_out(chance, root):
    """The value in one of the ways that people and tools write it, with comments."""
    if chance.random() < 0.4:
        text = json.dumps(root, indent=chance.choice([None, 1, 2, 4, "\t"]), ensure_ascii=chance.random() < 0.5)
        language, mark = "jsonc", "//"
    else:
        flow, indent = chance.choice([False, False, None, True]), chance.choice([2, 4])
        text = yaml.safe_dump(root, default_flow_style=flow, indent=indent, sort_keys=False, width=60)
        text = Style(False).document(root) if chance.random() < 0.3 else text
        language, mark = "yaml", "#"
    lines = text.split("\n")
    for number in chance.sample(range(len(lines)), len(lines) // 3):
        commented = [*lines[:number], f"{lines[number]} {mark} note{number}.", *lines[number + 1 :]]
        source = read("\n".join(commented), language)
        lines = commented if not source.problems and source.documents[0].root == root else lines
    return chance.choice(["\n", "\r\n"]).join(lines), language


def containers(value, twin):
    if isinstance(value, dict | list):
        yield value, twin
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from containers(value[key], twin[key])


def any_changes(chance, root, expected):
    """Up to two changes to one container, made to `expected` too."""
    container, twin = chance.choice(list(containers(root, expected)))
    keys = list(container) if isinstance(container, dict) else list(range(len(container)))
    value, changes = any_value(chance, 2), []
    if keys and chance.random() < 0.4:
        twin[key := chance.choice(keys)] = value = chance.choice(WORDS)
        if isinstance(container[key], str) and len(container[key]) > 2:
            twin[key] = container[key][:1] + value + container[key][2:]
            return [Replace(At(container, key).within(1, 2), value)]
        return [] if isinstance(container[key], dict | list) else [Replace(At(container, key), value)]
    for key in sorted(chance.sample(keys, chance.randrange(len(keys) + 1)), reverse=True):
        del twin[key]
        changes.append(Remove(At(container, key)))
    if chance.random() < 0.6 and isinstance(container, dict):
        twin["new"] = {"key": value}
        changes.append(Put(container, ("new", "key"), value))
    elif chance.random() < 0.6 and isinstance(container, list):
        twin.append(value)
        changes.append(Append({"list": container}, ("list",), value))
    return changes


@pytest.mark.parametrize("seed", range(4))
def test_any_edit_of_any_layout_gives_the_value_asked_for_and_keeps_the_comments(seed):
    chance = random.Random(seed)
    for _ in range(150):
        text, language = laid_out(chance, {"top": any_value(chance, 3), "end": any_value(chance, 2)})
        (document,) = read(text, language).documents
        expected = copy.deepcopy(document.root)
        if not (changes := any_changes(chance, document.root, expected)):
            continue
        after = apply_edits(text, edits_for(document, changes))
        source = read(after, language)
        assert (source.problems, source.documents[0].root) == ([], expected), f"{text}\n---\n{after}"
        assert re.findall(r"note\d+\.", after) == re.findall(r"note\d+\.", text), f"{text}\n---\n{after}"
        assert "\r\n" not in text or "\n" not in after.replace("\r\n", "")
        assert language != "yaml" or yaml.safe_load(after) == expected


@pytest.mark.parametrize("number", [1e22, -1e-7, 1.5e300])
def test_a_number_is_one_in_yaml_1_1_too(number):
    assert yaml.safe_load(edited("a: 1", lambda root: Replace(At(root, "a"), number))) == {"a": number}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("header", ["|", "|+", "|-", ">", "|2", "| # note"])
def test_no_edit_beside_a_block_scalar_changes_it(header, newline):
    tails = ["", "\n", "\n\n", "\n  ", "\n     ", "\n     \n", "\n    \t\n"]
    followers = ["", "  b: 1", "  b: 1\n\n", "  b: 1\n      \n", "  b: 1\n     # note\n"]
    for tail, follower in itertools.product(tails, followers):
        if follower and not tail.endswith("\n"):
            continue
        text = f"m:\n  a: {header}\n    x y{tail}{follower}".replace("\n", newline)
        (document,) = read(text, "yaml").documents
        old = document.root["m"]
        cases = [(Remove(At(old, key)), {each: old[each] for each in old if each != key}) for key in old]
        cases += [(Put(old, (key,), "a: b"), old | {key: "a: b"}) for key in ("a", "z")]
        cases.append((Replace(At(old, "a").within(0, 1), ""), old | {"a": old["a"][1:]}))
        for change, expected in cases:
            if "z" in expected and not follower and tail in ("", "\n     ") and header != "|-":
                with pytest.raises(EditRefusedError, match="end it with one first"):
                    edits_for(document, [change])
                continue
            after = apply_edits(text, edits_for(document, [change]))
            assert (yaml.safe_load(after), after.count("# note")) == ({"m": expected}, text.count("# note")), after


def test_a_block_scalar_under_a_tag_that_ends_the_file_gets_no_line_break():
    with pytest.raises(EditRefusedError, match="end it with one first"):
        edited("a: !Sub\n  - |\n    text", lambda root: Put(root, ("b",), 1))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("a: 1719046938333start", "1719046938333start"),
        ("a: 2nd try", "2nd try"),
        ("a: 1. Fetch", "1. Fetch"),
        ("a: >-\n  old\n", "old"),
        ("a: |-  # note\n  old\n", "old"),
        ("a: --file ${old.x}", "old"),
        ("a: one\n\n  ${old.x}\ttwo\xa0three", "old"),
        ("{a: is old here?}", "old"),
    ],
)
def test_a_name_that_is_changed_and_changed_back_keeps_its_style(text, name):
    def change(root, old, new):
        start = root["a"].index(old)
        return Replace(At(root, "a") if root["a"] == old else At(root, "a").within(start, start + len(old)), new)

    between = edited(text, lambda root: change(root, name, "new"))
    assert between == text.replace(name, "new")
    assert edited(between, lambda root: change(root, "new", name)) == text


@pytest.mark.parametrize("word", ["1e3", "0x1F", "0o7", "1_000", "1:30", "-.5", ".inf", "2027-1-4 1:02:03", "-", "---"])
def test_text_that_some_yaml_reads_as_something_else_gets_quotes(word):
    assert edited("a: b", lambda root: Replace(At(root, "a"), word)) == f'a: "{word}"'


def test_a_value_that_replaces_a_list_at_the_margin_is_indented():
    assert edited("a: # note\n- 1\n", lambda root: Replace(At(root, "a"), "b")) == "a: # note\n  b\n"


def test_a_block_scalar_that_holds_a_false_line_break_and_ends_the_file_gets_no_line_break():
    with pytest.raises(EditRefusedError, match="end it with one first"):
        edited("a: |\n  x\x85* y", lambda root: Put(root, ("b",), 1))


@pytest.mark.parametrize(
    ("change", "after"),
    [
        (lambda root: Replace(At(root, "b"), "007"), 'a: "x"\nb: "007"\n'),
        (lambda root: Remove(At(root, "b")), 'a: "x"\n'),
        (lambda root: Put(root, ("c",), "007"), 'a: "x"\nb: 1\n \t\nc: "007"\n'),
    ],
)
def test_a_blank_line_with_a_tab_stays_with_the_plain_scalar_that_allows_it(change, after):
    (document,) = read('a: "x"\nb: 1\n \t\n', "yaml").documents
    assert apply_edits(document.text, edits_for(document, [change(document.root)])) == after


def test_plain_text_that_comes_to_start_with_a_question_mark_gets_quotes():
    assert edited("[a?b]", lambda root: Replace(At(root, 0).within(0, 1), "")) == '["?b"]'


def test_nothing_is_removed_beside_a_merge_of_a_computed_value():
    with pytest.raises(EditRefusedError, match="`<<`"):
        edited("a: 1\n<<: !Ref More\n", lambda root: Remove(At(root, "a")))


def test_a_key_is_not_renamed_where_that_would_uncover_a_merged_one():
    text = "x: &x {j: 1}\nm:\n  <<: *x\n  j: 2\n  i: 3\n"
    with pytest.raises(EditRefusedError, match="`<<`"):
        edited(text, lambda root: Replace(At(root["m"], "j", True), "k"))
    assert edited(text, lambda root: Replace(At(root["m"], "i", True), "k")) == text.replace("i:", "k:")
