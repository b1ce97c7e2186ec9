"""Unified diffs. difflib's own matching takes quadratic time on a long file with a change in each node."""

import re
from difflib import SequenceMatcher
from typing import Any

from rapidfuzz.distance import Levenshtein

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class _Matcher(SequenceMatcher[str]):
    def __init__(self, before: list[str], after: list[str]) -> None:
        self._lines = before, after

    def get_opcodes(self) -> list[Any]:
        return Levenshtein.opcodes(*self._lines, score_hint=1).as_list()


def unified_diff(old_text: str, new_text: str, name: str) -> str:
    before, after = _LINE.findall(old_text), _LINE.findall(new_text)
    lines = []
    for hunk in _Matcher(before, after).get_grouped_opcodes():
        lines.append(f"@@ -{_stretch(hunk[0][1], hunk[-1][2])} +{_stretch(hunk[0][3], hunk[-1][4])} @@\n")
        for change, start, end, new_start, new_end in hunk:
            lines += [(" " if change == "equal" else "-") + line for line in before[start:end]]
            lines += ["+" + line for line in after[new_start:new_end] if change != "equal"]
    body = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
    return body and f"--- {name}\n+++ {name}\n{body}"


def _stretch(start: int, end: int) -> str:
    """An empty one is known by the line before it."""
    return str(end) if end - start == 1 else f"{start + (start < end)},{end - start}"
