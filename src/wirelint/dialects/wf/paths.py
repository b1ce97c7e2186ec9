"""wf's paths: TOML dotted keys, or the structured form `{root, parts}`."""

import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wirelint.dialects.common.values import items_of
from wirelint.model.expressions import ListedRef, Need, Ref
from wirelint.model.findings import Fault
from wirelint.model.paths import ParsedPath, PathError, Space
from wirelint.syntax.document import OPAQUE, At, Document, Span
from wirelint.wording import quote, quote_all, suggest

# The roots that each kind of path may have.
GRAPH_PATH, STATE_PATH, LOCAL_PATH = ("input", "state", "context"), ("state",), ("local",)

_BARE = re.compile(r"[A-Za-z0-9_-]+")
_SEGMENT = re.compile(rf"""[ \t]*({_BARE.pattern}|"(?:[^"\\]|\\.)*"|'[^']*')[ \t]*""")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_BAD_NAME = "a name in a path cannot be blank or hold a control character"


class Address(NamedTuple):
    """A path that parsed. `names` leaves out the root, and `spans` is empty for the structured form."""

    root: str
    names: tuple[str, ...]
    spans: tuple[Span, ...]
    at: At

    def name_at(self, position: int) -> At:
        if self.spans:
            return self.at.within(*self.spans[position])
        return At(self.at.value["parts"], position % len(self.names)).within(0, len(self.names[position]))

    def names_at(self) -> At:
        """The place of all the names, without the root."""
        if self.spans:
            return self.at.within(self.spans[0][0], self.spans[-1][1])
        return self.name_at(0) if len(self.names) == 1 else At(self.at.value, "parts")

    def read_in(self, space: Space, need: Need) -> Ref:
        if self.names and not self.spans:
            return ListedRef(space, list(items_of(self.at.value, "parts")), self.at, need)
        return Ref(space, ParsedPath(self.names, self.spans), self.at, need)

    @property
    def label(self) -> str:
        return quote(spell_dotted(self.names if self.root == "local" else (self.root, *self.names)) or ".")


def read_path(at: At, roots: tuple[str, ...], document: Document, faults: list[Fault]) -> Address | None:
    """The path at a place, which may be a key. None if it is faulty or cannot be seen."""
    written = at.key if at.is_key else at.value
    if written == OPAQUE or (isinstance(written, dict) and document.doubts(written)):
        return None
    if isinstance(written, dict):
        address = Address(written["root"], tuple(written.get("parts", ())), (), at)
        if not all(map(_is_name, address.names)):
            faults.append(Fault("invalid-path", At(written, "parts"), _BAD_NAME, "name a field"))
            return None
        root_at = At(written, "root")
    else:
        parsed = ((), ()) if written == "." and roots is LOCAL_PATH else parse_dotted(written)
        if isinstance(parsed, PathError):
            faults.append(Fault("invalid-path", at.within(*parsed.span), parsed.summary, parsed.advice))
            return None
        names, spans = parsed
        if roots is LOCAL_PATH:
            return Address("local", names, spans, at)
        address, root_at = Address(names[0], names[1:], spans[1:], at), at.within(*spans[0])
    if address.root not in roots:
        advice = suggest(address.root, roots, f"begin it with {quote_all(roots, 'or')}", are_listed=False)
        faults.append(Fault("invalid-path", root_at, f"this path cannot begin with {quote(address.root)}", advice))
    elif roots is STATE_PATH and not address.names:
        faults.append(Fault("invalid-path", at, "the state cannot be written as a whole", "write `state.<field>`"))
    else:
        return address
    return None


def parse_dotted(text: str) -> tuple[tuple[str, ...], tuple[Span, ...]] | PathError:
    """The names in a TOML dotted key, and where each stands."""
    names, spans, position = [], [], 0
    while match := _SEGMENT.match(text, position):
        name = _unquoted(match[1])
        if name is None:
            return PathError(match.span(1), "this name is not a TOML string", "correct its escapes")
        if not _is_name(name):
            return PathError(match.span(1), _BAD_NAME, "name a field")
        names.append(name)
        spans.append(match.span(1))
        position = match.end()
        if position == len(text):
            return tuple(names), tuple(spans)
        if text[position] != ".":
            break
        position += 1
    return _unexpected(text, position)


def spell_dotted(names: Iterable[str]) -> str:
    return ".".join(name if _BARE.fullmatch(name) else json.dumps(name, ensure_ascii=False) for name in names)


def overlaps(addresses: Iterable[Address]) -> Iterator[tuple[Address, Address]]:
    """Each path that equals an earlier one, lies inside it or holds it, after that earlier one."""
    whole: dict[tuple[str, ...], Address] = {}
    passed: dict[tuple[str, ...], Address] = {}
    for address in addresses:
        prefixes = [address.names[:length] for length in range(len(address.names) + 1)]
        if earlier := passed.get(address.names) or next(filter(None, map(whole.get, prefixes)), None):
            yield earlier, address
        else:
            whole[address.names] = address
            passed.update(dict.fromkeys(prefixes, address))


def _unexpected(text: str, position: int) -> PathError:
    rest = text[position:].strip()
    if not rest or rest[0] == ".":
        return PathError((0, len(text)), "a name is missing from this path", "write names with one dot between them")
    span = position, len(text)
    if text.startswith("$."):
        return PathError((0, 2), "a path here is no JSONPath", "remove the `$.`")
    if rest[0] == "[":
        return PathError(span, "a path cannot index an array", "pass the whole array, or loop over it with `foreach`")
    return PathError(span, f"{quote(rest)} is not a name", "put a name with such characters in double quotes")


def _unquoted(segment: str) -> str | None:
    if not segment.startswith('"'):
        return segment.strip("'")
    try:
        return str(tomllib.loads(f"name = {segment}")["name"])
    except tomllib.TOMLDecodeError:
        return None


def _is_name(name: str) -> bool:
    return bool(name.strip()) and not _CONTROL.search(name)
