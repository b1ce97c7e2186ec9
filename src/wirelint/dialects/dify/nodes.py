"""All that one node reads and writes."""

from collections.abc import Mapping
from typing import NamedTuple

from wirelint.catalog.interfaces import Catalog
from wirelint.dialects.dify.assigners import Assigner, end_outputs
from wirelint.dialects.dify.containers import escaping_writes, run_iteration, run_loop
from wirelint.dialects.dify.fields import places
from wirelint.dialects.dify.outputs import FIXED, outline, outputs_of
from wirelint.dialects.dify.reads import READS
from wirelint.dialects.dify.references import Names, References
from wirelint.dialects.dify.routes import ERROR_OUTPUTS
from wirelint.dialects.dify.steps import Step
from wirelint.dialects.dify.variables import CONVERSATION, NODES, Declared
from wirelint.model.expressions import Apply, Expression, Known, Record
from wirelint.model.findings import Fault
from wirelint.model.operations import Operation, Touch, Write
from wirelint.model.shapes import EMPTY_OBJECT, OBJECT, OPTIONAL, Field, Shape, object_of


class NodeLowering(NamedTuple):
    """`greeting` is the app's opening statement, which can show inputs as `{{name}}`."""

    names: Names
    conversation: Mapping[str, Declared]
    greeting: str
    catalog: Catalog
    faults: list[Fault]

    def lower(self, step: Step) -> None:
        """A container's children must be lowered before it."""
        node = step.node
        if step.type not in FIXED or step.type == "human-input" or step.is_newer_agent:
            node.operations += [Touch(space, reads=True, writes=False) for space in (NODES, CONVERSATION)]
        if step.type in FIXED:
            record = self._run(step)
            node.outputs = outline(record)
            node.operations += self._results(step, record)
            return
        interface = self.catalog.types.get(step.type)
        node.outputs, node.is_unchecked = interface.outputs if interface else None, interface is None
        node.operations.append(
            Write(NODES, (node.id,), _outcome(step, Known(node.outputs or OBJECT, node.at)), node.at)
        )

    def _run(self, step: Step) -> Record:
        node, references = step.node, References(step, self.names, self.faults)
        record = outputs_of(step, references)
        if step.type in READS:
            node.operations += READS[step.type](step, references)
        elif step.type == "assigner":
            node.operations += Assigner(step, references, self.conversation).operations()
        elif step.type == "end":
            node.operations += end_outputs(step, references)
        for body in node.subflows:
            inside = References(step, self.names, self.faults, inside=True)
            if step.type == "loop":
                run_loop(step, body, references, inside)
            else:
                record.entries |= run_iteration(step, body, references, inside)
            node.operations += escaping_writes(step, body)
        return record

    def _results(self, step: Step, record: Record) -> list[Operation]:
        node = step.node
        if step.type != "start" or sum(each.type == "start" for each in self.names.steps.values()) > 1:
            unread = "result of" if step.type == "template-transform" else ""
            return [Write(NODES, (node.id,), _outcome(step, record), node.at, unread=unread)]
        # Each input has a write of its own, so that one which nothing reads can be named.
        writes: list[Operation] = [
            Write(NODES, (node.id,), Known(OBJECT if record.is_open else EMPTY_OBJECT, node.at), node.at)
        ]
        for name, (at, value) in record.entries.items():
            unread = "" if f"{{{{{name}}}}}" in self.greeting else "input"
            writes.append(Write(NODES, (node.id, name), value, at, unread=unread))
        return writes


def _outcome(step: Step, outputs: Expression) -> Expression:
    """With `default-value`, a failed node gives its defaults and the error, along the same edges."""
    if step.data.get("error_strategy") != "default-value":
        return outputs
    defaults = {at.value for at in places(step.data, "default_value.*.key", str)}

    def either_way(shape: Shape) -> Shape:
        fields = {
            name: field if name in defaults or not defaults else Field(field.shape, gap=OPTIONAL)
            for name, field in shape.fields.as_dict().items()
        }
        errors = {name: Field(each, gap=OPTIONAL) for name, each in ERROR_OUTPUTS.items()}
        return object_of(errors | fields, is_open=shape.rest is not None)

    return outputs if step.is_doubtful else Apply([outputs], either_way, outputs.at)
