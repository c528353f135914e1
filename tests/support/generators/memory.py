"""Seeded kernels that do what C allows with pointers, each with the memory that it must leave.

A kernel is written and run at once: every value is known for each work item, so every access is in
bounds and exactly as aligned as it says. Each work item has a slice of each buffer and of local
memory. Where slices have an odd size, neighbours store into the same words.
"""

import random
from dataclasses import dataclass

import numpy as np

from referees.launch import Buffer, Launch

SPIR_LAYOUT = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
ITEMS = 8
PRIVATE, GLOBAL, CONSTANT, LOCAL, GENERIC = range(5)


@dataclass(frozen=True)
class Shape:
    """An LLVM type. Each of `fields` is the indices, the offset and the type of a scalar in it."""

    text: str
    size: int
    alignment: int
    fields: tuple


def _bytes_in(scalar):
    return 4 if scalar == "float" else int(scalar[1:]) // 8


def _scalar(name):
    return Shape(name, _bytes_in(name), _bytes_in(name), ((None, 0, name),))


def _vector(lanes, name):
    size = _bytes_in(name) * (4 if lanes == 3 else lanes)
    fields = tuple((lane, lane * _bytes_in(name), name) for lane in range(lanes))
    return Shape(f"<{lanes} x {name}>", size, size, fields)


def _struct(text, size, alignment, *members):
    return Shape(text, size, alignment, tuple((n, *member) for n, member in enumerate(members)))


STRUCTS = [
    _struct("{ i8, i32, i16 }", 12, 4, (0, "i8"), (4, "i32"), (8, "i16")),
    _struct("<{ i8, float, i16, i64 }>", 15, 1, (0, "i8"), (1, "float"), (5, "i16"), (7, "i64")),
    _struct("{ i16, i64 }", 16, 8, (0, "i16"), (8, "i64")),
]
SCALARS = [_scalar(name) for name in ("i8", "i16", "i32", "i64", "float")]
VECTORS = [
    _vector(lanes, name)
    for lanes, name in [(3, "i8"), (4, "i8"), (2, "i16"), (3, "i16"), (3, "float"), (8, "i16")]
]
# A program may keep to one of these families, and then its arrays have that element.
FAMILIES = [
    [_scalar("float")],
    [_vector(4, "float")],
    [_vector(2, "i32")],
    [_scalar("float"), _vector(2, "float"), _vector(4, "float")],
    [_scalar("i32"), _scalar("i64"), _vector(4, "i32")],
]
EVERYTHING = 2 * SCALARS + VECTORS + STRUCTS + [_vector(4, "float"), _vector(2, "i64")]


@dataclass(frozen=True)
class Place:
    """Where one work item's pointer points, and the slice that it must stay in."""

    memory: bytearray
    at: int
    start: int
    end: int

    def moved(self, by):
        return Place(self.memory, self.at + by, self.start, self.end)


@dataclass(frozen=True)
class Pointer:
    name: str
    space: int
    places: list
    is_writable: bool = True

    @property
    def type(self):
        return f"ptr addrspace({self.space})"

    def __str__(self):
        return f"{self.type} {self.name}"

    def has_room(self, size):
        return all(place.start <= place.at <= place.end - size for place in self.places)

    def alignment(self, most):
        return min(min(place.at & -place.at or most, most) for place in self.places)


@dataclass(frozen=True)
class Program:
    text: str
    launch: Launch
    expected: list


