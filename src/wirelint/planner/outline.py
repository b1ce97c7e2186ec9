"""The ids of a plan's nodes, and the order in which they run."""

import heapq
from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from wirelint.analysis.names import free_name
from wirelint.dialects.skeleton import Sketch
from wirelint.model.workflow import DEFAULT
from wirelint.planner.plan import Objection, Plan, PlanError
from wirelint.planner.target import Target
from wirelint.wording import quote, quote_all, suggest


class Outline:
    """Raises `PlanError`. `ids` are in the order of the plan, and `sketches` in that of the run.

    A set of nodes is an integer, with the bit of each one's rank in the run.
    """

    def __init__(self, plan: Plan, target: Target) -> None:
        self.plan = plan
        self._target = target
        self._objections: list[Objection] = []
        self.ids = self._name_nodes()
        self.index_of = {name: index for index, name in enumerate(self.ids)}
        awaited = [list(self._awaited(index)) for index in range(len(plan.nodes))]
        outcomes = [self._outcomes(index) for index in range(len(plan.nodes))]
        order = self._in_order(awaited)
        if self._objections:
            raise PlanError(plan, self._objections)
        self.rank_of = {self.ids[index]: rank for rank, index in enumerate(order)}
        self.ancestors_of: dict[str, int] = {}
        sketches: dict[str, Sketch] = {}
        for index in order:
            name, node = self.ids[index], plan.nodes[index]
            after = [sketches[each] for each in self._link(name, [self.ids[each] for each in awaited[index]])]
            sketches[name] = Sketch(name, node.type, node.inputs, node.reason, after, *outcomes[index])
        self.sketches = list(sketches.values())

    def _object(self, rule: str, index: int, keys: tuple[str | int, ...], summary: str, advice: str) -> None:
        self._objections.append(Objection(rule, ("nodes", index, *keys), summary, advice))

    def _name_nodes(self) -> list[str]:
        notation, nodes = self._target.notation, self.plan.nodes
        taken = {node.id for node in nodes if node.id}
        counts: Counter[str] = Counter()
        ids: list[str] = []
        given: set[str] = set()
        for index, node in enumerate(nodes):
            counts[node.type] += 1
            name = node.id or ""
            if node.id is None:
                while (name := f"{node.type}_{counts[node.type]}") in taken:
                    counts[node.type] += 1
                name = name if notation.bare_name.fullmatch(name) else free_name(name, taken)
                taken.add(name)
            elif name in given:
                self._object("duplicate-node", index, ("id",), f"two nodes have the id {quote(name)}", "rename one")
            elif notation.objection(name) or not notation.bare_name.fullmatch(name):
                summary = f"{quote(name)} cannot be an id in {self._target.dialect}"
                advice = "choose another" if name in notation.reserved_names else "use letters, digits and `_`"
                self._object("schema-violation", index, ("id",), summary, advice)
            given.add(name)
            ids.append(name)
        return ids

    def _awaited(self, index: int) -> Iterator[int]:
        """A type stands for the one node that has it."""
        nodes = self.plan.nodes
        if (names := nodes[index].depends_on) is None:
            yield from [index - 1] if index else []
        for position, name in enumerate(names or ()):
            if name in self.index_of:
                yield self.index_of[name]
                continue
            alike = [other for other, node in enumerate(nodes) if node.type == name and other != index]
            if len(alike) == 1:
                yield alike[0]
            else:
                summary = f"{quote(self.ids[index])} depends on {quote(name)}, which is not the id of a node"
                advice = suggest(name, [self.ids[other] for other in alike] or self.ids)
                self._object("unknown-node", index, ("depends_on", position), summary, advice)

    def _outcomes(self, index: int) -> tuple[str, list[str]]:
        """The one on which the run goes on, and the others."""
        node, types = self.plan.nodes[index], self._target.types
        if node.type not in types:
            otherwise = "describe it in wirelint.catalog.yaml or in a file given with --catalog"
            summary = f"no catalog has the node type {quote(node.type)}"
            self._object("unknown-type", index, ("type",), summary, suggest(node.type, types, otherwise))
            return DEFAULT, []
        actions = types[node.type].actions or (node.action or DEFAULT,)
        outcome = node.action or (DEFAULT if DEFAULT in actions else actions[0])
        if outcome not in actions:
            summary = f"{quote(self.ids[index])} never ends with {quote(outcome)}"
            self._object("invalid-route", index, ("action",), summary, suggest(outcome, actions))
        return outcome, [each for each in actions if each != outcome]

    def _in_order(self, awaited: list[list[int]]) -> list[int]:
        """As near to the plan's own order as the dependencies allow."""
        sorter = TopologicalSorter(dict(enumerate(awaited)))
        try:
            sorter.prepare()
        except CycleError as error:
            loop = sorted(set(error.args[1]))
            names = quote_all([self.ids[index] for index in loop])
            summary = f"{names} {'waits for itself' if len(loop) == 1 else 'wait for each other'}"
            self._object("cycle", loop[0], ("depends_on",), summary, "remove one of the dependencies")
            return []
        order: list[int] = []
        ready: list[int] = []
        while sorter.is_active():
            for index in sorter.get_ready():
                heapq.heappush(ready, index)
            order.append(heapq.heappop(ready))
            sorter.done(order[-1])
        return order

    def _link(self, name: str, awaited: list[str]) -> list[str]:
        """Less those that another of them waits for: that edge would lead around a node that can stop the run."""
        indirect = direct = 0
        for each in awaited:
            indirect |= self.ancestors_of[each]
            direct |= 1 << self.rank_of[each]
        self.ancestors_of[name] = direct | indirect
        return [each for each in dict.fromkeys(awaited) if not indirect >> self.rank_of[each] & 1]
