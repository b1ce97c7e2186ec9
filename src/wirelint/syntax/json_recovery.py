"""Broken JSON: read what can be read, and say once what is wrong."""

import re
from typing import Any

from wirelint.syntax.document import OPAQUE, UNQUOTED_PLACEHOLDER, Container, Document, Layout, Problem, duplicate_key
from wirelint.syntax.json_reader import BLANKS, Decoder, repeated_keys
from wirelint.syntax.json_scanner import Scanner
from wirelint.syntax.limits import MAX_DEPTH, MAX_PROBLEMS, MAX_SLIPS, TOO_BROKEN, TOO_DEEP, LimitExceededError
from wirelint.syntax.lines import line_end, skip

_CLOSER_OF = {"{": "}", "[": "]"}
_STRING = re.compile(r'"(?:[^"\\\r\n]++|\\.)*+"')
_SINGLE_QUOTED = re.compile(r"'([^'\\\r\n]*)'")
_SCALAR = re.compile(r"(?:true|false|null|-?(?:0|[1-9]\d{0,999})(?:\.\d+)?(?:[eE][-+]?\d+)?)(?![\w.+-])")
_NOT_FINITE = re.compile(r"(?:NaN|-?Infinity)\b")
_PLACEHOLDER = re.compile(r"\$\{(?:[^{}\n]|\{[^{}\n]*+\})++\}")
_BARE_KEY = re.compile(r"[\w$-]+(?=[ \t]*:)")
_TOKEN = re.compile(r'"(?:[^"\\\r\n]++|\\[^\r\n])*+"?|[^\s",:{}\[\]]+|.?', re.DOTALL)
_KEY_AHEAD = re.compile(rf"{_STRING.pattern}\s*:")
_INDENTED = re.compile(r"(?:^|[\r\n])([ \t]*)(?=[^ \t\r\n])")
_OPENER = re.compile(r"[{\[]")


class _UnreadableError(Exception):
    """The member being read cannot be recovered."""


def recover(text: str, strict: str, problems: list[Problem]) -> Document | None:
    """Trust the indentation to say which bracket is missing, unless that explains the text worse."""
    reading = _Reading(strict, trust_indentation=True)
    if len(reading.problems) > 1:
        reading = min(reading, _Reading(strict, trust_indentation=False), key=lambda each: each.slips)
    problems += reading.problems
    if not reading.holder:
        return None
    scanner = Scanner(strict, repeats_keys=bool(reading.decoder.repeating))
    document = Document(text, reading.holder, reading.layouts, scanner)
    for container in reading.torn:
        document.tear(container)
    problems += repeated_keys(document, scanner, reading.decoder.repeating)
    return document


