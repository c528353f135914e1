"""Measure the installed, compiled spirula, and print the tables of docs/performance.md.

python bench/run.py [--part PART]... [--size SIZE]... [--route TEXT] [--runs N] [--plot FILE]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

import batch
import peers
import workloads
from tables import print_table

from referees import Missing

PARTS = ("peers", "scaling", "batch")


def race_peers(spirula, routes, sizes, runs):
    """Return our cost and the peer's for each size, by route and peer."""
    results = {}
    for name in routes:
        route = peers.ROUTES[name]
        for size in [size for size in sizes if size in route.factors]:
            pairs = peers.race(route, size, spirula, runs * route.factors[size])
            for peer, pair in zip(route.peers, pairs, strict=True):
                results.setdefault((name, peer.name), {})[size] = pair
    return results


def print_peers(results, sizes):
    ratios, costs = [], []
    for names, pairs in results.items():
        gaps = [""] * (len(sizes) - len(pairs))  # The sizes that a route lacks are the largest.
        factors = [f"{b.seconds / a.seconds:.2f}x" for a, b in pairs.values()]
        times = [f"{a.seconds * 1e3:.0f} / {b.seconds * 1e3:.0f}" for a, b in pairs.values()]
        memory = [f"{a.mebibytes:.0f} / {b.mebibytes:.0f}" for a, b in pairs.values()]
        ratios.append([*names, *factors, *gaps])
        costs.append([*names, *times, *gaps, *memory, *gaps])
    print_table(["Route", "Times as fast as", *sizes], ratios, 2)
    units = [f"{unit}, {size}" for unit in ("ms", "MiB") for size in sizes]
    print_table(["Route", "spirula / peer", *units], costs, 2)


def print_in_process(spirula, runs):
    races = {
        ("`small` to OpenCL SPIR-V", "starting llvm-spirv"): peers.race_in_process(
            spirula, 5 * runs
        )
    }
    for reader in peers.SHADER_READERS:
        count, *costs = peers.race_small_shaders(spirula, reader, runs)
        races[f"{count} small shaders to WGSL", reader.name] = costs
    rows = [
        [*names, f"{a.seconds * 1e3:.2f} / {b.seconds * 1e3:.2f}", f"{b.seconds / a.seconds:.2f}x"]
        for names, (a, b) in races.items()
    ]
    print_table(
        ["`spirula.translate`", "Peer", "ms each, spirula / peer", "Times as fast"], rows, 2
    )


def measure_scaling(spirula, blocks):
    """`scaling.py` imports spirula, so it runs in the Python that the command belongs to."""
    command = [Path(spirula).with_name("python"), Path(__file__).with_name("scaling.py")]
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "scaling.json")
        if subprocess.call([*command, "--size", str(blocks), "--json", saved]) != 0:
            sys.exit("a shape failed; see above")
        return json.loads(saved.read_text())


def measure(options):
    spirula = peers.compiled_spirula(options.spirula)
    parts, sizes = options.part or PARTS, options.size or list(workloads.SIZES)
    races, scaling = {}, None
    if "peers" in parts:
        routes = [name for name in peers.ROUTES if options.route.lower() in name.lower()]
        races = race_peers(spirula, routes, sizes, options.runs)
        print_peers(races, sizes)
        print_in_process(spirula, options.runs)
    if "scaling" in parts:
        scaling = measure_scaling(spirula, options.blocks)
    if "batch" in parts:
        batch.print_batch_table(spirula, runs=options.runs)
        batch.print_calls_table(spirula)
    if options.plot:
        import plot

        plot.draw(races, scaling["growths"], scaling["bound"], options.plot)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--size", action="append", choices=workloads.SIZES, help="default: all")
    parser.add_argument("--route", default="", help="of `peers`: the routes that hold this text")
    parser.add_argument("--runs", type=int, default=5, help="of `large` (default: %(default)s)")
    parser.add_argument("--blocks", type=int, default=100_000, help="the largest size in scaling")
    parser.add_argument("--plot", metavar="FILE", help="draw the ratios and the scaling")
    parser.add_argument("--spirula", help="the command to time (default: the installed one)")
    options = parser.parse_args()
    if options.plot and not {"peers", "scaling"} <= set(options.part or PARTS):
        parser.error("--plot needs the parts peers and scaling")
    try:
        measure(options)
    except Missing as missing:
        sys.exit(str(missing))


if __name__ == "__main__":
    main()
