"""The score on the core tier of the LLVM IR corpus."""

from corpora import score


def test_the_core_tier_is_valid_or_refused():
    entries = score("llvm-ir", ["core"])
    assert [entry for entry in entries if entry.outcome not in ("valid", "refused")] == []
    counted = [entry for entry in entries if entry.counts]
    misses = [entry for entry in counted if entry.outcome != "valid"]
    assert len(counted) == 216
    assert len(counted) - len(misses) >= 212, misses
