"""A value, literal or wired, that does not fit its input.

An error is a proof: no value of the one shape fits the other, after the conversions that the
dialect's engine makes. A literal is also held to `enum`, bounds and `pattern`. It is a warning when
only one of several possible writers gives the wrong type, or when a type comes from a registry that
is known to be lossy.

Wrong:

```yaml
nodes:
  - {id: search, outputs: {hits: array}}
  - {id: write, inputs: {prompt: string}, io_map: {prompt: $.search.outputs.hits}}
```

Right:

```yaml
nodes:
  - {id: search, outputs: {hits: array}}
  - {id: write, inputs: {prompt: string}, params: {prompt: "Summarise ${search.hits}"}}
```
"""

from collections.abc import Iterator

from wirelint.analysis.facts import Facts
from wirelint.analysis.fit import Misfit, Way, find_misfits
from wirelint.model.expressions import Literal, Ref
from wirelint.model.findings import Fault
from wirelint.model.shapes import Kind, describe
from wirelint.model.workflow import Conventions
from wirelint.rules.rule import Rule
from wirelint.syntax.document import At
from wirelint.wording import join_words, quote, suggest


def check(facts: Facts) -> Iterator[Fault]:
    for misfit in facts.derive(find_misfits):
        if misfit.way is Way.CONSTRAINT:
            yield _outside_constraints(misfit)
        elif misfit.way in (Way.KIND, Way.LACKING):
            yield _wrong_shape(misfit, facts)._replace(cause=misfit)
    for write, writing in facts.writings.items():
        if writing.blocker:
            target = f"{quote(facts.workflow.spell(write.space, write.path))} into {describe(writing.blocker)}"
            summary = f"{writing.node.label} writes {target}, which has no fields"
            yield Fault(RULE.name, write.at, summary, "write to another place, or make that value an object first")


def _wrong_shape(misfit: Misfit, facts: Facts) -> Fault:
    value, found, wanted = misfit.value, misfit.found, misfit.wanted
    source = quote(facts.workflow.spell(value.space, value.path)) if isinstance(value, Ref) and value.path else "this"
    related: tuple[tuple[At, str], ...] = ()
    if isinstance(value, Ref):
        writes = (
            [misfit.only_from]
            if misfit.only_from
            else [w for field in facts.readings[value].trail for w in field.writes]
        )
        related = tuple((write.at, "comes from here") for write in writes[-1:])
    if misfit.way is Way.LACKING:
        summary = f"{misfit.taker} is required, but {source} has no such field"
        return Fault(RULE.name, misfit.at, summary, "wire a value that has it", None, related)
    verb = "gives" if len(misfit.path) > 1 else "is"
    summary = f"{misfit.taker} takes {describe(wanted)}, but {source} {verb} {describe(found)}"
    if misfit.only_from:
        summary += f" when {facts.writings[misfit.only_from].node.label} wrote it"
    is_doubtful = misfit.only_from or found.lossy or wanted.lossy
    return Fault(
        RULE.name,
        misfit.at,
        summary,
        _advice(misfit, facts.workflow.conventions),
        "warning" if is_doubtful else None,
        related,
    )


def _advice(misfit: Misfit, conventions: Conventions) -> str:
    found, wanted = misfit.found, misfit.wanted
    if misfit.expect.advice and not misfit.path:
        return misfit.expect.advice
    if not isinstance(misfit.value, Ref):
        return f"give it {describe(wanted)}"
    if found.kinds == Kind.ARRAY and found.element().kinds & wanted.kinds:
        return conventions.item_advice or "pick one item, as with `[0]`, or run the node once for each"
    holder = found.element() if found.kinds == Kind.ARRAY else found
    for name, field in holder.fields.as_dict().items():
        if field.shape.kinds & wanted.kinds:
            if holder is not found and conventions.item_advice:
                return conventions.item_advice
            part = conventions.spell((name,) if holder is found else (0, name))
            return f"pick a part that fits, such as {quote(part)}"
    return f"wire {describe(wanted)} instead"


def _outside_constraints(misfit: Misfit) -> Fault:
    assert isinstance(misfit.value, Literal)
    value, constraints = misfit.value.value, misfit.wanted.constraints or {}
    if "enum" in constraints:
        advice = suggest(str(value), [str(option) for option in constraints["enum"]])
    else:
        advice = "keep to " + join_words(quote(f"{key}: {limit}") for key, limit in sorted(constraints.items()))
    summary = f"{misfit.taker} does not allow {quote(value)}"
    return Fault(RULE.name, misfit.at, summary, advice, misfit.expect.constraint_severity)


RULE = Rule("type-mismatch", "error", __doc__, check)
