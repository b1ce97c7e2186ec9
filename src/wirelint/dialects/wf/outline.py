"""The steps of a draft or a plan, and the routes between them, in one form."""

import json
from itertools import count
from typing import NamedTuple

from wirelint.dialects.common.graphs import GraphBuilder
from wirelint.dialects.common.values import first_key, items_of
from wirelint.dialects.wf.keys import check_keys
from wirelint.model.findings import Fault
from wirelint.model.workflow import DEFAULT, Node
from wirelint.syntax.document import At, Document, Object
from wirelint.wording import quote

END = "__end__"
_DECISIONS = ("when", "choose", "match")
_NESTED_KINDS = (*_DECISIONS, "foreach", "interrupt", "subgraph", "join", "end")


class Step:
    """`kind` is as a draft names it, or `condition`; empty if it is unknown. `fields` holds that kind's keys."""

    def __init__(self, node: Node, kind: str, fields: Object) -> None:
        self.node = node
        self.kind = kind
        self.fields = fields
        self.condition: Object | None = fields.get("check") if kind == "condition" else None
        self.routes: list[Route] = [Route(DEFAULT, None, None, None)] if kind == "end" else []


class Route(NamedTuple):
    """Without a `target` it leads to the end. `at` is None where the file does not spell it out."""

    outcome: str
    target: Step | None
    at: At | None
    outcome_at: At | None


