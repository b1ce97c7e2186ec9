"""Arguments and exit codes. Each command's code is imported only when it runs."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from wirelint import SetupError, __version__
from wirelint.cli.planning_options import add_planning_commands
from wirelint.dialects import DIALECTS
from wirelint.wording import printable

USAGE_ERROR = 2
_INTERRUPTED, _BROKEN_PIPE = 130, 141
_OUTPUT_FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab", "junit")


def main(arguments: Sequence[str] | None = None) -> int:
    # A run makes many objects and few cycles, so frequent collection is only a cost.
    gc.set_threshold(200_000, 50, 100)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        status: int = import_module(f"wirelint.cli.{options.command}").run(options)
        sys.stdout.flush()
    except SetupError as error:
        print("error:", "\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
        return USAGE_ERROR
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes it again at exit.
        return _BROKEN_PIPE
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="wirelint", description="A type checker for workflow files.")
    parser.add_argument("--version", action="version", version=f"wirelint {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    check = commands.add_parser("check", help="lint files and folders")
    check.add_argument("paths", nargs="*", metavar="PATH", help="files, folders, or - for standard input (default: .)")
    _add_reading_options(check)
    check.add_argument("--output-format", choices=_OUTPUT_FORMATS, default="text")
    check.add_argument("--select", action="extend", type=_names, metavar="RULES", help="report only these rules")
    check.add_argument("--ignore", action="extend", type=_names, default=[], metavar="RULES", help="leave these out")
    check.add_argument("--fail-on", choices=("error", "warning"), default="error", help="the least severity that fails")
    check.add_argument("--exit-zero", action="store_true", help="exit with 0 whatever is found")
    check.add_argument("--fix", action="store_true", help="apply the safe fixes")
    check.add_argument("--unsafe-fixes", action="store_true", help="with --fix or --diff, apply best guesses too")
    check.add_argument("--diff", action="store_true", help="show what --fix would change, and change nothing")
    baseline = check.add_mutually_exclusive_group()
    baseline.add_argument("--baseline", metavar="FILE", help="report only the findings that this baseline lacks")
    baseline.add_argument("--write-baseline", metavar="FILE", help="record the present findings as a baseline")
    check.add_argument("--only-workflows", action="store_true", help="pass over named files as a folder's are")
    check.add_argument("--jobs", type=_positive, metavar="N", help="processes to use (default: as many as pay)")

    suggest = commands.add_parser("suggest", help="propose mappings and names, with a model where one is needed")
    suggest.add_argument("file", metavar="FILE")
    suggest.add_argument("--apply", action="store_true", help="write them, and remember the model's mappings")
    suggest.add_argument("--name", action="append", default=[], metavar="NAME", help="a node or key to name better")
    suggest.add_argument("--json", action="store_true", help="print JSON")
    _add_model_options(suggest)
    _add_reading_options(suggest)

    mapping = commands.add_parser("map", help="merge inputs and outputs into a node's wiring")
    mapping.add_argument("file", metavar="FILE")
    mapping.add_argument("node", metavar="NODE")
    for option, form in ("--input", "TARGET=SOURCE"), ("--output", "SOURCE=TARGET"):
        mapping.add_argument(option, action="append", default=[], type=_pair, metavar=form, help="repeatable")
    mapping.add_argument("--if-match", metavar="SHA256", help="refuse unless the file still has this digest")
    mapping.add_argument("--diff", action="store_true", help="show the change, and do not make it")
    _add_reading_options(mapping)

    inspect = commands.add_parser("inspect", help="show a workflow's nodes, outputs and collisions")
    inspect.add_argument("file", metavar="FILE")
    _add_reading_options(inspect)
    inspect.add_argument("--json", action="store_true", help="print JSON")

    add_planning_commands(commands)

    graph = commands.add_parser("graph", help="draw a workflow as Mermaid, or as one HTML page")
    graph.add_argument("file", metavar="FILE")
    _add_reading_options(graph)
    graph.add_argument("--format", choices=("mermaid", "html"), help="default: html if PATH ends so, else mermaid")
    graph.add_argument("-o", "--output", metavar="PATH", help="write to this file, not to standard output")
    graph.add_argument("--no-data", action="store_true", help="draw the routes only")

    rule = commands.add_parser("rule", help="list the rules, or explain one")
    rule.add_argument("name", nargs="?", metavar="NAME")
    return parser


def _add_reading_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--dialect", choices=sorted(DIALECTS), help="read in this dialect, whatever the content says")
    command.add_argument("--catalog", action="append", default=[], metavar="PATH", help="a catalog file or folder")
    command.add_argument("--stdin-filename", metavar="NAME", help="the path that standard input stands for")


def _add_model_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--model", help="as litellm names it (default: WIRELINT_MODEL)")
    command.add_argument("--api-base", metavar="URL", help="the model's endpoint (default: WIRELINT_API_BASE)")


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("give a whole number above 0")
    return int(text)


def _pair(text: str) -> tuple[str, str]:
    left, _, right = text.partition("=")
    if not left or not right:
        raise argparse.ArgumentTypeError("give two names with = between them")
    return left, right
