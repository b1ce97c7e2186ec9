import subprocess
import sys

import pytest

from support import ROOT


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_after_many_edits_the_diagnostics_are_those_of_a_fresh_server():
    command = [sys.executable, "-m", "benchmarks.soak", "--edits", "500", "--documents", "10"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(done.stdout.split()[1]) > 0
