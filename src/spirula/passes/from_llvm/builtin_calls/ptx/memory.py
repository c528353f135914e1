"""PTX's loads, stores, atomics and fences."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import MemoryAccess, MemorySemantics, Scope
from spirula.ir.addresses import add_bytes
from spirula.ir.values import Inst
from spirula.passes.from_llvm.builtin_calls.atomic_updates import atomic_update
from spirula.passes.from_llvm.builtin_calls.ptx.conversions import extended
from spirula.passes.from_llvm.builtin_calls.ptx.statements import (
    Statement,
    is_float,
    lanes_of,
    reinterpret,
    width_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

ALL_MEMORY: Final = MemorySemantics.WorkgroupMemory | MemorySemantics.CrossWorkgroupMemory
_SCOPES: Final = {
    "cta": Scope.Workgroup, "gpu": Scope.Device, "gl": Scope.Device, "sys": Scope.CrossDevice,
}  # fmt: skip
_ORDERS: Final = {
    "relaxed": MemorySemantics.Relaxed,
    "acquire": MemorySemantics.Acquire | ALL_MEMORY,
    "release": MemorySemantics.Release | ALL_MEMORY,
    "acq_rel": MemorySemantics.AcquireRelease | ALL_MEMORY,
    "sc": MemorySemantics.SequentiallyConsistent | ALL_MEMORY,
}
# The accesses that pass by the first cache are how blocks see each other's stores.
_UNCACHED: Final = ("volatile", "cg", "cv", "wt")
_HINTS: Final = ("global", "const", "weak", "nc", "ca", "cs", "lu", "wb", "v2", "v4")
# Signed, and unsigned.
_ATOMICS: Final[dict[str, tuple[int, int]]] = {
    "add": (op.AtomicIAdd, op.AtomicIAdd), "and": (op.AtomicAnd, op.AtomicAnd),
    "or": (op.AtomicOr, op.AtomicOr), "xor": (op.AtomicXor, op.AtomicXor),
    "min": (op.AtomicSMin, op.AtomicUMin), "max": (op.AtomicSMax, op.AtomicUMax),
    "exch": (op.AtomicExchange, op.AtomicExchange),
}  # fmt: skip


def _ordering(s: Statement, default: str) -> list[Inst]:
    """The scope and the semantics."""
    scope, order = _SCOPES[s.take(*_SCOPES) or "gpu"], _ORDERS[s.take(*_ORDERS) or default]
    return [s.b.u32(scope), s.b.u32(order)]


def _access(s: Statement) -> None:
    b, is_load, size = s.b, s.opcode != "st", width_of(s.type) // 8
    if not size:
        raise s.unsupported()
    s.modifiers = [
        each for each in s.modifiers if each not in _HINTS and each[:2] not in ("l1", "l2")
    ]
    ordering = _ordering(s, "") if any(each in _ORDERS for each in s.modifiers) else []
    access = (MemoryAccess.Aligned | (MemoryAccess.Volatile if s.take(*_UNCACHED) else 0), size)
    start, type = s.address(1 if is_load else 0), s.held(s.type)
    for at, name in enumerate(lanes_of(s.operand(0 if is_load else 1))):
        operands = [add_bytes(b, start, b.u32(at * size)), *ordering]
        literals = () if ordering else access
        if is_load:
            value = b.emit(op.AtomicLoad if ordering else op.Load, type, operands, literals)
            s.write(extended(b, value, s.type), name)
        else:
            operands.append(s.value(name, s.type))
            b.perform(op.AtomicStore if ordering else op.Store, operands, literals)


def _atomic(s: Statement) -> None:
    """`atom`, and `red`, which has no result."""
    b, first = s.b, 1 if s.opcode == "atom" else 0
    s.take("global")
    s.take("noftz")
    name = s.need(*_ATOMICS, "inc", "dec", "cas")
    operands, value = [s.address(first), *_ordering(s, "relaxed")], s.read(first + 1)
    if is_float(s.type):
        if name != "add" or s.type[0] == "b":
            raise s.unsupported()
        if s.type == "f16x2":
            value = reinterpret(b, value, b.types.vector(b.types.floating(16), 2))
        old = atomic_update(b, "fadd", [*operands, value])
    elif name == "cas":
        operands += [b.u32(MemorySemantics.Relaxed), s.read(first + 2), value]
        old = b.emit(op.AtomicCompareExchange, value.type, operands)
    elif name in _ATOMICS:
        old = b.emit(_ATOMICS[name][s.type[0] != "s"], value.type, [*operands, value])
    else:
        old = atomic_update(b, f"u{name}_wrap", [*operands, value])
    if first:
        s.write(old)


def _fence(s: Statement) -> None:
    s.b.perform(op.MemoryBarrier, _ordering(s, "sc" if s.opcode == "membar" else "acq_rel"))


def _hint(s: Statement) -> None:
    """A prefetch, or a sleep, which may be of no length."""
    s.modifiers = []


MEMORY: Final[dict[str, Callable[[Statement], None]]] = {
    "ld": _access, "ldu": _access, "st": _access, "atom": _atomic, "red": _atomic,
    "membar": _fence, "fence": _fence, "prefetch": _hint, "prefetchu": _hint, "nanosleep": _hint,
}  # fmt: skip
