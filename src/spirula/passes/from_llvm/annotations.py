"""The text of `llvm.*.annotation` calls, in which SYCL writes hints as `{KEY:VALUES}{KEY}`."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.addresses import origin
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# A key is one of these, or the number of a decoration.
_FPGA_KEYS: Final = (
    "bank_bits", "bankwidth", "cache-size", "force_pow2_depth", "max_replicates", "memory", "merge",
    "numbanks", "params", "private_copies", "pump", "register", "simple_dual_port",
)  # fmt: skip
_REGISTER: Final = "__builtin_intel_fpga_reg"


def annotation_entries(pointer: Inst) -> list[list[str]]:
    """Each entry of the string at `pointer`, as its key and its values."""
    string = origin(pointer)
    if string.op != op.UntypedVariableKHR or len(string.args) < 2:
        return []
    data = bytes([(known_bits(byte) or 0) & 0xFF for byte in string.args[1].args])
    text = data.translate(None, b'{" \0').decode("ascii", "replace")
    return [entry.replace(":", ",").split(",") for entry in text.split("}")]


def is_number(word: str) -> bool:
    return word.isdigit() and len(word) < 9


def warn_of_fpga_hints(module: Module, call: Inst, pointer: Inst) -> None:
    for words in annotation_entries(pointer):
        name = words[0]
        if is_number(name):
            from spirula.ir.printer import enumerant_name

            name = enumerant_name("Decoration", int(name))
            is_for_fpgas = name.endswith("ALTERA")
        else:  # A bare word, such as "memory", is an annotation of the user's own.
            is_for_fpgas = name in _FPGA_KEYS if len(words) > 1 else name == _REGISTER
        if is_for_fpgas:
            module.warn_once(call, f"the FPGA hint {name} is dropped")
