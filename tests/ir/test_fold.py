"""Constant folding, on 8-bit integers and on floats."""

import pytest

from spirula.grammar import op
from spirula.input.source import Source
from spirula.ir.builder import Builder
from spirula.ir.constants import float_bits, known_bits
from spirula.ir.fold import fold
from spirula.ir.module import Module
from spirula.ir.values import Inst


def folded(opcode, operand_type, result_type, *values):
    module = Module(Source("test", b"", False))
    operands = [module.constants.number(getattr(module.types, operand_type), v) for v in values]
    expression = Inst(op.SpecConstantOp, getattr(module.types, result_type), operands, (opcode,))
    result = fold(module, expression, operands)
    return result and known_bits(result)


@pytest.mark.parametrize(
    ("name", "left", "right", "result"),
    [
        ("IAdd", 200, 100, 44),
        ("ISub", 1, 2, -1),
        ("IMul", -3, 5, -15),
        ("UDiv", -7, 2, 124),
        ("SDiv", -7, 2, -3),
        ("UMod", -7, 4, 1),
        ("SRem", -7, 4, -3),
        ("SMod", 7, -4, -1),
        ("ShiftLeftLogical", 3, 7, 128),
        ("ShiftRightLogical", -8, 2, 62),
        ("ShiftRightArithmetic", -8, 2, -2),
        ("BitwiseXor", 6, 3, 5),
    ],
)
def test_integers_wrap(name, left, right, result):
    assert folded(getattr(op, name), "u8", "u8", left, right) == result & 255


@pytest.mark.parametrize("name", ["LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual"])
def test_the_opcode_says_whether_an_order_is_signed(name):
    assert folded(getattr(op, f"S{name}"), "u8", "boolean", -1, 1) == ("Less" in name)
    assert folded(getattr(op, f"U{name}"), "u8", "boolean", -1, 1) == ("Greater" in name)
    assert folded(getattr(op, f"U{name}"), "u8", "boolean", 1, 1) == ("Equal" in name)


def test_conversions_and_floats():
    assert folded(op.SConvert, "u8", "u32", -1) == 0xFFFFFFFF
    assert folded(op.UConvert, "u8", "u32", -1) == 0xFF
    assert folded(op.ConvertSToF, "u8", "f32", -2) == float_bits(-2.0, 32)
    assert folded(op.FDiv, "f32", "f32", float_bits(1.0, 32), 0) == 0x7F800000
    assert folded(op.BitCount, "u8", "u8", 3) is None


def test_the_builder_leaves_an_oversized_shift_to_the_target():
    build = Builder(Module(Source("test", b"", False)))
    assert build.binary_by(op.ShiftLeftLogical, build.u32(1), 31) is build.u32(1 << 31)
    assert build.binary_by(op.ShiftLeftLogical, build.u32(1), 32).op == op.ShiftLeftLogical
