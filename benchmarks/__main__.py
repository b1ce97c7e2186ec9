"""`python -m benchmarks [peers|scaling|mapping]`."""

import sys
from importlib import import_module

SUITES = ("peers", "scaling", "mapping")

suite = sys.argv.pop(1) if len(sys.argv) > 1 else SUITES[0]
if suite not in SUITES:
    sys.exit(f"name one of: {', '.join(SUITES)}")
import_module(f"benchmarks.{suite}").main()
