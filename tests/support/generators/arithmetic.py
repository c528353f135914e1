"""Seeded straight-line programs over integers of any width, floats and vectors of any length.

A program is evaluated as it is written, on Python integers, so it never divides by zero or shifts
too far. It is one kernel on one buffer of 32-bit words, for one work item: it loads its operands,
so nothing folds, and stores every result behind them. Devices differ on infinities, NaN, subnormals
and the sign of zero, so a step that would make one of them gives way to another.
"""

import contextlib
import functools
import math
import operator
import random
import struct
from dataclasses import dataclass
from fractions import Fraction

WIDTHS = [1, 2, 3, 7, 8, 9, 16, 24, 31, 32, 33, 40, 48, 56, 63, 64, 65, 72, 96, 127, 128, 200]
LENGTHS = [0, 0, 0, 0, 0, 0, 0, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 16]  # 0 is a scalar.
MOST_BITS = 1024  # Of a vector that is loaded or extended. Drivers are slow on more.
# For each width: the type, its letter in `struct`, its significant bits and its highest exponent.
FLOATS = {16: ("half", "e", 11, 15), 32: ("float", "f", 24, 127), 64: ("double", "d", 53, 1023)}


class Unportable(Exception):
    """A result on which devices may differ."""


def decoded(bits, width):
    return struct.unpack("<" + FLOATS[width][1], bits.to_bytes(width // 8, "little"))[0]


def encoded(number, width):
    """The bits of the float nearest to an exact number, a tie going to even."""
    _, letter, digits, highest = FLOATS[width]
    if number == 0:
        if math.copysign(1, number) < 0:
            raise Unportable
        return 0
    number = Fraction(number)  # Its denominator is a power of two.
    exponent = number.numerator.bit_length() - number.denominator.bit_length()
    if not 1 - highest <= exponent < highest:
        raise Unportable
    unit = Fraction(2) ** (exponent + 1 - digits)
    return int.from_bytes(struct.pack("<" + letter, float(round(number / unit) * unit)), "little")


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
REDUCTIONS = {name: BINARY[name] for name in ("add", "mul", "and", "or", "xor")}
REDUCTIONS |= {name: BINARY_INTRINSICS[name] for name in ("umin", "umax", "smin", "smax")}


def exactly(function):
    """A zero comes from floats, which know its sign."""
    return lambda left, right: function(Fraction(left), Fraction(right)) or function(left, right)


def whole(function):
    return lambda number: math.copysign(function(Fraction(number)), number)


FLOAT_BINARY = {
    "fadd": exactly(operator.add),
    "fsub": exactly(operator.sub),
    "fmul": exactly(operator.mul),
    "fdiv": exactly(operator.truediv),
    "frem": math.fmod,
}
FLOAT_BINARY_INTRINSICS = {"minnum": min, "maxnum": max, "copysign": math.copysign}
FLOAT_UNARY_INTRINSICS = {
    "fabs": abs,
    "floor": whole(math.floor),
    "ceil": whole(math.ceil),
    "trunc": whole(math.trunc),
    "rint": whole(round),
    "round": whole(lambda number: math.floor(abs(number) + Fraction(1, 2))),
}
FLOAT_PREDICATES = {
    kind + name: order
    for kind in "ou"
    for name, order in {**ORDERS, "eq": operator.eq, "ne": operator.ne}.items()
}


@dataclass(frozen=True)
class Shape:
    width: int
    length: int = 0
    is_float: bool = False

    def __str__(self):
        return f"<{self.length} x {self.scalar}>" if self.length else self.scalar

    @property
    def scalar(self):
        return FLOATS[self.width][0] if self.is_float else f"i{self.width}"

    @property
    def suffix(self):
        scalar = f"{'f' if self.is_float else 'i'}{self.width}"
        return f"v{self.length}{scalar}" if self.length else scalar

    def with_length(self, length):
        return Shape(self.width, length, self.is_float)

    def spell(self, lane):
        if self.is_float:
            return "0x" + struct.pack(">d", decoded(lane, self.width)).hex()
        return str(signed(lane, self.width) if self.width > 1 else lane)

    @property
    def lanes(self):
        return self.length or 1

    @property
    def bits(self):
        return self.width * self.lanes


@dataclass(frozen=True)
class Value:
    """The lanes are bits, of floats too."""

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

    def __init__(self, seed, widths=WIDTHS, lengths=LENGTHS, steps=6, floats=(32, 64)):
        self.name = f"arithmetic{seed}"
        self.random = random.Random(seed)
        self.widths, self.floats = widths, floats
        self.lines, self.declarations = [], set()
        self.words, self.expected = [], []
        # For each word, the instruction whose result it holds.
        self.origins = []
        for _ in range(steps):
            length = self.random.choice(lengths)
            shape = Shape(self.width_for(length), length)
            if floats and self.random.random() < 0.25:
                shape = Shape(self.random.choice(floats), shape.length, True)
            value = self.load(shape, self.operands(shape))
            for _ in range(2):
                value = self.step(value)
                self.store(value)

    def width_for(self, length, other_than=0):
        fitting = [width for width in self.widths if width * length <= MOST_BITS]
        return self.random.choice([width for width in fitting if width != other_than])

    def step(self, value):
        while True:
            with contextlib.suppress(Unportable):
                steps = FLOAT_STEPS if value.shape.is_float else STEPS
                return self.random.choice(steps)(self, value)

    def float_operand(self, width):
        _, _, digits, highest = FLOATS[width]
        reach = self.random.choice([3, 6, min(highest - 2, 70)])
        size = self.random.choice([2, 5, digits])  # Few digits make ties.
        digits = self.random.getrandbits(size) | 1 << size - 1
        number = math.ldexp(digits, self.random.randint(-min(reach, 12), reach) - size)
        return encoded(self.random.choice([number, -number]), width)

    def operands(self, shape):
        if shape.is_float:
            return [self.float_operand(shape.width) for _ in range(shape.lanes)]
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
        texts = [shape.spell(lane) for lane in lanes]
        vector = f"<{', '.join(f'{shape.scalar} {text}' for text in texts)}>"
        return Value(vector if shape.length else texts[0], shape, lanes)

    def call(self, name, shape, arguments, lanes, flag="", suffix=None):
        symbol = f"@llvm.{name}.{suffix or shape.suffix}"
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
        shape = left.shape
        right = self.operand(shape, self.random.choice([left.lanes, *[self.operands(shape)] * 3]))
        if shape.is_float:
            name = self.random.choice(list(FLOAT_PREDICATES))
            test, truths = "fcmp", map(FLOAT_PREDICATES[name], numbers(left), numbers(right))
        else:
            name = self.random.choice(list(PREDICATES))
            test, truths = "icmp", each(PREDICATES[name], left, right)
        condition = self.emit(f"{test} {name} {left}, {right.name}", Shape(1, shape.length), truths)
        self.store(condition)
        lanes = each(lambda truth, yes, no, _: yes if truth else no, condition, left, right)
        return self.emit(f"select {condition}, {left}, {right}", shape, lanes)

    def convert(self, value):
        width = self.width_for(value.shape.length, other_than=value.shape.width)
        name = "trunc" if width < value.shape.width else self.random.choice(["zext", "sext"])
        shape = Shape(width, value.shape.length)
        lanes = each(signed, value) if name == "sext" else value.lanes
        return self.emit(f"{name} {value} to {shape}", shape, lanes)

    def regroup(self, value):
        bits = value.shape.bits
        widths = [width for width in self.widths if bits % width == 0 and bits // width <= 16]
        width = self.random.choice(widths or [value.shape.width])
        return self.reinterpret(value, Shape(width, 0 if width == bits else bits // width))

    def move_lanes(self, value):
        shape = value.shape
        if not shape.length:
            return self.step(value)
        index = self.operand(Shape(32), [self.random.randrange(shape.length)])
        lanes = [value.lanes[index.lanes[0]]]
        lane = self.emit(f"extractelement {value}, {index}", shape.with_length(0), lanes)
        index = self.operand(Shape(32), [self.random.randrange(shape.length)])
        lanes = [lanes[0] if at == index.lanes[0] else old for at, old in enumerate(value.lanes)]
        other = self.emit(f"insertelement {value}, {lane}, {index}", shape, lanes)
        length = self.random.choice([1, 2, 3, 4, 5, 8, 16])
        mask = [self.random.randrange(2 * shape.length) for _ in range(length)]
        text = f"<{len(mask)} x i32> <{', '.join(f'i32 {at}' for at in mask)}>"
        lanes = [(value.lanes + other.lanes)[at] for at in mask]
        text = f"shufflevector {value}, {other}, {text}"
        return self.emit(text, shape.with_length(length), lanes)

    def reduce(self, value):
        shape, name = value.shape, self.random.choice(list(REDUCTIONS))
        if not shape.length:
            return self.step(value)
        lane = functools.reduce(
            lambda left, right: REDUCTIONS[name](left, right, shape.width) % (1 << shape.width),
            value.lanes,
        )
        name = f"vector.reduce.{name}"
        return self.call(name, shape.with_length(0), [value], [lane], suffix=shape.suffix)

    def float_binary(self, left):
        shape, name = left.shape, self.random.choice([*FLOAT_BINARY, *FLOAT_BINARY_INTRINSICS])
        lanes = self.operands(shape)
        if name == "fdiv":  # By powers of two, since a device's division need not be exact.
            cleared = FLOATS[shape.width][2] - 1
            lanes = [lane >> cleared << cleared for lane in lanes]
        function = FLOAT_BINARY.get(name) or FLOAT_BINARY_INTRINSICS[name]
        results = map(function, numbers(left), numbers(Value("", shape, lanes)))
        results = [encoded(result, shape.width) for result in results]
        if name in ("fmul", "fdiv") and 0 in results:  # Mesa moves a minus across these.
            raise Unportable
        right = self.operand(shape, lanes)
        if name in FLOAT_BINARY:
            return self.emit(f"{name} {left}, {right.name}", shape, results)
        return self.call(name, shape, [left, right], results)

    def float_unary(self, value):
        shape, name = value.shape, self.random.choice(["fneg", *FLOAT_UNARY_INTRINSICS])
        function = FLOAT_UNARY_INTRINSICS.get(name, operator.neg)
        lanes = [encoded(function(number), shape.width) for number in numbers(value)]
        if name == "fneg":
            return self.emit(f"fneg {value}", shape, lanes)
        return self.call(name, shape, [value], lanes)

    def to_float(self, value):
        widths = [w for w in self.floats if not value.shape.is_float or w != value.shape.width]
        if not widths:
            return self.step(value)
        shape = Shape(self.random.choice(widths), value.shape.length, True)
        if value.shape.is_float:
            name, exact = "fpext" if shape.width > value.shape.width else "fptrunc", numbers(value)
        else:
            name = self.random.choice(["sitofp", "uitofp"])
            exact = each(signed, value) if name == "sitofp" else value.lanes
        lanes = [encoded(number, shape.width) for number in exact]
        return self.emit(f"{name} {value} to {shape}", shape, lanes)

    def to_integer(self, value):
        shape = Shape(self.width_for(value.shape.length), value.shape.length)
        name = self.random.choice(["fptosi", "fptoui"])
        low = -(1 << shape.width - 1) if name == "fptosi" else 0
        exact = [math.trunc(number) for number in numbers(value)]
        lanes = [min(max(number, low), low + (1 << shape.width) - 1) for number in exact]
        if lanes == exact and self.random.random() < 0.8:
            return self.emit(f"{name} {value} to {shape}", shape, lanes)
        suffix = f"{shape.suffix}.{value.shape.suffix}"
        return self.call(f"{name}.sat", shape, [value], lanes, suffix=suffix)

    def regroup_as_floats(self, value):
        bits = value.shape.bits
        widths = [width for width in self.floats if bits % width == 0 and bits // width <= 16]
        if not widths:
            return self.step(value)
        width = self.random.choice(widths)
        for at in range(0, bits, width):
            number = decoded(value.bits >> at & (1 << width) - 1, width)
            if not math.isfinite(number):
                raise Unportable
            encoded(number, width)
        return self.reinterpret(value, Shape(width, 0 if width == bits else bits // width, True))

    def differences(self, words):
        """The instructions whose results `words` has wrong."""
        triples = zip(self.origins, words, self.expected, strict=True)
        return [
            f"{origin}: {got:#x}, not {right:#x}" for origin, got, right in triples if got != right
        ]


STEPS = [
    *[Program.binary] * 5, Program.binary_intrinsic, Program.unary_intrinsic, Program.funnel,
    Program.select, Program.convert, Program.convert, Program.regroup, Program.move_lanes,
    Program.reduce, Program.to_float, Program.regroup_as_floats,
]  # fmt: skip
FLOAT_STEPS = [
    *[Program.float_binary] * 4, Program.float_unary, Program.select, Program.to_float,
    Program.to_integer, Program.to_integer, Program.regroup, Program.regroup_as_floats,
    Program.move_lanes,
]  # fmt: skip


def numbers(value):
    return each(decoded, value)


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