def program(seed, steps=18):
    return _Writer(seed).write(steps)


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.is_mixed = seed % 4 != 0
        self.shapes = EVERYTHING if self.is_mixed else self.random.choice(FAMILIES)
        self.slice = self.random.choice([37, 42, 44, 48, 64]) if self.is_mixed else 64
        self.lines = []
        self.helpers = {}
        self.block = "entry"
        self.count = 0
        self.pointers = []
        self.union = self.whole("%union", PRIVATE, None)
        # A running hash of all that was read, by name and for each work item.
        self.hash = "%seed"
        self.hashes = [(item + 1) * 0x9E3779B1 % 2**32 for item in range(ITEMS)]

    def write(self, steps):
        size = -(-self.slice * ITEMS // 16) * 16
        buffers = [bytearray(self.random.randbytes(size)) for _ in range(3)]
        arguments = [Buffer(np.frombuffer(bytes(each), np.uint8)) for each in buffers]
        table = bytearray(self.random.randbytes(self.slice))
        given = self.sliced("%given", CONSTANT, buffers[2], is_writable=False)
        scratch = [
            self.sliced("@tile", LOCAL, bytearray(size)),
            *[self.whole(name, PRIVATE, None) for name in ("%near", "%far")],
        ]
        for pointer in scratch:
            self.fill(pointer, given)
        self.pointers = [
            self.sliced("%a", GLOBAL, buffers[0]),
            self.sliced("%b", GLOBAL, buffers[1]),
        ]
        self.pointers += [given, self.whole("@table", CONSTANT, table), *scratch]
        actions = 3 * [self.load, self.store, self.step] + [
            self.select, self.branch, self.walk, self.shelve, self.through_integer, self.call,
            self.compare, self.test_null, self.through_struct,
        ]  # fmt: skip
        if self.is_mixed:
            actions += [self.copy, self.copy, self.set, self.add_atomically, self.field, self.pun]
        while steps:
            steps -= bool(self.random.choice(actions)())
        for pointer in scratch:
            self.digest(pointer)
        result = self.emit("getelementptr i32, ptr addrspace(1) %hashes, i64 %id")
        self.lines.append(f"store i32 {self.hash}, ptr addrspace(1) {result}")
        arguments.append(Buffer(np.zeros(ITEMS, np.uint32)))
        expected = [np.frombuffer(bytes(each), np.uint8) for each in buffers]
        launch = Launch("main_kernel", (ITEMS,), (ITEMS,), arguments)
        return Program(self.module(size, table), launch, [*expected, np.uint32(self.hashes)])

    def module(self, size, table):
        escaped = "".join(f"\\{byte:02X}" for byte in table)
        return "\n".join([
            f'target datalayout = "{SPIR_LAYOUT}"',
            'target triple = "spir64-unknown-unknown"',
            f"@tile = internal addrspace(3) global [{size} x i8] undef, align 16",
            f'@table = internal addrspace(2) constant [{len(table)} x i8] c"{escaped}", align 16',
            "declare spir_func i64 @_Z13get_global_idj(i32)",
            *self.helpers.values(),
            "define spir_kernel void @main_kernel(ptr addrspace(1) %a, ptr addrspace(1) %b, "
            "ptr addrspace(2) %given, ptr addrspace(1) %hashes) {",
            "entry:",
            f"%near = alloca [{self.slice} x i8], align 16",
            f"%far = alloca [{self.slice} x i8], align 16",
            "%union = alloca [20 x i8], align 16",
            "store [5 x i32] zeroinitializer, ptr %union",
            "%shelf = alloca [2 x ptr], align 8",
            "%id = call spir_func i64 @_Z13get_global_idj(i32 0)",
            "%item = trunc i64 %id to i32",
            "%ordinal = add i32 %item, 1",
            "%seed = mul i32 %ordinal, 2654435761",
            *self.lines,
            "ret void",
            "}\n",
        ])  # fmt: skip

    # Values.

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def emit(self, text):
        name = "%" + self.name()
        self.lines.append(f"{name} = {text}")
        return name

    def enter(self, block):
        self.lines.append(f"{block}:")
        self.block = block

    def mix(self, word, values):
        self.hash = self.emit(f"mul i32 {self.emit(f'xor i32 {self.hash}, {word}')}, 16777619")
        self.hashes = [
            (old ^ value) * 16777619 % 2**32 for old, value in zip(self.hashes, values, strict=True)
        ]

    def bits(self, mask):
        """A small number that differs between work items."""
        shift = self.random.randrange(8, 28)
        name = self.emit(f"and i32 {self.emit(f'lshr i32 {self.hash}, {shift}')}, {mask}")
        return name, [value >> shift & mask for value in self.hashes]

    def condition(self):
        name, values = self.bits(1)
        return self.emit(f"icmp ne i32 {name}, 0"), values

    # Pointers.

    def sliced(self, name, space, memory, is_writable=True):
        start = self.emit(
            f"getelementptr [{self.slice} x i8], ptr addrspace({space}) {name}, i64 %id"
        )
        starts = [item * self.slice for item in range(ITEMS)]
        places = [Place(memory, at, at, at + self.slice) for at in starts]
        return Pointer(start, space, places, is_writable)

    def whole(self, name, space, memory):
        places = [Place(memory or bytearray(self.slice), 0, 0, self.slice) for _ in range(ITEMS)]
        return Pointer(name, space, places, memory is None)

    def pick(self, size=0, writes=False):
        fitting = [p for p in self.pointers if p.has_room(size) and (p.is_writable or not writes)]
        return self.random.choice(fitting + fitting[-4:])

    def keep(self, name, like, places):
        pointer = Pointer(name, like.space, places, like.is_writable)
        if pointer.has_room(0):
            self.pointers.append(pointer)
        return pointer

    def moved(self, pointer, by):
        name = self.emit(f"getelementptr i8, {pointer}, i64 {by}")
        return Pointer(name, pointer.space, [place.moved(by) for place in pointer.places])

    def pair(self):
        """Two pointers of one type."""
        first = self.pick()
        second = self.random.choice(
            [p for p in self.pointers if p.is_writable == first.is_writable]
        )
        if first.space == second.space:
            return first, second
        return self.generic(first), self.generic(second)

    def generic(self, pointer):
        if pointer.space == GENERIC:
            return pointer
        cast = self.emit(f"addrspacecast {pointer} to ptr addrspace(4)")
        return Pointer(cast, GENERIC, pointer.places)

    def chosen(self, name, choices, first, second):
        places = [(first if c else second).places[item] for item, c in enumerate(choices)]
        return self.keep(name, first, places)

    def step(self):
        pointer, shape = self.pick(), self.random.choice(self.shapes)
        count = self.random.randrange(-3, 4)
        index, counts = f"i64 {count}", [count] * ITEMS
        if self.random.random() < 0.6:
            name, values = self.bits(self.random.choice([1, 3]))
            low = self.random.choice([0, 0, 1, 2])
            name, counts = self.emit(f"sub i32 {name}, {low}"), [value - low for value in values]
            width = self.random.choice([8, 32, 64])
            if width != 32:
                name = self.emit(f"{'trunc' if width < 32 else 'sext'} i32 {name} to i{width}")
            index = f"i{width} {name}"
        text = shape.text
        if index.startswith("i64") and self.random.random() < 0.3:
            text, index = "i8", "i64 " + self.emit(f"mul {index}, {shape.size}")
        places = [p.moved(n * shape.size) for p, n in zip(pointer.places, counts, strict=True)]
        name = self.emit(f"getelementptr {text}, {pointer}, {index}")
        return self.keep(name, pointer, places).has_room(0)

    def field(self):
        shape = self.random.choice(STRUCTS)
        pointer = self.pick(shape.size)
        index, offset, _ = self.random.choice(shape.fields)
        name = self.emit(f"getelementptr inbounds {shape.text}, {pointer}, i32 0, i32 {index}")
        return self.keep(name, pointer, [place.moved(offset) for place in pointer.places])

    def select(self):
        (first, second), (condition, choices) = self.pair(), self.condition()
        name = self.emit(f"select i1 {condition}, {first}, {second}")
        return self.chosen(name, choices, first, second)

    def branch(self):
        (first, second), (condition, choices) = self.pair(), self.condition()
        before, arm, join = self.block, self.name(), self.name()
        self.lines.append(f"br i1 {condition}, label %{arm}, label %{join}")
        self.enter(arm)
        self.lines.append(f"br label %{join}")
        self.enter(join)
        name = self.emit(f"phi {first.type} [{first.name}, %{arm}], [{second.name}, %{before}]")
        return self.chosen(name, choices, first, second)

    def shelve(self):
        """Keep two pointers in a private array, and fetch one."""
        (first, second), (index, choices) = self.pair(), self.bits(1)
        self.lines.append(f"store {second}, ptr %shelf")
        self.lines.append(f"store {first}, ptr {self.emit('getelementptr ptr, ptr %shelf, i32 1')}")
        slot = self.emit(f"getelementptr ptr, ptr %shelf, i32 {index}")
        return self.chosen(self.emit(f"load {first.type}, ptr {slot}"), choices, first, second)

    def through_struct(self):
        pointer = self.pick()
        struct = f"{{ i32, {pointer.type} }}"
        whole = self.emit(f"insertvalue {struct} {{ i32 7, {pointer.type} null }}, {pointer}, 1")
        return self.keep(self.emit(f"extractvalue {struct} {whole}, 1"), pointer, pointer.places)

    def through_integer(self):
        """Round down to a multiple of a size, perhaps from before the start of the slice."""
        pointer, size = self.pick(), self.random.choice(self.shapes).alignment
        back = self.moved(pointer, -64)
        number = self.emit(f"and i64 {self.emit(f'ptrtoint {back} to i64')}, {-size}")
        name = self.emit(f"inttoptr i64 {self.emit(f'add i64 {number}, 64')} to {pointer.type}")
        places = [place.moved(-(place.at % size)) for place in pointer.places]
        return self.keep(name, pointer, places).has_room(0)

    def call(self):
        """A function chooses, with its pointers in variables as they are without optimisation."""
        (first, second), (condition, choices) = self.pair(), self.condition()
        type, helper = first.type, f"@choose{first.space}"
        self.helpers[helper] = (
            f"define internal spir_func {type} {helper}(i1 %c, {type} %x, {type} %y) {{\n"
            f"%kept = alloca {type}\nstore {type} %y, ptr %kept\n"
            "br i1 %c, label %change, label %done\n"
            f"change:\nstore {type} %x, ptr %kept\nbr label %done\n"
            f"done:\n%result = load {type}, ptr %kept\nret {type} %result\n}}"
        )
        name = self.emit(f"call spir_func {type} {helper}(i1 {condition}, {first}, {second})")
        return self.chosen(name, choices, first, second)

    def compare(self):
        first, second = self.pair()
        pairs = list(zip(first.places, second.places, strict=True))
        test, truths = "eq", [x.memory is y.memory and x.at == y.at for x, y in pairs]
        if all(x.memory is y.memory for x, y in pairs):
            test, truths = "ult", [x.at < y.at for x, y in pairs]
            numbers = [self.emit(f"ptrtoint {pointer} to i64") for pointer in (first, second)]
            distance = self.emit(f"ashr i64 {self.emit(f'sub i64 {numbers[0]}, {numbers[1]}')}, 4")
            distances = [(x.at - y.at >> 4) % 2**32 for x, y in pairs]
            self.mix(self.emit(f"trunc i64 {distance} to i32"), distances)
        elif not (first.has_room(1) and second.has_room(1)):
            return False  # The end of one object may be the start of another.
        truth = self.emit(f"icmp {test} {first}, {second.name}")
        self.mix(self.emit(f"zext i1 {truth} to i32"), truths)
        return True

    def test_null(self):
        pointer, (condition, choices) = self.pick(), self.condition()
        maybe = self.emit(f"select i1 {condition}, {pointer.type} null, {pointer}")
        truth = self.emit(f"icmp eq {pointer.type} {maybe}, null")
        self.mix(self.emit(f"zext i1 {truth} to i32"), choices)
        return self.keep(
            self.emit(f"select i1 {truth}, {pointer}, {pointer.type} {maybe}"),
            pointer,
            pointer.places,
        )

    # Accesses.

    def promise(self, pointer, shape):
        most = pointer.alignment(shape.alignment)
        return 1 if self.is_mixed and self.random.random() < 0.2 else most

    def load(self, pointer=None, shape=None):
        shape = shape or self.random.choice(self.shapes)
        pointer = pointer or self.pick(shape.size)
        whole = self.emit(f"load {shape.text}, {pointer}, align {self.promise(pointer, shape)}")
        for index, offset, scalar in shape.fields:
            value = whole
            if shape in STRUCTS:
                value = self.emit(f"extractvalue {shape.text} {whole}, {index}")
            elif index is not None:
                value = self.emit(f"extractelement {shape.text} {whole}, i32 {index}")
            spans = [p.memory[p.at + offset :][: _bytes_in(scalar)] for p in pointer.places]
            numbers = [int.from_bytes(span, "little") for span in spans]
            if scalar == "i64":
                value = self.emit(f"xor i64 {value}, {self.emit(f'lshr i64 {value}, 32')}")
                numbers = [(number ^ number >> 32) % 2**32 for number in numbers]
            if scalar != "i32":
                cast = {"float": "bitcast", "i64": "trunc"}.get(scalar, "zext")
                value = self.emit(f"{cast} {scalar} {value} to i32")
            self.mix(value, numbers)
        return True

    def value(self, scalar):
        """A new value, by name and as each work item's bytes."""
        self.mix(1, [1] * ITEMS)
        name, numbers = self.hash, self.hashes
        if scalar == "i64":
            name = self.emit(f"mul i64 {self.emit(f'zext i32 {name} to i64')}, 3000000019")
            numbers = [number * 3000000019 for number in numbers]
        elif scalar != "i32":
            cast = "bitcast" if scalar == "float" else "trunc"
            name = self.emit(f"{cast} i32 {name} to {scalar}")
        return name, [number.to_bytes(8, "little")[: _bytes_in(scalar)] for number in numbers]

    def store(self, pointer=None, shape=None):
        shape = shape or self.random.choice(self.shapes)
        pointer = pointer or self.pick(shape.size, writes=True)
        whole = "poison"
        for index, offset, scalar in shape.fields:
            value, spans = self.value(scalar)
            if shape in STRUCTS:
                whole = self.emit(f"insertvalue {shape.text} {whole}, {scalar} {value}, {index}")
            elif index is None:
                whole = value
            else:
                whole = self.emit(
                    f"insertelement {shape.text} {whole}, {scalar} {value}, i32 {index}"
                )
            _put([place.moved(offset) for place in pointer.places], spans)
        self.lines.append(
            f"store {shape.text} {whole}, {pointer}, align {self.promise(pointer, shape)}"
        )
        return True

    def pun(self):
        """Use a union at constant offsets only, as one that can be kept in registers is used."""
        for access in (self.store, self.load):
            shape = self.random.choice(self.shapes)
            access(self.moved(self.union, self.random.randrange(21 - shape.size)), shape)
        return True

    def walk(self):
        """Store one scalar a few times, through a pointer that a loop moves."""
        scalars = [shape for shape in self.shapes if shape in SCALARS]
        if not scalars:
            return False
        shape = self.random.choice(scalars)
        pointer = self.pick(4 * shape.size, writes=True)
        (value, spans), (last, counts) = self.value(shape.text), self.bits(3)
        end = self.emit(f"getelementptr {shape.text}, {pointer}, i32 {last}")
        before, loop, done, following = self.block, self.name(), self.name(), "%" + self.name()
        self.lines.append(f"br label %{loop}")
        self.enter(loop)
        at = self.emit(f"phi {pointer.type} [{end}, %{before}], [{following}, %{loop}]")
        alignment = self.promise(pointer, shape)
        self.lines.append(f"store {shape.text} {value}, {pointer.type} {at}, align {alignment}")
        self.lines.append(f"{following} = getelementptr {shape.text}, {pointer.type} {at}, i32 -1")
        more = self.emit(f"icmp ule {pointer}, {following}")
        self.lines.append(f"br i1 {more}, label %{loop}, label %{done}")
        self.enter(done)
        _put(pointer.places, [span * (n + 1) for span, n in zip(spans, counts, strict=True)])
        return True

    def length(self):
        """A constant or a computed number of bytes, and the most that it may be."""
        if self.random.random() < 0.5:
            count = self.random.randrange(1, 20)
            return count, [count] * ITEMS, count
        return *self.bits(15), 15

    def copy(self):
        length, counts, most = self.length()
        target, source = self.pick(most, writes=True), self.pick(most)
        pairs = zip(target.places, source.places, strict=True)
        overlaps = any(x.memory is y.memory and abs(x.at - y.at) < most for x, y in pairs)
        self.transfer("memmove" if overlaps else "memcpy", target, source, length, counts)
        return True

    def transfer(self, kind, target, source, length, counts):
        name = f"@llvm.{kind}.p{target.space}.p{source.space}.i32"
        self.helpers[name] = f"declare void {name}({target.type}, {source.type}, i32, i1)"
        both = [f"{p.type} align {p.alignment(8)} {p.name}" for p in (target, source)]
        self.lines.append(f"call void {name}({both[0]}, {both[1]}, i32 {length}, i1 false)")
        spans = [p.memory[p.at : p.at + n] for p, n in zip(source.places, counts, strict=True)]
        _put(target.places, spans)

    def set(self):
        length, counts, most = self.length()
        target = self.pick(most, writes=True)
        byte = self.random.choice([0, 0xA5])
        name = f"@llvm.memset.p{target.space}.i32"
        self.helpers[name] = f"declare void {name}({target.type}, i8, i32, i1)"
        self.lines.append(f"call void {name}({target}, i8 {byte}, i32 {length}, i1 false)")
        _put(target.places, [bytes([byte]) * count for count in counts])
        return True

    def add_atomically(self):
        pointer = self.pick(4, writes=True)
        if pointer.alignment(4) < 4 or pointer.space == PRIVATE:
            return False
        old = self.emit(f"atomicrmw add {pointer}, i32 {self.hash} monotonic")
        olds = [int.from_bytes(p.memory[p.at : p.at + 4], "little") for p in pointer.places]
        sums = [(x + y) % 2**32 for x, y in zip(olds, self.hashes, strict=True)]
        _put(pointer.places, [total.to_bytes(4, "little") for total in sums])
        self.mix(old, olds)
        return True

    def fill(self, target, source):
        if self.is_mixed:
            # A computed length keeps this a loop, which drivers compile much faster.
            length = self.emit(f"add i32 {self.slice}, 0")
            self.transfer("memcpy", target, source, length, [self.slice] * ITEMS)
            return
        shape = self.shapes[-1]
        for at in range(0, self.slice, shape.size):
            value = self.emit(f"load {shape.text}, {self.moved(source, at)}")
            self.lines.append(f"store {shape.text} {value}, {self.moved(target, at)}")
        _put(target.places, [p.memory[p.at : p.end] for p in source.places])

    def digest(self, pointer):
        """Hash all of a slice, in a loop."""
        shape = _scalar("i8") if self.is_mixed else self.shapes[-1]
        before, loop, done = self.block, self.name(), self.name()
        following, mixed = "%" + self.name(), "%" + self.name()
        self.lines.append(f"br label %{loop}")
        self.enter(loop)
        at = self.emit(f"phi i32 [0, %{before}], [{following}, %{loop}]")
        self.hash = self.emit(f"phi i32 [{self.hash}, %{before}], [{mixed}, %{loop}]")
        name = self.emit(f"getelementptr i8, {pointer}, i32 {at}")
        start, first = len(self.lines), self.hash
        for offset in range(0, self.slice, shape.size):
            # Every round has the same text, so only the last one's is kept.
            del self.lines[start:]
            self.hash = first
            self.load(
                Pointer(name, pointer.space, [p.moved(offset) for p in pointer.places]), shape
            )
        self.lines.append(f"{mixed} = add i32 {self.hash}, 0")
        self.lines.append(f"{following} = add i32 {at}, {shape.size}")
        more = self.emit(f"icmp ult i32 {following}, {self.slice}")
        self.lines.append(f"br i1 {more}, label %{loop}, label %{done}")
        self.enter(done)


def _put(places, spans):
    for place, span in zip(places, spans, strict=True):
        place.memory[place.at : place.at + len(span)] = span
