"""`NonSemantic.AuxData`, in which llvm-spirv keeps what SPIR-V cannot say of a symbol."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, unpack_string
from spirula.llvm.vocabulary import FUNCTION_ATTRIBUTE_CODES
from spirula.llvm.write.export.symbols import Symbols
from spirula.llvm.write.metadata import Metadata
from spirula.llvm.write.program import Attribute, Routine, Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_SET: Final = "NonSemantic.AuxData"
_METADATA: Final = (0, 2)
_ATTRIBUTE: Final = (1, 3)
_LINKAGE: Final = 4
_AVAILABLE_EXTERNALLY: Final = 0

_EFFECTS: Final = {"memory(none)": "readnone", "memory(read)": "readonly"}
# What each attribute cannot stand beside. The function's controls have the first word.
_CONFLICTS: Final = {
    "alwaysinline": ("noinline",),
    "noinline": ("alwaysinline",),
    "optnone": ("alwaysinline", "optsize", "minsize"),
    "optsize": ("optnone",),
    "minsize": ("optnone",),
    "readonly": ("readnone",),
}
# LLVM checks what these hold, and a list of strings and constants would not pass.
_STRUCTURED_KINDS: Final = ("dbg", "prof", "type", "associated", "absolute_symbol", "kcfi_type")


def restore(symbols: Symbols) -> None:
    """To be called once the kernels are described: metadata that is there already stays."""
    module = symbols.program.module
    targets = {value: _Target(symbols, symbol) for value, symbol in symbols.of.items()}
    by_name = {target.symbol.name: target for target in targets.values()}
    written: list[Symbol] = [*symbols.program.variables, *symbols.program.routines]
    by_name.update({symbol.name: targets[symbol.value] for symbol in written})
    sets: dict[Inst, bool] = {}
    for inst in module.globals:
        if inst.op not in (op.ExtInst, op.ExtInstWithForwardRefsKHR):
            continue
        if inst.args[0] not in sets:
            sets[inst.args[0]] = unpack_string(inst.args[0].literals) == _SET
        if not sets[inst.args[0]]:
            continue
        target = None
        if len(inst.args) > 2:
            name = _text(inst.args[1])
            target = by_name.get(name) if name else targets.get(inst.args[1])
        if target is None or not target.apply(inst.literals[0], inst.args[2:]):
            module.warn(inst, f"this instruction of {_SET} is dropped")


def _text(value: Inst) -> str:
    return unpack_string(value.literals) if value.op == op.String else ""


class _Target:
    """A symbol, with the names of the attributes and the kinds of metadata that it has."""

    def __init__(self, symbols: Symbols, symbol: Symbol) -> None:
        self.symbol = symbol
        self._attachments = symbols.program.attachments
        self._attributes = {name for name, _ in symbol.attributes}
        self._kinds = {kind for kind, _ in self._attachments.attached.get(symbol.value, [])}

    def apply(self, number: int, args: list[Inst]) -> bool:
        symbol, attachments = self.symbol, self._attachments
        is_linkage = number == _LINKAGE and known_bits(args[0]) == _AVAILABLE_EXTERNALLY
        if is_linkage and symbol.is_defined:
            symbol.linkage = "available_externally"
            return True
        name = _text(args[0])
        if name and number in _ATTRIBUTE:
            return self._restore_attribute(name, _text(args[1]) if len(args) > 1 else None)
        if not name or number not in _METADATA or name in _STRUCTURED_KINDS:
            return False
        if name not in self._kinds:
            self._kinds.add(name)
            operands: list[Metadata | None] = [
                attachments.string(_text(arg)) if arg.op == op.String else attachments.constant(arg)
                for arg in args[1:]
            ]
            attachments.attach(symbol.value, name, attachments.node(operands))
        return True

    def _restore_attribute(self, name: str, value: str | None) -> bool:
        """One that is not known to be LLVM's own becomes a string, as it does in llvm-spirv."""
        symbol = self.symbol
        word = _EFFECTS.get(name, name)
        is_own = word in FUNCTION_ATTRIBUTE_CODES
        if value is not None or not is_own or not isinstance(symbol, Routine):
            self._add((name, value or ""))
        elif not self._attributes.isdisjoint(_CONFLICTS.get(word, ())):
            return False
        elif word not in self._attributes:
            if word == "optnone":
                self._add(("noinline", None))
            if word == "readnone" and ("readonly", None) in symbol.attributes:
                symbol.attributes.remove(("readonly", None))
            self._add((word, None))
        return True

    def _add(self, attribute: Attribute) -> None:
        if attribute[0] not in self._attributes:
            self._attributes.add(attribute[0])
            self.symbol.attributes.append(attribute)
