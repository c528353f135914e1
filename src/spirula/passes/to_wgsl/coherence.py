"""Find the accesses that other workgroups must see at once, however the shader asks for that.

They all become volatile, which is how kernels say it, and `atomics` then makes them atomic.
"""

from __future__ import annotations

from spirula.analysis.usage import indices_of, root_of
from spirula.grammar import op
from spirula.grammar.enums import Decoration, MemoryAccess, Scope, StorageClass
from spirula.ir.atomic import is_volatile
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Annotation, Inst, Type
from spirula.passes.common.editing import variables_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_SCOPED: Final = MemoryAccess.MakePointerAvailable | MemoryAccess.MakePointerVisible
_KINDS: Final = (Decoration.Volatile, Decoration.Coherent)
# WGSL's plain accesses are coherent within these.
_NEAR: Final = (Scope.Workgroup, Scope.Subgroup, Scope.Invocation)


def mark_coherent_accesses(module: Module) -> None:
    """Pointers must lead to their variables, and buffers still have the types of the input."""
    variables = variables_in(module, StorageClass.StorageBuffer, StorageClass.Workgroup)
    written = {each for each in variables if each.decoration(Decoration.NonWritable) is None}
    if not written:
        return
    declared = _Declarations()
    is_declared = any(declared.says(kind, each) for each in written for kind in _KINDS)
    for function in module.functions:
        for block in function.blocks:
            for inst in block.body:
                is_access = inst.op == op.Load or inst.op == op.Store
                may_ask = is_access and (is_declared or len(inst.literals) > 0)
                if may_ask and root_of(inst.args[0]) in written:
                    _mark(inst, declared)


def _mark(access: Inst, declared: _Declarations) -> None:
    pointer = access.args[0]
    operands = 1 if access.op == op.Load else 2
    is_coherent = declared.says(Decoration.Volatile, pointer) or is_volatile(access)
    if root_of(pointer).type.space == StorageClass.StorageBuffer:
        is_scoped = len(access.literals) > 0 and access.literals[0] & _SCOPED != 0
        is_far = is_scoped and known_bits(access.args[-1]) not in _NEAR
        is_coherent = is_coherent or is_far or declared.says(Decoration.Coherent, pointer)
    access.args = access.args[:operands]
    access.literals = (MemoryAccess.Volatile,) if is_coherent else ()


class _Declarations:
    def __init__(self) -> None:
        self._within: dict[tuple[int, Type], bool] = {}

    def says(self, kind: int, pointer: Inst) -> bool:
        """Whether the decoration is on the way to what is pointed at, or on a part of that."""
        variable = root_of(pointer)
        if variable.decoration(kind) is not None:
            return True
        type = variable.type.element
        if not self._is_within(kind, type):
            return False
        for index in indices_of(pointer):
            member = known_bits(index) or 0
            if type.op == op.TypeStruct and type.member_decoration(member, kind) is not None:
                return True
            type = type.member(member)
        return self._is_within(kind, type)

    def _is_within(self, kind: int, type: Type) -> bool:
        if not type.members or type.is_pointer:
            return False
        if (kind, type) not in self._within:
            own: list[Annotation] = [d for each in type.member_decorations.values() for d in each]
            self._within[kind, type] = any(each.kind == kind for each in own) or any(
                self._is_within(kind, member) for member in type.members
            )
        return self._within[kind, type]
