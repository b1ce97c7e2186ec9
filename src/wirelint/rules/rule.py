"""What a rule is."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from wirelint.analysis.facts import Facts
from wirelint.model.findings import Fault, Severity


class Rule(NamedTuple):
    """`documentation` is Markdown: one line that says what is reported, then details and examples.

    A rule has no `check` when only a reader or a dialect can see its faults.
    """

    name: str
    severity: Severity
    documentation: str | None
    check: Callable[[Facts], Iterable[Fault]] | None = None
    # How an editor may show the underlined text: faded, or struck through.
    tag: Literal["unnecessary", "deprecated"] | None = None

    @property
    def summary(self) -> str:
        return (self.documentation or "").partition("\n")[0]

    def page(self, heading: str) -> str:
        return f"{heading} {self.name}\n\nDefault: {self.severity}. {(self.documentation or '').strip()}"
