"""JSON at the speed of the standard library. Positions are looked up only when a finding needs them."""

import json
import re
from functools import partial
from typing import Any, NoReturn

from wirelint.syntax.document import Document, Layout, Object, Problem, Source, duplicate_key
from wirelint.syntax.json_scanner import Scanner
from wirelint.syntax.limits import (
    MAX_PROBLEMS,
    MAX_VALUES,
    TOO_DEEP,
    TOO_MANY,
    LimitExceededError,
    enforce_limits,
)
from wirelint.syntax.lines import line_end, skip

BLANKS = re.compile(r"[ \t\r\n]*")
_COMMENT = r"//[^\r\n]*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
# Plain JSON up to the next comment or trailing comma, which is the group.
_EXTENSION = re.compile(
    rf"""(?:[^"'/,]++|"(?:[^"\\\r\n]++|\\.)*+"?|'[^'"\r\n]*+'?|(?<=\w:)//|/(?![/*])
        |,(?!(?:\s++|{_COMMENT})*+[\]}}]))*+({_COMMENT}|,)?""",
    re.VERBOSE,
)
# Each member follows a comma or an opening bracket. This stops counting at the limit, and builds nothing.
_TOO_MANY_MEMBERS = re.compile(
    rf"""(?:(?:[^"/,\[{{]++|"(?:[^"\\\r\n]++|\\.)*+"?|{_COMMENT}|/|.\s*+[\]}}])*+.){{{MAX_VALUES + 1}}}+""", re.DOTALL
)
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F]\w\w)|\\.")


class Decoder(json.JSONDecoder):
    """Strict JSON, noting the objects that repeat a key."""

    def __init__(self) -> None:
        self.repeating: list[Object] = []
        # Methods as hooks would make a cycle.
        super().__init__(object_pairs_hook=partial(_build_object, self.repeating), parse_constant=_refuse)


def _build_object(repeating: list[Object], pairs: list[tuple[str, Any]]) -> Object:
    built = dict(pairs)
    if len(built) < len(pairs):
        repeating.append(built)
    return built


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def read_json(text: str, *, allow_comments: bool) -> Source:
    if len(text) > MAX_VALUES and sum(map(text.count, ",[{")) > MAX_VALUES and _TOO_MANY_MEMBERS.match(text):
        raise LimitExceededError(TOO_MANY)
    strict = _without_lone_surrogates(text)
    problems: list[Problem] = []
    try:
        document = _read_intact(text, strict, problems)
        if document is None:
            strict, extensions = _without_extensions(strict)
            document = _read_intact(text, strict, problems)
            if document is None:
                from wirelint.syntax.json_recovery import recover

                document = recover(text, strict, problems)
            # On a line that is cut short, a comma only seems to trail.
            cut_lines = {line_end(text, problem.span[0]) for problem in problems}
            is_own_fault = (
                each
                for each in extensions
                if text[each.span[0]] != "," or line_end(text, each.span[0]) not in cut_lines
            )
            problems += [] if allow_comments else is_own_fault
    except RecursionError:
        raise LimitExceededError(TOO_DEEP) from None
    if document is None:
        return Source(text, [], problems)
    enforce_limits(document.root)
    return Source(text, [document], problems)


def _read_intact(text: str, strict: str, problems: list[Problem]) -> Document | None:
    decoder = Decoder()
    try:
        holder = [decoder.decode(strict)]
    except ValueError:
        return None
    start = skip(BLANKS, strict, 0)
    layouts = {id(holder): {0: (start, start, start, len(strict.rstrip()))}}
    scanner = Scanner(strict, repeats_keys=bool(decoder.repeating))
    document = Document(text, holder, layouts, scanner)
    problems += repeated_keys(document, scanner, decoder.repeating)
    return document


def repeated_keys(document: Document, scanner: Scanner, repeating: list[Object]) -> list[Problem]:
    problems = []
    for container in repeating:
        if not any(document.enclosing(container)):
            continue  # It was itself dropped, as the first value of a repeated key.
        seen: Layout = {}
        for key, slot in scanner.members(document.start_of(container)):
            if key in seen:
                problems.append(duplicate_key(key, slot[:2], seen[key][:2]))
            seen[key] = slot
    return problems


def comment_spans(text: str) -> list[tuple[int, int]]:
    return [match.span(1) for match in _EXTENSION.finditer(text) if match[1] and match[1] != ","]


def _without_extensions(text: str) -> tuple[str, list[Problem]]:
    """Blank out comments and trailing commas, which keeps every offset."""
    pieces, problems, done = [], [], 0
    for match in _EXTENSION.finditer(text):
        if not (found := match[1]):
            continue
        start, end = match.span(1)
        pieces += [text[done:start], re.sub(r"[^\r\n]", " ", found)]
        done = end
        if found == ",":
            problems.append(Problem("syntax-error", (start, end), "JSON allows no trailing comma", "remove it"))
        else:
            advice = "remove it, or name the file `.jsonc` if its engine reads comments"
            problems.append(Problem("syntax-error", (start, end), "JSON allows no comments", advice))
    return "".join(pieces) + text[done:], problems[:MAX_PROBLEMS]


def _without_lone_surrogates(text: str) -> str:
    """They are legal JSON, but neither the validator nor a terminal takes them."""
    if "\\" not in text or not _SURROGATE_ESCAPE.search(text):
        return text
    return _ESCAPE.sub(lambda match: r"\ufffd" if match[1] else match[0], text)
