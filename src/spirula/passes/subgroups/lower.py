"""Chooses native or emulated sub-groups for each entry point, and their size.

| The entry point | With the feature | Without it |
|---|---|---|
| A kernel that requires a size | Native if the caller says that the device has it | Emulated |
| Any other kernel | Native | Emulated |
| A shader | Native | Native, unless the caller gives a size |

One that the device's sub-groups cannot run is emulated in any case.
"""

from __future__ import annotations

from spirula.analysis.calls import callees_first
from spirula.analysis.subgroups import INPUTS, is_workgroup_barrier, sees_subgroup
from spirula.analysis.uniformity.facts import UNIFORM
from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import Decoration, ExecutionMode, ExecutionModel
from spirula.ir.constants import known_bits
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.values import Inst, decoration_value, find_annotation
from spirula.options import SUB_GROUP_SIZES, Options
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.common.inline import inline_calls
from spirula.passes.subgroups.emulation import Meetings, emulate_subgroups
from spirula.passes.subgroups.intel import expand_intel_operations
from spirula.passes.subgroups.lanes import Shape, fixed_invocations
from spirula.passes.subgroups.native import is_lacking_barrier, use_native_subgroups
from spirula.passes.subgroups.order import order_by_constructs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# CUDA's, and what code that forgets to ask for a size most often expects.
_WARP_SIZE: Final = 32
_COUNT_MODES: Final = (ExecutionMode.SubgroupsPerWorkgroup, ExecutionMode.SubgroupsPerWorkgroupId)


def lower_subgroups(
    module: Module, options: Options, adaptations: Adaptations, extents: dict[Function, list[Inst]]
) -> dict[Function, int]:
    """Returns the size that the device's sub-groups must have, for each entry point that cares.

    `extents` has the workgroup sizes that the modes do not state.
    """
    users = [each for each in module.functions if _holds(module, each, False)]
    if module.is_kernel:
        for function in users:
            expand_intel_operations(module, function)
    usage = Usage(module)
    concerned = usage.with_callers(users)
    waiting = usage.with_callers([each for each in users if _holds_lacking_barrier(module, each)])
    shapes: list[Shape] = []
    # Those that run natively, unless a closer look shows that they cannot.
    hopeful: set[Function] = set()
    needed: dict[Function, int] = {}
    for entry in module.entry_points:
        function = entry.function
        if function not in concerned or not _has_workgroups(module, options, entry):
            continue
        sizes = extents.get(function) or _stated_extents(module, entry)
        required = _required_size(module, entry, sizes)
        if _may_be_native(module, options, required):
            hopeful.add(function)
            if required:
                needed[function] = required
        if function not in hopeful or function in waiting or module.has_warps:
            shapes.append(Shape(function, sizes, required or options.sub_group_size or _WARP_SIZE))
    if shapes:
        _inline_meetings(module, [shape.function for shape in shapes])
    for shape in shapes:
        if shape.function in hopeful and _can_be_native(module, shape):
            continue
        needed.pop(shape.function, 0)
        emulate_subgroups(module, shape, adaptations)
    for function in module.functions:
        if function in concerned:
            use_native_subgroups(module, function)
    _drop_unread_inputs(module)
    return needed


def _holds(module: Module, function: Function, with_barriers: bool) -> bool:
    """CUDA's barriers always count, since threads may have returned."""
    with_barriers = with_barriers or module.has_warps
    return any(
        sees_subgroup(inst) or (with_barriers and is_workgroup_barrier(inst))
        for block in function.blocks
        for inst in block.body
    )


def _holds_lacking_barrier(module: Module, function: Function) -> bool:
    return any(is_lacking_barrier(module, inst) for inst in function.instructions())


