"""A chain of any length in each dialect. The tests use these too."""

from collections.abc import Iterable
from itertools import pairwise

from benchmarks.machines import Object

# Each node's name, and the name that it reads from; empty for the first.
Reads = list[tuple[str, str]]

CATALOG = {
    "nodes": {
        "llm": {"inputs": {"prompt": "string"}, "outputs": {"text": "string"}},
        "relay": {"inputs": {"text": "string"}, "outputs": {"text": "string"}},
    }
}
_TEXT = {"type": "string"}


def chain(dialect: str, length: int, last_source: str | None = None) -> Object:
    """Each node reads from the one before it, but the last from `last_source` if there is one."""
    names = names_of(length)
    return CHAINS[dialect](list(zip(names, ["", *names[:-2], last_source or names[-2]], strict=True)))


def names_of(length: int) -> list[str]:
    return [f"step{number}" for number in range(length)]


def row(names: Iterable[str], source: str = "from", target: str = "to") -> list[Object]:
    return [{source: first, target: second} for first, second in pairwise(names)]


def _flow(reads: Reads) -> Object:
    nodes: list[Object] = [
        {"id": name, "type": "llm", "params": {"prompt": f"${{{read}.text}}"}} for name, read in reads
    ]
    nodes[0]["params"] = {"prompt": "Begin"}
    return {"store": "namespaced", "nodes": nodes, "edges": row(["START", *dict(reads), "END"])}


def _pflow(reads: Reads) -> Object:
    nodes: list[Object] = [
        {"id": name, "type": "llm", "params": {"prompt": f"${{{read}.response}}"}} for name, read in reads
    ]
    nodes[0]["params"] = {"prompt": "Begin"}
    return {"ir_version": "0.1.0", "nodes": nodes, "edges": row(dict(reads))}


def _akd(reads: Reads) -> Object:
    nodes: list[Object] = [
        {"id": name, "type": "llm", "io_map": {"prompt": f"$.{read}.outputs.text"}} for name, read in reads
    ]
    nodes[0] = {"id": reads[0][0], "type": "llm", "input": {"fields": [{"prompt": "Begin"}]}}
    edges = row(["START", *dict(reads), "END"], "from_node", "to_node")
    return {"workflow_type": "AKDResearchWorkflow", "version": "1.0.0", "nodes": nodes, "edges": edges}


def _asl(reads: Reads) -> Object:
    first = reads[0][0]
    states: Object = {
        name: {"Type": "Pass", "InputPath": f"$.{read}", "ResultPath": f"$.{name}"} for name, read in reads
    }
    states[first] = {"Type": "Pass", "Parameters": {first: "Begin"}}
    for name, following in pairwise(states):
        states[name]["Next"] = following
    states[reads[-1][0]]["End"] = True
    return {"StartAt": first, "States": states}


def _pilot(reads: Reads) -> Object:
    steps = [
        {"id": name, "name": name, "type": "action", "plugin": "chat", "action": "post"}
        | {"params": {"channel": "all", "text": f"After {{{{{read}.data}}}}." if read else "Begin"}}
        for name, read in reads
    ]
    return {"workflow_steps": steps}


def _wf(reads: Reads) -> Object:
    takes = {"properties": {"text": _TEXT}}
    gives = takes | {"required": ["text"]}
    nodes = [
        {"id": name, "type": "node", "node": "echo", "output": [{"source": "text", "target": f"state.{name}"}]}
        | {"input": [{"target": "text", "path": f"state.{read}"}] if read else []}
        for name, read in reads
    ]
    return {
        "name": "long",
        "input_schema": {"type": "object"},
        "state_schema": {"properties": dict.fromkeys(dict(reads), _TEXT)},
        "output_schema": {"type": "object"},
        "node_defs": [{"name": "echo", "input_schema": takes, "output_schema": gives, "outcomes": ["ok"]}],
        "start": reads[0][0],
        "nodes": nodes,
        "edges": [edge | {"outcome": "ok"} for edge in row([*dict(reads), "__end__"])],
    }


def _dify(reads: Reads) -> Object:
    prompts = {name: [{"role": "user", "text": read and f"{{{{#{read}.text#}}}}"}] for name, read in reads}
    kinds: Object = {
        "start": {"type": "start", "variables": []},
        **{name: {"type": "llm", "prompt_template": prompt} for name, prompt in prompts.items()},
        "answer": {"type": "answer", "answer": "Done"},
    }
    nodes = [{"id": name, "data": {"title": name.upper(), **data}} for name, data in kinds.items()]
    graph = {"nodes": nodes, "edges": row(kinds, "source", "target")}
    return {"app": {"mode": "advanced-chat"}, "kind": "app", "workflow": {"graph": graph}}


CHAINS = {"flow": _flow, "pflow": _pflow, "akd": _akd, "asl": _asl, "pilot": _pilot, "wf": _wf, "dify": _dify}
