"""The fields that each type of node reads. Stale ones, which the editor keeps and the engine skips, are left out."""

from collections.abc import Callable, Iterable, Iterator

from wirelint.dialects.dify import jinja
from wirelint.dialects.dify.cases import cases_of, guarded_tests, takes_value
from wirelint.dialects.dify.fields import is_on, objects, places, strings_within, text
from wirelint.dialects.dify.references import FAILS, GETS_NULL, GOES_WRONG, References
from wirelint.dialects.dify.steps import Step
from wirelint.model.expressions import TOLERATED, Expect, Expression, Known, Need, Record, Ref
from wirelint.model.findings import Fault
from wirelint.model.operations import Bind, Operation
from wirelint.model.paths import ParsedPath, Space
from wirelint.model.shapes import ANY, STRING
from wirelint.syntax.document import At, Object, PlaceKey

Reads = Iterator[Operation]

_BINDINGS = Space("template variable", supply="add it to the node's variables")
# Some engines print nothing for a name that is not bound, and others fail.
_UNBOUND = Need("warning", None, None)
_CONTEXT = "{{#context#}}"
_PLACEHOLDERS = (_CONTEXT, "{{#histories#}}", "{{#query#}}")


def conditions(tests: Iterable[Object], references: References, first: Need = FAILS) -> Iterator[Expression]:
    """Only the first is sure to be evaluated: the others may be guarded by those before them."""
    for position, test in enumerate(tests):
        yield from references.selectors(test, "variable_selector", GOES_WRONG if position else first)
        yield from _compared([test], references)


def _compared(tests: Iterable[Object], references: References) -> Iterator[Expression]:
    return (read for test in filter(takes_value, tests) for read in references.templates(test, "value"))


def _if_else(step: Step, references: References) -> list[Expression]:
    tests = [test for _, case in cases_of(step.data) for test in objects(case, "conditions.*")]
    guards = {id(test): guard for test, guard in guarded_tests(step)}
    reads = list(conditions(tests, references))
    step.node.guards = {read: guards[id(read.at.parent)] for read in reads if id(read.at.parent) in guards}
    return reads


def _llm(step: Step, references: References) -> Reads:
    data, in_jinja = step.data, []
    for prompt in objects(data, "prompt_template.*" if places(data, "prompt_template", list) else "prompt_template"):
        if prompt.get("edition_type") == "jinja2" and text(prompt, "jinja2_text"):
            in_jinja.append(At(prompt, "jinja2_text"))
            continue
        yield from references.templates(prompt, "text", FAILS)
        if (start := text(prompt, "text").find(_CONTEXT)) >= 0 and not is_on(data, "context.enabled"):
            summary = f"`{_CONTEXT}` is always empty, because {step.node.label} has no context"
            at = At(prompt, "text").within(start, start + len(_CONTEXT))
            references.report(Fault("ineffective", at, summary, "enable `context` and select a variable, or remove it"))
    yield from references.templates(data, "memory.query_prompt_template", FAILS)
    # Every binding is resolved, whether or not a prompt uses it.
    yield from _rendering(step, in_jinja, objects(data, "prompt_config.jinja2_variables.*"), references, FAILS)
    if is_on(data, "context.enabled"):
        yield from references.selectors(data, "context.variable_selector", GOES_WRONG)
    for parameter in places(data, "model.completion_params.*"):
        yield from (read for at in strings_within(parameter) for read in references.template(at))
    yield from _vision(data, references)


def _template_transform(step: Step, references: References) -> Reads:
    return _rendering(step, places(step.data, "template", str), objects(step.data, "variables.*"), references)


def _rendering(
    step: Step, templates: list[At], bindings: list[Object], references: References, need: Need | None = None
) -> Reads:
    """Without a `need`, a missing value is null. It is printed as `None` unless the template tests it."""
    scanned = [(at, jinja.scan(at.value)) for at in templates]
    guarded = {name for _, uses in scanned for name in uses.guarded}
    printed = {name for _, uses in scanned for name in uses.printed} - guarded
    bound: dict[str, tuple[At, Expression]] = {}
    for binding in bindings:
        name = text(binding, "variable")
        yield from references.selectors(
            binding, "value_selector", need or (GOES_WRONG if name in printed else GETS_NULL)
        )
        if name:
            bound[name] = At(binding, "variable"), Known(ANY, At(binding, "variable"))
    if templates:
        yield Bind(_BINDINGS, Record(bound, step.node.at, step.is_doubtful))
    for at, uses in scanned:
        if error := jinja.syntax_error(at.value):
            references.report(Fault("invalid-path", at.within(*error.span), error.summary, error.advice))
        for name, span in uses.free:
            yield Ref(_BINDINGS, ParsedPath((name,), (span,)), at, TOLERATED if error or name in guarded else _UNBOUND)
        for span in uses.foreign:
            if step.type != "llm" or at.value[slice(*span)] not in _PLACEHOLDERS:
                advice = "add it to the node's variables, and write `{{ name }}`"
                references.report(Fault("invalid-path", at.within(*span), "Jinja cannot read `{{#…#}}`", advice))


