"""A pointer in memory, or in a struct that is a value, becomes an integer of its size.

Afterwards a pointer is only ever a value of its own, which leaves and enters by a conversion.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.constants import is_constant
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type
from spirula.passes.common.chains import is_address


def pack_pointers(module: Module, function: Function) -> None:
    for inst in function.instructions():
        if _may_hold_pointer(inst):
            _Packer(module).run(function)
            return


def _may_hold_pointer(inst: Inst) -> bool:
    if inst.op == op.Store:
        return not inst.args[1].type.scalar.width
    if inst.op == op.Load:
        return not inst.type.scalar.width
    if inst.op == op.CompositeExtract:
        return not inst.type.scalar.width or _is_aggregate(inst.args[0].type)
    if inst.op == op.CompositeConstruct or inst.op == op.CompositeInsert:
        return not inst.type.scalar.width
    return _is_aggregate(inst.type)


class _Packer:
    def __init__(self, module: Module) -> None:
        self.build = Builder(module)
        self.types = module.types
        self.packed_types: dict[Type, Type] = {}
        self.packed_constants: dict[Inst, Inst] = {}

    def run(self, function: Function) -> None:
        build = self.build
        for block in function.blocks:
            for phi in block.phis:
                self._retype(phi)
            build.out = []
            for inst in block.body:
                build.replacing(inst)
                self._retype(inst)
                self._pack(inst)
                build.out.append(inst)
            block.body = build.out

    def _pack(self, inst: Inst) -> None:
        build = self.build
        size_t = self.types.size_t
        opcode = inst.op
        if opcode in (op.Load, op.CompositeExtract) and is_address(inst.type):
            inst.become(op.ConvertUToPtr, [build.emit(opcode, size_t, inst.args, inst.literals)])
        elif opcode in (op.Store, op.CompositeInsert, op.CompositeConstruct):
            for position in range(1 if opcode == op.Store else 0, len(inst.args)):
                if is_address(inst.args[position].type):
                    pointer = inst.args[position]
                    inst.args[position] = build.emit(op.ConvertPtrToU, size_t, [pointer])

    def _retype(self, inst: Inst) -> None:
        if _is_aggregate(inst.type):
            inst.type = self._packed_type(inst.type)
        for position, arg in enumerate(inst.args):
            if _is_aggregate(arg.type) and is_constant(arg):
                inst.args[position] = self._packed_constant(arg)

    def _packed_type(self, type: Type) -> Type:
        if type.is_pointer:
            return self.types.size_t
        if not _is_aggregate(type):
            return type
        if type not in self.packed_types:
            members = [self._packed_type(member) for member in type.members]
            is_same = members == type.members
            self.packed_types[type] = type if is_same else self.types.with_members(type, members)
        return self.packed_types[type]

    def _packed_constant(self, constant: Inst) -> Inst:
        """Its pointers are null or undefined: constants that hold addresses are code by now."""
        type = self._packed_type(constant.type)
        if type is constant.type:
            return constant
        if constant.op != op.ConstantComposite:
            return self.build.constants.zero(type)
        if constant not in self.packed_constants:
            parts = [self._packed_constant(part) for part in constant.args]
            self.packed_constants[constant] = self.build.constants.composite(type, parts)
        return self.packed_constants[constant]


def _is_aggregate(type: Type) -> bool:
    return type.op == op.TypeStruct or type.op == op.TypeArray
