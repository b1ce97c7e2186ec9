"""A line for each finding, as compilers print them."""

from wirelint.cli.excerpts import Painter, place
from wirelint.model.findings import Finding
from wirelint.wording import printable

_PLAIN = Painter(has_colour=False)


def line(finding: Finding, painter: Painter = _PLAIN) -> str:
    return f"{place(finding)}: {painter.heading(finding)}: {printable(finding.message)}"


def with_related(finding: Finding) -> str:
    """With a further line for each place that it points to."""
    return "\n".join([line(finding), *(f"{place(each)}: {printable(each.message)}" for each in finding.related)])
