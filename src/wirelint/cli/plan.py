"""`wirelint plan`: a conversation in the terminal. It goes to standard error, and leaves standard output free."""

import asyncio
import os
import sys
from argparse import Namespace
from collections.abc import Coroutine
from itertools import count
from typing import Any, TypeVar

from wirelint.assist.llm import ModelError, chosen_model
from wirelint.cli.build import REFUSED, Output, refuse_unwritable, show_refusal
from wirelint.dialects.skeleton import BUILDABLE
from wirelint.planner.conversation import MAX_TURNS, ConversationError, Planner, Turn
from wirelint.planner.files import dump, parse
from wirelint.planner.history import History, Question
from wirelint.planner.plan import Plan, PlanError
from wirelint.project.disk import SetupError, read_bytes
from wirelint.project.files import replace_file
from wirelint.wording import printable

T = TypeVar("T")


def run(arguments: Namespace) -> int:
    try:
        with asyncio.Runner() as runner:
            return _Talk(arguments, runner).run()
    except ModelError as error:
        raise SetupError(str(error)) from None
    except ConversationError as error:
        _say(f"error: {error}")
        return REFUSED


class _Talk:
    """The event loop runs only while the model works, so that Ctrl-C reaches a prompt at once."""

    def __init__(self, arguments: Namespace, runner: asyncio.Runner) -> None:
        self._arguments = arguments
        self._runner = runner
        path = arguments.history
        self._output = Output(arguments.output, force=arguments.force, inputs=[path, arguments.save_plan])
        if arguments.save_plan:
            refuse_unwritable(arguments.save_plan, force=arguments.force, others=[path])
        if path:
            refuse_unwritable(path, force=True, others=[])
        self._saved = read_bytes(path) if path and os.path.exists(path) else None
        self._resumed = parse(self._saved, path, History).value if self._saved else None
        self._planner = Planner(
            arguments.dialect or (self._resumed.dialect if self._resumed else BUILDABLE[0]),
            catalogs=arguments.catalog,
            folder=os.curdir,
            model=chosen_model(arguments.model, arguments.api_base),
            quick=arguments.quick,
            max_turns=arguments.max_turns or MAX_TURNS,
            window=arguments.window,
            tell=lambda note: _say(f"note: {note}"),
        )

    def run(self) -> int:
        is_ready = False
        try:
            self._converse()
            is_ready = True
            built = self._wait(self._planner.generate(self._output.language))
            self._output.write(built, self._planner.target)
        except PlanError as error:
            path = self._keep_plan(error.plan)
            show_refusal(parse(dump(error.plan, path), path, Plan), error)
            return REFUSED
        except BaseException:
            # A history holds the steps, but not the values that were found for them.
            if self._planner.plan and (is_ready or not self._arguments.history):
                self._keep_plan(self._planner.plan)
            raise
        if self._arguments.save_plan:
            self._keep_plan(built.plan)
        return 0

    def _converse(self) -> None:
        planner, request = self._planner, self._arguments.request
        if self._resumed:
            # To run the same command again is to go on, not to say the same thing twice.
            is_repeated = (request or "") in ("", self._resumed.messages[0].content)
            turn = self._wait(planner.resume(self._resumed, None if is_repeated else request))
        else:
            if request is None and not self._arguments.quick:
                _say("What is the workflow to do?")
                request = _read_answer(None)
            turn = self._wait(planner.start(request or ""))
        _show(turn)
        while not turn.is_ready:
            planner.require_another_turn()
            _show(turn := self._wait(planner.respond(_read_answer(turn.question))))

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        """The history is saved whatever comes of it, unless another program has changed its file."""
        try:
            return self._runner.run(work)
        finally:
            if (path := self._arguments.history) and self._planner.history:
                replace_file(path, content := dump(self._planner.history, path), expected=self._saved)
                self._saved = content

    def _keep_plan(self, plan: Plan) -> str:
        names = (f"wirelint{f'-{number}' * (number > 1)}.plan.json" for number in count(1))
        paths = (os.path.join(self._output.folder, name) for name in names)
        path: str = self._arguments.save_plan or next(each for each in paths if not os.path.lexists(each))
        replace_file(path, dump(plan, path))
        _say(f"The plan is in {path}, for `wirelint build`.")
        return path


def _show(turn: Turn) -> None:
    _say(f"[{turn.phase.replace('_', ' ')}] {turn.message}")
    for number, node in enumerate(turn.plan.nodes if turn.plan else (), 1):
        _say(f"  step {number}: {node.type}" + (f" - {node.reason}" if node.reason else ""))
    for problem in turn.problems:
        _say(f"This plan will not do: {problem}")
    if question := turn.question:
        _say(question.text)
        for number, option in enumerate(question.options, 1):
            _say(f"  {number}. {option}")
        if question.suggested_answer:
            _say(f"Press Enter for: {question.suggested_answer}")


def _read_answer(question: Question | None) -> str:
    """A number picks that option, unless it is an option itself."""
    options = question.options if question else []
    numbered = {str(number): option for number, option in enumerate(options, 1) if str(number) not in options}
    while True:
        print("> ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace")
        if not line or not sys.stdin.isatty():
            _say("")
        if not line:
            raise ConversationError("the input ended before a plan was ready; answer the questions, or pass --quick")
        text = line.strip() or (question and question.suggested_answer) or ""
        if text.strip():
            return numbered.get(text, text) if line.strip() else text


def _say(text: str) -> None:
    print("\n".join(map(printable, text.split("\n"))), file=sys.stderr)
