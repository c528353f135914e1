"""Give shared memory the types with which WGSL lets invocations use it side by side.

The parts that atomic or volatile accesses reach become atomic. A vector that is stored by component
becomes an array, since WGSL may write all of a vector for one component.

Only the variable's type changes. The writer follows that along access chains, and makes every
other access to those parts atomic, or takes it apart, too.
"""

from __future__ import annotations

from spirula.analysis.usage import indices_of, root_of
from spirula.analysis.wgsl_layout import Sizes
from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir import opcodes
from spirula.ir.atomic import atomic_type, is_atomic, is_volatile, lanes_type
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.values import Annotation, Inst, Type
from spirula.passes.common.editing import is_array, variables_in


class _Reached:
    """A part of a variable. All the elements of an array or a vector are part 0 of it."""

    def __init__(self) -> None:
        self.parts: dict[int, _Reached] = {}
        # Whether all of it is to be atomic.
        self.is_atomic = False


def retype_atomics(module: Module) -> None:
    # Atomic loads from a buffer that nobody writes are plain loads.
    variables = {
        variable: _Reached()
        for variable in variables_in(module, StorageClass.StorageBuffer, StorageClass.Workgroup)
        if variable.decoration(Decoration.NonWritable) is None
    }
    if not variables:
        return
    for function in module.functions:
        for inst in function.instructions():
            if opcodes.is_pure(inst.op):
                continue
            needs_atomic = opcodes.is_atomic(inst.op) or is_volatile(inst)
            if not needs_atomic and inst.op == op.Load:
                continue
            for arg in inst.args:
                is_shared = arg.type.is_pointer and arg.type.space != StorageClass.Function
                if is_shared and root_of(arg) in variables:
                    _note(variables[root_of(arg)], arg, needs_atomic)
    retyper = _Retyper(module)
    for variable, reached in variables.items():
        if reached.parts or reached.is_atomic:
            type = retyper.retyped(variable.type.element, reached, False)
            variable.type = module.types.pointer(variable.type.space, type)


def stored_type(pointer: Inst) -> Type:
    """What memory holds where it points, whatever its own type says."""
    type = root_of(pointer).type.element
    for index in indices_of(pointer):
        type = type.member(known_bits(index) or 0)
    return type


def _note(reached: _Reached, pointer: Inst, needs_atomic: bool) -> None:
    type = root_of(pointer).type.element
    path: list[int] = []
    is_component = False
    for index in indices_of(pointer):
        is_component = type.op == op.TypeVector
        path.append((known_bits(index) or 0) if type.op == op.TypeStruct else 0)
        type = type.member(path[-1])
    if needs_atomic or is_component:
        for part in path:
            reached = reached.parts.setdefault(part, _Reached())
        reached.is_atomic = reached.is_atomic or needs_atomic


class _Retyper:
    def __init__(self, module: Module) -> None:
        self._types = module.types
        self._sizes = Sizes()
        self._whole = _Reached()
        self._whole.is_atomic = True
        self._done: dict[tuple[Type, _Reached, bool], Type] = {}

    def retyped(self, type: Type, reached: _Reached, is_element: bool) -> Type:
        if not type.members:
            fits = type.width == 32 or type.op == op.TypeBool
            is_wanted = reached.is_atomic and fits and not is_atomic(type)
            return atomic_type(self._types, type.signed) if is_wanted else type
        key = (type, self._whole if reached.is_atomic else reached, is_element)
        if key not in self._done:
            self._done[key] = self._composite(type, reached, is_element)
        return self._done[key]

    def _composite(self, type: Type, reached: _Reached, is_element: bool) -> Type:
        types = self._types
        members = list(type.members)
        for index, member in enumerate(type.members):
            part = self._whole if reached.is_atomic else reached.parts.get(index)
            if part is not None:
                members[index] = self.retyped(member, part, type.op != op.TypeStruct)
        if type.op == op.TypeVector and (reached.parts or members != type.members):
            # In an array, a fourth element keeps the stride of three.
            count = 4 if is_element and type.count == 3 else type.count
            return lanes_type(types, members[0], count)
        if members == type.members:
            return type
        if type.op == op.TypeMatrix:
            return types.array(members[0], type.count)
        retyped = types.with_members(type, members)
        for index, member in enumerate(type.members if type.op == op.TypeStruct else []):
            if members[index] is not member:
                self._keep_alignment(retyped, index, member)
        return retyped

    def _keep_alignment(self, struct: Type, index: int, original: Type) -> None:
        while is_array(original) or original.op == op.TypeMatrix:
            original = original.element
        if original.op == op.TypeVector:
            alignment = Annotation(Decoration.Alignment, (self._sizes.alignment(original),))
            others = struct.member_decorations.get(index, [])
            struct.member_decorations[index] = [*others, alignment]
