"""Expansion of OpenCL's library on the odd integers and vectors that an extension lets stay.

It has no overloads for them, so its functions are done in core instructions, in 64-bit pieces or
lane by lane.
"""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type
from spirula.passes.numbers.odd_vectors import works_lane_by_lane
from spirula.passes.numbers.rules import EXTREMES, is_odd_integer, is_odd_vector, is_wide_integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_COUNTS: Final = (op.BitCount, opencl_std.popcount, opencl_std.clz, opencl_std.ctz)


def expand_library_calls(module: Module) -> None:
    build = Builder(module)
    for function in module.functions:
        has_forwards = False
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                if _lacks_overload(inst):
                    build.replacing(inst)
                    inst.forward = _expand(build, inst)
                    has_forwards = True
                else:
                    build.out.append(inst)
            block.body = build.out
        if has_forwards:
            function.follow_forwards()


def _lacks_overload(inst: Inst) -> bool:
    if opcodes.is_numeric_conversion(inst.op) and inst.type.op == op.TypeVector:
        # Consumers make `convert_int2` of this, whatever the width is.
        return is_odd_integer(inst.type.element) or is_odd_integer(inst.args[0].type.scalar)
    is_call = opcodes.is_opencl_std(inst.op) or inst.op == op.BitCount
    return is_call and (_is_odd(inst.type) or is_odd_vector(inst.args[0].type))


def _is_odd(type: Type) -> bool:
    return is_odd_vector(type) or is_odd_integer(type.scalar) or is_wide_integer(type)


def _expand(build: Builder, inst: Inst) -> Inst:
    if inst.args[0].type.op != op.TypeVector:
        return _on_scalars(build, inst, inst.args)
    if inst.type.op != op.TypeVector or not works_lane_by_lane(inst):
        raise _refusal(build, inst)
    lanes = []
    for lane in range(inst.type.count):
        args = [build.extract(arg, lane) if arg.type.members else arg for arg in inst.args]
        lanes.append(_on_scalars(build, inst, args))
    return build.construct(inst.type, lanes)


def _on_scalars(build: Builder, inst: Inst, args: list[Inst]) -> Inst:
    opcode: int = inst.op
    value = args[0]
    if not _is_odd(inst.type.scalar) or opcodes.is_numeric_conversion(opcode):
        lane = build.emit(opcode, inst.type.scalar, args, inst.literals)
        lane.decorations = inst.decorations
        return lane
    if opcode in EXTREMES:
        return build.select(build.compare(EXTREMES[opcode], value, args[1]), value, args[1])
    if opcode == opencl_std.s_abs:
        is_negative = build.compare(op.SLessThan, value, build.like(value, 0))
        return build.select(is_negative, build.unary(op.SNegate, value), value)
    if opcode not in _COUNTS:
        raise _refusal(build, inst)
    return build.resize(_count(build, opcode, value), value.type)


def _count(build: Builder, opcode: int, value: Inst) -> Inst:
    """A count of bits. For zeros, each piece that is not zero overrides the pieces before it."""
    width: int = value.type.width
    word = build.types.u64
    is_population = opcode in (op.BitCount, opencl_std.popcount)
    total = build.constants.number(word, 0 if is_population else width)
    starts = list(range(0, width, 64))
    for start in reversed(starts) if opcode == opencl_std.ctz else starts:
        piece = build.resize(build.binary_by(op.ShiftRightLogical, value, start), word)
        count = build.unary(opcode, piece)
        if is_population:
            total = build.binary(op.IAdd, total, count)
        else:
            beyond = start if opcode == opencl_std.ctz else width - start - 64
            is_zero = build.compare(op.IEqual, piece, build.like(piece, 0))
            total = build.select(is_zero, total, build.binary_by(op.IAdd, count, beyond))
    return total


def _refusal(build: Builder, inst: Inst) -> Exception:
    from spirula.ir.printer import opcode_name, type_name

    message = f"OpenCL has no {opcode_name(inst.op)} on {type_name(inst.args[0].type)}"
    return build.module.unsupported(inst, message, "use a type that OpenCL C has")
