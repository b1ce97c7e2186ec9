"""What a dialect must say about itself."""

from collections.abc import Callable, Collection
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from wirelint.catalog.interfaces import Catalog
from wirelint.model.findings import Fault
from wirelint.model.workflow import Workflow
from wirelint.syntax.document import At, Document, Source

if TYPE_CHECKING:
    from wirelint.dialects.notation import Notation


class Clues(NamedTuple):
    """What is known of a file besides its content."""

    file_name: str = ""
    # Whether the user asked for this very file to be checked.
    is_named: bool = False


class Signs(NamedTuple):
    """Every file that the dialect recognises matches one of `needed`. Each starts with a literal, for speed.

    Text that is too broken to recognise is the dialect's if it has all the keys of one of `telling`.
    """

    needed: tuple[str, ...]
    telling: tuple[tuple[str, ...], ...]


class Context(NamedTuple):
    document: Document
    catalog: Catalog


def whole_document(document: Document) -> list[At]:
    return [document.top]


class Dialect(NamedTuple):
    """Its schema is `schema/<name>.schema.json`.

    `recognises` sees any JSON or YAML value. `lower` sees only what fits the schema, with the rest set
    aside, and imports its code when first called. `hallmarks` are the root keys that make it the nearest
    dialect to a file that none recognises, and `lacks` says what that file would need.
    """

    name: str
    signs: Signs
    recognises: Callable[[Any, Clues], bool]
    lower: Callable[[At, Context], list[Workflow]]
    hallmarks: Collection[str]
    lacks: Callable[[Any], str]
    locate: Callable[[Document], list[At]] = whole_document
    # The summaries of syntax errors that are legal in this dialect's files.
    excuses: Collection[str] = ()
    # The workflows that any document holds as text, each at its own offsets in the file. A fault says why one
    # that the document speaks of cannot be read.
    unpack: Callable[[Document], list[Source | Fault]] | None = None

    def notation(self, workflow: Workflow, at: At, document: Document) -> "Notation":
        """Imported only when something is to be written."""
        notation: Notation = import_module(f"wirelint.dialects.{self.name}.notation").NOTATION(workflow, at, document)
        return notation
