"""The JSON reader and its recovery, held against the standard library. `harness` says how to run it."""

import json

import atheris
from harness import assert_placed, fuzz

with atheris.instrument_imports(include=["wirelint"]):
    import wirelint.syntax.json_recovery  # noqa: F401
    from wirelint.syntax.read import read


def target(data: bytes) -> None:
    source = read(data, "json")
    assert_placed(source)
    if not source.problems:
        expected = json.loads(source.text)
        assert source.documents[0].root == expected or "\\ud" in source.text.lower()


if __name__ == "__main__":
    fuzz(target)
