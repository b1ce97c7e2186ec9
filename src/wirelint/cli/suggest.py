"""`wirelint suggest`: mappings and names for a whole file."""

import asyncio
import json
import os
import sys
from argparse import Namespace
from typing import Any

from tqdm import tqdm

from wirelint.assist.llm import ModelError, chosen_model
from wirelint.assist.questions import CONFIDENT, Question, Suggestion
from wirelint.assist.whole_file import Gathered, gather, questions_for
from wirelint.cli.inputs import STDIN, Input, Linter
from wirelint.cli.saving import save
from wirelint.fixes.applying import apply_some, verified
from wirelint.fixes.listing import Fixer
from wirelint.model.findings import Fix
from wirelint.project.disk import SetupError
from wirelint.project.mappings import remember
from wirelint.syntax.changes import EditRefusedError
from wirelint.wording import count, printable


def run(arguments: Namespace) -> int:
    if arguments.apply and arguments.file == STDIN:
        raise SetupError("--apply needs a file to write to, and not standard input")
    linter = Linter(arguments)
    original = linter.lint(arguments.file)
    report, folder = original.report, os.path.dirname(os.path.abspath(original.report.path))
    if report.problems or not report.workflows:
        unread = [each for each in report.findings if not report.origin_of(each)]
        raise SetupError(f"cannot make suggestions for {report.path}", unread)
    linter.workspace.mappings_of(folder)  # A damaged file of mappings is an error before any model is asked.
    fixer = Fixer(report)
    suggestions, notes, failure = _ask(fixer, arguments)
    applied = _apply(original, suggestions, notes, may_ask=not arguments.json) if arguments.apply else []
    if approvals := [each.wiring.approval for each in applied if each.wiring]:
        remember(linter.workspace.store_of(folder), approvals)
    if arguments.json:
        print(json.dumps([_as_json(each, fixer) | {"applied": each in applied} for each in suggestions], indent=2))
    else:
        for suggestion in suggestions:
            print(_as_text(suggestion, fixer) + (" Applied." if suggestion in applied else ""))
        if suggestions or not failure:
            print(_summary(suggestions, applied, is_applying=arguments.apply))
    for note in notes:
        print("note:", note, file=sys.stderr)
    if failure:
        raise SetupError(str(failure))
    return 0


def _ask(fixer: Fixer, arguments: Namespace) -> Gathered:
    notes: list[str] = []
    try:
        model, items = (
            chosen_model(arguments.model, arguments.api_base),
            list(questions_for(fixer, arguments.name, notes)),
        )
    except (EditRefusedError, ModelError) as error:
        raise SetupError(str(error)) from None
    total = sum(isinstance(item, Question) for item in items)
    with tqdm(
        total=total, desc="Asking", unit="question", leave=False, disable=None if total and model.name else True
    ) as bar:
        gathered = asyncio.run(gather(items, model, bar.update))
    return gathered._replace(notes=[*notes, *gathered.notes])


def _apply(original: Input, suggestions: list[Suggestion], notes: list[str], *, may_ask: bool) -> list[Suggestion]:
    report = original.report
    chosen = [each for each in suggestions if each.confidence >= CONFIDENT or (may_ask and _is_confirmed(each))]
    result = apply_some(report, [each.proposal for each in chosen])
    applied = [each for each in chosen if result and any(each.proposal is other for other in result.proposals)]
    for proposal in (each.proposal for each in chosen if each not in applied):
        try:
            verified(report, proposal.edits, filter(None, [proposal.finding]))
            reason = "it touches what another suggestion changes; run this again"
        except EditRefusedError as refusal:
            reason = str(refusal)
        notes.append(f"not applied: {proposal.repair.title}: {reason}")
    if result:
        save(original, result.report.source.text)
    return applied


def _is_confirmed(suggestion: Suggestion) -> bool:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    print(
        f"{suggestion.proposal.repair.title}? Confidence {suggestion.confidence:.2f}: {suggestion.reason} [y/N] ",
        end="",
    )
    sys.stdout.flush()
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _as_text(suggestion: Suggestion, fixer: Fixer) -> str:
    finding, repair, _, edits = suggestion.proposal
    line = finding.start.line if finding else fixer.text_edits(edits)[0].start.line
    return f"{printable(fixer.report.path)}:{line}: {repair.title} ({suggestion.origin}). {suggestion.reason}".rstrip()


def _as_json(suggestion: Suggestion, fixer: Fixer) -> dict[str, Any]:
    kind, (finding, repair, _, edits), tier, confidence, reason, _ = suggestion
    return {
        "path": fixer.report.path,
        "kind": kind,
        "rule": finding.rule if finding else None,
        "tier": tier.name.lower(),
        "confidence": confidence,
        "reason": reason,
        **Fix(repair.title, repair.safe, fixer.text_edits(edits)).to_json(),
    }


def _summary(suggestions: list[Suggestion], applied: list[Suggestion], *, is_applying: bool) -> str:
    if not suggestions:
        return "No suggestions."
    if not is_applying:
        return f"{count(len(suggestions), 'suggestion')}. Write them with --apply."
    doubtful = sum(each.confidence < CONFIDENT and each not in applied for each in suggestions)
    text = f"Applied {len(applied)} of {count(len(suggestions), 'suggestion')}."
    return text + (
        f" Below confidence {CONFIDENT}, one is applied only if you confirm it in a terminal." * bool(doubtful)
    )
