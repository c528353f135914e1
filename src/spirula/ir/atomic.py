"""WGSL's `atomic<T>`, which SPIR-V lacks: an integer type with a third literal."""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.types import Types
from spirula.ir.values import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def atomic_type(types: Types, signed: bool) -> Type:
    return types.get(op.TypeInt, [], (32, 1 if signed else 0, 1))


def is_atomic(type: Type) -> bool:
    return type.op == op.TypeInt and len(type.literals) == 3


def is_atomic_operation(opcode: i64) -> bool:
    return (
        op.AtomicLoad <= opcode <= op.AtomicXor
        or op.AtomicFMinEXT <= opcode <= op.AtomicFMaxEXT
        or opcode == op.AtomicFAddEXT
    )
