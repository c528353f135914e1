"""One instruction of PTX, with its operands read from registers and its results written to them."""

from __future__ import annotations

import re

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir.addresses import add_bytes
from spirula.ir.constants import float_value
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Lowering

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_TYPE: Final = r"[bsu](8|16|32|64)|[su]16x2|f32|f64|b?f16(x2)?|pred"
_OPERAND: Final = r"\[[^\]]*\]|\{[^}]*\}|[^,\s]+"
_INTEGER: Final = r"(-?)(0[xX][0-9a-fA-F]+|0[bB][01]+|0[0-7]*|[1-9][0-9]{0,20})U?"
_FLOAT: Final = r"0[fF][0-9a-fA-F]{8}|0[dD][0-9a-fA-F]{16}"
_DECIMAL: Final = r"-?[0-9]+\.[0-9]*([eE][-+]?[0-9]+)?"


def width_of(type: str) -> int:
    """The bits of one of PTX's types."""
    return 1 if type == "pred" else 32 if type.endswith("x2") else int(type.lstrip("bsuf"))


def is_float(type: str) -> bool:
    return "f" in type


def split(operands: str) -> list[str]:
    found: list[str] = re.findall(_OPERAND, operands)
    return found


def lanes_of(operand: str) -> list[str]:
    """What stands in braces, or else the operand alone."""
    return split(operand[1:-1]) if operand.startswith("{") else [operand]


def reinterpret(b: Lowering, value: Inst, type: Type) -> Inst:
    """A register has no type of its own, and may be wider than what it holds."""
    if value.op == op.Bitcast and value.args[0].type is type:
        return value.args[0].resolved()
    if value.type is type or value.op == op.Undef:
        return value if value.type is type else b.constants.undefined(type)
    if value.type.is_pointer:
        value = b.emit(op.ConvertPtrToU, b.types.u64, [b.generic(value)])
    if type.is_pointer:
        return b.emit(op.ConvertUToPtr, type, [reinterpret(b, value, b.types.u64)])
    have, wanted = value.type.scalar.width * value.type.lanes, type.scalar.width * type.lanes
    if min(have, wanted) < 8:
        raise b.module.invalid(b.call, "an operand of this PTX has the wrong type")
    if have != wanted:
        value = b.resize(b.bitcast(value, b.types.integer(have)), b.types.integer(wanted))
    return b.bitcast(value, type)


