"""Seeded straight-line programs over integers of any width and vectors of any length.

A program is evaluated as it is written, on Python integers, so it never divides by zero or shifts
too far. It is one kernel on one buffer of 32-bit words, for one work item: it loads its operands,
so nothing folds, and stores every result behind them.
"""

import operator
import random
from dataclasses import dataclass

WIDTHS = [1, 2, 3, 7, 8, 9, 16, 24, 31, 32, 33, 40, 48, 56, 63, 64, 65, 72, 96, 127, 128, 200]
LENGTHS = [0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 8]  # 0 is a scalar.


def signed(bits, width):
    return bits - (1 << width) if bits >> (width - 1) else bits


def truncated(left, right):
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


def as_signed(function):
    return lambda left, right, width: function(signed(left, width), signed(right, width))


def as_unsigned(function):
    return lambda left, right, _width: function(left, right)


def clamped(function, is_signed):
    def saturate(left, right, width):
        if not is_signed:
            return min(max(function(left, right), 0), (1 << width) - 1)
        limit = 1 << (width - 1)
        return min(max(as_signed(function)(left, right, width), -limit), limit - 1)

    return saturate


BINARY = {
    "add": as_unsigned(operator.add),
    "sub": as_unsigned(operator.sub),
    "mul": as_unsigned(operator.mul),
    "and": as_unsigned(operator.and_),
    "or": as_unsigned(operator.or_),
    "xor": as_unsigned(operator.xor),
    "udiv": as_unsigned(operator.floordiv),
    "urem": as_unsigned(operator.mod),
    "sdiv": as_signed(truncated),
    "srem": as_signed(lambda left, right: left - right * truncated(left, right)),
    "shl": as_unsigned(operator.lshift),
    "lshr": as_unsigned(operator.rshift),
    "ashr": lambda left, right, width: signed(left, width) >> right,
}
BINARY_INTRINSICS = {
    "umin": as_unsigned(min),
    "umax": as_unsigned(max),
    "smin": as_signed(min),
    "smax": as_signed(max),
    "uadd.sat": clamped(operator.add, False),
    "usub.sat": clamped(operator.sub, False),
    "sadd.sat": clamped(operator.add, True),
    "ssub.sat": clamped(operator.sub, True),
}
# Each with the flag that it takes after its operand.
UNARY_INTRINSICS = {
    "ctpop": ("", lambda bits, _width: bits.bit_count()),
    "ctlz": (", i1 false", lambda bits, width: width - bits.bit_length()),
    "cttz": (", i1 false", lambda bits, width: (bits & -bits).bit_length() - 1 if bits else width),
    "abs": (", i1 false", lambda bits, width: abs(signed(bits, width))),
    "bitreverse": ("", lambda bits, width: int(f"{bits:0{width}b}"[::-1], 2)),
}
ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
PREDICATES = {"eq": as_unsigned(operator.eq), "ne": as_unsigned(operator.ne)}
PREDICATES |= {f"u{name}": as_unsigned(order) for name, order in ORDERS.items()}
PREDICATES |= {f"s{name}": as_signed(order) for name, order in ORDERS.items()}


@dataclass(frozen=True)
class Shape:
    width: int
    length: int = 0

    def __str__(self):
        return f"<{self.length} x i{self.width}>" if self.length else f"i{self.width}"

    @property
    def suffix(self):
        return f"v{self.length}i{self.width}" if self.length else f"i{self.width}"

    @property
    def lanes(self):
        return self.length or 1

    @property
    def bits(self):
        return self.width * self.lanes


@dataclass(frozen=True)
class Value:
    name: str
    shape: Shape
    lanes: list

    def __str__(self):
        return f"{self.shape} {self.name}"

    @property
    def bits(self):
        return sum(lane << at * self.shape.width for at, lane in enumerate(self.lanes))


