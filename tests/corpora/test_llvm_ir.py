"""The scores on the LLVM IR corpus. A quick run takes every sixth file."""

import pytest

from corpora import score

# How many files count, and how many of those must be valid and come back.
TARGETS = {("core", "khr"): (259, 255), ("debug",): (119, 115), ("vendor",): (98, 50)}


@pytest.mark.parametrize("tiers", TARGETS, ids="+".join)
def test_files_are_valid_or_refused(tiers, long_run):
    entries = score("llvm-ir", tiers, step=1 if long_run else 6)
    others = [entry for entry in entries if entry.outcome not in ("valid", "refused")]
    assert [e for e in others if e.outcome != "unjudged" or "global_variable" not in e.path] == []
    total, target = TARGETS[tiers]
    counted = [entry for entry in entries if entry.counts]
    misses = [entry for entry in counted if entry.outcome != "valid"]
    assert len(counted) == total or not long_run
    assert len(misses) <= -(-(total - target) * len(counted) // total), misses
