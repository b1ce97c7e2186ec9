"""Hover, definition, references, symbols and hints. `$0` is the cursor."""

import pytest

from support import EXAMPLES, at_cursor, clean_examples, report_of
from wirelint.ide.hover import hover
from wirelint.ide.navigation import InCatalog, definitions, uses
from wirelint.ide.outline import outline
from wirelint.ide.reads import inlay_hints
from wirelint.syntax.read import read

TEXTS = {path.name: text for path, text in clean_examples()}


def cursor_in(name, words):
    """At the `$0` of the first place in an example that has these words."""
    text = TEXTS[name].replace(words.replace("$0", ""), words, 1)
    return at_cursor(text, path=EXAMPLES / "clean" / name)


def shown(report, offset):
    return hover(report, offset).render(as_markdown=True)


def line_at(text, span):
    return text[text.rfind("\n", 0, span[0]) + 1 : text.index("\n", span[0])].strip()


def test_a_reference_shows_its_type_and_its_writer():
    assert shown(*cursor_in("digest.flow.yaml", "outputs.hi$0ts")) == (
        "`search.outputs.hits`: array of objects\n- `title`: string\n- `url`: string\n- `snippet`: string"
        "\n\nWritten by `search`."
    )


def test_a_value_that_some_routes_lack_names_one():
    text = shown(*cursor_in("support.dify.yml", "['1003', bo$0dy]"))
    assert text.startswith("`Fetch orders.body`: string")
    assert "It is missing when" in text


def test_a_node_shows_what_it_adds_and_what_it_can_read():
    adds, reads = shown(*cursor_in("digest.flow.yaml", "id: comp$0ose")).split("Can read:")
    assert "Ask a language model." in adds
    assert "`$.compose.outputs.text`: string\n- `$.shared.draft`: string" in adds
    assert reads.startswith("\n- `$.each.outputs.summaries`: array of objects")
    assert "send" not in reads


def test_text_from_a_workflow_stays_text():
    text = 'nodes: [{id: "a`b$0", outputs: [], description: "[x](command:y) <img src=z> *now* http://q"}]'
    assert shown(*at_cursor(text)).startswith("`` a`b ``\n\n\\[x\\](command:y) \\<img src=z\\> \\*now\\* http\\://q")


@pytest.mark.parametrize(
    ("name", "words", "line"),
    [
        ("digest.flow.yaml", "to: appr$0oval", "- id: approval"),
        ("digest.flow.yaml", "$.inputs.top$0ic", "topic: string"),
        ("digest.flow.yaml", "body: dra$0ft", "output_mappings: {text: draft}"),
        ("digest.flow.yaml", "${h$0it.title}", "itemVariable: hit"),
        ("digest.flow.yaml", "each.summ$0aries", "gather: {operation: collect, outputVariable: summaries}"),
        ("release-notes.pflow.json", "${l$0og.commits}", '"id": "log",'),
        ("tickets.pilot.json", "{{rat$0ings}}", '"output_variable": "ratings"'),
        ("tickets.pilot.json", "{{tic$0ket.text}}", '"itemVariable": "ticket",'),
        ("support.dify.yml", "{{#10$008.text", "- id: '1008'"),
        ("support.dify.yml", "[conversation, ques$0tions]", "name: questions"),
    ],
)
def test_definition_within_the_file(name, words, line):
    assert line in [line_at(TEXTS[name], span) for span in definitions(*cursor_in(name, words))]


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("type: web-se$0arch", "web-search:"),
        ("outputs.hi$0ts", "hits:"),
        ("hits[0].sni$0ppet", "snippet: {type: string}"),
        ("{lim$0it: 5}", "limit: {type: integer, default: 10, minimum: 1, maximum: 50}"),
    ],
)
def test_definition_reaches_into_a_catalog(words, line):
    (target,) = definitions(*cursor_in("research.akd.json" if "[0]" in words else "digest.flow.yaml", words))
    assert isinstance(target, InCatalog)
    text = (EXAMPLES / "wirelint.catalog.yaml").read_text()
    assert (target.path, line_at(text, target.find(read(text, "yaml")))) == (
        str(EXAMPLES / "wirelint.catalog.yaml"),
        line,
    )


def test_references_are_every_use_and_no_look_alike():
    found = uses(*cursor_in("digest.flow.yaml", "id: sea$0rch"))
    assert [(line_at(TEXTS["digest.flow.yaml"], use.span), use.is_definition) for use in found] == [
        ("- id: search", True),
        ("input: $.search.outputs.hits", False),
        ("- {from: START, to: search}", False),
        ("- {from: search, to: each}", False),
    ]


def test_symbols_are_nested_as_the_workflow_is():
    def names(entries):
        return [(each.name, names(each.children)) if each.children else each.name for each in entries]

    assert names(outline(report_of(TEXTS["tickets.pilot.json"]))) == [
        "step1",
        ("step2", ["step3"]),
        "step4",
        ("step5", ["step6"]),
    ]
    assert names(outline(report_of(TEXTS["support.dify.yml"])))[:2] == ["Start", "Sort"]


def test_hints_give_types_and_titles_within_the_range_asked_for():
    def hints(name, words):
        text = TEXTS[name]
        start = text.index(words)
        found = inlay_hints(report_of(text, EXAMPLES / name), (start, start + len(words)))
        return [(text[start:offset], label) for offset, label in found]

    assert hints("digest.flow.yaml", "$.search.outputs.hits") == [("$.search.outputs.hits", ": array of objects")]
    assert hints("support.dify.yml", "{{#1008.text#}}") == [("{{#1008", " Write reply"), ("{{#1008.text", ": string")]
