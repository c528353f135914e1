"""Hints about memory accesses go where their extensions want them.

The reader leaves them on the load, store or call as decorations. A cache control there has a third
literal, which is the position of its pointer among the arguments.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, MemoryAccess
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.module import Function, Module
from spirula.ir.values import Annotation, Inst, Type
from spirula.passes.from_llvm.annotations import annotation_entries, is_number
from spirula.passes.from_llvm.variables import blocks_that_may_repeat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_CACHE_CONTROLS: Final = (Decoration.CacheControlLoadINTEL, Decoration.CacheControlStoreINTEL)
# The largest value of each.
_LAST_CONTROLS: Final = {Decoration.CacheControlLoadINTEL: 4, Decoration.CacheControlStoreINTEL: 3}
# In the order of their bits.
_ALIASING: Final = {
    Decoration.AliasScopeINTEL: MemoryAccess.AliasScopeINTELMask,
    Decoration.NoAliasINTEL: MemoryAccess.NoAliasINTELMask,
}


def place_cache_controls(module: Module) -> None:
    """A control decorates a pointer, so each access that has one gets a pointer of its own."""
    build = Builder(module)
    for function in module.functions:
        accessed = _accessed_types(function)
        for block in function.blocks:
            build.out = []
            for inst in block.body:
                build.replacing(inst)
                if inst.decorations is not None:
                    _from_access(build, inst)
                if _calls(inst, "llvm.ptr.annotation"):
                    _from_annotation(build, inst, accessed.get(inst, module.types.u8))
                build.out.append(inst)
            block.body = build.out


def _calls(inst: Inst, prefix: str) -> bool:
    return inst.op == op.FunctionCall and inst.args[0].name.startswith(prefix)


def _accessed_type(inst: Inst) -> Type | None:
    if inst.op == op.Store:
        return inst.args[1].type
    return inst.type if inst.op == op.Load else None


def _accessed_types(function: Function) -> dict[Inst, Type]:
    """A pointer that has the type of its access needs no cast, which would hide its controls."""
    accessed: dict[Inst, Type] = {}
    for inst in function.instructions():
        type = _accessed_type(inst)
        if type is not None:
            accessed[inst.args[0]] = type
    return accessed


def _from_access(build: Builder, access: Inst) -> None:
    notes = access.decorations or []
    controls = [note for note in notes if note.kind in _CACHE_CONTROLS and len(note.literals) == 3]
    access.decorations = [note for note in notes if note not in controls] or None
    pointers: dict[int, Inst] = {}
    for control in controls:
        position = control.literals[2]
        if position not in pointers:
            old = access.args[position]
            operands = _same_address(build, old, _accessed_type(access) or build.types.u8)
            pointers[position] = build.emit(op.UntypedPtrAccessChainKHR, old.type, operands)
            access.args[position] = pointers[position]
        _control(build.module, pointers[position], Annotation(control.kind, control.literals[:2]))


def _from_annotation(build: Builder, call: Inst, type: Type) -> None:
    """SYCL writes a control as the text `{6442:"LEVEL,CONTROL"}`."""
    if len(call.args) < 3 or not call.type.is_pointer or call.args[1].type is not call.type:
        return
    pointer = call.args[1]
    for words in annotation_entries(call.args[2]):
        is_numbers = len(words) == 3 and all(is_number(word) for word in words)
        if is_numbers and int(words[0]) in _CACHE_CONTROLS:
            call.become(op.UntypedPtrAccessChainKHR, _same_address(build, pointer, type))
            _control(build.module, call, Annotation(int(words[0]), (int(words[1]), int(words[2]))))


def _same_address(build: Builder, pointer: Inst, type: Type) -> list[Inst]:
    element = type if type.scalar.width > 1 or type.is_pointer else build.types.u8
    return [build.types.operand(element), pointer, build.u32(0)]


def _control(module: Module, pointer: Inst, control: Annotation) -> None:
    level, value = control.literals
    earlier = pointer.decoration(control.kind)
    if value > _LAST_CONTROLS[control.kind]:
        raise module.invalid(pointer, f"{value} is not a cache control")
    if earlier is None:
        pointer.decorate(control.kind, control.literals)
    elif earlier.literals != control.literals:
        message = f"the cache control hint for level {level} is dropped"
        module.warn(pointer, message, "spirv-val allows one for loads and one for stores")


def drop_repeated_scopes(module: Module) -> None:
    """A scope that is declared in a loop lasts one iteration, which SPIR-V cannot say.

    Any function but a kernel that nothing calls may yet be inlined into a loop.
    """
    outermost: set[Inst] = {entry.function for entry in module.entry_points}
    for function in module.functions:
        for inst in function.instructions():
            if inst.op == op.FunctionCall:
                outermost.discard(inst.args[0])
    for function in module.functions:
        declaring = [
            index
            for index, block in enumerate(function.blocks)
            if any(_calls(i, "llvm.experimental.noalias.scope.decl") for i in block.body)
        ]
        may_repeat = blocks_that_may_repeat(function) if declaring else []
        if any(may_repeat[index] or function not in outermost for index in declaring):
            for inst in function.instructions():
                _take_scopes(inst)


def place_alias_scopes(module: Module) -> None:
    """Loads and stores name their scopes in memory operands. Calls and atomics are decorated."""
    for function in module.functions:
        for inst in function.instructions():
            is_atomic = opcodes.is_atomic(inst.op)
            if inst.decorations is None or inst.op == op.FunctionCall or is_atomic:
                continue
            for note in _take_scopes(inst):
                if inst.op == op.Load or inst.op == op.Store:
                    mask = inst.literals[0] if inst.literals else 0
                    inst.literals = (mask | _ALIASING[note.kind], *inst.literals[1:])
                    inst.args = [*inst.args, *note.args]


def _take_scopes(inst: Inst) -> list[Annotation]:
    taken = []
    for kind in _ALIASING:
        note = inst.decoration(kind)
        if note is not None:
            taken.append(note)
            inst.undecorate(kind)
    return taken
