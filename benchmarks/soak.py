"""Random edits across many open documents, against the real server.

    python -m benchmarks soak [--edits 10000] [--documents 50] [--seed 0]

It fails unless the last diagnostics equal those of a fresh server, and memory levels off. Memory is
read from /proc, so that part needs Linux.
"""

import random
import re
import shutil
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import Message, Server
from wirelint.engine import lint
from wirelint.report import Options

_EXAMPLES = Path(__file__).parent.parent / "examples"
# These load when an edit first needs them. Late in a run, that would look like a leak.
_LATE_IMPORTS = "jinja2.debug, jsonata, jsonpath_ng.ext, jsonschema, jsonschema_rs, rapidfuzz"
_COMMAND = (sys.executable, "-c", f"import {_LATE_IMPORTS}; from wirelint_server.main import main; main()")
_ROUNDS = 10
# From the middle of the run to its end.
_MOST_GROWTH = 1.05
_REQUESTS = ("completion", "hover", "definition", "documentHighlight")


class _Editor(Server):
    """Keeps many documents open, and does not wait between edits."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.versions = dict.fromkeys(texts, 0)
        self.published: dict[str, Message] = {}
        super().__init__(_COMMAND)
        for uri, text in texts.items():
            opened = {"uri": uri, "languageId": uri.rpartition(".")[2], "version": 0, "text": text}
            self._send(method="textDocument/didOpen", params={"textDocument": opened})

    def change(self, uri: str, text: str) -> None:
        self.text = text
        self.versions[uri] += 1
        params = {"textDocument": {"uri": uri, "version": self.versions[uri]}, "contentChanges": [{"text": text}]}
        self._send(method="textDocument/didChange", params=params)

    def settle(self) -> None:
        while any(self.published.get(uri, {}).get("version") != version for uri, version in self.versions.items()):
            self._wait(lambda _: True)

    def _wait(self, is_wanted: Callable[[Message], object]) -> Message:
        def note(message: Message) -> object:
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
            return is_wanted(message)

        return super()._wait(note)


def _edited(chance: random.Random, text: str) -> tuple[str, int]:
    """With the cursor. Most edits make a name that was never seen, so that caches keep filling."""
    start = chance.choice([word.end() for word in re.finditer(r"\w+", text)])
    if chance.random() < 0.7:
        return f"{text[:start]}{chance.randrange(16**6):x}{text[start:]}", start
    return text[:start] + chance.choice(["", *"\"'{}[]:,.$#\n"]) + text[start + chance.randrange(4) :], start


def _type(editor: _Editor, chance: random.Random, texts: dict[str, str], originals: dict[str, str], edits: int) -> None:
    uri = chance.choice(list(texts))
    for _ in range(edits):
        uri = chance.choice(list(texts)) if chance.random() < 0.5 else uri
        # Now and then all is undone, so that the text stays near a workflow.
        texts[uri], cursor = _edited(chance, originals[uri] if chance.random() < 0.3 else texts[uri])
        editor.change(uri, texts[uri])
        if chance.random() < 0.2:
            method = f"textDocument/{chance.choice(_REQUESTS)}"
            editor.request(method, textDocument={"uri": uri}, position=editor.position(cursor))
    editor.settle()


def _agrees(text: str, uri: str, last: list[Message], fresh: list[Message]) -> bool:
    """Text too broken to recognise keeps its last dialect, so it may have more than a fresh server's syntax errors."""
    report = lint(text, uri, Options())
    is_unrecognised = not report.workflows and report.source.problems
    return all(each in last for each in fresh) if is_unrecognised else last == fresh


def soak(folder: Path, edits: int, documents: int, chance: random.Random) -> list[str]:
    """What went wrong."""
    shutil.copy(_EXAMPLES / "wirelint.catalog.yaml", folder)
    samples = sorted([*_EXAMPLES.glob("clean/*.*.*"), *_EXAMPLES.glob("faulty/*.*.*")])
    originals = {
        (folder / f"{number}-{sample.name}").as_uri(): sample.read_text(encoding="utf-8")
        for number, sample in enumerate((samples * documents)[:documents])
    }
    texts, sizes = dict(originals), []
    editor = _Editor(texts)
    with editor:
        for _ in range(_ROUNDS):
            _type(editor, chance, texts, originals, edits // _ROUNDS)
            sizes.append(editor.megabytes())
    fresh = _Editor(texts)
    with fresh:
        fresh.settle()
    last, anew = ({uri: each.published[uri]["diagnostics"] for uri in texts} for each in (editor, fresh))
    print(f"Compared {sum(map(len, last.values()))} diagnostics in {len(texts)} documents.")
    print("MB after each tenth of the edits:", *(f"{size:.1f}" for size in sizes))
    failures = [
        f"{uri} differs from a fresh check" for uri in texts if not _agrees(texts[uri], uri, last[uri], anew[uri])
    ]
    return failures + ["memory does not level off"] * (sizes[-1] > sizes[_ROUNDS // 2 - 1] * _MOST_GROWTH)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    for name, default in ("--edits", 10_000), ("--documents", 50), ("--seed", 0):
        parser.add_argument(name, type=int, default=default)
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        failures = soak(Path(folder), arguments.edits, arguments.documents, random.Random(arguments.seed))
    sys.exit("\n".join(failures) or None)
