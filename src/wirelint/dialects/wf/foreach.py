"""The settings of a `foreach`, in today's spellings and the old ones."""

from collections.abc import Iterator

from wirelint.dialects.common.values import first_key
from wirelint.model.findings import Fault
from wirelint.syntax.document import At, Object
from wirelint.wording import quote

LOOP, DONE, _ = OUTCOMES = "loop", "done", "completed_with_errors"
_DEFAULT_ACTIVE, _DEFAULT_OUTSTANDING = 4, 20


def item_name(fields: Object) -> str | None:
    return fields.get("as") or fields.get("as_")


def is_concurrent(fields: Object) -> bool:
    return fields.get("mode") in ("concurrent", "parallel")


def outcomes_of(fields: Object) -> tuple[str, ...] | None:
    """None where the settings disagree on whether errors are collected."""
    if _error_action(fields) != "fail":
        return OUTCOMES
    return None if collect_to(fields) else (LOOP, DONE)


def collect_to(fields: Object) -> At | None:
    policy = _error_policy(fields)
    return At(policy, "collect_to") if isinstance(policy, dict) and policy.get("collect_to") is not None else None


def check_policies(fields: Object) -> Iterator[Fault]:
    """The settings that must agree with each other."""
    destination, collects = collect_to(fields), _error_action(fields) == "collect"
    key = _given(fields, "concurrent", "parallel")
    if collects and not destination:
        advice = 'write `"item_error": {"action": "collect", "collect_to": "state.<field>"}`'
        place = At(fields, _given(fields, "item_error", "on_item_error"))
        yield Fault("schema-violation", place, "`collect` needs a place for the errors", advice)
    elif destination and not collects:
        yield Fault("schema-violation", destination.on_key(), "`collect_to` needs the action `collect`", "remove it")
    elif destination and not is_concurrent(fields) and not key:
        yield Fault("ineffective", destination.on_key(), "a serial loop collects no errors", "make the loop concurrent")
    if not key:
        if is_concurrent(fields):
            summary = "a concurrent loop needs its limits"
            yield Fault("schema-violation", At(fields, "mode"), summary, 'add `"concurrent": {}` for the defaults')
    elif not is_concurrent(fields):
        advice = 'remove it, or set `"mode": "concurrent"`'
        yield Fault("schema-violation", At(fields, key, True), f"a serial loop cannot have {quote(key)}", advice)
    else:
        limits = fields[key]
        active, outstanding = (
            limits.get("max_active", _DEFAULT_ACTIVE),
            limits.get("max_outstanding", _DEFAULT_OUTSTANDING),
        )
        if active > outstanding >= 1:
            place = At(limits, first_key(limits, "max_active", "max_outstanding"))
            summary = f"`max_active` is {active}, which is above the {outstanding} of `max_outstanding`"
            yield Fault("schema-violation", place, summary, "lower the first, or raise the second")


def _given(fields: Object, *spellings: str) -> str:
    return next((key for key in spellings if fields.get(key) is not None), "")


def _error_policy(fields: Object) -> Object | str:
    return fields.get("item_error") or fields.get("on_item_error") or "fail"


def _error_action(fields: Object) -> str:
    policy = _error_policy(fields)
    return policy.get("action", "fail") if isinstance(policy, dict) else policy
