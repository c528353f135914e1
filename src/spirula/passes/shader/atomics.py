"""Give the parts of a variable that atomic operations reach WGSL's atomic type.

Only the variable's type changes. The writer follows that along access chains, and makes every
other access to those parts atomic too.
"""

from __future__ import annotations

from spirula.analysis.usage import indices_of, root_of
from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.atomic import atomic_type, is_atomic_operation
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Annotation, Inst, Type


class _Reached:
    """A part of a variable. All the elements of an array or a vector are part 0 of it."""

    def __init__(self) -> None:
        self.parts: dict[int, _Reached] = {}


def retype_atomics(module: Module) -> None:
    variables: dict[Inst, _Reached] = {}
    if not any(_may_hold_atomics(inst) for inst in module.globals):
        return
    for function in module.functions:
        for inst in function.instructions():
            if is_atomic_operation(inst.op) and _may_hold_atomics(root_of(inst.args[0])):
                _note(variables, inst.args[0])
    for variable, reached in variables.items():
        type = _retyped(module, variable.type.element, reached, False)
        variable.type = module.types.pointer(variable.type.space, type)


def _may_hold_atomics(inst: Inst) -> bool:
    """Atomic loads from a buffer that nobody writes are plain loads."""
    return (
        inst.op == op.Variable
        and inst.type.space in (StorageClass.StorageBuffer, StorageClass.Workgroup)
        and inst.decoration(Decoration.NonWritable) is None
    )


def _note(variables: dict[Inst, _Reached], pointer: Inst) -> None:
    variable = root_of(pointer)
    reached = variables.setdefault(variable, _Reached())
    type = variable.type.element
    for index in indices_of(pointer):
        part = (known_bits(index) or 0) if type.op == op.TypeStruct else 0
        reached = reached.parts.setdefault(part, _Reached())
        type = type.member(part)


def _retyped(module: Module, type: Type, reached: _Reached, is_element: bool) -> Type:
    types = module.types
    if not type.members:
        return atomic_type(types, type.signed) if type.width == 32 else type
    members = list(type.members)
    for index, part in reached.parts.items():
        members[index] = _retyped(module, members[index], part, type.op != op.TypeStruct)
    if members == type.members:
        return type
    if type.op == op.TypeVector:
        # No vector holds atomics. In an array, a fourth element keeps the stride of three.
        return types.array(members[0], 4 if is_element and type.count == 3 else type.count)
    if type.op == op.TypeMatrix:
        return types.array(members[0], type.count)
    retyped = types.with_members(type, members)
    for index in reached.parts if type.op == op.TypeStruct else []:
        _keep_alignment(retyped, index, type.members[index])
    return retyped


def _keep_alignment(struct: Type, index: int, original: Type) -> None:
    while original.op in (op.TypeArray, op.TypeRuntimeArray, op.TypeMatrix):
        original = original.element
    if original.op == op.TypeVector:
        alignment = Annotation(Decoration.Alignment, (8 if original.count == 2 else 16,))
        struct.member_decorations[index] = [*struct.member_decorations.get(index, []), alignment]
