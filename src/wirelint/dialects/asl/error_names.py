"""The error names of retriers and catchers."""

from collections.abc import Iterator

from wirelint.dialects.asl.embedding import is_filled_in
from wirelint.model.findings import Fault
from wirelint.syntax.document import At, Object
from wirelint.wording import did_you_mean, nearest, quote

_PREFIX = "States."
_BUILT_IN = frozenset(
    (
        *("ALL", "TaskFailed", "Timeout", "HeartbeatTimeout", "Permissions", "Runtime", "DataLimitExceeded"),
        *("ResultPathMatchFailure", "ParameterPathFailure", "QueryEvaluationError", "IntrinsicFailure"),
        *("BranchFailed", "NoChoiceMatched", "ExceedToleratedFailureThreshold", "ItemReaderFailed"),
        *("ResultWriterFailed", "ReferencePathConflict", "Http.Socket"),
    )
)
_ORDINARY = frozenset(_PREFIX + name for name in _BUILT_IN - {"ALL", "Runtime"})


def error_name_faults(handlers: list[Object | None]) -> Iterator[Fault]:
    written = [handler for handler in handlers if handler]  # A deployment may leave out the others.
    for handler in written:
        names = handler.get("ErrorEquals", [])
        for index, name in enumerate(names):
            if name in _ORDINARY or not name or not name.startswith(_PREFIX):
                continue
            own = name.removeprefix(_PREFIX)
            if own == "ALL" and (len(names) > 1 or handler is not written[-1]):
                summary = f"`States.ALL` must {'stand alone' if len(names) > 1 else 'be in the last entry'}"
                yield Fault("schema-violation", At(names, index), summary, "give it an entry of its own, at the end")
            elif own == "Runtime":
                summary = "`States.Runtime` can be neither retried nor caught"
                yield Fault("ineffective", At(names, index), summary, "remove it, and guard the failing read instead")
            elif own != "ALL" and not own.startswith("Http.StatusCode.") and not is_filled_in(name):
                meant = nearest(own, sorted(_BUILT_IN))
                advice = did_you_mean(_PREFIX + meant) if meant else "name your own errors without `States.`"
                summary = f"{quote(name)} is no known error of Step Functions"
                yield Fault("schema-violation", At(names, index), summary, advice, "warning")
