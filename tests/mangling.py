"""Damage to a workflow's text, and what every feature must still do on the result."""

import re
from contextlib import suppress
from itertools import pairwise

from wirelint.engine import lint_again
from wirelint.fixes.applying import fix_all, verified
from wirelint.fixes.listing import Fixer
from wirelint.fixes.mapping import map_node
from wirelint.ide.actions import actions_at
from wirelint.ide.completion import complete
from wirelint.ide.hover import hover
from wirelint.ide.navigation import InCatalog, definitions, uses
from wirelint.ide.outline import outline
from wirelint.ide.reads import inlay_hints
from wirelint.ide.renaming import renamable_at, rename_at
from wirelint.syntax.changes import EditRefusedError, apply_edits

_SCALAR = re.compile(r'"(?:[^"\\\n]|\\.)*"|(?<=: )[^\s"{\[|>].*|(?<=- )[\w.\']+$', re.MULTILINE)
_WORD = re.compile(r"\w+")
_VALUES = ["null", "true", "0", "-1.5", '""', "[]", "{}", "[[]]", "[null]", '{"a": {}}', '["a", 1]', '"$"', '"é🚀"']
_KEYSTROKES = [*"\"'{}[]:,.$#-*&!|> \n\t\\", "{{", "${", "{{#", "{% ", "\r\n", "🚀", "&a ", "*a", "<<: ", "---\n"]
_NAMES = ["fresh", "two words", "a.b", "1", "it's", "é", "END", "$.a", "state.a", "${a.b}", "{{a.b}}", ""]


def any_damage(chance, text, donor):
    """A stretch of the text, and what takes its place."""
    start = chance.randrange(len(text) + 1)
    line, following = text.rfind("\n", 0, start) + 1, text.find("\n", start) + 1 or len(text)
    scalars, words = list(_SCALAR.finditer(text)), list(_WORD.finditer(text))
    match chance.randrange(12):
        case 0:
            return start, chance.choice([len(text), max(following - 1, start), min(start + 3, len(text))]), ""
        case 1:
            return line, following, chance.choice(["", text[line:following] * 2])
        case 2:
            return line, line, "".join((donor.splitlines(True) * 2)[chance.randrange(donor.count("\n") + 1) :][:4])
        case 3 | 4 | 5 if scalars:
            return *chance.choice(scalars).span(), chance.choice(_VALUES)
        case 6 | 7 if scalars:
            return *chance.choice(scalars).span(), chance.choice(scalars)[0]
        case 8 | 9 if words:
            word = chance.choice(words)
            return *word.span(), chance.choice([chance.choice(words)[0], word[0][:-1]])
    return start, start, chance.choice(_KEYSTROKES)


def mangled(chance, text, donor):
    """The damaged text, and the offset at which the cursor would then be."""
    for _ in range(chance.choice([1, 1, 2, 4])):
        start, end, typed = any_damage(chance, text, donor)
        text = text[:start] + typed + text[end:]
    return text, start + len(typed)


def assert_inside(report, *spans):
    for start, end, *_ in spans:
        assert 0 <= start <= end <= len(report.source.text)


def assert_apart(report, edits):
    assert_inside(report, *edits)
    assert all(first.end <= second.start for first, second in pairwise(sorted(edits)))


def assert_sound(report):
    assert not [each.message for each in report.findings if each.rule == "internal-error"]
    assert_inside(report, *(report.span_of(place) for each in report.findings for place in (each, *each.related)))


def try_fixes(report, chance):
    fixer = Fixer(report)
    proposals = [proposal for finding in report.findings for proposal in fixer.proposals(finding)]
    for proposal in chance.sample(proposals, len(proposals))[:30]:
        assert_apart(report, proposal.edits)
        after = lint_again(report, apply_edits(report.source.text, proposal.edits))
        assert_sound(after)
        assert report.problems or not after.source.problems, proposal.repair.title
        with suppress(EditRefusedError):
            verified(report, proposal.edits, [proposal.finding])
    fixed = fix_all(report, unsafe=True)
    assert apply_edits(report.source.text, fixed.edits) == fixed.report.source.text


def try_mapping(report, chance):
    ids = [node.id for facts in report.facts for node in facts.workflow.nodes()]
    names = _NAMES + _WORD.findall(report.source.text)[:: len(report.source.text) // 200 + 1]
    pairs = [(chance.choice(names), chance.choice(names))]
    for inputs, outputs in (pairs, []), ([], pairs):
        try:
            map_node(report, chance.choice([*ids, "END"]), inputs, outputs)
        except EditRefusedError as refusal:
            assert "wirelint failed" not in str(refusal)  # noqa: PT017


def try_views(report):
    entries = outline(report)
    for entry in entries:
        assert_inside(report, entry.span)
        assert entry.span[0] <= entry.name_span[0] <= entry.name_span[1] <= entry.span[1]
        entries += entry.children
    assert_inside(report, *((offset, offset) for offset, _ in inlay_hints(report, (0, len(report.source.text)))))


def try_completion(report, offset):
    for item in complete(report, offset):
        assert item.edit.start <= offset <= item.edit.end
        assert "\n" not in report.source.text[item.edit.start : item.edit.end]
        assert_apart(report, [item.edit, *item.extra])


def try_navigation(report, offset):
    if found := hover(report, offset):
        assert_inside(report, found.span)
        assert found.render(as_markdown=True)
    assert_inside(report, *(each for each in definitions(report, offset) if not isinstance(each, InCatalog)))
    assert_inside(report, *(use.span for use in uses(report, offset)))


def try_actions(report, offset):
    for action in actions_at(report, (offset, offset), ("fix", "refactor", "fix-all")):
        with suppress(EditRefusedError):
            assert_apart(report, action.make_edits() if action.make_edits else [])


def try_renaming(report, offset, name):
    try:
        found, edits = renamable_at(report, offset), rename_at(report, offset, name)
    except EditRefusedError as refusal:
        assert "wirelint failed" not in str(refusal)  # noqa: PT017
    else:
        assert_inside(report, *(found or ())[:1])
        assert_apart(report, edits or [])


def try_everything(report, cursor, chance):
    """At the cursor, at the ends of the text, at some findings and names, and anywhere."""
    text = report.source.text
    assert_sound(report)
    try_fixes(report, chance)
    try_mapping(report, chance)
    try_views(report)
    telling = [report.span_of(each)[0] for each in report.findings]
    telling += [entry.name_span[0] + 1 for entry in outline(report)]
    telling += [offset - 1 for offset, _ in inlay_hints(report, (0, len(text)))]
    offsets = [cursor, chance.choice([0, len(text)]), chance.randint(0, len(text))]
    for offset in offsets + chance.sample(telling, min(len(telling), 3)):
        offset = max(min(offset, len(text)), 0)
        try_completion(report, offset)
        try_navigation(report, offset)
        try_actions(report, offset)
        try_renaming(report, offset, chance.choice(["fresh", *_NAMES]))
