"""The parts of a wf run's store."""

from wirelint.model.paths import Sharing, Space
from wirelint.model.shapes import ANY, INTEGER

INPUT = Space("input", ensure="list it in `required`, or test it with `exists` in an earlier step")
STATE = Space(
    "value yet in the state field",
    Sharing.REUSED,
    "have an earlier step write it or give it a default",
    ensure="give it a default in `state_schema`, or test it with `exists` in an earlier step",
)
CONTEXT = Space("context key")
# What the running step has returned.
RESULT = Space("output", ensure="bind an output that the step's schema requires, or the whole result with `.`")
# The current item of each loop, by the loop's id. Steps see it only through the context.
ITEMS = Space("loop")

CONDITION_CONTEXT = {"prior_outcome": ANY}
STEP_CONTEXT = CONDITION_CONTEXT | dict.fromkeys(
    ("activated_incoming_edge", "scope_id", "lineage_id", "parent_lineage_id"), ANY
)
BODY_CONTEXT = STEP_CONTEXT | {"loop_index": INTEGER}
