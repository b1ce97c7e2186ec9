"""Workflows of any size, in every dialect and in awkward shapes. Node `n7` makes `text`, which a later node reads."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from benchmarks.machines import Object, machine

_TEXT = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
CATALOG = {"nodes": {"step": {"inputs": {"text": "string"}, "outputs": {"text": "string"}}}}
_DEEPEST = 20


class Sample(NamedTuple):
    """The pattern `reference` ends inside a name that the workflow reads, and `typo` where a letter is a fault."""

    name: str
    file_name: str
    make: Callable[[int], Object]
    reference: str
    typo: str = ""
    is_broken: bool = False


def _names(size: int) -> list[str]:
    return [f"n{number}" for number in range(size)]


def _row(names: list[str], source: str = "from", target: str = "to") -> list[Object]:
    return [{source: first, target: second} for first, second in pairwise(names)]


def _step(name: str, source: str | None, field: str = "text") -> Object:
    fed = {"io_map": {"text": f"$.{source}.outputs.{field}"}} if source else {"params": {"text": "hello"}}
    return {"id": name, "type": "step", **fed}


def _flow(nodes: list[Object], edges: list[Object]) -> Object:
    return {"store": "namespaced", "nodes": nodes, "edges": edges}


def _flow_chain(size: int, field: str = "text") -> Object:
    names = _names(size)
    return _flow([_step(name, before, field) for before, name in pairwise(["", *names])], _row(names))


def _fan_out(size: int) -> Object:
    first, *arms, last = _names(size)
    join = {"id": last, "params": {arm: f"${{{arm}.text}}" for arm in arms}}
    edges = [edge for arm in arms for edge in _row([first, arm, last])]
    return _flow([_step(first, None), *(_step(arm, first) for arm in arms), join], edges)


def _branches(size: int) -> Object:
    nodes, edges = [_step("n0", None)], list[Object]()
    for number in range(0, size - 3, 3):
        gate, *arms, join = (f"n{number + step}" for step in range(4))
        nodes += [_step(name, gate) for name in (*arms, join)]
        edges += [{"from": gate, "to": arm, "action": action} for arm, action in zip(arms, "ab", strict=True)]
        edges += [{"from": arm, "to": join} for arm in arms]
    return _flow([{**node, "actions": ["a", "b"]} if int(node["id"][1:]) % 3 == 0 else node for node in nodes], edges)


def _overlapping(size: int, *, is_parallel: bool) -> Object:
    """Each node also leads to the third after it, so no two joins see the same nodes."""
    names, action = _names(size), {} if is_parallel else {"action": "skip"}
    skips = [{"from": source, "to": target, **action} for source, target in zip(names, names[3:], strict=False)]
    nodes = [
        {**_step(name, before and "n0"), "actions": ["default", "skip"]} for before, name in pairwise(["", *names])
    ]
    return _flow(nodes, [*_row(names), *skips])


def _nested(size: int) -> Object:
    """Towers of scatters, each as deep as the limit on nesting comfortably allows."""
    towers = []
    for base in range(0, size, _DEEPEST):
        node = _step(f"n{base + _DEEPEST - 1}", "seed")
        for number in reversed(range(base, base + _DEEPEST - 1)):
            scatter = {"input": "$.inputs.items", "itemVariable": f"item{number}", "steps": [node]}
            node = {
                "id": f"n{number}",
                "type": "scatter_gather",
                "scatter": scatter,
                "gather": {"operation": "collect"},
            }
        towers.append(node)
    nodes = [_step("seed", None), *towers, _step("last", "seed")]
    return {"inputs": {"items": "array"}, **_flow(nodes, _row([node["id"] for node in nodes]))}


def _unknown_nodes(size: int) -> Object:
    return _flow([_step(name, f"{name}_old") for name in _names(size)], _row(_names(size)))


def _collisions(size: int) -> Object:
    return {**_flow_chain(size), "store": "shared"}


def _akd(size: int) -> Object:
    first, *rest = _flow_chain(size)["nodes"]
    nodes = [{"id": "n0", "type": "step", "input": {"fields": [first["params"]]}}, *rest]
    edges = _row(["START", *_names(size), "END"], "from_node", "to_node")
    return {"workflow_type": "AKDResearchWorkflow", "version": "1.0.0", "nodes": nodes, "edges": edges}


def _pflow(size: int) -> Object:
    names = _names(size)
    nodes = [
        {"id": name, "type": "shell", "params": {"command": "cat", "stdin": before and f"${{{before}.stdout}}"}}
        for before, name in pairwise(["", *names])
    ]
    return {"ir_version": "0.1.0", "nodes": nodes, "edges": _row(names)}


def _pilot(size: int) -> Object:
    made = {"type": "ai_processing", "prompt": "Shorten it.", "output_schema": _TEXT}
    steps = [
        {
            "id": f"step{number}",
            "name": name,
            **made,
            "input": before and f"{{{{{before}.text}}}}",
            "output_variable": name,
        }
        for number, (before, name) in enumerate(pairwise(["", *_names(size)]), 1)
    ]
    return {"workflow_steps": steps}


def _wf(size: int) -> Object:
    names = _names(size)
    nodes = [
        {
            "id": name,
            "type": "node",
            "node": "step",
            "input": [{"target": "text", "path": f"state.{before}" if before else "input.text"}],
            "output": [{"source": "text", "target": f"state.{name}"}],
        }
        for before, name in pairwise(["", *names])
    ]
    return {
        "name": "chain",
        "input_schema": _TEXT,
        "state_schema": {"type": "object", "properties": {name: {"type": "string"} for name in names}},
        "output_schema": {"type": "object"},
        "node_defs": [{"name": "step", "input_schema": _TEXT, "output_schema": _TEXT, "outcomes": ["ok"]}],
        "start": "n0",
        "nodes": nodes,
        "edges": [{**edge, "outcome": "ok"} for edge in _row([*names, "__end__"])],
    }


def _dify(size: int) -> Object:
    names = _names(size)
    kinds: list[dict[str, Any]] = [
        {"type": "start", "variables": [{"variable": "text", "type": "text-input"}]},
        *(
            {"type": "llm", "prompt_template": [{"role": "user", "text": f"{{{{#{name}.text#}}}}"}]}
            for name in names[:-2]
        ),
        {"type": "answer", "answer": f"{{{{#{names[-2]}.text#}}}}"},
    ]
    nodes = [{"id": name, "data": {"title": name.upper(), **data}} for name, data in zip(names, kinds, strict=True)]
    graph = {"nodes": nodes, "edges": _row(names, "source", "target")}
    return {"app": {"mode": "advanced-chat"}, "kind": "app", "workflow": {"graph": graph}}


def plan(size: int) -> Object:
    return {
        "goal": "Pass a text along.",
        "nodes": [{"type": "step", "inputs": {"text": "hello"}}] + [{"type": "step"}] * (size - 1),
    }


_PATH = r"\$\.n"
SAMPLES = (
    Sample("flow", "chain.flow.yaml", _flow_chain, _PATH),
    Sample("akd", "chain.akd.json", _akd, _PATH),
    Sample("pflow", "chain.pflow.json", _pflow, r"\$\{n"),
    Sample("asl", "chain.asl.json", machine, r'\.\$": "\$\.results\.s', "TimeoutS"),
    Sample("pilot", "chain.pilot.json", _pilot, r"\{\{n"),
    Sample("wf", "chain.wf.json", _wf, r'"path": "state\.n'),
    Sample("dify", "chain.dify.yml", _dify, r"\{\{#n"),
    Sample("wide fan-out", "wide.flow.yaml", _fan_out, r"\$\{n"),
    Sample("deep nesting", "deep.flow.json", _nested, r"\$\.s"),
    Sample("many branches", "branches.flow.yaml", _branches, _PATH),
    Sample("overlapping branches", "skips.flow.yaml", lambda size: _overlapping(size, is_parallel=False), _PATH),
    Sample("overlapping joins", "joins.flow.yaml", lambda size: _overlapping(size, is_parallel=True), _PATH),
    Sample("a typo in each node", "typos.flow.yaml", lambda size: _flow_chain(size, "txet"), _PATH),
    Sample("an unknown node in each", "unknown.flow.yaml", _unknown_nodes, _PATH),
    Sample("a collision in each node", "collisions.flow.yaml", _collisions, _PATH),
    Sample("broken YAML", "broken.flow.yaml", _flow_chain, _PATH, is_broken=True),
    Sample("broken JSON", "broken.asl.json", machine, r'\.\$": "\$\.results\.s', is_broken=True),
)
