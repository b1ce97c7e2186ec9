"""`wirelint map`: merge inputs and outputs into a node's wiring."""

import hashlib
import sys
from argparse import Namespace

from wirelint.cli.excerpts import render
from wirelint.cli.inputs import STDIN, Linter
from wirelint.cli.saving import diff, save
from wirelint.fixes.mapping import map_node
from wirelint.project.disk import SetupError
from wirelint.syntax.changes import EditRefusedError
from wirelint.wording import printable

_REFUSED = 1


def run(arguments: Namespace) -> int:
    if not arguments.input and not arguments.output:
        raise SetupError("there is nothing to map; give --input TARGET=SOURCE or --output SOURCE=TARGET")
    linter = Linter(arguments)
    content = linter.read(arguments.file)
    try:
        digest = hashlib.sha256(content).hexdigest()
        if arguments.if_match is not None and arguments.if_match.lower() != digest:
            raise EditRefusedError(f"the file is stale: its SHA-256 is now {digest}; read it again, and then retry")
        original = linter.lint(arguments.file, content=content)
        after = map_node(original.report, arguments.node, arguments.input, arguments.output)
    except EditRefusedError as refusal:
        print(f"error: {printable(arguments.file)} was not changed: {refusal}", file=sys.stderr)
        return _REFUSED
    known = {(finding.rule, finding.summary) for finding in original.report.findings}
    new = render(after, [each for each in after.findings if (each.rule, each.summary) not in known], is_concise=False)
    if arguments.diff:
        sys.stdout.write(diff(original, after.source.text))
        sys.stderr.write(new)
        return 0
    save(original, after.source.text)
    outcome = "Mapped" if after.source.text != original.report.source.text else "Nothing to change for"
    stream = sys.stderr if arguments.file == STDIN else sys.stdout
    print(f"{new}{outcome} {printable(arguments.node)}.", file=stream)
    return 0
