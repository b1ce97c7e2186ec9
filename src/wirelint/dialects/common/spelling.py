"""Slips of the finger among the keys of an object whose engine ignores unknown ones."""

from collections.abc import Collection

from wirelint.caching import remembered
from wirelint.model.findings import Fault
from wirelint.syntax.document import At, Document, Object
from wirelint.wording import did_you_mean, nearest, quote


def check_spelling(raw: Object, known: frozenset[str], document: Document) -> list[Fault]:
    """Other keys are the engine's own. A slip in a key that matters tears the object."""
    if known.issuperset(raw) or document.is_torn(raw):
        return []
    absent = known.difference(raw, ["$schema"])
    faults = []
    for key in [key for key in raw if key not in known]:
        if meant := _misspelt(key, absent):
            summary, advice = f"unknown key {quote(key)}", did_you_mean(meant)
            faults.append(Fault("schema-violation", At(raw, key, True), summary, advice, "warning"))
            if meant not in ("name", "description", "version"):
                document.tear(raw)
    return faults


@remembered
def _misspelt(key: str, absent: Collection[str]) -> str | None:
    return nearest(key, sorted(absent), strict=True)
