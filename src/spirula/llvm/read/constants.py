"""LLVM's constants as the IR's.

LLVM simplifies a constant as it parses it, so text and its bitcode can spell one constant in two
ways. The same simplifications are made here, which gives both readers one result.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, Type, pack_string
from spirula.llvm import vocabulary as llvm
from spirula.llvm.read.operations import Operations, fraction_width
from spirula.llvm.read.types import is_value_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class ConstantMaker(Operations):
    """Makes constants. The operations that it inherits give constant expressions."""

    def emit(
        self, opcode: i64, type: Type, args: list[Inst], literals: tuple[int, ...] = ()
    ) -> Inst:
        constant = self.constants.expression(opcode, type, args, literals)
        constant.source_pos = constant.source_pos or self.source_pos
        return constant

    def zero(self, type: Type) -> Inst:
        self._check_value_type(type)
        return self.constants.zero(type)

    def undefined(self, type: Type) -> Inst:
        self._check_value_type(type)
        return self.constants.undefined(type)

    def _check_value_type(self, type: Type) -> None:
        if not is_value_type(type):
            raise self.invalid(f"no value has the type '{self.maker.spell(type)}'")

    def integer(self, type: Type, value: int) -> Inst:
        kind = type.scalar.op
        if kind != op.TypeInt and kind != op.TypeBool:
            raise self.invalid(
                f"an integer constant cannot have the type '{self.maker.spell(type)}'"
            )
        return self.constants.number(type, value) if value else self.constants.zero(type)

    def real(self, type: Type, bits: int) -> Inst:
        if type.scalar.op != op.TypeFloat:
            raise self.invalid(
                f"a floating-point constant cannot have the type '{self.maker.spell(type)}'"
            )
        return self.constants.number(type, bits) if bits else self.constants.zero(type)

    def from_double(self, type: Type, bits: int) -> Inst:
        """The float of `type` that equals the double with these bits."""
        if type.op != op.TypeFloat or type.width == 64:
            return self.real(type, bits)
        narrowed = _narrow(bits, type.width, fraction_width(type))
        if narrowed < 0:
            raise self.invalid(f"this number is not exact as a '{self.maker.spell(type)}'")
        return self.real(type, narrowed)

    def aggregate(self, type: Type, parts: list[Inst]) -> Inst:
        is_struct = type.op == op.TypeStruct
        if not (is_struct or type.op == op.TypeArray or type.op == op.TypeVector):
            raise self.invalid(
                f"a list of constants cannot have the type '{self.maker.spell(type)}'"
            )
        if len(parts) != (len(type.members) if is_struct else type.count):
            raise self.invalid(f"'{self.maker.spell(type)}' does not have {len(parts)} members")
        all_zero = True
        all_undefined = True
        for position, part in enumerate(parts):
            self.expect(part, type.members[position if is_struct else 0])
            all_zero = all_zero and _is_zero(part)
            all_undefined = all_undefined and part.op == op.Undef
        if all_zero:
            return self.constants.zero(type)
        return self.undefined(type) if all_undefined else self.constants.composite(type, parts)

    def numbers(self, type: Type, values: list[int]) -> Inst:
        """An array or vector, from the bits of its elements."""
        if (type.op != op.TypeArray and type.op != op.TypeVector) or not type.element.width:
            raise self.invalid(f"a list of numbers cannot have the type '{self.maker.spell(type)}'")
        element = type.element
        return self.aggregate(type, [self.constants.number(element, bits) for bits in values])

    def assembly(self, type: Type, text: str, constraints: str, has_side_effects: bool) -> Inst:
        """Inline assembly, as a callee. The call turns the last literal into a decoration."""
        if "\0" in text or "\0" in constraints:
            raise self.unsupported("a NUL character in inline assembly", "remove it")
        literals = (*pack_string(text), *pack_string(constraints), 1 if has_side_effects else 0)
        return self.constants.get(op.AsmINTEL, type, [], literals)

    def gather(self, type: Type, lanes: list[Inst]) -> Inst:
        return self.aggregate(type, lanes)

    def arithmetic(self, operator: i64, left: Inst, right: Inst, flags: i64) -> Inst:
        result = super().arithmetic(operator, left, right, 0)
        if left.type.op == op.TypeInt:
            return self.binary(result.literals[0], left, right)
        return result

    def convert(self, cast: i64, value: Inst, type: Type) -> Inst:
        result = super().convert(cast, value, type)
        is_extension = cast in (llvm.ZEXT, llvm.SEXT, llvm.UITOFP, llvm.SITOFP)
        if value.op == op.Undef:
            return self.zero(type) if is_extension else self.undefined(type)
        if _is_zero(value) and cast != llvm.ADDRSPACECAST:
            return self.zero(type)
        if value.op == op.Constant and type.width and (cast <= llvm.SEXT or cast == llvm.BITCAST):
            return self.resize(value, type, cast == llvm.SEXT)
        return result

    def address(self, type: Type, operands: list[Inst], flags: i64) -> Inst:
        moves = any(known_bits(index) != 0 for index in operands[2:])
        result = super().address(type, operands, flags)
        if result.type.op == op.TypeVector:
            return result
        return result if moves and operands[1].op != op.Undef else operands[1]


def _is_zero(constant: Inst) -> bool:
    if constant.op == op.Constant:
        return constant.literals[0] == 0
    return constant.op == op.ConstantNull or constant.op == op.ConstantFalse


def _narrow(double: int, width: int, fraction_bits: int) -> int:
    """The bits of a narrower float with the same value or NaN payload; -1 if there is none."""
    exponent = double >> 52 & 0x7FF
    fraction = double & (1 << 52) - 1
    largest = (1 << width - 1 - fraction_bits) - 1
    dropped = 52 - fraction_bits
    if exponent == 0x7FF:
        exponent = largest
    elif exponent or fraction:
        exponent += (largest >> 1) - 1023
        if exponent >= largest:
            return -1
        if exponent <= 0:  # It is subnormal in the narrow type.
            fraction |= 1 << 52
            dropped += 1 - exponent
            exponent = 0
    if fraction & (1 << dropped) - 1:
        return -1
    return (double >> 63) << width - 1 | exponent << fraction_bits | fraction >> dropped
