"""wf: findings against every run of generated drafts, and cost against size."""

import json
from random import Random

import pytest

from dialects.wf_documents import END, TEXT, draft, each, exists, trim
from support import findings

FIELDS = "a", "b", "c"


def generate(random):
    """Each body routes only among its own steps, in any direction."""
    steps, routes = {}, {}

    def region(prefix, size):
        names = [f"{prefix}{number}" for number in range(size)]
        for name, following in zip(names, [*names[1:], END], strict=True):
            anywhere, kind = random.choice([*names, END]), random.random()
            path, target = (f"state.{random.choice(FIELDS)}" for _ in range(2))
            if kind < 0.2:
                steps[name] = {"when": {"if": exists(path), "then": following, "otherwise": anywhere}}
            elif kind < 0.4 and len(prefix) < 5:
                steps[name] = each(**random.choice([{}, {"mode": "concurrent", "concurrent": {}}]))
                routes[name] = {"loop": region(f"{name}_", random.randint(1, 3)), "done": following}
            else:
                steps[name] = trim(random.choice([path, "input.topic"]), random.choice([target, target, None]))
                routes[name] = {"ok": following, "other": random.choice([following, anywhere])}
        return names[0]

    start = region("s", random.randint(2, 5))
    return draft(steps, routes, start=start, state={"c": TEXT})


def explore(workflow):
    """For each step that reads the state, whether it finds its field, over all runs. A failed read goes on."""
    found = {}

    def finish(start, written):
        seen, pending, ends = set(), [(start, written)], set()
        while pending:
            name, written = position = pending.pop()
            if name == END:
                ends.add(written)
            elif position not in seen:
                seen.add(position)
                pending += advance(name, workflow["steps"][name], workflow["routes"].get(name), written)
        return ends

    def advance(name, step, routes, written):
        if test := step.get("when"):
            return [(test["then" if test["if"]["path"] in written else "otherwise"], written)]
        if loop := step.get("foreach"):
            states = [written]
            for state in states:
                ends = finish(routes["loop"], written if "mode" in loop else state)
                states += {state | end for end in ends}.difference(states)
            return [(routes["done"], state) for state in states]
        if (path := step["input"][0]["path"]).startswith("state."):
            found.setdefault(name, set()).add(path in written)
        written |= {binding["target"] for binding in step["output"]}
        return [(target, written) for target in routes.values()]

    finish(workflow["start"], frozenset())
    return found


def test_an_error_fails_in_every_run_and_silence_in_none():
    verdicts = set()
    for seed in range(400):
        workflow = generate(Random(seed))
        # One step to a line, so that a line names its step.
        lines = [f"{json.dumps(name)}: {json.dumps(step)}" for name, step in workflow["steps"].items()]
        text = json.dumps({**workflow, "steps": "HERE"}).replace('"HERE"', "{\n" + ",\n".join(lines) + "\n}")
        reported = findings(text, select=["unresolved-reference", "maybe-missing"])
        severities = {list(workflow["steps"])[each.start.line - 2]: each.severity for each in reported}
        # A guard is taken to vouch for the fields that arrive by the same routes, which can hide a warning.
        has_guard = any("when" in step for step in workflow["steps"].values())
        for name, results in explore(workflow).items():
            verdicts.add(verdict := severities.get(name))
            assert verdict != "error" or results == {False}, (seed, name)
            assert verdict or has_guard or results == {True}, (seed, name)
    assert verdicts == {"error", "warning", None}


def large(layout, size):
    names = [f"s{number}" for number in range(size)]
    steps, routes = {}, {}
    for number, name in enumerate(names):
        following, after_next = [*names[number + 1 : number + 3], END, END][:2]
        steps[name] = trim(f"state.v{number}", f"state.v{number + 1}")
        routes[name] = {"ok": following, "error": names[max(number - 1, 0)] if layout == "ladder" else END}
        if layout == "nest":
            steps[name], routes[name] = each(), {"loop": following, "done": END}
        elif layout == "loops" and number % 2:
            steps[name], routes[name] = trim("context.word", f"state.v{number}"), {"ok": END}
        elif layout == "loops":
            steps[name], routes[name] = each(), {"loop": following, "done": after_next}
    return draft(steps, routes, state={f"v{number}": TEXT for number in range(size + 1)} | {"v0": {"default": ""}})


@pytest.mark.parametrize("layout", ["chain", "loops", "nest", "ladder"])
def test_a_long_workflow_is_followed_to_its_end(layout):
    assert findings(large(layout, 1000), ignore=["unused-value"]) == []


def test_a_loop_too_costly_to_follow_calls_nothing_unread():
    assert findings(large("ladder", 500), select=["unused-value", "output-collision"]) == []
