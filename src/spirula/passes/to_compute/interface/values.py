"""Arguments passed by value, which share one uniform buffer, laid out as a struct of them would be.

Every target has 32-bit scalars and their short vectors there. Any other value is put together from
words, before the passes that lower its type run.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.addresses import cast_pointer
from spirula.ir.builder import Builder
from spirula.ir.module import Module
from spirula.ir.types import round_up
from spirula.ir.values import Annotation, Inst, Type, insert_after_variables
from spirula.passes.common.chains import is_composite
from spirula.passes.common.editing import chain, new_variable, set_result
from spirula.passes.common.words import part_offsets
from spirula.passes.to_compute.interface.kernels import (
    VALUE,
    Argument,
    Interface,
    Kernel,
    copied_type,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# WebGPU's default limit on a uniform buffer.
_LARGEST_BUFFER: Final = 65536


def place_values(interface: Interface) -> None:
    for kernel in interface.kernels:
        _Placer(interface.module, kernel).run()


class _Placer(Builder):
    def __init__(self, module: Module, kernel: Kernel) -> None:
        super().__init__(module)
        self._kernel = kernel
        self._words: list[Inst] = []
        self.replacing(kernel.entry.function)

    def run(self) -> None:
        kernel, function = self._kernel, self._kernel.entry.function
        end = 0
        for argument in kernel.arguments:
            if argument.kind == VALUE:
                end = self._place(argument, end)
        if self.out or self._words:
            kept = [each for each in function.parameters if each.forward is None]
            function.parameters = kept + self._words
            set_result(self.module, function, function.result_type)
            insert_after_variables(function.blocks[0].body, self.out)
            function.follow_forwards()

    def _place(self, argument: Argument, start: int) -> int:
        """Returns where the next value may start."""
        parameter = argument.parameter
        type = copied_type(parameter) or parameter.type
        argument.size = self.types.size(type)
        argument.offset = round_up(start, self.types.alignment(type))
        end = argument.offset + argument.size
        if end > _LARGEST_BUFFER:
            message = f"the arguments passed by value take more than {_LARGEST_BUFFER} bytes"
            function = self._kernel.entry.function
            raise self.module.unsupported(function, message, "pass them in a constant buffer")
        parameter.name = argument.name
        if parameter.type.is_pointer:
            parameter.forward = cast_pointer(self, self._copy(argument), parameter.type)
        elif type.scalar.width == 32 and type.lanes <= 4:
            self._kernel.members[argument.offset] = parameter
        else:
            parameter.forward = self._assemble(argument, type, argument.offset)
        return end

    def _copy(self, argument: Argument) -> Inst:
        """A private variable with the bytes of a `byval` struct, which the kernel may change."""
        types, space = self.types, StorageClass.Function
        pointer = types.untyped_pointer(space)
        count = round_up(argument.size, 4) // 4
        room = types.operand(types.array(types.u32, max(count, 1)))
        copy = self.emit(op.UntypedVariableKHR, pointer, [room], (space,))
        copy.name = argument.name
        for index in range(count):
            args = [types.operand(types.u32), copy, self.u32(index)]
            slot = self.emit(op.UntypedInBoundsPtrAccessChainKHR, pointer, args)
            self.store(slot, self._bits(argument, argument.offset + 4 * index, 4))
        return copy

    def _assemble(self, argument: Argument, type: Type, offset: int) -> Inst:
        types = self.types
        if is_composite(type):
            parts = [
                self._assemble(argument, type.member(at), offset + within)
                for at, within in enumerate(part_offsets(types, type))
            ]
            return self.construct(type, parts)
        if not type.width:
            message = f"the argument '{argument.name}' holds a pointer that the host wrote"
            help = "pass the buffer as an argument of its own, and an index into it"
            raise self.module.unsupported(self._kernel.entry.function, message, help)
        bits = self._bits(argument, offset, types.size(type))
        if type.op == op.TypeBool:
            return self.compare(op.INotEqual, bits, self.like(bits, 0))
        return self.bitcast(bits, type)

    def _bits(self, argument: Argument, offset: int, size: int) -> Inst:
        type = self.types.integer(8 * size)
        bits = self.constants.zero(type)
        for start in range(offset // 4 * 4, min(offset + size, argument.offset + argument.size), 4):
            word = self._word(argument, start)
            word = self.binary_by(op.ShiftRightLogical, word, 8 * max(offset - start, 0))
            piece = self.resize(word, type)
            piece = self.binary_by(op.ShiftLeftLogical, piece, 8 * max(start - offset, 0))
            bits = self.binary(op.BitwiseOr, bits, piece)
        return bits

    def _word(self, argument: Argument, offset: int) -> Inst:
        members = self._kernel.members
        if offset not in members:
            word = members[offset] = self.make(op.FunctionParameter, self.types.u32, [])
            number = f"_{(offset - argument.offset) // 4}" if argument.size > 4 else ""
            word.name = argument.name + number
            self._words.append(word)
        return members[offset]


def gather_values(module: Module, kernel: Kernel) -> Inst:
    """Make the uniform buffer, and turn the parameters into loads from it."""
    types, function = module.types, kernel.entry.function
    members = list(kernel.members.values())
    block = types.struct([each.type for each in members] or [types.u32], "Arguments")
    block.decorations = [Annotation(Decoration.Block)]
    for index, offset in enumerate(list(kernel.members) or [0]):
        block.member_decorations[index] = [Annotation(Decoration.Offset, (offset,))]
    buffer = new_variable(module, StorageClass.Uniform, block, "arguments", function)
    builder = Builder(module)
    builder.replacing(function)
    for index, member in enumerate(members):
        block.member_names[index] = member.name
        member.become(op.Load, [chain(builder, buffer, [builder.u32(index)], member.type)])
        member.source_pos, member.location = builder.source_pos, builder.location
        member.decorations = None
        builder.out.append(member)
    insert_after_variables(function.blocks[0].body, builder.out)
    return buffer
