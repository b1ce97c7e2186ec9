"""New values as text, in the manner of the text around them."""

import json
import re
from typing import Any, NamedTuple

_INDICATOR = re.compile(r"""[?:,\[\]{}#&*!|>'"%@` ]|-(?: |--|$)|$""")
# What YAML 1.1 or 1.2 reads as something other than text. Engines use either.
_NOT_TEXT = re.compile(
    r"""true|false|yes|no|on|off|y|n|null|~|=|<<
      | [-+]?(?: \.?(?:inf|nan) | 0[box][\da-f_]+ | [\d.][\d_.:,]*(?:e[-+]?\d+)? )
      | \d{4}-\d\d?-\d\d?(?:[t ].*)?""",
    re.VERBOSE | re.IGNORECASE,
)
_BREAKS_PLAIN = re.compile(r": | #|[: ]$")
_BREAKS_FLOW = re.compile(r"[,\[\]{}?]")


def can_stand_plain(text: str, *, in_flow: bool) -> bool:
    return (
        text.isprintable()
        and not _INDICATOR.match(text)
        and not _NOT_TEXT.fullmatch(text)
        and not _BREAKS_PLAIN.search(text)
        and not (in_flow and _BREAKS_FLOW.search(text))
    )


def tamed(plain: str) -> str:
    """Plain text less what we would have put in quotes. It stands there already, so it is no reason for them."""
    # A `!` may not come first either, but may stand in brackets.
    return "".join(char if char.isprintable() else "_" for char in re.sub("[\t\n]", " ", plain).replace("?", "!"))


def double_quoted(text: str) -> str:
    """Valid in JSON and in YAML, which takes no control characters as they are."""
    dumped = json.dumps(text, ensure_ascii=False)
    return re.sub(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", lambda match: f"\\u{ord(match[0]):04x}", dumped)


class Style(NamedTuple):
    is_json: bool
    newline: str = "\n"
    # One level of indentation.
    step: str = "  "
    # What follows a comma or a colon: nothing in minified JSON.
    space: str = " "

    def scalar(self, value: Any, *, in_flow: bool, quote: str = "") -> str:
        """`quote` is the mark that the old value had."""
        if not isinstance(value, str):
            # YAML 1.1, which many engines read, takes `1e+22` for text.
            return re.sub(r"^(-?\d+)e", r"\1.0e", json.dumps(value))
        if quote == "'" and value.isprintable():
            return "'" + value.replace("'", "''") + "'"
        is_plain = not self.is_json and not quote and can_stand_plain(value, in_flow=in_flow)
        return value if is_plain else double_quoted(value)

    def inline(self, value: Any, *, in_flow: bool = True) -> str:
        if isinstance(value, dict):
            return "{" + f",{self.space}".join(self.key(key) + self.inline(each) for key, each in value.items()) + "}"
        if isinstance(value, list):
            return "[" + f",{self.space}".join(map(self.inline, value)) + "]"
        return self.scalar(value, in_flow=in_flow)

    def key(self, name: str) -> str:
        return f"{self.scalar(name, in_flow=True)}:{self.space}"

    def bracketed(self, value: Any, indent: str) -> str:
        """With each member on a line of its own, for a value that starts on a line at `indent`."""
        if not value or not isinstance(value, dict | list):
            return self.inline(value)
        inner = indent + self.step
        if isinstance(value, dict):
            brackets, members = "{}", [self.key(key) + self.bracketed(each, inner) for key, each in value.items()]
        else:
            brackets, members = "[]", [self.bracketed(each, inner) for each in value]
        lines = ",".join(self.newline + inner + member for member in members)
        return brackets[0] + lines + self.newline + indent + brackets[1]

    def block_member(self, key: str | None, value: Any, indent: str, *, is_inline: bool = False) -> str:
        """An entry of a YAML block mapping, or with no key an item of a block list. It starts at `indent`."""
        lead = "- " if key is None else self.key(key)
        if is_inline or not value or not isinstance(value, dict | list):
            return lead + self.inline(value, in_flow=False)
        if key is None:
            return lead + self.block(value, indent + "  ")
        return lead.rstrip() + self.newline + indent + self.step + self.block(value, indent + self.step)

    def block(self, container: dict[str, Any] | list[Any], indent: str) -> str:
        members = container.items() if isinstance(container, dict) else ((None, item) for item in container)
        return (self.newline + indent).join(self.block_member(key, value, indent) for key, value in members)

    def document(self, root: dict[str, Any]) -> str:
        return (self.bracketed(root, "") if self.is_json else self.block(root, "")) + self.newline


def style_of(text: str, *, is_json: bool) -> Style:
    newline = re.search(r"\r\n?|\n", text.lstrip("\n"))
    opening = r"[{\[][ \t]*" if is_json else r"(?<![^\r\n])[^\s#-][^\r\n]*:"
    step = re.search(rf"{opening}[\r\n]+([ \t]+)\S", text)
    is_minified = is_json and '":' in text and '": ' not in text
    return Style(is_json, newline[0] if newline else "\n", step[1] if step else "  ", "" if is_minified else " ")
