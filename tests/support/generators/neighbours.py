"""Seeded kernels of narrow accesses that lie side by side, each with the memory that it must leave.

A work item has 16 bytes of each of two buffers and of local memory. Most accesses are at constant
offsets in those, and could be merged. Between them stand some that reach the same bytes by an index
that is known only at run time, or by a wider type. The bytes of `%b` whose numbers are `THEIRS` are
the next work item's to use, so a word that has one is never one work item's alone.
"""

import random

import numpy as np

from generators.memory import Program
from referees.launch import Buffer, Launch

ITEMS, SLICE = 8, 16
THEIRS = (3, 9)
# Ways to say `16 * id`, in 64 or in 32 bits. The last wraps.
STARTS = [
    ("i64", "shl i64 %id, 4"),
    ("i32", "mul nsw i32 %item, 16"),
    ("i32", "shl i32 %tagged, 4"),
]
TYPES = {"i8": 1, "i16": 2, "<2 x i8>": 2, "i32": 4}


def program(seed, steps=40):
    return _Writer(seed).write(steps)


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.memories = {
            name: bytearray(self.random.randbytes(ITEMS * SLICE)) for name in ("%a", "%b")
        }
        self.index_type, self.start = STARTS[seed % len(STARTS)]
        self.lines = []
        self.hash, self.hashes = "%item", list(range(ITEMS))

    def write(self, steps):
        arguments = [
            Buffer(np.frombuffer(bytes(each), np.uint8)) for each in self.memories.values()
        ]
        self.memories["@tile"] = bytearray(ITEMS * SLICE)
        for at in range(0, SLICE, 4):
            self.store("@tile", at, "i32")
        for _ in range(steps // 10):
            words = [
                (self.random.choice(list(self.memories)), self.random.randrange(4)) for _ in "ab"
            ]
            for _ in range(10):
                name, word = self.random.choice(words)
                type = self.random.choices(list(TYPES), (12, 2, 1, 1))[0]
                at = 4 * word + self.random.randrange(0, 4, TYPES[type])
                if name == "%b" and any(at <= byte < at + TYPES[type] for byte in THEIRS):
                    type = "i8"
                self.random.choice([self.load, self.store, self.store])(name, at, type)
        for at in range(SLICE):
            self.load("@tile", at, "i8")
        result = self.emit("getelementptr i32, ptr addrspace(1) %hashes, i64 %id")
        self.lines.append(f"store i32 {self.hash}, ptr addrspace(1) {result}")
        arguments.append(Buffer(np.zeros(ITEMS, np.uint32)))
        expected = [np.frombuffer(bytes(self.memories[name]), np.uint8) for name in ("%a", "%b")]
        launch = Launch("main_kernel", (ITEMS,), (ITEMS,), arguments)
        return Program(self.module(), launch, [*expected, np.uint32(self.hashes)])

    def module(self):
        return "\n".join([
            'target triple = "spir64-unknown-unknown"',
            f"@tile = internal addrspace(3) global [{ITEMS * SLICE} x i8] undef, align 4",
            "declare spir_func i64 @_Z13get_global_idj(i32)",
            "define spir_kernel void @main_kernel(ptr addrspace(1) %a, ptr addrspace(1) %b, "
            "ptr addrspace(1) %hashes) {",
            "%id = call spir_func i64 @_Z13get_global_idj(i32 0)",
            "%item = trunc i64 %id to i32",
            "%tagged = or i32 %item, 1879048192",
            f"%start = {self.start}",
            f"%before = add {self.index_type} %start, {(ITEMS - 1) * SLICE}",
            f"%theirs = and {self.index_type} %before, {ITEMS * SLICE - 1}",
            f"%zero = udiv {self.index_type} %start, 1000",
            *self.lines,
            "ret void",
            "}\n",
        ])  # fmt: skip

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def place(self, name, at):
        """A pointer as an operand, and the offset that it has for each work item."""
        is_theirs = name == "%b" and at in THEIRS
        type, pointer = self.index_type, f"ptr addrspace({3 if name == '@tile' else 1})"
        index = "%theirs" if is_theirs else "%start"
        index = self.emit(f"{self.random.choice(['add', 'or'])} {type} {index}, {at}")
        if self.random.random() < 0.15:
            index = self.emit(f"add {type} {index}, %zero")
        address = self.emit(f"getelementptr i8, {pointer} {name}, {type} {index}")
        return f"{pointer} {address}", [
            (item - is_theirs) % ITEMS * SLICE + at for item in range(ITEMS)
        ]

    def load(self, name, at, type):
        size = TYPES[type]
        pointer, offsets = self.place(name, at)
        value = self.emit(f"load {type}, {pointer}, align {size}")
        value = self.emit(f"bitcast {type} {value} to i{8 * size}")
        value = value if size == 4 else self.emit(f"zext i{8 * size} {value} to i32")
        self.mix(
            value, [int.from_bytes(self.memories[name][n : n + size], "little") for n in offsets]
        )

    def store(self, name, at, type):
        size = TYPES[type]
        self.mix(77, [77] * ITEMS)
        pointer, offsets = self.place(name, at)
        value = self.hash if size == 4 else self.emit(f"trunc i32 {self.hash} to i{8 * size}")
        value = self.emit(f"bitcast i{8 * size} {value} to {type}")
        self.lines.append(f"store {type} {value}, {pointer}, align {size}")
        for offset, hash in zip(offsets, self.hashes, strict=True):
            self.memories[name][offset : offset + size] = hash.to_bytes(4, "little")[:size]

    def mix(self, value, numbers):
        self.hash = self.emit(f"add i32 {self.emit(f'mul i32 {self.hash}, 31')}, {value}")
        pairs = zip(self.hashes, numbers, strict=True)
        self.hashes = [(31 * hash + number) % 2**32 for hash, number in pairs]
