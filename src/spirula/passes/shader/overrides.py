"""Decide which specialization constants become overrides, and fix the others at a value.

Afterwards an entry point's workgroup size is in its modes, and only the outermost length of a
workgroup variable can depend on an override.
"""

from __future__ import annotations

from spirula.analysis.spec_values import dependencies, fold, is_override, is_specializable, spec_id
from spirula.grammar import op
from spirula.grammar.enums import (
    BuiltIn,
    Decoration,
    ExecutionMode,
    ExecutionModel,
    ImageOperands,
    StorageClass,
)
from spirula.ir.constants import float_bits, float_value, known_bits, sign_extended
from spirula.ir.module import EntryPoint, Module
from spirula.ir.printer import type_name
from spirula.ir.values import Annotation, Inst, Type, decoration_value, find_annotation
from spirula.options import Options
from spirula.passes.editing import quoted_name
from spirula.passes.shader.adaptations import Adaptations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_LARGEST_ID: Final = 0xFFFF
_SIZE_MODES: Final = (ExecutionMode.LocalSize, ExecutionMode.LocalSizeId)


def settle_overrides(module: Module, options: Options, adaptations: Adaptations) -> None:
    _move_workgroup_size(module)
    specializable = [each for each in module.globals if is_specializable(each)]
    ids = {spec_id(each) for each in specializable}
    _apply_options(module, specializable, options)
    if specializable:
        _merge_equal_ids(module, specializable)
        _name_workgroup_sizes(module)
        for constant in specializable:
            if is_override(constant):
                _fix_if_inexpressible(module, constant)
        sized = [type for type in module.types.all_interned() if type.args and _is_sized(type)]
        _fix_where_constants_are_needed(module, bool(sized))
        for constant in specializable:
            if is_specializable(constant) and not is_override(constant):
                _fold_if_constant(module, constant)
        for type in sized:
            _settle_length(module, type)
    for id in sorted(ids - {spec_id(each) for each in specializable} - {-1}):
        adaptations.add("constant-fixed", {"id": id})
    module.globals = [
        each for each in module.globals if each.op == op.Variable or is_specializable(each)
    ]


def _is_sized(type: Type) -> bool:
    return type.op == op.TypeArray and bool(type.args)


def _move_workgroup_size(module: Module) -> None:
    """A constant with the builtin's decoration outranks the execution modes."""
    for constant in module.globals:
        builtin = decoration_value(constant.decorations, Decoration.BuiltIn)
        if builtin != BuiltIn.WorkgroupSize or constant.op == op.Variable:
            continue
        constant.undecorate(Decoration.BuiltIn)
        sizes = constant.args
        if constant.op != op.ConstantComposite and constant.op != op.SpecConstantComposite:
            sizes = [_lane(module, constant, at) for at in range(3)]
        for entry in module.entry_points:
            if entry.model == ExecutionModel.GLCompute:
                entry.modes = [mode for mode in entry.modes if mode.kind not in _SIZE_MODES]
                entry.modes.append(Annotation(ExecutionMode.LocalSizeId, (), tuple(sizes)))
    for entry in module.entry_points:
        is_sized = any(mode.kind in _SIZE_MODES for mode in entry.modes)
        if entry.model == ExecutionModel.GLCompute and not is_sized:
            raise module.invalid(entry.function, f"'{entry.name}' has no workgroup size")
        invocations = _fixed_invocations(entry)
        if invocations == 0:
            raise module.invalid(entry.function, f"'{entry.name}' has a workgroup size of 0")
        if invocations >> 31:
            message = f"the workgroup of '{entry.name}' has 2**31 invocations or more"
            raise module.unsupported(entry.function, message, "dispatch more, smaller groups")


def _fixed_invocations(entry: EntryPoint) -> int:
    count = 1
    for mode in entry.modes:
        if mode.kind in _SIZE_MODES:
            for size in [*mode.literals, *[known_bits(arg) for arg in mode.args]]:
                count *= 1 if size is None else size
    return count


def _lane(module: Module, vector: Inst, index: int) -> Inst:
    lane = Inst(op.SpecConstantOp, vector.type.scalar, [vector], (op.CompositeExtract, index))
    module.globals.append(lane)
    return lane


def _name_workgroup_sizes(module: Module) -> None:
    for entry in module.entry_points:
        mode = find_annotation(entry.modes, ExecutionMode.LocalSizeId)
        for axis, size in zip("xyz", mode.args if mode else (), strict=False):
            if is_specializable(size) and not size.name:
                size.name = f"workgroup_size_{axis}"


def _apply_options(module: Module, specializable: list[Inst], options: Options) -> None:
    for id, value in options.spec.items():
        chosen = [each for each in specializable if spec_id(each) == id and id >= 0]
        if not chosen:
            message = f"no specialization constant has the id {id}"
            module.diagnostics.append(module.source.diagnostic("warning", 0, message))
        for constant in chosen:
            bits = _bits_of(constant.type, value)
            if bits is None:
                name, type = quoted_name(constant), type_name(constant.type)
                message = f"the specialization constant {name} of type {type} cannot be {value}"
                raise module.invalid(constant, message)
            _become(constant, module.constants.number(constant.type, bits))


