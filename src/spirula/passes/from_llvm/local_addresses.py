"""clang copies `Span s{shared}` from a constant, but each work-group has its own such address."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, MemoryAccess, StorageClass
from spirula.ir.addresses import origin
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Inst


def local_address_holders(module: Module) -> set[Inst]:
    """The constant globals whose initializers name a variable in local memory."""
    holding = {inst for inst in module.globals if inst.type.space == StorageClass.Workgroup}
    if not holding:
        return holding
    for constant in module.constants.all_interned():
        if not holding.isdisjoint(constant.args):
            holding.add(constant)
    return {
        variable
        for variable in module.globals
        if variable.decoration(Decoration.Constant) and variable.args[-1] in holding
    }


def store_local_addresses(module: Module, holders: set[Inst]) -> None:
    """A copy of a whole holder becomes a store of its value, which the function then computes."""
    for function in module.functions:
        for inst in function.instructions():
            if inst.op == op.FunctionCall and inst.args[0].name.startswith("llvm.memcpy.p"):
                source = origin(inst.args[2]) if len(inst.args) == 5 else inst
                if source in holders and _is_plain_copy(module, inst, source.args[-1]):
                    access = (MemoryAccess.Aligned, inst.literals[0] if inst.literals else 1)
                    inst.become(op.Store, [inst.args[1], source.args[-1]], access)


def _is_plain_copy(module: Module, call: Inst, value: Inst) -> bool:
    is_whole = known_bits(call.args[3]) == module.types.size(value.type)
    return is_whole and known_bits(call.args[4]) == 0 and call.args[1].type.is_pointer
