"""Pipes, events, asynchronous copies, address-space functions, clocks and printf."""

from __future__ import annotations

from spirula.builtins.runtime import EXPLICIT_CASTS, RUNTIME
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import AccessQualifier, Scope, StorageClass
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst
from spirula.passes.to_llvm.builtin_calls.names import is_opencl_number
from spirula.passes.to_llvm.builtin_calls.speller import Speller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_CASTS: Final = {space: name for name, space in reversed(EXPLICIT_CASTS.items())}
_LETTERS: Final = {
    op.GroupAsyncCopy: "uku",
    op.EnqueueMarker: "suKs",
    op.CaptureEventProfilingInfo: "ss*",
    opencl_std.prefetch: "Ku",
}


def spell_runtime(b: Speller, inst: Inst) -> Inst | None:
    opcode, args = inst.op, inst.args
    if opcode == opencl_std.printf:
        is_standard = args[0].type.space == StorageClass.UniformConstant
        return call_printf(b, "printf", inst) if is_standard else None
    if opcode == op.GenericCastToPtrExplicit:
        return b.call_symbol(_CASTS[inst.literals[0]], inst.type, args)
    if opcode == op.GenericPtrMemSemantics:
        return b.binary_by(op.ShiftLeftLogical, b.call("get_fence", inst.type, args, "+"), 8)
    if opcode == op.UntypedPrefetchKHR:
        operands = [args[0], b.resize(args[1], b.types.size_t)]
        return b.call("prefetch", inst.type, operands, "ku", 0, b.types.u8)
    if opcode == op.UntypedGroupAsyncCopyKHR:
        return _untyped_copy(b, inst)
    return _by_row(b, inst)


def call_printf(b: Speller, symbol: str, inst: Inst) -> Inst:
    callee = b.declare(symbol, b.types.function(inst.type, [inst.args[0].type]), 0)
    return b.emit(op.FunctionCall, inst.type, [callee, *inst.args])


def _by_row(b: Speller, inst: Inst) -> Inst | None:
    for row in RUNTIME:
        if row.opcode != inst.op or (row.variant and known_bits(inst.args[0]) != row.variant):
            continue
        args = inst.args[1:] if row.variant else inst.args
        if row.name.endswith("_ro") and args[0].type.literals[0] != AccessQualifier.ReadOnly:
            continue
        if row.name.startswith("__"):
            return b.call_symbol(row.name, inst.type, args)
        event = op.TypeEvent if inst.op == op.GroupWaitEvents else op.TypeDeviceEvent
        takes_events = inst.op in (op.GroupWaitEvents, op.EnqueueMarker)
        pointee = b.types.get(event, []) if takes_events else None
        return b.call(row.name, inst.type, args, _LETTERS.get(inst.op, "s"), 0, pointee)
    return None


def _untyped_copy(b: Speller, inst: Inst) -> Inst | None:
    """Any type of the right size serves as the element."""
    scope, target, source, size = inst.args[:4]
    known = known_bits(size) or 0
    if known_bits(scope) != Scope.Workgroup or known.bit_count() != 1:
        return None
    element = b.types.vector(b.types.u64, known // 8) if known > 8 else b.types.integer(known * 8)
    if not is_opencl_number(element):
        return None
    operands = [target, source, *inst.args[4:7]]
    return b.call("async_work_group_strided_copy", inst.type, operands, "uku", 0, element)
