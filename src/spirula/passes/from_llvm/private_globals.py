"""Globals in LLVM's address space 0, such as switch tables, which SPIR-V has only inside functions.

Such a global moves to constant or global memory, along with the pointers derived from it. That
fails if one of them is mixed with other private pointers, or stands in an initializer. A constant
then becomes a variable of each function that uses it, or of its callers if it may outlive the call.
"""

from __future__ import annotations

from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module, addressed_functions, linkage
from spirula.ir.values import Inst, Type
from spirula.passes.common.constant_expressions import compute_constant, computed_constants
from spirula.passes.common.editing import add_parameter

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
                    if variable.decoration(Decoration.VectorComputeVariableINTEL):
                        mixed.setdefault(variable, inst)
                    needs_global.add(variable)
                elif not _takes_any_space(inst, position):
                    mixed.setdefault(variable, inst)
    held = {holder: _addresses_in(holder) for holder in module.globals if len(holder.args) > 1}
    for holder, addresses in held.items():
        for part in addresses:
            if holder not in origin or holder.decoration(Decoration.Constant) is None:
                message = f"'{holder.name}' holds the address of '{part.name}', a private global"
                raise module.unsupported(holder, message, _WAY_OUT)
            mixed.setdefault(part, holder)
            mixed.setdefault(holder, holder)
    for pointer, variable in origin.items():
        if variable not in mixed:
            is_constant = variable.decoration(Decoration.Constant) and variable not in needs_global
            space = StorageClass.UniformConstant if is_constant else StorageClass.CrossWorkgroup
            if variable.decoration(Decoration.VectorComputeVariableINTEL):
                space = StorageClass.Private  # It is a register, of which each thread has its own.
            pointer.type = module.types.get(pointer.type.op, pointer.type.members, (space,))
            if pointer is variable:
                variable.literals = (space,)
    if mixed:
        for variable, user in mixed.items():
            if variable.decoration(Decoration.Constant) is None or len(variable.args) < 2:
                raise _passed_on(module, variable, user)
        module.globals = [inst for inst in module.globals if inst not in mixed]
        _leave_to_callers(module, mixed)
        computed = computed_constants(module)
        for function in module.functions:
            _copy_into(module, function, held, mixed, computed)


def _addresses_in(holder: Inst) -> list[Inst]:
    """The private globals that an initializer names."""
    found: list[Inst] = []
    pending = holder.args[1:]
    seen = set(pending)
    while pending:
        part = pending.pop()
        if part.op != op.UntypedVariableKHR:
            fresh = [arg for arg in dict.fromkeys(part.args) if arg not in seen]
            seen.update(fresh)
            pending += fresh
        elif part.type.space == StorageClass.Function:
            found.append(part)
    return found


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


def _used_in(function: Function, mixed: dict[Inst, Inst]) -> list[Inst]:
    used = [arg for inst in function.instructions() for arg in inst.args if arg in mixed]
    return list(dict.fromkeys(used))


def _replace(instructions: list[Inst], replacements: dict[Inst, Inst]) -> None:
    for inst in instructions:
        inst.args = [replacements.get(arg, arg) for arg in inst.args]


def _leave_to_callers(module: Module, mixed: dict[Inst, Inst]) -> None:
    """A function that may hand back such an address takes the variable as a parameter."""
    kernels = {entry.function for entry in module.entry_points}
    handing = [f for f in module.functions if f not in kernels and _may_hand_back_address(f)]
    parameters: dict[Inst, dict[Inst, Inst]] = {function: {} for function in handing}
    calls: dict[Inst, list[tuple[Function, Inst]]] = {}
    for caller in module.functions:
        for inst in caller.instructions():
            if inst.op == op.FunctionCall:
                calls.setdefault(inst.args[0], []).append((caller, inst))
    addressed = addressed_functions(module)
    pending = [(function, used) for function in handing for used in _used_in(function, mixed)]
    while pending:
        function, variable = pending.pop()
        if function in parameters and variable not in parameters[function]:
            if function in addressed or linkage(function) is not None:
                raise _passed_on(module, variable, mixed[variable])
            parameter = add_parameter(module, function, variable.type, variable.name)
            parameters[function][variable] = parameter
            for caller, call in calls.get(function, []):
                call.args.append(variable)
                pending.append((caller, variable))
    for function in handing:
        _replace(function.instructions(), parameters[function])


def _copy_into(
    module: Module,
    function: Function,
    held: dict[Inst, list[Inst]],
    mixed: dict[Inst, Inst],
    computed: set[Inst],
) -> None:
    copies: dict[Inst, Inst] = {}
    pending = _used_in(function, mixed)[::-1]
    while pending:
        variable = pending.pop()
        if variable not in copies:
            copies[variable] = _local_copy(variable)
            pending += held[variable]
    if not copies:
        return
    # An initializer cannot name a local variable, so one that has addresses is stored.
    build = Builder(module)
    made: dict[Inst, Inst] = {}
    for copy in copies.values():
        value = copy.args[1]
        if value in computed or value in copies:
            build.replacing(copy)
            del copy.args[1]
            is_computed = value in computed
            build.store(
                copy, compute_constant(build, value, computed, made) if is_computed else value
            )
    function.blocks[0].body[:0] = build.out
    _replace(function.instructions(), copies)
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
