"""Where a name is defined, in the workflow or in a catalog, and where it is used."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from wirelint.analysis.wants import inputs_by_place
from wirelint.ide.places import trail_to, workflows_at
from wirelint.ide.reads import step_at
from wirelint.ide.symbols import Occurrence, Symbols, occurrence_at
from wirelint.model.workflow import Node
from wirelint.report import Checked, Report
from wirelint.syntax.document import At, Source, Span

_OUTPUT_WORDS, _INPUT_WORDS = ("output", "publishes", "variables", "parameters"), ("input", "param")


class Use(NamedTuple):
    span: Span
    is_definition: bool


class InCatalog(NamedTuple):
    """A node type in a catalog file, or with `names` one of its fields."""

    path: str
    type_name: str
    names: tuple[str, ...] = ()
    section_words: tuple[str, ...] = ()

    def find(self, source: Source) -> Span:
        """Formats differ, so this goes by names: a key, or a string that stands beside the rest of an entry."""
        for document in source.documents:
            for name in (self.type_name, self.type_name.rpartition(".")[2], self.type_name.rpartition("-")[2]):
                if entry := next(_named(document.top, name), None):
                    return document.span(_field_in(entry[0], self.names, self.section_words) or entry[0])
        return 0, 0


def uses(report: Report, offset: int) -> list[Use]:
    if not (found := occurrence_at(report, offset)):
        return []
    symbols, occurrence = found
    span = symbols.checked.document.span
    named = {span(each.at): each.is_definition for each in reversed(symbols.of(occurrence.symbol)) if each.at}
    return [Use(*use) for use in sorted(named.items())]


def definitions(report: Report, offset: int) -> Sequence[Span | InCatalog]:
    found = occurrence_at(report, offset)
    if found and (places := _defining(*found)):
        return list(dict.fromkeys(map(found[0].checked.document.span, places)))
    targets = (_declared(checked, report, offset) for checked in workflows_at(report, offset))
    return list(filter(None, targets))[:1]


def _defining(symbols: Symbols, occurrence: Occurrence) -> list[At]:
    """Of several writes to a key, those that this read can see."""
    trail = symbols.checked.facts.readings[occurrence.ref].trail if occurrence.ref else []
    seen = [write for field in trail[occurrence.position + 1 :][:1] for write in field.writes]
    defining = [each for each in symbols.of(occurrence.symbol) if each.is_definition]
    places = (
        each.at or (each.write.at if each.write else None)
        for each in [each for each in defining if each.write in seen] or defining
    )
    return list(filter(None, places))


def _declared(checked: Checked, report: Report, offset: int) -> Span | InCatalog | None:
    """Of a field in a node's outputs, of one of its inputs, or of its type."""
    facts, under = checked.facts, checked.notation.outputs_under
    if step := step_at(checked, offset):
        ref, position = step
        fields = facts.readings[ref].trail[: position + 2]
        for length, field in reversed(list(enumerate(fields))):
            for write in field.writes[-1:]:
                node, path = facts.writings[write].node, ref.path[length : position + 1]
                path = path[len(under) :] if write.is_record_of(node) else (write.name, *path)
                names = tuple(step for step in path if step and isinstance(step, str))
                return _in_interface(checked, report, node, names, _OUTPUT_WORDS)
        return None
    at = trail_to(checked.document, offset)[-1]
    if named := facts.derive(inputs_by_place).get(at.identity):
        return _in_interface(checked, report, named.node, tuple(map(str, named.path)), _INPUT_WORDS, is_use=True)
    typed = (node for node in facts.workflow.nodes() if checked.notation.body_of(node).value is at.parent)
    owner = next(typed, None) if not at.is_key else None
    is_type = owner and isinstance(at.parent, dict) and at.key in at.parent and at.text in owner.type
    return _in_interface(checked, report, owner, (), ()) if owner and is_type else None


def _in_interface(
    checked: Checked,
    report: Report,
    node: Node,
    names: tuple[str, ...],
    words: tuple[str, ...],
    *,
    is_use: bool = False,
) -> Span | InCatalog | None:
    """A declaration on the node comes before its type's."""
    own = _field_in(checked.notation.body_of(node), names, ("inputs",) if is_use else words)
    if own and "mapping" not in str(checked.document.place_of(own.parent).key):
        return checked.document.span(own)
    if path := report.options.catalog.path_of(node.type):
        return InCatalog(path, node.type, names, words)
    return None if is_use or not names else checked.document.span(node.at)


def _field_in(entry: At, names: tuple[str, ...], section_words: tuple[str, ...]) -> At | None:
    """The deepest of the names that can be found, the first of them under a key with one of the words."""
    found = None
    for name in names:
        places = _named(_whole(found or entry), name)
        within = (
            at for at, keys in places if found or any(word in key.lower() for key in keys for word in section_words)
        )
        if not (inner := next(within, None)):
            break
        found = inner
    return found


def _whole(name_at: At) -> At:
    """The value that a name stands for: its own, or that of the object which it is a string in."""
    is_holder = name_at.is_key or isinstance(name_at.value, dict | list)
    return At(name_at.parent, name_at.key) if is_holder else At([name_at.parent], 0)


def _named(top: At, name: str) -> Iterator[tuple[At, tuple[str, ...]]]:
    """Each key or string that is the name, the shallowest first, with the keys above it."""
    pending: list[tuple[Any, tuple[str, ...]]] = [(top.value, ())]
    for container, above in pending:
        members = (
            container.items()
            if isinstance(container, dict)
            else enumerate(container)
            if isinstance(container, list)
            else ()
        )
        for key, value in members:
            if name in (key, value):
                yield At(container, key, key == name), above
            pending.append((value, (*above, str(key))))
