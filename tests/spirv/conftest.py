"""The SPIR-V assembly of the shared corpora, with what spirv-as makes of it."""

import csv
import random
from dataclasses import dataclass

import pytest

from referees import shared, tools


@dataclass(frozen=True)
class Sample:
    name: str
    text: bytes
    environment: str
    binary: bytes


@pytest.fixture(scope="session")
def samples(long_run):
    """All of both corpora with `--long`, and otherwise a seeded few of each."""
    found = []
    for corpus, count in (("kernel-spirv", 25), ("shader-spirv", 60)):
        folder = shared("corpus", corpus)
        with (folder / "manifest.tsv").open(newline="") as manifest:
            rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
        for row in rows if long_run else random.Random(1).sample(rows, count):
            text = (folder / row["path"]).read_bytes()
            binary = tools.spirv_as(text, row["target_env"], ["--preserve-numeric-ids"])
            found.append(Sample(row["path"], text, row["target_env"], binary))
    return found