def _has_workgroups(module: Module, options: Options, entry: EntryPoint) -> bool:
    if entry.model in (ExecutionModel.GLCompute, ExecutionModel.Kernel):
        return True
    if not _may_be_native(module, options, 0):
        message = f"'{entry.name}' has no workgroup memory, in which to emulate its sub-groups"
        raise module.unsupported(entry.function, message, "leave out --sub-group-size")
    return False


def _stated_extents(module: Module, entry: EntryPoint) -> list[Inst]:
    for mode in entry.modes:
        if mode.kind == ExecutionMode.LocalSize or mode.kind == ExecutionMode.LocalSizeId:
            return [
                *mode.args,
                *[module.constants.number(module.types.u32, n) for n in mode.literals],
            ]
    return []


def _required_size(module: Module, entry: EntryPoint, extents: list[Inst]) -> int:
    """0 if any will do."""
    if module.has_warps:
        return _WARP_SIZE
    mode = find_annotation(entry.modes, ExecutionMode.SubgroupSize)
    if mode is not None:
        if mode.literals[0] not in SUB_GROUP_SIZES:
            message = f"'{entry.name}' requires sub-groups of {mode.literals[0]}"
            raise module.unsupported(entry.function, message, "ask for a power of two, up to 128")
        return mode.literals[0]
    for mode in entry.modes:
        if mode.kind in _COUNT_MODES:
            count = mode.literals[0] if mode.literals else known_bits(mode.args[0])
            invocations = fixed_invocations(extents)
            for size in SUB_GROUP_SIZES if invocations else ():
                if (invocations + size - 1) // size == count:
                    return size
            message = f"'{entry.name}' requires a number of sub-groups that no size is sure to give"
            help = "require their size instead, or pass a --local-size that the number divides"
            raise module.unsupported(entry.function, message, help)
    return 0


def _may_be_native(module: Module, options: Options, required: int) -> bool:
    if "subgroups" not in options.features:
        return not module.is_kernel and not options.sub_group_size
    return required in (0, options.sub_group_size)


def _can_be_native(module: Module, shape: Shape) -> bool:
    if module.has_warps:
        return False
    any_size = Shape(shape.function, [], shape.size)
    grades = Meetings(module, any_size).grades
    return all(grades[inst] == UNIFORM for inst in grades if is_lacking_barrier(module, inst))


def _inline_meetings(module: Module, entries: list[Function]) -> None:
    """Each entry point gets its own copy of all that depends on which invocations are there."""
    usage = Usage(module)
    holders = [each for each in module.functions if _holds(module, each, True)]
    reached = {each for entry in entries for each in usage.reached_functions(entry)}
    meeting = [each for each in usage.with_callers(holders) if each in reached]
    for function in meeting:
        order_by_constructs(function)
    kept = {entry.function for entry in module.entry_points}
    inlined: set[Inst] = {each for each in meeting if each not in kept}
    if inlined:
        module.functions = callees_first(module)
        _refuse_recursion(module, inlined)
        inline_calls(module, inlined)
        # With only some merges left, the structurizer would trust them to say where lanes meet.
        for function in module.functions:
            for block in function.blocks:
                block.merge = None


def _refuse_recursion(module: Module, inlined: set[Inst]) -> None:
    seen: set[Inst] = set()
    for function in module.functions:
        for inst in function.instructions():
            if inst.op == op.FunctionCall and inst.args[0] in inlined and inst.args[0] not in seen:
                message = f"this call of '{inst.args[0].name}' is recursive, and waits for others"
                raise module.unsupported(inst, message, "use a loop, with an array as its stack")
        seen.add(function)


def _drop_unread_inputs(module: Module) -> None:
    used = {arg for each in module.functions for inst in each.instructions() for arg in inst.args}
    unread = {
        each
        for each in module.globals
        if each not in used and decoration_value(each.decorations, Decoration.BuiltIn) in INPUTS
    }
    module.globals = [each for each in module.globals if each not in unread]
    for entry in module.entry_points:
        entry.interface = [each for each in entry.interface if each not in unread]
