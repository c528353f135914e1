"""Constant addresses that count in bytes, from a base that was not cast to bytes.

For `int *p = table + 2`, llvm-spirv 19 writes an access chain from `table` with the index 8, and
clang 22 one with 0 and 8. Only its type, a pointer to a byte, tells. spirv-val lets that pass.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.addresses import operation
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst, Type


def cast_byte_addresses(module: Module) -> None:
    ordered: list[Inst] = []
    for value in module.globals:
        is_chain = operation(value) in (op.PtrAccessChain, op.InBoundsPtrAccessChain)
        if is_chain and _counts_bytes(value, module.types.u8):
            cast = Inst(op.SpecConstantOp, value.type, value.args[:1], (op.Bitcast,))
            cast.source_pos = value.source_pos
            ordered.append(cast)
            value.args = [cast, value.args[-1]]
        ordered.append(value)
    module.globals = ordered


def _counts_bytes(chain: Inst, byte: Type) -> bool:
    base, indices = chain.args[0].type, chain.args[1:]
    if chain.type.members != [byte] or base.op != op.TypePointer:
        return False
    whole = base.element
    if len(indices) != 2 or known_bits(indices[0]) != 0:
        return len(indices) == 1 and whole is not byte
    at = (known_bits(indices[1]) or 0) if whole.op == op.TypeStruct else 0
    return whole.members[at : at + 1] != [byte]
