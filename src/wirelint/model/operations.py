"""What a node or an edge does to the store. A bare expression is an operation too: it is read."""

from enum import Enum
from typing import NamedTuple

from wirelint.model.expressions import Expression
from wirelint.model.paths import Path, Space
from wirelint.model.workflow import Node
from wirelint.syntax.document import At


class Claim(Enum):
    """How firmly a write claims its place, which bounds what a collision with it may be called."""

    FIRM = "as the collision table says"
    SOFT = "a warning at most"
    GUESSED = "a warning: the path is a node type, standing for outputs that nobody declared"
    NONE = "never a collision"


class Write:
    """Puts a value at a path. `at` is whatever names that path.

    `name` is the writer's own name for the value, and `copy` another place where it can be read. An
    `optional` write may not happen. `unread` is what to call the value when nobody reads it, if that is
    worth a hint. `note` and `remedy` explain a write that replaces more than its author may have meant.
    """

    __slots__ = ("at", "claim", "copy", "name", "note", "optional", "path", "remedy", "space", "unread", "value")

    def __init__(
        self,
        space: Space,
        path: tuple[str, ...],
        value: Expression,
        at: At,
        *,
        name: str = "",
        copy: tuple[Space, tuple[str, ...]] | None = None,
        claim: Claim = Claim.FIRM,
        optional: bool = False,
        unread: str = "",
        note: str = "",
        remedy: str = "",
    ) -> None:
        self.space = space
        self.path = path
        self.value = value
        self.at = at
        self.name = name
        self.copy = copy
        self.claim = claim
        self.optional = optional
        self.unread = unread
        self.note = note
        self.remedy = remedy

    def is_record_of(self, node: Node) -> bool:
        """Whether it stores a node's results under the node's own name."""
        return self.path == (node.id,) and self.at is node.at


class Bind(NamedTuple):
    """Names a value for the rest of this node, its edges and its subflows."""

    space: Space
    value: Expression


class Touch(NamedTuple):
    """A node of unknown interface may read anything in a space, or add anything to it."""

    space: Space
    reads: bool
    writes: bool


class Assume(NamedTuple):
    """A test has shown whether the path is present, and perhaps which kinds of value are not there.

    With kinds `ruled_out`, one that is not `is_present` may still be there, as another kind.
    This holds for the operations after it, and along its edge.
    """

    space: Space
    path: Path
    is_present: bool = True
    ruled_out: int = 0


class Aside(NamedTuple):
    """Operations whose effects end with them, such as a guard and the reads that it protects."""

    operations: "list[Operation]"


Operation = Write | Bind | Touch | Assume | Aside | Expression
