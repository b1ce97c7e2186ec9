"""`wirelint graph`: a workflow as Mermaid, or as one HTML page."""

import os
import sys
from argparse import Namespace

from wirelint.cli.inputs import Linter
from wirelint.ide.graph import FORMATS, CannotDraw, picture_of
from wirelint.project.disk import SetupError

# What Mermaid draws unless its `maxTextSize` is raised.
_MERMAID_CHARACTERS = 50_000
_IMAGES = (".png", ".svg", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")


def run(arguments: Namespace) -> int:
    output = arguments.output
    if output and output.lower().endswith(_IMAGES):
        raise SetupError(f"{output} would be no image; name it .html for a page, or .mmd for Mermaid")
    report = Linter(arguments).lint(arguments.file).report
    format_name = arguments.format or ("html" if output and output.lower().endswith((".html", ".htm")) else "mermaid")
    try:
        picture = picture_of(report, with_data=not arguments.no_data)
        text = FORMATS[format_name](picture)
    except CannotDraw as error:
        raise SetupError(f"cannot draw {report.path}: {error}") from None
    if output in (None, "-"):
        sys.stdout.write(text)
    else:
        _write(output, text, arguments.file)
    if format_name == "mermaid" and len(text) > _MERMAID_CHARACTERS:
        print("note: this is more than Mermaid draws by default; try --no-data or --format html", file=sys.stderr)
    return 0


def _write(path: str, text: str, workflow_path: str) -> None:
    if os.path.exists(path) and os.path.exists(workflow_path) and os.path.samefile(path, workflow_path):
        raise SetupError(f"{path} is the workflow itself; give the picture another name")
    try:
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise SetupError(f"cannot write {path}: {error.strerror}") from None
