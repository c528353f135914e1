"""Structs that hold pointers are taken apart, and leave memory.

Numba writes its IR unoptimized, with each array's address in such a struct in a variable.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.ir.addresses import add_bytes
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module, follow_forwards
from spirula.ir.values import Inst, Type
from spirula.passes.common.chains import accessed_type
from spirula.passes.common.dead_code import remove_dead_code
from spirula.passes.common.mem2reg import promote_variables
from spirula.passes.common.words import count_parts, part_offsets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_MAX_PARTS: Final = 64


def split_pointer_structs(module: Module) -> None:
    for function in module.functions:
        types = {accessed_type(inst) for inst in function.instructions() if _is_split(inst)}
        if any(member.is_pointer for type in types for member in type.members):
            _Splitter(module).run(function)
            promote_variables(module, [function])
            remove_dead_code(function)


def _is_aggregate(type: Type) -> bool:
    return type.op == op.TypeStruct or type.op == op.TypeArray


def _is_split(inst: Inst) -> bool:
    if inst.op != op.Load and inst.op != op.Store:
        return False
    type = accessed_type(inst)
    is_packed = type.decoration(Decoration.CPacked) is not None
    return _is_aggregate(type) and not is_packed and count_parts(type, _MAX_PARTS) <= _MAX_PARTS


class _Splitter(Builder):
    def run(self, function: Function) -> None:
        """Blocks must be in dominance order."""
        for block in function.blocks:
            self.out = []
            for inst in block.body:
                follow_forwards(inst)
                self.replacing(inst)
                if inst.op == op.CompositeExtract and _is_aggregate(inst.args[0].type):
                    inst.forward = self._member(inst.args[0], inst.literals)
                elif not _is_split(inst):
                    self.out.append(inst)
                elif inst.op == op.Load:
                    inst.forward = self._load(inst, inst.type, 0)
                else:
                    self._store(inst, inst.args[1], 0)
            block.body = self.out
        function.follow_forwards()

    def _member(self, value: Inst, path: tuple[int, ...]) -> Inst:
        for index in path:
            for _ in range(_MAX_PARTS):
                if value.op != op.CompositeInsert or value.literals[0] == index:
                    break
                value = value.args[1]
            is_inserted = value.op == op.CompositeInsert and value.literals == (index,)
            value = value.args[0] if is_inserted else self.extract(value, index)
        return value

    def _access(self, whole: Inst, type: Type, offset: int, values: list[Inst]) -> Inst:
        mask, alignment = whole.literals
        pointer = add_bytes(self, whole.args[0], self.u32(offset))
        literals = (mask, min(alignment, offset & -offset or alignment))
        return self.emit(whole.op, type, [pointer, *values], literals)

    def _load(self, whole: Inst, type: Type, offset: int) -> Inst:
        if not _is_aggregate(type):
            return self._access(whole, type, offset, [])
        offsets = enumerate(part_offsets(self.types, type))
        parts = [self._load(whole, type.member(at), offset + within) for at, within in offsets]
        return self.construct(type, parts)

    def _store(self, whole: Inst, value: Inst, offset: int) -> None:
        if not _is_aggregate(value.type):
            self._access(whole, self.types.void, offset, [value])
            return
        for at, within in enumerate(part_offsets(self.types, value.type)):
            self._store(whole, self._member(value, (at,)), offset + within)
