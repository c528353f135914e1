"""LLVM's intrinsics on edge values, run on PoCL against a model of the language reference."""

import functools
import itertools
import math
import operator
import random

import numpy as np
import pytest

from referees import opencl
from referees.launch import Buffer, Launch
from spirula.builtins.intrinsics import INTRINSICS

pytestmark = pytest.mark.executes

FLOATS = {"float": (32, np.float32), "double": (64, np.float64)}
NAN, INF = float("nan"), float("inf")


class Program:
    """A kernel whose items each get `%a`, `%b` and `%c`, and store every result as 128 bits."""

    def __init__(self, type, width):
        self.type = type
        self.lines, self.declarations, self.checks = [], set(), []
        for position, name in enumerate("abc"):
            self.lines += [
                f"%{name}.at = getelementptr i128, ptr addrspace(1) %row, i64 {position}",
                f"%{name} = load {type}, ptr addrspace(1) %{name}.at, align 16",
            ]
        if width == 1:
            self.lines = [line.replace(" = load i1", ".byte = load i8") for line in self.lines]
            self.lines += [f"%{name} = trunc i8 %{name}.byte to i1" for name in "abc"]

    def emit(self, instruction):
        self.lines.append(f"%v{len(self.lines)} = {instruction}")
        return f"%v{len(self.lines) - 1}"

    def call(self, result, name, *arguments):
        """An argument without a type has the program's."""
        typed = [text if " " in text else f"{self.type} {text}" for text in arguments]
        types = ", ".join(text.rpartition(" ")[0] for text in typed)
        suffix = "".join(c for c in result + types if c.isalnum())
        self.declarations.add(f"declare {result} @llvm.{name}.{suffix}({types})")
        return self.emit(f"call {result} @llvm.{name}.{suffix}({', '.join(typed)})")

    def expect(self, label, type, value, model):
        """`model` gives the result for a, b and c, or None where it is not defined."""
        stored = type
        if type not in FLOATS and type != "i128":
            value, stored = self.emit(f"zext {type} {value} to i128"), "i128"
        slot = self.emit(f"mul i64 %n, {len(self.checks)}")
        slot = self.emit(f"add i64 {slot}, %i")
        at = self.emit(f"getelementptr i128, ptr addrspace(1) %out, i64 {slot}")
        self.lines.append(f"store {stored} {value}, ptr addrspace(1) {at}, align 16")
        self.checks.append((label, type, model))

    def check(self, result, name, arguments, model):
        self.expect(f"{name}{arguments}", result, self.call(result, name, *arguments), model)

    def check_pair(self, types, name, arguments, model):
        pair = self.call("{" + ",".join(types) + "}", name, *arguments)
        for part, type in enumerate(types):
            value = self.emit(f"extractvalue {{{','.join(types)}}} {pair}, {part}")
            self.expect(f"{name}[{part}]", type, value, lambda *x, part=part: model(*x)[part])

    def triple(self):
        value, type = "poison", f"<3 x {self.type}>"
        for lane, name in enumerate("abc"):
            value = self.emit(f"insertelement {type} {value}, {self.type} %{name}, i32 {lane}")
        return f"{type} {value}"

    def run(self, lower, inputs, tolerance=0.0):
        text = "\n".join([
            'target triple = "spir64"',
            *sorted(self.declarations),
            "declare i64 @_Z13get_global_idj(i32)",
            "define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {",
            "%i = call i64 @_Z13get_global_idj(i32 0)",
            "%row = getelementptr [3 x i128], ptr addrspace(1) %in, i64 %i",
            f"%n = add i64 {len(inputs)}, 0",
            *self.lines,
            "ret void }",
        ])  # fmt: skip
        data = b"".join(encode(self.type, value) for row in inputs for value in row)
        out = np.zeros(len(self.checks) * len(inputs) * 16, np.uint8)
        launch = Launch(
            "k", (len(inputs),), (1,), [Buffer(np.frombuffer(data, np.uint8)), Buffer(out)]
        )
        results = opencl.run(lower(text).data, launch)[1].reshape(len(self.checks), len(inputs), 16)
        wrong = {}
        for (label, type, model), cells in zip(self.checks, results, strict=True):
            for row, cell in zip(inputs, cells, strict=True):
                with np.errstate(all="ignore"):
                    wanted = model(*row)
                if wanted is not None and not agrees(type, cell, wanted, tolerance):
                    wrong.setdefault(label, (row, decode(type, cell), wanted))
        assert not wrong


def encode(type, value):
    if type in FLOATS:
        return FLOATS[type][1](value).tobytes().ljust(16, b"\0")
    return value.to_bytes(16, "little")


def decode(type, cell):
    if type in FLOATS:
        return cell.view(FLOATS[type][1])[0]
    return int.from_bytes(cell.tobytes(), "little")


def agrees(type, cell, wanted, tolerance):
    got = decode(type, cell)
    if type not in FLOATS:
        return got == int(wanted) % 2 ** int(type[1:])
    if tolerance or math.isnan(wanted):
        return np.isclose(got, wanted, tolerance, 1e-37, equal_nan=True)
    return encode(type, got) == encode(type, wanted)


