"""`NonSemantic.AuxData`, in which llvm-spirv keeps what SPIR-V cannot say of a symbol."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.values import Inst, unpack_string
from spirula.llvm.output.metadata import Metadata
from spirula.llvm.output.program import ATTRIBUTE_CODES, Attribute, Routine, Symbol
from spirula.llvm.output.symbols import Symbols

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_SET: Final = "NonSemantic.AuxData"
_METADATA: Final = (0, 2)
_ATTRIBUTE: Final = (1, 3)
_LINKAGE: Final = 4
_AVAILABLE_EXTERNALLY: Final = 0

_EFFECTS: Final = {"memory(none)": "readnone", "memory(read)": "readonly"}
_NOT_OF_FUNCTIONS: Final = (
    "align", "byval", "elementtype", "noalias", "nocapture", "signext", "sret", "zeroext",
)  # fmt: skip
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
    by_name = {symbol.name: symbol for symbol in symbols.of.values()}
    written: list[Symbol] = [*symbols.program.variables, *symbols.program.routines]
    by_name.update({symbol.name: symbol for symbol in written})
    for inst in module.globals:
        is_extended = inst.op in (op.ExtInst, op.ExtInstWithForwardRefsKHR)
        if not is_extended or unpack_string(inst.args[0].literals) != _SET:
            continue
        symbol = None
        if len(inst.args) > 2:
            subject = inst.args[1]
            symbol = by_name.get(_text(subject)) if _text(subject) else symbols.of.get(subject)
        if symbol is None or not _apply(symbols, symbol, inst.literals[0], inst.args[2:]):
            module.warn(inst, f"this instruction of {_SET} is dropped")


def _text(value: Inst) -> str:
    return unpack_string(value.literals) if value.op == op.String else ""


def _apply(symbols: Symbols, symbol: Symbol, number: int, args: list[Inst]) -> bool:
    if number == _LINKAGE and known_bits(args[0]) == _AVAILABLE_EXTERNALLY and symbol.is_defined:
        symbol.linkage = "available_externally"
        return True
    name = _text(args[0])
    if name and number in _ATTRIBUTE:
        return _add_attribute(symbol, name, _text(args[1]) if len(args) > 1 else None)
    if not name or number not in _METADATA or name in _STRUCTURED_KINDS:
        return False
    attachments = symbols.program.attachments
    if all(kind != name for kind, _ in attachments.attached.get(symbol.value, [])):
        operands: list[Metadata | None] = [
            attachments.string(_text(arg)) if arg.op == op.String else attachments.constant(arg)
            for arg in args[1:]
        ]
        attachments.attach(symbol.value, name, attachments.node(operands))
    return True


def _add_attribute(symbol: Symbol, name: str, value: str | None) -> bool:
    """One that is not known to be LLVM's own becomes a string, as it does in llvm-spirv."""
    present = [known for known, _ in symbol.attributes]
    attribute: Attribute = (name, value or "")
    word = _EFFECTS.get(name, name)
    is_own = word in ATTRIBUTE_CODES and word not in _NOT_OF_FUNCTIONS
    if value is None and is_own and isinstance(symbol, Routine):
        if any(rival in present for rival in _CONFLICTS.get(word, ())):
            return False
        if word == "optnone" and "noinline" not in present:
            symbol.attributes.append(("noinline", None))
        if word == "readnone" and ("readonly", None) in symbol.attributes:
            symbol.attributes.remove(("readonly", None))
        attribute = (word, None)
    if attribute[0] not in present:
        symbol.attributes.append(attribute)
    return True
