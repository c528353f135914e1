"""Every file of each corpus translates well, but for just those that are listed."""

import importlib

import pytest

from corpora import CORPORA, Entry, manifest, misses, score

TIERS = [
    pytest.param(name, tier, marks=[pytest.mark.executes] if name == "shader-spirv" else [])
    for name, module in CORPORA.items()
    for tier in importlib.import_module(module).TIERS
]


@pytest.mark.parametrize(("corpus", "tier"), TIERS)
def test_just_the_listed_files_miss(corpus, tier):
    entries = score(corpus, [tier])
    assert entries
    surprises = misses.surprises(misses.read(corpus), entries)
    assert not surprises, "\n".join([*surprises, "If that is meant: scripts/score.py --renew"])


@pytest.mark.parametrize("corpus", CORPORA)
def test_each_listed_file_exists(corpus):
    assert misses.read(corpus).keys() <= {row["path"] for row in manifest(corpus)}


@pytest.mark.parametrize(
    ("listed_as", "outcome", "is_surprise"),
    [
        (None, "valid", False),
        (None, "refused", True),
        ("refused", "refused", False),
        ("refused", "valid", True),
        ("refused", "invalid", True),
        ("invalid", "invalid", True),
    ],
)
def test_a_list_excuses_only_what_it_says(listed_as, outcome, is_surprise):
    listed = {"a.ll": (listed_as, "a reason")} if listed_as else {}
    assert bool(misses.surprises(listed, [Entry("a.ll", "core", True, outcome, "")])) == is_surprise
