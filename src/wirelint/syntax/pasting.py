"""What chats, web pages and merges leave in a file. A parser sees only the symptom, so the cause is named here."""

import re

from wirelint.syntax.document import Problem
from wirelint.syntax.lines import line_end, line_start

_ODD_SPACE = "[\xa0\u2000-\u200b\u202f\u2060\u3000\ufeff]"
_LONGEST_LINE = 1000
# Each is looked for on the line of a syntax error, and its group is what to underline.
_LEFTOVERS = {
    r"^ *(```\w*)\s*$": ("this is a Markdown code fence", "remove it, and any text outside the fences"),
    r"^(<{7}|={7}|>{7})(?: |$)": ("this is the marker of a merge conflict", "resolve the conflict"),
    rf"""^[ \t-]*(?:(?:[\w.$-]+|"[^"]*"): ?)?({_ODD_SPACE}+)""": (
        "this is a no-break or invisible space, which is read as text",
        "replace it with a plain space, or remove it",
    ),
    r"""^(?:\s*|\s*"[^"]*"\s*:\s*)([\u201c\u201d\u201e])""": ("this is a curly quote", 'replace it with `"`'),
}


def with_its_cause(problem: Problem, text: str) -> Problem:
    start = line_start(text, problem.span[0])
    if problem.rule != "syntax-error" or problem.span[0] - start > _LONGEST_LINE:
        return problem
    line = text[start : line_end(text, start, start + _LONGEST_LINE)]
    for pattern, words in _LEFTOVERS.items():
        if found := re.match(pattern, line):
            return Problem(problem.rule, (start + found.start(1), start + found.end(1)), *words)
    return problem
