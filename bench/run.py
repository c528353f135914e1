"""Time the installed, compiled spirula beside its peers, whole process, and print the ratios.

python bench/run.py [--size SIZE]... [--route ROUTE]... [--runs N] [--spirula COMMAND]
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import workloads

from referees import Missing, install, tools


@dataclass(frozen=True)
class Route:
    """Both programs read `input(size)` from a file and write one, which `check` must pass."""

    input: Callable[[str], bytes]
    suffixes: tuple[str, str]
    flags: list[str]
    peer: tuple[str, ...]  # Its prefix among the referees, its name and its flags.
    check: Callable[[bytes], None]


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


def kernel_bitcode(size):
    flags = ["-O2", "-cl-std=CL1.2", "-fdiscard-value-names"]
    return tools.clang(19, workloads.opencl(size), flags, bitcode=True)


ROUTES = {
    "bitcode-to-opencl": Route(
        input=kernel_bitcode,
        suffixes=(".bc", ".spv"),
        flags=["--to", "opencl"],
        peer=("pocl", "llvm-spirv-19"),
        check=tools.spirv_val_opencl,
    ),
}


def measure(command):
    measurer = [sys.executable, "-I", "-S", Path(__file__).with_name("measure.py")]
    seconds, kibibytes = tools.run([*measurer, *command]).split()
    return Cost(float(seconds), int(kibibytes) / 1024)


def least(costs):
    return Cost(min(cost.seconds for cost in costs), min(cost.mebibytes for cost in costs))


def race(route, size, spirula, runs):
    """Return our least cost and the peer's. The two take turns, so both meet the same noise."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "input" + route.suffixes[0])
        ours, theirs = (Path(folder, name + route.suffixes[1]) for name in ("ours", "theirs"))
        source.write_bytes(route.input(size))
        commands = [
            [spirula, "translate", source, "-o", ours, *route.flags],
            [tools.program(*route.peer[:2]), source, "-o", theirs, *route.peer[2:]],
        ]
        rounds = [[measure(command) for command in commands] for _ in range(runs)]
        route.check(ours.read_bytes())
    return [least(costs) for costs in zip(*rounds, strict=True)]


def compiled_spirula(command):
    """Find the command beside this Python, on the path, or where scripts/test.py installs it."""
    places = [Path(sys.executable).with_name("spirula"), "spirula"]
    places.append(install.cache() / "venv" / "bin" / "spirula")
    for found in filter(None, map(shutil.which, [command] if command else places)):
        if b"compiled" in tools.run([found, "--version"]):
            return found
    raise Missing("no compiled spirula is installed; run `pip install .` or scripts/test.py")


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_table(spirula, routes, sizes, runs):
    print_row("Route", "Peer", "Size", "ms", "Peer's ms", "Times as fast", "MiB", "Peer's MiB")
    print_row(*["---"] * 3, *["--:"] * 5)
    for name in routes:
        for size in sizes:
            ours, peer = race(ROUTES[name], size, spirula, runs)
            times = [f"{cost.seconds * 1000:.0f}" for cost in (ours, peer)]
            memory = [f"{cost.mebibytes:.0f}" for cost in (ours, peer)]
            ratio = f"{peer.seconds / ours.seconds:.2f}"
            print_row(name, ROUTES[name].peer[1], size, *times, ratio, *memory)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", action="append", choices=workloads.SIZES, help="default: all")
    parser.add_argument("--route", action="append", choices=ROUTES, help="default: all")
    parser.add_argument("--runs", type=int, default=5, help="default: %(default)s")
    parser.add_argument("--spirula", help="the command to time (default: the installed one)")
    options = parser.parse_args()
    try:
        spirula = compiled_spirula(options.spirula)
        print(f"Timing {spirula}\n")
        print_table(spirula, options.route or ROUTES, options.size or workloads.SIZES, options.runs)
    except Missing as missing:
        sys.exit(str(missing))


if __name__ == "__main__":
    main()
