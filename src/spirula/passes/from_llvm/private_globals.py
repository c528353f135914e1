"""Globals in LLVM's address space 0, such as switch tables, which SPIR-V has only inside functions.

Such a global moves to constant or global memory, along with the pointers derived from it. That
fails if one of them is mixed with other private pointers; a constant then becomes a variable of
each function that uses it.
"""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir import opcodes
from spirula.ir.module import Function, Module, initializer_parts
from spirula.ir.values import Inst, Type
from spirula.passes.common.constant_expressions import computed_constants

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_DERIVING: Final = (op.UntypedPtrAccessChainKHR, op.UntypedInBoundsPtrAccessChainKHR, op.Bitcast)
_WAY_OUT: Final = "declare it in address space 1 (global) or 2 (constant)"


def move_private_globals(module: Module, variables: list[Inst]) -> None:
    origin = {variable: variable for variable in variables}
    # By variable: the first use that needs its pointer to be private.
    mixed: dict[Inst, Inst] = {}
    # Those with a use that constant memory does not allow.
    needs_global: set[Inst] = set()
    # A generic address or an integer must not be made a private pointer again once it has moved.
    may_come_back = any(_makes_private_pointer(function) for function in module.functions)
    for function in module.functions:
        for inst in _phis_last(function):
            for position, arg in enumerate(inst.args):
                variable = origin.get(arg)
                if variable is None:
                    continue
                if inst.op in _DERIVING and inst.type.is_pointer:
                    origin[inst] = variable
                elif may_come_back and inst.op in (op.PtrCastToGeneric, op.ConvertPtrToU):
                    mixed.setdefault(variable, inst)
                elif inst.op == op.PtrCastToGeneric or opcodes.is_atomic(inst.op):
                    needs_global.add(variable)
                elif not _takes_any_space(inst, position):
                    mixed.setdefault(variable, inst)
    for part, holder in initializer_parts(module).items():
        if part in origin:
            message = f"'{holder.name}' holds the address of '{part.name}', a private global"
            raise module.unsupported(holder, message, _WAY_OUT)
    for pointer, variable in origin.items():
        if variable not in mixed:
            is_constant = variable.decoration(Decoration.Constant) and variable not in needs_global
            space = StorageClass.UniformConstant if is_constant else StorageClass.CrossWorkgroup
            pointer.type = module.types.get(pointer.type.op, pointer.type.members, (space,))
            if pointer is variable:
                variable.literals = (space,)
    if mixed:
        computed = computed_constants(module)
        for variable, user in mixed.items():
            is_constant = variable.decoration(Decoration.Constant) is not None
            if not is_constant or len(variable.args) < 2 or variable.args[1] in computed:
                raise _passed_on(module, variable, user)
        module.globals = [inst for inst in module.globals if inst not in mixed]
        kernels = {entry.function for entry in module.entry_points}
        for function in module.functions:
            _copy_into(module, function, mixed, function in kernels)


def _phis_last(function: Function) -> list[Inst]:
    instructions = function.instructions()
    others = [inst for inst in instructions if inst.op != op.Phi]
    return others + [inst for inst in instructions if inst.op == op.Phi]


def _makes_private_pointer(function: Function) -> bool:
    casts = (op.GenericCastToPtr, op.GenericCastToPtrExplicit, op.ConvertUToPtr)
    return any(
        inst.op in casts and inst.type.space == StorageClass.Function
        for inst in function.instructions()
    )


def _takes_any_space(user: Inst, position: int) -> bool:
    if user.op in (op.Load, op.CopyMemorySized, op.ConvertPtrToU):
        return True
    # Extended instructions, such as printf and vload, take pointers into any memory.
    return (position == 0 and user.op == op.Store) or opcodes.is_extended(user.op)


def _copy_into(
    module: Module, function: Function, mixed: dict[Inst, Inst], is_kernel: bool
) -> None:
    copies: dict[Inst, Inst] = {}
    for inst in function.instructions():
        for position, arg in enumerate(inst.args):
            if arg in mixed:
                if arg not in copies:
                    copies[arg] = _local_copy(arg)
                inst.args[position] = copies[arg]
    if copies:
        if not is_kernel and _may_hand_back_address(function):
            variable = next(iter(copies))
            raise _passed_on(module, variable, mixed[variable])
        function.blocks[0].body[:0] = copies.values()


def _passed_on(module: Module, variable: Inst, user: Inst) -> Unsupported:
    message = f"the address of '{variable.name}', a private global, is passed on"
    return module.unsupported(user, message, _WAY_OUT)


def _may_hand_back_address(function: Function) -> bool:
    """Whether it returns a private pointer, or stores one elsewhere than in its own variables."""
    for inst in function.instructions():
        if inst.op == op.Store and _holds_private_address(inst.args[1].type):
            target = inst.args[0]
            if target.op != op.UntypedVariableKHR or target.type.space != StorageClass.Function:
                return True
    return _holds_private_address(function.result_type)


def _holds_private_address(type: Type) -> bool:
    level = [type]
    while level:
        if any(part.space in (StorageClass.Function, StorageClass.Generic) for part in level):
            return True
        level = list(dict.fromkeys([member for part in level for member in part.members]))
    return False


def _local_copy(variable: Inst) -> Inst:
    copy = Inst(variable.op, variable.type, list(variable.args), variable.literals)
    copy.name = variable.name
    copy.source_pos = variable.source_pos
    alignment = variable.decoration(Decoration.Alignment)
    copy.decorations = None if alignment is None else [alignment]
    return copy
