"""A node type that the supplied catalog lacks.

Without a catalog for the dialect this rule is silent, and the summary counts the nodes that could
not be checked. A node that declares its own inputs or outputs needs no catalog entry.
"""

from collections.abc import Iterator

from wirelint.analysis.facts import Facts
from wirelint.model.findings import Fault
from wirelint.rules.rule import Rule
from wirelint.wording import quote, suggest


def check(facts: Facts) -> Iterator[Fault]:
    known = facts.workflow.known_types
    for node in facts.workflow.nodes() if known is not None else ():
        if node.unlisted_type_at:
            advice = suggest(node.type, known or (), "add it to a catalog", are_listed=False)
            if node.unlisted_type_at.text != node.type:  # Only a part of the type stands there.
                advice = str(advice)
            summary = f"no catalog has the node type {quote(node.type)}"
            yield Fault(RULE.name, node.unlisted_type_at, summary, advice, cause=node)


RULE = Rule("unknown-type", "error", __doc__, check)
