"""The code blocks of the README and the docs."""

import re
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


class Block(NamedTuple):
    place: str
    language: str
    attributes: dict[str, str]
    text: str


def blocks_of(page: Path) -> list[Block]:
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [
        Block(
            f"{page.name}:{token.map[0] + 1}",
            token.info.partition(" ")[0],
            dict(re.findall(r'([\w-]+)="([^"]*)"', token.info)),
            token.content,
        )
        for token in tokens
        if token.type in ("fence", "code_block")
    ]


def shown_file(title: str) -> str:
    """The text of the one block that has this title."""
    (text,) = (block.text for page in PAGES for block in blocks_of(page) if block.attributes.get("title") == title)
    return text
