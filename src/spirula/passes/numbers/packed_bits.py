"""Operations that depend on how irregular values lie in bits become integer arithmetic.

SPIR-V gives a bool no bits at all, and LLVM packs the lanes of `<8 x i1>` or `<4 x i6>` with no
gaps. After this step, no later one needs to know either.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type
from spirula.passes.numbers.rules import is_odd_integer, is_odd_vector, is_wide_integer


def unpack_bits(module: Module) -> None:
    build = Builder(module)
    for variable in module.globals:
        if variable.op == op.UntypedVariableKHR:
            _give_bool_a_byte(build, variable)
    for function in module.functions:
        has_forwards = False
        for block in function.blocks:
            branch = block.terminator
            switches_on_bool = branch.op == op.Switch and branch.args[0].type.op == op.TypeBool
            if not switches_on_bool and not any(_needs_unpacking(inst) for inst in block.body):
                continue
            build.out = []
            for inst in block.body:
                build.replacing(inst)
                if _needs_unpacking(inst):
                    _unpack(build, inst)
                    has_forwards = True
                else:
                    build.out.append(inst)
            if switches_on_bool:
                branch.args[0] = _widened(build, branch.args[0], module.types.u32)
            block.body = build.out
        if has_forwards:
            function.follow_forwards()


def _needs_unpacking(inst: Inst) -> bool:
    if inst.op == op.Load:
        return _is_packed(inst.type)
    if inst.op == op.Store:
        return _is_packed(inst.args[1].type)
    if inst.op == op.Bitcast:
        return _is_irregular(inst.type) or _is_irregular(inst.args[0].type)
    return inst.op == op.UntypedVariableKHR and inst.args[0].type.op == op.TypeBool


def _is_packed(type: Type) -> bool:
    if type.op == op.TypeVector:
        return type.element.op == op.TypeBool or is_odd_integer(type.element)
    return type.op == op.TypeBool


def _is_irregular(type: Type) -> bool:
    return _is_packed(type) or is_odd_integer(type) or is_wide_integer(type) or is_odd_vector(type)


def _unpack(build: Builder, inst: Inst) -> None:
    if inst.op == op.UntypedVariableKHR:
        _give_bool_a_byte(build, inst)
        build.out.append(inst)
    elif inst.op == op.Load:
        bits = build.emit(op.Load, _integer_for(build, inst.type), inst.args, inst.literals)
        inst.forward = _from_bits(build, bits, inst.type)
    elif inst.op == op.Store:
        inst.args[1] = _to_bits(build, inst.args[1])
        build.out.append(inst)
    elif inst.type.scalar.is_pointer:
        inst.forward = inst.args[0]
    else:
        inst.forward = _from_bits(build, _to_bits(build, inst.args[0]), inst.type)


def _give_bool_a_byte(build: Builder, variable: Inst) -> None:
    if variable.args[0].type.op == op.TypeBool:
        if variable.args[-1].op == op.SpecConstantOp:
            message = f"the initializer of the i1 '{variable.name}' is an expression"
            raise build.module.unsupported(variable, message, "make the variable an i8")
        byte = build.types.u8
        initial = [build.constants.number(byte, known_bits(bit) or 0) for bit in variable.args[1:]]
        variable.args = [build.types.operand(byte), *initial]


def _integer_for(build: Builder, type: Type) -> Type:
    """The integer that holds all the bits of `type`. A lone bit is held in a byte."""
    width = type.lanes * type.scalar.width
    return build.types.integer(8 if width == 1 else width)


def _to_bits(build: Builder, value: Inst) -> Inst:
    whole = _integer_for(build, value.type)
    if value.type.op != op.TypeVector:
        return _widened(build, value, whole)
    bits = build.constants.zero(whole)
    for lane in range(value.type.count):
        part = _widened(build, build.extract(value, lane), whole)
        shifted = build.binary_by(op.ShiftLeftLogical, part, lane * value.type.element.width)
        bits = build.binary(op.BitwiseOr, bits, shifted)
    return bits


def _from_bits(build: Builder, bits: Inst, type: Type) -> Inst:
    if type.op != op.TypeVector:
        return _narrowed(build, bits, type)
    lanes = []
    for lane in range(type.count):
        shifted = build.binary_by(op.ShiftRightLogical, bits, lane * type.element.width)
        lanes.append(_narrowed(build, shifted, type.element))
    return build.construct(type, lanes)


def _widened(build: Builder, scalar: Inst, whole: Type) -> Inst:
    if scalar.type.op == op.TypeBool:
        return build.select(scalar, build.constants.number(whole, 1), build.constants.zero(whole))
    return build.resize(build.bitcast(scalar, build.types.integer(scalar.type.width)), whole)


def _narrowed(build: Builder, bits: Inst, scalar: Type) -> Inst:
    if scalar.op == op.TypeBool:
        lowest = build.binary_by(op.BitwiseAnd, bits, 1)
        return build.compare(op.INotEqual, lowest, build.like(bits, 0))
    return build.bitcast(build.resize(bits, build.types.integer(scalar.width)), scalar)
