"""Any plan over a generated catalog builds into a clean workflow, or is refused for a reason that holds."""

import random
from collections import Counter

import pytest

import wirelint
from wirelint.planner import PlanError, build

ALIKE = [("text", "Text"), ("hit_list", "hitList")]
AWKWARD = ["id", "a b", "é", "inputs", "outputs", "t0_1", "n1", "n1_text", "where", "a.b", "it's", "1"]
VALUES = {"string": "ice: #1", "integer": 3, "number": 0.5, "boolean": False, "array": [1], "object": {"type": "a"}}


def random_fields(rng, names, kinds):
    return {
        name: {"type": rng.choice(kinds), "required": rng.random() < 0.75}
        for name in rng.sample(names, rng.randint(0, 3))
    }


def random_catalog(rng):
    """Few names and kinds, so that many fields meet."""
    types, kinds = {}, rng.sample(list(VALUES), rng.choice([1, 2, 6]))
    names = [*rng.choice(ALIKE), *rng.sample(AWKWARD, rng.choice([1, 2]))]
    for name in ["t0", "t-1", "t.2", "3t", "t4"][: rng.randint(1, 5)]:
        types[name] = {side: random_fields(rng, names, kinds) for side in ("inputs", "outputs")}
        if rng.random() < 0.15:
            types[name]["actions"] = ["yes", "no"]
    return {"nodes": types}


def random_plan(rng, catalog):
    nodes, share = [], rng.choice([0.2, 0.9])
    for index in range(rng.randint(1, 9)):
        name, declared = rng.choice(list(catalog["nodes"].items()))
        given = {key: VALUES[field["type"]] for key, field in declared["inputs"].items() if rng.random() < share}
        node = {"type": name, "inputs": given} | ({"id": f"n{index}"} if rng.random() < 0.6 else {})
        if rng.random() < 0.4:
            node["depends_on"] = [each["id"] for each in nodes if "id" in each and rng.random() < 0.5]
        nodes.append(node)
    return {"goal": "A test.", "nodes": nodes}


@pytest.mark.parametrize("dialect", ["flow", "akd", "pflow"])
def test_any_plan(dialect):
    seen = Counter()
    for seed in range(300):
        rng = random.Random(seed)
        plan = random_plan(rng, catalog := random_catalog(rng))
        language = rng.choice(["json", "yaml"])
        try:
            built = build(plan, dialect, catalogs=catalog, language=language)
        except PlanError as error:
            seen["refused"] += 1
            assert dialect == "akd", seed  # The others have workflow inputs.
            for objection in error.objections:
                node = plan["nodes"][objection.place[1]]
                declared = catalog["nodes"][node["type"]]["inputs"]
                lacking = [name for name in declared if declared[name]["required"] and name not in node["inputs"]]
                assert any(f"supplies the input `{name}`" in objection.summary for name in lacking), (seed, objection)
            continue
        findings = wirelint.check(built.text, path=f"built.{language}", catalogs=catalog)
        assert [each.message for each in findings if each.severity != "hint"] == [], (seed, built.text)
        seen.update(["built", *(wire.origin for wire in built.wires), *["moved"] * bool(built.moved)])
    assert min(seen["built"], seen["same name"], seen["similar name"]) >= 10, seen
    assert seen["refused" if dialect == "akd" else "workflow input"] > 50
    assert bool(seen["moved"]) == (dialect == "flow")
