"""What a scatter gathers: the part that each item contributes, and what is made of all the parts."""

from collections.abc import Callable
from functools import partial

from wirelint.dialects.pilot import templates
from wirelint.dialects.pilot.ai import ai_kind
from wirelint.dialects.pilot.declared import declared_shape, merged
from wirelint.dialects.pilot.layout import name_at, variable_of
from wirelint.dialects.pilot.ordering import Step
from wirelint.dialects.pilot.scope import STEPS, Scope
from wirelint.dialects.pilot.transform_shapes import innermost
from wirelint.model.expressions import WANTED, Apply, Expression, Known, lookup
from wirelint.model.findings import Fault, Repair
from wirelint.model.shapes import ANY, OBJECT, Kind, Shape, array_of, of_kinds, record_of
from wirelint.model.unions import union
from wirelint.model.workflow import LentName
from wirelint.syntax.changes import Put
from wirelint.syntax.document import At, Object
from wirelint.wording import quote


def contribution(gather: Object, item: Expression, steps: list[Step], scope: Scope) -> Expression:
    """To be read at the end of the body."""
    if not steps:
        return Known(ANY, item.at)
    results = [lookup(STEPS, (node.id, "data"), node.at) for node, _ in steps]
    has_choice = any(raw.get("type") == "conditional" for _, raw in steps)
    by_default = Apply([item, *results], _combination(gather, steps, scope, has_choice), item.at)
    if not (at := name_at(gather, "from")):
        return by_default
    chosen = templates.braces_optional(at, scope, WANTED)
    # An item for which a branch left the variable unset contributes the default.
    return Apply([chosen, by_default], lambda *shapes: union(shapes), at) if has_choice else chosen


def _combination(gather: Object, steps: list[Step], scope: Scope, has_choice: bool) -> Callable[..., Shape]:
    """From the shapes of the item and of each step's data."""
    last = steps[-1]
    variable = variable_of(last.raw)
    last_id = LentName.of(last.node.id, last.node.at)
    array_name = LentName.of(variable.value, variable) if variable else last_id
    match gather.get("shape"):
        case "item_only":
            return lambda item, *results: item
        case "merge_as_named_array":
            name = name_at(gather, "shapeField")
            return lambda item, *results: merged(item, record_of({name.value: results[-1]}) if name else OBJECT)
        case "step_only" if last.raw.get("type") != "conditional":
            return lambda item, *results: results[-1]
        case "step_only":
            return lambda item, *results: ANY
        case "merge_with_item":
            stands_alone = False
        case _:
            declared = declared_shape(last.raw, scope.document)
            stands_alone = len(declared.fields.as_dict()) > 1 or "extract" in ai_kind(last.raw)
    return partial(_by_default, last_id, array_name, stands_alone, has_choice)


def _by_default(
    last_id: str, array_name: str, stands_alone: bool, has_choice: bool, item: Shape, *results: Shape
) -> Shape:
    last = results[-1]
    if stands_alone and last.kinds & Kind.OBJECT:
        return last if last.kinds == Kind.OBJECT else ANY
    if item.kinds & Kind.OBJECT and (len(results) > 1 or last.kinds == Kind.OBJECT):
        # A conditional may pass on what its branch gave.
        return merged(item, *results, *([OBJECT] if has_choice else []))
    if len(results) > 1 or last is ANY or has_choice:
        return ANY
    if item.kinds & Kind.OBJECT and last.kinds & Kind.ARRAY:
        return merged(item, record_of({array_name: last})) if last.kinds == Kind.ARRAY else ANY
    return record_of({last_id: last}, is_open=bool(item.kinds & last.kinds & Kind.OBJECT))


def gathered(gather: Object, part: Shape) -> Shape:
    operation = gather.get("operation", "collect")
    if operation == "collect" or (operation == "reduce" and "reduceExpression" in gather):
        return array_of(part)
    if operation == "flatten":
        return array_of(innermost(part))
    if part.kinds == Kind.OBJECT:
        return part
    if operation == "merge":
        return OBJECT
    return of_kinds(part.kinds) if not part.kinds & ~(Kind.NUMBER | Kind.ARRAY) else ANY


def gathered_names(raw: Object) -> list[At]:
    """The names for the result that only an earlier engine, or the repair pass, binds."""
    places = (name_at(raw.get("gather", {}), key) for key in ("outputVariable", "outputKey"))
    variable = variable_of(raw)
    return list({at.value: at for at in places if at and not (variable and variable.value == at.value)}.values())


def ignored_name(raw: Object, at: At) -> Fault:
    summary = f"today's engine ignores {quote(f'gather.{at.key}')}, so a later step finds no {quote(at.value)}"
    advice = f"set {quote(f'output_variable: {at.value}')} on the step"
    repair = Repair("Add `output_variable`", [Put(raw, ("output_variable",), at.value)], safe=True)
    repairs = [] if "output_variable" in raw or variable_of(raw) else [repair]
    return Fault("ineffective", at, summary, advice, "hint" if at.key == "outputVariable" else "warning", (), repairs)
