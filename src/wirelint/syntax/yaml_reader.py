"""YAML 1.2 values and their positions, from libyaml's events."""

import re
from typing import Any

from yaml import (
    AliasEvent,
    DocumentEndEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
    YAMLError,
)
from yaml._yaml import CParser

from wirelint.syntax.document import OPAQUE, Container, Document, Layout, Problem, Slot, Source, Span, duplicate_key
from wirelint.syntax.limits import (
    MAX_DEPTH,
    MAX_DOCUMENTS,
    MAX_VALUES,
    TOO_DEEP,
    TOO_MANY,
    TOO_MANY_DOCUMENTS,
    LimitExceededError,
    enforce_limits,
)
from wirelint.syntax.yaml_recovery import Patch, repair
from wirelint.wording import quote

_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"([-+]?[0-9]{1,999})|(0o[0-7]{1,999}|0x[0-9a-fA-F]{1,999})|([-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
)
_CORE_TAG = "tag:yaml.org,2002:"
# libyaml follows YAML 1.1 in taking these for line breaks, so it is shown stand-ins.
_FALSE_BREAKS, _STAND_INS = "\x85\u2028\u2029", "\ufdd1\ufdd2\ufdd3"
_NO_KEY, _MERGE, _UNREADABLE = object(), object(), object()


def read_yaml(text: str) -> Source:
    masked = text
    if not text.isascii() and any(char in text for char in _FALSE_BREAKS):
        masked = text.translate(str.maketrans(_FALSE_BREAKS, _STAND_INS))
    try:
        return _Builder(text, masked, []).build()
    except YAMLError as error:
        if "nesting depth" in str(error):  # libyaml's own limit, which its look-ahead meets before ours.
            raise LimitExceededError(TOO_DEEP) from None
        repaired, patches = repair(masked)
        return _Builder(text, repaired, patches).build()


