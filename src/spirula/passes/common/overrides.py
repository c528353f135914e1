"""Decide which specialization constants become overrides, and fix the others at a value.

Afterwards an entry point's workgroup size is in its modes, and only the outermost length of a
workgroup variable can depend on an override.
"""

from __future__ import annotations

from spirula.analysis.spec_values import is_override, is_specializable, spec_id
from spirula.grammar import op
from spirula.grammar.enums import (
    BuiltIn,
    Decoration,
    ExecutionMode,
    ExecutionModel,
    ImageOperands,
    StorageClass,
)
from spirula.ir import opcodes
from spirula.ir.constants import float_value, known_bits, sign_extended
from spirula.ir.module import EntryPoint, Module
from spirula.ir.printer import type_name
from spirula.ir.values import Annotation, Inst, Type, decoration_value, find_annotation
from spirula.options import Options
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.common.constant_expressions import compute_in_functions
from spirula.passes.common.editing import variables_in
from spirula.passes.common.flat_arrays import flatten_workgroup_arrays
from spirula.passes.common.specialize import (
    fix_at_default,
    fix_lengths,
    is_sized,
    specialize,
    warn_of_unknown_ids,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_LARGEST_ID: Final = 0xFFFF
_SIZE_MODES: Final = (ExecutionMode.LocalSize, ExecutionMode.LocalSizeId)


def resolve_overrides(module: Module, options: Options, adaptations: Adaptations) -> None:
    _move_workgroup_size(module)
    warn_of_unknown_ids(module, options)
    specialize(module, options)
    if module.target.kind != "vulkan" and any(is_override(each) for each in module.globals):
        _merge_equal_ids(module)
        module.globals = [new for old in module.globals for new in _widened(module, old)]
        for constant in module.globals:
            if is_override(constant):
                _fix_if_inexpressible(module, constant)
        flatten_workgroup_arrays(module)
        _fix_where_constants_are_needed(module)
        specialize(module, options)
        _compute_in_functions(module, options)
    for entry in module.entry_points:
        _resolve_workgroup_size(module, entry)
    for value in module.globals:
        if value.op == op.SpecConstantOp and not any(is_specializable(arg) for arg in value.args):
            message = "this operation on specialization constants cannot be evaluated"
            raise module.unsupported(value, message, "compute it in a function")
    for id in sorted({spec_id(each) for each in module.globals if each.op == op.Nop}):
        adaptations.add("constant-fixed", {"id": id})
    module.globals = [
        each for each in module.globals if each.op == op.Variable or is_specializable(each)
    ]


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


def _resolve_workgroup_size(module: Module, entry: EntryPoint) -> None:
    has_size = any(mode.kind in _SIZE_MODES for mode in entry.modes)
    if entry.model == ExecutionModel.GLCompute and not has_size:
        raise module.invalid(entry.function, f"'{entry.name}' has no workgroup size")
    invocations = _fixed_invocations(entry)
    if invocations == 0:
        raise module.invalid(entry.function, f"'{entry.name}' has a workgroup size of 0")
    if invocations >> 31:
        message = f"the workgroup of '{entry.name}' has 2**31 invocations or more"
        raise module.unsupported(entry.function, message, "dispatch more, smaller groups")
    for axis, size in zip("xyz", _size_operands(entry), strict=False):
        if is_specializable(size) and not size.name:
            size.name = f"workgroup_size_{axis}"


def _size_operands(entry: EntryPoint) -> tuple[Inst, ...]:
    mode = find_annotation(entry.modes, ExecutionMode.LocalSizeId)
    return mode.args if mode else ()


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


def _merge_equal_ids(module: Module) -> None:
    """glslang writes `local_size_x_id = 0` and `constant_id = 0` as two constants."""
    groups: dict[int, list[Inst]] = {}
    for constant in module.globals:
        if is_override(constant):
            groups.setdefault(spec_id(constant), []).append(constant)
    # The ids that no pipeline can set to zero.
    sizes = set(groups)
    for entry in module.entry_points:
        sizes &= {spec_id(size) for size in _size_operands(entry)}
    first: list[Inst] = []
    for id, group in groups.items():
        if len(group) == 1:
            continue
        kept = ([each for each in group if each.name] or group)[0]
        if any(each.type.width != kept.type.width for each in group):
            message = f"constants of different sizes have the SpecId {id}"
            raise module.unsupported(kept, message, "give each an id of its own")
        if all((each.op, each.literals) == (kept.op, kept.literals) for each in group):
            first.append(kept)
            for other in group:
                if other is not kept:
                    _copy_from(kept, other)
        elif id in sizes and all(each.type.op == op.TypeInt for each in group):
            first += _keep_own_defaults(module, kept, group)
        else:
            fix_at_default(module, kept, "shares its id with one of another default")
    # Each must still stand before its uses.
    module.globals = list(dict.fromkeys(first + module.globals))


def _copy_from(source: Inst, copy: Inst) -> None:
    copy.undecorate(Decoration.SpecId)
    if copy.type.op == op.TypeBool:
        copy.become(op.SpecConstantOp, [source, source], (op.LogicalAnd,))
    else:
        copy.become(op.SpecConstantOp, [source], (op.Bitcast,))


def _keep_own_defaults(module: Module, named: Inst, group: list[Inst]) -> list[Inst]:
    """They follow a new override, whose default of zero means "not set". Returns what is new."""
    setting = Inst(op.SpecConstant, named.type, [], (0,))
    setting.name, setting.source_pos, setting.id = named.name, named.source_pos, named.id
    setting.decorate(Decoration.SpecId, (spec_id(named),))
    zero = module.constants.zero(named.type)
    is_set = Inst(op.SpecConstantOp, module.types.boolean, [setting, zero], (op.INotEqual,))
    is_set.name = f"{named.name or 'size'}_is_set"
    made = [setting, is_set]
    for constant in group:
        given = setting
        if constant.type is not setting.type:
            given = Inst(op.SpecConstantOp, constant.type, [setting], (op.Bitcast,))
            made.append(given)
        default = module.constants.number(constant.type, constant.literals[0])
        constant.undecorate(Decoration.SpecId)
        constant.become(op.SpecConstantOp, [is_set, given, default], (op.Select,))
        constant.name = constant.name and f"{constant.name}_or_default"
    return made


def _widened(module: Module, constant: Inst) -> list[Inst]:
    """An override of a narrow integer is cut from one of 32 bits, which comes first."""
    type = constant.type
    if not is_override(constant) or type.op != op.TypeInt or type.width >= 32:
        return [constant]
    bits = sign_extended(constant.literals[0], type.width) if type.signed else constant.literals[0]
    wide = Inst(op.SpecConstant, module.types.integer(32, type.signed), [], (bits & 0xFFFFFFFF,))
    wide.name, wide.source_pos, wide.id = constant.name, constant.source_pos, constant.id
    wide.decorations, constant.decorations, constant.name = constant.decorations, None, ""
    constant.become(op.SpecConstantOp, [wide], (op.SConvert if type.signed else op.UConvert,))
    return [wide, constant]


def _compute_in_functions(module: Module, options: Options) -> None:
    """Only there are the numbers that WGSL lacks lowered, so expressions over them move there."""
    computed: set[Inst] = set()
    for value in module.globals:
        if is_specializable(value) and any(
            each in computed or _is_lacking(each.type) for each in [value, *value.args]
        ):
            computed.add(value)
    if not computed:
        return
    needed = [size for entry in module.entry_points for size in _size_operands(entry)]
    for variable in variables_in(module, StorageClass.Workgroup, StorageClass.Private):
        needed += variable.args + variable.type.element.args
    for value in needed:
        if value in computed:
            fix_at_default(module, value, "goes through a number that WGSL lacks into a constant")
    specialize(module, options)
    compute_in_functions(module, computed)
    module.globals = [each for each in module.globals if each not in computed]


def _is_lacking(type: Type) -> bool:
    number = type.scalar
    is_half = number.op == op.TypeFloat and number.literals == (16,)
    return number.width not in (0, 1, 32) and not is_half


def _fix_if_inexpressible(module: Module, constant: Inst) -> None:
    type = constant.type
    if spec_id(constant) > _LARGEST_ID:
        fix_at_default(module, constant, f"has an id above {_LARGEST_ID}")
    elif _is_lacking(type):
        fix_at_default(module, constant, f"has the type {type_name(type)}")
    elif type.op == op.TypeFloat and float_value(constant.literals[0], type.width) * 0 != 0:
        fix_at_default(module, constant, "has a default that is not finite")
    elif type.op == op.TypeFloat and constant.literals[0] == 1 << type.width - 1:
        fix_at_default(module, constant, "has a default of -0")  # Dawn reads it as 0.


def _fix_where_constants_are_needed(module: Module) -> None:
    has_sized_arrays = any(is_sized(type) for type in module.types.all_interned())
    seen: set[Type] = set()
    for inst in module.globals if has_sized_arrays else []:
        _fix_lengths_of(module, inst, seen)
    for function in module.functions:
        if has_sized_arrays:
            _fix_lengths_of(module, function, seen)
        for block in function.blocks:
            for phi in block.phis if has_sized_arrays else []:
                _fix_lengths_of(module, phi, seen)
            for inst in block.body:
                _fix_operands_of(module, inst)
                if has_sized_arrays:
                    _fix_lengths_of(module, inst, seen)


def _fix_operands_of(module: Module, inst: Inst) -> None:
    if opcodes.is_image_access(inst.op) and inst.op not in (op.ImageRead, op.ImageWrite):
        for operand in _constant_image_operands(inst):
            fix_at_default(module, operand, "is a texel offset or a gathered component")
    elif inst.op == op.GroupNonUniformQuadSwap or inst.op == op.GroupNonUniformQuadBroadcast:
        fix_at_default(module, inst.args[-1], "chooses a lane of a quad")


def _fix_lengths_of(module: Module, inst: Inst, seen: set[Type]) -> None:
    # What is stored may be a constant, which stands in no list.
    type = inst.args[1].type if inst.op == op.Store else inst.type
    if inst.op == op.Variable and type.space == StorageClass.Workgroup:
        type = type.element.element if is_sized(type.element) else type.element
    if type.members and type not in seen:
        fix_lengths(module, type, seen)


def _constant_image_operands(inst: Inst) -> list[Inst]:
    """Offsets come last, but for a sample index and a least level."""
    found = [inst.args[2]] if inst.op == op.ImageGather else []
    mask = inst.literals[0] if inst.literals else 0
    if mask & (ImageOperands.ConstOffset | ImageOperands.ConstOffsets):
        following = (mask & (ImageOperands.Sample | ImageOperands.MinLod)).bit_count()
        found.append(inst.args[-1 - following])
    return found
