"""Measure what ten times the input costs, on each route and each shape of `shapes.py`.

python bench/scaling.py [--size N] [--route ROUTE]... [--shape SHAPE]... [--json FILE]

Each figure comes from a process of its own, which first translates a tiny input of the same shape,
so that start-up is left out. The time is CPU time, and includes freeing everything. The memory is
the growth of the peak. A refusal is measured like a translation. This needs Linux.

A machine's speed drifts, so the smaller size is run before and after the larger, and its time is
their mean. Where time grows by more than `LINEAR`, two more such rounds follow: the median counts.
"""

import argparse
import contextlib
import gc
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import shapes
from tables import print_table

import spirula

FULL_SIZE = 100_000
TINY_SIZE = 48
LINEAR = 13
RESOLUTIONS = {"seconds": 1e-3, "mebibytes": 0.1}
# For each route: the format of its input, and the call.
ROUTES = {
    "opencl": ("llvm", lambda data: spirula.translate(data, to="opencl")),
    "llvm": ("kernel", lambda data: spirula.translate(data, to="llvm")),
    "kernel-vulkan": ("kernel", lambda data: spirula.translate(data, to="vulkan")),
    "kernel-wgsl": ("llvm", lambda data: spirula.translate(data, to="wgsl")),
    "shader-wgsl": ("shader", lambda data: spirula.translate(data, to="wgsl")),
    "check": ("shader", lambda data: spirula.check(data, lcssa=True)),
    "repair": ("bare", lambda data: spirula.repair(data, lcssa=True)),
    "repair-kernel": ("kernel", lambda data: spirula.repair(data, lcssa=True)),
}
_HINTS = ["opencl", "llvm"]
_MEMORY = ["kernel-vulkan"]
# These shapes differ from another only on some routes. The rest take all but "repair-kernel".
SPECIAL_ROUTES = {
    "nested_hinted_loops": _HINTS,
    "values_leaving_a_nest": ["kernel-wgsl", "check", "repair-kernel"],
    "exits_from_a_nest": [*_HINTS, "kernel-vulkan", "shader-wgsl", "repair-kernel"],
    "barriers_falling_through": ["kernel-vulkan", "shader-wgsl"],
    "barriers_on_loaded_values": ["kernel-wgsl", "shader-wgsl"],
    "variables_in_a_nest": _MEMORY,
    "many_kernels": ["opencl", "llvm", "kernel-vulkan", "kernel-wgsl"],
    "many_arrays": _MEMORY,
    "pointers_with_many_roots": _MEMORY,
    "wide_structs": ["opencl", "llvm", *_MEMORY],
    "unreachable_switches": ["shader-wgsl", "check"],
}


def routes_of(shape):
    return SPECIAL_ROUTES.get(shape, [route for route in ROUTES if route != "repair-kernel"])


