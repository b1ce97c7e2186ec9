"""A step that asks a model."""

from functools import partial

from wirelint.dialects.pilot import templates
from wirelint.dialects.pilot.declared import declared_shape, merged
from wirelint.dialects.pilot.scope import STEPS, VARIABLES, Scope
from wirelint.model.expressions import EXPECTED, TOLERATED, Apply, Expression, Known
from wirelint.model.operations import Touch
from wirelint.model.shapes import ANY, OBJECT, STRING, Kind, Shape, array_of, record_of
from wirelint.model.workflow import Node
from wirelint.syntax.document import At, Object

_ALIASES = ("result", "response", "output", "summary", "analysis", "decision", "reasoning", "classification")
_TEXT_REPLY = record_of(dict.fromkeys(_ALIASES, STRING))
PROSE_KEYS = ("prompt", "instruction", "system_prompt", "messages")
_FORMAT_KEYS = ("response_format", "output_format")


def ai_kind(raw: Object) -> str:
    config = raw.get("config", {})
    return str(config.get("ai_type") or raw.get("ai_type") or config.get("type") or "")


def lower_ai(node: Node, raw: Object, scope: Scope) -> Expression:
    config, params = raw.get("config", {}), raw.get("params", {})
    is_classifier = ai_kind(raw) == "classify"
    items: Expression = Known(ANY, node.at)
    if "input" in raw:
        at = At(raw, "input")
        parsed = templates.lost_its_braces(at.value, scope) if not is_classifier else None
        items = templates.report_plain_text(parsed, at, scope) if parsed else templates.value(at, scope)
    if "prompt" in raw:
        node.operations.append(templates.prose(At(raw, "prompt"), scope))
    for owner in (config, params):
        for key in owner:
            at, is_copy = At(owner, key), owner[key] in (raw.get("input"), raw.get("prompt"))
            if key in PROSE_KEYS:
                node.operations.append(templates.prose(at, scope, TOLERATED) if is_copy else templates.prose(at, scope))
            elif key == "input" and is_classifier and owner is config:
                node.operations.append(items)
                items = templates.braces_optional(
                    at, scope, TOLERATED if is_copy and "{{" in str(at.value) else EXPECTED
                )
            elif key != "output_schema":
                node.operations.append(templates.value(at, scope, TOLERATED if is_copy else EXPECTED))
    if not any("input" in owner for owner in (raw, config, params)):
        # With no input of its own, the model may be shown any earlier result.
        node.operations += [Touch(space, reads=True, writes=False) for space in (STEPS, VARIABLES)]
    reply = _reply(raw, scope)
    return Apply([items], partial(_classified, reply) if is_classifier else reply, node.at)


def _reply(raw: Object, scope: Scope) -> Shape:
    declared = declared_shape(raw, scope.document, config_wins=True)
    if declared.kinds == Kind.OBJECT and declared.depth:
        return declared
    owners = raw, raw.get("config", {}), raw.get("params", {})
    is_structured = any(key in owner for owner in owners for key in ("output_schema", *_FORMAT_KEYS))
    return ANY if is_structured or raw["type"] == "ai_call" or scope.document.doubts(raw) else _TEXT_REPLY


def _classified(reply: Shape, items: Shape) -> Shape:
    """Given an array, a classifier returns its items, each with a label."""
    if items.kinds == Kind.ARRAY:
        return array_of(merged(items.element(), OBJECT if reply is _TEXT_REPLY else reply))
    return ANY if items.kinds & Kind.ARRAY else reply
