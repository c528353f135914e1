"""The default values of integer specialization constants, which give arrays their `count`."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Defaults:
    def __init__(self) -> None:
        self._values: dict[Inst, int] = {}

    def value(self, constant: Inst) -> int | None:
        """The bits of a scalar constant when nothing is specialized, if they can be told."""
        return self._values[constant] if constant in self._values else known_bits(constant)

    def add(self, constant: Inst) -> None:
        """Work out a specialization constant, whose operands have been added before."""
        width: int = constant.type.width
        bits = self._evaluate(constant) if width else None
        if bits is not None:
            self._values[constant] = bits & ((1 << width) - 1)

    def _evaluate(self, constant: Inst) -> int | None:
        if constant.op == op.SpecConstant:
            return constant.literals[0]
        if constant.op in (op.SpecConstantTrue, op.SpecConstantFalse):
            return 1 if constant.op == op.SpecConstantTrue else 0
        if constant.op != op.SpecConstantOp or not constant.args:
            return None
        opcode: i64 = constant.literals[0]
        if opcode == op.CompositeExtract:
            return self._extract(constant.args[0], constant.literals[1:])
        unsigned: list[int] = []
        signed: list[int] = []
        for arg in constant.args:
            bits = self.value(arg)
            if bits is None or not arg.type.width:
                return None
            unsigned.append(bits)
            signed.append(sign_extended(bits, arg.type.width))
        if opcode == op.Select:
            return unsigned[1] if unsigned[0] else unsigned[2]
        if len(unsigned) == 1:
            return _unary(opcode, unsigned[0], signed[0])
        result = _unsigned_binary(opcode, unsigned[0], unsigned[1], constant.type.width)
        return _signed_binary(opcode, signed[0], signed[1]) if result is None else result

    def _extract(self, composite: Inst, indices: tuple[int, ...]) -> int | None:
        for index in indices:
            is_composite = composite.op in (op.ConstantComposite, op.SpecConstantComposite)
            if not is_composite or index >= len(composite.args):
                return None
            composite = composite.args[index]
        return self.value(composite)


def _unary(opcode: i64, unsigned: int, signed: int) -> int | None:
    results: dict[int, int] = {
        op.UConvert: unsigned,
        op.SConvert: signed,
        op.SNegate: -signed,
        op.Not: ~unsigned,
        op.LogicalNot: ~unsigned,
    }
    return results.get(opcode)


def _unsigned_binary(opcode: i64, left: int, right: int, width: int) -> int | None:
    results: dict[int, int] = {
        op.IAdd: left + right,
        op.ISub: left - right,
        op.IMul: left * right,
        op.BitwiseAnd: left & right,
        op.BitwiseOr: left | right,
        op.BitwiseXor: left ^ right,
        op.LogicalAnd: left & right,
        op.LogicalOr: left | right,
        op.LogicalEqual: int(left == right),
        op.LogicalNotEqual: int(left != right),
        op.IEqual: int(left == right),
        op.INotEqual: int(left != right),
        op.ULessThan: int(left < right),
        op.ULessThanEqual: int(left <= right),
        op.UGreaterThan: int(left > right),
        op.UGreaterThanEqual: int(left >= right),
    }
    if right:
        results[op.UDiv] = left // right
        results[op.UMod] = left % right
    if right < width:
        results[op.ShiftLeftLogical] = left << right
        results[op.ShiftRightLogical] = left >> right
    return results.get(opcode)


def _signed_binary(opcode: i64, left: int, right: int) -> int | None:
    results: dict[int, int] = {
        op.SLessThan: int(left < right),
        op.SLessThanEqual: int(left <= right),
        op.SGreaterThan: int(left > right),
        op.SGreaterThanEqual: int(left >= right),
    }
    if right:
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        results[op.SDiv] = quotient
        results[op.SRem] = left - quotient * right
        results[op.SMod] = left % right
    if 0 <= right < 64:
        results[op.ShiftRightArithmetic] = left >> right
    return results.get(opcode)
