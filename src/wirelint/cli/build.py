"""`wirelint build`: from a plan file to a workflow."""

import os
import sys
from argparse import Namespace

from wirelint.cli.excerpts import render
from wirelint.cli.inputs import STDIN
from wirelint.planner.builder import Built, build_for
from wirelint.planner.files import Parsed, parse
from wirelint.planner.plan import Plan, PlanError
from wirelint.planner.target import Target
from wirelint.project.disk import SetupError, read_bytes
from wirelint.project.files import replace_file
from wirelint.syntax.limits import MAX_BYTES
from wirelint.syntax.read import Language, language_of
from wirelint.wording import count, printable

REFUSED = 1


def run(arguments: Namespace) -> int:
    path = arguments.plan
    output = Output(arguments.output, force=arguments.force, inputs=[path])
    content = sys.stdin.buffer.read(MAX_BYTES + 1) if path == STDIN else read_bytes(path)
    parsed = parse(content, "<stdin>" if path == STDIN else path, Plan)
    target = Target(arguments.dialect, arguments.catalog, os.path.dirname(path))
    if not target.catalog.entries:
        target = Target(arguments.dialect, arguments.catalog, output.folder)
    try:
        built = build_for(parsed.value, target, output.language)
    except PlanError as error:
        show_refusal(parsed, error)
        return REFUSED
    output.write(built, target)
    return 0


def show_refusal(parsed: Parsed[Plan], error: PlanError) -> None:
    report = parsed.placing(error.objections)
    sys.stderr.write(render(report, report.findings, is_concise=False))
    print(f"Built nothing: {count(len(report.findings), 'error')}.", file=sys.stderr)


class Output:
    """Where a workflow goes: a file, or else standard output. A place that will not do is refused before any work."""

    def __init__(self, path: str | None, *, force: bool, inputs: list[str | None]) -> None:
        self._path = None if path == STDIN else path
        self._force = force
        self.folder = os.path.dirname(self._path or "")
        self.language: Language | None = language_of(self._path or "")
        if self._path is None:
            return
        if not self.language:
            raise SetupError(f"cannot tell whether {path} is to be JSON or YAML; end its name in .json or .yaml")
        refuse_unwritable(self._path, force=force, others=inputs)

    def write(self, built: Built, target: Target) -> None:
        """Says how each input is fed, on standard error if the workflow takes standard output."""
        if self._path:
            refuse_unwritable(self._path, force=self._force, others=[])
            replace_file(self._path, built.text.encode())
        else:
            sys.stdout.write(built.text)
            sys.stdout.flush()
        stream = sys.stdout if self._path else sys.stderr
        if built.warnings:
            report = target.lint(built.text, built.language, self._path or "<stdout>")
            warnings = [finding for finding in report.findings if finding.severity == "warning"]
            stream.write(render(report, warnings, is_concise=False))
        lines = [f"{wire.node}.{wire.input} <- {wire.source} ({wire.origin})" for wire in built.wires]
        lines += [f"{output} -> {key} (collision)" for output, key in built.moved.items()]
        outcome = f"{count(len(built.plan.nodes), 'node')} in {built.dialect}"
        outcome += f", with {count(len(built.warnings), 'warning')}" if built.warnings else ""
        lines.append(f"Wrote {self._path}: {outcome}." if self._path else f"Built {outcome}.")
        print("\n".join(map(printable, lines)), file=stream)


def refuse_unwritable(path: str, *, force: bool, others: list[str | None]) -> None:
    """`others` are the files that the same command reads or writes."""
    if os.path.realpath(path) in map(os.path.realpath, filter(None, others)):
        raise SetupError(f"{path} is given for two purposes; choose another name for one")
    if not os.path.isdir(folder := os.path.dirname(path) or os.curdir):
        raise SetupError(f"cannot write {path}: there is no folder {folder}")
    if os.path.lexists(path) and not force:
        raise SetupError(f"{path} exists; pass --force to replace it")
