"""Dead function elimination: keep what entry points reach, without debug instructions."""

from __future__ import annotations

from spirula.analysis.calls import reach_functions
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, MemoryAccess
from spirula.ir.builder import Builder
from spirula.ir.constants import is_constant
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, decoration_value, is_non_semantic, unpack_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# An access that other invocations are to see, or that is to see theirs.
_SHARED_ACCESS: Final = (
    MemoryAccess.Volatile | MemoryAccess.MakePointerAvailable | MemoryAccess.MakePointerVisible
)


def prune(module: Module) -> None:
    """Also turns copies into loads and stores, so that later passes meet only those."""
    if not module.entry_points:
        message = "the module has no entry point"
        raise module.source.unsupported(0, message, "link it with a shader that calls it")
    reached, recursive = reach_functions(module, _clean, _callee)
    if recursive is not None:
        raise module.unsupported(recursive, "WGSL has no recursion", "use a loop")
    kept = set(reached)
    module.functions = [function for function in module.functions if function in kept]
    _refuse_untyped_variables(module)
    module.globals = [
        each for each in module.globals if each.op == op.Variable or is_constant(each)
    ]


def _refuse_untyped_variables(module: Module) -> None:
    """Later passes take each pointer to lead back to a variable that has a type and a binding."""
    suspects = {
        each for each in module.globals if each.op == op.UntypedVariableKHR or _is_heap(each)
    }
    if not suspects:
        return
    used = [
        arg
        for function in module.functions
        for inst in function.instructions()
        for arg in inst.args
        if arg in suspects
    ]
    for variable in used:
        if _is_heap(variable):
            message = "WebGPU has no descriptor heaps (SPV_EXT_descriptor_heap)"
            raise module.unsupported(variable, message, "give each resource a set and a binding")
    if used:
        message = "WGSL has no untyped pointers (OpUntypedVariableKHR)"
        raise module.unsupported(used[0], message, "compile without SPV_KHR_untyped_pointers")


def _is_heap(variable: Inst) -> bool:
    builtin = decoration_value(variable.decorations, Decoration.BuiltIn)
    return builtin == BuiltIn.ResourceHeapEXT or builtin == BuiltIn.SamplerHeapEXT


def _callee(module: Module, call: Inst) -> Function:
    callee = call.args[0]
    if not isinstance(callee, Function):
        raise module.invalid(call, "the callee is not a function")
    return callee


def _clean(module: Module, function: Function) -> list[Inst]:
    """Tidy a function's blocks, and return its calls."""
    if function.is_declaration:
        message = f"the function '{function.name}' is declared but not defined"
        raise module.unsupported(function, message, "link the module first, with spirv-link")
    calls: list[Inst] = []
    for block in function.blocks:
        is_clean = True
        for inst in block.body:
            opcode: i64 = inst.op
            if opcode == op.FunctionCall:
                calls.append(inst)
            elif opcode == op.ExtInst or opcode == op.CopyMemory or opcode == op.Nop:
                is_clean = False
        if not is_clean:
            _clean_block(module, block)
    return calls


def _clean_block(module: Module, block: Block) -> None:
    builder = Builder(module)
    for inst in block.body:
        if inst.op == op.CopyMemory and inst.args[1].type.op == op.TypePointer:
            builder.replacing(inst)
            is_shared = any(mask & _SHARED_ACCESS for mask in inst.literals[:1])
            access = (MemoryAccess.Volatile,) if is_shared else ()
            source = inst.args[1]
            value = builder.emit(op.Load, source.type.element, [source], access)
            builder.emit(op.Store, module.types.void, [inst.args[0], value], access)
        elif inst.op == op.ExtInst and is_non_semantic(inst):
            if unpack_string(inst.args[0].literals) == "NonSemantic.DebugPrintf":
                help = "write the values to a storage buffer"
                module.warn(inst, "debugPrintfEXT is dropped", help)
        elif inst.op != op.Nop:
            builder.out.append(inst)
    block.body = builder.out
