"""The builtins that move data become plain loads and stores: `vload`, `vstore` and group copies."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar import opencl_std as cl
from spirula.grammar.enums import BuiltIn, FPRoundingMode, MemoryAccess, MemorySemantics, Scope
from spirula.grammar.enums import StorageClass as Space
from spirula.ir.printer import type_name
from spirula.ir.values import HALF_BITS, Inst, Type
from spirula.options import Options
from spirula.passes.common.formulas import Formulas, Loop, Number
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering
from spirula.passes.from_llvm.builtin_calls.work_items import load_built_in
from spirula.passes.math.conversions import half_bits
from spirula.passes.numbers.half_bits import half_to_float
from spirula.passes.numbers.retyper import Retyper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_LOADS: Final = (cl.vloadn, cl.vload_half, cl.vload_halfn, cl.vloada_halfn)
_ALIGNED: Final = (cl.vloada_halfn, cl.vstorea_halfn, cl.vstorea_halfn_r)
TRANSFERS: Final = frozenset(
    [*range(cl.vloadn, cl.vstorea_halfn_r + 1), cl.prefetch, op.GroupAsyncCopy, op.GroupWaitEvents]
)


class Transfers:
    def __init__(self, build: Formulas, options: Options) -> None:
        self._build = build
        self._inputs = Lowering(build.module, options)

    def expand(self, inst: Inst) -> None:
        if inst.op == op.GroupAsyncCopy:
            self._copy(inst)
        elif inst.op == op.GroupWaitEvents:
            self._wait()
        elif inst.op in _LOADS:
            inst.forward = self._load(inst)
        elif inst.op != cl.prefetch:
            self._store(inst)

    def _load(self, inst: Inst) -> Inst:
        build = self._build
        type = inst.type
        if inst.op != cl.vloadn:
            type = build.types.shaped_like(type, build.types.integer(16))
        pointer, access = self._place(inst, type)
        loaded = build.emit(op.Load, type, [pointer], access)
        if inst.op == cl.vloadn:
            return loaded
        loaded.flags |= HALF_BITS
        return half_to_float(Number(build, loaded)).resize(inst.type.scalar.width).inst

    def _store(self, inst: Inst) -> None:
        data = Number(self._build, inst.args[0])
        if inst.op != cl.vstoren:
            data = half_bits(data, inst.literals[0] if inst.literals else FPRoundingMode.RTE)
        pointer, access = self._place(inst, data.type)
        store = self._build.emit(op.Store, inst.type, [pointer, data.inst], access)
        if inst.op != cl.vstoren:
            store.flags |= HALF_BITS

    def _place(self, inst: Inst, type: Type) -> tuple[Inst, tuple[int, ...]]:
        """The address of an access of `type`, and its memory operands."""
        lanes, alignment = type.lanes, self._build.types.size(type.scalar)
        if inst.op in _ALIGNED:
            lanes = 4 if lanes == 3 else lanes
            alignment *= lanes
        index = Number(self._build, inst.args[-2]) * lanes
        pointer = _element(untyped(inst.args[-1]), type.scalar, index)
        return pointer, (MemoryAccess.Aligned, alignment)

    def _copy(self, inst: Inst) -> None:
        """Each work item copies its share at once, which leaves only a barrier to wait for."""
        build = self._build
        target, source, count, stride, event = inst.args[1:]
        if target.type.op != op.TypePointer or target.type.element.scalar.width <= 1:
            message = "the pointers of this group copy do not say what numbers they point at"
            raise build.module.unsupported(inst, message, "copy in a loop, and then use a barrier")
        type = target.type.element
        if type.lanes == 3:
            type = build.types.vector(type.element, 4)
        sizes = self._input(BuiltIn.WorkgroupSize).lanes()
        operands = [Number(build, untyped(target)), Number(build, untyped(source))]
        operands += [Number(build, count).resize(32), Number(build, stride).resize(32)]
        operands += [self._input(BuiltIn.LocalInvocationIndex), sizes[0] * sizes[1] * sizes[2]]
        name = f"copy_{type.lanes}x{type_name(type.scalar)}(to, source, count, stride, first, step)"
        build.call(name, lambda *values: _copy_share(type, *values), operands)
        inst.forward = event

    def _input(self, built_in: int) -> Number:
        self._inputs.out = self._build.out
        return Number(self._build, load_built_in(self._inputs, built_in)).resize(32)

    def _wait(self) -> None:
        build = self._build
        memories = MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory
        scope = build.u32(Scope.Workgroup)
        semantics = build.u32(MemorySemantics.AcquireRelease | memories)
        build.emit(op.ControlBarrier, build.types.void, [scope, scope, semantics])


class Events(Retyper):
    """An event says nothing once copies are done at once, so it becomes a number of its size."""

    def replace_type(self, type: Type) -> Type | None:
        return self.types.size_t if type.op == op.TypeEvent else None

    def replace_constant(self, constant: Inst) -> Inst | None:
        return self.constants.zero(self.type(constant.type))


def untyped(pointer: Inst) -> Inst:
    """A builtin's pointer operand, without the cast that says what it points at."""
    is_cast = pointer.op == op.Bitcast and pointer.type.op == op.TypePointer
    return pointer.args[0] if is_cast else pointer


def _element(pointer: Inst, type: Type, index: Number) -> Inst:
    args = [index.build.types.operand(type), pointer, index.inst]
    return index.build.emit(op.UntypedPtrAccessChainKHR, pointer.type, args)


def _copy_share(
    type: Type, target: Number, source: Number, count: Number, stride: Number, first: Number,
    step: Number,
) -> Number:  # fmt: skip
    """The stride is that of the side that is not in local memory."""
    build = count.build
    loop = Loop([first])
    index = loop.values[0]
    index.inst.name = "element"
    loop.runs_while(index < count)
    gathers = target.type.space == Space.Workgroup
    read = _element(source.inst, type, index * stride if gathers else index)
    written = _element(target.inst, type, index if gathers else index * stride)
    build.store(written, build.emit(op.Load, type, [read]))
    loop.repeats_with([index + step])
    return index
