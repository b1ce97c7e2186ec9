"""`python -m benchmarks [peers|scaling|mapping|soak]`."""

import compileall
import sys
from importlib import import_module
from pathlib import Path

SUITES = ("peers", "scaling", "mapping", "soak")

suite = sys.argv.pop(1) if len(sys.argv) > 1 else SUITES[0]
if suite not in SUITES:
    sys.exit(f"name one of: {', '.join(SUITES)}")
for folder in "src", "server":  # As pip does when it installs a package, and has done for the Python peer.
    compileall.compile_dir(Path(__file__).parent.parent / folder, quiet=1)
import_module(f"benchmarks.{suite}").main()
