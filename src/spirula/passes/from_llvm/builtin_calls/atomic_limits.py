"""Atomics and fences keep to the widths and scopes that OpenCL and shaders have."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import MemorySemantics, Scope
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_BUFFERS: Final = MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory


def legalize_atomics(b: Lowering) -> None:
    for function in b.module.functions:
        has_expanded = False
        for block in function.blocks:
            is_lacking = False
            for inst in block.body:
                opcode = inst.op
                if opcode < op.ControlBarrier:
                    continue
                if opcode <= op.MemoryBarrier:
                    _widen_fence(b, inst)
                elif opcodes.is_atomic(opcode):
                    _widen_scope(b, inst, 1)
                    is_lacking = is_lacking or _is_lacking(b, inst)
                elif opcode == op.AtomicFlagTestAndSet or opcode == op.AtomicFlagClear:
                    _widen_scope(b, inst, 1)
            if is_lacking:
                _expand(b, block)
                has_expanded = True
        if has_expanded:
            function.follow_forwards()


def _widen_fence(b: Lowering, fence: Inst) -> None:
    """The scope of one work-item is only for its images. Shaders drop such a fence."""
    semantics = known_bits(fence.args[-1])
    is_for_images = semantics is not None and not semantics & _BUFFERS
    if not b.module.target.runs_shaders and not (is_for_images and fence.op == op.MemoryBarrier):
        _widen_scope(b, fence, len(fence.args) - 2)


def _widen_scope(b: Lowering, inst: Inst, position: int) -> None:
    scope = known_bits(inst.args[position])
    if scope is not None and scope >= Scope.Invocation:
        inst.args[position] = b.u32(Scope.Workgroup if scope == Scope.Invocation else Scope.Device)


def _is_lacking(b: Lowering, inst: Inst) -> bool:
    if opcodes.is_vendor(inst.op):  # An extension's, which only OpenCL takes.
        return b.module.target.runs_shaders
    type = inst.args[-1].type if inst.op == op.AtomicStore else inst.type
    return (type.width == 8 or type.width == 16) and inst.args[0].type.is_pointer


def _expand(b: Lowering, block: Block) -> None:
    from spirula.passes.from_llvm.builtin_calls.atomic_updates import expand_atomic

    b.out = []
    for inst in block.body:
        if opcodes.is_atomic(inst.op) and _is_lacking(b, inst):
            b.replacing(inst)
            b.call = inst
            inst.forward = expand_atomic(b, inst)
            inst.forward.name = inst.name
        else:
            b.out.append(inst)
    block.body = b.out