class _Reading:
    """One pass over the text. Intact containers go to the standard library whole."""

    def __init__(self, text: str, *, trust_indentation: bool) -> None:
        self.text = text
        self.trust_indentation = trust_indentation
        self.decoder = Decoder()
        self.holder: list[Any] = []
        self.layouts: dict[int, Layout] = {}
        self.problems: list[Problem] = []
        self.torn: list[Container] = []
        self.slips = 0
        self._kept: list[Container] = []  # Layouts go by id, so their containers must stay alive.
        self._closers: list[str] = []
        self._quiet_until = -1
        self._recovering = False
        self._read_root()

    def _read_root(self) -> None:
        start = skip(BLANKS, self.text, 0)
        opener = _OPENER.search(self.text)
        if start == len(self.text):
            self._report(start, "this file is empty", "write a JSON document in it")
        elif not opener or opener.start() > start:
            self._report(start, "expected `{` or `[` to start the document", "remove what stands before it, or add it")
        if opener:
            start = opener.start()
            root, end = self._container(start, self._indent_before(start) or 0)
            self.holder.append(root)
            self.layouts[id(self.holder)] = {0: (start, start, start, end)}
            if (rest := skip(BLANKS, self.text, end)) < len(self.text):
                self._report(rest, "there is more text after the document ends", "remove it, or an extra bracket above")
                self.torn.append(root)

    def _value(self, start: int, indent: int) -> tuple[Any, int]:
        if self.text[start : start + 1] in _CLOSER_OF:
            return self._intact(start, indent) or self._container(start, indent)
        if match := _STRING.match(self.text, start) or _SCALAR.match(self.text, start):
            try:
                return self.decoder.decode(match[0]), match.end()
            except ValueError:
                advice = r"write a backslash as `\\` and a tab as `\t`"
                raise self._unreadable(start, "this string holds a bad escape or a control character", advice) from None
        if match := _SINGLE_QUOTED.match(self.text, start):
            self._report(start, "JSON strings take double quotes", "replace the single quotes", match.end())
            return match[1], match.end()
        if match := _PLACEHOLDER.match(self.text, start):
            self.problems.append(Problem("syntax-error", match.span(), UNQUOTED_PLACEHOLDER, "put it in double quotes"))
            return OPAQUE, match.end()
        if match := _NOT_FINITE.match(self.text, start):
            raise self._unreadable(start, f"JSON has no `{match[0]}`", "write a finite number, or `null`")
        if self.text.startswith('"', start):
            raise self._unreadable(start, "this string is not closed", 'end it with `"` on this line')
        advice = "write a string in double quotes, a number, `true`, `false`, `null`, an object or an array"
        raise self._unreadable(start, "expected a value", advice)

    def _intact(self, start: int, indent: int) -> tuple[Any, int] | None:
        if self.slips > MAX_PROBLEMS:
            return None  # Each failed attempt costs a pass over the text.
        try:
            value, end = self.decoder.raw_decode(self.text, start)
        except ValueError:
            return None
        # A container that lost its bracket parses too, by taking its parent's.
        if self.trust_indentation and self._indent_before(end - 1) not in (None, indent):
            return None
        return value, end

    def _container(self, start: int, indent: int) -> tuple[Container, int]:
        if len(self._closers) >= MAX_DEPTH:
            raise LimitExceededError(TOO_DEEP)
        container: Container = {} if self.text[start] == "{" else []
        self._kept.append(container)
        self.layouts[id(container)] = {}
        self._closers.append(_CLOSER_OF[self.text[start]])
        end = self._members(container, start, indent)
        self._closers.pop()
        return container, end

    def _members(self, container: Container, start: int, indent: int) -> int:
        closer = self._closers[-1]
        end, separated, line_indent = start + 1, True, indent
        while True:
            offset = skip(BLANKS, self.text, end)
            char = self.text[offset : offset + 1]
            own_indent = self._indent_before(offset)
            line_indent = line_indent if own_indent is None else own_indent
            depth = own_indent - indent if self.trust_indentation and own_indent is not None else None
            if char == closer and not depth:
                return offset + 1
            if self._was_left_open(char, depth):
                self._report(start, f"this `{self.text[start]}` is not closed", f"add its `{closer}`")
                self.torn.append(container)
                return end
            if char in "]}":
                self._report(offset, f"this `{char}` closes nothing", "remove it, or add its opening bracket")
                self.torn.append(container)
                end = offset + 1
            elif char == ",":
                if separated:
                    self._report(offset, "this comma follows no value", "remove it")
                end, separated = offset + 1, True
            else:
                end = self._member(container, offset, line_indent, None if separated else end)
                separated = False

    def _was_left_open(self, char: str, depth: int | None) -> bool:
        """Whether the next token belongs to an outer container. `depth` is its indentation, against this one's."""
        if not char:
            return True
        if char in "]}":
            return char in self._closers[:-1] if depth is None else depth <= 0 and len(self._closers) > 1
        return depth is not None and depth <= 0 and char != "," and len(self._closers) > 1

    def _member(self, container: Container, start: int, indent: int, lacks_comma_at: int | None) -> int:
        if lacks_comma_at is not None:
            self._report(lacks_comma_at - 1, "a comma is missing after this value", "add `,`", lacks_comma_at)
        slips = self.slips
        key: Any
        try:
            key, key_end, value_start = self._key(start) if isinstance(container, dict) else (None, start, start)
            if _KEY_AHEAD.match(self.text, value_start):
                if key is None:
                    raise self._unreadable(
                        start, "an array holds no keys", "open an object with `{`, or close the array"
                    )
                raise self._unreadable(start, "this key has no value", "add one after the colon")
            if key is not None and self._is_on_a_foreign_line(value_start, start):
                raise self._unreadable(start, "this key has no value", "add one after the colon")
            value, end = self._value(value_start, self._indent_before(value_start) or indent)
        except _UnreadableError:
            self.torn.append(container)
            return self._skip_member(start, indent)
        layout = self.layouts[id(container)]
        if isinstance(container, list):
            layout[len(container)] = start, start, start, end
            container.append(value)
        elif key not in container or not self._recovering:
            if key in container and not any(each is container for each in self.torn[-3:]):
                self.problems.append(duplicate_key(key, (start, key_end), layout[key][:2]))
            layout[key] = start, key_end, value_start, end
            container[key] = value
        self._recovering = self._recovering and self.slips > slips
        return end

    def _is_on_a_foreign_line(self, value_start: int, key_start: int) -> bool:
        """A value that starts a line belongs to its key only if the two are indented alike."""
        return self.trust_indentation and self._indent_before(value_start) not in (None, self._indent_before(key_start))

    def _key(self, start: int) -> tuple[Any, int, int]:
        """The key, its end, and where its value starts."""
        if match := _BARE_KEY.match(self.text, start):
            self._report(start, "a JSON key takes double quotes", "put it in quotes")
            key, end = match[0], match.end()
        elif self.text[start] in "\"'":
            key, end = self._value(start, 0)
        else:
            raise self._unreadable(start, "expected a key", "write one in double quotes, or close the object above")
        colon = skip(BLANKS, self.text, end)
        if not self.text.startswith(":", colon):
            raise self._unreadable(start, "this key has no colon after it", "add `:` and a value")
        return key, end, skip(BLANKS, self.text, colon + 1)

    def _skip_member(self, start: int, indent: int) -> int:
        """To the next comma or bracket on this line; else past the line and all that is indented under it."""
        stop, depth = start, 0
        while (char := self.text[stop : stop + 1]) not in ("", "\r", "\n"):
            if not depth and char in ",]}" and stop > start:
                return stop
            depth += (char in "{[") - (char in "]}")
            stop = skip(_TOKEN, self.text, stop)
        if self.trust_indentation:
            for line in _INDENTED.finditer(self.text, stop):
                if len(line[1]) <= indent:
                    closes_member = len(line[1]) == indent and self.text[line.end()] in "]}"
                    return line.end() + 1 if closes_member and self._indent_before(start) is not None else stop
                stop = line_end(self.text, line.end())
        return stop

    def _indent_before(self, offset: int) -> int | None:
        """The indentation of the token at `offset`, if it starts its line."""
        start = offset
        while start and self.text[start - 1] in " \t":
            start -= 1
        return offset - start if not start or self.text[start - 1] in "\r\n" else None

    def _unreadable(self, start: int, summary: str, advice: str) -> _UnreadableError:
        self._report(start, summary, advice)
        return _UnreadableError()

    def _report(self, start: int, summary: str, advice: str, end: int | None = None) -> None:
        """One slip upsets what follows it, so keep quiet until the next line and the next sound member."""
        self.slips += 1
        if self.slips > MAX_SLIPS:
            raise LimitExceededError(TOO_BROKEN)
        if not self._recovering and start > self._quiet_until and len(self.problems) < MAX_PROBLEMS:
            span = start, end or skip(_TOKEN, self.text, start)
            self.problems.append(Problem("syntax-error", span, summary, advice))
        if start > self._quiet_until:
            self._quiet_until = line_end(self.text, start)
        self._recovering = True
