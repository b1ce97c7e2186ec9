"""Renaming a node, a key, a variable or an output, at every use."""

import re
from collections import Counter
from collections.abc import Iterator

from wirelint.analysis.usage import writes_inside
from wirelint.analysis.wants import find_wants
from wirelint.dialects.notation import Changes, refuse
from wirelint.fixes.applying import verified
from wirelint.fixes.moves import follow_moves
from wirelint.ide.built_keys import built_keys
from wirelint.ide.symbols import Occurrence, Sort, Symbol, Symbols, occurrence_at
from wirelint.model.shapes import Field
from wirelint.model.workflow import Node
from wirelint.report import Report
from wirelint.syntax.changes import Edit, Replace
from wirelint.syntax.document import Span, member_of
from wirelint.syntax.editing import edits_for
from wirelint.wording import quote


def refuse_unless_renamable(symbols: Symbols, symbol: Symbol, report: Report) -> None:
    if (
        any(problem.rule == "syntax-error" for problem in report.problems)
        and not symbols.checked.facts.workflow.is_whole
    ):
        refuse("part of the file cannot be read, and may hold a use of this name; mend the syntax first")
    if (offset := next(_unread_mentions(symbols, symbol, report), None)) is not None:
        line = report.lines.locate(offset)[0] + 1
        refuse(f"line {line} may use this name, in a part that has an error; mend that first")
    if unsure := symbols.unsure_mentions(symbol):
        line = report.lines.locate(symbols.checked.document.span(unsure[0])[0])[0] + 1
        refuse(f"line {line} may read {quote(symbol.name)}, or a field that is named after it; rename it by hand")
    if taker := next(_takers_of_whole(symbols, symbol), None):
        refuse(
            f"{taker} takes the whole value that holds {quote(symbol.name)}, and may need that name; rename it by hand"
        )
    if not any(each.is_definition for each in symbols.of(symbol)):
        if symbol.sort is Sort.OUTPUT:
            refuse("this output is declared by its node's type; rename it there")
        refuse("the file does not choose this name; spell it out first")


def _takers_of_whole(symbols: Symbols, symbol: Symbol) -> Iterator[str]:
    """Those whose own schemas list the key, or are unknown. No finding need show that it is gone."""
    if not symbol.location:
        return
    (space, path), facts = symbol.location, symbols.checked.facts
    for ref, want in facts.derive(find_wants).items():
        depth = len(ref.path)
        if want.expect and ref.space is space and depth < len(path) and ref.path == path[:depth]:
            field: Field | None = want.field
            for step in path[depth:]:
                field = field and field.shape.fields.get(str(step))
            reading = facts.readings[ref]
            may_need = field or reading.node.is_unchecked
            if may_need and any(write.path[: len(path)] == path for write in writes_inside([reading.shape])):
                yield want.expect.subject


def _unread_mentions(symbols: Symbols, symbol: Symbol, report: Report) -> Iterator[int]:
    """Where the name stands as a word in a part that breaks the schema, and so may not have been followed."""
    document = symbols.checked.document
    origins = (report.origin_of(each) for each in report.findings if each.rule == "schema-violation")
    faulty = [origin.fault.at for origin in origins if origin and origin.document is document]
    word = re.compile(rf"(?<![\w-]){re.escape(symbol.name)}(?![\w-])")
    known = [document.span(each.at) for each in symbols.of(symbol) if each.at] if faulty else []
    for at in faulty:
        value = member_of(at.parent, at.key)
        if value is None or document.is_torn(value):
            offsets = (found.start() for found in word.finditer(document.text, *document.slot(at)[2:]))
            yield from (offset for offset in offsets if not any(start <= offset < end for start, end in known))


def objection(symbols: Symbols, symbol: Symbol, name: str) -> str | None:
    is_taken = symbols.is_taken(symbol, name)
    return symbols.checked.notation.objection(name) or (f"{quote(name)} is taken" if is_taken else None)


def rename_changes(symbols: Symbols, symbol: Symbol, name: str) -> Changes:
    if reason := objection(symbols, symbol, name):
        refuse(reason)
    changes = [change for each in symbols.of(symbol) for change in _renamed(each, name, symbols)]
    if symbol.sort is Sort.OUTPUT and isinstance(symbol.owner, Node):
        changes += _with_its_key(symbols, symbol.owner, symbol.name, name)
    if symbol.sort is Sort.KEY:
        changes += _with_built_keys(symbols, symbol, name)
    return changes


def renamable_at(report: Report, offset: int) -> tuple[Span, str] | None:
    """The name at an offset, and where it stands."""
    if not (found := occurrence_at(report, offset)):
        return None
    symbols, (symbol, at, *_) = found
    refuse_unless_renamable(symbols, symbol, report)
    return (symbols.checked.document.span(at), symbol.name) if at else None


def rename_at(report: Report, offset: int, name: str) -> list[Edit] | None:
    """Raises `EditRefusedError` if the renamed workflow would have a finding that it lacked before."""
    if not (found := occurrence_at(report, offset)):
        return None
    symbols, (symbol, *_) = found
    refuse_unless_renamable(symbols, symbol, report)
    if name == symbol.name:
        return []
    edits = edits_for(symbols.checked.document, rename_changes(symbols, symbol, name))
    after = verified(report, edits)
    if added := Counter(each.rule for each in after.findings) - Counter(each.rule for each in report.findings):
        refuse(f"with that name, {next(each for each in after.findings if each.rule in added).message}")
    if _count_references(after) != _count_references(report):
        refuse(f"{quote(name)} already means something else where this is read; choose another name")
    return edits


def _count_references(report: Report) -> int:
    return sum(bool(ref.path or ref.spans) for facts in report.facts for ref in facts.readings)


def _renamed(occurrence: Occurrence, name: str, symbols: Symbols) -> Changes:
    symbol, at, is_definition, ref, write, position = occurrence
    facts, notation = symbols.checked.facts, symbols.checked.notation
    if ref:
        return notation.replace_step(facts.readings[ref].node, ref, position, (name,))
    if write:
        return notation.rename_write(facts.writings[write].node, write, position, name)
    if is_definition and symbol.sort is Sort.NODE and isinstance(symbol.owner, Node):
        return notation.name_node(symbol.owner, name)
    if symbol.sort is Sort.VARIABLE:
        notation.rootless((name,))
    return [Replace(at, name)] if at else []


def _with_built_keys(symbols: Symbols, symbol: Symbol, name: str) -> Changes:
    """A reader may also find the key in an object that the file spells out, as a default or on another route."""
    own = [(each.ref, each.position) for each in symbols.of(symbol) if each.ref]
    keys, steps = symbols.checked.facts.derive(built_keys).joined_to(own)
    uses = [Occurrence(symbol, at) for at in keys if at.is_key]
    uses += [Occurrence(symbol, None, ref=ref, position=position) for ref, position in steps]
    return [change for each in uses for change in _renamed(each, name, symbols)]


def _with_its_key(symbols: Symbols, node: Node, old: str, new: str) -> Changes:
    """An output that is not mapped names its key in a shared store too. The readers of that key follow."""
    facts, notation = symbols.checked.facts, symbols.checked.notation
    write = next((each for each, made in facts.writings.items() if made.node is node and each.name == old), None)
    if write is None or write.at.identity != notation.output_mentions(node, old)[0].identity:
        return []
    changes, _, narrows = follow_moves({write: (new,)}, facts, notation)
    is_contested = narrows or any(other.space is write.space and other.path == (new,) for other in facts.writings)
    return notation.map_output(node, new, old) if is_contested else changes