def _vision(data: Object, references: References) -> Reads:
    if is_on(data, "vision.enabled"):
        yield from references.selectors(data, "vision.configs.variable_selector", GETS_NULL)


def _question_classifier(step: Step, references: References) -> Reads:
    yield from references.selectors(step.data, "query_variable_selector", GOES_WRONG)
    yield from references.templates(step.data, "instruction")
    yield from references.templates(step.data, "classes.*.name")
    yield from _vision(step.data, references)


def _parameter_extractor(step: Step, references: References) -> Reads:
    yield from references.selectors(step.data, "query", GOES_WRONG)
    yield from references.templates(step.data, "instruction")
    yield from _vision(step.data, references)


def _knowledge_retrieval(step: Step, references: References) -> Reads:
    for query in references.selectors(step.data, "query_variable_selector", FAILS):
        yield Expect(query, STRING, f"the query of {step.node.label}", advice="turn it into text in a template node")
    yield from references.selectors(step.data, "query_attachment_selector", GOES_WRONG)
    if step.data.get("metadata_filtering_mode") == "manual":
        yield from _compared(objects(step.data, "metadata_filtering_conditions.conditions.*"), references)


def _http_request(step: Step, references: References) -> Reads:
    data, body = step.data, text(step.data, "body.type")
    paths = ["url", "headers", "params"]
    if text(data, "authorization.type") == "api-key":
        paths.append("authorization.config.api_key")
    if body != "none":
        paths.append("body.data")
    for path in paths:
        yield from references.templates(data, path)
    for part in objects(data, "body.data.*") if body != "none" else ():
        yield from references.templates(part, "key")
        # A part keeps its text when it is switched to a file, and its file when it is switched back.
        if body == "binary" or part.get("type") == "file":
            yield from references.selectors(part, "file", FAILS if body == "binary" else GOES_WRONG)
        else:
            yield from references.templates(part, "value")


def _tool(step: Step, references: References) -> Reads:
    is_required = {text(each, "name"): is_on(each, "required") for each in objects(step.data, "paramSchemas.*")}
    for group in ("tool_parameters", "tool_configurations"):
        for at in places(step.data, f"{group}.*", dict):
            if is_required and group == "tool_parameters" and at.key not in is_required:
                # The engine resolves only what the plugin declares, of which the file may have an old list.
                yield from references.selectors(at.value, "value", TOLERATED)
                yield from references.templates(at.value, "value", TOLERATED)
            elif at.value.get("type") == "variable":
                is_vital = group == "tool_parameters" and is_required.get(at.key)
                yield from references.selectors(at.value, "value", FAILS if is_vital else GOES_WRONG)
            elif at.value.get("type") == "mixed" or group == "tool_parameters":
                yield from references.templates(at.value, "value")


def _agent(step: Step, references: References) -> Reads:
    yield from references.templates(step.data, "agent_task")
    for parameter in objects(step.data, "agent_parameters.*"):
        if parameter.get("type") == "variable":
            yield from references.selectors(parameter, "value", FAILS)
        elif "value" in parameter:
            idle = _idle_texts(parameter)
            for at in strings_within(At(parameter, "value")):
                yield from references.template(at, TOLERATED if at.identity in idle else GOES_WRONG)


def _idle_texts(parameter: Object) -> set[PlaceKey]:
    """Those of an agent's tools that are switched off, and of arguments that are left to the model."""
    tools = [
        at for at in places(parameter, "value.*", dict) if "enabled" in at.value and not is_on(at.value, "enabled")
    ]
    arguments = [at for at in places(parameter, "value.*.parameters.*", dict) if is_on(at.value, "auto")]
    return {text.identity for at in (*tools, *arguments) for text in strings_within(at)}


def _list_operator(step: Step, references: References) -> Reads:
    if is_on(step.data, "filter_by.enabled"):
        yield from _compared(objects(step.data, "filter_by.conditions.*"), references)
    if is_on(step.data, "extract_by.enabled"):
        yield from references.templates(step.data, "extract_by.serial", FAILS)


# A field that an output is made from is read with that output.
READS: dict[str, Callable[[Step, References], Iterable[Operation]]] = {
    "llm": _llm,
    "answer": lambda step, references: references.templates(step.data, "answer"),
    "code": lambda step, references: references.selectors(step.data, "variables.*.value_selector", GETS_NULL),
    "template-transform": _template_transform,
    "if-else": _if_else,
    "question-classifier": _question_classifier,
    "parameter-extractor": _parameter_extractor,
    "knowledge-retrieval": _knowledge_retrieval,
    "http-request": _http_request,
    "tool": _tool,
    "agent": _agent,
    "list-operator": _list_operator,
}
