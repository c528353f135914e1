"""A whole module as text, with all that a pass may change but its debug information.

It is for `--print-after` and for the expected text of tests, so it cuts nothing short, takes a
module that is broken, and changes nothing. A value with no name is numbered in the order of its
first mention, whatever its id, and so is a block within its function.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.ir import opcodes
from spirula.ir.atomic import is_atomic
from spirula.ir.body_printer import BodyPrinter
from spirula.ir.graph import Block
from spirula.ir.literals import spell_literals
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.printer import enumerant_name, opcode_name, quoted, type_name
from spirula.ir.values import (
    APPROXIMATE,
    FAST_MATH,
    NO_SIGNED_WRAP,
    NO_UNSIGNED_WRAP,
    SET_BY_HOST,
    Annotation,
    Inst,
    Type,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_FLAGS: Final = {
    NO_SIGNED_WRAP: "NoSignedWrap",
    NO_UNSIGNED_WRAP: "NoUnsignedWrap",
    APPROXIMATE: "Approximate",
    SET_BY_HOST: "SetByHost",
}
# A longer composite, or a nested one, gets a line of its own.
_MAX_INLINE_PARTS: Final = 16


def print_module(module: Module) -> str:
    printer = _ModulePrinter(module)
    printer.module(module)
    sections = [printer.declarations(), printer.lines]
    return "\n\n".join(["\n".join(lines) for lines in sections if lines]) + "\n"


class _Names:
    """Tells apart things that have one name, and numbers those that have none."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def fresh(self, name: str) -> str:
        count = self._uses[name] = self._uses.get(name, 0) + 1
        if not name:
            return str(count)
        return quoted(name) if count == 1 else f"{quoted(name)}'{count}"


