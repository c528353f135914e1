"""Say, in the way that Vulkan 1.1 wants, what the other passes leave in the form that WGSL has."""

from __future__ import annotations

from spirula.analysis.spec_values import is_override, is_specializable
from spirula.grammar import op
from spirula.grammar.enums import (
    AccessQualifier,
    BuiltIn,
    Capability,
    Decoration,
    ExecutionMode,
    StorageClass,
)
from spirula.ir import opcodes
from spirula.ir.constants import known_bits
from spirula.ir.images import ACCESS
from spirula.ir.module import Module
from spirula.ir.printer import opcode_name
from spirula.ir.values import Annotation, Inst
from spirula.passes.common.editing import innermost, retype, variables_in
from spirula.passes.to_compute.interface.images import drop_guessed_formats
from spirula.passes.to_compute.interface.kernels import Interface

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Pipes, enqueues, sizes and named barriers, where no earlier pass has had a reason to refuse them.
_KERNEL_ONLY: Final = frozenset(
    [*range(op.ReadPipe, op.BuildNDRange + 1), *range(op.SizeOf, op.MemoryNamedBarrier + 1)]
)
# The first of each lets a buffer hold the number, but allows no arithmetic on it.
_NARROW_NUMBERS: Final[dict[tuple[int, int], tuple[int, ...]]] = {
    (op.TypeInt, 8): (Capability.StorageBuffer8BitAccess, Capability.Int8),
    (op.TypeInt, 16): (Capability.StorageBuffer16BitAccess, Capability.Int16),
    (op.TypeFloat, 16): (Capability.StorageBuffer16BitAccess, Capability.Float16),
}


def share_workgroup_size(interface: Interface) -> None:
    """A size that can be specialized holds for all the entry points of a Vulkan 1.1 module.

    So where some kernels require a size and others do not, the required one is its default.
    """
    module, shared = interface.module, interface.open_size
    fixed = [kernel for kernel in interface.kernels if kernel.size is not shared]
    sizes = [size for kernel in interface.kernels for size in kernel.size]
    if not fixed or not any(is_specializable(size) for size in sizes):
        return
    for kernel in fixed:
        is_default = all(map(is_override, shared)) and not any(map(is_specializable, kernel.size))
        if kernel.size != fixed[0].size or (shared and not is_default):
            message = (
                f"'{kernel.entry.name}' requires a workgroup size of its own, which Vulkan 1.1 "
                "does not allow in one module with a size that is specialized"
            )
            help = "pass --local-size, or translate each kernel with --entry"
            raise module.unsupported(kernel.entry.function, message, help)
    for constant, size in zip(shared, fixed[0].size, strict=False):
        constant.literals = size.literals


def adapt_to_vulkan(interface: Interface) -> None:
    module = interface.module
    drop_guessed_formats(interface)
    _declare_workgroup_sizes(interface)
    for variable in variables_in(module, StorageClass.UniformConstant):
        _drop_access_qualifier(module, variable)
    _declare_narrow_numbers(module)
    for function in module.functions:
        for inst in function.instructions():
            _refuse_if_foreign(module, inst, inst.op)
            _refuse_if_foreign(module, inst, inst.type.op)
            if inst.op == op.Load and inst.type.op == op.TypeImage:
                inst.type = inst.args[0].type.element


def _declare_narrow_numbers(module: Module) -> None:
    """The writer takes a buffer's capability to be enough for every type of that width."""
    is_any = False
    for variable in variables_in(module, StorageClass.StorageBuffer):
        element = innermost(variable.type.element.members[0])
        for capability in _NARROW_NUMBERS.get((element.op, element.width), ()):
            module.require_capability(capability)
            is_any = True
    for function in module.functions if is_any else []:
        for inst in function.instructions():
            for value in [inst, *inst.args]:
                number = value.type.scalar
                if (number.op, number.width) in _NARROW_NUMBERS:
                    module.require_capability(_NARROW_NUMBERS[number.op, number.width][1])


def _refuse_if_foreign(module: Module, inst: Inst, opcode: int) -> None:
    # Of the extensions' instructions, those that Vulkan shares with OpenCL may stay.
    is_shared = opcodes.is_integer_dot(opcode) or opcode == op.GroupNonUniformRotateKHR
    if (opcodes.is_vendor(opcode) and not is_shared) or opcode in _KERNEL_ONLY:
        message = f"Op{opcode_name(opcode)} is not in core Vulkan"
        raise module.unsupported(inst, message, "do without it, or translate to opencl")


def _declare_workgroup_sizes(interface: Interface) -> None:
    module, shared = interface.module, interface.open_size or interface.kernels[0].size
    for kernel in interface.kernels:
        sizes = tuple([known_bits(size) or 1 for size in kernel.size])
        kernel.entry.modes = [Annotation(ExecutionMode.LocalSize, sizes)]
    if any(is_specializable(size) for size in shared):
        size = Inst(op.SpecConstantComposite, module.types.vector(module.types.u32, 3), shared)
        size.decorate(Decoration.BuiltIn, (BuiltIn.WorkgroupSize,))
        module.globals.append(size)


def _drop_access_qualifier(module: Module, variable: Inst) -> None:
    image = variable.type.element
    if len(image.literals) > ACCESS:
        if image.literals[ACCESS] == AccessQualifier.WriteOnly:
            variable.decorate(Decoration.NonReadable)
        plain = module.types.get(op.TypeImage, image.members, image.literals[:ACCESS])
        retype(module, variable, StorageClass.UniformConstant, plain)