def _plain_scalar(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "0123456789+-." or not (number := _NUMBER.fullmatch(text)):
        return text
    if number[1] or number[2]:
        return int(text, 10 if number[1] else 0)
    return float(text if number[3] else text.replace(".", ""))


class _Builder:
    def __init__(self, text: str, parsed_text: str, patches: list[Patch]) -> None:
        self.text = text
        self.parsed_text = parsed_text
        self.patches = patches
        self.problems = [patch.problem for patch in patches if patch.problem]
        self.holes = {patch.hole for patch in patches}
        # The holes whose marks YAML placed. An open string may swallow one, and much else with it.
        self.placed: set[int] = set()
        self.has_stand_ins = parsed_text is not text and any(char in parsed_text for char in _STAND_INS)
        self.layouts: dict[int, Layout] = {}
        self.anchors: dict[str, tuple[Any, Span]] = {}
        self.shared_spans: set[Span] = set()
        self.merges: dict[int, list[tuple[Any, Span]]] = {}
        self.merged_keys: dict[int, dict[str, bool]] = {}
        self.tagged: dict[int, tuple[str, Any]] = {}
        self.torn: list[Container] = []
        self.values = self.expanded_values = 0

    def build(self) -> Source:
        parser = CParser(self.parsed_text)
        documents, started = [], 0
        while event := parser.get_event():
            if type(event) is DocumentStartEvent:
                if (started := started + 1) > MAX_DOCUMENTS:
                    raise LimitExceededError(TOO_MANY_DOCUMENTS)
                self.anchors, self.torn = {}, []
                holder = self._read_document(parser)
                if holder and holder[0] is not None:
                    documents.append(self._finish(holder))
        return Source(self.text, documents, self.problems)

    def _read_document(self, parser: Any) -> list[Any]:
        """One loop with no calls for the common events, since it runs for every token of the file."""
        holder: list[Any] = []
        container: Any = holder
        layout = self._track(holder)
        key: Any = None  # None in a list; in a mapping, `_NO_KEY` until the key has been read.
        key_start = key_end = last_end = 0
        stack: list[tuple[Any, Layout, Any, int, int, Any]] = []
        next_event = parser.get_event
        while True:
            event = next_event()
            kind = type(event)
            if kind is ScalarEvent:
                start, last_end = event.start_mark.index, event.end_mark.index
                value = event.value
                if self.has_stand_ins:
                    value = value.translate(str.maketrans(_STAND_INS, _FALSE_BREAKS))
                if event.tag:
                    value = self._tagged(value, event.tag, start)
                elif key is _NO_KEY:
                    if value in ("<<", "") and not event.style:
                        value = _MERGE if value else _UNREADABLE if self._is_mark(start - 1) else value
                elif not event.style:
                    value = _plain_scalar(value)
                if event.anchor:
                    self.anchors[event.anchor] = value, (start, last_end)
            elif kind is MappingStartEvent or kind is SequenceStartEvent:
                if len(stack) >= MAX_DEPTH:
                    raise LimitExceededError(TOO_DEEP)
                stack.append((container, layout, key, key_start, key_end, event))
                container, key = ({}, _NO_KEY) if kind is MappingStartEvent else ([], None)
                layout = self._track(container)
                continue
            elif kind is MappingEndEvent or kind is SequenceEndEvent:
                value = container
                container, layout, key, key_start, key_end, opening = stack.pop()
                start = opening.start_mark.index
                if opening.flow_style:
                    last_end = event.end_mark.index
                if self.merges:
                    self._merge(value)
                if opening.tag:
                    value = self._tagged(value, opening.tag, start)
                if opening.anchor:
                    self.anchors[opening.anchor] = value, (start, last_end)
            elif kind is AliasEvent:
                start, last_end = event.start_mark.index, event.end_mark.index
                value = self._aliased(event.anchor, (start, last_end))
            else:
                assert kind is DocumentEndEvent
                return holder

            self.values += key is not _NO_KEY
            if self.values > MAX_VALUES + 1:  # The root is no member.
                raise LimitExceededError(TOO_MANY)
            if key is _NO_KEY:
                key = value if type(value) is str else self._odd_key(value, (start, last_end))
                key_start, key_end = start, last_end
            elif key is None:
                if value is _UNREADABLE:
                    self.torn.append(container)
                else:
                    layout[len(container)] = start, start, start, last_end
                    container.append(value)
            else:
                if type(key) is str and key not in layout and value is not _UNREADABLE:
                    layout[key] = key_start, key_end, start, last_end
                    container[key] = value
                else:
                    self._odd_entry(container, key, value, (key_start, key_end, start, last_end))
                key = _NO_KEY

    def _track(self, container: Container) -> Layout:
        layout: Layout = {}
        self.layouts[id(container)] = layout
        return layout

    def _is_mark(self, offset: int) -> bool:
        if offset in self.holes:
            self.placed.add(offset)
        return offset in self.holes

    def _tagged(self, value: Any, tag: str, start: int) -> Any:
        if self._is_mark(start):
            return _UNREADABLE
        if tag == "!":
            return value
        if not tag.startswith(_CORE_TAG):
            self.tagged[start] = tag, value
            return OPAQUE
        converts = tag.removeprefix(_CORE_TAG) in ("int", "float", "bool", "null")
        return _plain_scalar(value) if converts and isinstance(value, str) else value

    def _aliased(self, anchor: str, span: Span) -> Any:
        if anchor in self.anchors:
            value, shared = self.anchors[anchor]
            self.shared_spans.add(shared)
            return value
        if not self.patches:
            summary = f"no anchor {quote('&' + anchor)} is complete before this alias"
            self.problems.append(Problem("syntax-error", span, summary, "define it above, outside the alias's parents"))
        return _UNREADABLE

    def _odd_key(self, key: Any, span: Span) -> Any:
        if key is _MERGE or key is _UNREADABLE:
            return key
        if not isinstance(key, dict | list):
            return str(key)
        if not self.patches:
            advice = "put a value that starts with `{{` or `[` in quotes"
            self.problems.append(Problem("syntax-error", span, "YAML reads this as a key, but it is not text", advice))
        return _UNREADABLE

    def _odd_entry(self, container: dict[str, Any], key: Any, value: Any, slot: Slot) -> None:
        layout = self.layouts[id(container)]
        if key is _UNREADABLE or value is _UNREADABLE:
            self.torn.append(container)
        elif key is _MERGE:
            sources = value if isinstance(value, list) else [value]
            self.merges.setdefault(id(container), []).extend((source, slot[:2]) for source in sources)
        elif any(layout[key][0] < patch.hole < slot[0] for patch in self.patches):
            self.torn.append(container)  # The broken line between the two may have started another mapping.
        else:
            self.problems.append(duplicate_key(key, slot[:2], layout[key][:2]))
            layout[key], container[key] = slot, value

    def _merge(self, container: Any) -> None:
        layout = self.layouts[id(container)]
        for source, span in self.merges.pop(id(container), ()):
            offered = self.merged_keys.setdefault(id(container), {})
            if not isinstance(source, dict):
                self.torn.append(container)
                if source != OPAQUE:
                    self.problems.append(
                        Problem("syntax-error", span, "`<<` merges only mappings", "give it a mapping")
                    )
                continue
            self.values += len(source)
            if any(each is source for each in self.torn):
                self.torn.append(container)
            for key, value in source.items():
                offered.setdefault(key, key in container)
                if key not in container:
                    container[key], layout[key] = value, self.layouts[id(source)][key]

    def _finish(self, holder: list[Any]) -> Document:
        if self.anchors:
            self.expanded_values = enforce_limits(holder[0], self.expanded_values)
        document = Document(self.text, holder, self.layouts)
        document.is_yaml, document.shared_spans, document.merged_keys = True, self.shared_spans, self.merged_keys
        document.tagged = self.tagged
        for container in self.torn:
            document.tear(container)
        for patch in self.patches:
            if not patch.is_marked or (patch.hole >= 0 and patch.hole not in self.placed):
                self._tear_around(document, patch.hole)
        return document

    def _tear_around(self, document: Document, offset: int) -> None:
        """Blanked text may have belonged to any container that was open before it."""
        container = document.root
        while isinstance(container, dict | list):
            document.tear(container)
            earlier = [(slot[0], key) for key, slot in self.layouts[id(container)].items() if slot[0] <= offset]
            # In a list, it may also have been the start of the next item.
            following = container[len(earlier) :][:1] if isinstance(container, list) else []
            if following and isinstance(following[0], dict):
                document.tear(following[0])
            container = container[max(earlier)[1]] if earlier else None