def cases(size, routes, names):
    """Yield each shape and route, with its tiny input and its inputs of both sizes."""
    for name in names or shapes.SHAPES:
        taken = [route for route in routes_of(name) if not routes or route in routes]
        if not taken:
            continue
        with tempfile.TemporaryDirectory() as folder:
            formats = {ROUTES[route][0] for route in taken}
            sizes = [TINY_SIZE, size // 10, size]
            tiny, *inputs = [_write(name, each, formats, folder) for each in sizes]
            for route in taken:
                yield name, route, tiny, inputs


def measure(size=FULL_SIZE, routes=None, names=None, deadline=120):
    """Yield a dictionary for each shape and route.

    It has "shape", "route", and pairs for a tenth of the size and for the size: "sizes", "seconds",
    "mebibytes" and "refusals" (the message, or None). A process that crashes, or passes
    `deadline` seconds, gives "failure" in place of the last three.
    """
    for shape, route, tiny, inputs in cases(size, routes, names):
        row = {"shape": shape, "route": route, "sizes": [size // 10, size]}
        try:
            rounds = [_round(route, tiny, inputs, deadline)]
            if growth(rounds[0], "seconds") > LINEAR:
                rounds += [_round(route, tiny, inputs, deadline) for _ in range(2)]
        except subprocess.SubprocessError as failure:
            yield row | {"failure": _describe(failure)}
        else:
            rounds.sort(key=lambda each: growth(each, "seconds"))
            yield row | rounds[len(rounds) // 2]


def growth(row, measure):
    small, large = row[measure]
    return large / max(small, RESOLUTIONS[measure])


def _write(name, size, formats, folder):
    program = shapes.SHAPES[name](size)
    files = {format: Path(folder, f"{size}.{format}") for format in formats}
    for format, path in files.items():
        path.write_bytes(shapes.encode(program, format))
    return files


def _round(route, tiny, inputs, deadline):
    small, large, again = (_cost(route, tiny, files, deadline) for files in [*inputs, inputs[0]])
    small["seconds"] = (small["seconds"] + again["seconds"]) / 2
    return {key: [small[key], large[key]] for key in small}


def child_command(route, *inputs):
    """With only the tiny input, the child does nothing but start up."""
    format = ROUTES[route][0]
    return [sys.executable, __file__, "--child", route, *(files[format] for files in inputs)]


def _cost(route, tiny, files, deadline):
    command = child_command(route, tiny, files)
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=deadline)
    return json.loads(done.stdout)


def _describe(failure):
    if isinstance(failure, subprocess.TimeoutExpired):
        return f"no answer in {failure.timeout:.0f} s"
    return f"status {failure.returncode}: {''.join(failure.stderr.splitlines()[-1:])}"


def _child(route, tiny, source=None):
    call = ROUTES[route][1]
    with contextlib.suppress(spirula.Error):
        call(Path(tiny).read_bytes())
    gc.collect()
    gc.freeze()
    before, start, refusal = _mebibytes("VmRSS"), time.process_time(), None
    try:
        if source:
            call(Path(source).read_bytes())
    except spirula.Unsupported as error:
        refusal = error.diagnostics[0].message
    gc.collect()
    seconds, mebibytes = time.process_time() - start, _mebibytes("VmHWM") - before
    print(json.dumps({"seconds": seconds, "mebibytes": mebibytes, "refusals": refusal}))


def _mebibytes(field):
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def _line(row):
    start = f"{row['shape']:26} {row['route']:14}"
    if "failure" in row:
        return f"{start} FAILED, {row['failure']}"
    (quick, slow), (little, much) = row["seconds"], row["mebibytes"]
    time = f"{quick:6.3f} {slow:6.2f} s {growth(row, 'seconds'):5.1f}x"
    memory = f"{little:6.1f} {much:6.1f} MiB {growth(row, 'mebibytes'):5.1f}x"
    refusal = row["refusals"][1]
    return f"{start} {time} {memory}{f'  refused: {refusal}' if refusal else ''}"


def print_summary(rows):
    table = []
    for route in dict.fromkeys(row["route"] for row in rows):
        own = [row for row in rows if row["route"] == route]
        cells = [route, str(len(own)), str(sum(bool(row["refusals"][1]) for row in own))]
        for measure in ("seconds", "mebibytes"):
            growths = [growth(row, measure) for row in own]
            over = sum(each > LINEAR for each in growths)
            cells += [f"{statistics.median(growths):.1f}x", f"{max(growths):.1f}x", str(over)]
        table.append([*cells, f"{max(row['seconds'][1] for row in own):.1f}"])
    figures = ("median", "worst", f"over {LINEAR}x")
    growths = [f"{measure}, {figure}" for measure in ("Time", "Memory") for figure in figures]
    print_table(["Route", "Shapes", "Refused", *growths, "Longest, s"], table, 1)


def add_choices(parser):
    parser.add_argument("--size", type=int, default=FULL_SIZE, help="the larger of the two sizes")
    parser.add_argument("--route", action="append", choices=ROUTES)
    parser.add_argument("--shape", action="append", choices=shapes.SHAPES)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    add_choices(parser)
    parser.add_argument("--deadline", type=int, default=120, help="seconds for one process")
    parser.add_argument("--json", type=Path, metavar="FILE", help="save each growth of time")
    parser.add_argument("--child", nargs="+", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.child:
        return _child(*given.child)
    if given.size < 10 * TINY_SIZE:
        parser.error(f"the size must be at least {10 * TINY_SIZE}")
    rows = []
    for row in measure(given.size, given.route, given.shape, given.deadline):
        print(_line(row), file=sys.stderr, flush=True)
        rows.append(row)
    measured = [row for row in rows if "failure" not in row]
    print_summary(measured)
    if given.json:
        points = [[row["route"], growth(row, "seconds")] for row in measured]
        given.json.write_text(json.dumps({"bound": LINEAR, "growths": points}))
    return int(len(measured) < len(rows))


if __name__ == "__main__":
    sys.exit(main())
