"""`wirelint catalog`: the node types that a plan can use, with their inputs and outputs."""

import json
import os
from argparse import Namespace
from collections.abc import Iterator

from wirelint.catalog.interfaces import Interface
from wirelint.model.shapes import Field, describe
from wirelint.planner.fields import summary_of
from wirelint.planner.target import Target
from wirelint.project.disk import SetupError
from wirelint.wording import printable, quote, suggest


def run(arguments: Namespace) -> int:
    target = Target(arguments.dialect, arguments.catalog, os.curdir)
    target.require_types()
    for name in arguments.types:
        if name not in target.types:
            raise SetupError(f"no catalog has the node type {quote(name)}; {suggest(name, target.types)}")
    types = {name: target.types[name] for name in arguments.types or sorted(target.types)}
    if arguments.json:
        print(json.dumps({name: summary_of(interface) for name, interface in types.items()}, indent=2))
    else:
        print("\n\n".join("\n".join(map(printable, _lines(*entry))) for entry in types.items()))
    return 0


def _lines(name: str, interface: Interface) -> Iterator[str]:
    yield _described(name, ": ", interface.description)
    for side, shape in ("in ", interface.inputs), ("out", interface.outputs):
        if shape is None:
            yield f"  {side} (unknown)"
        for field_name, field in shape.fields.as_dict().items() if shape else ():
            yield _described(f"  {side} {field_name}: {_kind(field)}", " - ", field.description)
    if interface.actions:
        yield f"  ends with {', '.join(interface.actions)}"


def _kind(field: Field) -> str:
    options = (field.shape.constraints or {}).get("enum")
    kind = f"one of {', '.join(map(str, options))}" if isinstance(options, list) else describe(field.shape)
    return f"{kind} (optional)" if field.gap else kind


def _described(text: str, joint: str, description: str) -> str:
    """With the first paragraph of a description, on one line."""
    words = description.strip().partition("\n\n")[0].split()
    return text + joint + " ".join(words) if words else text
