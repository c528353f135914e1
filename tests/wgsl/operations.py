"""Every numeric instruction with the operands on which it is defined, and modules that run them.

A signature has a letter for the result and for each operand: `f` float, `b` bool, `n` an integer of
either sign, `s` one of the same sign as every other `s`, `u` and `i` unsigned and signed. A capital
is a scalar even when the others are vectors.
"""

import math
import struct
from dataclasses import dataclass

from wgsl.support import assembly

LARGEST = 3.4028234663852886e38
INTEGERS = [0, 1, 2, 7, 31, 32, 33, 255, 0x12345678, 0x7FFFFFFF, 0x80000000, 0x80000001]
INTEGERS += [0xDEADBEEF, 0xFFFFFFF9, 0xFFFFFFFE, 0xFFFFFFFF]
PLAIN = [-7.25, -2.5, -1.5, -1.0, -0.5, 0.1, 0.5, 1.0, 1.5, 2.5, 3.0, 7.25]
EDGES = [*PLAIN, 0.0, -0.0, LARGEST, -LARGEST, 1e-30, math.inf, -math.inf, math.nan]
SOURCES = ["memory", "constant", "override"]


def signed(bits):
    return bits - (bits >> 31 << 32)


def always(*_):
    return True


def divides(a, b):
    return b != 0 and (a, b) != (0x80000000, 0xFFFFFFFF)


@dataclass(frozen=True)
class Operation:
    name: str
    signature: str
    is_defined: object = always
    floats: tuple = tuple(PLAIN)
    lanes: tuple = (1, 2, 3, 4)


def each(names, *rest, **more):
    return [Operation(name, *rest, **more) for name in names.split()]


def inside_word(*operands):
    return operands[-2] + operands[-1] <= 32 and operands[-2] < 32


