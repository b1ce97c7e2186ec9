"""The comments of a text, and the line that each one speaks of."""

import re
from bisect import bisect_right
from contextlib import suppress
from typing import NamedTuple

from wirelint.syntax.document import Span
from wirelint.syntax.json_reader import comment_spans
from wirelint.syntax.lines import line_end, line_start, skip

_HASH = re.compile(r"(?<!\S)#")
_FALSE_BREAK = re.compile("[\x85\u2028\u2029]")
_BLANKS = re.compile(r"\s*")


class Comment(NamedTuple):
    """`subject` is where the line that it speaks of starts: its own, or the next with content if it stands alone."""

    span: Span
    subject: int


class Comments:
    def __init__(self, text: str, *, is_yaml: bool) -> None:
        self.text = text
        self.marker = "#" if is_yaml else "//"
        # What may run over several lines, and can hold no comment.
        self._wholes = [span for span, _ in scalars_of(text)] if is_yaml else comment_spans(text)
        spans = self._yaml_comment_spans() if is_yaml else self._wholes
        self.all: list[Comment] = []
        for start, end in reversed(spans):
            subject = start if text[line_start(text, start) : start].strip() else skip(_BLANKS, text, end)
            leads_to_comment = self.all and self.all[-1].span[0] == subject
            self.all.append(Comment((start, end), self.all[-1].subject if leads_to_comment else self.line_of(subject)))
        self.all.reverse()

    def line_of(self, offset: int) -> int:
        """Where its line starts. All the lines of a long string count as the first."""
        start = line_start(self.text, offset)
        while (whole := self._whole_around(start)) and whole[0] < start:
            start = line_start(self.text, whole[0])
        return start

    def _whole_around(self, offset: int) -> Span | None:
        index = bisect_right(self._wholes, offset, key=lambda span: span[0]) - 1
        return self._wholes[index] if index >= 0 and offset < self._wholes[index][1] else None

    def _yaml_comment_spans(self) -> list[Span]:
        spans, offset = [], 0
        while match := _HASH.search(self.text, offset):
            whole = self._whole_around(match.start())
            is_on_block_header = whole and self.text[whole[0]] in "|>" and match.start() < line_end(self.text, whole[0])
            if whole and not is_on_block_header:
                offset = whole[1]
            else:
                spans.append((match.start(), offset := line_end(self.text, match.start())))
        return spans


def scalars_of(text: str) -> list[tuple[Span, str]]:
    """The place and the value of each YAML scalar, up to the first token that cannot be read."""
    import yaml

    scalars = []
    with suppress(yaml.YAMLError):
        for token in yaml.scan(_FALSE_BREAK.sub("_", text), yaml.CSafeLoader):
            if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
                start = token.start_mark.index
                scalars.append(((start, start + len(text[start : token.end_mark.index].rstrip())), token.value))
    return scalars
