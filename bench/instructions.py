"""Count the instructions that ten times the input costs. This needs Valgrind.

python bench/instructions.py [--size N] [--route ROUTE]... [--shape SHAPE]...

A count is free of noise and of the processor's caches. So where `scaling.py` finds that time grows
too fast, this tells whether the algorithm is at fault.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import scaling


def count(route, *inputs):
    with tempfile.NamedTemporaryFile() as counts:
        tool = ["--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts.name}"]
        command = ["valgrind", *tool, *scaling.child_command(route, *inputs)]
        subprocess.run(command, capture_output=True, check=True)
        return int(Path(counts.name).read_text().rsplit("summary:")[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    scaling.add_choices(parser)
    given = parser.parse_args()
    for shape, route, tiny, inputs in scaling.cases(given.size, given.route, given.shape):
        start_up = count(route, tiny)
        small, large = ((count(route, tiny, files) - start_up) / 1e6 for files in inputs)
        print(
            f"{shape:26} {route:14} {small:6.0f} {large:7.0f} M {large / small:5.1f}x", flush=True
        )


if __name__ == "__main__":
    main()
