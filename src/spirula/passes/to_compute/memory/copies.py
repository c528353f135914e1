"""Expansion of memcpy: to loads and stores in a row if it is short, and otherwise in a loop."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import MemoryAccess, StorageClass
from spirula.ir.addresses import add_bytes
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function, Module
from spirula.ir.values import SET_BY_HOST, Inst, Type
from spirula.passes.common.chains import (
    CASTS,
    is_by_value,
    is_plain_data,
    is_union,
    stated_alignment,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_MAX_UNROLLED_BYTES: Final = 128


def expand_copies(module: Module) -> None:
    """The copy that passing a struct by value implies is one of them."""
    copier = _Copier(module)
    kernels = {entry.function for entry in module.entry_points}
    for function in module.functions:
        if function.blocks and function not in kernels:
            _copy_parameters(module, function)
        for block in function.blocks:
            for inst in block.body:
                if inst.op == op.CopyMemorySized:
                    copier.expand_in(block)
                    break
    module.functions.extend(copier.loops.values())


def _copy_parameters(module: Module, function: Function) -> None:
    build = Builder(module)
    build.replacing(function)
    types = module.types
    for position, parameter in enumerate(function.parameters):
        if is_by_value(parameter):
            given = function.parameters[position] = Inst(parameter.op, parameter.type, [])
            parameter.become(op.UntypedVariableKHR, parameter.args, (StorageClass.Function,))
            parameter.decorations = None
            build.out.append(parameter)
            type = parameter.args[0].type
            size = build.constants.number(types.size_t, types.size(type))
            aligned = (MemoryAccess.Aligned, types.alignment(type))
            build.emit(op.CopyMemorySized, types.void, [parameter, given, size], aligned)
    function.blocks[0].body[:0] = build.out


class _Copier:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.types = module.types
        self.build = Builder(module)
        self.loops: dict[tuple[Type, int, int], Function] = {}
        # `MemoryAccess.Volatile` while a volatile copy is expanded, and else 0.
        self.volatile = 0

    def expand_in(self, block: Block) -> None:
        build = self.build
        build.out = []
        for inst in block.body:
            if inst.op == op.CopyMemorySized:
                build.replacing(inst)
                self._expand(inst)
            else:
                build.out.append(inst)
        block.body = build.out

    def _expand(self, copy: Inst) -> None:
        build = self.build
        target, source, size = copy.args
        self.volatile = copy.literals[0] & MemoryAccess.Volatile if copy.literals else 0
        # A second set of memory operands, for the source, may promise less than the first.
        alignment = min(stated_alignment(copy, 1), 4) if len(copy.literals) <= 2 else 1
        if _is_zeros(_uncast(source)):
            source = build.u32(0)
        count = known_bits(size)
        if count is None or count > _MAX_UNROLLED_BYTES:
            length = build.resize(size, self.types.u32)
            words = build.binary_by(op.BitwiseAnd, length, -4)
            self._call_loop([target, source, build.u32(0), words], self.types.u32, alignment)
            if count is None or count % 4:
                self._call_loop([target, source, words, length], self.types.u8, 1)
            self._repeat_first_pointer(target, source, count or 0, alignment)
            return
        long_fields: dict[int, Type] = {}
        for pointer in (_uncast(target), _uncast(source)):
            if pointer.op == op.UntypedVariableKHR and pointer.type.space == StorageClass.Function:
                self._find_long_fields(pointer.args[0].type, 0, count, long_fields)
        at = 0
        while at < count:
            left = count - at
            type = long_fields.get(at) or self.types.integer(32 if left > 3 else 8 << (left > 1))
            self._move(build, target, source, build.u32(at), type, min(alignment, at & -at or 4))
            at += self.types.size(type)

    def _repeat_first_pointer(self, target: Inst, source: Inst, count: int, alignment: int) -> None:
        """A loop hides that pointers are among what it moves. One word more shows `roots` that."""
        variable = _uncast(target)
        if variable.op != op.UntypedVariableKHR or not source.type.is_pointer:
            return
        type, at = variable.args[0].type, 0
        while not type.is_pointer:
            members = [n for n, member in enumerate(type.members) if not is_plain_data(member)]
            if not members or is_union(type):
                return
            at += self.types.offsets(type)[members[0]] if type.op == op.TypeStruct else 0
            type = type.members[members[0]]
        if at + 4 <= count:
            aligned = min(alignment, at & -at or 4)
            self._move(self.build, target, source, self.build.u32(at), self.types.u32, aligned)

    def _find_long_fields(self, type: Type, at: int, end: int, found: dict[int, Type]) -> None:
        """Pointers and 64-bit integers move whole, which lets their variable be promoted."""
        if type.op == op.TypeStruct and at < end and self.types.size(type):
            for member, offset in zip(type.members, self.types.offsets(type), strict=False):
                self._find_long_fields(member, at + offset, end, found)
        elif at % 4 == 0 and at + self.types.size(type) <= end:
            if type.is_pointer:
                found[at] = self.types.untyped_pointer(type.space)
            elif type is self.types.u64:
                found[at] = type

    def _call_loop(self, arguments: list[Inst], unit: Type, alignment: int) -> None:
        signature = self.types.function(self.types.void, [value.type for value in arguments])
        key = (signature, unit.width + alignment, self.volatile)
        if key not in self.loops:
            self.loops[key] = self._loop(signature, unit, alignment)
        self.build.emit(op.FunctionCall, self.types.void, [self.loops[key], *arguments])

    def _loop(self, signature: Type, unit: Type, alignment: int) -> Function:
        """A function of a target, a source, and the offsets at which to start and to stop."""
        function = Function(signature, "copy")
        target, source, start, end = function.parameters
        build = Builder(self.module)
        build.source_pos = self.build.source_pos
        function.blocks = [build.new_block(name) for name in ("copy", "test", "step", "copied")]
        entry, test, step, done = function.blocks
        at = Phi(self.types.u32, [start], [entry, step])
        at.name = "copied"
        test.phis.append(at)
        build.branch(entry, test)
        build.out = test.body
        build.branch_if(test, build.compare(op.ULessThan, at, end), step, done)
        build.out = step.body
        self._move(build, target, source, at, unit, alignment)
        at.args.append(build.binary_by(op.IAdd, at, unit.width // 8))
        build.branch(step, test)
        done.terminator = build.make(op.Return, self.types.void, [])
        return function

    def _move(
        self, build: Builder, target: Inst, source: Inst, at: Inst, type: Type, alignment: int
    ) -> None:
        """A source that is no pointer stands for zeros."""
        operands = (MemoryAccess.Aligned | self.volatile, alignment)
        value = build.constants.zero(type)
        if source.type.is_pointer:
            value = build.emit(op.Load, type, [add_bytes(build, source, at)], operands)
        build.emit(op.Store, build.types.void, [add_bytes(build, target, at), value], operands)


def _uncast(pointer: Inst) -> Inst:
    return pointer.args[0] if pointer.op in CASTS else pointer


def _is_zeros(pointer: Inst) -> bool:
    return (
        pointer.op == op.UntypedVariableKHR
        and pointer.type.space == StorageClass.UniformConstant
        and pointer.args[-1].op == op.ConstantNull
        and not pointer.flags & SET_BY_HOST
    )
