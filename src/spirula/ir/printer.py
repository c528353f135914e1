"""Types, values and instructions as text, for diagnostics and for printing modules."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.grammar.operands import ENUMERANTS
from spirula.ir.constants import float_value, sign_extended
from spirula.ir.graph import Block, Phi
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.values import Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Types and constants are cut short past these, which also bounds the recursion over them.
_MAX_DEPTH: Final = 4
_MAX_PARTS: Final = 16


def opcode_name(opcode: int) -> str:
    row = INSTRUCTIONS.get(opcode)
    return f"Op{opcode}" if row is None else row[0]


def enumerant_name(kind: str, value: int) -> str:
    row = ENUMERANTS[kind].get(value)
    return str(value) if row is None else row[0]


def type_name(type: Type, depth: int = 0) -> str:
    if type.op == op.TypeInt:
        return f"{'i' if type.signed else 'u'}{type.width}"
    if type.op == op.TypeFloat:
        return f"f{type.width}"
    if type.name:
        return quoted(type.name)
    if depth > _MAX_DEPTH:
        return "..."
    parts = [type_name(member, depth + 1) for member in type.members[:_MAX_PARTS]]
    if type.is_pointer:
        return f"ptr<{', '.join([enumerant_name('StorageClass', type.space), *parts])}>"
    parts += [str(type.count)] if type.op == op.TypeArray else [str(n) for n in type.literals]
    kind = opcode_name(type.op).removeprefix("Type").lower()
    return f"{kind}<{', '.join(parts)}>" if parts else kind


def block_name(block: Block) -> str:
    """`%name`, else `%id` for SPIR-V input, else the block's position in its function."""
    if block.name:
        return f"%{quoted(block.name)}"
    return f"%{block.id}" if block.id else f"#{block.index}"


class Printer:
    """Gives each value that it meets a name of its own."""

    def __init__(self) -> None:
        self._names: dict[Inst, str] = {}
        self._taken: set[str] = set()

    def opcode(self, opcode: int) -> str:
        return opcode_name(opcode)

    def type(self, type: Type) -> str:
        return type_name(type)

    def block(self, block: Block) -> str:
        return block_name(block)

    def literals(self, inst: Inst, most: int | None) -> list[str]:
        return [str(literal) for literal in inst.literals[:most]]

    def value(self, value: Inst, depth: int = 0) -> str:
        if value.op == TYPE_OPERAND:
            return self.type(value.type)
        if value.op == op.Constant:
            return _number(value.type, value.literals[0])
        if value.op in (op.ConstantTrue, op.ConstantFalse):
            return "true" if value.op == op.ConstantTrue else "false"
        if value.op in (op.ConstantNull, op.Undef):
            return "null" if value.op == op.ConstantNull else "undef"
        if value.op == op.ConstantComposite:
            shown = value.args[:_MAX_PARTS] if depth < 2 else []
            parts = [self.value(part, depth + 1) for part in shown]
            return f"{{{', '.join(parts + ['...'] * (len(shown) < len(value.args)))}}}"
        return self.name(value)

    def instruction(self, inst: Inst, most: int | None = None) -> str:
        """With `most`, only so many arguments and so many literals are shown."""
        text = self.operation(inst, most)
        if inst.type.op == op.TypeVoid:
            return text
        return f"{self.value(inst)}: {self.type(inst.type)} = {text}"

    def operation(self, inst: Inst, most: int | None) -> str:
        operands = [self.value(arg) for arg in inst.args[:most]]
        if isinstance(inst, Phi):
            for position, source in enumerate(inst.sources[: len(operands)]):
                operands[position] += f" from {self.block(source)}"
        operands += self.literals(inst, most)
        if most is not None and max(len(inst.args), len(inst.literals)) > most:
            operands.append("...")
        return f"{self.opcode(inst.op)} {', '.join(operands)}".rstrip()

    def name(self, value: Inst) -> str:
        if value in self._names:
            return self._names[value]
        stem = quoted(value.name) if value.name else str(value.id or len(self._names) + 1)
        name = f"%{stem}"
        if name in self._taken:
            name += f"'{len(self._names)}"
        self._taken.add(name)
        self._names[value] = name
        return name


def describe(inst: Inst) -> str:
    """One instruction on its own, with the line of the original source if that is known.

    It is cut short, since a wide switch or phi may have a diagnostic for each of its operands.
    """
    text = Printer().instruction(inst, _MAX_PARTS)
    at = inst.location
    return text if at is None else f"{text}  ; from {at.file}:{at.line}:{at.column}"


def _number(type: Type, bits: int) -> str:
    if type.op == op.TypeInt:
        return str(sign_extended(bits, type.width) if type.signed else bits)
    if type.width in (16, 32, 64) and len(type.literals) == 1:
        digits = {16: 5, 32: 9, 64: 17}[type.width]
        text = format(float_value(bits, type.width), f".{digits}g")
        return text + ".0" if text.lstrip("-").isdigit() else text
    return hex(bits)


def quoted(name: str) -> str:
    return name if name.replace(".", "_").isidentifier() else repr(name)
