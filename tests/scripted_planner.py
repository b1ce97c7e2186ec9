"""A small catalog, and a scripted model that answers each kind of the planner's requests from its own script."""

import json

from scripted_model import ScriptedModel, schema_of

CATALOG = {
    "nodes": {
        "paper_search": {
            "description": "Finds papers.",
            "inputs": {
                "query": "string",
                "limit": {"type": "integer", "default": 10, "maximum": 50},
                "order": {"enum": ["newest", "cited"], "default": "newest"},
            },
            "outputs": {"papers": "array"},
        },
        "gap_finder": {"inputs": {"papers": "array"}, "outputs": {"questions": "string"}},
        "mail": {"inputs": {"body": "string", "headers": {"type": "object", "required": False}}, "outputs": {}},
    }
}


def planning(*types, **more):
    nodes = [each if isinstance(each, dict) else {"type": each, "reason": f"Needs {each}."} for each in types]
    return {"message": "Here it is.", "phase": "finalization", "plan": {"goal": "Gaps.", "nodes": nodes}} | more


def asking(text="Which years?", **more):
    question = {"text": text, "kind": "Multiple_Choice", "options": ["all", "since 2020"], "suggested_answer": "all"}
    return {"message": "One thing first.", "phase": "GOAL_CLARIFICATION", "question": question} | more


def kind_of(request):
    keys = schema_of(request)["properties"]
    return "turn" if "phase" in keys else "source" if "source" in keys else "names" if "name_1" in keys else "values"


def task_of(request):
    """The JSON that describes what is asked. A retry has more messages after it."""
    return json.loads(next(each["content"] for each in reversed(request["messages"]) if '"inputs"' in each["content"]))


class ScriptedPlanner(ScriptedModel):
    """Each script's last reply repeats. `values` are the replies for any node."""

    def __init__(self, *turns, values=({"query": "sea ice"},), source=(), names=()):
        super().__init__(self._reply)
        self._scripts = {"turn": list(turns), "values": list(values), "source": list(source), "names": list(names)}

    def asked(self, kind):
        return [request for request in self.requests if kind_of(request) == kind]

    def _reply(self, request):
        script = self._scripts[kind_of(request)]
        reply = script.pop(0) if len(script) > 1 else script[0]
        return reply(request) if callable(reply) else reply
