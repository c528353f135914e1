"""Print spirula's score on the corpora in the shared folder, and list the misses.

python scripts/score.py [CORPUS...] [--tier TIER]... [--match TEXT] [--renew]
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

from corpora import CORPORA, OUTCOMES, misses, score
from referees import Missing


def report(name, entries):
    for entry in entries:
        if entry.outcome != "valid":
            aside = "" if entry.counts else " (does not count)"
            detail = " ".join(entry.detail.split())[:200]
            print(f"{entry.outcome:9}{entry.path}{aside}: {detail}")
    print(f"\n{name:16}{'files':>8}", *(f"{outcome:>8}" for outcome in OUTCOMES), "    score")
    for tier in sorted({entry.tier for entry in entries}):
        members = [entry for entry in entries if entry.tier == tier]
        totals = Counter(entry.outcome for entry in members)
        counted = [entry.outcome for entry in members if entry.counts]
        cells = (f"{totals[outcome]:8}" for outcome in OUTCOMES)
        print(f"  {tier:14}{len(members):8}", *cells, f"  {counted.count('valid')}/{len(counted)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", nargs="*", help=f"{', '.join(CORPORA)} (default: all)")
    parser.add_argument("--tier", action="append", default=[], help="a tier of the manifest")
    parser.add_argument("--match", default="", help="only the files whose path contains this")
    parser.add_argument("--renew", action="store_true", help="renew tests/data/misses")
    options = parser.parse_args()
    if unknown := [name for name in options.corpus if name not in CORPORA]:
        parser.error(f"no corpus is called {unknown[0]}")
    try:
        for name in options.corpus or CORPORA:
            entries = score(name, options.tier, options.match)
            report(name, entries)
            if options.renew:
                misses.renew(name, entries)
    except Missing as missing:
        sys.exit(str(missing))


if __name__ == "__main__":
    main()
