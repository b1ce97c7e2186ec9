"""Where a step keeps its name and its nested steps, in today's layout and in the older ones."""

from collections.abc import Iterator
from typing import NamedTuple

from wirelint.caching import remembered
from wirelint.dialects.common.outdated import outdated_id, outdated_scatter, renamed_keys
from wirelint.dialects.common.values import first_key, items_of
from wirelint.dialects.pilot.scope import Scope
from wirelint.model.findings import Fault, Repair
from wirelint.syntax.changes import Put, Remove
from wirelint.syntax.document import OPAQUE, At, Object
from wirelint.validation.schemas import load_schema
from wirelint.wording import did_you_mean, nearest, quote

PARALLEL_TYPES = ("parallel", "parallel_group")
# The spellings of each setting of a scatter under `config`, and what it may hold.
_SETTINGS: dict[tuple[str, ...], tuple[type, ...]] = {
    ("data", "input", "items"): (str, list),
    ("item_variable", "itemVariable", "item_name"): (str,),
    ("actions", "steps"): (list,),
    ("max_concurrency", "maxConcurrency"): (int, float, str),
    ("continueOnError",): (bool,),
    ("output_variable",): (str,),
    ("gather", "operation"): (),  # The rewrite would collect, whatever these say.
}


class Body(NamedTuple):
    """The list of steps at `owner[key]`, which may be absent."""

    owner: Object
    key: str

    def places(self) -> list[At]:
        return list(items_of(self.owner, self.key))


class Scatter(NamedTuple):
    """The places of its parts, whichever the layout."""

    input_at: At | None
    item_at: At | None
    body: Body

    @property
    def loses_its_item_name(self) -> bool:
        """In converting the older layout, the engine drops `itemVariable`, and calls the item `item`."""
        if not self.item_at or self.item_at.key != "itemVariable":
            return False
        return self.body.owner is not self.item_at.parent or (
            self.input_at is not None and self.input_at.key == "items"
        )

    @property
    def item_name(self) -> str:
        return str(self.item_at.value) if self.item_at else "item"


def name_at(owner: Object, *spellings: str) -> At | None:
    """The place of the first of these keys that holds a name."""
    keys = (key for key in spellings if isinstance(owner.get(key), str) and owner[key] not in ("", OPAQUE))
    return next((At(owner, key) for key in keys), None)


def branches_of(raw: Object) -> tuple[Body, Body]:
    return (
        Body(raw, first_key(raw, "steps", "then", "then_steps") or "steps"),
        Body(raw, first_key(raw, "else_steps", "else") or "else_steps"),
    )


def _is_under_config(raw: Object) -> bool:
    return "scatter" not in raw and "actions" in raw.get("config", {})


def variable_of(raw: Object) -> At | None:
    """The place of a step's `output_variable`."""
    is_older = raw.get("type") == "scatter_gather" and "output_variable" not in raw and _is_under_config(raw)
    return name_at(raw["config"] if is_older else raw, "output_variable")


def scatter_of(raw: Object) -> Scatter:
    if _is_under_config(raw):
        holder = raw["config"]
        input_key, item_at = (
            first_key(holder, "data", "input"),
            name_at(holder, "item_variable", "itemVariable", "item_name"),
        )
        body = Body(holder, "actions")
    else:
        holder = raw.get("scatter", {})
        input_key, item_at = first_key(holder, "input", "items"), name_at(holder, "itemVariable", "item_name")
        body = Body(holder if "steps" in holder or "steps" not in raw else raw, "steps")
    return Scatter(At(holder, input_key) if input_key else None, item_at, body)


def bodies_of(raw: Object) -> tuple[Body, ...]:
    """The nested lists that share the workflow's names. A sub-workflow has names of its own."""
    match raw.get("type"):
        case "conditional":
            return branches_of(raw)
        case "scatter_gather":
            return (scatter_of(raw).body,)
        case "loop":
            return (Body(raw, "loopSteps"),)
        case "parallel" | "parallel_group":
            return (Body(raw, "steps"),)
    return ()


def walk(body: Body) -> Iterator[Object]:
    """Each step of a list, and each step nested in those."""
    pending = [body]
    for each in pending:
        for at in each.places():
            yield at.value
            pending += bodies_of(at.value)


