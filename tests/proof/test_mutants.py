"""A few of the faults that `scripts/prove.py mutants` plants in the passes."""

import os
import subprocess
import sys

import pytest

from referees import CHECKOUT


@pytest.mark.executes
def test_no_fault_gives_wrong_output(long_run):
    count = 300 if long_run else 6
    done = subprocess.run(
        [sys.executable, CHECKOUT / "scripts" / "prove.py", "mutants", "--count", str(count)],
        env={**os.environ, "PYTHONPATH": str(CHECKOUT / "src")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    summary = done.stdout.splitlines()[-1]
    assert summary.startswith(f"{count} of ")
    assert summary.endswith(" 0 WRONG")
