"""Time a batch of shaders on one core and on two, and watch memory over many calls."""

import shutil
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import workloads
from tables import print_table

from referees import tools

DIFFERENT_SHADERS = 40
WARMING_CALLS = 200
# Prints the resident memory in KiB, after the warming calls and after the rest.
CALLER = """
import gc, os, sys, spirula
folder, collector, *counts = sys.argv[1:]
shaders = [open(entry, "rb").read() for entry in os.scandir(folder)]
if collector == "off":
    gc.disable()
for count in counts:
    for number in range(int(count)):
        spirula.translate(shaders[number % len(shaders)], to="wgsl")
    with open("/proc/self/statm") as file:
        print(int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024)
"""


@dataclass(frozen=True)
class BatchCost:
    """The time is by the clock on the wall, and the memory is the peak of the largest process."""

    seconds: float
    mebibytes: float


def write_shaders(folder, count):
    """Small compute shaders, a hundred to a folder. Nothing remembers one that is repeated."""
    seeds = range(min(count, DIFFERENT_SHADERS))
    shaders = [tools.glslang(workloads.glsl("small", seed)) for seed in seeds]
    for number in range(count):
        path = Path(folder, str(number // 100), f"{number}.spv")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(shaders[number % len(shaders)])


def batch_costs(spirula, shaders=2000, runs=3):
    """Return the least cost with `-j 1` and with `-j 2`. They take turns."""
    measurer = [sys.executable, "-I", "-S", Path(__file__).with_name("measure.py")]
    costs = {1: [], 2: []}
    with tempfile.TemporaryDirectory() as folder:
        inputs, outputs = Path(folder, "in"), Path(folder, "out")
        write_shaders(inputs, shaders)
        for jobs in [*costs] * runs:
            command = [spirula, "translate", inputs, "--out-dir", outputs, "--to=wgsl", f"-j{jobs}"]
            start = time.perf_counter()
            _, kibibytes = tools.run([*measurer, *command]).split()
            costs[jobs].append(BatchCost(time.perf_counter() - start, int(kibibytes) / 1024))
            assert len(list(outputs.rglob("*.wgsl"))) == shaders
            shutil.rmtree(outputs)
    return [min(each, key=lambda cost: cost.seconds) for each in costs.values()]


def memory_over_calls(spirula, calls=10_000, collector="on"):
    """Return the resident MiB before and after the calls, in the Python beside the command."""
    python = Path(spirula).with_name("python")
    with tempfile.TemporaryDirectory() as folder:
        write_shaders(folder, DIFFERENT_SHADERS)
        arguments = [Path(folder, "0"), collector, str(WARMING_CALLS), str(calls)]
        return [int(size) / 1024 for size in tools.run([python, "-c", CALLER, *arguments]).split()]


def print_batch_table(spirula, shaders=2000, runs=3):
    """A tenth of the shaders is there to show that memory is flat."""
    rows = []
    for count in (shaders // 10, shaders):
        one, two = batch_costs(spirula, count, runs)
        times = [f"{each:.2f}" for each in (one.seconds, two.seconds, two.seconds / one.seconds)]
        rows.append([str(count), *times, f"{one.mebibytes:.1f}", f"{two.mebibytes:.1f}"])
    head = ["Shaders", "s, `-j 1`", "s, `-j 2`", "Ratio", "MiB, `-j 1`", "MiB, `-j 2`"]
    print_table(head, rows, 0)


def print_calls_table(spirula, calls=10_000):
    rows = [
        [collector, *(f"{size:.1f}" for size in memory_over_calls(spirula, calls, collector))]
        for collector in ("on", "off")
    ]
    print_table(["Collector", "MiB at the start", f"MiB after {calls:,} calls"], rows, 1)
