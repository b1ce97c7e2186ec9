"""Random state machines, and a small interpreter that runs every route through one.

The interpreter shares nothing with wirelint: it follows the language's specification on real values.
A world is a document and the variables. The generator runs each state as it makes it, so that most
paths exist on some route.
"""

import json
import re
from collections import defaultdict
from itertools import count, islice, product

KEYS = ["a", "b", "c", "d"]
INPUT = {"a": {"b": 1, "c": [{"d": 2}]}, "b": "text", "flip": True}
FLIP = "$$.Execution.Input.flip"
LAMBDA = "arn:aws:states:::lambda:invoke"
MAX_WORLDS = 60
TYPE_TESTS = {"IsNull": type(None), "IsString": str, "IsNumeric": int}


class Path(str):
    """Known by its identity, so that each place in a machine has its own outcomes."""


class FailedError(Exception):
    pass


class Interpreter:
    def __init__(self):
        # For each path: whether it was seen to work, to fail, or both.
        self.outcomes = defaultdict(set)

    def run(self, graph, world):
        """Every output."""
        pending, seen, outputs = [(graph["StartAt"], world)], set(), []
        for name, each in pending:
            if name is None:
                outputs.append(each[0])
            elif (key := json.dumps([name, each])) not in seen and len(seen) < MAX_WORLDS * 4 and len(key) < 4000:
                seen.add(key)
                pending += self.step(graph["States"][name], each)
        return outputs

    def step(self, state, world):
        """Each next state, with its world."""
        raw, variables = world
        following = []
        try:
            data = self.pick(state, "InputPath", raw, variables)
            if state["Type"] == "Choice":
                targets = self.targets(state, data, variables)
                return [(target, (self.pick(state, "OutputPath", data, variables), variables)) for target in targets]
            results = self.results(state, data, variables)
        except FailedError:
            return []
        attempts = [(state, result) for result in results]
        attempts += [(catcher, {"Error": "E", "Cause": "C"}) for catcher in state.get("Catch", ())]
        for owner, result in attempts:
            try:
                assigned = variables | self.fill(owner.get("Assign", {}), result, variables)
                selected = (
                    self.fill(owner["ResultSelector"], result, variables) if "ResultSelector" in owner else result
                )
                combined = self.place(owner.get("ResultPath", Path("$")), raw, selected)
                following.append((owner.get("Next"), (self.pick(owner, "OutputPath", combined, variables), assigned)))
            except FailedError:
                continue
        return following

    def targets(self, state, data, variables):
        (rule,) = state["Choices"]
        (test,) = rule.keys() - {"Variable", "Next"}
        if test == "BooleanEquals":
            return [rule["Next"], state["Default"]]
        if test == "IsPresent":
            holds = self.find(rule["Variable"], data, variables, None)[0]
        else:
            holds = type(self.read(rule["Variable"], data, variables)) is TYPE_TESTS[test]
        return [rule["Next"] if holds == rule[test] else state["Default"]]

    def results(self, state, data, variables):
        if state["Type"] == "Map":
            items = self.read(state["ItemsPath"], data, variables, list)
            if "ItemSelector" in state:
                items = [self.fill(state["ItemSelector"], data, variables, item) for item in items]
            runs = [self.run(state["ItemProcessor"], (item, variables)) for item in items]
            return [list(each) for each in islice(product(*runs), 4)]
        data = self.fill(state["Parameters"], data, variables) if "Parameters" in state else data
        if state["Type"] == "Parallel":
            runs = [self.run(branch, (data, variables)) for branch in state["Branches"]]
            return [list(each) for each in islice(product(*runs), 4)]
        if state["Type"] == "Task":
            return [{"Payload": data["Payload"], "StatusCode": 200}]
        return [state.get("Result", data)]

    def pick(self, state, key, data, variables):
        return data if key not in state else {} if state[key] is None else self.read(state[key], data, variables)

    def fill(self, template, data, variables, item=None):
        if not isinstance(template, dict):
            return template
        return {
            key.removesuffix(".$"): self.read(value, data, variables, item=item)
            if key.endswith(".$")
            else self.fill(value, data, variables, item)
            for key, value in template.items()
        }

    def find(self, path, data, variables, item):
        value = {"Map": {"Item": {"Value": item}}} if path[:2] == "$$" else variables if path[1:2].isalpha() else data
        for name, index in re.findall(r"([A-Za-z]+)|(\d+)", path):
            if not (
                isinstance(value, dict) and name in value
                if name
                else isinstance(value, list) and int(index) < len(value)
            ):
                return False, None
            value = value[name or int(index)]
        return True, value

    def read(self, path, data, variables, kind=object, item=None):
        is_present, value = self.find(path, data, variables, item)
        self.note(path, is_present and isinstance(value, kind))
        return value

    def place(self, path, raw, result):
        def put(holder, names):
            if not names:
                return result
            if not isinstance(holder, dict):
                self.note(path, False)
            return {**holder, names[0]: put(holder.get(names[0], {}), names[1:])}

        if path is None:
            return raw
        combined = put(raw, path.split(".")[1:])
        self.note(path, True)
        return combined

    def note(self, path, works):
        self.outcomes[id(path)].add(works)
        if not works:
            raise FailedError


