"""`python -m spirula`."""

from spirula.cli.main import run

run()