def integer_program(width):
    type, top = f"i{width}", 1 << width - 1
    p = Program(type, width)

    def signed(value):
        return value - 2 * top if value >= top else value

    def reverse(value, step):
        digits = f"{value:0{width}b}"
        return int("".join(digits[at : at + step] for at in range(width - step, -1, -step)), 2)

    for sign, read, low, high in (("s", signed, -top, top - 1), ("u", int, 0, 2 * top - 1)):

        def on(function, read=read):
            return lambda a, b, c: function(read(a), read(b))

        def clamp(value, low=low, high=high):
            return max(low, min(high, value))

        for name, function in (("min", min), ("max", max)):
            p.check(type, sign + name, ["%a", "%b"], on(function))
            model = lambda *lanes, f=function, read=read: f(map(read, lanes))  # noqa: E731
            p.check(type, f"vector.reduce.{sign}{name}", [p.triple()], model)
        p.check("i8", sign + "cmp", ["%a", "%b"], on(lambda a, b: (a > b) - (a < b)))
        for name in ("add", "sub", "mul"):
            f = getattr(operator, name)
            model = on(lambda a, b, f=f, clamp=clamp: (f(a, b), f(a, b) != clamp(f(a, b))))
            p.check_pair([type, "i1"], f"{sign}{name}.with.overflow", ["%a", "%b"], model)
            if name != "mul":
                model = on(lambda a, b, f=f, clamp=clamp: clamp(f(a, b)))
                p.check(type, f"{sign}{name}.sat", ["%a", "%b"], model)
        model = on(lambda a, b, clamp=clamp: clamp(a << b) if 0 <= b < width else None)
        p.check(type, sign + "shl.sat", ["%a", "%b"], model)
    for name, function in (
        ("add", "add"),
        ("mul", "mul"),
        ("and", "and_"),
        ("or", "or_"),
        ("xor", "xor"),
    ):
        model = lambda *lanes, f=function: functools.reduce(getattr(operator, f), lanes)  # noqa: E731
        p.check(type, f"vector.reduce.{name}", [p.triple()], model)
    p.check(type, "abs", ["%a", "i1 false"], lambda a, b, c: abs(signed(a)))
    p.check(type, "ctpop", ["%a"], lambda a, b, c: a.bit_count())
    p.check(type, "ctlz", ["%a", "i1 false"], lambda a, b, c: width - a.bit_length())
    p.check(
        type, "cttz", ["%a", "i1 false"], lambda a, b, c: (a & -a).bit_length() - 1 if a else width
    )
    p.check(type, "bitreverse", ["%a"], lambda a, b, c: reverse(a, 1))
    if width % 16 == 0:
        p.check(type, "bswap", ["%a"], lambda a, b, c: reverse(a, 8))
    for low, amount in itertools.product(["%a", "%b"], ["%c", "0", str(min(3, 2 * top - 1))]):

        def funnel(a, b, c, low=low, amount=amount):
            return a << width | (a if low == "%a" else b), (
                c if amount == "%c" else int(amount)
            ) % width

        arguments = ["%a", low, amount]
        p.check(type, "fshl", arguments, lambda *x, f=funnel: operator.lshift(*f(*x)) >> width)
        p.check(type, "fshr", arguments, lambda *x, f=funnel: operator.rshift(*f(*x)))
    return p


def pytest_generate_tests(metafunc):
    if "width" in metafunc.fixturenames:
        is_long = metafunc.config.getoption("--long")
        metafunc.parametrize("width", range(1, 129) if is_long else [1, 7, 32, 48, 64, 128])


def test_integers(width, lower):
    rng, top = random.Random(width), 1 << width - 1
    root = math.isqrt(2 * top)
    edges = [
        0,
        1,
        2,
        3,
        -1,
        -2,
        top,
        top - 1,
        top + 1,
        top // 2,
        root,
        root - 1,
        -root // 2,
        width - 1,
    ]
    edges = sorted({value % (2 * top) for value in [*edges, rng.getrandbits(width)]})
    inputs = [(a, b, rng.choice(edges)) for a in edges for b in edges]
    for _ in range(100):  # Products near the limit.
        a = rng.getrandbits(rng.randint(1, width)) or 1
        b = rng.choice([top, 2 * top, 3 * top, -top]) // a + rng.randint(-1, 1)
        inputs.append((a, b % (2 * top), rng.getrandbits(width)))
    integer_program(width).run(lower, inputs)


def ordered(function, propagates):
    """`function` with -0 below +0, and NaN either spreading or ignored."""

    def model(*values):
        numbers = [value for value in values if not math.isnan(value)]
        if not numbers or (propagates and len(numbers) < len(values)):
            return NAN
        return function(numbers, key=lambda value: (value, math.copysign(1, value)))

    return model


def float_class(value):
    if math.isnan(value):
        return 1
    size = abs(value)
    rank = 0 if size == 0 else 1 if size < np.finfo(value).tiny else 3 if size == INF else 2
    return 5 - rank if np.signbit(value) else 6 + rank


