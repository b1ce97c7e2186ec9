"""SARIF 2.1.0, for code scanning."""

import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from wirelint import __version__
from wirelint.cli.formats import Run, repository_path
from wirelint.model.findings import Finding, Fix, Related, TextEdit
from wirelint.rules import RULES
from wirelint.rules.rule import Rule

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}
_RULE_INDEX = {name: index for index, name in enumerate(RULES)}
_LINK_SIGN = re.compile(r"[\\\[\]]")

Json = dict[str, Any]


def render(run: Run) -> str:
    sarif_run = {
        "tool": {"driver": {"name": "wirelint", "version": __version__, "rules": list(map(_rule, RULES.values()))}},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [_result(finding, fingerprint) for finding, fingerprint in run.fingerprinted()],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [sarif_run]}, indent=2) + "\n"


def _rule(rule: Rule) -> Json:
    """Without the examples, whose braces some viewers would show doubled."""
    prose = (rule.documentation or rule.name).partition("\nWrong:")[0].strip()
    explanation = _message(f"{prose}\n\n`wirelint rule {rule.name}` prints this rule's page.")
    return {
        "id": rule.name,
        "shortDescription": _message(rule.summary or rule.name),
        "fullDescription": _message(" ".join(prose.split("\n\n")[0].split())),
        "help": {**explanation, "markdown": explanation["text"]},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _result(finding: Finding, fingerprint: str) -> Json:
    result = {
        "ruleId": finding.rule,
        "ruleIndex": _RULE_INDEX[finding.rule],
        "level": _LEVELS[finding.severity],
        "message": _message(finding.message),
        "locations": [_location(finding)],
        "partialFingerprints": {"wirelint/v1": fingerprint},
    }
    related = [
        {"id": number, **_location(each), "message": _message(each.message)}
        for number, each in enumerate(finding.related, 1)
    ]
    optional = {"relatedLocations": related, "fixes": [_fix(fix, finding.path) for fix in finding.fixes]}
    return result | {key: value for key, value in optional.items() if value}


def _fix(fix: Fix, path: str) -> Json:
    replacements = [{"deletedRegion": _region(edit), "insertedContent": {"text": edit.text}} for edit in fix.edits]
    return {
        "description": _message(fix.title),
        "artifactChanges": [{"artifactLocation": _artifact(path), "replacements": replacements}],
        "properties": {"safe": fix.safe},
    }


def _location(located: Finding | Related) -> Json:
    return {"physicalLocation": {"artifactLocation": _artifact(located.path), "region": _region(located)}}


def _artifact(path: str) -> Json:
    name = repository_path(path)
    if os.path.isabs(name):
        return {"uri": Path(name).as_uri()}
    return {"uri": quote(os.fsencode(name)), "uriBaseId": "%SRCROOT%"}


def _region(located: Finding | Related | TextEdit) -> Json:
    start, end = located.start, located.end
    return {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column}


def _message(text: str) -> Json:
    """Even in plain text, `{0}` is a placeholder and `[a](b)` a link."""
    if "](" in text:
        text = _LINK_SIGN.sub(r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}
