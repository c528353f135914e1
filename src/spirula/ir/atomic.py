"""WGSL's types for shared memory, which SPIR-V lacks, and the accesses that need them.

`atomic<T>` is an integer type with a third literal, and a vector's lanes are an array with one.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import MemoryAccess
from spirula.ir.types import Types
from spirula.ir.values import Inst, Type


def atomic_type(types: Types, signed: bool) -> Type:
    return types.get(op.TypeInt, [], (32, 1 if signed else 0, 1))


def is_atomic(type: Type) -> bool:
    return type.op == op.TypeInt and len(type.literals) == 3


def lanes_type(types: Types, scalar: Type, count: int) -> Type:
    """An array that stands in memory for a vector."""
    return types.get(op.TypeArray, [scalar], (1,), None, count)


def is_lanes(type: Type) -> bool:
    return type.op == op.TypeArray and len(type.literals) == 1


def is_volatile(access: Inst) -> bool:
    """Whether it is a load or a store that other invocations may race with."""
    if access.op != op.Load and access.op != op.Store:
        return False
    return len(access.literals) > 0 and access.literals[0] & MemoryAccess.Volatile != 0