class _ModulePrinter(BodyPrinter):
    def __init__(self, module: Module) -> None:
        super().__init__()
        self._interned = set(module.constants.all_interned())
        self._globals = set(module.globals)
        self._value_names, self._type_names, self._block_names = _Names(), _Names(), _Names()
        self._spelled: dict[Inst | Type | Block, str] = {}
        # The types and constants that were mentioned by name, and need a line.
        self._undeclared: list[Inst | Type] = []

    def declarations(self) -> list[str]:
        """In the order of first mention, so a whole comes before its parts."""
        lines: list[str] = []
        for thing in self._undeclared:  # It grows meanwhile.
            if isinstance(thing, Inst):
                lines.append(self.instruction(thing) + self.details(thing))
            elif thing.op == op.TypeStruct:
                lines += self._struct(thing)
            else:
                lines.append(f"{self.type(thing)} = {self._structure(thing)}")
        return lines

    def name(self, value: Inst) -> str:
        if value not in self._spelled:
            self._spelled[value] = "%" + self._value_names.fresh(value.name)
            is_unlisted = value in self._interned or opcodes.is_unlisted(value.op)
            if is_unlisted and value not in self._globals:
                self._undeclared.append(value)
        return self._spelled[value]

    def value(self, value: Inst, depth: int = 0) -> str:
        if value.op == op.ConstantComposite:
            is_flat = not any(part.args for part in value.args)
            if not is_flat or len(value.args) > _MAX_INLINE_PARTS:
                return self.name(value)
        return super().value(value, depth)

    def instruction(self, inst: Inst, most: int | None = None) -> str:
        is_named = inst.type.op != op.TypeVoid or opcodes.is_unlisted(inst.op)
        result = f"{self.name(inst)}: {self.type(inst.type)} = " if is_named else ""
        return result + self.operation(inst, most)

    def opcode(self, opcode: int) -> str:
        return opcodes.OWN_NAMES.get(opcode) or opcode_name(opcode)

    def block(self, block: Block) -> str:
        if block not in self._spelled:
            self._spelled[block] = "^" + self._block_names.fresh(block.name)
        return self._spelled[block]

    def literals(self, inst: Inst, most: int | None) -> list[str]:
        return _spell_operands(inst.op, inst.literals)

    def details(self, inst: Inst) -> str:
        notes = [self._annotation("Decoration", each) for each in inst.decorations or []]
        notes += [word for flag, word in _FLAGS.items() if inst.flags & flag]
        if inst.flags & FAST_MATH & ~APPROXIMATE:
            notes += spell_literals("FPFastMathMode", (inst.flags & FAST_MATH & ~APPROXIMATE,))
        if isinstance(inst, Function) and inst.control:
            notes += spell_literals("FunctionControl", (inst.control,))
        elif inst.op == op.FunctionParameter:
            notes += [f"of {self.value(arg)}" for arg in inst.args]
        elif inst.op == opcodes.LOOP and any(inst.literals):
            notes += spell_literals("LoopControl", inst.literals)
        elif inst.op == op.BranchConditional and inst.literals:
            notes.append(" ".join(["weights", *[str(weight) for weight in inst.literals]]))
        if inst.forward is not None:
            notes.append(f"replaced by {self.value(inst.forward)}")
        return _bracketed(notes)

    def entry_point(self, entry: EntryPoint) -> None:
        super().entry_point(entry)
        notes = [self._annotation("ExecutionMode", mode) for mode in entry.modes]
        for word, variables in (("interface", entry.interface), ("bound", entry.bound)):
            if variables:
                notes.append(" ".join([word, *[self.value(each) for each in variables]]))
        self.lines[-1] += _bracketed(notes)

    def function(self, function: Function) -> None:
        self._block_names = _Names()
        for block in function.blocks:
            self.block(block)
        super().function(function)

    def type(self, type: Type) -> str:
        if type not in self._spelled:
            # A chain of pointers and functions can be long, or wide at each step.
            is_nested = type.depth > 4 or (type.op == op.TypeFunction and bool(type.members[1:]))
            if type.op == op.TypeStruct or is_nested:
                self._spelled[type] = "$" + self._type_names.fresh(type.name)
                self._undeclared.append(type)
            else:
                self._spelled[type] = self._structure(type)
        return self._spelled[type]

    def _structure(self, type: Type) -> str:
        if is_atomic(type):
            return f"atomic<{type_name(type)}>"
        if type.op == op.TypeInt or (type.op == op.TypeFloat and len(type.literals) == 1):
            return type_name(type)
        parts = [self.type(member) for member in type.members]
        if type.is_pointer:
            parts.insert(0, enumerant_name("StorageClass", type.space))
        else:
            parts += _spell_operands(type.op, type.literals)
        parts += [self.value(arg) for arg in type.args]
        if type.op == op.TypeArray and not type.args:
            parts.append(str(type.count))
        parts += [self._annotation("Decoration", each) for each in type.decorations or []]
        kind = "ptr" if type.is_pointer else opcode_name(type.op).removeprefix("Type").lower()
        return f"{kind}<{', '.join(parts)}>" if parts else kind

    def _struct(self, struct: Type) -> list[str]:
        lines = [f"{self.type(struct)} = struct{self._decorations(struct.decorations)} {{"]
        for index, member in enumerate(struct.members):
            name = quoted(struct.member_names[index]) if index in struct.member_names else index
            decorations = self._decorations(struct.member_decorations.get(index))
            lines.append(f"  {name}: {self.type(member)}{decorations}")
        return [*lines, "}"]

    def _decorations(self, decorations: list[Annotation] | None) -> str:
        return _bracketed([self._annotation("Decoration", each) for each in decorations or []])

    def _annotation(self, kind: str, annotation: Annotation) -> str:
        words = spell_literals(kind, (annotation.kind, *annotation.literals))
        return " ".join(words + [self.value(arg) for arg in annotation.args])


def _spell_operands(opcode: int, literals: tuple[int, ...]) -> list[str]:
    row = INSTRUCTIONS.get(opcode)
    return spell_literals("" if row is None else row[1], literals)


def _bracketed(notes: list[str]) -> str:
    return f" [{', '.join(notes)}]" if notes else ""
