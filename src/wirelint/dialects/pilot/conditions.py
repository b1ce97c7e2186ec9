"""What a condition or a computed field reads. Most of their references have no braces."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from wirelint.dialects.common.values import items_of
from wirelint.dialects.pilot import templates
from wirelint.dialects.pilot.paths import parse_path
from wirelint.dialects.pilot.scope import DOUBTED, INPUTS, ITEM, VARIABLES, Scope
from wirelint.model.expressions import EXPECTED, TOLERATED, Apply, Expression, Need, Ref
from wirelint.model.findings import Fault
from wirelint.model.operations import Assume
from wirelint.model.paths import ParsedPath, Space, Step
from wirelint.model.shapes import ANY
from wirelint.syntax.document import OPAQUE, At, Object

# The operators that test for a value, each with the outcome that shows it is there.
_PRESENCE = {"exists": True, "is_not_empty": True, "not_exists": False, "is_empty": False}
_WORD = re.compile(r"[A-Za-z_]\w*")
_PATH = re.compile(r"[A-Za-z_]\w*+(?:\.\w++|\[\d++\])++")
# In a string condition: what is quoted, braced or a regular expression, else a word with its steps.
_TOKEN = re.compile(
    r"""'[^']*+'|"[^"]*+"|\{\{[^{}]*+\}\}|/\S+?/|(?<![\w.$])([A-Za-z_]\w*+(?:\.\w++(?!\()|\[\d++\])*+)"""
)
_TESTING_KINDS = ("if", "null_check", "default")
_LITERALS = ("true", "false", "null", "undefined")


def reads(at: At, scope: Scope) -> list[Expression]:
    """Those of a condition, in any of its forms."""
    condition = at.value
    if isinstance(condition, str):
        return _in_string(condition, at, scope)
    return list(_in_tree(at, scope))


def computed(at: At, scope: Scope) -> list[Expression]:
    """Those of the expression for a field of `with_fields`."""
    return list(_in_tree(at, scope))


def as_test(found: list[Expression], scope: Scope) -> list[Expression]:
    """Notes that the workflow looks at what these read before it relies on that."""
    scope.tested.update(_roots(found))
    return found


def _roots(found: Iterable[Expression]) -> Iterator[Step]:
    """The first name of each read."""
    for each in found:
        if isinstance(each, Ref):
            yield from each.path[:1]
        elif isinstance(each, Apply):
            yield from _roots(each.arguments)


def proved_present(condition: Any, found: list[Expression], *, outcome: bool) -> list[Assume]:
    """The steps and variables that are there, given the outcome of a condition that made these reads."""
    tested = {id(test) for test in _presence_tests(condition, outcome)}
    refs = (each for each in found if isinstance(each, Ref) and id(each.at.parent) in tested and each.at.key == "field")
    return [Assume(ref.space, ref.path[:1]) for ref in refs if ref.space is not INPUTS and ref.path]


def _presence_tests(condition: Any, outcome: bool) -> Iterator[Object]:
    if not isinstance(condition, dict):
        return
    kind = condition.get("conditionType")
    if kind == "complex_not":
        yield from _presence_tests(condition.get("condition"), not outcome)
    elif kind == ("complex_and" if outcome else "complex_or"):
        for each in condition.get("conditions", ()):
            yield from _presence_tests(each, outcome)
    elif _PRESENCE.get(str(condition.get("operator"))) is outcome:
        yield condition


def _in_string(text: str, at: At, scope: Scope) -> list[Expression]:
    found = templates.embedded(text, at, scope, EXPECTED)
    for token in _TOKEN.finditer(text):
        if token[1] and (scope.knows(token[1]) or not _WORD.fullmatch(token[1])):
            # In a transform the text may be a script, with names of its own.
            is_ours = scope.knows(re.split(r"[.\[]", token[1])[0]) or not scope.in_transform
            need = EXPECTED if is_ours else TOLERATED
            found.append(templates.reference(token[1], at.within(*token.span(1)), scope, need))
    return found


def _in_tree(at: At, scope: Scope) -> Iterator[Expression]:
    found = _in_member(at, scope)
    is_test = isinstance(at.value, dict) and at.value.get("kind") in _TESTING_KINDS
    return iter(as_test(list(found), scope)) if is_test else found


