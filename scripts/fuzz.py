"""Feed mutants of the test inputs to spirula's readers, and list the faults by their place.

python scripts/fuzz.py [READER...] [--seeds FIRST:END] [--folder FOLDER] [--save SEED]

The folder keeps the inputs. A mutant depends only on them and on its seed, so ranges of seeds can
run apart and `--add` sums them up. Use the compiled build, which is the one that can crash.
"""

import argparse
import pickle
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

from fuzzing import inputs
from fuzzing.campaign import FAULTS, Campaign, Tally
from referees import Missing

LEAST_ACCEPTED = 0.98


def report(reader, tally, rows):
    for outcome in (*FAULTS, "passed on"):
        groups = [
            (seeds, place) for (kind, place), seeds in tally.groups.items() if kind == outcome
        ]
        for seeds, place in sorted(groups, key=lambda group: -len(group[0]))[:rows]:
            print(f"{reader} {outcome} x{len(seeds)} seed {seeds[0]}: {place}")
    counts = ", ".join(f"{count} {outcome}" for outcome, count in tally.counts.items())
    print(f"{reader}: {counts}; {tally.accepted_share:.2%} of {tally.judged} outputs accepted")


def fuzz(reader, options):
    """Return whether the reader passes."""
    record = options.folder / f"{reader}.tally"
    tally = pickle.loads(record.read_bytes()) if options.add and record.exists() else Tally()
    campaign = Campaign(options.folder, reader, tally)
    for seed in options.save:
        data, target = campaign.case(seed)
        (options.folder / f"{seed}.{reader}").write_bytes(data)
        print(f"{options.folder / f'{seed}.{reader}'} goes to {target}")
    if options.save:
        return True
    campaign.run(range(*map(int, options.seeds.split(":"))))
    record.write_bytes(pickle.dumps(tally))
    report(reader, tally, options.rows)
    return not tally.faults() and tally.accepted_share >= LEAST_ACCEPTED


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("reader", nargs="*", help=f"{', '.join(inputs.READERS)} (default: all)")
    parser.add_argument("--seeds", default="0:200000", metavar="FIRST:END")
    parser.add_argument("--folder", type=Path, help="holds the inputs, which are built if absent")
    parser.add_argument("--add", action="store_true", help="add to the folder's last tally")
    parser.add_argument("--rows", type=int, default=20, help="places to list for each outcome")
    parser.add_argument("--save", type=int, nargs="+", default=[], help="only write these mutants")
    options = parser.parse_args()
    if unknown := [name for name in options.reader if name not in inputs.READERS]:
        parser.error(f"no reader is called {unknown[0]}")
    options.folder = options.folder or Path(tempfile.mkdtemp(prefix="spirula-fuzz-"))
    try:
        if not (options.folder / "spv").exists():
            inputs.build(options.folder)
        passed = [fuzz(reader, options) for reader in options.reader or inputs.READERS]
    except Missing as missing:
        sys.exit(str(missing))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
