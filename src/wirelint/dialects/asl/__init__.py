"""asl: AWS Step Functions' Amazon States Language, alone or embedded in a deployment template."""

from typing import Any

from wirelint.dialects.asl.embedding import embedded_definitions, locate, unpack
from wirelint.dialects.common.signs import ending_in, names_our_schema
from wirelint.dialects.dialect import Clues, Context, Dialect, Signs
from wirelint.model.workflow import Workflow
from wirelint.syntax.document import UNQUOTED_PLACEHOLDER, At


def _recognises(root: Any, clues: Clues) -> bool:
    if not isinstance(root, dict):
        return False
    states = root.get("States")
    if ("StartAt" in root and "States" in root) or ".asl." in clues.file_name or names_our_schema(root, "asl"):
        return True
    if isinstance(states, dict):
        return any(
            isinstance(each, dict) and "Type" in each and {"Next", "End"} & each.keys() for each in states.values()
        )
    return bool(embedded_definitions(root))


def _lacks(root: Any) -> str:
    if isinstance(root, dict) and ("Resources" in root or "stepFunctions" in root):
        return "a state machine with a definition"
    return "`StartAt` and `States` at its root"


def _lower(at: At, context: Context) -> list[Workflow]:
    from wirelint.dialects.asl.lower import lower

    return [lower(at, context)]


_HALLMARKS = ("StartAt", "States", "QueryLanguage", "Resources", "stepFunctions")
_SIGNS = Signs(ending_in("States", "tateMachines?"), (("StartAt", "States"),))
DIALECT = Dialect("asl", _SIGNS, _recognises, _lower, _HALLMARKS, _lacks, locate, (UNQUOTED_PLACEHOLDER,), unpack)
