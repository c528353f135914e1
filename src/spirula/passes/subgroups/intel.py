"""The operations of cl_intel_subgroups become plain shuffles, loads and stores."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Scope
from spirula.ir import opcodes
from spirula.ir.module import Function, Module, follow_forwards
from spirula.ir.printer import opcode_name
from spirula.ir.values import Inst
from spirula.passes.barriers.workgroup import load_input
from spirula.passes.common.formulas import Formulas, Number, vector_of


def expand_intel_operations(module: Module, function: Function) -> None:
    build = Formulas(module)
    for block in function.blocks:
        build.out = []
        for inst in block.body:
            if opcodes.is_intel_subgroup(inst.op):
                follow_forwards(inst)
                build.replacing(inst)
                inst.forward = _expand(build, function, inst)
            else:
                build.out.append(inst)
        block.body = build.out
    function.follow_forwards()


def _expand(build: Formulas, function: Function, inst: Inst) -> Inst | None:
    args = inst.args
    if inst.op == op.SubgroupShuffleINTEL:
        return _shuffle(Number(build, args[0]), Number(build, args[1])).inst
    lane = Number(build, load_input(build, function, BuiltIn.SubgroupLocalInvocationId, 1))
    if inst.op == op.SubgroupShuffleXorINTEL:
        return _shuffle(Number(build, args[0]), lane ^ Number(build, args[1]).resize(32)).inst
    size = Number(build, load_input(build, function, BuiltIn.SubgroupMaxSize, 1))
    if inst.op == op.SubgroupShuffleDownINTEL or inst.op == op.SubgroupShuffleUpINTEL:
        # The two values are a row of twice the size.
        low, high, distance = [Number(build, arg) for arg in args]
        distance = distance.resize(32)
        place = (
            lane + distance if inst.op == op.SubgroupShuffleDownINTEL else lane + size - distance
        )
        source = place & size - 1
        return (place < size).pick(_shuffle(low, source), _shuffle(high, source)).inst
    if not args[0].type.is_pointer:
        message = f"Op{opcode_name(inst.op)} takes the bytes of an image, which a shader cannot"
        raise build.module.unsupported(inst, message, "read and write texels, or pass a buffer")
    type = inst.type if inst.op == op.SubgroupBlockReadINTEL else args[1].type
    element, pointer = build.types.operand(type.scalar), args[0]
    addresses = [
        build.emit(op.UntypedPtrAccessChainKHR, pointer.type, [element, pointer, index.inst])
        for index in [lane + size * at for at in range(type.lanes)]
    ]
    if inst.op == op.SubgroupBlockReadINTEL:
        loads = [Number(build, build.emit(op.Load, type.scalar, [each])) for each in addresses]
        return vector_of(loads).inst
    for address, value in zip(addresses, Number(build, args[1]).lanes(), strict=True):
        build.store(address, value.inst)
    return None


def _shuffle(value: Number, lane: Number) -> Number:
    build = value.build
    args = [build.u32(Scope.Subgroup), value.inst, lane.resize(32).inst]
    return Number(build, build.emit(op.GroupNonUniformShuffle, value.type, args))
