"""Operator syntax for building arithmetic, so that an expansion reads as its formula.

A `Number` is a scalar or a vector of integers, floats or bools. Python numbers beside it become
constants of its type, and must stand on the right. What is known at once is folded.
"""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.fold import fold_compare
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final, TypeAlias

    Operand: TypeAlias = "Number | int | float"
    Formula: TypeAlias = "Callable[..., Number]"

INFINITY: Final = float("inf")
NAN: Final = float("nan")
FRACTION_BITS: Final = {16: 10, 32: 23, 64: 52}
_COMMUTATIVE: Final = (op.IAdd, op.IMul, op.BitwiseAnd, op.BitwiseOr, op.BitwiseXor)


class Formulas(Builder):
    """A builder that can also put a formula in a function of its own."""

    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._helpers: dict[tuple[object, ...], Function] = {}
        self._blocks: list[Block] = []

    def call(
        self, name: str, formula: Formula, operands: list[Number], variant: object = None
    ) -> Number:
        """`formula` on each lane, through a function that all uses of this `variant` share."""
        lanes = operands[0].type.lanes
        if lanes == 1:
            return self.call_whole(name, formula, operands, variant)
        results = [
            self.call_whole(name, formula, [operand.lane(at) for operand in operands], variant)
            for at in range(lanes)
        ]
        return vector_of(results)

    def call_whole(
        self, name: str, formula: Formula, operands: list[Number], variant: object = None
    ) -> Number:
        """The same for a formula that takes vectors. `name` may list the parameters: `f(a, b)`."""
        parts: list[object] = [name, variant]
        parts.extend([operand.type for operand in operands])
        key = tuple(parts)
        if key not in self._helpers:
            self._helpers[key] = self._define(name, formula, operands)
        helper = self._helpers[key]
        args: list[Inst] = [helper]
        args.extend([operand.inst for operand in operands])
        return Number(self, self.emit(op.FunctionCall, helper.result_type, args))

    def _define(self, signature: str, formula: Formula, operands: list[Number]) -> Function:
        name, _, parameters = signature.rstrip(")").partition("(")
        types = [operand.type for operand in operands]
        helper = Function(self.types.function(self.types.void, types), f"spirula_{name}")
        names = (parameters or "x, y, z").split(", ")
        for at, parameter in enumerate(helper.parameters):
            parameter.name = names[at]
        helper.source_pos = self.source_pos
        out, blocks, location = self.out, self._blocks, self.location
        self._blocks, self.location = helper.blocks, None
        self.enter("entry")
        result = formula(
            *[Number(self, helper.parameters[at], x.signed) for at, x in enumerate(operands)]
        )
        self.block.terminator = self.make(op.ReturnValue, self.types.void, [result.inst])
        helper.type = self.types.function(result.type, types)
        self.out, self._blocks, self.location = out, blocks, location
        self.module.functions.append(helper)
        return helper

    def return_if(self, condition: Number, result: Number) -> None:
        """Leave a shared function early."""
        test, early = self.block, self.enter("early")
        early.terminator = self.make(op.ReturnValue, self.types.void, [result.inst])
        self.branch_if(test, condition.inst, early, self.enter("rest"))

    @property
    def block(self) -> Block:
        """The block of a shared function that is being filled."""
        return self._blocks[-1]

    def enter(self, name: str) -> Block:
        self._blocks.append(self.new_block(name))
        self.out = self.block.body
        return self.block


class Loop:
    """A `while` loop over `values`, in a formula that has a function of its own."""

    def __init__(self, starts: list[Number]) -> None:
        build = self._build = starts[0].build
        before = build.block
        self._header = build.enter("loop")
        build.branch(before, self._header)
        self._header.phis = [Phi(start.type, [start.inst], [before]) for start in starts]
        self.values = [starts[at].sibling(phi) for at, phi in enumerate(self._header.phis)]
        self._condition = starts[0].inst
        self._body = self._header

    def runs_while(self, condition: Number) -> None:
        self._condition = condition.inst
        self._body = self._build.enter("body")

    def repeats_with(self, values: list[Number]) -> None:
        build = self._build
        for phi, value in zip(self._header.phis, values, strict=True):
            phi.args.append(value.inst)
            phi.sources.append(build.block)
        build.branch(build.block, self._header)
        build.branch_if(self._header, self._condition, self._body, build.enter("done"))


