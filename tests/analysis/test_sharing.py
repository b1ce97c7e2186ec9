"""Stores share their fields, which is what keeps the analysis near linear."""

from itertools import pairwise

import pytest

from support import marks, report_of


@pytest.mark.parametrize("action", ["default", "skip"])
@pytest.mark.parametrize("skips_first", [False, True])
def test_old_fields_are_not_joined_again_where_joins_overlap(action, skips_first):
    names = [f"n{number}" for number in range(60)]
    steps = [{"from": source, "to": target} for source, target in pairwise(names)]
    skips = [{"from": source, "to": target, "action": action} for source, target in zip(names, names[3:], strict=False)]
    nodes = [{"id": name, "outputs": ["text"]} for name in names]
    edges = skips + steps if skips_first else steps + skips
    (facts,) = report_of({"store": "namespaced", "nodes": nodes, "edges": edges}).facts
    one, other = (facts.scopes[node][0] for node in facts.workflow.graph.nodes[-2:])
    assert 0 < sum(len(list(one[space].shape.fields.differing(other[space].shape.fields))) for space in one) < 20


def test_a_long_row_of_overlapping_parallel_joins_stays_within_the_bound_on_conditions():
    names = [f"n{number}" for number in range(400)]
    edges = [
        {"from": source, "to": target} for step in (1, 3) for source, target in zip(names, names[step:], strict=False)
    ]
    nodes = [{"id": name, "outputs": ["text"], "actions": ["default", "stop"]} for name in names]
    nodes[-1]["io_map"] = {"old": "$.n0.outputs.txet", "recent": "$.n398.outputs.text"}
    workflow = {"store": "namespaced", "nodes": nodes, "edges": edges}
    assert marks(workflow) == ["unresolved-reference: txet", "warning maybe-missing: n398"]