class Outline:
    def __init__(self, root: Object, builder: GraphBuilder, document: Document, faults: list[Fault]) -> None:
        self._builder = builder
        self._document = document
        self._faults = faults
        self.is_draft = "steps" in root
        self._steps: dict[Node, Step] = {}
        # The conditions that decisions compile to, under the names that the compiler gives them.
        self._generated: dict[str, Step] = {}
        # Routes that are read, and whose destinations are still to be found.
        self._pending: list[tuple[Step | None, str, At, At]] = []
        # The places that lead to `__end__`, by saying so or by default.
        self.endings: list[At] = []
        key = "steps" if self.is_draft else "nodes"
        if key not in root or document.is_torn(root[key]):
            builder.lose_a_name()
        if self.is_draft:
            self._read_draft(root)
        else:
            self._read_plan(root)
        self.start_at = At(root, "start")
        self.start = self._find(self.start_at) if "start" in root else None
        # Only from here on, since `__end__` can be a destination and nothing else.
        builder.name_terminals(None, END)
        for route in self._pending:
            self._resolve(*route)
        has_unknown_kind = not all(step.kind for step in self.steps)
        self.is_doubtful = builder.lost_a_name or has_unknown_kind or document.doubts(root, key)
        if self.is_doubtful or not self.start or document.doubts(root, "routes" if self.is_draft else "edges"):
            builder.graph.is_complete = False

    @property
    def steps(self) -> list[Step]:
        return list(self._steps.values())

    def _read_plan(self, root: Object) -> None:
        for at in items_of(root, "nodes"):
            raw = at.value
            kind = raw.get("type", "")
            if kind:
                check_keys(raw, f"{kind}Node", self._document, self._faults)
            if "id" in raw:
                self._add(Node(raw["id"], At(raw, "id")), "use" if kind == "node" else kind, raw)
            else:
                self._builder.lose_a_name()
        for at in items_of(root, "edges"):
            raw = at.value
            check_keys(raw, "edge", self._document, self._faults)
            if not self._document.is_torn(raw):
                self._route(self._find(At(raw, "from")), raw["outcome"], At(raw, "to"), At(raw, "outcome"))

    def _read_draft(self, root: Object) -> None:
        chains = []
        for name, raw in root["steps"].items():
            node = Node(name, At(root["steps"], name, True))
            self._check_name(node)
            kinds = [kind for kind in ("use", *_NESTED_KINDS) if kind in raw]
            kind = kinds[0] if len(kinds) == 1 else ""
            step = self._add(node, kind, raw[kind] if kind in _NESTED_KINDS else raw)
            if kind in _DECISIONS and not self._document.doubts(raw):
                chains.append(self._chain(step))
        for chain in chains:
            self._route_decision(chain)
        routes = root.get("routes") or {}
        for name, outcomes in routes.items():
            source = self._find(At(routes, name, True))
            for outcome in outcomes:
                outcome_at = At(outcomes, outcome, True)
                if source and source.kind in _DECISIONS:
                    summary = f"{source.node.label} is a {quote(source.kind)}, which names its own destinations"
                    self._faults.append(Fault("invalid-route", outcome_at, summary, "remove this route"))
                else:
                    self._route(source, outcome, At(outcomes, outcome), outcome_at)

    def _add(self, node: Node, kind: str, fields: Object) -> Step:
        self._builder.add(node)
        self._steps[node] = Step(node, kind, fields)
        return self._steps[node]

    def _check_name(self, node: Node) -> None:
        if owner := self._generated.pop(node.id, None):
            summary = f"{node.label} is also the name that a test of {owner.node.label} gets when the draft is compiled"
            related = ((owner.node.at, "this decision"),)
            self._faults.append(Fault("duplicate-node", node.at, summary, "rename one of the two", None, related))

    def _chain(self, decision: Step) -> list[Step]:
        """A step for each clause, since a clause is tested only if those before it fail."""
        node, fields, chain = decision.node, decision.fields, [decision]
        tests = len(_cases(fields)) if decision.kind == "match" else len(_clauses(decision))
        numbered = (f"{node.id}_{number}" for number in count(2))
        free = (name for name in numbered if name not in self._builder.by_id and name not in self._generated)
        for _ in range(tests - 1):
            if decision.kind == "choose":
                link = Node(node.id, node.at)
                link.is_implied = True
                self._builder.graph.nodes.append(link)
                self._steps[link] = Step(link, decision.kind, fields)
                chain.append(self._steps[link])
            self._generated[next(free)] = chain[-1]
        return chain

    def _route_decision(self, chain: list[Step]) -> None:
        first, last = chain[0], chain[-1]
        if first.kind == "match":
            self._route_cases(first)
        else:
            for position, clause in enumerate(_clauses(first)):
                step = chain[position]
                step.condition = clause[first_key(clause, "if", "if_") or "if"]
                self._route(step, "true", At(clause, "then"), At(clause, "then"))
                if step is not last:
                    step.routes.append(Route("false", chain[position + 1], None, None))
        key = "otherwise" if first.kind == "when" else "default"
        outcome = key if first.kind == "match" else "false"
        if first.fields.get(key) is None:
            last.routes.append(Route(outcome, None, None, None))
            self.endings.append(first.node.at)
        else:
            self._route(last, outcome, At(first.fields, key), At(first.fields, key))

    def _route_cases(self, step: Step) -> None:
        for value, cases in _cases(step.fields).items():
            winner = At(cases[-1], "equals")
            for position, case in enumerate(cases, 1):
                # A case that is hidden keeps an edge, lest its destination be reported as well.
                self._route(step, value if case is cases[-1] else f"{value} ({position})", At(case, "then"), winner)
            for case in cases[:-1]:
                summary = f"this case is ignored, because a later one also has {quote(value)}"
                related = ((winner, "this one wins"),)
                self._faults.append(Fault("ineffective", At(case, "equals"), summary, "remove one", None, related))

    def _route(self, source: Step | None, outcome: str, at: At, outcome_at: At) -> None:
        self._pending.append((source, outcome, at, outcome_at))

    def _resolve(self, source: Step | None, outcome: str, at: At, outcome_at: At) -> None:
        target = self._generated.get(at.value) or self._find(at)
        if at.value == END:
            self.endings.append(at)
        if source and (target or at.value == END):
            source.routes.append(Route(outcome, target, at, outcome_at))

    def _find(self, at: At) -> Step | None:
        node = self._builder.find(at)
        return self._steps.get(node) if node else None


def _clauses(decision: Step) -> list[Object]:
    return [decision.fields] if decision.kind == "when" else decision.fields["clauses"]


def _cases(match: Object) -> dict[str, list[Object]]:
    """By the JSON of what they equal."""
    cases: dict[str, list[Object]] = {}
    for case in match["cases"]:
        cases.setdefault(json.dumps(case["equals"], ensure_ascii=False), []).append(case)
    return cases