class Number:
    """`signed` picks the opcode wherever integers have two, and passes on to results."""

    def __init__(self, build: Formulas, inst: Inst, signed: bool = False) -> None:
        self.build = build
        self.inst = inst
        self.signed = signed
        self.type = inst.type
        self.width = inst.type.scalar.width
        self.is_float = inst.type.scalar.op == op.TypeFloat

    @property
    def known(self) -> int | None:
        return known_bits(self.inst)

    def sibling(self, inst: Inst) -> Number:
        return Number(self.build, inst, self.signed)

    def with_sign(self, signed: bool = True) -> Number:
        return Number(self.build, self.inst, signed)

    def like(self, value: Operand) -> Number:
        """A Python number as a constant of this type. A `Number` stays as it is."""
        if isinstance(value, Number):
            return value
        constants = self.build.constants
        if self.is_float:
            return self.sibling(constants.real(self.type, float(value)))
        return self.sibling(constants.number(self.type, int(value)))

    def shaped(self, scalar: Type) -> Type:
        return self.build.types.shaped_like(self.type, scalar)

    def apply(self, opcode: int, others: list[Number] | None = None) -> Number:
        """An instruction on this and `others`, whose result has this type."""
        args = [self.inst] + [other.inst for other in others or []]
        return self.sibling(self.build.emit(opcode, self.type, args))

    def convert(self, opcode: int, scalar: Type) -> Number:
        return self.sibling(self.build.emit(opcode, self.shaped(scalar), [self.inst]))

    def lane(self, index: int) -> Number:
        if self.type.op != op.TypeVector:
            return self
        return self.sibling(self.build.extract(self.inst, index))

    def lanes(self) -> list[Number]:
        return [self.lane(index) for index in range(self.type.lanes)]

    def spread(self, shape: Number) -> Number:
        """This scalar in each lane of `shape`."""
        return self.sibling(self.build.splat(self.inst, shape.type.lanes))

    def bits(self) -> Number:
        integer = self.shaped(self.build.types.integer(self.width))
        return Number(self.build, self.build.bitcast(self.inst, integer))

    def as_float(self) -> Number:
        real = self.shaped(self.build.types.floating(self.width))
        return Number(self.build, self.build.bitcast(self.inst, real))

    def resize(self, width: int) -> Number:
        """The integer, or the float, of another width."""
        if width == self.width:
            return self
        if self.is_float:
            return self.convert(op.FConvert, self.build.types.floating(width))
        type = self.shaped(self.build.types.integer(width))
        return self.sibling(self.build.resize(self.inst, type, self.signed and width > self.width))

    def to_float(self, width: int = 32) -> Number:
        opcode = op.ConvertSToF if self.signed else op.ConvertUToF
        return self.convert(opcode, self.build.types.floating(width))

    def to_integer(self, signed: bool = True, width: int = 32) -> Number:
        opcode = op.ConvertFToS if signed else op.ConvertFToU
        return self.convert(opcode, self.build.types.integer(width)).with_sign(signed)

    def pick(self, if_true: Operand, if_false: Operand) -> Number:
        """A choice by this bool. Between two Python numbers, the result has 32 bits."""
        if isinstance(if_true, Number):
            model = if_true
        elif isinstance(if_false, Number):
            model = if_false
        else:
            types = self.build.types
            type = self.shaped(types.f32 if isinstance(if_true, float) else types.u32)
            model = Number(self.build, self.build.constants.number(type, 0))
        first, second = model.like(if_true), model.like(if_false)
        return model.sibling(self.build.select(self.inst, first.inst, second.inst))

    def abs(self) -> Number:
        return self.apply(glsl_std.FAbs if self.is_float else glsl_std.SAbs)

    def min(self, other: Operand) -> Number:
        opcode = self._opcode(glsl_std.UMin, glsl_std.SMin, glsl_std.FMin)
        return self.apply(opcode, [self.like(other)])

    def max(self, other: Operand) -> Number:
        opcode = self._opcode(glsl_std.UMax, glsl_std.SMax, glsl_std.FMax)
        return self.apply(opcode, [self.like(other)])

    def bit_length(self) -> Number:
        """Of an unsigned integer, as 32 bits."""
        if self.width == 64:
            high = (self.with_sign(False) >> 32).resize(32)
            return high.equals(0).pick(self.resize(32).bit_length(), high.bit_length() + 32)
        return self.with_sign(False).resize(32).apply(glsl_std.FindUMsb) + 1

    def equals(self, other: Operand) -> Number:
        if self.width == 1:
            return self._compare(op.LogicalEqual, other)
        args = self.inst.args
        if self.inst.op == op.Select and not self.is_float and args[2] is self.like(other).inst:
            known = known_bits(args[1])
            if known is not None and known_bits(args[2]) not in (None, known):
                return ~Number(self.build, args[0])
        return self._compare(op.FOrdEqual if self.is_float else op.IEqual, other)

    def differs(self, other: Operand) -> Number:
        return self._compare(op.FUnordNotEqual if self.is_float else op.INotEqual, other)

    def __lt__(self, other: Operand) -> Number:
        return self._compare(self._opcode(op.ULessThan, op.SLessThan, op.FOrdLessThan), other)

    def __gt__(self, other: Operand) -> Number:
        opcode = self._opcode(op.UGreaterThan, op.SGreaterThan, op.FOrdGreaterThan)
        return self._compare(opcode, other)

    def __le__(self, other: Operand) -> Number:
        opcode = self._opcode(op.ULessThanEqual, op.SLessThanEqual, op.FOrdLessThanEqual)
        return self._compare(opcode, other)

    def __ge__(self, other: Operand) -> Number:
        opcode = self._opcode(op.UGreaterThanEqual, op.SGreaterThanEqual, op.FOrdGreaterThanEqual)
        return self._compare(opcode, other)

    def __add__(self, other: Operand) -> Number:
        return self.binary(op.FAdd if self.is_float else op.IAdd, other)

    def __sub__(self, other: Operand) -> Number:
        return self.binary(op.FSub if self.is_float else op.ISub, other)

    def __mul__(self, other: Operand) -> Number:
        return self.binary(op.FMul if self.is_float else op.IMul, other)

    def __truediv__(self, other: Operand) -> Number:
        return self.binary(self._opcode(op.UDiv, op.SDiv, op.FDiv), other)

    def __mod__(self, other: Operand) -> Number:
        """Vulkan leaves OpSRem undefined for negative operands."""
        return self - self / other * other if self.signed else self.binary(op.UMod, other)

    def __lshift__(self, other: Operand) -> Number:
        return self.binary(op.ShiftLeftLogical, other)

    def __rshift__(self, other: Operand) -> Number:
        return self.binary(op.ShiftRightArithmetic if self.signed else op.ShiftRightLogical, other)

    def __and__(self, other: Operand) -> Number:
        if self.width == 1:
            return self._logical(op.LogicalAnd, self.like(other), 0)
        return self.binary(op.BitwiseAnd, other)

    def __or__(self, other: Operand) -> Number:
        if self.width == 1:
            return self._logical(op.LogicalOr, self.like(other), 1)
        return self.binary(op.BitwiseOr, other)

    def __xor__(self, other: Operand) -> Number:
        return self.binary(op.LogicalNotEqual if self.width == 1 else op.BitwiseXor, other)

    def __neg__(self) -> Number:
        return self.apply(op.FNegate) if self.is_float else self.like(0) - self

    def __invert__(self) -> Number:
        known = self.known
        if known is not None:
            return self.like(~known)
        return self.apply(op.LogicalNot if self.width == 1 else op.Not)

    def binary(self, opcode: int, other: Operand) -> Number:
        left, right = self, self.like(other)
        if opcode in _COMMUTATIVE and left.known is not None:
            left, right = right, left
        if opcode in (op.IMul, op.BitwiseAnd) and right.known == 0:
            return self.like(0)
        if opcode == op.FMul and right.inst is self.like(1).inst:
            return self
        if opcodes.is_shift(opcode) and left.known == 0:
            return self
        return self.sibling(self.build.binary(opcode, left.inst, right.inst))

    def _opcode(self, unsigned: int, signed: int, real: int) -> int:
        return real if self.is_float else signed if self.signed else unsigned

    def _logical(self, opcode: int, other: Number, deciding: int) -> Number:
        if self.known is not None:
            return self if self.known == deciding else other
        if other.known is not None:
            return other if other.known == deciding else self
        return self.apply(opcode, [other])

    def _compare(self, opcode: int, other: Operand) -> Number:
        right = self.like(other)
        truth = _known_order(opcode, self.known, right.known, self.width)
        if truth is None:
            return Number(self.build, self.build.compare(opcode, self.inst, right.inst))
        type = self.shaped(self.build.types.boolean)
        return Number(self.build, self.build.constants.number(type, 1 if truth else 0))