class Program:
    """`words` is the buffer before the kernel `name` runs, and `expected` the buffer after."""

    def __init__(self, seed, widths=WIDTHS, lengths=LENGTHS, steps=6):
        self.name = f"arithmetic{seed}"
        self.random = random.Random(seed)
        self.widths = widths
        self.lines, self.declarations = [], set()
        self.words, self.expected = [], []
        # For each word, the instruction whose result it holds.
        self.origins = []
        for _ in range(steps):
            shape = Shape(self.random.choice(widths), self.random.choice(lengths))
            value = self.load(shape, self.operands(shape))
            for _ in range(2):
                value = self.random.choice(STEPS)(self, value)
                self.store(value)

    def operands(self, shape):
        top = 1 << shape.width
        edges = [0, 1, top - 1, top >> 1, (top >> 1) - 1]
        return [
            self.random.choice(edges)
            if self.random.random() < 0.3
            else self.random.getrandbits(self.random.choice([shape.width, shape.width // 2 + 1]))
            for _ in range(shape.lanes)
        ]

    def emit(self, text, shape, lanes):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return Value(name, shape, [int(lane) % (1 << shape.width) for lane in lanes])

    def reserve(self, before, after, bits, origin=""):
        count = (bits + 31) // 32
        text = f"getelementptr i32, ptr addrspace(1) %data, i32 {len(self.words)}"
        self.words += [before >> 32 * at & 0xFFFFFFFF for at in range(count)]
        self.expected += [after >> 32 * at & 0xFFFFFFFF for at in range(count)]
        self.origins += [origin] * count
        return f"ptr addrspace(1) {self.emit(text, Shape(1), []).name}, align 4"

    def load(self, shape, lanes):
        bits = Value("", shape, lanes).bits
        return self.emit(f"load {shape}, {self.reserve(bits, bits, shape.bits)}", shape, lanes)

    def store(self, value):
        """The bytes behind the value must keep their ones."""
        origin, size = self.lines[-1], (value.shape.bits + 7) // 8 * 8
        if size != value.shape.bits:  # LLVM leaves the rest of the last byte open.
            value = self.reinterpret(value, Shape(value.shape.bits))
            value = self.emit(f"zext {value} to i{size}", Shape(size), value.lanes)
        place = self.reserve(-1, -1 << size | value.bits, size, origin)
        self.lines.append(f"store {value}, {place}")

    def reinterpret(self, value, shape):
        lanes = [value.bits >> at * shape.width for at in range(shape.lanes)]
        return self.emit(f"bitcast {value} to {shape}", shape, lanes)

    def operand(self, shape, lanes):
        """Mostly loaded, sometimes a constant."""
        if self.random.random() < 0.75:
            return self.load(shape, lanes)
        texts = [str(signed(lane, shape.width) if shape.width > 1 else lane) for lane in lanes]
        vector = f"<{', '.join(f'i{shape.width} {text}' for text in texts)}>"
        return Value(vector if shape.length else texts[0], shape, lanes)

    def call(self, name, shape, arguments, lanes, flag=""):
        symbol = f"@llvm.{name}.{shape.suffix}"
        types = ", ".join(str(argument.shape) for argument in arguments)
        self.declarations.add(f"declare {shape} {symbol}({types}{flag.removesuffix(' false')})")
        return self.emit(
            f"call {shape} {symbol}({', '.join(map(str, arguments))}{flag})", shape, lanes
        )

    def binary(self, left):
        shape, name = left.shape, self.random.choice(list(BINARY))
        lanes = self.operands(shape)
        if name.endswith(("div", "rem")):
            if shape.width == 1:
                name = "u" + name[1:]
            lanes = [1 if lane in (0, (1 << shape.width) - 1) else lane for lane in lanes]
        elif "sh" in name:
            lanes = [lane % shape.width for lane in lanes]
        right = self.operand(shape, lanes)
        return self.emit(f"{name} {left}, {right.name}", shape, each(BINARY[name], left, right))

    def binary_intrinsic(self, left):
        name = self.random.choice(list(BINARY_INTRINSICS))
        right = self.operand(left.shape, self.operands(left.shape))
        return self.call(
            name, left.shape, [left, right], each(BINARY_INTRINSICS[name], left, right)
        )

    def unary_intrinsic(self, value):
        name = self.random.choice(list(UNARY_INTRINSICS))
        flag, function = UNARY_INTRINSICS[name]
        return self.call(name, value.shape, [value], each(function, value), flag)

    def funnel(self, high):
        low, amount = (self.operand(high.shape, self.operands(high.shape)) for _ in range(2))
        name = self.random.choice(["fshl", "fshr"])

        def shift(high, low, amount, width):
            joined = high << width | low
            return joined << amount % width >> width if name == "fshl" else joined >> amount % width

        return self.call(name, high.shape, [high, low, amount], each(shift, high, low, amount))

    def select(self, left):
        shape, name = left.shape, self.random.choice(list(PREDICATES))
        right = self.operand(shape, self.random.choice([left.lanes, *[self.operands(shape)] * 3]))
        truths = each(PREDICATES[name], left, right)
        condition = self.emit(f"icmp {name} {left}, {right.name}", Shape(1, shape.length), truths)
        self.store(condition)
        lanes = each(lambda truth, yes, no, _: yes if truth else no, condition, left, right)
        return self.emit(f"select {condition}, {left}, {right}", shape, lanes)

    def convert(self, value):
        width = self.random.choice([other for other in self.widths if other != value.shape.width])
        name = "trunc" if width < value.shape.width else self.random.choice(["zext", "sext"])
        shape = Shape(width, value.shape.length)
        lanes = each(signed, value) if name == "sext" else value.lanes
        return self.emit(f"{name} {value} to {shape}", shape, lanes)

    def regroup(self, value):
        bits = value.shape.bits
        widths = [width for width in self.widths if bits % width == 0 and bits // width <= 8]
        width = self.random.choice(widths or [value.shape.width])
        return self.reinterpret(value, Shape(width, 0 if width == bits else bits // width))

    def move_lanes(self, value):
        shape = value.shape
        if not shape.length:
            return self.binary(value)
        index = self.operand(Shape(32), [self.random.randrange(shape.length)])
        lanes = [value.lanes[index.lanes[0]]]
        lane = self.emit(f"extractelement {value}, {index}", Shape(shape.width), lanes)
        index = self.operand(Shape(32), [self.random.randrange(shape.length)])
        lanes = [lanes[0] if at == index.lanes[0] else old for at, old in enumerate(value.lanes)]
        other = self.emit(f"insertelement {value}, {lane}, {index}", shape, lanes)
        mask = [self.random.randrange(2 * shape.length) for _ in range(self.random.randint(1, 5))]
        text = f"<{len(mask)} x i32> <{', '.join(f'i32 {at}' for at in mask)}>"
        lanes = [(value.lanes + other.lanes)[at] for at in mask]
        return self.emit(
            f"shufflevector {value}, {other}, {text}", Shape(shape.width, len(mask)), lanes
        )

    def differences(self, words):
        """The instructions whose results `words` has wrong."""
        triples = zip(self.origins, words, self.expected, strict=True)
        return [
            f"{origin}: {got:#x}, not {right:#x}" for origin, got, right in triples if got != right
        ]


STEPS = [
    *[Program.binary] * 5, Program.binary_intrinsic, Program.unary_intrinsic, Program.funnel,
    Program.select, Program.convert, Program.convert, Program.regroup, Program.move_lanes,
]  # fmt: skip


def each(function, *values):
    columns = zip(*(value.lanes for value in values), strict=True)
    return [function(*lanes, values[-1].shape.width) for lanes in columns]


def module(programs):
    """The LLVM text of a module with a kernel for each program."""
    lines = ['target triple = "spir64-unknown-unknown"']
    lines += sorted(set().union(*(program.declarations for program in programs)))
    for program in programs:
        lines.append(f"define spir_kernel void @{program.name}(ptr addrspace(1) %data) {{")
        lines += [*(f"  {line}" for line in program.lines), "  ret void", "}"]
    return "\n".join(lines) + "\n"