def _bits_of(type: Type, value: bool | int | float) -> int | None:
    if type.op == op.TypeFloat:
        is_too_large = isinstance(value, int) and value.bit_length() > 1000
        return None if is_too_large else float_bits(float(value), type.width)
    if isinstance(value, float) and not value.is_integer():
        return None
    whole = int(value)
    width: int = type.width
    lowest = -(1 << (width - 1)) if type.signed else 0
    return whole if lowest <= whole < lowest + (1 << width) else None


def _become(specializable: Inst, constant: Inst) -> None:
    specializable.become(constant.op, list(constant.args), constant.literals)
    specializable.undecorate(Decoration.SpecId)


def _merge_equal_ids(module: Module, specializable: list[Inst]) -> None:
    """glslang writes `local_size_x_id = 0` and `constant_id = 0` as two constants."""
    groups: dict[int, list[Inst]] = {}
    for constant in specializable:
        if spec_id(constant) >= 0:
            groups.setdefault(spec_id(constant), []).append(constant)
    merged: dict[Inst, None] = {}
    for id, group in groups.items():
        kept = ([each for each in group if each.name] or group)[0]
        for other in group:
            if other is kept:
                continue
            if other.type.width != kept.type.width:
                message = f"constants of different sizes have the SpecId {id}"
                raise module.unsupported(other, message, "give each an id of its own")
            if (other.op, other.literals) != (kept.op, kept.literals):
                message = f"constants with the SpecId {id} differ in their defaults"
                module.warn(
                    other, message, f"all take that of {quoted_name(kept)} unless it is set"
                )
            other.undecorate(Decoration.SpecId)
            if other.type.op == op.TypeBool:
                other.become(op.SpecConstantOp, [kept, kept], (op.LogicalAnd,))
            else:
                other.become(op.SpecConstantOp, [kept], (op.Bitcast,))
            merged[kept] = None
    # Each must still stand before its uses.
    module.globals = [*merged, *[each for each in module.globals if each not in merged]]


def _fix_if_inexpressible(module: Module, constant: Inst) -> None:
    type = constant.type
    if spec_id(constant) < 0:
        _fold_if_constant(module, constant)
    elif spec_id(constant) > _LARGEST_ID:
        _fix(module, constant, f"has an id above {_LARGEST_ID}")
    elif type.width not in (1, 32) and not (type.op == op.TypeFloat and type.width == 16):
        _fix(module, constant, f"has the type {type_name(type)}")
    elif type.op == op.TypeFloat and float_value(constant.literals[0], type.width) * 0 != 0:
        _fix(module, constant, "has a default that is not finite")


def _fix(module: Module, value: Inst, reason: str) -> None:
    """Make a constant of `value` and of all that it depends on."""
    for part in dependencies(value):
        if is_override(part):
            module.warn(
                part,
                f"the specialization constant {quoted_name(part)} {reason}, which a WGSL override "
                "cannot: it is fixed at its default",
                f"choose another value with --spec {spec_id(part)}=VALUE",
            )
        _fold_if_constant(module, part)


def _fold_if_constant(module: Module, value: Inst) -> None:
    if not any(is_specializable(arg) for arg in value.args):
        folded = fold(module, value, value.args)
        if folded is None:
            message = "this operation on specialization constants cannot be evaluated"
            raise module.unsupported(value, message, "compute it in a function")
        _become(value, folded)


def _fix_where_constants_are_needed(module: Module, has_sized_arrays: bool) -> None:
    seen: set[Type] = set()
    insts = list(module.globals)
    for function in module.functions:
        insts.append(function)
        insts.extend(function.instructions())
    for inst in insts:
        if op.ImageSampleImplicitLod <= inst.op <= op.ImageDrefGather:
            for operand in _constant_image_operands(inst):
                _fix(module, operand, "is a texel offset or a gathered component")
        elif inst.op == op.GroupNonUniformQuadSwap or inst.op == op.GroupNonUniformQuadBroadcast:
            _fix(module, inst.args[-1], "chooses a lane of a quad")
        if not has_sized_arrays:
            continue
        type = inst.type
        if inst.op == op.Variable and type.space == StorageClass.Workgroup:
            type = type.element.element if _is_sized(type.element) else type.element
        _fix_lengths(module, type, seen)
        if inst.op == op.Store:  # Its value may be a constant, which stands in no list.
            _fix_lengths(module, inst.args[1].type, seen)


def _constant_image_operands(inst: Inst) -> list[Inst]:
    """Offsets come last, but for a sample index and a least level."""
    found = [inst.args[2]] if inst.op == op.ImageGather else []
    mask = inst.literals[0] if inst.literals else 0
    if mask & (ImageOperands.ConstOffset | ImageOperands.ConstOffsets):
        following = (mask & (ImageOperands.Sample | ImageOperands.MinLod)).bit_count()
        found.append(inst.args[-1 - following])
    return found


def _fix_lengths(module: Module, type: Type, seen: set[Type]) -> None:
    stack = [type]
    while stack:
        type = stack.pop()
        if type not in seen:
            seen.add(type)
            stack.extend(type.members)
            if _is_sized(type):
                _fix(module, type.args[0], "sizes an array outside workgroup memory")


def _settle_length(module: Module, array: Type) -> None:
    length = array.args[0]
    count = known_bits(length)
    if count is None:
        return
    if length.type.signed:
        count = sign_extended(count, length.type.width)
    if not 0 < count < 1 << 31:
        message = f"{quoted_name(length)} gives an array the length {count}"
        raise module.invalid(length, message, "choose another value with --spec")
    array.count = count
    array.args = []
