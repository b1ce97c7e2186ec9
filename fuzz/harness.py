"""What the fuzz targets share. To run one for ten minutes, from the project's root:

    pip install atheris
    mkdir -p build/fuzz/json
    python fuzz/json_reader.py -max_total_time=600 -timeout=10 -max_len=2048 build/fuzz/json examples

The first folder gathers the inputs that reach new code, and later ones hold seeds. A run goes on past
a failure, and prints the shortest input so far for each line that raises. It stops at a hang.
"""

import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import atheris

with atheris.instrument_imports(include=["wirelint"]):
    from wirelint.syntax.document import At, Container, Source


def fuzz(target: Callable[[bytes], None]) -> None:
    shortest: dict[tuple[str, int | None], int] = {}

    def attempt(data: bytes) -> None:
        try:
            target(data)
        except Exception as error:  # Any of them is a find.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if len(data) < shortest.get((frame.filename, frame.lineno), sys.maxsize):
                shortest[frame.filename, frame.lineno] = len(data)
                print(f"FAILED {frame.filename}:{frame.lineno} {error!r:.400} on {data!r}", flush=True)

    atheris.Setup(sys.argv, attempt)
    atheris.Fuzz()


def places(container: Container) -> Iterator[At]:
    """Those of all that the container holds, at any depth. What an alias repeats comes once."""
    pending, seen = [container], set()
    for parent in pending:
        for key in parent if isinstance(parent, dict) else range(len(parent)):
            yield At(parent, key)
            member: Any = parent[key]
            if isinstance(member, dict | list) and id(member) not in seen:
                seen.add(id(member))
                pending.append(member)


def assert_inside(text: str, *spans: tuple[int, int]) -> None:
    for start, end in spans:
        assert 0 <= start <= end <= len(text), f"{start}:{end} of {text!r}"


def assert_placed(source: Source) -> None:
    """Every problem, key, value and part of a string has a place in the text."""
    assert_inside(source.text, *(problem.span for problem in source.problems))
    for document in source.documents:
        for at in places(document.top.parent):
            assert_inside(source.text, document.span(at), document.span(at.on_key()))
            if isinstance(at.value, str):
                at.value.encode()  # The validator takes no lone surrogate.
                assert_inside(source.text, document.span(at.within(len(at.value) // 2, len(at.value))))