def vector_of(lanes: list[Number]) -> Number:
    """The vector of these scalars; a single one itself."""
    first = lanes[0]
    if len(lanes) == 1:
        return first
    type = first.build.types.vector(first.type, len(lanes))
    return first.sibling(first.build.construct(type, [lane.inst for lane in lanes]))


def polynomial(x: Number, coefficients: list[float]) -> Number:
    """By Horner's rule. The constant term comes first."""
    if x.width == 64 and "float64" not in x.build.module.target.features:
        # Drivers inline each call, and a step in software is hundreds of instructions.
        variant = tuple(coefficients)
        return x.build.call("polynomial", lambda lane: _looped(lane, coefficients), [x], variant)
    total = x.like(coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        total = total.apply(glsl_std.Fma, [x, x.like(coefficient)])
    return total


def _looped(x: Number, coefficients: list[float]) -> Number:
    loop = Loop([Number(x.build, x.build.u32(len(coefficients) - 1)), x.like(coefficients[-1])])
    left, total = loop.values
    loop.runs_while(left > 0)
    term = x.like(coefficients[0])
    for at in range(1, len(coefficients) - 1):
        term = (left > at).pick(coefficients[at], term)
    loop.repeats_with([left - 1, total.apply(glsl_std.Fma, [x, term])])
    return total


def _known_order(opcode: int, left: int | None, right: int | None, width: int) -> bool | None:
    if (opcode == op.ULessThan and right == 0) or (opcode == op.UGreaterThan and left == 0):
        return False
    if left is None or right is None:
        return None
    return fold_compare(opcode, left, right, width)