def _in_member(at: At, scope: Scope) -> Iterator[Expression]:
    node = at.value
    if isinstance(node, str):
        is_path = _PATH.fullmatch(node) and templates.lost_its_braces(node, scope)
        yield templates.reference(node, at, scope, DOUBTED) if is_path else templates.value(at, scope)
    elif isinstance(node, list):
        for index in range(len(node)):
            yield from _in_tree(At(node, index), scope)
    elif not isinstance(node, dict) or scope.document.is_torn(node) or node.get("kind") == "literal":
        return
    elif node.get("kind") == "ref":
        yield from _structured_reference(node, scope)
    elif node.get("kind") == "config":
        if _is_text(node.get("key")):
            yield Ref(INPUTS, ParsedPath((node["key"],), ((0, len(node["key"])),)), At(node, "key"), EXPECTED)
    elif "operator" in node and _is_text(node.get("field")):
        yield from _comparison(node, scope)
    else:
        for key in node:
            if key == "refs" and isinstance(node[key], list) and scope.in_transform:
                yield from (_one_word(each, scope, DOUBTED) for each in items_of(node, key) if _is_text(each.value))
            elif key == "condition":
                yield from reads(At(node, key), scope)
            elif key == "conditions" and isinstance(node[key], list):
                yield from (read for each in items_of(node, key) for read in reads(each, scope))
            else:
                yield from _in_tree(At(node, key), scope)


def _structured_reference(node: Object, scope: Scope) -> Iterator[Expression]:
    root = parse_path(node["ref"]) if _is_text(node.get("ref")) else None
    field = parse_path(f"_.{node['field']}") if _is_text(node.get("field")) else None
    if not isinstance(root, ParsedPath):
        return
    base = scope.resolve(root, At(node, "ref"), EXPECTED)
    if not isinstance(field, ParsedPath):
        yield base
        return
    # The path is written in two places, and its steps are underlined in the one that holds its fields.
    spans = [(0, len(node["field"]))] * len(root.steps) + [(start - 2, end - 2) for start, end in field.spans[1:]]
    whole = ParsedPath((*root.steps, *field.steps[1:]), tuple(spans))
    if not scope.knows(root.steps[0]):
        yield base
        return
    yield scope.resolve(whole, At(node, "field"), EXPECTED)
    # Only so that the editor finds the first name where it stands.
    yield scope.resolve(root, At(node, "ref"), TOLERATED)


def _comparison(node: Object, scope: Scope) -> Iterator[Expression]:
    at, field = At(node, "field"), node["field"]
    need = DOUBTED if str(node["operator"]) in _PRESENCE else EXPECTED
    if "{{" in field and not templates.REFERENCE.fullmatch(field):
        yield Apply(templates.embedded(field, at, scope, need), ANY, at)
    elif "{{" in field or "." in field or "[" in field:
        yield templates.braces_optional(at, scope, need)
    else:
        yield _one_word(at, scope, need)
    if "value" in node:
        yield _operand(At(node, "value"), scope)


def _one_word(at: At, scope: Scope, need: Need) -> Expression:
    """A variable if there is one, else a field of the item at hand."""
    word = at.value
    if scope.knows(word) or not (scope.in_transform or scope.item_name):
        return templates.reference(word, at, scope, need)
    return item_field(at, DOUBTED) if scope.in_transform else _field_of(VARIABLES, scope.item_name, at, word, DOUBTED)


def item_field(at: At, need: Need, key: str | None = None) -> Ref:
    """The field of a transform's item that is named at a place."""
    return _field_of(ITEM, "item", at, key or at.value, need)


def _field_of(space: Space, holder: str, at: At, key: str, need: Need) -> Ref:
    return Ref(space, ParsedPath((holder, key), ((0, len(key)),) * 2), at, need)


def _operand(at: At, scope: Scope) -> Expression:
    """The engine takes a value that looks like a name for a reference, even where a literal is meant."""
    text = at.value
    if not isinstance(text, str) or text in _LITERALS or not (_WORD.fullmatch(text) or _PATH.fullmatch(text)):
        return templates.value(at, scope)
    root = re.split(r"[.\[]", text)[0]
    if root in scope.bound or (root != text and scope.knows(root)):
        return templates.reference(text, at, scope, EXPECTED)
    summary = "the engine takes a `value` that looks like a name for a reference, which can fail"
    advice = "if it is meant as text, use the operator `in` with a list"
    scope.report_once(Fault("unresolved-reference", at, summary, advice, "hint"))
    return templates.value(at, scope)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value not in ("", OPAQUE)
