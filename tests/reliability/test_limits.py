"""Past a limit the file is refused. Just below it, everything works."""

import json
import random

import pytest
from benchmarks.chains import CHAINS

from large_workflows import NESTINGS, chain, nested
from mangling import try_everything
from support import report_of
from wirelint import check
from wirelint.syntax.limits import MAX_DEPTH, MAX_DOCUMENTS, MAX_SLIPS, MAX_VALUES
from wirelint.syntax.read import read


@pytest.mark.parametrize("name", NESTINGS)
def test_nothing_overflows_the_stack_at_the_deepest_nesting(name):
    text = json.dumps(nested(name, MAX_DEPTH), indent=1)
    report = report_of(text)
    assert (report.dialect, report.problems) == (name.split()[0], [])
    innermost = max(text.split("\n"), key=lambda line: len(line) - len(line.lstrip()))
    try_everything(report, text.index(innermost) + len(innermost) - 3, random.Random(0))


@pytest.mark.parametrize("dialect", CHAINS)
def test_a_chain_of_20000_nodes_is_followed_to_its_end(dialect):
    report = report_of(json.dumps(chain(dialect, 20_000), indent=0))
    assert report.dialect == dialect
    (error,) = (each for each in report.findings if each.severity == "error")
    assert (error.rule, "step_none" in error.message) == ("unresolved-reference", True)


@pytest.mark.parametrize(
    ("member", "end"), [("0,", "0]"), ("0,", "0"), ("[0,],", "]"), ('"[a,\\"",', "{}]"), ("{}, /* , */", "0]")]
)
def test_too_many_json_values_are_refused_whether_or_not_the_text_is_sound(member, end):
    (finding,) = check(f"[{member * MAX_VALUES}{end}", path="a.json")
    assert (finding.rule, "1,000,000 values" in finding.message) == ("limit-exceeded", True)


def test_yaml_without_aliases_has_the_same_limit():
    (problem,) = read("- 0\n" * (MAX_VALUES + 1), "yaml").problems
    assert (problem.rule, "1,000,000 values" in problem.summary) == ("limit-exceeded", True)


def test_only_values_count_towards_the_limit():
    source = read("[" + '",[{",' * (MAX_VALUES - 2) + "[ ], {} /* ,[{ */]", "jsonc")
    assert (source.problems, len(source.documents[0].root)) == ([], MAX_VALUES)


def test_recovery_gives_up_on_endless_slips():
    (finding,) = check("[" + "0 " * (MAX_SLIPS + 2), path="a.json")
    assert (finding.rule, "100,000 places" in finding.message) == ("limit-exceeded", True)


def test_the_aliases_of_all_documents_count_together():
    document = "a: &a [" + "0, " * 1000 + "]\nb: [" + "*a, " * 600 + "]\n"
    assert not read(document, "yaml").problems
    assert [each.rule for each in read(f"{document}---\n{document}", "yaml").problems] == ["limit-exceeded"]


def test_endless_yaml_documents_are_refused():
    (problem,) = read("--- 0\n" * (MAX_DOCUMENTS + 1), "yaml").problems
    assert (problem.rule, "50,000 YAML documents" in problem.summary) == ("limit-exceeded", True)
