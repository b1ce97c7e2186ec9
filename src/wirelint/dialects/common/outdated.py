"""Older layouts that models still write, each with its rewrite."""

from wirelint.model.findings import Fault, Repair
from wirelint.syntax.changes import Change, Put, Remove, Replace
from wirelint.syntax.document import At, Object

_SCATTER_KEYS = {
    "data": "input",
    "item_variable": "itemVariable",
    "actions": "steps",
    "max_concurrency": "maxConcurrency",
}


def renamed_keys(owner: Object, new_names: dict[str, str]) -> list[Change]:
    return [Replace(At(owner, old, True), new) for old, new in new_names.items() if old in owner and new not in owner]


def outdated_id(at: At, *, safe: bool = True) -> Fault:
    repair = Repair("Rename `step_id` to `id`", [Replace(at.on_key(), "id")], safe)
    return Fault(
        "outdated-form", at.on_key(), "a node's name goes in `id`", "rename `step_id` to `id`", repairs=[repair]
    )


def outdated_scatter(raw: Object, *, keeps_output_variable: bool = False) -> Fault:
    config, gather = raw["config"], raw.get("gather") or {}
    changes: list[Change] = [Replace(At(raw, "config", True), "scatter")]
    changes += renamed_keys(config, _SCATTER_KEYS)
    if "operation" not in gather:
        changes.append(Put(raw, ("gather", "operation"), "collect"))
    owners = [owner for owner in (raw, config) if "output_variable" in owner]
    if owners and "outputVariable" not in gather:
        changes.append(Put(raw, ("gather", "outputVariable"), owners[0]["output_variable"]))
    if keeps_output_variable and owners and owners[0] is config:
        changes.append(Put(raw, ("output_variable",), config["output_variable"]))
    moved = [owner for owner in owners if owner is config or not keeps_output_variable]
    changes += [Remove(At(owner, "output_variable")) for owner in moved]
    advice = "write `scatter: {input, itemVariable, steps}` and `gather: {operation: collect}`"
    repairs = [Repair("Rewrite as `scatter` and `gather`", changes, safe=True)]
    return Fault(
        "outdated-form", At(raw, "config", True), "a scatter is not laid out under `config`", advice, repairs=repairs
    )
