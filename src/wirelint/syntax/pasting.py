"""What chats, web pages and merges leave in a file. A parser sees only the symptom, so the cause is named here."""

import re

from wirelint.syntax.document import Problem, Span
from wirelint.syntax.lines import blanked, line_end, line_start

_ODD_SPACE = "[\xa0\u2000-\u200b\u202f\u2060\u3000\ufeff]"
_LONGEST_LINE = 1000
_FENCE = "this is a Markdown code fence", "remove it, and any text outside the fences"
_CONFLICT = "this is the marker of a merge conflict", "resolve the conflict"
# A brace or an indented line before the fence is part of a workflow, whose prompt may hold the fence.
_PROSE = r"(?:(?! |```)[^{\n]*\n)*+"
_CHAT_REPLY = re.compile(
    rf"(?P<before>{_PROSE}(?P<fence>```\w*))[ \r]*+\n.*?^(?P<after>```.*)", re.MULTILINE | re.DOTALL
)
_CONFLICT_MARKER = re.compile(r"^([<|=>])\1{6}(?: .*|\r?$)", re.MULTILINE)
# Each is looked for on the line of a syntax error, and its group is what to underline.
_LEFTOVERS = {
    r"^ *(```\w*)\s*$": _FENCE,
    r"^(<{7}|={7}|>{7})(?: |$)": _CONFLICT,
    rf"""^[ \t-]*(?:(?:[\w.$-]+|"[^"]*"): ?)?({_ODD_SPACE}+)""": (
        "this is a no-break or invisible space, which is read as text",
        "replace it with a plain space, or remove it",
    ),
    r"""^(?:\s*|\s*"[^"]*"\s*:\s*)([\u201c\u201d\u201e])""": ("this is a curly quote", 'replace it with `"`'),
}


def without_wrappings(text: str) -> tuple[str, list[Problem]]:
    """Spaces in place of what surrounds a fenced block, or of all but our side of each conflict. Each is one cause."""
    if reply := _CHAT_REPLY.match(text):
        fence = Problem("syntax-error", reply.span("fence"), *_FENCE)
        return blanked(text, [reply.span("before"), reply.span("after")]), [fence]
    problems: list[Problem] = []
    spans: list[Span] = []
    markers: list[re.Match[str]] = []
    for marker in _CONFLICT_MARKER.finditer(text):
        if marker[1] == "<":
            markers.clear()
        markers.append(marker)
        if marker[1] == ">" and "".join(each[1] for each in markers[-4:]) in ("<=>", "<|=>"):
            opening, end_of_ours = markers[:2]
            problems.append(Problem("syntax-error", (opening.start(), opening.start() + 7), *_CONFLICT))
            spans += opening.span(), (end_of_ours.start(), marker.end())
    return blanked(text, spans), problems


def with_its_cause(problem: Problem, text: str) -> Problem:
    start = line_start(text, problem.span[0])
    if problem.rule != "syntax-error" or problem.span[0] - start > _LONGEST_LINE:
        return problem
    line = text[start : line_end(text, start, start + _LONGEST_LINE)]
    for pattern, words in _LEFTOVERS.items():
        if found := re.match(pattern, line):
            return Problem(problem.rule, (start + found.start(1), start + found.end(1)), *words)
    return problem
