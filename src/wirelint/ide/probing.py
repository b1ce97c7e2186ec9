"""Half-typed text made whole, so that the analysis can say what belongs at the cursor."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wirelint.engine import lint_again
from wirelint.report import Report
from wirelint.syntax.document import Span
from wirelint.syntax.lines import line_end, line_start

_WORD_BEFORE, _WORD_AFTER = re.compile(r"[\w-]*$"), re.compile(r"[\w-]*")
_STAND_IN = "zqxjzqxj"
_CLOSERS = {"{{#": "#}}", "{{": "}}", "{%": " %}", "${": "}", "['": "']", "(": ")"}
_OPENER = re.compile(r"\{\{#?|\{%|\$\{|\['$|\(")
_LONGEST_LEAD = 2000


class Probe(NamedTuple):
    """`report` is on a text in which `word` of the real text has given way to `length` other characters.

    `quote` is what must stand around a completion, where the cursor is in no string and needs one.
    """

    report: Report
    word: Span
    length: int
    quote: str = ""

    @property
    def offset(self) -> int:
        """Of the word in the probe's text."""
        return self.word[0] + len(self.quote)

    def real_offset(self, offset: int) -> int:
        start, end = self.word
        return offset if offset <= start else max(offset - self.length, start) + end - start


def probes(report: Report, offset: int) -> Iterator[Probe]:
    """The text as it is, and then with more and more filled in. Each after the first costs a check."""
    text = report.source.text
    first = max(line_start(text, offset), offset - _LONGEST_LEAD)
    before, after = _WORD_BEFORE.search(text[first:offset]), _WORD_AFTER.match(text, offset)
    assert before
    assert after
    start, end = offset - len(before[0].lstrip("-")), after.end()
    lead, rest = text[first:start], text[end : line_end(text, end)]
    if start < end and report.workflows and not report.problems:
        yield Probe(report, (start, end), end - start)
    is_yaml = any(document.is_yaml for document in report.source.documents)
    for quote, filling in dict.fromkeys(_fillings(lead, rest, is_yaml=is_yaml)):
        probed = lint_again(report, f"{text[:start]}{quote}{filling}{text[end:]}")
        yield Probe(probed, (start, end), len(quote + filling), quote)


def _fillings(lead: str, rest: str, *, is_yaml: bool) -> Iterator[tuple[str, str]]:
    closers = _closers(lead, rest)
    is_in_quotes = len(re.findall(r'(?<!\\)"', lead)) % 2
    if is_in_quotes and '"' not in rest:
        closers += '"'
    elif is_yaml and re.search(r"(?:^\s*-|[:,\[]) '[^']*$", lead) and "'" not in rest:
        closers += "'"
    quote = "" if is_yaml or is_in_quotes else '"'
    is_bare_key = not rest.strip() and re.fullmatch(r"\s*(?:- )*", lead) if is_yaml else False
    if is_bare_key:
        yield "", f"{_STAND_IN}: 0"
    yield quote, _STAND_IN + closers + quote
    if not is_bare_key:
        # A path of one name is often no path yet.
        yield quote, f"{_STAND_IN}.{_STAND_IN}{closers}{quote}"
    if not is_yaml and not rest.lstrip('"').lstrip().startswith(":"):
        # The line's own closing quote ends the stand-in for a value.
        yield quote, f'{_STAND_IN}": "' + ('"' if quote or '"' not in rest else "")


def _closers(lead: str, rest: str) -> str:
    """For the braces and brackets that the line opens before the cursor and never closes."""
    closers, in_string = "", re.split(r"""["']\s*[,}\]]|["']\s*$""", rest)[0]
    for opener in _OPENER.finditer(lead):
        closer = _CLOSERS[opener[0]]
        # A later template's braces are its own.
        own = in_string if opener[0] == "(" else in_string.partition(opener[0])[0]
        if closer.strip() not in lead[opener.end() :] + own:
            closers = closer + closers
    return closers
