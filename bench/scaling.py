"""Measure what ten times the input costs, on each route and each shape of `shapes.py`.

python bench/scaling.py [--size N] [--route ROUTE]... [--shape SHAPE]... [--runs N] [--json]

Each figure comes from a process of its own, which first translates a tiny input of the same shape,
so that start-up is left out. The time is CPU time, and includes freeing everything. The memory is
the growth of the peak. A refusal is measured like a translation. This needs Linux.
"""

import argparse
import contextlib
import gc
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import shapes

import spirula

FULL_SIZE = 100_000
TINY_SIZE = 48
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


def measure(size=FULL_SIZE, routes=None, names=None, runs=1, deadline=120):
    """Yield a dictionary for each shape and route.

    It has "shape", "route", and pairs for a tenth of the size and for the size: "sizes", "seconds",
    "mebibytes" and "refusals" (the message, or None). Each cost is the least of `runs`. A process
    that crashes, or passes `deadline` seconds, gives "failure" in place of the last three.
    """
    sizes = [size // 10, size]
    for name in names or shapes.SHAPES:
        taken = [route for route in routes_of(name) if not routes or route in routes]
        if not taken:
            continue
        with tempfile.TemporaryDirectory() as folder:
            formats = {ROUTES[route][0] for route in taken}
            tiny, *inputs = [_write(name, each, formats, folder) for each in [TINY_SIZE, *sizes]]
            for route in taken:
                row = {"shape": name, "route": route, "sizes": sizes}
                try:
                    costs = [_cost(route, tiny, files, runs, deadline) for files in inputs]
                except subprocess.SubprocessError as failure:
                    yield row | {"failure": _describe(failure)}
                else:
                    yield row | {key: [cost[key] for cost in costs] for key in costs[0]}


def _write(name, size, formats, folder):
    program = shapes.SHAPES[name](size)
    files = {format: Path(folder, f"{size}.{format}") for format in formats}
    for format, path in files.items():
        path.write_bytes(shapes.encode(program, format))
    return files


def _cost(route, tiny, files, runs, deadline):
    format = ROUTES[route][0]
    command = [sys.executable, __file__, "--child", route, tiny[format], files[format]]
    answers = [
        subprocess.run(command, capture_output=True, text=True, check=True, timeout=deadline)
        for _ in range(runs)
    ]
    return min((json.loads(each.stdout) for each in answers), key=lambda cost: cost["seconds"])


def _describe(failure):
    if isinstance(failure, subprocess.TimeoutExpired):
        return f"no answer in {failure.timeout:.0f} s"
    return f"status {failure.returncode}: {''.join(failure.stderr.splitlines()[-1:])}"


def _child(route, tiny, source):
    call = ROUTES[route][1]
    with contextlib.suppress(spirula.Error):
        call(Path(tiny).read_bytes())
    gc.collect()
    gc.freeze()
    before, start, refusal = _mebibytes("VmRSS"), time.process_time(), None
    try:
        call(Path(source).read_bytes())
    except spirula.Unsupported as error:
        refusal = error.diagnostics[0].message
    gc.collect()
    seconds, growth = time.process_time() - start, _mebibytes("VmHWM") - before
    print(json.dumps({"seconds": seconds, "mebibytes": growth, "refusals": refusal}))


def _mebibytes(field):
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def _line(row):
    start = f"{row['shape']:26} {row['route']:14}"
    if "failure" in row:
        return f"{start} FAILED, {row['failure']}"
    (quick, slow), (little, much) = row["seconds"], row["mebibytes"]
    time = f"{quick:6.3f} {slow:6.2f} s {slow / quick:5.1f}x"
    memory = f"{little:6.1f} {much:6.1f} MiB {much / max(little, 0.1):5.1f}x"
    refusal = row["refusals"][1]
    return f"{start} {time} {memory}{f'  refused: {refusal}' if refusal else ''}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, default=FULL_SIZE, help="the larger of the two sizes")
    parser.add_argument("--route", action="append", choices=ROUTES)
    parser.add_argument("--shape", action="append", choices=shapes.SHAPES)
    parser.add_argument("--runs", type=int, default=1, help="take the least of this many")
    parser.add_argument("--deadline", type=int, default=120, help="seconds for one process")
    parser.add_argument("--json", action="store_true", help="print each row as a line of JSON")
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.child:
        return _child(*given.child)
    if given.size < 10 * TINY_SIZE:
        parser.error(f"the size must be at least {10 * TINY_SIZE}")
    has_failed = False
    for row in measure(given.size, given.route, given.shape, given.runs, given.deadline):
        print(json.dumps(row) if given.json else _line(row), flush=True)
        has_failed = has_failed or "failure" in row
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