def float_inputs(type):
    number = FLOATS[type][1]
    sizes = [
        0,
        np.finfo(number).tiny / 4,
        0.5,
        1,
        2.5,
        127.5,
        256,
        2.0**31,
        2.0**32,
        2.0**64,
        3e38,
        INF,
    ]
    edges = [number(value) for value in [NAN, *sizes, *(-float(size) for size in sizes)]]
    rng = random.Random(5)
    return [(a, b, rng.choice(edges)) for a in edges for b in edges]


@pytest.mark.parametrize("type", FLOATS)
def test_exact_floats(type, lower):
    p = Program(type, FLOATS[type][0])
    for name, function in (("minimum", min), ("maximum", max)):
        p.check(type, name, ["%a", "%b"], lambda a, b, c, f=function: ordered(f, True)(a, b))
        p.check(
            type, name + "num", ["%a", "%b"], lambda a, b, c, f=function: ordered(f, False)(a, b)
        )
        p.check(type, f"vector.reduce.f{name}", [p.triple()], ordered(function, True))
        model = lambda *lanes, f=function: ordered(f, False)(*lanes) or None  # noqa: E731
        p.check(type, f"vector.reduce.f{name[:3]}", [p.triple()], model)
    p.check(type, "vector.reduce.fadd", ["%b", p.triple()], lambda a, b, c: b + a + b + c)
    p.check(type, "vector.reduce.fmul", ["%b", p.triple()], lambda a, b, c: b * a * b * c)
    p.check(type, "canonicalize", ["%a"], lambda a, b, c: a)
    p.check(type, "ldexp", ["%a", "i8 -3"], lambda a, b, c: np.ldexp(a, -3))
    p.check(type, "ldexp", ["%a", "i64 4294967296"], lambda a, b, c: np.ldexp(a, 9999))
    p.check_pair([type, type], "modf", ["%a"], lambda a, b, c: np.modf(a))
    model = lambda a, b, c: np.frexp(a) if math.isfinite(a) else (a, None)  # noqa: E731
    p.check_pair([type, "i32"], "frexp", ["%a"], model)
    p.check("i64", "lrint", ["%a"], lambda a, b, c: round(a) if abs(a) < 2**62 else None)
    model = lambda a, b, c: int(float(a) + math.copysign(0.5, a)) if abs(a) < 2**40 else None  # noqa: E731
    p.check("i64", "llround", ["%a"], model)
    for mask in [0, 3, 0x3FF, 0x204, 0x1F8, 0x60, *(1 << bit for bit in range(10)), 0x2D5]:
        p.check(
            "i1", "is.fpclass", ["%a", f"i32 {mask}"], lambda a, b, c, m=mask: m >> float_class(a)
        )
    for width, sign in itertools.product([1, 7, 8, 32, 33, 64, 128], "su"):
        low = -(2 ** (width - 1)) if sign == "s" else 0

        def saturated(a, b, c, low=low, high=low + 2**width - 1):
            return 0 if math.isnan(a) else int(max(low, min(high, float(a))))

        p.check(f"i{width}", f"fpto{sign}i.sat", ["%a"], saturated)
    strict = ['metadata !"round.tonearest"', 'metadata !"fpexcept.strict"']
    p.check(type, "experimental.constrained.fsub", ["%a", "%b", *strict], lambda a, b, c: a - b)
    p.check(type, "experimental.constrained.floor", ["%a", strict[1]], lambda a, b, c: np.floor(a))
    arguments = ["%a", "%b", 'metadata !"ult"', strict[1]]
    p.check("i1", "experimental.constrained.fcmp", arguments, lambda a, b, c: not a >= b)
    p.run(lower, float_inputs(type))


APPROXIMATE = {
    "minnum": np.fmin,
    "maxnum": np.fmax,
    "fma": lambda a, b, c: a * b + c,
    "fmuladd": lambda a, b, c: a * b + c,
    "round": lambda a: np.trunc(a + np.copysign(0.5, a)),
    "nearbyint": np.rint,
    "roundeven": np.rint,
    "powi": np.power,
    "exp10": lambda a: 10**a,
    "spv.distance": lambda a, b: abs(a - b),
    "spv.length": abs,
    "spv.normalize": np.sign,
    "spv.smoothstep": lambda a, b, c: (
        np.interp(c, [a, b], [0, 1]) if a < b and not a < c < b else None
    ),
}


def test_every_float_row(lower):
    p = Program("float", 32)
    for row in INTRINSICS:
        if row.kind == "f":
            function = APPROXIMATE.get(row.name) or getattr(np, row.name)
            letters = row.shape[2:]
            arguments = ["i32 3" if x == "I" else "%" + "abc"[n] for n, x in enumerate(letters)]

            def model(*values, function=function, letters=letters):
                return function(*[3 if x == "I" else values[n] for n, x in enumerate(letters)])

            p.check("float", row.name, arguments, model)
    p.check_pair(["float"] * 2, "sincos", ["%a"], lambda a, b, c: (np.sin(a), np.cos(a)))
    values = [np.float32(value) for value in (-2.5, -0.75, 0.5, 1.5, 2.5, 7)]
    p.run(lower, list(itertools.product(values, repeat=3)), 1e-5)
