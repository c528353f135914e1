"""Integer narrowing: a global id that a kernel works out has 32 bits, like the target's.

No range shows that `get_group_id(0) * get_local_size(0) + get_local_id(0)` is so small.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration
from spirula.ir.builder import Builder
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.ir.values import Inst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_GROUP_START: Final = -1
# An operation on two quantities of one dimension, the lesser first, and the quantity that it gives.
_RESULTS: Final = {
    (op.IMul, BuiltIn.WorkgroupSize, BuiltIn.WorkgroupId): _GROUP_START,
    (op.IMul, BuiltIn.NumWorkgroups, BuiltIn.WorkgroupSize): BuiltIn.GlobalSize,
    (op.IAdd, _GROUP_START, BuiltIn.LocalInvocationId): BuiltIn.GlobalInvocationId,
}


def narrow_global_ids(module: Module) -> None:
    build = Builder(module)
    quantities: dict[Inst, tuple[int, int]] = {}
    u64 = module.types.u64
    for function in module.functions:
        for block in function.blocks:
            found: list[Inst] = []
            for inst in block.body:
                if inst.type is u64 and _computes_quantity(inst, quantities):
                    found.append(inst)
            if found:
                _narrow(build, block, set(found))


def _narrow(build: Builder, block: Block, found: set[Inst]) -> None:
    build.out = []
    for inst in block.body:
        if inst in found:
            build.replacing(inst)
            words = [build.resize(arg, build.types.u32) for arg in inst.args]
            inst.become(op.UConvert, [build.binary(inst.op, words[0], words[1])])
        build.out.append(inst)
    block.body = build.out


def _computes_quantity(inst: Inst, quantities: dict[Inst, tuple[int, int]]) -> bool:
    """Adds to `quantities`, which has the builtin, and the dimension, that each value is."""
    args = inst.args
    if inst.op == op.CompositeExtract and args[0].op == op.Load:
        built_in = args[0].args[0].decoration(Decoration.BuiltIn)
        if built_in is not None:
            quantities[inst] = (built_in.literals[0], inst.literals[0])
    elif len(args) == 2 and args[0] in quantities and args[1] in quantities:
        first, second = sorted([quantities[arg] for arg in args])
        result = _RESULTS.get((inst.op, first[0], second[0]))
        if result is not None and first[1] == second[1]:
            quantities[inst] = (result, first[1])
            return True
    return False
