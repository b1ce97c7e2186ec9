"""Suggestions for every finding of a file that can have one."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from wirelint.assist.llm import Model, ModelError, UnusableReplyError, ask
from wirelint.assist.questions import Question, Suggestion, about_finding, about_name
from wirelint.dialects.notation import refuse
from wirelint.fixes.collisions import rivals_behind
from wirelint.fixes.listing import Fixer
from wirelint.ide.symbols import symbols_of
from wirelint.model.findings import Finding
from wirelint.syntax.changes import EditRefusedError
from wirelint.wording import quote

_AT_ONCE = 4


class Gathered(NamedTuple):
    """`notes` say why something has no suggestion. After a `failure` the model was asked no more."""

    suggestions: list[Suggestion]
    notes: list[str]
    failure: ModelError | None


def questions_for(fixer: Fixer, names: Iterable[str], notes: list[str]) -> Iterator[Suggestion | Question]:
    """About the findings, and about the nodes and keys in `names`."""
    for finding in _one_for_each_cause(fixer):
        try:
            yield from filter(None, [about_finding(finding, fixer)])
        except EditRefusedError as refusal:
            notes.append(str(refusal))
    for name in names:
        tables = [symbols_of(checked) for checked in fixer.report.workflows]
        found = next(((table, symbol) for table in tables if (symbol := table.named(name))), None)
        yield about_name(*found, fixer) if found else refuse(f"no node or key is named {quote(name)}")


def _one_for_each_cause(fixer: Fixer) -> Iterator[Finding]:
    """All the writers of one key are named together."""
    seen: set[object] = set()
    for finding in fixer.report.findings:
        origin = fixer.report.origin_of(finding)
        rivals = (
            {each[0] for each in rivals_behind(origin.fault, origin.checked.facts)}
            if origin and origin.checked
            else set()
        )
        if seen.isdisjoint(rivals):
            seen |= rivals
            yield finding


async def gather(
    items: list[Suggestion | Question], model: Model, on_answer: Callable[[], object] = lambda: None
) -> Gathered:
    notes: list[str] = []
    failures: list[ModelError] = []
    room = asyncio.Semaphore(_AT_ONCE)

    async def settle(item: Suggestion | Question) -> Suggestion | None:
        if isinstance(item, Suggestion):
            return item
        try:
            async with room:
                return None if failures else item.conclude(await ask(model, item.request), model.name or "")
        except EditRefusedError as refusal:
            notes.append(str(refusal))
        except UnusableReplyError as error:
            notes.append(f"about {item.subject}, {error}")
        except ModelError as error:
            failures.append(error)
        finally:
            on_answer()
        return None

    settled = await asyncio.gather(*map(settle, items))
    return Gathered(list(filter(None, settled)), sorted(notes), failures[0] if failures else None)
