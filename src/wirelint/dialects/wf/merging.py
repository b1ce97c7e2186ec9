"""Merging one binding into a step's. The ordered list is the truth, and a map only a view of it."""

from typing import Any

from wirelint.dialects.notation import Changes, refuse
from wirelint.dialects.wf.bindings import Binding, Form, Spelling, read_bindings
from wirelint.dialects.wf.paths import GRAPH_PATH, LOCAL_PATH, STATE_PATH, Address, read_path
from wirelint.model.findings import Fault
from wirelint.syntax.changes import Append, Put, Replace
from wirelint.syntax.document import At, Document, Object
from wirelint.wording import quote

_ROOTS = {"path": (GRAPH_PATH, LOCAL_PATH), "source": (LOCAL_PATH, STATE_PATH)}


class BindingList:
    """`needs_map` says that the step already has a map beside which no list may stand."""

    def __init__(self, owner: Object, spelling: Spelling, document: Document, *, needs_map: bool = False) -> None:
        self._owner = owner
        self._spelling = spelling
        self._document = document
        self._needs_map = needs_map and not isinstance(owner.get(spelling.key), list)
        self._form: Form = "source" if "source" in spelling.forms else "path"
        self._bindings, doubtful = read_bindings(owner, spelling, document)
        if doubtful:
            refuse(f"{quote(spelling.key)} has a fault of its own; mend that first")

    def merge(self, source: str, target: str) -> Changes:
        """The one binding with that source or that target takes the other. With none, a new one goes last."""
        source_roots, target_roots = _ROOTS[self._form]
        wanted_source, wanted_target = self._requested(source, source_roots), self._requested(target, target_roots)
        by_source = [
            each
            for each in self._bindings
            if each.form == self._form and self._is(each.source, wanted_source, source_roots)
        ]
        by_target = [each for each in self._bindings if self._is(each.target, wanted_target, target_roots)]
        if len(matched := {id(each): each for each in (*by_source, *by_target)}) > 1:
            what = quote(source) if len(by_source) > 1 else quote(target)
            what = what if max(len(by_source), len(by_target)) > 1 else f"{quote(source)} with {quote(target)}"
            refuse(f"{what} matches {len(matched)} bindings, which is ambiguous; replace the whole list by hand")
        if by_source:
            return [] if by_target else [rewritten(by_source[0].target, wanted_target, target)]
        return self._feed(by_target[0], wanted_source, source) if by_target else self.add(source, target)

    def add(self, source: str, target: str) -> Changes:
        key = next((key for key, form in self._spelling.maps.items() if form == self._form), None)
        if key is None or not self._needs_map:
            entry = (
                {"source": source, "target": target} if self._form == "source" else {"target": target, "path": source}
            )
            return [Append(self._owner, (self._spelling.key,), entry)]
        if source in (self._owner.get(key) or {}):
            refuse(f"the map {quote(key)} can hold {quote(source)} only once; write it as a list first")
        return [Put(self._owner, (key, source), target)]

    def add_literal(self, target: str, value: Any) -> Changes:
        key = next((key for key, form in self._spelling.maps.items() if form == "value"), None)
        if key is None or not self._needs_map:
            return [Append(self._owner, (self._spelling.key,), {"target": target, "value": value})]
        return [Put(self._owner, (key, target), value)]

    def _feed(self, binding: Binding, source: Address, text: str) -> Changes:
        if binding.form != self._form:
            kind = "a literal" if binding.form == "value" else "an expression"
            refuse(f"this target is bound to {kind}, which would be lost; replace the whole list by hand")
        return [rewritten(binding.source, source, text)]

    def _requested(self, text: str, roots: tuple[str, ...]) -> Address:
        faults: list[Fault] = []
        address = read_path(At([text], 0), roots, self._document, faults)
        return address or refuse(f"{quote(text)} is no path here: {faults[0].summary}; {faults[0].advice}")

    def _is(self, at: At, wanted: Address, roots: tuple[str, ...]) -> bool:
        address = read_path(at, roots, self._document, [])
        return address is not None and (address.root, address.names) == (wanted.root, wanted.names)


def rewritten(at: At, address: Address, text: str) -> Replace:
    """A structured path stays structured."""
    is_structured = not at.is_key and isinstance(at.value, dict)
    value: Any = {"root": address.root, "parts": list(address.names)} if is_structured else text
    return Replace(at, value)
