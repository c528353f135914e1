"""A CUDA file is a whole program, so what its chosen kernels cannot reach is of no account."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.module import Module, is_imported
from spirula.ir.values import SET_BY_HOST, Inst
from spirula.passes.common.blocks import remove_unreachable
from spirula.passes.common.dead_code import remove_unused
from spirula.passes.from_llvm.unreached import drop_unreached


def keep_reachable(module: Module, entry: str | None) -> None:
    if not module.entry_points:
        help = "define a __global__ function, or name an instance of a template with --instance"
        raise module.source.unsupported(0, "the module has no kernel", help)
    if module.target.runs_shaders:
        # A kernel that is left out may write one too, so each gets a buffer that goes by its name.
        for variable in static_variables(module):
            variable.flags |= SET_BY_HOST
    for function in module.functions:
        if function.blocks:
            remove_unreachable(function)
            remove_unused(function, _reads_register)
    drop_unreached(module, entry)
    for function in module.functions:
        for inst in function.instructions():
            if inst.op == op.FunctionPointerCallINTEL:
                message = "this is a call through a function pointer, or of a virtual function"
                raise module.unsupported(inst, message, "switch between direct calls")
    for symbol in [*module.functions, *module.globals]:
        is_for_host = symbol.flags & SET_BY_HOST and symbol.type.space != StorageClass.Workgroup
        if not is_imported(symbol) and not is_for_host:
            symbol.undecorate(Decoration.LinkageAttributes)


def _reads_register(inst: Inst) -> bool:
    """Whether it is PTX with no input and no side effect. LLVM keeps such, as it is convergent."""
    is_ptx = inst.op == op.FunctionCall and inst.args[0].name == "llvm.spirula.ptx"
    return is_ptx and len(inst.args) == 3 and inst.type.op != op.TypeVoid


def static_variables(module: Module) -> list[Inst]:
    """Those in global memory that can be written, and that the host was not meant to see."""
    return [
        each
        for each in module.globals
        if each.op == op.UntypedVariableKHR
        and each.type.space == StorageClass.CrossWorkgroup
        and each.decoration(Decoration.Constant) is None
        and not (each.flags & SET_BY_HOST or is_imported(each))
    ]