def paths_in(value, prefix="$", room=3):
    yield prefix, value
    if room and isinstance(value, dict):
        for key, member in value.items():
            yield from paths_in(member, f"{prefix}.{key}", room - 1)
    elif room and isinstance(value, list) and value:
        yield from paths_in(value[0], f"{prefix}[0]", room - 1)


class Generator:
    """`plain` machines have no variables, loops or presence tests, which moto does not run as AWS does.

    Nor do they run things side by side: moto leaves threads hanging when one of those fails.
    """

    def __init__(self, random, *, plain=False):
        self.random = random
        self.plain = plain
        self.numbers = count()
        self.scratch = Interpreter()

    def machine(self):
        machine = self.graph([(INPUT, {})], self.random.randint(3, 8), 0)
        if self.chance(0.7):  # Else the input stays unknown.
            machine["States"]["Seed"] = {"Type": "Pass", "Result": INPUT, "Next": machine["StartAt"]}
            machine["StartAt"] = "Seed"
        return machine

    def chance(self, probability):
        return self.random.random() < probability

    def graph(self, worlds, size, depth):
        names = [f"S{next(self.numbers)}" for _ in range(size)]
        states, arriving = {}, defaultdict(list, {names[0]: worlds})
        for position, name in enumerate(names):
            here = arriving[name][:MAX_WORLDS] or [({}, {})]
            later, earlier = names[position + 1 :], names[: position + 1]
            states[name] = state = self.state(here, later, [] if self.plain else earlier, depth)
            for world in arriving[name][:MAX_WORLDS]:
                for target, result in self.scratch.step(state, world):
                    arriving[target].append(result)
        return {"StartAt": names[0], "States": states}

    def path(self, values, variables=(), kind=object):
        options = [path for path, value in paths_in(self.random.choice(values)) if isinstance(value, kind)]
        options += [f"${name}" for name in variables if kind is object]
        path = self.random.choice(options or ["$.c"])
        return Path(f"{path}.{self.random.choice(KEYS)}" if self.chance(0.06) else path)

    def template(self, values, variables):
        template = {}
        for key in self.random.sample(KEYS, self.random.randint(1, 3)):
            if self.chance(0.6):
                template[f"{key}.$"] = self.path(values, variables)
            else:
                template[key] = self.random.choice([1, "text", [{"a": 1}, {"b": 2}], {"c": {"d": 1}}])
        return template

    def result_path(self, owner):
        if self.chance(0.7):
            names = self.random.sample(KEYS, self.random.choice([1, 1, 1, 1, 2]))
            owner["ResultPath"] = None if self.chance(0.1) else Path(".".join(["$", *names]))

    def state(self, worlds, later, earlier, depth):
        values, variables = [data for data, _ in worlds], sorted({name for _, each in worlds for name in each})
        kinds = [
            "Pass",
            "Pass",
            "Task",
            *["Choice"] * 2 * bool(later),
            *["Parallel", "Map"] * (depth < 2 and self.chance(0.5)),
        ]
        state = {"Type": self.random.choice(kinds)}
        if self.chance(0.15):
            state["InputPath"] = self.path(values, kind=dict)
            found = (self.scratch.find(state["InputPath"], each, {}, None) for each in values)
            values = [value for is_present, value in found if is_present] or [{}]
        if state["Type"] == "Choice":
            rule = {"Variable": FLIP, "BooleanEquals": True}
            if not self.plain and self.chance(0.5):
                rule = {"Variable": str(self.path(values)), "IsPresent": self.chance(0.5)}
            elif not self.plain and self.chance(0.4):
                rule = {"Variable": self.path(values), self.random.choice([*TYPE_TESTS]): self.chance(0.5)}
            target = self.random.choice(earlier if earlier and self.chance(0.25) else later)
            return state | {"Choices": [rule | {"Next": target}], "Default": later[0]}
        state |= {"Next": later[0]} if later else {"End": True}
        self.work(state, values, variables, worlds[0][1], depth)
        results = [each for data, known in worlds[:3] for each in self.attempt(state, data, known)] or [{}]
        if not self.plain and self.chance(0.25):
            state["Assign"] = {f"{self.random.choice('xy')}{'z' * depth}.$": self.path(results, variables)}
        if state["Type"] != "Pass" and self.chance(0.3):
            state["ResultSelector"] = self.template(results, variables)
        self.result_path(state)
        if self.chance(0.15):
            outputs = [data for _, (data, _) in self.scratch.step(state, worlds[0])]
            state["OutputPath"] = self.path(outputs or [{}], kind=dict)
        if state["Type"] == "Task" and later and self.chance(0.4):
            state["Catch"] = [{"ErrorEquals": ["Declined"], "Next": self.random.choice(later)}]
            self.result_path(state["Catch"][0])
        return state

    def attempt(self, state, data, variables):
        try:
            return self.scratch.results(state, self.scratch.pick(state, "InputPath", data, variables), variables)
        except FailedError:
            return []

    def work(self, state, values, variables, known, depth):
        if state["Type"] == "Task":
            state |= {
                "Resource": LAMBDA,
                "Parameters": {"FunctionName": "echo", "Payload": self.template(values, variables)},
            }
        elif state["Type"] == "Pass":
            if self.chance(0.6):
                state["Parameters"] = self.template(values, variables)
            elif self.chance(0.6):
                state["Result"] = self.random.choice([{"a": 1}, {"b": {"c": [{"a": 1}]}}, 7])
        elif state["Type"] == "Parallel":
            worlds = [(each, known) for each in values]
            state["Branches"] = [
                self.graph(worlds, self.random.randint(1, 3), depth + 1) for _ in range(1 if self.plain else 2)
            ]
        else:
            state["MaxConcurrency"] = 1
            state["ItemsPath"] = self.path(values, kind=list)
            items = self.scratch.find(state["ItemsPath"], values[0], {}, None)[1]
            items = items if isinstance(items, list) and items else [{}]
            if self.chance(0.5):
                state["ItemSelector"] = {"a.$": Path("$$.Map.Item.Value"), "b.$": Path("$")}
                items = [{"a": each, "b": values[0]} for each in items]
            state["ItemProcessor"] = self.graph([(each, known) for each in items], self.random.randint(1, 3), depth + 1)


def places(machine):
    """The text of the machine, and by line the path that stands there with the state that must read it to complete."""

    def walk(value, state):
        if isinstance(value, str) and value.startswith("$"):
            yield value, state
        elif isinstance(value, dict | list):
            for key, member in value.items() if isinstance(value, dict) else enumerate(value):
                yield from walk(member, key if re.fullmatch(r"S\d+", str(key)) else None if key == "Catch" else state)

    text = json.dumps(machine, indent=1)
    lines = [number for number, line in enumerate(text.split("\n"), 1) if ': "$' in line]
    return text, dict(zip(lines, walk(machine, None), strict=True))
