"""The uses of a name that the analysis may not have followed, and which a rename would miss."""

import re
from collections.abc import Iterator

from wirelint.dialects.pilot.ai import PROSE_KEYS
from wirelint.dialects.pilot.layout import bodies_of
from wirelint.model.workflow import Node, Workflow
from wirelint.syntax.document import At, Document, Object

# No field of any data is read in these parts of a step.
_OWN_KEYS = frozenset(
    ("id", "step_id", "name", "description", "type", "plugin", "action", "operation", "dependencies", "output_variable")
)
_PROSE_KEYS = (*PROSE_KEYS, "params", "custom_code", "title", "message")
_SCRIPT_KEYS = ("expression", "reduceExpression")
_BRACED = re.compile(r"\{\{[^{}]*+")


def possible_uses(at: At, workflow: Workflow, document: Document) -> list[At]:
    """Those of the step, variable or input that is named at a place."""
    steps = {id(node.at.parent): node for node in workflow.nodes()}
    texts = list(_texts(workflow.graph.at, steps, document))
    return [*_as_root(at, texts), *_as_field(at, texts, steps, document)]


def _as_root(at: At, texts: list[tuple[At, bool]]) -> Iterator[At]:
    """In a script, and within any braces, even those that hold no sound path."""
    root = r"(?:inputs?|config)\." if at.key == "name" else r"(?:var\.)?"
    name = rf"{root}({re.escape(at.text)})"
    in_braces = re.compile(rf"""(?<![\w.'"-]){name}(?![\w:-])""")
    # It may be spread, or subtracted. Only after `{` or `,` does a colon make it a key.
    in_script = re.compile(rf"""[{{,]\s*+{re.escape(at.text)}\s*+:|(?:(?<=\.\.\.)|(?<![\w.'"])){name}(?!\w)""")
    for text, _ in texts:
        if at.text in text.text and text.key != "custom_code":
            if text.key in _SCRIPT_KEYS and not text.is_key:
                matches = list(in_script.finditer(text.text))
            else:
                matches = [
                    each for part in _BRACED.finditer(text.text) for each in in_braces.finditer(text.text, *part.span())
                ]
            yield from (text.within(*match.span(1)) for match in matches if match[1])


def _as_field(at: At, texts: list[tuple[At, bool]], steps: dict[int, Node], document: Document) -> list[At]:
    """A scatter, a loop or a parallel step names fields of its result after the steps inside it."""
    node = steps.get(id(at.parent))
    if not node or not isinstance(siblings := document.place_of(at.parent).parent, list):
        return []
    owner = next((each for each in document.enclosing(siblings) if id(each) in steps), None)
    if not isinstance(owner, dict) or not _lends(owner, node, at):
        return []
    # In any spelling that the engine retries. A script may use it as a bare word, but prose only in a path.
    name = r"[\s_-]*".join(map(re.escape, re.sub(r"[\s_-]", "", at.text)))
    as_step = re.compile(rf"""(?:^|(?<=\.)|(?<=\[['"])){name}(?![\w-])""", re.IGNORECASE)
    as_word = re.compile(rf"(?<!\w){name}(?!\w)", re.IGNORECASE)
    end = document.slot(document.place_of(siblings))[3]
    found = (
        text.within(*match.span())
        for text, is_prose in texts
        for match in (as_step if is_prose else as_word).finditer(text.text)
    )
    # An outer scatter reads its `gather.from` after its body, wherever that is written.
    return [each for each in found if each.key == "from" or document.span(each)[0] > end]


def _lends(owner: Object, node: Node, at: At) -> bool:
    if at is node.at:
        return owner.get("type") != "conditional"
    # A variable names a field only for the array that the one step of a scatter gives.
    is_alone = owner.get("type") == "scatter_gather" and len(bodies_of(owner)[0].places()) == 1
    return at.key == "output_variable" and is_alone and node.outputs is None and not owner.get("gather", {}).get("from")


def _texts(root: At, steps: dict[int, Node], document: Document) -> Iterator[tuple[At, bool]]:
    """Each string and each key that the author chose, and whether it is prose."""
    pending = [(root, False)]
    for at, is_prose in pending:
        value = at.value
        if isinstance(value, str):
            yield at, is_prose and not (value.startswith("{{") and value.endswith("}}"))
        elif isinstance(value, list):
            pending += [(At(value, index), is_prose) for index in range(len(value))]
        elif isinstance(value, dict):
            is_step = id(value) in steps
            skipped = {"output_schema", *(_OWN_KEYS if is_step else ())}
            prose = (*_PROSE_KEYS, "config") if is_step and "plugin" in value else _PROSE_KEYS
            pending += [(At(value, key), is_prose or key in prose) for key in value if key not in skipped]
            if not is_step and not _defines_its_keys(at, document):
                yield from ((At(value, key, True), False) for key in value)


def _defines_its_keys(at: At, document: Document) -> bool:
    """They name parameters, or the fields of a new object. Any others may pick fields, as headings of columns do."""
    if at.key == "fields":
        owner = document.place_of(at.parent).parent
        return isinstance(owner, dict) and owner.get("operation") == "select"
    return at.key in ("params", "field_mapping", "scatter", "gather")
