"""The scopes and semantics of barriers, fences and atomics, as Vulkan allows them.

They must be constants there, so one that is not becomes the strongest that it could be.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import AccessQualifier, Decoration, MemorySemantics, Scope, StorageClass
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.images import ACCESS
from spirula.ir.values import Inst
from spirula.passes.common.editing import variables_in
from spirula.passes.to_compute.interface.kernels import Interface

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_BOTH_WAYS: Final = MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent
_ACQUIRING: Final = MemorySemantics.Acquire | _BOTH_WAYS
_RELEASING: Final = MemorySemantics.Release | _BOTH_WAYS
_GLOBAL: Final = MemorySemantics.CrossWorkgroupMemory | MemorySemantics.UniformMemory


def lower_synchronization(interface: Interface) -> None:
    lowering = _Synchronization(interface)
    for function in interface.module.functions:
        for block in function.blocks:
            block.body = [inst for inst in block.body if lowering.keeps(inst)]
    lowering.make_coherent()


def _bits(operand: Inst) -> int:
    bits = known_bits(operand)
    return -1 if bits is None else bits


def _order(acquires: bool, releases: bool) -> int:
    if acquires:
        return MemorySemantics.AcquireRelease if releases else MemorySemantics.Acquire
    return MemorySemantics.Release if releases else 0


class _Synchronization(Builder):
    def __init__(self, interface: Interface) -> None:
        super().__init__(interface.module)
        self._interface = interface
        self._shared_images = [
            variable
            for variable in variables_in(self.module, StorageClass.UniformConstant)
            if variable.type.element.literals[ACCESS:] == (AccessQualifier.ReadWrite,)
        ]
        # The kinds of memory through which invocations may hand each other plain data.
        self._ordered = 0

    def keeps(self, inst: Inst) -> bool:
        """Lowers the instruction, and says whether it still has an effect."""
        if inst.op == op.ControlBarrier:
            self._barrier(inst)
        elif inst.op == op.MemoryBarrier:
            bits = _bits(inst.args[1])
            order = _order(bool(bits & _ACQUIRING), bool(bits & _RELEASING))
            if _bits(inst.args[0]) == Scope.Invocation:
                return False
            inst.args = [self._scope(inst.args[0]), self._semantics(order, bits)]
            return _bits(inst.args[1]) != 0
        elif opcodes.is_atomic(inst.op):
            self._atomic(inst)
        return True

    def make_coherent(self) -> None:
        """Without this, Vulkan lets each invocation keep a view of its own."""
        variables = self._shared_images if self._ordered & MemorySemantics.ImageMemory else []
        if self._ordered & MemorySemantics.UniformMemory:
            variables = variables + variables_in(self.module, StorageClass.StorageBuffer)
        for variable in variables:
            if variable.decoration(Decoration.NonWritable) is None:
                variable.undecorate(Decoration.Coherent)
                variable.decorate(Decoration.Coherent)

    def _barrier(self, inst: Inst) -> None:
        waiting = _bits(inst.args[0])
        if waiting != Scope.Subgroup and waiting != Scope.Workgroup:
            message = "only a workgroup or a sub-group can wait at a barrier"
            raise self.module.unsupported(inst, message, "split the kernel into two dispatches")
        semantics = self._semantics(MemorySemantics.AcquireRelease, _bits(inst.args[2]))
        inst.args = [self.u32(waiting), self._scope(inst.args[1]), semantics]

    def _atomic(self, inst: Inst) -> None:
        if inst.op == op.AtomicCompareExchangeWeak:
            inst.op = op.AtomicCompareExchange
        args = inst.args
        is_local = args[0].type.space == StorageClass.Workgroup
        # WGSL has no scopes, and `check_ordering` wants to know which atomics signal to nobody.
        if self._interface.module.target.kind != "wgsl" or _bits(args[1]) != Scope.Invocation:
            args[1] = self.u32(Scope.Workgroup if is_local else Scope.Device)
        bits = _bits(args[2])
        if inst.op == op.AtomicCompareExchange:
            on_failure = _bits(args[3]) & _ACQUIRING != 0
            bits |= MemorySemantics.Acquire if on_failure else 0
            args[3] = self._semantics(_order(on_failure, False), -1)
        acquires = bool(bits & _ACQUIRING) and inst.op != op.AtomicStore
        releases = bool(bits & _RELEASING) and inst.op != op.AtomicLoad
        args[2] = self._semantics(_order(acquires, releases), -1)

    def _scope(self, scope: Inst) -> Inst:
        is_near = _bits(scope) in (Scope.Workgroup, Scope.Subgroup, Scope.Invocation)
        return self.u32(Scope.Workgroup if is_near else Scope.Device)

    def _semantics(self, order: int, bits: int) -> Inst:
        """Vulkan wants both an order and some memory, or neither."""
        memory = bits & MemorySemantics.WorkgroupMemory
        if bits & _GLOBAL:
            memory |= MemorySemantics.UniformMemory
        if self._shared_images:
            memory |= bits & MemorySemantics.ImageMemory
        if not order or not memory:
            return self.u32(0)
        self._ordered |= memory
        return self.u32(order | memory)
