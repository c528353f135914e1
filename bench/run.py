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

from referees import Missing, install, tools, webgpu


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float


@dataclass(frozen=True)
class Command:
    """A peer that is a program in one of the referees' prefixes."""

    prefix: str
    name: str
    flags: tuple[str, ...] = ()

    def cost(self, source, output):
        return measure([tools.program(self.prefix, self.name), source, "-o", output, *self.flags])


@dataclass(frozen=True)
class ShaderReader:
    """A peer that is the SPIR-V reader inside a WebGPU stack."""

    stack: str
    name: str

    def cost(self, source, _output):
        variables = [f"{name}={value}" for name, value in webgpu.environment(self.stack).items()]
        reader = Path(__file__).with_name("read_shader.py")
        return reported_cost(["env", *variables, sys.executable, reader, source])


@dataclass(frozen=True)
class Route:
    """Every program reads `input(size)` from a file. What spirula writes must pass `check`."""

    input: Callable[[str], bytes]
    suffixes: tuple[str, str]
    flags: list[str]
    peers: list[Command | ShaderReader]
    check: Callable[[bytes], None]


def kernel_bitcode(size):
    flags = ["-O2", "-cl-std=CL1.2", "-fdiscard-value-names"]
    return tools.clang(19, workloads.opencl(size), flags, bitcode=True)


ROUTES = {
    "bitcode-to-opencl": Route(
        input=kernel_bitcode,
        suffixes=(".bc", ".spv"),
        flags=["--to", "opencl"],
        peers=[Command("pocl", "llvm-spirv-19")],
        check=tools.spirv_val_opencl,
    ),
    "shader-to-wgsl": Route(
        input=lambda size: tools.glslang(workloads.glsl(size)),
        suffixes=(".spv", ".wgsl"),
        flags=["--to", "wgsl"],
        peers=[ShaderReader("dawn", "Tint"), ShaderReader("wgpu", "naga")],
        check=lambda text: webgpu.validate(text.decode()),
    ),
}


def measure(command):
    measurer = [sys.executable, "-I", "-S", Path(__file__).with_name("measure.py")]
    return reported_cost([*measurer, *command])


def reported_cost(command):
    seconds, kibibytes = tools.run(command).split()
    return Cost(float(seconds), int(kibibytes) / 1024)


def least(costs):
    return Cost(min(cost.seconds for cost in costs), min(cost.mebibytes for cost in costs))


def race(route, size, spirula, runs):
    """Return our least cost and each peer's. They take turns, so all meet the same noise."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "input" + route.suffixes[0])
        ours, theirs = (Path(folder, name + route.suffixes[1]) for name in ("ours", "theirs"))
        source.write_bytes(route.input(size))
        command = [spirula, "translate", source, "-o", ours, *route.flags]
        rounds = [
            [measure(command), *(peer.cost(source, theirs) for peer in route.peers)]
            for _ in range(runs)
        ]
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
            ours, *costs = race(ROUTES[name], size, spirula, runs)
            for peer, theirs in zip(ROUTES[name].peers, costs, strict=True):
                times = [f"{cost.seconds * 1000:.0f}" for cost in (ours, theirs)]
                memory = [f"{cost.mebibytes:.0f}" for cost in (ours, theirs)]
                ratio = f"{theirs.seconds / ours.seconds:.2f}"
                print_row(name, peer.name, size, *times, ratio, *memory)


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
