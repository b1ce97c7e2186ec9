"""The files in which a project settles field mappings: written by people, or approved from a model's suggestions."""

import json
import os
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from wirelint.model.mappings import KnownMappings
from wirelint.project.disk import SetupError, read_bytes
from wirelint.report import Report
from wirelint.syntax.document import At, Document, Object, Problem
from wirelint.syntax.read import language_of, read
from wirelint.validation.schemas import validate

STORE_NAME = os.path.join(".wirelint", "mappings.json")
MAPPING_NAMES = ("field_mappings.json", STORE_NAME, "llm_generated_mappings.json")
FORMAT_VERSION = 1
_SECONDS_FOR_LOCK = 10
_IDENTITY = ("source_type", "target_type", "input")


class Entry(NamedTuple):
    """One output that feeds one input, with the place of each name."""

    source_type: At
    target_type: At
    input: At
    output: At
    is_explicit: bool
    is_approved: bool


class Approval(NamedTuple):
    source_type: str
    target_type: str
    input: str
    output: str
    confidence: float
    reason: str
    model: str


def is_mapping_file(root: Any) -> bool:
    pairs = root.get("mappings", root) if isinstance(root, dict) else None
    if isinstance(pairs, list):
        return "format_version" in root
    return isinstance(pairs, dict) and (any("->" in key for key in pairs) or (not pairs and "nodes" not in root))


def read_mappings(content: str | bytes, path: str) -> tuple[list[Entry], Report]:
    """The entries, or else the findings that say what is wrong with the file."""
    report = Report(path, source := read(content, language_of(path)))
    report.add_problems(source.problems)
    if not source.documents and not source.problems:
        report.add_problems([Problem("schema-violation", (0, 0), "this file is empty", "restore it, or remove it")])
    if source.problems or not source.documents:
        return [], report
    document = source.documents[0]
    is_store = path.endswith(STORE_NAME) or (isinstance(document.root, dict) and "format_version" in document.root)
    at = document.top if is_store else _pairs_in(document)
    pairs = at.value.values() if isinstance(at.value, dict) else ()
    is_akd = any(isinstance(each, dict) and isinstance(each.get("mapping"), dict) for each in pairs)
    schema = "stored-mappings" if is_store else "akd-mappings" if is_akd else "field-mappings"
    report.add_faults(document, faults := validate(document, at, schema))
    if faults:
        return [], report
    return list(_stored(at.value) if is_store else _by_pair(at.value, is_akd=is_akd)), report


def _pairs_in(document: Document) -> At:
    root = document.root
    return At(root, "mappings") if isinstance(root, dict) and "mappings" in root else document.top


def _stored(root: Object) -> Iterable[Entry]:
    for raw in root["mappings"]:
        yield Entry(At(raw, "source_type"), At(raw, "target_type"), At(raw, "input"), At(raw, "output"), False, True)


def _by_pair(pairs: Object, *, is_akd: bool) -> Iterable[Entry]:
    for key, entry in pairs.items():
        if (arrow := key.find("->")) < 0:
            continue
        at, fields = At(pairs, key, True), entry["mapping"] if is_akd else entry
        source = at.within(len(key) - len(key.lstrip()), len(key[:arrow].rstrip()))
        target = at.within(len(key) - len(key[arrow + 2 :].lstrip()), len(key.rstrip()))
        # AKD stores every reply as approved, so its own threshold has to say which ones count.
        is_approved = not is_akd or (entry["user_approved"] and entry["confidence"] >= 0.8)
        for name in fields:
            yield Entry(source, target, At(fields, name, True), At(fields, name), not is_akd, is_approved)


def load_mappings(paths: Iterable[str], read_file: Callable[[str], bytes]) -> KnownMappings:
    """An earlier file wins."""
    explicit: dict[tuple[str, str], dict[str, str]] = {}
    approved: dict[tuple[str, str], dict[str, str]] = {}
    for path in paths:
        for entry in _sound_entries(read_file(path), path):
            if entry.is_approved:
                pair = entry.source_type.text, entry.target_type.text
                fields = (explicit if entry.is_explicit else approved).setdefault(pair, {})
                fields.setdefault(entry.input.text, entry.output.text)
    return KnownMappings(explicit, approved)


def _sound_entries(content: bytes, path: str) -> list[Entry]:
    entries, report = read_mappings(content, path)
    if report.findings:
        raise SetupError(f"the mappings in {path} are damaged, and were left as they are", report.findings)
    return entries


def remember(path: str, approvals: Iterable[Approval]) -> None:
    """Each takes the place of an earlier one for its input."""
    from datetime import UTC, datetime

    now = datetime.now(UTC).isoformat(timespec="seconds")
    new = {approval[:3]: approval._asdict() | {"approved_at": now} for approval in approvals}
    _update(path, lambda entries: list(({_identity(entry): entry for entry in entries} | new).values()))


def forget(path: str, approvals: Iterable[Approval]) -> None:
    gone = {approval[:4] for approval in approvals}
    _update(path, lambda entries: [entry for entry in entries if (*_identity(entry), entry["output"]) not in gone])


def _identity(entry: Object) -> tuple[Any, ...]:
    return tuple(entry[key] for key in _IDENTITY)


def _update(path: str, change: Callable[[list[Object]], list[Object]]) -> None:
    from filelock import FileLock, Timeout

    from wirelint.project.files import replace_file

    folder = os.path.dirname(path)
    try:
        os.makedirs(folder, exist_ok=True)
        with FileLock(f"{path}.lock", timeout=_SECONDS_FOR_LOCK):
            stored: Object = {"format_version": FORMAT_VERSION, "mappings": []}
            if os.path.exists(path):
                _sound_entries(content := read_bytes(path), path)
                stored = json.loads(content)
            elif not os.path.exists(ignore_file := os.path.join(folder, ".gitignore")):
                replace_file(ignore_file, b"*.lock\n")
            stored["mappings"] = sorted(change(stored["mappings"]), key=_identity)
            replace_file(path, (json.dumps(stored, indent=2, ensure_ascii=False) + "\n").encode())
    except Timeout:
        raise SetupError(f"another program holds {path}.lock; try again when it has finished") from None
    except OSError as error:
        raise SetupError(f"cannot write {path}: {error.strerror}") from None
