"""What each type of node leaves under its id."""

from collections.abc import Callable, Mapping

from wirelint.dialects.common.values import Entries
from wirelint.dialects.dify.fields import is_on, objects, places, text
from wirelint.dialects.dify.references import References
from wirelint.dialects.dify.steps import Step
from wirelint.dialects.dify.value_types import FILES, shape_named
from wirelint.dialects.dify.variables import Declared, declarations
from wirelint.model.expressions import WANTED, Apply, Expect, FirstOf, Known, Record, Ref
from wirelint.model.shapes import (
    ANY,
    ARRAY,
    BOOLEAN,
    NUMBER,
    OBJECT,
    STRING,
    Kind,
    Shape,
    array_of,
    of_kinds,
    record_of,
)
from wirelint.syntax.document import At, Object
from wirelint.validation.user_schemas import shape_of_schema

_OF_TOOLS = {"text": STRING, "files": FILES, "json": array_of(OBJECT)}
# What every node of a type gives.
FIXED: dict[str, dict[str, Shape]] = {
    "llm": {"text": STRING, "reasoning_content": STRING, "finish_reason": STRING, "usage": OBJECT, "files": FILES},
    "template-transform": {"output": STRING},
    "http-request": {"body": STRING, "status_code": NUMBER, "headers": OBJECT, "files": FILES},
    "tool": _OF_TOOLS,
    "agent": {**_OF_TOOLS, "usage": OBJECT},
    "knowledge-retrieval": {"result": array_of(OBJECT)},
    "question-classifier": {"class_name": STRING, "class_id": STRING, "class_label": STRING, "usage": OBJECT},
    "parameter-extractor": {"__is_success": NUMBER, "__reason": STRING, "__usage": OBJECT},
    "if-else": {"result": BOOLEAN, "selected_case_id": STRING},
    "answer": {"answer": STRING, "files": FILES},
    "human-input": dict.fromkeys(("__action_id", "__action_value", "__rendered_content"), STRING),
    "trigger-webhook": {"_webhook_raw": OBJECT},
    "loop": {"loop_round": NUMBER},
    **{name: {} for name in ("start", "end", "code", "assigner", "variable-aggregator", "variable-assigner")},
    **{name: {} for name in ("document-extractor", "list-operator", "trigger-schedule", "trigger-plugin")},
    **{name: {} for name in ("iteration", "iteration-start", "loop-start", "loop-end")},
}
# These may give more than the file lists.
_OPEN = ("tool", "agent", "human-input", "trigger-schedule", "trigger-plugin")
_FILE_OR_FILES = Shape(Kind.OBJECT | Kind.ARRAY, rest=OBJECT.rest, item=OBJECT)


def outputs_of(step: Step, references: References) -> Record:
    """For a step of a known type."""
    at = step.node.at
    entries = known({name: Declared(at, shape) for name, shape in FIXED[step.type].items()})
    if step.type in _PARTICULAR:
        entries |= _PARTICULAR[step.type](step, references)
    return Record(entries, at, step.type in _OPEN or step.is_doubtful)


def known(declared: Mapping[str, Declared]) -> Entries:
    return {name: (at, Known(shape, at)) for name, (at, shape) in declared.items()}


def outline(record: Record) -> Shape:
    """What is known of a record before the analysis."""
    shapes = {
        name: value.shape if isinstance(value, Known) else outline(value) if isinstance(value, Record) else ANY
        for name, (_, value) in record.entries.items()
    }
    return record_of(shapes, is_open=record.is_open)


def _llm(step: Step, references: References) -> Entries:
    data = step.data
    if not is_on(data, "structured_output_enabled") and not is_on(data, "structured_output_switch_on"):
        return {}
    shape = shape_of_schema(next(iter(objects(data, "structured_output.schema")), None), obey_required=False)
    at = At(data, "structured_output", True) if "structured_output" in data else step.node.at
    return known({"structured_output": Declared(at, shape if shape.kinds == Kind.OBJECT else OBJECT)})


def _code(step: Step, references: References) -> Entries:
    outputs = places(step.data, "outputs.*", dict)
    return known({str(at.key): Declared(at.on_key(), shape_named(text(at.value, "type"))) for at in outputs})


def _plugin(step: Step, references: References) -> Entries:
    """Nothing holds a plugin to the types in its schema, so only the names are taken."""
    listed = places(step.data, "output_schema.properties.*")
    return known({str(at.key): Declared(at.on_key(), ANY) for at in listed})


def _agent(step: Step, references: References) -> Entries:
    if not step.is_newer_agent:
        return _plugin(step, references)
    usual = dict.fromkeys(_OF_TOOLS, Declared(step.node.at, ANY))
    return known(usual | declarations(step.data, "agent_declared_outputs", "name", "type"))


def _webhook(step: Step, references: References) -> Entries:
    headers = {at.value.replace("-", "_"): Declared(at, STRING) for at in places(step.data, "headers.*.name", str)}
    params, body = (declarations(step.data, key, "name", "type") for key in ("params", "body"))
    return known(headers | params | body)


def _aggregator(step: Step, references: References) -> Entries:
    def is_unsure(read: Ref) -> bool:
        """An LLM has `files` only if it made some, so nothing is known of which candidate wins."""
        return read.path[1:] == ("files",) and references.type_of(str(read.path[0])) == "llm"

    def first_of(owner: Object, at: At) -> Entries:
        reads = references.selectors(owner, "variables.*", WANTED)
        options = [read for read in reads if isinstance(read, Ref) and not is_unsure(read)]
        is_plain = len(options) == len(reads) and not step.is_doubtful
        return {"output": (at, FirstOf(options, at) if is_plain else Apply(reads, ANY, at))}

    if not is_on(step.data, "advanced_settings.group_enabled"):
        return first_of(step.data, step.node.at)
    groups = [(At(each, "group_name"), each) for each in objects(step.data, "advanced_settings.groups.*")]
    return {at.value: (at, Record(first_of(group, at), at)) for at, group in groups if text(group, "group_name")}


def _document_extractor(step: Step, references: References) -> Entries:
    node = step.node
    source = references.required(step.data, "variable_selector")
    files = Expect(source, _FILE_OR_FILES, node.label, advice="point it at a file or a list of files")
    return {"text": (node.at, Apply([files], _text_of, node.at))}


def _text_of(files: Shape) -> Shape:
    """The engine goes by the value that it gets, whatever `is_array_file` says."""
    return {Kind.OBJECT: STRING, Kind.ARRAY: array_of(STRING)}.get(files.kinds) or of_kinds(Kind.STRING | Kind.ARRAY)


def _list_operator(step: Step, references: References) -> Entries:
    at = step.node.at
    items = Expect(references.required(step.data, "variable"), ARRAY, step.node.label, advice="point it at an array")
    item = Apply([items], Shape.element, at)
    return {"result": (at, Apply([item], array_of, at)), "first_record": (at, item), "last_record": (at, item)}


_PARTICULAR: dict[str, Callable[[Step, References], Entries]] = {
    "start": lambda step, _: known(declarations(step.data, "variables", "variable", "type")),
    "llm": _llm,
    "code": _code,
    "tool": _plugin,
    "agent": _agent,
    "trigger-webhook": _webhook,
    "parameter-extractor": lambda step, _: known(declarations(step.data, "parameters", "name", "type")),
    "variable-aggregator": _aggregator,
    "variable-assigner": _aggregator,
    "document-extractor": _document_extractor,
    "list-operator": _list_operator,
    "loop": lambda step, _: known(step.loop_variables),
}
