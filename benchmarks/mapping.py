"""How well inputs are mapped: `python -m benchmarks mapping [--model NAME] [--api-base URL]`.

Each question becomes a workflow with one unfed input, and takes the path of `wirelint suggest`.
"""

import argparse
import asyncio
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from tqdm import tqdm

from benchmarks.measuring import print_table
from wirelint.api import setup_for
from wirelint.assist.llm import Model, ModelError, chosen_model
from wirelint.assist.questions import CONFIDENT, Question, Suggestion
from wirelint.assist.whole_file import gather, questions_for
from wirelint.engine import lint
from wirelint.fixes.listing import Fixer
from wirelint.report import Report
from wirelint.syntax.changes import apply_edits

QUESTIONS = Path(__file__).with_name("mapping_questions.yaml")
HEADING = ("Model", "Questions", "Count", "Right", "Wrong", "Unanswered", f"Wrong at confidence {CONFIDENT} or more")


class Case(NamedTuple):
    """`answer` is the path that should feed the input, if any should."""

    report: Report
    answer: str | None


def load_cases() -> list[Case]:
    questions = yaml.safe_load(QUESTIONS.read_text(encoding="utf-8"))
    return [_case(question, f"question-{number}.json") for number, question in enumerate(questions, 1)]


def _case(question: dict[str, Any], path: str) -> Case:
    types: dict[str, dict[str, dict[str, object]]] = {}
    for side, fields in ("outputs", question["given"]), ("inputs", question["wants"]):
        for field, text in fields.items():
            (node, name), (kind, description) = field.split("."), text.split("; ", 1)
            interface = types.setdefault(node, {"inputs": {}, "outputs": {}})
            interface[side][name] = {"type": kind, "description": description}
    # A shared store would feed an input from an output of its name, and leave nothing to ask.
    workflow = {"store": "namespaced", "nodes": [{"id": node, "type": node} for node in types]}
    _, options = setup_for(None, {"nodes": types})
    report = lint(json.dumps(workflow, indent=2), path, options._replace(dialect="flow"))
    answer = question["answer"]
    return Case(report, answer and "$.{}.outputs.{}".format(*answer.split(".")))


def _suggestions(cases: Sequence[Case], model: Model) -> dict[str, Suggestion]:
    """By the path of the case."""
    items = [item for case in cases for item in questions_for(Fixer(case.report), (), [])]
    total = sum(isinstance(item, Question) for item in items)
    with tqdm(total=total, unit="question", leave=False, disable=None if model.name else True) as bar:
        suggestions, _, failure = asyncio.run(gather(items, model, bar.update))
    if failure and model.name:
        raise failure
    return {each.proposal.finding.path: each for each in suggestions if each.proposal.finding}


def _source(case: Case, suggestion: Suggestion) -> str:
    """What the edited workflow reads."""
    edited = json.loads(apply_edits(case.report.source.text, suggestion.proposal.edits))
    (source,) = edited["nodes"][-1]["io_map"].values()
    return str(source)


def score(cases: Sequence[Case], model: Model) -> Iterator[tuple[object, ...]]:
    """Two rows under `HEADING`. Where no answer is right, unanswered is the good outcome."""
    suggestions = _suggestions(cases, model)
    for title, has_answer in ("with an answer", True), ("with no answer", False):
        group = [case for case in cases if bool(case.answer) is has_answer]
        tally: Counter[str] = Counter()
        for case in group:
            if not (suggestion := suggestions.get(case.report.path)):
                tally["unanswered"] += 1
            elif _source(case, suggestion) == case.answer:
                tally["right"] += 1
            else:
                tally.update(wrong=1, confident=suggestion.confidence >= CONFIDENT)
        counts = (tally[outcome] for outcome in ("right", "wrong", "unanswered", "confident"))
        yield model.name or "none", title, len(group), *counts


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks mapping", description="Score field mapping.")
    parser.add_argument("--model", help="as litellm names it (default: WIRELINT_MODEL)")
    parser.add_argument("--api-base", metavar="URL", help="the model's endpoint (default: WIRELINT_API_BASE)")
    options, cases = parser.parse_args(arguments), load_cases()
    try:
        model = chosen_model(options.model, options.api_base)
        rows = [*score(cases, Model(None)), *(score(cases, model) if model.name else ())]
    except ModelError as error:
        sys.exit(f"error: {error}")
    print_table(HEADING, rows)
