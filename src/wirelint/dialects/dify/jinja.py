"""The names that a Jinja template takes from outside, and whether it parses.

The names are scanned for, since each needs its offset and jinja2 gives only lines. That errs towards silence:
a name that any tag defines counts as defined everywhere.
"""

import re
from typing import NamedTuple

from wirelint.caching import remembered
from wirelint.model.paths import PathError
from wirelint.syntax.document import Span

# For older engines, the quotes themselves may be escaped.
_STRING = r"""\\"[^"]*+"|\\'[^']*+'|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_TAG = re.compile(
    rf"""\{{\#.*?(?:\#\}}|\Z)
       | \{{%[-+]?\s*raw\s*[-+]?%\}}.*?(?:\{{%[-+]?\s*endraw|\Z)
       | (?P<foreign>\{{\{{\#(?:[^\#{{}}]*+\#|[^\s\#{{}}.]++\.[^\s\#{{}}]++)\}}\}})
       | \{{\{{(?P<printed>(?:{_STRING}|(?!\}}\}}).)*+)
       | \{{%(?P<statement>(?:{_STRING}|(?!%\}}).)*+)""",
    re.VERBOSE | re.DOTALL,
)
_TOKEN = re.compile(rf"{_STRING}|\w+|[=!<>]=|\S", re.DOTALL)
_KEYWORDS = frozenset(("and", "or", "not", "in", "is", "if", "else", "recursive"))
_BUILT_IN = frozenset(
    ("true", "false", "none", "True", "False", "None", "loop", "self", "caller", "varargs", "kwargs", "range", "dict")
)
_GUARDS = frozenset(("if", "elif", "or", "is", "default", "d", "select", "set"))
# The statements that read names, and the token up to which each defines them instead.
_READING = {"if": None, "elif": None, "for": "in", "set": "="}
# A template with no other tag than `{{ a.b }}` is sound, and most are. They do not wait for jinja2 to load.
_NOT_PLAIN = re.compile(r"\{(?:[%#]|\{(?! *(?!not\b)[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+ *\}\}))", re.ASCII)
_LINE = re.compile(r"[ \t]*([^\r\n]*)(?:\r\n?|\n|\Z)")
_ESCAPE = re.compile(r"""\\(["'\\nt\n])""")


class Uses(NamedTuple):
    """`free` is where each name from outside stands. `guarded` are those that some tag tests."""

    free: list[tuple[str, Span]]
    guarded: set[str]
    # Those that are used outside every `if` block.
    printed: set[str]
    # Each `{{#…#}}`, which Jinja cannot parse.
    foreign: list[Span]


def scan(template: str) -> Uses:
    uses = Uses([], set(), set(), [])
    defined: set[str] = set()
    open_ifs = 0
    for tag in _TAG.finditer(template):
        if not tag.lastgroup:
            continue
        if tag.lastgroup == "foreign":
            uses.foreign.append(tag.span())
            continue
        tokens = [each for each in _TOKEN.finditer(template, *tag.span(tag.lastgroup)) if each[0] not in ("-", "+")]
        words = [token[0] for token in tokens]
        first = _first_read(words) if tag.lastgroup == "statement" else 0
        defined.update(words[1:first])
        read = [tokens[index] for index in range(first, len(words)) if _is_variable(words, index)]
        uses.free.extend((token[0], token.span()) for token in read)
        if tag.lastgroup == "statement":
            open_ifs += (words[:1] == ["if"]) - (words[:1] == ["endif"])
        if not _GUARDS.isdisjoint(words):
            uses.guarded.update(token[0] for token in read)
        elif open_ifs <= 0:
            uses.printed.update(token[0] for token in read)
    return uses._replace(free=[(name, span) for name, span in uses.free if name not in defined])


def syntax_error(template: str) -> PathError | None:
    """Apart from each `{{#…#}}`.

    Older engines paste the template into a Python string, so it may parse only once its escapes are undone.
    """
    template = _TAG.sub(lambda tag: re.sub("[{}]", "_", tag[0]) if tag["foreign"] else tag[0], template)
    if not _NOT_PLAIN.search(template) or not (error := _parse(template)):
        return None
    unescaped = _ESCAPE.sub(lambda match: {"n": "\n", "t": "\t", "\n": ""}.get(match[1], match[1]), template)
    return _parse(unescaped) and error


@remembered
def _parse(template: str) -> PathError | None:
    """It is never compiled, which would evaluate its constants."""
    import jinja2

    try:
        jinja2.Environment().parse(template)
    except jinja2.TemplateSyntaxError as error:
        lines = [line.span(1) for line in _LINE.finditer(template)][: error.lineno]
        span = next(line for line in reversed(lines) if line[0] < line[1])
        problem, _, hint = str(error.message).partition(". ")
        summary = f"Jinja cannot parse this template: {problem[:1].lower()}{problem[1:].rstrip('.')}"
        return PathError(span, summary, hint.rstrip(".") or "mend the tag, or put text in `{% raw %}`")
    except (RecursionError, ValueError):  # Too deep, or too long a number, for this Python.
        pass
    return None


def _first_read(words: list[str]) -> int:
    """Where a statement stops defining names and begins to read them."""
    if not words or words[0] not in _READING:
        return len(words)
    divider = _READING[words[0]]
    return 1 if divider is None else words.index(divider) + 1 if divider in words else len(words)


def _is_variable(words: list[str], index: int) -> bool:
    """Rather than an attribute, a filter, a test, a function or the name of an argument."""
    word, before = words[index], words[max(index - 2, 0) : index]
    if not word.isidentifier() or word in _KEYWORDS or word in _BUILT_IN or before == ["is", "not"]:
        return False
    return before[-1:] not in (["."], ["|"], ["is"]) and words[index + 1 : index + 2] not in (["("], ["="])
