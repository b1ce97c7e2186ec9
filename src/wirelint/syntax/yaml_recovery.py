"""Broken YAML: patch the offending line, keeping every offset, until libyaml accepts the text.

Where it can, a patch leaves a mark that YAML itself places in the right container: `?` for an
entry, `!` for a value. The reader drops what is marked and tears that container alone.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from yaml import CollectionEndEvent, CollectionStartEvent, MarkedYAMLError, ScalarEvent, YAMLError
from yaml._yaml import CParser

from wirelint.syntax.document import Problem
from wirelint.syntax.lines import blanked, indent_at, line_end, line_start, skip

_MAX_PATCHES = 10
# Each trial parses the whole text, so a large file gets fewer.
_CHARACTER_BUDGET = 40_000_000

_LEAD = re.compile(r"[ \t]*(?:-[ \t]+)*")
_KEY = re.compile(r"""(?:"[^"\r\n]*"|'[^'\r\n]*'|[^\s"'\[{#][^:\r\n]*):[ \t]+(?=\S)""")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")
_TAB_INDENT = re.compile(r" *\t[ \t]*")
_QUOTE_IT = "close it, and put any value inside it that holds a bracket, a brace or a comma in quotes"
# libyaml's words for a problem, and ours.
_EXPLANATIONS = {
    "could not find expected ':'": ("this line has no `:`", "write it as `key: value`"),
    "mapping values are not allowed": (
        "a `:` stands where YAML allows none",
        "quote a value that holds `: `, or mend the indentation",
    ),
    "did not find expected ',' or '}'": ("this `{` is not closed where YAML expects it", _QUOTE_IT),
    "did not find expected ',' or ']'": ("this `[` is not closed where YAML expects it", _QUOTE_IT),
    "did not find expected node content": ("a value is missing, or a bracket is not closed", "complete this line"),
    "found character that cannot start": ("a plain value cannot start with this character", "put it in quotes"),
    "found unknown escape": ("this string holds a bad escape", r"write a backslash as `\\`, or use single quotes"),
    "did not find expected key": ("this line does not fit its mapping", "mend its indentation or its quotes"),
    "did not find expected '-'": ("this line does not fit its list", "mend its indentation, or start it with `- `"),
}


class Patch(NamedTuple):
    problem: Problem | None
    hole: int
    is_marked: bool


def repair(text: str) -> tuple[str, list[Patch]]:
    patches = []
    if forbidden := _FORBIDDEN.search(text):
        summary = f"YAML does not allow the control character U+{ord(forbidden[0]):04X}"
        patches.append(Patch(Problem("syntax-error", forbidden.span(), summary, "remove it"), -1, True))
        text = _FORBIDDEN.sub(" ", text)
    trials = _CHARACTER_BUDGET // (len(text) + 1)
    error = _first_error(text)
    while error and len(patches) < _MAX_PATCHES and trials > 0:
        best = None
        for patched, hole, is_marked in _candidates(text, error):
            trials -= 1
            remaining = _first_error(patched)
            reach = _reach(remaining) if remaining else len(text) + 1
            if reach > (best[0] if best else line_end(text, _reach(error))):
                best = reach, patched, remaining, Patch(_explain(text, error, hole), hole, is_marked)
            if not remaining or trials <= 0:
                break
        if best is None:
            break
        _, text, error, patch = best
        patches.append(patch)
    return _cut_short(text, error, patches) if error else (text, patches)


def _cut_short(text: str, error: Any, patches: list[Patch]) -> tuple[str, list[Patch]]:
    """No small patch helps, so keep only what comes before the trouble."""
    problem = _explain(text, error, min(error.problem_mark.index, len(text)))
    for _ in range(_MAX_PATCHES):
        mark = error.context_mark if "flow" in (error.context or "") or "quoted" in (error.context or "") else None
        text = text[: line_start(text, min((mark or error.problem_mark).index, len(text) - 1))]
        if not (error := _first_error(text)):
            break
    return "" if error else text, [*patches, Patch(problem, len(text), False)]


def _first_error(text: str) -> Any:
    try:
        CParser(text).raw_parse()
    except MarkedYAMLError as error:
        return error
    return None


def _reach(error: Any) -> int:
    return int(error.problem_mark.index)


def _candidates(text: str, error: Any) -> Iterator[tuple[str, int, bool]]:
    """Patched texts, the likeliest and least harmful first."""
    lines = list(dict.fromkeys(line_start(text, offset) for offset in _suspects(text, error)))
    for line in lines:
        content, end = skip(_LEAD, text, line), line_end(text, line)
        if content == end:
            continue
        if key := _KEY.match(text, content, end):
            yield _marked(text, key.end(), end, "!"), key.end(), True
        else:
            for mark in "?!":
                yield _marked(text, content, end, mark), content, True
    for line in lines:
        end = line_end(text, line)
        yield blanked(text, [(line, end)]), line, False
        if (block_end := _end_of_block(text, line)) > end:
            yield blanked(text, [(line, block_end)]), line, False


def _suspects(text: str, error: Any) -> Iterator[int]:
    """libyaml often notices a fault only some lines after it."""
    problem = min(_reach(error), len(text))
    yield from _left_open(text, line_start(text, problem))
    if error.context_mark and "block" not in error.context:
        yield min(error.context_mark.index, len(text))
    yield problem
    yield len(text[: line_start(text, problem)].rstrip())


def _left_open(text: str, line: int) -> list[int]:
    """Where a scalar or a bracket starts that ran on from an earlier line into this one."""
    parser: Any = CParser(text)
    scalars: list[int] = []
    brackets: list[int] = []
    with suppress(YAMLError):
        while event := parser.get_event():
            start = event.start_mark.index
            if isinstance(event, CollectionStartEvent) and event.flow_style:
                brackets.append(start)
            elif isinstance(event, CollectionEndEvent):
                del brackets[-1:]
            elif isinstance(event, ScalarEvent) and start < line < event.end_mark.index:  # type: ignore[union-attr]
                is_value = _KEY.search(text, line_start(text, start), start + 1)
                scalars += [start] if event.style in ('"', "'") or not (event.style or is_value) else []
    # A `key: value` inside `[` opens a mapping too, but with no bracket.
    written = [start for start in brackets if text.startswith(("[", "{"), start)]
    return scalars + [start for start in written[-1:] if start < line]


def _end_of_block(text: str, line: int) -> int:
    """The end of the last line that is indented under this one."""
    deeper = re.compile(rf"(?:\s*[\r\n][ \t]{{{indent_at(text, line) + 1},}}+[^\r\n]+)*")
    return skip(deeper, text, line_end(text, line))


def _marked(text: str, start: int, end: int, mark: str) -> str:
    return text[:start] + mark.ljust(end - start) + text[end:]


def _explain(text: str, error: Any, hole: int) -> Problem:
    line, end = line_start(text, hole), line_end(text, hole)
    if tabs := _TAB_INDENT.match(text, line):
        return Problem("syntax-error", tabs.span(), "YAML does not allow a tab in indentation", "indent with spaces")
    start = max(hole, skip(_LEAD, text, line))
    if (opening := text[start : start + 1]) in ('"', "'") and text.count(opening, start, end) == 1:
        return Problem("syntax-error", (start, end), "this string is not closed", f"end it with `{opening}`")
    known = (words for sign, words in _EXPLANATIONS.items() if error.problem.startswith(sign))
    summary, advice = next(known, (f"this is not YAML: {error.problem}", "mend this line"))
    return Problem("syntax-error", (min(start, end), end), summary, advice)
