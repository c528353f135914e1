"""Each script and benchmark starts, although no test runs it to its end."""

import sys

import pytest

from referees import CHECKOUT, tools

pytestmark = pytest.mark.slow  # These start processes.

SCRIPTS = [
    path.relative_to(CHECKOUT).as_posix()
    for folder in ("bench", "scripts")
    for path in sorted((CHECKOUT / folder).glob("*.py"))
    if "import argparse" in path.read_text()
]


@pytest.mark.parametrize("script", SCRIPTS)
def test_it_shows_its_help(script):
    assert tools.run([sys.executable, CHECKOUT / script, "--help"]).startswith(b"usage:")
