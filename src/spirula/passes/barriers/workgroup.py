"""Barriers, variables and built-in inputs for code that a pass adds to an entry point.

A kernel's pointers are untyped until it has become a shader, and its ids are `size_t`.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, LinkageType, MemorySemantics, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.form import STAGE_PARAMETERS
from spirula.ir.module import Function, Module, set_linkage
from spirula.ir.printer import enumerant_name
from spirula.ir.values import Annotation, Inst, Type, decoration_value, is_variable
from spirula.passes.common.editing import add_parameter, chain, new_variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

LOCAL_FENCE: Final = MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory
FULL_FENCE: Final = LOCAL_FENCE | MemorySemantics.CrossWorkgroupMemory


def barrier(build: Builder, waiting: int, scope: int, semantics: int) -> Inst:
    args = [build.u32(waiting), build.u32(scope), build.u32(semantics)]
    return build.emit(op.ControlBarrier, build.types.void, args)


def variable_for(module: Module, space: int, type: Type, name: str, origin: Inst) -> Inst:
    """It joins the globals, unless it is a function's."""
    variable = new_variable(module, space, type, name, origin)
    if module.is_kernel:
        variable.become(op.UntypedVariableKHR, [module.types.operand(type)], (space,))
        variable.type = module.types.untyped_pointer(space)
    if space != StorageClass.Function:
        module.globals.append(variable)
    return variable


def held_type(variable: Inst) -> Type:
    return variable.type.element if variable.op == op.Variable else variable.args[0].type


def read(build: Builder, variable: Inst) -> Inst:
    return build.emit(op.Load, held_type(variable), [variable])


def word_at(build: Builder, array: Inst, index: Inst) -> Inst:
    u32 = build.types.u32
    if array.op == op.Variable:
        return chain(build, array, [index], u32)
    args = [build.types.operand(u32), array, index]
    return build.emit(op.UntypedInBoundsPtrAccessChainKHR, array.type, args)


def load_input(build: Builder, entry: Function, builtin: int, lanes: int) -> Inst:
    """As unsigned words."""
    module, types = build.module, build.types
    words = types.vector(types.u32, lanes) if lanes > 1 else types.u32
    for variable in module.globals:
        if is_variable(variable) and _is_builtin(variable.decorations, builtin):
            return build.resize(read(build, variable), words)
    variable = variable_for(module, StorageClass.Input, words, "local_index", entry)
    variable.decorate(Decoration.BuiltIn, (builtin,))
    if builtin != BuiltIn.LocalInvocationIndex or module.is_kernel:
        variable.name = "__spirv_BuiltIn" + enumerant_name("BuiltIn", builtin)
    if module.is_kernel:
        variable.args = [types.operand(types.shaped_like(words, types.size_t))]
        variable.decorate(Decoration.Constant)
        set_linkage(variable, LinkageType.Import)
    return build.resize(read(build, variable), words)


def local_index(build: Builder, entry: Function) -> Inst:
    """Once inputs are parameters, the entry function gains one if need be."""
    wanted = BuiltIn.LocalInvocationIndex
    if not build.module.form & STAGE_PARAMETERS:
        return load_input(build, entry, wanted, 1)
    for parameter in entry.parameters:
        if _is_builtin(parameter.decorations, wanted):
            return parameter
        for member, decorations in parameter.type.member_decorations.items():
            if _is_builtin(decorations, wanted):
                return build.extract(parameter, member)
    parameter = add_parameter(build.module, entry, build.types.u32, "local_index")
    parameter.decorate(Decoration.BuiltIn, (wanted,))
    return parameter


def _is_builtin(decorations: list[Annotation] | None, builtin: int) -> bool:
    return decoration_value(decorations, Decoration.BuiltIn) == builtin
