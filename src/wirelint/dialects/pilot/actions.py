"""A step that calls a plugin."""

import re
from functools import partial

from wirelint.catalog.interfaces import Catalog
from wirelint.catalog.pilot import action_type
from wirelint.dialects.common.outdated import renamed_keys
from wirelint.dialects.common.values import Entries, first_key, lower_entries
from wirelint.dialects.pilot import templates
from wirelint.dialects.pilot.declared import declared_shape, unenforced, with_declared, with_unfilled
from wirelint.dialects.pilot.scope import Scope
from wirelint.model.expressions import Expect, Expression, Known, Literal, Record
from wirelint.model.findings import Fault, Repair
from wirelint.model.shapes import ANY, OBJECT, UNKNOWN_FIELD, Field, Fields, Kind, Shape, of_kinds
from wirelint.model.workflow import Node
from wirelint.syntax.changes import Put, Replace
from wirelint.syntax.document import OPAQUE, At, Object
from wirelint.wording import quote

_PRINTABLE = {Kind.STRING: Kind.SCALAR, Kind.INTEGER: Kind.FRACTION}
_GRID = of_kinds(Kind.ARRAY | Kind.OBJECT)
# Text such as `report.pdf` may start with a variable's name by chance.
_FILE_OR_HOST = re.compile(
    r"[/@]|\.(?:pdf|csv|tsv|txt|md|json|xml|html?|xlsx?|docx?|pptx?|png|jpe?g|gif|svg|zip|log|com|org|net|io)$", re.I
)
# In `config` these describe the step, and are no parameters.
_NOT_PARAMETERS = ("output_schema",)


def lower_action(node: Node, raw: Object, scope: Scope, catalog: Catalog) -> Expression:
    action_key, params_key = first_key(raw, "action", "operation"), first_key(raw, "params", "config")
    _report_older_spellings(raw, action_key, params_key, scope)
    interface = None
    if action_key and OPAQUE not in (raw.get("plugin", OPAQUE), raw[action_key]):
        node.type = action_type(raw["plugin"], raw[action_key])
        interface = catalog.types.get(node.type)
        if interface is None:
            has_plugin = catalog.has_format("pilot") and any(
                name.startswith(action_type(raw["plugin"], "")) for name in catalog.types
            )
            node.is_unchecked, node.unlisted_type_at = True, At(raw, action_key if has_plugin else "plugin")
    arguments = _arguments(node, raw, params_key, interface.inputs if interface else None, scope)
    node.operations.append(arguments)
    declared = declared_shape(raw, scope.document)
    result = with_declared(interface.outputs, declared) if interface and interface.outputs else unenforced(declared)
    for entry in interface.unfilled if interface else ():
        result = with_unfilled(result, entry, raw[params_key] if params_key else {})
    return Known(result, node.at)


def _report_older_spellings(raw: Object, action_key: str | None, params_key: str | None, scope: Scope) -> None:
    older = "operation" if action_key == "operation" else "config" if params_key == "config" and raw["config"] else None
    if older and not scope.document.is_torn(raw):
        summary = "an action with `operation` or `config` runs only after the repair pass"
        advice = "rename `operation` to `action`, and `config` to `params`"
        repair = Repair("Rename the keys", renamed_keys(raw, {"operation": "action", "config": "params"}), safe=True)
        scope.report_once(Fault("outdated-form", At(raw, older, True), summary, advice, "warning", repairs=[repair]))
    if raw["type"] == "plugin_action":
        summary = "`plugin_action` is the older name for this type"
        at, changes = At(raw, "type"), renamed_keys(raw, {"step_id": "id"})
        if "id" not in raw and "step_id" not in raw:
            changes.append(Put(raw, ("id",), f"step{scope.document.place_of(raw).key + 1}"))
        repair = Repair("Write `action`", [Replace(at, "action"), *changes], safe="id" in raw or "step_id" not in raw)
        scope.report_once(Fault("outdated-form", at, summary, "write `action`", "warning", repairs=[repair]))


