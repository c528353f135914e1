"""The launch parameters: a uniform buffer through which a host keeps OpenCL's rules for a launch.

It holds the range of the launch, of which a dispatch may be one piece, and where each buffer
argument starts within its binding. `work_items.py` reads the range.
"""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, StorageClass
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.module import Function
from spirula.ir.values import Annotation, Inst, decoration_value, insert_after_variables
from spirula.passes.common.chains import is_address
from spirula.passes.common.editing import chain, new_variable, set_result
from spirula.passes.common.resources import Resource
from spirula.passes.to_compute.interface.kernels import BUFFER, Argument, Interface, Kernel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The first members, which are vectors of three, 16 bytes apart. The starts follow, a word each.
GLOBAL_OFFSET: Final = 0
GLOBAL_SIZE: Final = 1
GROUP_COUNT: Final = 2
FIRST_GROUP: Final = 3
_RANGE: Final = ("global_offset", "global_size", "group_count", "first_group")
_FIRST_START: Final = 64
# The start of a buffer that is not there.
_NULL: Final = 0xFFFFFFFF
# The built-in variables that are the same however the range is cut into groups.
_UNGROUPED: Final = (
    BuiltIn.GlobalInvocationId, BuiltIn.GlobalLinearId, BuiltIn.GlobalOffset, BuiltIn.GlobalSize,
    BuiltIn.WorkDim,
)  # fmt: skip


def add_launch_parameters(interface: Interface) -> None:
    module = interface.module
    usage = Usage(module)
    grouped = usage.with_callers([each for each in module.functions if _sees_groups(each)])
    unmatched = {key for keys in interface.options.join_buffers for key in keys} - {"*"}
    joins: list[list[list[Argument]]] = []
    most_starts = 0
    for kernel in interface.kernels:
        kernel.uses_groups = kernel.entry.function in grouped
        joins.append(_joins(interface, kernel, unmatched))
        most_starts = max(most_starts, _assign_starts(kernel, joins[-1]))
    if unmatched:
        message = f"--join-buffers names '{min(unmatched)}', which is no buffer of a kernel"
        raise module.source.unsupported(0, message, "give the argument's position, counted from 0")
    interface.launch = _declare(interface, most_starts)
    for at, kernel in enumerate(interface.kernels):
        _offset_buffers(interface, kernel, joins[at])


def read_parameter(build: Builder, interface: Interface, member: int) -> Inst:
    launch = interface.launch
    assert launch is not None
    return build.load(chain(build, launch, [build.u32(member)], launch.type.element.member(member)))


def _sees_groups(function: Function) -> bool:
    for inst in function.instructions():
        is_collective = opcodes.is_convergent(inst.op) and inst.op != op.FunctionCall
        if is_collective or opcodes.is_barrier(inst.op):
            return True
        for arg in inst.args:
            if arg.type.space == StorageClass.Workgroup:
                return True
            is_input = arg.type.space == StorageClass.Input
            if is_input and decoration_value(arg.decorations, Decoration.BuiltIn) not in _UNGROUPED:
                return True
    return False


def _joins(interface: Interface, kernel: Kernel, unmatched: set[str]) -> list[list[Argument]]:
    """Its buffers, in lists that each share a binding."""
    buffers = [each for each in kernel.arguments if each.kind == BUFFER]
    joins = {each: [each] for each in buffers}
    for keys in interface.options.join_buffers:
        joined: set[Argument] = set()
        for each in buffers:
            own = (each.source_name, str(each.position), "*")
            if any(key in keys for key in own):
                unmatched.difference_update(own)
                joined.update(joins[each])
        join = [each for each in buffers if each in joined]
        for each in join:
            joins[each] = join
    return [join for each, join in joins.items() if join[0] is each]


def _assign_starts(kernel: Kernel, joins: list[list[Argument]]) -> int:
    """Returns how many buffers need one."""
    observed = _observed_pointers(kernel.entry.function)
    count = 0
    for join in joins:
        for argument in join:
            argument.is_observed = argument.parameter in observed
            if len(join) > 1 or argument.is_observed:
                argument.start = _FIRST_START + 4 * count
                count += 1
    return count


def _observed_pointers(function: Function) -> set[Inst]:
    """Those that may be compared, stored or made integers, and not just followed."""
    pending: list[Inst] = []
    for inst in function.instructions():
        if inst.op == op.Load or inst.op == op.Store or opcodes.is_atomic(inst.op):
            pending += [arg for arg in inst.args[1:] if is_address(arg.type)]
        elif not is_address(inst.type):
            pending += [arg for arg in inst.args if is_address(arg.type)]
    observed = set(pending)
    while pending:
        pointer = pending.pop()
        for arg in pointer.args:
            if pointer.op != op.Load and is_address(arg.type) and arg not in observed:
                observed.add(arg)
                pending.append(arg)
    return observed


def _declare(interface: Interface, starts: int) -> Inst:
    module, types = interface.module, interface.module.types
    block = types.struct([types.vector(types.u32, 3)] * 4 + [types.u32] * starts, "Launch")
    block.decorations = [Annotation(Decoration.Block)]
    for at in range(4 + starts):
        offset = 16 * at if at < 4 else _FIRST_START + 4 * (at - 4)
        block.member_decorations[at] = [Annotation(Decoration.Offset, (offset,))]
        block.member_names[at] = _RANGE[at] if at < 4 else f"start_{at - 4}"
    origin = interface.kernels[0].entry.function
    variable = new_variable(module, StorageClass.Uniform, block, "launch", origin)
    variable.decorate(Decoration.DescriptorSet, (1,))
    variable.decorate(Decoration.Binding, (0,))
    module.globals.append(variable)
    resource = interface.resources[variable] = Resource("launch-parameters", "launch")
    resource.details = {"size": _FIRST_START + (starts + 3) // 4 * 16}
    return variable


def _offset_buffers(interface: Interface, kernel: Kernel, joins: list[list[Argument]]) -> None:
    """Each join becomes one parameter, from which its pointers are derived."""
    function = kernel.entry.function
    build = Builder(interface.module)
    build.replacing(function)
    bases: list[Inst] = []
    for join in joins:
        if join[0].start >= 0:
            bases.append(_base(build, [each.parameter for each in join]))
            for argument in join:
                start = read_parameter(build, interface, 4 + (argument.start - _FIRST_START) // 4)
                parameter, pointer = argument.parameter, bases[-1]
                if len(join) > 1:
                    args = [build.types.operand(build.types.u8), pointer, start]
                    pointer = build.emit(op.UntypedPtrAccessChainKHR, pointer.type, args)
                    pointer = build.bitcast(pointer, parameter.type)
                if argument.is_observed:
                    is_null = build.compare(op.IEqual, start, build.u32(_NULL))
                    pointer = build.select(is_null, build.constants.zero(parameter.type), pointer)
                parameter.forward = pointer
                argument.parameter = bases[-1]
    if bases:
        function.parameters = [each for each in function.parameters if each.forward is None] + bases
        set_result(interface.module, function, function.result_type)
        insert_after_variables(function.blocks[0].body, build.out)
        function.follow_forwards()


def _base(build: Builder, parameters: list[Inst]) -> Inst:
    """It is `constant` only if they all are, and `volatile` if any is."""
    written = [each for each in parameters if each.type.space != StorageClass.UniformConstant]
    base = build.make(op.FunctionParameter, (written or parameters)[0].type, [])
    base.name = parameters[0].name
    if len(parameters) == 1:
        base.decorations = parameters[0].decorations
    elif any(each.decoration(Decoration.Volatile) is not None for each in parameters):
        base.decorate(Decoration.Volatile)
    return base
