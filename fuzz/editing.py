"""An edit of any sound text gives the value asked for, or is refused. `harness` says how to run it."""

import json
import random
from copy import deepcopy

import atheris
from harness import assert_inside, fuzz, places

with atheris.instrument_imports(include=["wirelint"]):
    import wirelint.syntax.yaml_reader  # noqa: F401
    from wirelint.syntax.changes import Append, Change, EditRefusedError, Put, Remove, Replace, apply_edits
    from wirelint.syntax.document import At
    from wirelint.syntax.editing import edits_for
    from wirelint.syntax.read import read

_WORDS = ["new", "two words", "it's", "$.a[0]", "a: b", "x # y", "007", "", "one\ntwo", "é🚀"]


def any_change(chance: random.Random, at: At, twin: At) -> Change:
    """A change at a place, which is made to its twin too."""
    word, kind = chance.choice(_WORDS), chance.randrange(5)
    value = chance.choice([word, 1, {"key": word}, [word]])
    if kind == 0:
        del twin.parent[twin.key]
        return Remove(at)
    if kind == 1 and isinstance(at.parent, dict) and word not in at.parent:
        twin.parent[word] = twin.parent.pop(twin.key)
        return Replace(at.on_key(), word)
    if kind == 2 and isinstance(at.value, str):
        start, end = sorted(chance.randint(0, len(at.value)) for _ in range(2))
        twin.parent[twin.key] = at.value[:start] + word + at.value[end:]
        return Replace(at.within(start, end), word)
    if kind == 3 and isinstance(at.value, list):
        twin.value.append(value)
        return Append({"list": at.value}, ("list",), value)
    if kind == 4 and isinstance(at.parent, dict):
        twin.parent[word] = value
        return Put(at.parent, (word,), value)
    twin.parent[twin.key] = word
    return Replace(at, word)


def target(data: bytes) -> None:
    chance = random.Random(data)
    for language in ("jsonc", "yaml"):
        source = read(data, language)
        if source.problems or len(source.documents) != 1 or not isinstance(source.documents[0].root, dict | list):
            continue
        document = source.documents[0]
        expected = deepcopy(document.root)
        if not (pairs := list(zip(places(document.root), places(expected), strict=True))):
            continue
        change = any_change(chance, *chance.choice(pairs))
        try:
            edits = edits_for(document, [change])
        except EditRefusedError:
            continue
        assert_inside(source.text, *(edit[:2] for edit in edits))
        after = read(apply_edits(source.text, edits), language)
        assert not after.problems, after.text
        assert json.dumps(after.documents[0].root, sort_keys=True) == json.dumps(expected, sort_keys=True), after.text


if __name__ == "__main__":
    fuzz(target)
