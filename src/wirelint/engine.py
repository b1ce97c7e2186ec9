"""The whole pipeline for one file. It is pure: content and options in, findings out."""

from collections.abc import Iterator

from wirelint.analysis.dataflow import analyse
from wirelint.dialects import DIALECTS
from wirelint.dialects.dialect import Clues, Context, Dialect
from wirelint.model.findings import Fault
from wirelint.report import Checked, Options, Report
from wirelint.rules import RULES
from wirelint.syntax.document import Document, Problem, Source
from wirelint.syntax.read import language_of, read
from wirelint.validation.schemas import validate
from wirelint.wording import printable, quote


def lint(content: str | bytes, path: str, options: Options) -> Report:
    """Never raises: a bug of ours becomes a finding in this one file."""
    report = Report(path, Source("", [], []), options)
    try:
        if _is_plainly_other(content, path, options):
            return report
        report.source = read(content, options.language or language_of(path))
        _check_source(report, content, options)
        if (report.dialect or report.kind or report.findings) and (
            options.ignores or "wirelint:" in report.source.text
        ):
            from wirelint.suppression.silencing import silence

            silence(report)
    except Exception as error:
        report.add_problems([internal_error(error)])
    return report


def internal_error(error: Exception) -> Problem:
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    summary = f"wirelint failed on this file in {quote(frame.name)}: {printable(repr(error)[:200])}"
    return Problem("internal-error", (0, 0), summary, "please report it, with the file if you can")


def lint_again(report: Report, text: str) -> Report:
    """Another text of the same file, read as the first was."""
    is_yaml = any(document.is_yaml for document in report.source.documents)
    language = report.options.language or language_of(report.path) or ("yaml" if is_yaml else "json")
    return lint(
        text, report.path, report.options._replace(language=language, last_dialect=report.dialect, is_named=True)
    )


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _is_plainly_other(content: str | bytes, path: str, options: Options) -> bool:
    """Most files of a repository are, and need no parsing."""
    if options.is_named or options.dialect or options.last_dialect or options.check_support:
        return False
    from wirelint.dialects.sieve import may_be_workflow

    return not may_be_workflow(content, _file_name(path))


def _check_source(report: Report, content: str | bytes, options: Options) -> None:
    source = report.source
    clues = Clues(_file_name(report.path), options.is_named)
    recognised = [(document, _dialect_of(document, clues, options)) for document in source.documents]
    unread: list[tuple[Document, Fault]] = []
    for outer, owner, held in _unpacked(source):
        if isinstance(held, Fault):
            unread.append((outer, held))
        else:
            recognised += [(document, owner) for document in held.documents]
            source = source._replace(problems=source.problems + held.problems)
    is_broken = any(problem.rule != "duplicate-key" for problem in source.problems)
    workflows = [(document, dialect) for document, dialect in recognised if dialect]
    if not workflows and options.check_support:
        options.check_support(report)
        if report.kind:
            return
    if not workflows and is_broken:
        from wirelint.dialects.sieve import broken_dialect

        # Too little is left to tell, so the syntax is all that is reported.
        report.dialect = options.dialect or options.last_dialect or broken_dialect(content, source, clues.file_name)
        if report.dialect or options.is_named:
            report.add_problems(source.problems)
    elif not workflows:
        if options.is_named and not unread:
            report.add_problems([_unknown_dialect(source)])
    else:
        report.dialect = workflows[0][1].name
        report.add_problems(problem for problem in source.problems if problem.summary not in workflows[0][1].excuses)
        for document, dialect in workflows:
            _check_document(report, document, dialect, options)
    for document, fault in unread if workflows or options.is_named else ():
        # Beside a workflow that was checked, it must not fail the run: nothing in the file is wrong.
        report.add_faults(document, [fault._replace(severity="hint") if report.workflows else fault])


def _unpacked(source: Source) -> Iterator[tuple[Document, Dialect, Source | Fault]]:
    for document in source.documents:
        for dialect in DIALECTS.values():
            yield from ((document, dialect, held) for held in (dialect.unpack(document) if dialect.unpack else ()))


def _dialect_of(document: Document, clues: Clues, options: Options) -> Dialect | None:
    if options.dialect:
        return DIALECTS[options.dialect]
    root = document.root
    found = next((dialect for dialect in DIALECTS.values() if dialect.recognises(root, clues)), None)
    if options.last_dialect and isinstance(root, dict | list) and document.doubts(root):
        return DIALECTS[options.last_dialect]
    return DIALECTS[options.dialect_if_workflow] if found and options.dialect_if_workflow else found


def _check_document(report: Report, document: Document, dialect: Dialect, options: Options) -> None:
    for at in dialect.locate(document):
        report.add_faults(document, validate(document, at, dialect.name))
        if at.value is None:
            continue
        for workflow in dialect.lower(at, Context(document, options.catalog)):
            workflow.is_whole = not (report.source.is_partial or document.doubts(at.value))
            facts = analyse(workflow)
            report.workflows.append(checked := Checked(dialect, document, at, facts))
            report.add_faults(document, workflow.faults, checked)
            for rule in RULES.values():
                if rule.check and options.levels.get(rule.name) != "off":
                    report.add_faults(document, rule.check(facts), checked)


def _unknown_dialect(source: Source) -> Problem:
    if not source.documents:
        return Problem("unknown-dialect", (0, 0), "this file is empty", "write a workflow in it")
    document = source.documents[0]
    keys = document.root.keys() if isinstance(document.root, dict) else set()
    # The last dialect is the most general, so it wins a tie.
    nearest = max(reversed(DIALECTS.values()), key=lambda dialect: len(keys & set(dialect.hallmarks)))
    summary = "this is no kind of workflow that wirelint knows: "
    summary += f"the nearest is {nearest.name}, which needs {nearest.lacks(document.root)}"
    return Problem(
        "unknown-dialect", document.span(document.top), summary, "if it is one, name its dialect with `--dialect`"
    )
