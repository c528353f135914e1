"""Warn of the guarantees about rounding and memory that a shader asks for and WGSL cannot give."""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar.enums import Decoration, MemorySemantics
from spirula.ir.atomic import is_atomic_operation
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst
from spirula.passes.editing import innermost, quoted_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ORDERING: Final = (
    MemorySemantics.Acquire
    | MemorySemantics.Release
    | MemorySemantics.AcquireRelease
    | MemorySemantics.SequentiallyConsistent
)
_VISIBLE_AT_ONCE: Final = (Decoration.Coherent, Decoration.Volatile)
_EXCHANGE: Final = "pass data between workgroups in atomics alone, or in separate dispatches"
_ROUNDING: Final = {
    Decoration.NoContraction: (
        "WGSL has no 'precise' (NoContraction): operations may be fused or reordered",
        "allow for results that differ in rounding",
    ),
    Decoration.FPRoundingMode: (
        "WGSL has no rounding modes (FPRoundingMode): the device chooses",
        "allow for results that differ in rounding",
    ),
}
_RELAXED: Final = ("WGSL's atomics are relaxed: they do not order other accesses", _EXCHANGE)


def warn_of_lost_guarantees(module: Module, usage: Usage) -> None:
    """Once for each variable, and once for each kind of instruction."""
    for variable in module.globals:
        if variable in usage.written and _is_coherent(variable):
            message = f"WGSL has no coherent or volatile memory, such as {quoted_name(variable)}"
            module.warn(variable, message, _EXCHANGE)
    first: dict[tuple[str, str], Inst] = {}
    for function in module.functions:
        for block in function.blocks:
            for inst in block.body:
                if inst.decorations is not None:
                    for decoration in inst.decorations:
                        if decoration.kind in _ROUNDING:
                            first.setdefault(_ROUNDING[decoration.kind], inst)
                if is_atomic_operation(inst.op) and _orders_memory(inst):
                    first.setdefault(_RELAXED, inst)
    for (message, help), inst in first.items():
        module.warn(inst, message, help)


def _is_coherent(variable: Inst) -> bool:
    members = innermost(variable.type.element).member_decorations
    return any(
        decoration.kind in _VISIBLE_AT_ONCE
        for decorations in [variable.decorations, *members.values()]
        for decoration in decorations or []
    )


def _orders_memory(atomic: Inst) -> bool:
    semantics = known_bits(atomic.args[2])
    return semantics is None or semantics & _ORDERING != 0
