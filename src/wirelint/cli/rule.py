"""`wirelint rule`."""

from argparse import Namespace

from wirelint.project.disk import SetupError
from wirelint.rules import RULES
from wirelint.wording import quote, suggest


def run(arguments: Namespace) -> int:
    if arguments.name is None:
        for rule in RULES.values():
            print(f"{rule.name:22}{rule.severity:9}{rule.summary}")
    elif arguments.name in RULES:
        print(RULES[arguments.name].page(heading="#"))
    else:
        raise SetupError(f"there is no rule {quote(arguments.name)}; {suggest(arguments.name, RULES)}")
    return 0
