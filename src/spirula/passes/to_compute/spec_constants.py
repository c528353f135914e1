"""A kernel's own specialization constants become scalar overrides of types that the target has.

Expressions over them move into the functions, where the passes for numbers and pointers see them.
Only those that size the workgroup, or a variable of it, stay outside.
"""

from __future__ import annotations

from spirula.analysis.spec_values import dependencies, is_override, is_specializable
from spirula.grammar import op
from spirula.grammar.enums import ExecutionMode, StorageClass
from spirula.ir.constants import known_bits, widened_bits
from spirula.ir.fold import changes_result
from spirula.ir.module import Module, follow_forwards
from spirula.ir.opcodes import TYPE_OPERAND
from spirula.ir.printer import type_name
from spirula.ir.values import Annotation, Inst, Type, is_variable
from spirula.options import Options
from spirula.passes.common.constant_expressions import lower_constant_expressions
from spirula.passes.common.specialize import fix_at_default, fix_lengths, is_sized, specialize
from spirula.passes.numbers.support import Support

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# These work on the whole of what their pointers point at.
_MEASURING: Final = (op.CopyMemory, op.SizeOf, op.PtrDiff, op.GroupAsyncCopy)
# The operand of each chain that steps over such wholes.
_STEPS: Final = {
    op.PtrAccessChain: 1,
    op.InBoundsPtrAccessChain: 1,
    op.UntypedPtrAccessChainKHR: 2,
    op.UntypedInBoundsPtrAccessChainKHR: 2,
}


def lower_spec_constants(module: Module, options: Options) -> None:
    """Pointers may still be typed. It can run again, once calls have made more constants."""
    if not any(is_specializable(each) for each in module.globals):
        return
    specialize(module, options)
    _fix_initializers(module, options)
    _fix_measured_arrays(module, options)
    _use_native_types(module, options)
    outside = _keep_sizes_outside(module, options)
    specialize(module, options)
    _move_into_functions(module, outside)


def _fix_initializers(module: Module, options: Options) -> None:
    initializers = [arg for each in module.globals if is_variable(each) for arg in each.args]
    all_of_them = Inst(op.SpecConstantOp, module.types.void, initializers, (op.Nop,))
    fix_at_default(module, all_of_them, "initializes a program-scope variable")


def _fix_measured_arrays(module: Module, options: Options) -> None:
    """Offsets are worked out during translation, so no length may be open that one depends on."""
    if not any(is_sized(type) for type in module.types.all_interned()):
        return
    seen: set[Type] = set()
    insts = list(module.globals)
    for function in module.functions:
        insts += function.parameters + function.instructions()
    for inst in insts:
        for value in [inst, *inst.args]:
            type = value.type
            space = inst.type.space if value.op == TYPE_OPERAND else type.space
            if type.op == op.TypePointer:
                type = type.element
            if is_sized(type) and space == StorageClass.Workgroup and not _measures(inst):
                type = type.element
            if type.op != op.TypeFunction:
                fix_lengths(module, type, seen)


def _measures(inst: Inst) -> bool:
    opcode = inst.literals[0] if inst.op == op.SpecConstantOp else inst.op
    if opcode in _STEPS:
        return known_bits(inst.args[_STEPS[opcode]].resolved()) != 0
    return opcode in _MEASURING


def _sizes(module: Module) -> list[Inst]:
    """The lengths of arrays, and the workgroup sizes that are no literals."""
    sizes = [type.args[0] for type in module.types.all_interned() if is_sized(type)]
    for entry in module.entry_points:
        for mode in entry.modes:
            if mode.kind == ExecutionMode.LocalSizeId:
                sizes += mode.args
    return sizes


def _use_native_types(module: Module, options: Options) -> None:
    """An override of any other type is converted from one of 32 bits, which takes its id."""
    support, sizes = Support(module.target.features), set(_sizes(module))
    stand_ins: list[Inst] = []
    for value in module.globals:
        type = value.type
        if value.op != op.SpecConstant or value.forward is not None or type.width == 32:
            continue
        if support.has(type) and value not in sizes:
            continue
        bits = value.literals[0]
        if type.op == op.TypeInt and bits >> 32 == 0:
            stand_ins.append(_convert_from(value, op.UConvert, module.types.u32, bits))
        elif type is module.types.floating(16):
            bits = widened_bits(bits, 16)
            stand_ins.append(_convert_from(value, op.FConvert, module.types.f32, bits))
        else:
            fix_at_default(module, value, f"needs the type {type_name(type)}")
    module.globals = stand_ins + module.globals


def _convert_from(override: Inst, conversion: int, type: Type, bits: int) -> Inst:
    stand_in = Inst(op.SpecConstant, type, [], (bits,))
    stand_in.name, stand_in.source_pos, stand_in.id = (
        override.name,
        override.source_pos,
        override.id,
    )
    stand_in.decorations, override.decorations = override.decorations, None
    override.become(op.SpecConstantOp, [stand_in], (conversion,))
    return stand_in


def _keep_sizes_outside(module: Module, options: Options) -> set[Inst]:
    """Each size becomes a value of 32 bits. Returns the expressions that they are made of."""
    for type in module.types.all_interned():
        if is_sized(type):
            type.args = [_unwidened(type.args[0])]
            type.count = max(type.count, 1)  # Else it would be taken for an empty array.
    for entry in module.entry_points:
        entry.modes = [
            Annotation(mode.kind, mode.literals, tuple([_unwidened(arg) for arg in mode.args]))
            for mode in entry.modes
        ]
    parts = dependencies(Inst(op.SpecConstantComposite, module.types.void, _sizes(module)))[:-1]
    for part in parts:
        is_narrow = all(each.type is module.types.u32 for each in [part, *part.args])
        if part.forward is None and not is_override(part) and not is_narrow:
            fix_at_default(module, part, "goes into a size by other than 32-bit integers")
    return set(parts)


def _unwidened(size: Inst) -> Inst:
    is_conversion = size.op == op.SpecConstantOp and size.literals[0] == op.UConvert
    is_widened = is_conversion and size.args[0].type.width == 32
    return size.args[0] if is_widened and size.forward is None else size


def _move_into_functions(module: Module, outside: set[Inst]) -> None:
    constants = module.constants
    # The values that depend on an override, which a constant composite cannot hold.
    open: set[Inst] = set()
    for value in module.globals:
        follow_forwards(value)
        if is_override(value) or value in outside:
            open.add(value)
        elif is_specializable(value):
            if changes_result(value):
                message = "an operation on constants saturates, or has a rounding mode"
                raise module.unsupported(value, message, "compute it in a function")
            is_open = any(arg in open for arg in value.args)
            if value.op == op.SpecConstantOp or is_open:
                literals = value.literals or (op.CompositeConstruct,)
                moved = constants.expression(literals[0], value.type, value.args, literals[1:])
            else:
                moved = constants.composite(value.type, value.args)
            value.forward = moved
            if is_open:
                open.add(moved)
    module.globals = [each for each in module.globals if each.forward is None]
    for constant in constants.all_interned():
        follow_forwards(constant)
    for function in module.functions:
        function.follow_forwards()
    lower_constant_expressions(module)
