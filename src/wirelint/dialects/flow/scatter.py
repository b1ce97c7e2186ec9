"""flow's scatter-gather, in today's layout and in the outdated one under `config`."""

from collections.abc import Callable
from typing import NamedTuple

from wirelint.model.findings import Fault
from wirelint.model.shapes import ANY, ARRAY, OBJECT, Kind, Shape, array_of
from wirelint.model.workflow import Node
from wirelint.syntax.document import At, Object
from wirelint.wording import quote_all

SCATTER_TYPE = "scatter_gather"


class Scatter(NamedTuple):
    """The places of its parts, whichever the layout."""

    holder: Object
    input_key: str
    steps_key: str
    item_at: At | None
    operation_at: At | None
    output_at: At | None

    @property
    def item_name(self) -> str:
        return str(self.item_at.value) if self.item_at else "item"

    @property
    def operation(self) -> str:
        return str(self.operation_at.value) if self.operation_at else "collect"

    @property
    def output_name(self) -> str:
        return str(self.output_at.value) if self.output_at else "results"

    @property
    def declared_output(self) -> Shape:
        return OBJECT if self.operation == "merge" else ARRAY


def scatter_of(raw: Object) -> Scatter | None:
    gather = raw.get("gather", {})
    operation_at, output_at = _place("operation", gather), _place("outputVariable", gather)
    if "scatter" in raw:
        scatter = raw["scatter"]
        return Scatter(scatter, "input", "steps", _place("itemVariable", scatter), operation_at, output_at)
    config = raw.get("config")
    if raw.get("type") != SCATTER_TYPE or not isinstance(config, dict) or "actions" not in config:
        return None
    output_at = output_at or _place("output_variable", raw, config)
    return Scatter(config, "data", "actions", _place("item_variable", config), operation_at, output_at)


def _place(key: str, *owners: Object) -> At | None:
    return next((At(owner, key) for owner in owners if isinstance(owner.get(key), str)), None)


def gatherer(scatter: Scatter, last: Node, faults: list[Fault]) -> Callable[[Shape], Shape]:
    """From the outputs of the last step, to the gathered value."""
    if scatter.operation == "collect":
        return array_of
    if scatter.operation == "merge":
        return lambda outputs: outputs if outputs.kinds == Kind.OBJECT else OBJECT
    if scatter.operation_at and last.outputs and not last.outputs.rest:
        fields = last.outputs.fields.as_dict()
        arrays = [name for name, field in fields.items() if field.shape.kinds == Kind.ARRAY]
        if len(arrays) > 1 or not any(field.shape.kinds & Kind.ARRAY for field in fields.values()):
            summary = (
                f"`flatten` needs one array output, and {last.label} has {quote_all(arrays) if arrays else 'none'}"
            )
            advice = "use `collect`, or end with a step that gives one array"
            faults.append(
                Fault("type-mismatch", scatter.operation_at, summary, advice, None, ((last.at, "the last step"),))
            )
    return _flattened


def _flattened(outputs: Shape) -> Shape:
    arrays = [field.shape for field in outputs.fields.as_dict().values() if field.shape.kinds & Kind.ARRAY]
    return array_of(arrays[0].element() if len(arrays) == 1 else ANY)
