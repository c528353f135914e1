"""Seeded OpenCL C programs whose results depend on rounding and on special values.

Each statement is written twice over: as source text, and as NumPy's IEEE arithmetic on every row of
operands. A result that has met a subnormal, or the sign of a NaN, is the device's to choose.
"""

import math
import random
from fractions import Fraction

import numpy as np

from referees.launch import Buffer, Launch, Value

ROWS, INPUTS, TURNS = 64, 4, 3
CONSTANTS = [1.0, -1.0, 2.0, 0.5, 3.0, 0.1, 0.7, 4097.0, 12582912.0, 1e8, 1e-8, 3e38, 1e-30]
SPECIALS = [0.0, -0.0, 0.0, math.inf, -math.inf, math.nan]
OPERANDS = [*SPECIALS, 1.0, -1.0, 0.75, -0.3, 16777216.0, 16777218.0, -1e8, 3.4e38, -3.4e38, 1e-20]
ARITHMETIC = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
COMPARISONS = {
    "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal, "==": np.equal,
    "!=": np.not_equal,
}  # fmt: skip
PRELUDE = """#pragma OPENCL FP_CONTRACT OFF
typedef struct { T high, low; } Pair;
"""


def fused(x, y, z, kind=np.float32):
    """One `fma` of Python floats, rounded once to `kind`."""
    if not (math.isfinite(x) and math.isfinite(y)) or x == 0 or y == 0:
        return kind(x * y + z)
    if not math.isfinite(z):
        return kind(z)
    exact, form = Fraction(x) * Fraction(y) + Fraction(z), np.finfo(kind)
    if exact == 0:
        return kind(0)
    size = abs(exact)
    power = size.numerator.bit_length() - size.denominator.bit_length()
    unit = Fraction(2) ** (max(power - (size < Fraction(2) ** power), form.minexp) - form.nmant)
    size = round(size / unit) * unit
    rounded = float(size) if size <= Fraction(float(form.max)) else math.inf
    return kind(rounded if exact > 0 else -rounded)


class Term:
    """An expression, its value in each row and lane, and where that value is not promised."""

    def __init__(self, text, value, *sources, unsure=False):
        self.text, self.value = text, np.asarray(value, np.float32)
        self.unsure = unsure | ((self.value != 0) & (abs(self.value) < np.finfo("f4").tiny))
        for source in sources:
            self.unsure = self.unsure | source.unsure

    def binary(self, operator, other):
        value = ARITHMETIC[operator](self.value, other.value)
        return Term(f"({self.text} {operator} {other.text})", value, self, other)

    def __add__(self, other):
        return self.binary("+", other)

    def __sub__(self, other):
        return self.binary("-", other)

    def __mul__(self, other):
        return self.binary("*", other)

    def __truediv__(self, other):
        return self.binary("/", other)

    def __neg__(self):
        return Term(f"(-{self.text})", -self.value, self)

    def named(self, name):
        return Term(name, self.value, self)


def fma(x, y, z):
    value = np.vectorize(lambda *row: fused(*map(float, row)), ["f4"])(x.value, y.value, z.value)
    return Term(f"fma({x.text}, {y.text}, {z.text})", value, x, y, z)


def chosen(test, truth, yes, no, *sources, unsure=False):
    value = np.where(truth, yes.value, no.value)
    return Term(f"({test} ? {yes.text} : {no.text})", value, yes, no, *sources, unsure=unsure)


