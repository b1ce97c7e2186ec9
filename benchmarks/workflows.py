"""Workflows of any size, in every dialect and in awkward shapes."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from benchmarks.chains import chain, names_of, row
from benchmarks.machines import Object, machine

_DEEPEST = 20


class Sample(NamedTuple):
    """The pattern `reference` ends inside a name that the workflow reads, and `typo` where a letter is a fault."""

    name: str
    file_name: str
    make: Callable[[int], Object]
    reference: str
    typo: str = ""
    is_broken: bool = False


def _step(name: str, source: str | None, field: str = "text") -> Object:
    fed = {"io_map": {"prompt": f"$.{source}.outputs.{field}"}} if source else {"params": {"prompt": "hello"}}
    return {"id": name, "type": "llm", **fed}


def _flow(nodes: list[Object], edges: list[Object]) -> Object:
    return {"store": "namespaced", "nodes": nodes, "edges": edges}


def _flow_chain(size: int, field: str = "text") -> Object:
    names = names_of(size)
    return _flow([_step(name, before, field) for before, name in pairwise(["", *names])], row(names))


def _fan_out(size: int) -> Object:
    first, *arms, last = names_of(size)
    join = {"id": last, "params": {arm: f"${{{arm}.text}}" for arm in arms}}
    edges = [edge for arm in arms for edge in row([first, arm, last])]
    return _flow([_step(first, None), *(_step(arm, first) for arm in arms), join], edges)


def _branches(size: int) -> Object:
    nodes, edges = [_step("step0", None)], list[Object]()
    for number in range(0, size - 3, 3):
        gate, *arms, join = (f"step{number + step}" for step in range(4))
        nodes += [_step(name, gate) for name in (*arms, join)]
        edges += [{"from": gate, "to": arm, "action": action} for arm, action in zip(arms, "ab", strict=True)]
        edges += [{"from": arm, "to": join} for arm in arms]
    return _flow(
        [{**node, "actions": ["a", "b"]} if int(node["id"].removeprefix("step")) % 3 == 0 else node for node in nodes],
        edges,
    )


def _overlapping(size: int, *, is_parallel: bool) -> Object:
    """Each node also leads to the third after it, so no two joins see the same nodes."""
    names, action = names_of(size), {} if is_parallel else {"action": "skip"}
    skips = [{"from": source, "to": target, **action} for source, target in zip(names, names[3:], strict=False)]
    nodes = [
        {**_step(name, before and "step0"), "actions": ["default", "skip"]} for before, name in pairwise(["", *names])
    ]
    return _flow(nodes, [*row(names), *skips])


def _retried_forks(size: int) -> Object:
    """A row of loops, each around two parallel arms."""
    nodes, edges = [_step("step0", None)], list[Object]()
    for number in range(0, size - 4, 4):
        before, head, *arms, join = (f"step{number + step}" for step in range(5))
        nodes += [_step(head, before), *(_step(arm, head) for arm in arms)]
        nodes.append({**_step(join, arms[0]), "actions": ["default", "retry"]})
        edges += [*row([before, head, arms[0], join]), *row([head, arms[1], join])]
        edges.append({"from": join, "to": head, "action": "retry"})
    return _flow(nodes, edges)


def _nested(size: int) -> Object:
    """Towers of scatters, each as deep as the limit on nesting comfortably allows."""
    towers = []
    for base in range(0, size, _DEEPEST):
        node = _step(f"step{base + _DEEPEST - 1}", "seed")
        for number in reversed(range(base, base + _DEEPEST - 1)):
            scatter = {"input": "$.inputs.items", "itemVariable": f"item{number}", "steps": [node]}
            node = {
                "id": f"step{number}",
                "type": "scatter_gather",
                "scatter": scatter,
                "gather": {"operation": "collect"},
            }
        towers.append(node)
    nodes = [_step("seed", None), *towers, _step("last", "seed")]
    return {"inputs": {"items": "array"}, **_flow(nodes, row([node["id"] for node in nodes]))}


def _unknown_nodes(size: int) -> Object:
    return _flow([_step(name, f"{name}_old") for name in names_of(size)], row(names_of(size)))


def _collisions(size: int) -> Object:
    return {**_flow_chain(size), "store": "shared"}


def _one_overwrite(size: int) -> Object:
    """Every later state reads what the second one replaced."""
    names = names_of(size)
    reader = {"Type": "Pass", "Parameters": {"id.$": "$.order"}, "ResultPath": None}
    states: Object = {name: {**reader, "Next": following} for name, following in pairwise(names)}
    for position, key in enumerate(("order", "receipt")):
        states[names[position]] = {"Type": "Pass", "Result": {key: 1}, "Next": names[position + 1]}
    return {"StartAt": names[0], "States": {**states, names[-1]: {"Type": "Succeed"}}}


def plan(size: int) -> Object:
    return {
        "goal": "Pass a text along.",
        "nodes": [{"type": "relay", "inputs": {"text": "hello"}}] + [{"type": "relay"}] * (size - 1),
    }


_PATH = r"\$\.s"
SAMPLES = (
    Sample("flow", "chain.flow.yaml", _flow_chain, _PATH),
    Sample("akd", "chain.akd.json", partial(chain, "akd"), _PATH),
    Sample("pflow", "chain.pflow.json", partial(chain, "pflow"), r"\$\{s"),
    Sample("asl", "chain.asl.json", machine, r'\.\$": "\$\.results\.s', "TimeoutS"),
    Sample("pilot", "chain.pilot.json", partial(chain, "pilot"), r"\{\{s"),
    Sample("wf", "chain.wf.json", partial(chain, "wf"), r'"path": "state\.s'),
    Sample("dify", "chain.dify.yml", partial(chain, "dify"), r"\{\{#s"),
    Sample("wide fan-out", "wide.flow.yaml", _fan_out, r"\$\{s"),
    Sample("deep nesting", "deep.flow.json", _nested, r"\$\.s"),
    Sample("many branches", "branches.flow.yaml", _branches, _PATH),
    Sample("overlapping branches", "skips.flow.yaml", lambda size: _overlapping(size, is_parallel=False), _PATH),
    Sample("overlapping joins", "joins.flow.yaml", lambda size: _overlapping(size, is_parallel=True), _PATH),
    Sample("loops around forks", "loops.flow.yaml", _retried_forks, _PATH),
    Sample("a typo in each node", "typos.flow.yaml", lambda size: _flow_chain(size, "txet"), _PATH),
    Sample("an unknown node in each", "unknown.flow.yaml", _unknown_nodes, _PATH),
    Sample("a collision in each node", "collisions.flow.yaml", _collisions, _PATH),
    Sample("one overwrite, read by all", "gone.asl.json", _one_overwrite, r'"Next": "s', r"\$\.o"),
    Sample("broken YAML", "broken.flow.yaml", _flow_chain, _PATH, is_broken=True),
    Sample("broken JSON", "broken.asl.json", machine, r'\.\$": "\$\.results\.s', is_broken=True),
)
