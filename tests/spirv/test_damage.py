"""Damaged modules are refused with a diagnostic, or else survive the whole way."""

import random
import struct

from spirula.errors import Error
from spirula.input.source import Source
from spirula.ir.target import Target
from spirula.spirv.read.reader import read_assembly, read_binary
from spirula.spirv.splice import read_for_repair
from spirula.spirv.text.disassembler import disassemble
from spirula.spirv.write.writer import write_binary

TOKENS = [b"%0", b"%1", b"!0", b"!0x20011", b"=", b'"', b"-1", b"0x", b"1e999", b"OpLabel", b"\xff"]


def damaged_binary(binary, dice):
    words = list(struct.unpack(f"<{len(binary) // 4}I", binary))
    starts = [5]
    while starts[-1] < len(words):
        starts.append(starts[-1] + (words[starts[-1]] >> 16))
    which = dice.randrange(len(starts) - 1)
    start, end = starts[which : which + 2]
    at = dice.randrange(start, end)
    match dice.randrange(8):
        case 0:
            words[dice.randrange(len(words))] ^= 1 << dice.randrange(32)
        case 1:
            del words[start:end]
        case 2:
            words[start] = words[start] & 0xFFFF0000 | dice.randrange(410)
        case 3:
            place = dice.choice(starts)
            moved, words[start:end] = words[start:end], [0x10000] * (end - start)
            words[place:place] = moved
        case 4:
            words[start] -= 0x10000
            del words[end - 1]
        case 5:
            words[start] += 0x10000
            words.insert(end, dice.randrange(words[3]))
        case _:
            words[at] = dice.choice([0, 0xFFFFFFFF, *dice.choices(range(words[3]), k=6)])
    return struct.pack(f"<{len(words)}I", *words)


def damaged_text(text, dice):
    lines = [line.split(b" ") for line in text.split(b"\n") if not line.startswith(b";")]
    line = dice.choice(lines)
    at = dice.randrange(len(line))
    line[at : at + dice.randrange(2)] = dice.choice(
        [[], [dice.choice(TOKENS)], [dice.choice(dice.choice(lines))]]
    )
    return b"\n".join(b" ".join(line) for line in lines)


def is_refused(action):
    try:
        action()
    except Error as error:
        assert ": error: " in str(error)
        return True
    return False


def splice_all(source):
    original = read_for_repair(source)
    original.rewritten(original.module.functions)


def small(samples):
    return [sample for sample in samples if len(sample.binary) < 3000]


def test_damaged_binaries(samples, long_run):
    dice = random.Random(2)
    count = 40_000 if long_run else 1000
    refused = 0
    for sample in dice.choices(small(samples), k=count):
        data = damaged_binary(sample.binary, dice)
        source = Source(sample.name, data, False)
        refused += is_refused(
            lambda source=source: write_binary(read_binary(source), Target("spirv"))
        )
        is_refused(lambda source=source: splice_all(source))
        is_refused(lambda data=data: disassemble(data))
    assert count / 2 < refused < count


def test_damaged_assembly(samples, long_run):
    dice = random.Random(3)
    count = 20_000 if long_run else 600
    refused = 0
    for sample in dice.choices(small(samples), k=count):
        source = Source(sample.name, damaged_text(sample.text, dice), True)
        refused += is_refused(
            lambda source=source: write_binary(read_assembly(source), Target("spirv"))
        )
    assert count / 4 < refused < count


def test_every_truncation_is_refused(samples):
    binary = min((sample.binary for sample in samples if b"main" in sample.binary), key=len)
    for size in range(len(binary)):
        source = Source("", binary[:size], False)
        assert is_refused(lambda source=source: read_binary(source)), size
