"""A requested mapping goes where the engine reads it, or is refused."""

import json

import pytest

from dialects.wf_documents import TEXT, draft, reads, schema, trim
from pilot_steps import FIND, post, scatter, step
from support import as_text, report_of
from wirelint.fixes.mapping import map_node
from wirelint.syntax.changes import EditRefusedError

LOOP = step("step2", "loop", iterateOver="{{found.hits}}", loopSteps=[post("a", "step3")])
CHOICE = step("step2", "conditional", condition="found.total > 0", steps=[post("a", "step3")])


def mapped(workflow, node, inputs=(), outputs=()):
    return map_node(report_of(workflow), node, inputs, outputs).source.text


@pytest.mark.parametrize(
    "each",
    [
        scatter(post("a")),
        step("step2", "scatter_gather", config={"data": "{{found.hits}}", "actions": [post("a")]}),
        LOOP,
    ],
)
def test_the_input_of_a_pilot_scatter_or_loop_is_what_it_goes_through(each):
    text = as_text([FIND, each])
    assert mapped(text, "step2", [("input", "step1.hits")]) == text.replace("found.hits", "step1.hits")


@pytest.mark.parametrize(
    ("each", "node", "inputs", "outputs"),
    [
        (CHOICE, "step2", [("input", "found")], []),
        (CHOICE, "step2", [], [("data", "choice")]),
        (LOOP, "step3", [], [("data", "posted")]),
    ],
)
def test_a_pilot_mapping_that_the_engine_would_ignore_is_refused(each, node, inputs, outputs):
    for workflow in [FIND, each], {"id": "agent", "pilot_steps": [FIND, each]}:
        with pytest.raises(EditRefusedError, match=r"takes no `input`|ignores the `output_variable`"):
            mapped(workflow, node, inputs, outputs)


def test_the_first_binding_of_a_wf_output_drops_no_optional_one():
    workflow = draft({"s": trim(target="state.a")}, output_schema=schema("b", a=TEXT, b=TEXT))
    with pytest.raises(EditRefusedError, match="`b` would no longer be copied"):
        mapped(workflow, "__end__", [("a", "state.a")])
    assert json.loads(mapped(workflow, "__end__", [("b", "state.a")]))["output"] == reads(b="state.a")