class Statement:
    """`registers` has a table for each open scope, the innermost last."""

    def __init__(self, b: Lowering, text: str, registers: list[dict[str, Inst | None]]) -> None:
        self.b = b
        self._registers = registers
        self.guard: Inst | None = None
        self.mnemonic, _, rest = text.partition(" ")
        if self.mnemonic.startswith("@"):
            self.guard = self.value(self.mnemonic[1:], "pred")
            self.mnemonic, _, rest = rest.partition(" ")
        words = [word for word in self.mnemonic.split(".") if word] or [""]
        self.opcode = words[0]
        self.types = [word for word in words[1:] if re.fullmatch(_TYPE, word)]
        # Those that nothing has asked for yet. One that is left over is not supported.
        self.modifiers = [word.lower() for word in words[1:] if word not in self.types]
        self._operands = split(rest.replace(" |", "|").replace("| ", "|"))

    @property
    def type(self) -> str:
        return self.types[0] if self.types else "b32"

    @property
    def count(self) -> int:
        return len(self._operands)

    def take(self, *choices: str) -> str:
        """The modifier that it has among these, or nothing."""
        for modifier in self.modifiers:
            if modifier in choices:
                self.modifiers.remove(modifier)
                return modifier
        return ""

    def need(self, *choices: str) -> str:
        found = self.take(*choices)
        if not found:
            raise self.unsupported()
        return found

    def unsupported(self) -> Unsupported:
        message = f"the PTX instruction '{self.mnemonic}' is not supported"
        return self.b.refuse(message, "write it in C++")

    def held(self, type: str) -> Type:
        """What holds a value of one of PTX's types. A bfloat16 and a pair are their bits."""
        types = self.b.types
        if type in ("f16", "f32", "f64"):
            return types.floating(width_of(type))
        return types.boolean if type == "pred" else types.integer(width_of(type))

    def operand(self, position: int) -> str:
        if position >= len(self._operands):
            raise self.b.module.invalid(self.b.call, f"'{self.mnemonic}' lacks an operand")
        return self._operands[position]

    def read(self, position: int, type: str = "") -> Inst:
        return self.value(self.operand(position), type or self.type)

    def value(self, text: str, type: str) -> Inst:
        b, held = self.b, self.held(type)
        if text.startswith("!") and type == "pred":
            return b.unary(op.LogicalNot, self.value(text[1:], "pred"))
        integer = re.fullmatch(_INTEGER, text)
        if integer is not None:
            base = 8 if integer[2].isdigit() and integer[2][0] == "0" else 0
            number = int(integer[1] + integer[2], base)
            is_real = held.op == op.TypeFloat
            return b.constants.real(held, number) if is_real else b.constants.number(held, number)
        if re.fullmatch(_FLOAT, text):
            bits, width = int(text[2:], 16), 4 * len(text[2:])
            if width == held.width:
                return b.constants.number(held, bits)
            text = f"{float_value(bits, width):.17e}" if held.op == op.TypeFloat else text
        if re.fullmatch(_DECIMAL, text) and held.op == op.TypeFloat:
            return b.constants.real(held, float(text))
        return reinterpret(b, self.register(text), held)

    def register(self, name: str) -> Inst:
        value = self._scope_of(name).get(name)
        if value is None and name not in self._scope_of(name):
            message = f"the PTX operand '{name}' of '{self.mnemonic}' is not supported"
            raise self.b.refuse(message, "pass it as an operand of the asm statement")
        return value or self.b.constants.undefined(self.b.types.u32)

    def _scope_of(self, name: str) -> dict[str, Inst | None]:
        for scope in reversed(self._registers):
            if name in scope:
                return scope
        return self._registers[0]

    def address(self, position: int) -> Inst:
        """An operand such as `[$1 + 8]`."""
        base, _, offset = self.operand(position).strip("[]").replace(" ", "").partition("+")
        pointer = self.register(base)
        if pointer.op == op.ConvertPtrToU and pointer.type.width == 64:
            pointer = pointer.args[0].resolved()
        if not pointer.type.is_pointer:
            if pointer.type.width != 64:
                raise self.b.refuse(f"'{self.mnemonic}' has a short address", "pass a pointer")
            pointer = reinterpret(
                self.b, pointer, self.b.types.untyped_pointer(StorageClass.Generic)
            )
        return add_bytes(self.b, pointer, self.value(offset or "0", "s64"))

    def write(self, value: Inst, name: str = "") -> None:
        """To a register, which is by default the first operand."""
        name = name or self.operand(0).partition("|")[0]
        scope = self._scope_of(name)
        old = scope.get(name)
        if self.guard is not None and old is not None:
            value = self.b.select(self.guard, value, reinterpret(self.b, old, value.type))
        scope[name] = value

    def second_result(self) -> str:
        """The register after the bar in `d|p`, or nothing."""
        return self.operand(0).partition("|")[2]


def unpack(b: Lowering, word: Inst, count: int) -> list[Inst]:
    """The parts of an integer, the lowest first."""
    part = b.types.integer(word.type.width // count)
    shifted = [b.binary_by(op.ShiftRightLogical, word, at * part.width) for at in range(count)]
    return [b.resize(each, part) for each in shifted]


def pack(b: Lowering, parts: list[Inst]) -> Inst:
    width = parts[0].type.width
    word = b.constants.zero(b.types.integer(width * len(parts)))
    for at, part in enumerate(parts):
        bits = b.resize(reinterpret(b, part, b.types.integer(width)), word.type)
        word = b.binary(op.BitwiseOr, word, b.binary_by(op.ShiftLeftLogical, bits, at * width))
    return word
