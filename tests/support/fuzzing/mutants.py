"""Mutant number N of a reader: one of its inputs, with one change or a few.

Most changes respect the format's lowest layer (tokens, words, records), since random bytes rarely
get past it.
"""

import bisect
import itertools
import random
from pathlib import Path

from fuzzing.mutate_bitcode import Bitcode
from fuzzing.mutate_text import Text
from fuzzing.mutate_words import Words

FORMS = {"ll": Text, "bc": Bitcode, "spv": Words, "spvasm": Text}
SHARE_OF_BYTE_CHANGES = 0.15


class Mutants:
    def __init__(self, folder, reader):
        self.paths = sorted((Path(folder) / reader).iterdir())
        self._inputs = [path.read_bytes() for path in self.paths]
        self._forms = FORMS[reader].of_all(self._inputs)
        # Each input gets about the same time, but a tiny one has only so many mutants.
        self._weights = list(
            itertools.accumulate(1 / max(len(data), 1500) for data in self._inputs)
        )

    def make(self, seed):
        """Return the position of the input in `paths`, and the mutant."""
        dice = random.Random(seed)
        which = bisect.bisect(self._weights, dice.random() * self._weights[-1])
        original = mutant = self._inputs[which]
        while mutant == original:
            if dice.random() < SHARE_OF_BYTE_CHANGES:
                mutant = change_bytes(original, dice)
            else:
                mutant = self._forms[which].mutant(dice, dice.choice([1, 1, 1, 1, 2, 3]))
        return which, mutant


def change_bytes(data, dice):
    data = bytearray(data)
    at = dice.randrange(len(data))
    size = dice.choice([1, 4, 4, 32])
    match dice.randrange(8):
        case 0:
            del data[at:]
        case 1:
            del data[at : at + size]
        case 2:
            data[at:at] = dice.randbytes(size)
        case 3:
            data[at : at + size] = dice.choice([b"\0", b"\xff", b"9"]) * size
        case 4:
            data[at] = dice.randrange(256)
        case _:
            data[at] ^= 1 << dice.randrange(8)
    return bytes(data)
