"""Random graphs, judged by running every combination of branches as Dify's engine would."""

from itertools import product
from operator import eq, ge, gt, le, lt, ne
from random import Random

import pytest

from dify_apps import aggregator, answer, app, gate, if_else, llm, start
from support import findings

HANDLES = {"plain": ["source"], "gate": ["true", "false"], "fallible": ["source", "fail-branch"]}


def random_graph(random, mix=("plain", "plain", "gate", "fallible")):
    """The kind of each node, and the edges. `n0` is the start, and every node leads to `r` or stops."""
    kinds, edges = {"n0": "plain"}, set()
    for name in [*(f"n{number}" for number in range(1, 8)), "r"]:
        for source in random.choices(list(kinds), k=random.randint(1, 3)):
            edges.add((source, random.choice(HANDLES[kinds[source]]), name))
        kinds[name] = "plain" if name == "r" else random.choice(mix)
    return kinds, sorted(edges)


def runs_of_the_reader(kinds, edges, taken=None):
    """For each run that reaches `r`, the nodes before it that gave their text."""
    ancestors = {"r"}
    for name in reversed(kinds):
        ancestors |= {source for source, _, target in edges if target == name and name in ancestors}
    for picks in product(*((taken or {}).get(name, HANDLES[kind]) for name, kind in kinds.items())):
        ran = {}
        for name, pick in zip(kinds, picks, strict=True):
            if name == "n0" or any(ran.get(source) == handle for source, handle, target in edges if target == name):
                ran[name] = pick
        if "r" in ran:
            yield {name for name in ancestors if ran.get(name) == "source"}


def lint_with(kinds, edges, reader, last="", **others):
    made = {"plain": llm(), "gate": gate(), "fallible": llm(error_strategy="fail-branch")}
    nodes = (
        {name: made[kind] for name, kind in kinds.items()} | {"n0": start(), "r": reader, "z": answer(last)} | others
    )
    return findings(app(nodes, " ".join([*(f"{source}:{handle}>{target}" for source, handle, target in edges), "r>z"])))


@pytest.mark.parametrize("seed", range(10))
def test_findings_agree_with_the_runs(seed):
    random = Random(seed)
    for _ in range(30):
        kinds, edges = random_graph(random)
        runs = list(runs_of_the_reader(kinds, edges))
        writers = [name for name, kind in kinds.items() if kind != "gate" and name not in ("n0", "r")]
        for name in writers:
            found = lint_with(kinds, edges, llm(f"{{{{#{name}.text#}}}}"))
            assert bool(found) == any(name not in run for run in runs), (name, kinds, edges)
        offered = [name for name in writers if any(name in run for run in runs)]
        if len(offered) >= 2:
            one, other = random.sample(offered, 2)
            found = lint_with(kinds, edges, aggregator(f"{one}.text", f"{other}.text"), "{{#r.output#}}")
            expected = {
                "ineffective": all(one in run for run in runs if other in run),
                "maybe-missing": any(run.isdisjoint((one, other)) for run in runs),
            }
            assert {each.rule for each in found} == {rule for rule in expected if expected[rule]}, (
                one,
                other,
                kinds,
                edges,
            )


OPERATORS = {"=": eq, "≠": ne, ">": gt, "<": lt, "≥": ge, "≤": le}
VALUES = [number / 2 for number in range(1, 8)]


def random_case(random):
    """How the tests are joined, and each as an input, an operator and a constant."""
    tests = [(random.choice("xxy"), random.choice(list(OPERATORS)), random.randint(1, 3)) for _ in range(2)]
    return random.choice(["and", "or"]), tests[: random.randint(1, 2)]


def handle_taken(case, inputs):
    joint, tests = case
    holds = (all if joint == "and" else any)(OPERATORS[sign](inputs[name], value) for name, sign, value in tests)
    return "true" if holds else "false"


@pytest.mark.parametrize("seed", range(10))
def test_findings_agree_with_the_runs_when_gates_test_the_same_inputs(seed):
    random = Random(seed)
    for _ in range(30):
        kinds, edges = random_graph(random, ["plain", "gate"])
        cases = {name: random_case(random) for name, kind in kinds.items() if kind == "gate"}
        tested = [name for _, tests in cases.values() for name in {test[0] for test in tests}]
        if len(set(tested)) == len(tested):
            continue
        runs = []
        for x, y in product(VALUES, VALUES):
            taken = {name: [handle_taken(case, {"x": x, "y": y})] for name, case in cases.items()}
            runs += runs_of_the_reader(kinds, edges, taken)
        gates = {
            name: if_else(*(f"n0.{each[0]} {each[1]} {each[2]}" for each in tests), joint=joint)
            for name, (joint, tests) in cases.items()
        }
        for name in [name for name, kind in kinds.items() if kind == "plain" and name not in ("n0", "r")]:
            found = lint_with(kinds, edges, llm(f"{{{{#{name}.text#}}}}"), n0=start(x="number", y="number"), **gates)
            rules = {each.rule for each in found}
            if "unresolved-reference" not in rules:
                assert ("maybe-missing" in rules) == any(name not in run for run in runs), (name, kinds, edges, cases)
