"""Makes debug instructions and their operands, in such a way that the module needs no more."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import known_bits, sign_extended
from spirula.ir.debug.program import Program
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.values import Inst, Type, pack_string
from spirula.spirv.debug import layouts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# A number stands for a literal or a constant, whichever the set has there.
Operand = Inst | int
_WORD_MASK: Final = 0xFFFFFFFF
_MOST_OPERANDS: Final = 65000


class Maker:
    def __init__(self, program: Program, is_non_semantic: bool) -> None:
        self.program = program
        self.is_non_semantic = is_non_semantic
        self._module = program.module
        self._types = program.module.types
        name = layouts.NON_SEMANTIC_SET if is_non_semantic else layouts.OPENCL_SET
        self._set = Inst(op.ExtInstImport, self._types.void, [], pack_string(name))
        self._strings: dict[str, Inst] = {}
        self._sources: dict[str, Inst] = {}
        self._shared: dict[tuple[object, ...], Inst] = {}
        # The types of the code's values. A constant of any other might need a new capability.
        self.used_types = self._find_used_types()

    def _find_used_types(self) -> set[Type]:
        types = self._types
        used = {types.u32, types.f32, types.boolean}
        for function in self._module.functions:
            used.update([parameter.type for parameter in function.parameters])
            for inst in function.instructions():
                used.add(inst.type)
                for arg in inst.args:
                    if arg.op != TYPE_OPERAND:
                        used.add(arg.type)
        used.update([variable.type for variable in self._module.globals])
        return used

    def make(self, number: int, operands: list[Operand]) -> Inst:
        """An instruction that stands nowhere yet."""
        args = [self._set]
        literals = [number]
        for operand in self.fitting(operands):
            if isinstance(operand, Inst):
                args.append(operand)
            elif self.is_non_semantic:
                args.append(self.word(operand))
            else:
                literals.append(operand)
        return Inst(op.ExtInst, self._types.void, args, tuple(literals))

    def fitting(self, operands: list[Operand]) -> list[Operand]:
        if len(operands) <= _MOST_OPERANDS:
            return operands
        self.program.lose("the ends of lists that are too long for an instruction")
        return operands[:_MOST_OPERANDS]

    def add(self, number: int, operands: list[Operand]) -> Inst:
        """One outside functions, which has an identity."""
        inst = self.make(number, operands)
        self._module.globals.append(inst)
        return inst

    def shared(self, number: int, operands: list[Operand]) -> Inst:
        """One outside functions, which is no more than its operands."""
        key = (number, *operands)
        found = self._shared.get(key)
        if found is None:
            found = self._shared[key] = self.add(number, operands)
        return found

    def none(self) -> Inst:
        return self.shared(layouts.NONE, [])

    def string(self, text: str) -> Inst:
        found = self._strings.get(text)
        if found is None:
            found = self._strings[text] = Inst(op.String, self._types.void, [], pack_string(text))
        return found

    def source(self, path: str) -> Inst:
        found = self._sources.get(path)
        if found is None:
            self._module.source_notes.append(self.string(path))  # OpLine finds it there.
            found = self._sources[path] = self.add(layouts.SOURCE, [self.string(path)])
        return found

    def word(self, number: int) -> Inst:
        return self._module.constants.number(self._types.u32, number)

    def integer(self, number: int, is_signed: bool = False) -> Inst | None:
        """In 32 bits if it fits there, and otherwise in 64 if the code has such integers."""
        if -(1 << 31) <= number <= (_WORD_MASK >> 1 if is_signed else _WORD_MASK):
            return self.word(number)
        if self._types.u64 in self.used_types and -(1 << 63) <= number < 1 << 64:
            return self._module.constants.number(self._types.u64, number)
        self.program.lose("constants that are wider than any that the code has")
        return None

    def size(self, bits: int) -> Inst:
        return self.integer(bits) or self.word(0)

    def scalar(self, value: Inst | None, is_signed: bool) -> Inst | None:
        """An `op.Constant` with the value of a number, a truth value or a null pointer."""
        if value is None:
            return None
        if value.op == op.ConstantNull and value.type.is_pointer:
            return self.word(0)
        bits = known_bits(value) if value.type.width else None
        if bits is None:
            return None
        if value.op == op.Constant and value.type in self.used_types:
            return value
        is_signed = is_signed and value.type.op == op.TypeInt
        return self.integer(sign_extended(bits, value.type.width) if is_signed else bits, is_signed)
