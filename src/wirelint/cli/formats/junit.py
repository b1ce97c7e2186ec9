"""JUnit XML: a suite for each file and a case for each finding, which fails if the finding fails the run."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from wirelint.cli.formats import CheckedFile, Run
from wirelint.cli.formats.concise import with_related
from wirelint.wording import printable


def render(run: Run) -> str:
    root = Element("testsuites", name="wirelint")
    root.extend([_suite(file, run) for file in run.files])
    _add_counts(root)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _suite(file: CheckedFile, run: Run) -> Element:
    """`printable` also keeps out the characters that XML cannot hold."""
    path = printable(file.path)
    suite = Element("testsuite", name=path)
    for finding in file.findings:
        name = f"{finding.rule} at {finding.start.line}:{finding.start.column}: {printable(finding.summary)}"
        case = SubElement(suite, "testcase", name=name, classname=path)
        if finding.severity in run.failing:
            detail = SubElement(case, "failure", type=finding.rule, message=printable(finding.message))
        else:
            detail = SubElement(case, "system-out")
        detail.text = with_related(finding)
    if not file.findings:
        SubElement(suite, "testcase", name="no findings", classname=path)
    _add_counts(suite)
    return suite


def _add_counts(element: Element) -> None:
    tests, failures = (str(len(element.findall(f".//{tag}"))) for tag in ("testcase", "failure"))
    element.attrib |= {"tests": tests, "failures": failures, "errors": "0"}
