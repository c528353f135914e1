"""A value of 8 or 16 bits, as a field of the 32-bit word that an atomic can reach."""

from __future__ import annotations

from spirula.grammar import op, opencl_std
from spirula.grammar.enums import Decoration, Scope, StorageClass
from spirula.ir.constants import known_bits
from spirula.ir.module import is_imported
from spirula.ir.values import Inst, Type, decoration_value
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering


class Field:
    """Where a value lies in the `word` at `pointer`. One of 32 bits or more is the whole word."""

    def __init__(self, b: Lowering, pointer: Inst, type: Type) -> None:
        self._b = b
        self._type = type
        self._bits = b.types.integer(type.scalar.width * type.lanes)
        self.word = self._bits
        self.pointer = pointer
        self._shift: Inst | None = None
        if self._bits.width < 32:
            b.subword_spaces.add(pointer.type.space)
            self.word = b.types.u32
            address = b.emit(op.ConvertPtrToU, b.types.u32, [pointer])
            offset = b.binary_by(op.BitwiseAnd, address, 3)
            self.pointer = b.byte_at(pointer, b.binary(op.ISub, b.u32(0), offset))
            self._shift = b.binary_by(op.ShiftLeftLogical, offset, 3)

    def read(self, word: Inst) -> Inst:
        b = self._b
        if self._shift is not None:
            word = b.resize(b.binary(op.ShiftRightLogical, word, self._shift), self._bits)
        return b.bitcast(word, self._type)

    def replaced(self, word: Inst, value: Inst) -> Inst:
        b = self._b
        bits = b.bitcast(value, self._bits)
        if self._shift is None:
            return bits
        mask = b.binary(op.ShiftLeftLogical, b.u32((1 << self._bits.width) - 1), self._shift)
        placed = b.binary(op.ShiftLeftLogical, b.resize(bits, self.word), self._shift)
        return b.binary(op.BitwiseOr, b.binary(op.BitwiseAnd, word, b.unary(op.Not, mask)), placed)


def word_scope(b: Lowering, pointer: Inst, scope: Inst) -> Inst:
    """The rest of the word may belong to anyone who can reach it."""
    if pointer.type.space == StorageClass.Workgroup:
        return b.u32(Scope.Workgroup)
    known = known_bits(scope)
    if known is None:
        return b.emit(opencl_std.u_min, scope.type, [scope, b.like(scope, Scope.Device)])
    return b.u32(min(known, Scope.Device))


def pad_variables(b: Lowering) -> None:
    """Make whole words of the variables in reach, or a driver would see an overrun."""
    variables = list(b.module.globals)
    for function in b.module.functions:
        variables.extend(function.instructions())
    for inst in variables:
        space = inst.type.space
        may_reach = space in b.subword_spaces or StorageClass.Generic in b.subword_spaces
        is_writable = space not in (StorageClass.UniformConstant, StorageClass.Input)
        if inst.op == op.UntypedVariableKHR and may_reach and is_writable and not is_imported(inst):
            _pad(b, inst)


def _pad(b: Lowering, variable: Inst) -> None:
    types = b.types
    held = variable.args[0].type
    if decoration_value(variable.decorations, Decoration.Alignment, types.alignment(held)) < 4:
        variable.undecorate(Decoration.Alignment)
        variable.decorate(Decoration.Alignment, (4,))
    missing = -types.size(held) % 4
    if missing:
        padding = b.constants.zero(types.array(types.u8, missing))
        padded = types.literal_struct([held, padding.type])
        values = [b.constants.composite(padded, [value, padding]) for value in variable.args[1:]]
        if values and variable.args[1].op == op.Undef:
            values = [b.constants.undefined(padded)]
        variable.args = [types.operand(padded), *values]
