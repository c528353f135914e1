"""LLVM's intrinsics: finding the name of each, and through that its fate."""

from __future__ import annotations

from spirula.builtins.intrinsic_fates import DROPPED, LOWERED, REFUSED
from spirula.builtins.intrinsics import INTRINSICS
from spirula.builtins.rows import FLOAT, by_name
from spirula.grammar import op
from spirula.ir.module import Function
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.arithmetic import has_overload
from spirula.passes.from_llvm.builtin_calls.integer_intrinsics import classify_bool
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering, load, nothing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_INSTRUCTIONS: Final = by_name(INTRINSICS)
_CLASSIFIERS: Final = {name: key for key, names in LOWERED.items() for name in names.split()}
_DROPPED: Final = frozenset(" ".join(DROPPED.values()).split())
_REFUSALS: Final = {name: key for key, names in REFUSED.items() for name in names.split()}
_MAX_NAME_PARTS: Final = 6


def row_of(symbol: str) -> str:
    """The row that an intrinsic falls under, if any.

    Type suffixes look like any other part of a name, so that is the longest one that matches.
    """
    parts = symbol.split(".")[1 : 1 + _MAX_NAME_PARTS]
    for count in range(len(parts), 0, -1):
        name = ".".join(parts[:count])
        for row in (name, name + "."):
            if row in _INSTRUCTIONS or row in _CLASSIFIERS or row in _DROPPED or row in _REFUSALS:
                return row
    return ""


def classify_intrinsic(b: Lowering, function: Function) -> Callee:
    """Every intrinsic is accepted, if only to be refused where it is called."""
    row = row_of(function.name)
    callee = Callee(function, row, [])
    if (
        _classify_optional(b, callee)
        or classify_bool(callee)
        or (callee.accept_row(_INSTRUCTIONS.get(row), None) and has_overload(callee))
        or (row in _DROPPED and callee.accept(".:+", nothing))
    ):
        return callee
    if row in _CLASSIFIERS:
        # A family that has one row finds the end of the name by itself.
        parts = function.name.split(".")[1 : 1 + _MAX_NAME_PARTS]
        longest = len(parts) if row.endswith(".") else row.count(".") + 1
        for count in range(longest, row.count("."), -1):
            callee.name = ".".join(parts[:count])
            if load(_CLASSIFIERS[row])(callee):
                return callee
    callee.accept(".:+", _refuse)
    return callee


def call_intrinsic(b: Lowering, name: str, result: Type, args: list[Inst]) -> Inst:
    """The lowering of another intrinsic, as a step of the call in hand."""
    signature = b.types.function(result, [value.type for value in args])
    callee = classify_intrinsic(b, Function(signature, f"llvm.{name}"))
    if callee.lower is None:
        return b.emit(callee.opcode, result, args[: callee.operand_count])
    return callee.lower(b, callee, args) or b.call


def _classify_optional(b: Lowering, callee: Callee) -> bool:
    """The intrinsics that an option gives another meaning."""
    name = callee.name
    if name == "fmuladd" and not b.options.replace_fmuladd_with_mad:
        return callee.accept("T:TTT", _multiply_and_add, FLOAT)
    if name in ("stacksave", "stackrestore") and b.kernel_allows("SPV_INTEL_variable_length_array"):
        if name == "stacksave":
            return callee.accept("*:", None, opcode=op.SaveMemoryINTEL)
        return callee.accept("v:*", None, opcode=op.RestoreMemoryINTEL)
    return False


def _multiply_and_add(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    product = b.emit(op.FMul, callee.result, args[:2])
    return b.emit(op.FAdd, callee.result, [product, args[2]])


def _refuse(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    function = b.call.args[0]
    is_allowed = function.name.startswith(tuple(b.options.allow_unknown_intrinsics))
    # Metadata and tokens are no values in SPIR-V.
    has_values = not any(type.op == op.TypeOpaque for type in callee.types)
    if is_allowed and has_values and function is callee.function:
        callee.is_still_called = True
        return b.emit(op.FunctionCall, callee.result, [function, *args])
    message = f"the intrinsic '{function.name}' is not supported"
    row = row_of(function.name)
    if row in _REFUSALS:
        subject, help = _REFUSALS[row]
        raise b.refuse(f"{message}: it belongs to {subject}", help)
    if row and not row.endswith("."):
        message += " with these types"
    raise b.refuse(message, "compute it with ordinary instructions or an OpenCL builtin")
