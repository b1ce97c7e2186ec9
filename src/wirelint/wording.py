"""How messages spell users' names, and how they find the name that was meant."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

_LONGEST_QUOTE = 80
_LONGEST_LIST = 6


def printable(text: str) -> str:
    """Escape what a terminal or an editor would obey rather than show."""
    if "##" in text:
        text = re.sub(r"#(?=#\w*\[)", r"\\x23", text)  # CI runners obey `##[…]` and `##vso[…]` anywhere in a line.
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quote(name: object) -> str:
    text = str(name)
    if len(text) > _LONGEST_QUOTE:
        text = text[: _LONGEST_QUOTE - 1] + "…"
    return f"`{printable(text)}`"


def join_words(words: Iterable[str], conjunction: str = "and") -> str:
    *first, last = words
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def quote_titled(name: object, titles: Mapping[str, str] | None) -> str:
    """An id that the user may have to type, with the title that they know it by."""
    title = titles.get(str(name)) if titles else None
    return f"{quote(name)} for {quote(title)}" if title and title != name else quote(name)


def quote_all(names: Collection[object], conjunction: str = "and", titles: Mapping[str, str] | None = None) -> str:
    """A few of the names, as in "`a`, `b` and 3 more"."""
    room = _LONGEST_LIST + (len(names) == _LONGEST_LIST + 1)  # "1 more" is no shorter than the name.
    shown = [quote_titled(name, titles) for name, _ in zip(names, range(room), strict=False)]
    if len(names) > len(shown):
        shown.append(f"{len(names) - len(shown)} more")
    return join_words(shown, conjunction)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def nearest(name: str, known: Iterable[str], *, strict: bool = False) -> str | None:
    """The known name that `name` most likely misspells.

    Be `strict` where a near miss is itself the finding, and not only a hint on one.
    """
    if name.isdigit():
        return None  # Numbers that look alike have nothing else in common.
    from rapidfuzz import process, utils
    from rapidfuzz.distance import OSA

    slips = 1 + len(name) // 9 if strict else max(1, len(name) // 3)
    cutoff = max(min(slips, len(name) - 1, 3), 0)
    match = process.extractOne(
        name, list(known), scorer=OSA.distance, processor=utils.default_process, score_cutoff=cutoff
    )
    return match[0] if match else None


def by_likeness(name: str, known: Sequence[str]) -> list[str]:
    """Those that are not even half alike keep their order."""
    from rapidfuzz import fuzz, process, utils

    alike = process.extract(
        name, known, scorer=fuzz.ratio, processor=utils.default_process, limit=None, score_cutoff=50
    )
    return list(dict.fromkeys([*(match[0] for match in alike), *known]))


class Advice(str):
    """It knows which names could stand in the place of the underlined text, and which of them was `meant`.

    So a fix can write that one, and completion can offer them all.
    """

    meant: str | None
    choices: Collection[str]


def did_you_mean(meant: str, choices: Collection[str] = (), titles: Mapping[str, str] | None = None) -> str:
    return _advice(f"did you mean {quote_titled(meant, titles)}?", meant, choices or (meant,))


def suggest(
    name: str,
    known: Collection[str],
    otherwise: str = "",
    titles: Mapping[str, str] | None = None,
    *,
    are_listed: bool = True,
) -> str:
    """For an unknown name: the nearest known one, else the choices if they `are_listed`, and `otherwise`."""
    if meant := nearest(name, known):
        return did_you_mean(meant, known, titles)
    ways = [f"use {quote_all(known, 'or', titles)}" if known and are_listed else "", otherwise]
    return _advice(", or ".join(filter(None, ways)), None, known)


def _advice(text: str, meant: str | None, choices: Collection[str]) -> Advice:
    advice = Advice(text)
    advice.meant, advice.choices = meant, choices
    return advice
