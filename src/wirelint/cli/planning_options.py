"""The arguments of `build`, `plan` and `catalog`."""

from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from wirelint.dialects.skeleton import BUILDABLE


def add_planning_commands(commands: Any) -> None:
    build = commands.add_parser("build", help="make a workflow from a plan file, without a model")
    build.add_argument("plan", metavar="PLAN", help="a plan in JSON or YAML, or - for standard input")
    _add_target(build)
    _add_output(build)

    plan = commands.add_parser("plan", help="make a workflow from a request, in a conversation with a model")
    plan.add_argument("request", nargs="?", metavar="REQUEST", help="what the workflow is to do")
    _add_target(plan, default=None)
    _add_output(plan)
    plan.add_argument("--quick", action="store_true", help="ask no questions")
    plan.add_argument("--history", metavar="FILE", help="save the conversation here, and resume it if it is there")
    plan.add_argument("--save-plan", metavar="FILE", help="keep the plan too, for `wirelint build`")
    plan.add_argument("--max-turns", type=_positive, metavar="N", help="give up after this many replies")
    plan.add_argument("--window", type=_positive, metavar="TOKENS", help="the size of the model's context window")
    plan.add_argument("--model", metavar="NAME", help="as litellm names it (default: WIRELINT_MODEL)")
    plan.add_argument("--api-base", metavar="URL", help="the model's endpoint (default: WIRELINT_API_BASE)")

    catalog = commands.add_parser("catalog", help="list the node types, with their inputs and outputs")
    catalog.add_argument("types", nargs="*", metavar="TYPE", help="only these")
    _add_target(catalog)
    catalog.add_argument("--json", action="store_true", help="print JSON")


def _add_target(command: ArgumentParser, default: str | None = BUILDABLE[0]) -> None:
    command.add_argument("--dialect", choices=BUILDABLE, default=default, help=f"default: {BUILDABLE[0]}")
    command.add_argument("--catalog", action="append", default=[], metavar="PATH", help="a catalog file or folder")


def _add_output(command: ArgumentParser) -> None:
    command.add_argument("-o", "--output", metavar="FILE", help="a .json or .yaml file (default: standard output)")
    command.add_argument("--force", action="store_true", help="replace a file that exists")


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError("give a whole number above 0")
    return int(text)
