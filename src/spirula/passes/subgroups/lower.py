"""Chooses native or emulated sub-groups for each entry point, and their size.

| The entry point | With the feature | Without it |
|---|---|---|
| A kernel that requires a size | Native if the caller says that the device has it | Emulated |
| Any other kernel | Native | Emulated |

A shader's are native, unless the caller gives a size. What the device's sub-groups cannot run is
emulated in any case.
"""

from __future__ import annotations

from spirula.analysis.calls import callees_first
from spirula.analysis.subgroups import INPUTS, is_workgroup_barrier, sees_subgroup
from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import Decoration, ExecutionMode, ExecutionModel
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.module import EntryPoint, Function, Module, addressed_functions
from spirula.ir.values import Inst, decoration_value, find_annotation
from spirula.options import SUB_GROUP_SIZES
from spirula.passes.common.adaptations import Adaptations
from spirula.passes.common.inline import inline_calls
from spirula.passes.subgroups.counting import expand_counting_barriers
from spirula.passes.subgroups.emulation import emulate_subgroups
from spirula.passes.subgroups.intel import expand_intel_operations
from spirula.passes.subgroups.lanes import Shape, fixed_invocations
from spirula.passes.subgroups.native import can_be_native, may_be_lacking, use_native_subgroups
from spirula.passes.subgroups.order import order_by_constructs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

# CUDA's, and what code that forgets to ask for a size most often expects.
_WARP_SIZE: Final = 32
_COUNT_MODES: Final = (ExecutionMode.SubgroupsPerWorkgroup, ExecutionMode.SubgroupsPerWorkgroupId)


def lower_subgroups(
    module: Module, adaptations: Adaptations, extents: dict[Function, list[Inst]]
) -> dict[Function, int]:
    """Returns the size that the device's sub-groups must have, for each entry point that cares.

    `extents` has the workgroup sizes that the modes do not state.
    """
    for function in module.functions if module.is_kernel else []:
        expand_intel_operations(module, function)
    usage = Usage(module)
    seeing = _reaching(module, usage, sees_subgroup)
    doubtful = _reaching(module, usage, lambda inst: may_be_lacking(module, inst))
    deriving = _reaching(module, usage, lambda inst: opcodes.takes_derivatives(inst.op))
    # Each entry point that is looked at closely, and whether it runs natively if it can.
    examined: dict[Shape, bool] = {}
    needed: dict[Function, int] = {}
    for entry in module.entry_points:
        function = entry.function
        if entry.model not in (ExecutionModel.GLCompute, ExecutionModel.Kernel):
            if function in seeing and module.target.emulates_subgroups:
                message = f"'{entry.name}' has no workgroup memory to emulate its sub-groups in"
                raise module.unsupported(function, message, "leave out --sub-group-size")
        elif function in seeing or function in deriving or module.has_warps:
            sizes = extents.get(function) or _stated_extents(module, entry)
            required = _required_size(module, entry, sizes)
            is_native = _may_be_native(module, required) and function not in deriving
            if is_native and required and function in seeing:
                needed[function] = required
            if not is_native or function in doubtful or module.has_warps:
                examined[_shape(module, entry, sizes, required, function in deriving)] = is_native
    _inline_meetings(module, usage, [shape.function for shape in examined])
    for shape, is_native in examined.items():
        if is_native and can_be_native(module, shape):
            expand_counting_barriers(module, shape.function)
        else:
            needed.pop(shape.function, 0)
            emulate_subgroups(module, shape, adaptations)
    for function in module.functions:
        if function in seeing:
            use_native_subgroups(module, function)
    _drop_unread_inputs(module)
    return needed


def _reaching(module: Module, usage: Usage, test: Callable[[Inst], bool]) -> set[Function]:
    holders = [each for each in module.functions if any(map(test, each.instructions()))]
    return usage.with_callers(holders)


def _shape(
    module: Module, entry: EntryPoint, extents: list[Inst], required: int, has_quads: bool
) -> Shape:
    size = required or module.target.sub_group_size or _WARP_SIZE
    is_square = find_annotation(entry.modes, ExecutionMode.DerivativeGroupQuadsKHR) is not None
    if has_quads and size < 4:
        message = f"'{entry.name}' takes derivatives, for which a sub-group needs four lanes"
        raise module.unsupported(entry.function, message, "pass a larger --sub-group-size")
    return Shape(entry.function, extents, size, has_quads and is_square)


def _stated_extents(module: Module, entry: EntryPoint) -> list[Inst]:
    for mode in entry.modes:
        if mode.kind == ExecutionMode.LocalSize or mode.kind == ExecutionMode.LocalSizeId:
            sizes = [module.constants.number(module.types.u32, size) for size in mode.literals]
            return sizes or list(mode.args)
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


def _may_be_native(module: Module, required: int) -> bool:
    target = module.target
    if "subgroups" not in target.features:
        return not module.is_kernel and not target.emulates_subgroups
    return required in (0, target.sub_group_size)


def _depends_on_others(inst: Inst) -> bool:
    return sees_subgroup(inst) or is_workgroup_barrier(inst) or opcodes.takes_derivatives(inst.op)


def _inline_meetings(module: Module, usage: Usage, entries: list[Function]) -> None:
    """Each entry point gets its own copy of all that depends on which invocations are there."""
    reached = {each for entry in entries for each in usage.reached_functions(entry)}
    meeting = [each for each in _reaching(module, usage, _depends_on_others) if each in reached]
    for function in meeting:
        order_by_constructs(function)
    kept = {entry.function for entry in module.entry_points}
    inlined: set[Inst] = {each for each in meeting if each not in kept}
    if inlined:
        module.functions = callees_first(module)
        _refuse_recursion(module, inlined)
        if "SPV_INTEL_function_pointers" in module.target.extensions:
            _refuse_addresses(module, inlined)
        inline_calls(module, inlined)
        # With only some merges left, the structurizer would trust them to say where lanes meet.
        for function in module.functions:
            for block in function.blocks:
                block.merge = None


def _refuse_addresses(module: Module, inlined: set[Inst]) -> None:
    addressed = addressed_functions(module)
    for function in module.functions:
        if function in inlined and function in addressed:
            message = f"the address of '{function.name}' is taken, and it waits for others"
            raise module.unsupported(function, message, "switch between direct calls")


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
