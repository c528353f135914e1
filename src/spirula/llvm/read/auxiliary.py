"""Keeps what SPIR-V cannot say of a symbol, as llvm-spirv's `NonSemantic.AuxData` instructions."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, pack_string
from spirula.llvm.read.metadata import Node
from spirula.llvm.read.symbols import Header
from spirula.llvm.vocabulary import FUNCTION_ATTRIBUTE_CODES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_SET: Final = "NonSemantic.AuxData"
# The instructions for a function. Those for a variable are two further on.
_METADATA: Final = 0
_ATTRIBUTE: Final = 1
_LINKAGE: Final = 4
_AVAILABLE_EXTERNALLY: Final = 0
_EFFECTS: Final = {"readnone": "memory(none)", "readonly": "memory(read)"}
# SPIR-V has instructions for these.
_TRANSLATED: Final = ("dbg", "spirv.Decorations", "spirv.ParameterDecorations")


class Auxiliary:
    """A reader calls `declare` for each symbol, `attach` for its metadata, and then `finish`."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._set = Inst(op.ExtInstImport, module.types.void, [], pack_string(_SET))
        self._strings: dict[str, Inst] = {}
        self._facts: dict[Inst, list[tuple[int, list[Inst]]]] = {}

    def declare(self, symbol: Inst, header: Header) -> None:
        facts = self._facts[symbol] = []
        attribute = _ATTRIBUTE if isinstance(symbol, Function) else _ATTRIBUTE + 2
        for name in sorted(header.attributes.names.intersection(FUNCTION_ATTRIBUTE_CODES)):
            facts.append((attribute, [self._string(_EFFECTS.get(name, name))]))
        for key, value in sorted(header.attributes.strings.items()):
            texts = [key, value] if value else [key]
            facts.append((attribute, [self._string(text) for text in texts]))
        if header.linkage == "available_externally" and header.is_defined:
            kind = self._module.constants.number(self._module.types.u32, _AVAILABLE_EXTERNALLY)
            facts.append((_LINKAGE, [kind]))

    def attach(self, symbol: Inst, attachments: dict[str, Node]) -> None:
        number = _METADATA if isinstance(symbol, Function) else _METADATA + 2
        for kind in sorted(attachments):
            if kind in _TRANSLATED:
                continue
            operands = [self._operand(operand) for operand in attachments[kind].operands()]
            kept = [operand for operand in operands if operand is not None]
            if len(kept) == len(operands):
                self._facts[symbol].append((number, [self._string(kind), *kept]))
            else:
                message = f"!{kind} is not preserved: {_SET} holds only strings and numbers"
                self._module.warn(symbol, message)

    def finish(self) -> None:
        module = self._module
        symbols: list[Inst] = [*module.globals, *module.functions]
        for symbol in symbols:
            for number, operands in self._facts.get(symbol, []):
                inst = Inst(
                    op.ExtInst, module.types.void, [self._set, symbol, *operands], (number,)
                )
                inst.source_pos = symbol.source_pos
                module.auxiliary.append(inst)

    def _operand(self, operand: Node | Inst | str | None) -> Inst | None:
        if isinstance(operand, str):
            return self._string(operand)
        if not isinstance(operand, Inst):
            return None
        is_plain = operand.op in (op.Constant, op.ConstantTrue, op.ConstantFalse, op.Undef)
        return operand if is_plain and operand.type.scalar.width in (1, 8, 16, 32, 64) else None

    def _string(self, text: str) -> Inst:
        if text not in self._strings:
            words = pack_string(text.partition("\0")[0])
            self._strings[text] = Inst(op.String, self._module.types.void, [], words)
        return self._strings[text]
