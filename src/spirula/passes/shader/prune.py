"""Keep only the functions that entry points reach, without their debug instructions."""

from __future__ import annotations

from spirula.analysis.spec_values import is_specializable
from spirula.grammar import op
from spirula.ir.builder import Builder
from spirula.ir.constants import is_constant
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, unpack_string

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def prune(module: Module) -> None:
    """Also turns copies into loads and stores, so that later passes meet only those."""
    if not module.entry_points:
        message = "the module has no entry point"
        raise module.source.unsupported(0, message, "link it with a shader that calls it")
    # False while a function is on the path of calls being walked, and True after.
    is_finished: dict[Function, bool] = {}
    for entry in module.entry_points:
        if entry.function in is_finished:
            continue
        is_finished[entry.function] = False
        path = [(entry.function, _clean(module, entry.function))]
        while path:
            function, calls = path[-1]
            if not calls:
                is_finished[function] = True
                path.pop()
                continue
            call = calls.pop()
            callee = call.args[0]
            if not isinstance(callee, Function):
                raise module.invalid(call, "the callee is not a function")
            if callee not in is_finished:
                is_finished[callee] = False
                path.append((callee, _clean(module, callee)))
            elif not is_finished[callee]:
                raise module.unsupported(call, "WGSL has no recursion", "use a loop")
    module.functions = [function for function in module.functions if function in is_finished]
    module.globals = [each for each in module.globals if _is_data(each)]


def _is_data(inst: Inst) -> bool:
    return inst.op == op.Variable or is_constant(inst) or is_specializable(inst)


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
            builder.store(inst.args[0], builder.load(inst.args[1]))
        elif inst.op != op.Nop and not (inst.op == op.ExtInst and _drops_debug(module, inst)):
            builder.out.append(inst)
    block.body = builder.out


def _drops_debug(module: Module, inst: Inst) -> bool:
    """Whether an extended instruction has no effect on the results."""
    name = unpack_string(inst.args[0].literals)
    if name == "NonSemantic.DebugPrintf":
        module.warn(inst, "debugPrintfEXT is dropped", "write the values to a storage buffer")
    return name.startswith("NonSemantic.") or name in ("DebugInfo", "OpenCL.DebugInfo.100")