def _arguments(node: Node, raw: Object, key: str | None, inputs: Shape | None, scope: Scope) -> Expression:
    document = scope.document
    params = raw[key] if key else {}
    is_open = document.is_torn(params) or ("params" not in raw and document.is_torn(raw))
    entries = lower_entries(params, document, partial(_text, scope=scope))
    for name in _NOT_PARAMETERS if key == "config" else ():
        entries.pop(name, None)
    if inputs is None:
        return Record(entries, node.at)
    if not inputs.fields.get("fields") and isinstance(lifted := entries.get("fields", (None, None))[1], Record):
        del entries["fields"]
        listed = {name: entry for name, entry in lifted.entries.items() if inputs.fields.get(name)}
        # The rest are a row's columns, which can stand for any parameter that is left.
        columns = {name: entry for name, entry in lifted.entries.items() if name not in listed or name in entries}
        node.operations.append(Record(columns, lifted.at))
        entries, is_open = listed | entries, is_open or lifted.is_open or bool(columns)
    return Expect(
        Record(_held_to_choices(entries, inputs, node), At(raw, key, True) if key else node.at, is_open),
        _as_converted(inputs, entries),
        node.label,
        noun="parameter",
        advice="set it in `params`",
        coercions=_PRINTABLE,
        stray_severity="warning",
        constraint_severity="warning",
    )


def _text(text: str, at: At, scope: Scope) -> Expression:
    parsed = templates.lost_its_braces(text, scope) if "." in text else None
    if parsed and len(parsed.steps) > 1 and not _FILE_OR_HOST.search(text):
        return templates.report_plain_text(parsed, at, scope)
    return templates.template(text, at, scope)


def _held_to_choices(entries: Entries, inputs: Shape, node: Node) -> Entries:
    """A parameter's own `enum` picks what the action does. Plugins do run past their bounds and nested lists."""
    held = dict(entries)
    for name, (at, given) in entries.items():
        choices = ((inputs.field(name) or UNKNOWN_FIELD).shape.constraints or {}).get("enum")
        if choices and isinstance(given, Literal) and isinstance(given.value, str):
            wanted = Shape(Kind.ANY, constraints={"enum": [str(choice) for choice in choices]})
            held[name] = at, Expect(given, wanted, f"the parameter {quote(name)} of {node.label}")
    return held


def _as_converted(inputs: Shape, entries: Entries) -> Shape:
    """The parameters, each widened to what the engine converts for it."""
    changes: dict[str, Field] = {}
    for name, (_, given) in entries.items():
        if field := inputs.fields.get(name):
            changes[name] = field.holding(_converted(field.shape, given))
    return Shape(Kind.OBJECT, Fields({**inputs.fields.as_dict(), **changes}), inputs.rest)


def _converted(wanted: Shape, given: Expression) -> Shape:
    if wanted.kinds == Kind.STRING:
        return wanted if isinstance(given, Literal) else ANY
    if not wanted.kinds & ~(Kind.NUMBER | Kind.BOOLEAN):
        if isinstance(given, Literal):
            return ANY if isinstance(given.value, str) and _parses_as(given.value, wanted.kinds) else wanted
        return Shape(wanted.kinds | Kind.STRING)
    if wanted.kinds == Kind.ARRAY and wanted.element().kinds == Kind.ARRAY:
        return _GRID
    return _with_lenient_lists(wanted) if wanted.kinds == Kind.OBJECT and wanted is not OBJECT else wanted


def _parses_as(text: str, kinds: int) -> bool:
    if kinds & Kind.BOOLEAN and text.lower() in ("true", "false"):
        return True
    return bool(kinds & Kind.NUMBER) and text.strip().removeprefix("-").replace(".", "", 1).isdecimal()


def _with_lenient_lists(wanted: Shape) -> Shape:
    """Only the top level is validated, and plugins take a lone text for a nested list, as of recipients."""
    fields = dict(wanted.fields.as_dict())
    for name, field in fields.items():
        if field.shape.kinds == Kind.ARRAY and field.shape.element().kinds == Kind.STRING:
            fields[name] = field.holding(Shape(Kind.ARRAY | Kind.STRING, item=field.shape.item))
    return Shape(Kind.OBJECT, Fields(fields), wanted.rest)
