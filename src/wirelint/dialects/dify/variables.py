"""The parts of Dify's variable pool, and what each holds before the first node runs."""

from typing import NamedTuple

from wirelint.dialects.dify.fields import objects, text
from wirelint.dialects.dify.value_types import FILES, shape_named
from wirelint.model.expressions import Known
from wirelint.model.operations import Claim, Write
from wirelint.model.paths import Sharing, Space
from wirelint.model.shapes import NUMBER, STRING, Shape, record_of
from wirelint.syntax.document import At, Object

NODES = Space(
    "node",
    supply="remove the reference",
    ensure="give the node a fail branch; or, unless this is the error, list it in `default_value`",
)
# What a loop's body sees as `[loop id, name]`. Unlike the outputs of a node, it can be assigned.
LOOP_VARIABLES = Space("loop", Sharing.REUSED)
ENVIRONMENT = Space("environment variable", supply="declare it in `environment_variables`")
CONVERSATION = Space("conversation variable", Sharing.REUSED, "declare it in `conversation_variables`")
# Some versions move `sys.files` here.
USER_INPUT = Space("`userinput` variable", supply="read `sys.query`, or an input by the start node's id")
RESULTS = Space("workflow output", Sharing.SHARED)

_IN_ANY_APP = {
    "files": FILES,
    **dict.fromkeys(("user_id", "app_id", "workflow_id", "workflow_run_id"), STRING),
    "timestamp": NUMBER,
}
_IN_CHAT = {"query": STRING, "conversation_id": STRING, "dialogue_count": NUMBER}


class Declared(NamedTuple):
    """`at` is the place of its name."""

    at: At
    shape: Shape


def system_variables(mode: str) -> tuple[Space, Shape]:
    if mode == "workflow":
        space = Space("system variable", supply="outside chat apps, take it as an input of the start node")
        return space, record_of(_IN_ANY_APP)
    return Space("system variable", supply="read another variable"), record_of(_IN_CHAT | _IN_ANY_APP)


def declarations(owner: Object, path: str, name_key: str, type_key: str) -> dict[str, Declared]:
    """The entries of a list, by name."""
    return {
        entry[name_key]: Declared(At(entry, name_key), shape_named(text(entry, type_key)))
        for entry in objects(owner, f"{path}.*")
        if text(entry, name_key)
    }


def initial_writes(space: Space, holder: tuple[str, ...], declared: dict[str, Declared]) -> list[Write]:
    return [
        Write(space, (*holder, name), Known(shape, at), at, claim=Claim.NONE) for name, (at, shape) in declared.items()
    ]
