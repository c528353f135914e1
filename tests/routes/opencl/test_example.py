"""The shipped example runs as a user would run it."""

import os
import subprocess
import sys

import pytest

from referees import CHECKOUT, opencl

EXAMPLES = CHECKOUT / "examples"
STEPS = {1: 0, 6: 8, 7: 16, 27: 111, 97: 118}


@pytest.mark.executes
def test_the_script_prints_what_the_source_computes():
    command, variables = [sys.executable, EXAMPLES / "run_opencl.py"], opencl.environment()
    printed = subprocess.check_output(command, env=os.environ | variables, text=True, timeout=300)
    assert printed.splitlines() == [f"{n} reaches 1 in {count} steps" for n, count in STEPS.items()]
    source = (EXAMPLES / "collatz.cl").read_text()
    assert opencl.run_words(source, list(STEPS), "collatz") == list(STEPS.values())
