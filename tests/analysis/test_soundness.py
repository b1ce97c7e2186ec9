"""A read that always fails is an error, one that sometimes fails is a warning, and any other is silent."""

import json
import re
from collections import Counter
from random import Random

import pytest

from analysis.flow_programs import Interpreter, nested_program, tangled_program
from support import findings

VERDICTS = {
    frozenset([False]): "unresolved-reference",
    frozenset([True, False]): "maybe-missing",
    frozenset([True]): None,
}


def reported(text):
    """The rule for each read, by the node and the input on the finding's line."""
    lines, verdicts = text.split("\n"), {}
    for finding in findings(text, ignore=["output-collision", "unused-value"]):
        above = "\n".join(lines[: finding.start.line])
        assert finding.rule in VERDICTS.values(), finding
        read = re.findall(r'"id": "(\w+)"', above)[-1], re.findall(r'"(in\d)":', above)[-1]
        assert read not in verdicts
        verdicts[read] = finding.rule
    return verdicts


@pytest.mark.parametrize("generate", [nested_program, tangled_program])
def test_findings_match_what_happens_on_every_route(generate):
    seen = Counter()
    for seed in range(300):
        program = generate(Random(seed))
        interpreter = Interpreter(program)
        if not interpreter.run():
            continue
        expected = {read: VERDICTS[frozenset(outcomes)] for read, outcomes in interpreter.outcomes.items()}
        seen.update(expected.values())
        text = json.dumps(program.document(), indent=1)
        assert reported(text) == {read: rule for read, rule in expected.items() if rule}, f"seed {seed}"
    assert min(seen[verdict] for verdict in VERDICTS.values()) > 100


@pytest.mark.parametrize("generate", [nested_program, tangled_program])
def test_a_race_is_reported_exactly_when_two_writers_can_run_unordered(generate):
    seen = 0
    for seed in range(300):
        program = generate(Random(seed))
        for node in program.every_node():
            node.get("gather", {}).update(outputVariable=f"own_{node['id']}")
        interpreter = Interpreter(program)
        if interpreter.run():
            summaries = (finding.summary for finding in findings(program.document(), select=["output-collision"]))
            races = (
                re.search(r"and `(\w+)` can run at the same time, and both write `(\w+)`", each) for each in summaries
            )
            assert {(race[1], f"$.shared.{race[2]}") for race in races if race} == interpreter.races, f"seed {seed}"
            seen += len(interpreter.races)
    assert seen > 50