def check_layout(raw: Object, scope: Scope) -> None:
    if scope.document.is_torn(raw):
        return
    if "step_id" in raw and "id" not in raw:
        summary = "the engine ignores `step_id`, and names this step by its position"
        agrees = raw["step_id"] == f"step{scope.document.place_of(raw).key + 1}"
        scope.faults.append(outdated_id(At(raw, "step_id"), safe=agrees)._replace(summary=summary))
    elif (alias := name_at(raw, "step_id")) and name_at(raw, "id") and raw["id"] != alias.value:
        summary = f"the engine knows this step as {quote(raw['id'])}, and ignores its `step_id`"
        scope.report("ineffective", alias, summary, "make the two equal, or remove `step_id`")
    if "name" not in raw and (at := name_at(raw, "id", "step_id")):
        scope.report_once(Fault("schema-violation", at, "this step has no `name`", "add one", "hint"))
    _check_spelling(raw, "step", scope)
    if raw.get("type") == "scatter_gather":
        _check_scatter(raw, scope)


def _check_scatter(raw: Object, scope: Scope) -> None:
    scatter = raw.get("scatter", {})
    for key in ("scatter", "gather"):
        _check_spelling(raw.get(key, {}), key, scope)
    older = first_key(scatter, "items", "item_name")
    if _is_under_config(raw):
        fault = outdated_scatter(raw, keeps_output_variable=True)
        if stray := next(_stray_settings(raw), None):
            fault = fault._replace(advice=f"{fault.advice}, and decide what becomes of {quote(stray)}", repairs=[])
        scope.faults.append(fault._replace(summary="the engine refuses a scatter that is laid out under `config`"))
    elif older or scatter_of(raw).body.owner is raw:
        at = At(scatter, older, True) if older else At(raw, "steps", True)
        summary = "the engine converts this older scatter layout, and loses `itemVariable` in doing so"
        changes = renamed_keys(scatter, {"items": "input", "item_name": "itemVariable"})
        if scatter_of(raw).body.owner is raw:
            changes += [Put(raw, ("scatter", "steps"), raw["steps"]), Remove(At(raw, "steps"))]
        # The item keeps its name after this, which it did not before.
        repairs = [] if scope.document.doubts(raw) else [Repair("Rewrite the scatter", changes)]
        advice = "write `scatter: {input, itemVariable, steps}`"
        scope.faults.append(Fault("outdated-form", at, summary, advice, "warning", repairs=repairs))


def _stray_settings(raw: Object) -> Iterator[str]:
    """Those under `config` that the rewrite would lose, or turn into an error."""
    config = raw["config"]
    for spellings, types in _SETTINGS.items():
        given = [key for key in spellings if key in config]
        yield from (key for key in given if not isinstance(config[key], types) or config[key] != config[given[0]])
    if "output_variable" in raw and config.get("output_variable") not in (None, raw["output_variable"]):
        yield "output_variable"


def _check_spelling(owner: Object, definition: str, scope: Scope) -> None:
    """Compilers add keys of their own, so only a near miss of an absent key is reported."""
    for key in owner if not scope.document.is_torn(owner) else ():
        meant = _misspelt(key, definition)
        if meant and meant not in owner:
            summary, advice = f"the engine ignores the key {quote(key)}", did_you_mean(meant)
            scope.misspelt |= dict.fromkeys(_names_under(owner[key], meant), len(scope.faults))
            scope.report("schema-violation", At(owner, key, True), summary, advice, "warning")


def _names_under(value: object, meant: str) -> list[str]:
    """Those that the value would bind under the key that was meant."""
    if isinstance(value, list):
        places = (name_at(each, key) for each in value if isinstance(each, dict) for key in ("id", "output_variable"))
        return [at.value for at in places if at]
    return [value] if isinstance(value, str) and meant.lower().endswith("variable") else []


@remembered
def _misspelt(key: str, definition: str) -> str | None:
    known = load_schema("pilot")["$defs"][definition]["properties"]
    # Compilers write `outputs`, but it does nothing, and so is never what was meant.
    return (
        None
        if key in known or len(key) < 5
        else nearest(key, (each for each in known if each != "outputs"), strict=True)
    )