class Program:
    def __init__(self, seed, statements=6):
        self.random = draw = random.Random(seed)
        self.lanes = draw.choice([1, 1, 2, 4])
        self.shape = (ROWS, self.lanes)
        self.helpers, self.lines, self.results = [], [], []
        self.operands = np.float32([self._operand() for _ in range(INPUTS * ROWS * self.lanes)])
        self.operands = self.operands.reshape(INPUTS, *self.shape)
        self.inputs = [Term(f"in[{n * ROWS} + i]", each) for n, each in enumerate(self.operands)]
        self.known = [self.let(each) for each in self.inputs]
        with np.errstate(all="ignore"):
            for _ in range(statements):
                result = self.let(draw.choice(self.IDIOMS)(self))
                self.lines.append(f"out[{len(self.results) * ROWS} + i] = {result.text};")
                self.results.append(result)
                self.known += [result] * (draw.random() < 0.4)

    def _operand(self):
        draw = self.random
        if draw.random() < 0.3:
            return draw.choice(OPERANDS)
        return draw.uniform(-2, 2) * 2.0 ** draw.choice([0, 0, 0, 3, 12, 24, -12])

    @property
    def source(self):
        type = "float" + (str(self.lanes) if self.lanes > 1 else "")
        body = "\n    ".join(self.lines)
        return (
            f"typedef {type} T;\n{PRELUDE}{''.join(self.helpers)}"
            "kernel void main_kernel(global const T *in, global T *out, uint turns) {\n"
            f"    uint i = get_global_id(0);\n    {body}\n}}\n"
        )

    @property
    def launch(self):
        out = np.zeros((len(self.results), *self.shape), "f4")
        given = [Buffer(self.operands), Buffer(out), Value(np.uint32(TURNS))]
        return Launch("main_kernel", (ROWS,), (ROWS,), given)

    def differences(self, out):
        """A line for each result whose bits are not IEEE's. One NaN is as good as another."""
        found = []
        for number, (got, wanted) in enumerate(zip(out, self.results, strict=True)):
            value = np.broadcast_to(wanted.value, self.shape)
            same = (got.view("u4") == value.view("u4")) | (np.isnan(got) & np.isnan(value))
            for row, lane in np.argwhere(~(same | wanted.unsure))[:1]:
                operands = self.operands[:, row, lane].tolist()
                found.append(
                    f"result {number} ({wanted.text}) is {got[row, lane]!r} and not "
                    f"{value[row, lane]!r} for {operands}"
                )
        return found

    # Operands

    def let(self, term):
        name = f"v{len(self.lines)}"
        self.lines.append(f"T {name} = {term.text};")
        return term.named(name)

    def literal(self, number):
        text = {math.inf: "INFINITY", -math.inf: "-INFINITY"}.get(number)
        text = "NAN" if math.isnan(number) else text or f"{float(np.float32(number)).hex()}f"
        return Term(f"(T)({text})", np.full(self.shape, number))

    def variable(self):
        return self.random.choice(self.known)

    def constant(self):
        return self.hidden(self.literal(self.random.choice(CONSTANTS)))

    def special(self):
        return self.hidden(self.literal(self.random.choice(SPECIALS)))

    def either(self):
        return self.random.choice([self.variable, self.constant])()

    def hidden(self, term):
        """The same value, perhaps by a way on which a driver can still follow it."""
        ways = [self._through_call, self._through_branch, self._through_array, self._through_bits]
        ways += [self._through_lanes, self._through_struct]
        return self.random.choice(ways)(term) if self.random.random() < 0.3 else term

    def call(self, formula, *arguments):
        name = f"f{len(self.helpers)}"
        parameters = [each.named(f"p{n}") for n, each in enumerate(arguments)]
        result = formula(*parameters)
        kept = self.random.choice(["", "__attribute__((noinline)) "])
        signature = ", ".join(f"T {each.text}" for each in parameters)
        self.helpers.append(f"{kept}T {name}({signature}) {{ return {result.text}; }}\n")
        return result.named(f"{name}({', '.join(each.text for each in arguments)})")

    def apply(self, operator, left, right):
        if self.random.random() < 0.15:
            return self.call(lambda x, y: x.binary(operator, y), left, right)
        return self.hidden(left.binary(operator, right))

    def _through_call(self, term):
        return self.call(lambda x: x, term)

    def _through_branch(self, term):
        result, other = self.let(term), self.variable()
        self.lines.append(f"if (i == 77 + turns) {{ out[i] = 0; {result.text} = {other.text}; }}")
        return result

    def _through_array(self, term):
        name = f"a{len(self.lines)}"
        self.lines.append(f"T {name}[2]; for (int k = 0; k < 2; k++) {name}[k] = {term.text};")
        return term.named(f"{name}[{self.random.choice(['1', 'i & 1'])}]")

    def _through_bits(self, term):
        lanes = self.lanes if self.lanes > 1 else ""
        return term.named(f"as_float{lanes}(as_uint{lanes}({term.text}))")

    def _through_lanes(self, term):
        if self.lanes == 1:
            return term.named(f"((float2)({self.variable().text}, {term.text})).y")
        turned = {2: "yx", 4: "wzyx"}[self.lanes]
        return term.named(f"{self.let(term.named(f'({term.text}).{turned}')).text}.{turned}")

    def _through_struct(self, term):
        name = f"f{len(self.helpers)}"
        self.helpers.append(f"Pair {name}(T x, T y) {{ Pair both = {{x, y}}; return both; }}\n")
        return term.named(f"{name}({self.variable().text}, {term.text}).low")

    def loop(self, starts, step):
        """`step` takes the variables and the turn's operand, and gives their next values."""
        variables = [self.let(start) for start in starts]
        limit = self.random.choice(["turns", str(TURNS)])
        for turn in range(TURNS):
            values = step(*variables, self.inputs[turn].named(f"in[k * {ROWS} + i]"))
            body = [f"T n{n} = {value.text};" for n, value in enumerate(values)]
            body += [f"{variable.text} = n{n};" for n, variable in enumerate(variables)]
            variables = [new.named(old.text) for old, new in zip(variables, values, strict=True)]
        self.lines.append(f"for (uint k = 0; k < {limit}; k++) {{ {' '.join(body)} }}")
        return variables

    # Idioms

    def two_sum(self):
        a, b = self.variable(), self.let(self.either())
        total = self.let(self.apply("+", a, b))
        if self.random.random() < 0.5:
            return self.apply("-", b, self.apply("-", total, a))
        part = self.let(self.apply("-", total, a))
        return self.apply("+", a - (total - part), b - part)

    def two_product(self):
        a, b = self.variable(), self.let(self.either())
        product = self.let(self.apply("*", a, b))
        if self.random.random() < 0.6:
            return fma(a, b, -product)
        high = []
        for factor in (a, b):
            scaled = self.let(factor * self.literal(4097.0))
            high.append(self.let(scaled - (scaled - factor)))
        low = [self.let(a - high[0]), self.let(b - high[1])]
        return high[0] * high[1] - product + high[0] * low[1] + low[0] * high[1] + low[0] * low[1]

    def undone(self):
        there, back = self.random.choice(["+-", "-+", "*/", "/*"])
        x, by = self.variable(), self.let(self.either())
        return self.apply(back, self.apply(there, x, by), self.hidden(by))

    def with_itself(self):
        x = self.random.choice([self.variable, self.plain])()
        return self.apply(self.random.choice("--/"), self.hidden(x), self.hidden(x))

    def with_special(self):
        operands = [self.random.choice([self.variable, self.plain])(), self.special()]
        self.random.shuffle(operands)
        return self.apply(self.random.choice("++-**/"), *operands)

    def constants(self):
        x = self.variable()
        for _ in range(self.random.randint(2, 3)):
            operands = [x, self.constant() if self.random.random() < 0.8 else self.variable()]
            self.random.shuffle(operands)
            x = self.apply(self.random.choice("++-**/"), *operands)
        return x

    def plain(self):
        return self.variable().binary(self.random.choice("+-*"), self.variable())

    def tree(self, depth=3):
        draw = self.random
        if depth == 0:
            return draw.choice([self.variable] * 5 + [self.constant] * 2 + [self.special])()
        left, right = self.tree(depth - 1), self.tree(draw.randrange(depth))
        if draw.random() < 0.1:
            return fma(left, right, self.tree(0))
        result = self.apply(draw.choice("++--**/"), left, right)
        return -result if draw.random() < 0.1 else result

    def comparison(self):
        draw = self.random
        x = self.let(draw.choice([self.variable, self.with_itself, self.plain, self.constants])())
        y = self.let(draw.choice([lambda: x, self.special, self.constant, self.variable])())
        operator = draw.choice(list(COMPARISONS))
        test, truth = f"({x.text} {operator} {y.text})", COMPARISONS[operator](x.value, y.value)
        if draw.random() < 0.4:
            test, truth = f"!{test}", ~truth
        arms = draw.choice([(x, y), (y, x), (self.literal(1.0), self.literal(0.0))])
        return chosen(test, truth, *arms, x, y)

    def classification(self):
        x = self.let(self.random.choice([self.with_special, self.with_itself, self.tree])())
        name = self.random.choice(["isnan", "isinf", "isfinite", "signbit"])
        unsure = np.isnan(x.value) & (name == "signbit")
        truth, arms = getattr(np, name)(x.value), (self.literal(1.0), self.literal(0.0))
        return chosen(f"{name}({x.text})", truth, *arms, x, unsure=unsure)

    def masked(self):
        """A product with a truth value, which is no choice where the other factor is not finite."""
        x, y = self.variable(), self.variable()
        arms = self.literal(1.0), self.literal(0.0)
        return self.variable() * chosen(f"({x.text} < {y.text})", x.value < y.value, *arms, x, y)

    def compensated_sum(self):
        def step(total, lost, term):
            following = total + (term - lost)
            return following, (following - total) - (term - lost)

        return self.random.choice(self.loop([self.either(), self.literal(0.0)], step))

    def accumulated(self):
        start, by = self.let(self.either()), self.let(self.either())
        operator = self.random.choice("+-*")
        (end,) = self.loop([start], lambda x, _: [x.binary(operator, by)])
        return end - start if self.random.random() < 0.5 else end

    def differences_in_loop(self):
        def step(now, before, sum, term):
            return now + term, now, sum + (now - before)

        start = self.variable()
        return self.loop([start, start, self.either()], step)[2]

    IDIOMS = (
        two_sum, two_product, undone, with_itself, with_special, constants, tree, tree, comparison,
        classification, masked, compensated_sum, accumulated, differences_in_loop,
    )  # fmt: skip
