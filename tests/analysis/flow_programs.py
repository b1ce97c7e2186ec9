"""Random flow workflows, and a small interpreter that runs every route through one.

The interpreter shares nothing with wirelint. It follows the dialect's page: edges of one action run
side by side, a node waits for all that may still lead to it, and a scatter has a private store. A
value is visible to a node only if its writer is sure to have finished first.
"""

from collections import defaultdict
from itertools import count

KEYS = ["k0", "k1", "k2", "k3"]
MAX_ROUNDS = 2


class Program:
    def __init__(self, random):
        self.random = random
        self.numbers = count()
        self.nodes, self.edges = [], []
        # By the edge that closes each loop, the nodes inside it.
        self.loops = {}

    def node(self, owner=None, **extra):
        node = {"id": f"n{next(self.numbers)}", "inputs": [], "io_map": {}, **extra}
        if "scatter" not in node:
            node["outputs"] = ["own", *self.random.sample(KEYS, self.random.choice([0, 0, 1, 1, 2]))]
            node["output_mappings"] = {"own": f"own_{node['id']}"}
        (self.nodes if owner is None else owner).append(node)
        return node["id"]

    def link(self, sources, target):
        self.edges += [(source, action, target) for source, action in sources]

    def scatter(self, owner=None, depth=0):
        steps = []
        for _ in range(self.random.randint(1, 2)):
            self.scatter(steps, 1) if not depth and self.random.random() < 0.2 else self.node(steps)
        scatter = {"input": "$.inputs.things", "steps": steps}
        return self.node(owner, scatter=scatter, gather={"operation": "collect", "outputVariable": "own"})

    def block(self, sources, depth):
        """Adds a nested structure after the open ends `sources`, and returns its own open ends."""
        kind = self.random.choice(["node", "scatter", *["sequence", "choice", "parallel", "loop"] * 2 * (depth > 0)])
        if kind == "sequence":
            return self.block(self.block(sources, depth - 1), depth - 1)
        first = len(self.nodes)
        self.link(sources, head := self.scatter() if kind == "scatter" else self.node())
        if kind == "choice":
            ends = self.block([(head, "a")], depth - 1)
            return ends + (self.block([(head, "b")], depth - 1) if self.random.random() < 0.6 else [(head, "b")])
        if kind == "parallel":
            return self.block([(head, "default")], depth - 1) + self.block([(head, "default")], depth - 1)
        if kind == "loop":
            self.link(self.block([(head, "default")], depth - 1), gate := self.node())
            closing = gate, "again"
            if self.random.random() < 0.4:
                self.link([closing], mender := self.node())
                closing = mender, "default"
            self.link([closing], head)
            self.loops[(*closing, head)] = {node["id"] for node in self.nodes[first:]}
            return [(gate, "done")]
        return [(head, "default")]

    def every_node(self):
        pending = list(self.nodes)
        for node in pending:
            pending += node.get("scatter", {}).get("steps", [])
        return pending

    def add_reads(self):
        nodes = self.every_node()
        for node in (each for each in nodes if "scatter" not in each):
            for number in range(2):
                paths = [f"$.shared.{self.random.choice(KEYS)}", f"$.{self.random.choice(nodes)['id']}.outputs.own"]
                node["inputs"].append(f"in{number}")
                node["io_map"][f"in{number}"] = self.random.choice(paths)

    def document(self):
        edges = [{"from": source, "to": target, "action": action} for source, action, target in self.edges]
        return {"inputs": {"things": "array"}, "nodes": self.nodes, "edges": edges}


def nested_program(random):
    program = Program(random)
    program.link(program.block([("START", "default")], 3), last := program.node())
    program.link([(last, "default")], "END")
    program.add_reads()
    return program


def tangled_program(random):
    """Any acyclic graph, so that one join can mix choices and parallel arms."""
    program = Program(random)
    ids = [program.node() for _ in range(random.randint(5, 11))]
    for position, target in enumerate(ids):
        sources = ["START"] if position < 2 else ids[max(position - 4, 0) : position]
        for source in random.sample(sources, min(len(sources), random.choice([1, 1, 2, 2, 3]))):
            program.link([(source, "default" if source == "START" else random.choice(["a", "b"]))], target)
    program.link([(each, "default") for each in ids if all(edge[0] != each for edge in program.edges)], "END")
    program.add_reads()
    return program


class Interpreter:
    def __init__(self, program):
        self.program = program
        self.forward = [edge for edge in program.edges if edge not in program.loops]
        self.waits_for = {"START": set()}
        for node in program.nodes:  # They were made in an order that follows the edges.
            sources = [source for source, _, target in self.forward if target == node["id"]]
            self.waits_for[node["id"]] = set(sources).union(*(self.waits_for[source] for source in sources))
        # For each read: whether it was seen to work, to fail, or both.
        self.outcomes = defaultdict(set)
        # Each node and key that races with a node earlier in the file.
        self.races = set()
        self.steps_left = 20_000

    def run(self):
        """False if there are too many routes to try them all."""
        self.step(0, {("START", "default")}, {}, {}, {})
        return self.steps_left > 0

    def step(self, position, taken, written, carried, rounds, past=frozenset()):
        """`written` is what each node left this round; `carried`, what earlier rounds left for a loop's head.

        `past` holds what earlier rounds wrote, each with the head of its loop and the position that closed it.
        """
        self.steps_left -= 1
        if position == len(self.program.nodes) or self.steps_left <= 0:
            return
        node = self.program.nodes[position]
        name = node["id"]
        if not any((source, action) in taken for source, action, target in self.forward if target == name):
            self.step(position + 1, taken, written, carried, rounds, past)
            return
        before = self.waits_for[name]
        visible = set().union(
            *(written.get(each, ()) for each in before), *(carried.get(each, ()) for each in before | {name})
        )
        results = self.execute(node, visible)
        self.races |= {(name, path) for each in written.keys() - before for path in written[each] & results}
        self.races |= {
            (name, path) for head, end, path in past if end < position and head not in before and path in results
        }
        written = {**written, name: results}
        for action in {action for source, action, _ in self.program.edges if source == name}:
            closing = next((edge for edge in self.program.loops if edge[:2] == (name, action)), None)
            if closing is None:
                self.step(position + 1, taken | {(name, action)}, written, carried, rounds, past)
            elif rounds.get(closing, 1) < MAX_ROUNDS:
                body, head = self.program.loops[closing], closing[2]
                self.step(
                    next(index for index, each in enumerate(self.program.nodes) if each["id"] == head),
                    {edge for edge in taken if edge[0] not in body},
                    {each: values for each, values in written.items() if each not in body},
                    {
                        **{each: values for each, values in carried.items() if each not in body},
                        head: visible | written[name],
                    },
                    {**rounds, closing: rounds.get(closing, 1) + 1},
                    {(head, position, entry[2]) if entry[0] in body else entry for entry in past}
                    | {(head, position, path) for each in body for path in written.get(each, ())},
                )

    def execute(self, node, visible):
        for name, path in node["io_map"].items():
            self.outcomes[node["id"], name].add(path in visible)
        private = set(visible)
        for step in node.get("scatter", {}).get("steps", []):
            private |= self.execute(step, private)
        return {f"$.{node['id']}.outputs.own", *(f"$.shared.{key}" for key in node.get("outputs", ()) if key in KEYS)}
