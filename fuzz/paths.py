"""Every parser of paths and templates, on one text. `harness` says how to run it; `-max_len=200` is enough."""

import atheris
from harness import assert_inside, fuzz

with atheris.instrument_imports(include=["wirelint", "jsonata"]):
    from wirelint.dialects.asl import intrinsics, jsonata_syntax
    from wirelint.dialects.asl import paths as asl
    from wirelint.dialects.common.jsonpath import parse_jsonpath
    from wirelint.dialects.dify import jinja
    from wirelint.dialects.pflow import templates as pflow
    from wirelint.dialects.pilot import paths as pilot
    from wirelint.dialects.wf.paths import parse_dotted
    from wirelint.engine import lint
    from wirelint.model.expressions import Expression, Known
    from wirelint.model.findings import Fault
    from wirelint.model.paths import ParsedPath, PathError
    from wirelint.model.shapes import ANY
    from wirelint.report import Options
    from wirelint.syntax.document import At
    from wirelint.syntax.writing import double_quoted

# These templates are read within a workflow's scope. `TEXT` stands for the input.
_HOSTS = {
    "pilot": """{"workflow_steps": [{"id": "a", "type": "action", "plugin": "p", "action": "x", "params": {"k": TEXT}},
        {"id": "b", "type": "conditional", "condition": TEXT, "then_steps": []}]}""",
    "dify": """{"kind": "app", "app": {"mode": "advanced-chat"}, "workflow": {"graph": {
        "edges": [{"source": "a", "target": "b"}],
        "nodes": [{"id": "a", "data": {"type": "start"}},
            {"id": "b", "data": {"type": "answer", "answer": TEXT}}]}}}""",
}


def assert_parsed(text: str, parsed: object) -> None:
    if isinstance(parsed, PathError):
        assert_inside(text, parsed.span)
    elif isinstance(parsed, ParsedPath):
        assert len(parsed.steps) == len(parsed.spans)
        assert_inside(text, *parsed.spans)


def check_paths(text: str) -> None:
    assert_parsed(text, parse_jsonpath(text, extended=True))
    assert_parsed(text, parse_jsonpath(text, extended=False))
    assert_parsed(text, pilot.parse_path(text))
    path = asl.parse_path(text)
    assert_parsed(text, path if isinstance(path, PathError) else path.parsed)
    dotted = parse_dotted(text)
    assert_parsed(text, dotted if isinstance(dotted, PathError) else ParsedPath(*dotted))


def check_jsonata(text: str) -> None:
    summary = jsonata_syntax.summarise(text)
    assert_parsed(text, summary)
    if isinstance(summary, jsonata_syntax.Summary):
        assert_inside(text, *(span for _, span in summary.calls))
        for read in summary.reads:
            assert_parsed(text, read.parsed)


def check_templates(text: str) -> None:
    def lowered(_: object, at: At) -> Expression:
        assert_inside(text, at.part or (0, 0))
        return Known(ANY, at)

    at = At({"key": text}, "key")
    faults: list[Fault] = []
    if intrinsics.CALL.match(text):
        assert_parsed(text, intrinsics.lower_call(at, lowered, faults))
    pflow.braced(text, at, lowered, faults, in_shell=True)
    pflow.bare(text, at, lowered)
    pflow.single_path(at, lowered, faults)
    uses = jinja.scan(text)
    assert_inside(text, *uses.foreign, *(span for _, span in uses.free), *(each.at.part or (0, 0) for each in faults))
    for dialect, host in _HOSTS.items():
        report = lint(host.replace("TEXT", double_quoted(text)), "any.json", Options(dialect=dialect))
        assert not (failures := [each.message for each in report.findings if each.rule == "internal-error"]), failures


def target(data: bytes) -> None:
    text = data.decode(errors="replace")
    check_paths(text)
    check_jsonata(text)
    check_templates(text)


if __name__ == "__main__":
    fuzz(target)
