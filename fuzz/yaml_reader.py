"""The YAML reader and its recovery. `harness` says how to run it."""

import atheris
from harness import assert_placed, fuzz

with atheris.instrument_imports(include=["wirelint"]):
    import wirelint.syntax.yaml_reader  # noqa: F401
    from wirelint.syntax.read import read


def target(data: bytes) -> None:
    assert_placed(read(data, "yaml"))


if __name__ == "__main__":
    fuzz(target)