ORDERINGS = "Equal NotEqual LessThan GreaterThan LessThanEqual GreaterThanEqual".split()  # noqa: SIM905
OPERATIONS = [
    *each("OpIAdd OpISub OpIMul OpBitwiseAnd OpBitwiseOr OpBitwiseXor", "nnn"),
    *each("OpSNegate OpNot OpBitCount OpBitcast SAbs SSign FindILsb FindSMsb FindUMsb", "nn"),
    *each("OpBitReverse", "ss"),
    *each("OpUDiv OpUMod", "uuu", divides),
    *each("OpSDiv", "nnn", divides),
    *each("OpSRem OpSMod", "nnn", divides),
    *each("OpShiftLeftLogical OpShiftRightLogical", "nnn", lambda _, n: n < 32),
    *each("OpShiftRightArithmetic", "nnn", lambda _, n: n < 32),
    *each("OpIEqual OpINotEqual", "bnn"),
    *[Operation(f"Op{sign}{name}", "bnn") for sign in "US" for name in ORDERINGS[2:]],
    *[
        Operation(f"OpF{kind}{name}", "bff", floats=(1.0, 1.0, -0.0, 0.0, math.inf, math.nan))
        for kind in ("Ord", "Unord")
        for name in ORDERINGS
    ],
    *each("OpLogicalAnd OpLogicalOr OpLogicalEqual OpLogicalNotEqual", "bbb"),
    *each("OpLogicalNot", "bb"),
    *each("OpAny OpAll", "Bb", lanes=(2, 3, 4)),
    *each("OpSelect", "sbss"),
    *each("OpSelect", "fbff", floats=(0.0, 1.0, 1.0, -0.0, math.inf)),
    *each("OpIsNan OpIsInf", "bf", floats=(1.0, LARGEST, math.inf, -math.inf, math.nan)),
    *each("OpBitFieldSExtract OpBitFieldUExtract", "ssNN", inside_word),
    *each("OpBitFieldInsert", "sssNN", inside_word),
    *each("UMin UMax SMin SMax", "nnn"),
    *each("UClamp", "nnnn", lambda _, low, high: low <= high),
    *each("SClamp", "nnnn", lambda _, low, high: signed(low) <= signed(high)),
    *each("OpConvertSToF OpConvertUToF", "fn"),
    *each("OpConvertFToS", "nf"),
    *each("OpConvertFToU", "uf", lambda x: x >= 0),
    *each("OpBitcast", "nf", floats=tuple(EDGES), lanes=(1,)),
    *each("OpBitcast", "nf", floats=(*PLAIN, math.inf), lanes=(2, 3, 4)),
    *each("OpFNegate FAbs", "ff", floats=tuple(EDGES)),
    *each("OpFAdd OpFSub OpFMul", "fff", floats=(1.0, 0.1, -2.5, LARGEST, LARGEST)),
    *each("OpFDiv Step FMin FMax Atan2", "fff"),
    *each("OpFRem OpFMod", "fff", lambda x, y: 0.1 not in (x, y) and (x / y) % 1 != 0),
    *each("NMin NMax", "fff", floats=(1.0, -2.5, math.nan)),
    *each("OpVectorTimesScalar", "ffF", lanes=(2, 3, 4)),
    *each("OpDot", "Fff", lanes=(2, 3, 4)),
    *each("RoundEven Trunc Floor Ceil Fract FSign Radians Degrees OpQuantizeToF16", "ff"),
    *each("Round", "ff", lambda x: x % 1 != 0.5),
    *each("Sin Cos Tan Atan Sinh Cosh Tanh Asinh Exp Exp2 Normalize", "ff"),
    *each("Asin Acos Atanh", "ff", lambda x: abs(x) < 1),
    *each("Acosh Log Log2 Sqrt InverseSqrt", "ff", lambda x: x > 1),
    *each("Pow", "fff", lambda x, _: x > 0),
    *each("FMix Fma FaceForward", "ffff"),
    *each("FClamp NClamp", "ffff", lambda _, low, high: low <= high),
    *each("SmoothStep", "ffff", lambda low, high, _: low < high),
    *each("Ldexp", "ffn", lambda _, n: abs(signed(n)) < 40),
    *each("Length", "Ff"),
    *each("Distance", "Fff"),
    *each("Reflect", "fff"),
    *each("Refract", "fffF"),
    *each("Cross", "fff", lanes=(3,)),
    *each("PackSnorm4x8 PackUnorm4x8", "Nf", lambda x: abs(x) != 0.5, lanes=(4,)),
    *each("PackSnorm2x16 PackUnorm2x16", "Nf", lambda x: abs(x) not in (0.1, 0.5), lanes=(2,)),
    *each("PackHalf2x16", "Nf", lambda x: x != 0.1, lanes=(2,)),
    *each("UnpackSnorm4x8 UnpackUnorm4x8", "fN", lanes=(4,)),
    *each("UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16", "fN", lanes=(2,)),
    *each("OpVectorExtractDynamic", "FfN", lambda _, n: n < 3, lanes=(3, 4)),
    *each("OpVectorInsertDynamic", "ffFN", lambda *x: x[2] < 3, lanes=(3, 4)),
]
# Those that may stand in an OpSpecConstantOp of a shader.
SPECIALIZABLE = [
    operation
    for operation in OPERATIONS
    if operation.name.startswith("Op")
    and ("f" not in operation.signature or operation.name == "OpQuantizeToF16")
    and not operation.name.startswith(("OpBitF", "OpBitC", "OpBitR", "OpBitc", "OpAny", "OpAll"))
]


