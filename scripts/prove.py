"""Put the proof of control flow to the test.

python scripts/prove.py all [--blocks 6]          no small graph gives a false alarm
python scripts/prove.py random [--count 1000000]  nor does a random one of up to 200 blocks
python scripts/prove.py mutants [--count 300]     no fault in a pass gives wrong output

The first two are faster on the compiled build. The last needs the source: PYTHONPATH=src.
"""

import argparse
import gc
import itertools
import random
import sys
from collections import Counter
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

from proving import graphs


def share(items, options):
    part, parts = map(int, options.part.split("/"))
    return itertools.islice(items, part - 1, None, parts)


def count_alarms(what, proofs):
    """`proofs` are names and calls."""
    count = alarms = 0
    gc.disable()
    for name, prove in proofs:
        count += 1
        gc.collect(0)  # Left to itself, the collector would take half of the time.
        try:
            prove()
        except Exception as alarm:  # A pass that crashes counts too.
            alarms += 1
            print(f"{name}: {alarm!r}", flush=True)
    print(f"{count} {what}, {alarms} alarms", flush=True)
    return alarms


def prove_all(options):
    alarms = 0
    for size in range(1, options.blocks + 1):
        chosen = share(enumerate(graphs.all_graphs(size)), options)
        prove = partial(graphs.prove, rarity=options.rarity)
        proofs = ((f"{each}, seed {n}", partial(prove, each, n)) for n, each in chosen)
        alarms += count_alarms(f"graphs of {size} blocks", proofs)
    return alarms


def prove_random(options):
    seeds = share(range(options.count or 1_000_000), options)
    prove = partial(graphs.prove_random, rarity=options.rarity)
    proofs = ((f"seed {seed}", partial(prove, seed)) for seed in seeds)
    return count_alarms("random graphs", proofs)


def plant_faults(options):
    from proving import cases, mutation

    campaign = mutation.Campaign(cases.all_cases())
    mutants = campaign.mutants(random.Random(0))
    tally = Counter()
    for mutant in share(mutants[: options.count or 300], options):
        outcome, detail = campaign.outcome(mutant, not options.unproved)
        tally[outcome] += 1
        print(f"{outcome}: {mutant} {detail}", flush=True)
    counts = ", ".join(f"{tally[outcome]} {outcome}" for outcome in mutation.OUTCOMES)
    print(f"{tally.total()} of {len(mutants)} faults: {counts}")
    return tally[mutation.WRONG]


RUNS = {"all": prove_all, "random": prove_random, "mutants": plant_faults}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("run", choices=RUNS)
    parser.add_argument("--blocks", type=int, default=6, help="the most blocks of a small graph")
    parser.add_argument("--count", type=int, help="how many random graphs or faults")
    parser.add_argument(
        "--rarity", type=int, default=5, help="one graph in so many meets the rarer passes too"
    )
    parser.add_argument("--part", default="1/1", metavar="K/N", help="take the Kth of every N")
    parser.add_argument(
        "--unproved", action="store_true", help="plant faults with the proof off, as a control"
    )
    options = parser.parse_args()
    return 1 if RUNS[options.run](options) else 0


if __name__ == "__main__":
    sys.exit(main())