class Program:
    """Instructions whose operands come from "memory", a "constant" or an "override".

    In the mode "derived" the instructions themselves are specialization constants. In "mixed", each
    operand has a source of its own.
    """

    def __init__(self, rng, mode):
        self.rng = rng
        self.mode = mode
        # Operands from memory are made of this one word, since lavapipe is slow on many loads.
        self.words = [0]
        # For each word of output: its position, whether it is a float, and what computed it.
        self.outputs = []
        self.declarations = [f"%{t}x{n} = OpTypeVector %{t} {n}" for t in "buif" for n in (2, 3, 4)]
        self.annotations = []
        self.body = ["%first = OpAccessChain %pword %data %u0 %u0", "%zero = OpLoad %u %first"]

    def add(self, operation, lanes, is_wild=False):
        """With `is_wild`, the operands need not be ones on which the operation is defined."""
        rng = self.rng
        same = rng.choice("ui")
        letters = [
            {"n": rng.choice("ui"), "s": same}.get(letter.lower(), letter.lower())
            for letter in operation.signature
        ]
        counts = [1 if letter.isupper() else lanes for letter in operation.signature]
        pools = {"f": EDGES if is_wild else operation.floats, "b": (0, 1)}
        rows = []
        while len(rows) < lanes:
            row = [rng.choice(pools.get(letter, INTEGERS)) for letter in letters[1:]]
            if rows:
                row = [rows[0][n] if counts[n + 1] == 1 else x for n, x in enumerate(row)]
            if is_wild or operation.is_defined(*row):
                rows.append(row)
        operands = [
            self._operand(letters[n + 1], [row[n] for row in rows][: counts[n + 1]])
            for n in range(len(letters) - 1)
        ]
        result = self._apply(operation.name, letters[0], counts[0], " ".join(operands))
        self._output(result, letters[0], counts[0], f"{operation.name} {''.join(letters)} {rows}")

    def assemble(self):
        return assembly(
            "\n".join(self.body), "\n".join(self.declarations), "\n".join(self.annotations)
        )

    def _emit(self, text, lines=None):
        name = f"%v{len(self.body) + len(self.declarations)}"
        (self.body if lines is None else lines).append(f"{name} = {text}")
        return name

    def _apply(self, name, letter, count, operands):
        type = f"%{letter}x{count}" if count > 1 else f"%{letter}"
        if self.mode == "derived":
            return self._emit(f"OpSpecConstantOp {type} {name[2:]} {operands}", self.declarations)
        if name.startswith("Op"):
            return self._emit(f"{name} {type} {operands}")
        return self._emit(f"OpExtInst {type} %glsl {name} {operands}")

    def _word(self, bits):
        index = self._emit(f"OpConstant %u {len(self.words)}", self.declarations)
        self.words.append(bits)
        return self._emit(f"OpAccessChain %pword %data %u0 {index}")

    def _operand(self, letter, values):
        source = self.rng.choice(SOURCES) if self.mode == "mixed" else self.mode
        parts = " ".join(self._scalar(letter, value, source) for value in values)
        if len(values) == 1:
            return parts
        type = f"%{letter}x{len(values)}"
        if source == "memory":
            return self._emit(f"OpCompositeConstruct {type} {parts}")
        kind = "Constant" if source == "constant" else "SpecConstant"
        return self._emit(f"Op{kind}Composite {type} {parts}", self.declarations)

    def _scalar(self, letter, value, source):
        bits = struct.unpack("I", struct.pack("f", value))[0] if letter == "f" else value
        if source == "memory":
            known = self._emit(f"OpConstant %u {bits}", self.declarations)
            word = self._emit(f"OpBitwiseXor %u %zero {known}")
            if letter == "b":
                return self._emit(f"OpINotEqual %b {word} %u0")
            return word if letter == "u" else self._emit(f"OpBitcast %{letter} {word}")
        is_override = source != "constant" and math.isfinite(value) and self.rng.random() < 0.7
        kind = "SpecConstant" if is_override else "Constant"
        text = f"Op{kind}{bool(value)} %b" if letter == "b" else f"Op{kind} %{letter} !{bits}"
        name = self._emit(text, self.declarations)
        if kind == "SpecConstant":
            self.annotations.append(f"OpDecorate {name} SpecId {len(self.annotations)}")
        return name

    def _output(self, value, letter, count, label):
        for lane in range(count):
            part = (
                self._emit(f"OpCompositeExtract %{letter} {value} {lane}") if count > 1 else value
            )
            if letter == "b":
                part = self._emit(f"OpSelect %u {part} %u7 %u3")
            elif letter != "u":
                part = self._emit(f"OpBitcast %u {part}")
            self.outputs.append((len(self.words), letter == "f", label))
            self.body.append(f"OpStore {self._word(0xABCD)} {part}")
