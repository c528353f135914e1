"""Tell Vulkan which of a kernel's buffers may be one and the same.

OpenCL lets a host pass a buffer twice unless the argument is `restrict`. Vulkan assumes that
variables do not overlap unless they are `Aliased`, and that nothing writes what is `NonWritable`.
"""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import Decoration, MemorySemantics, StorageClass
from spirula.ir import opcodes
from spirula.ir.atomic import is_volatile
from spirula.ir.constants import known_bits
from spirula.ir.module import Function
from spirula.passes.common.chains import may_alias
from spirula.passes.to_compute.interface.kernels import BUFFER, Interface


def declare_aliases(interface: Interface) -> None:
    """Run it after the reflection, which calls a buffer read-only by its own accesses."""
    usage = Usage(interface.module)
    for kernel in interface.kernels:
        used = set(usage.reached_variables(kernel.entry.function))
        buffers = [
            argument.variable
            for argument in kernel.arguments
            if argument.kind == BUFFER
            and argument.variable is not None
            and argument.variable in used
            and may_alias(argument.parameter)
        ]
        buffers = list(dict.fromkeys(buffers))  # Joined arguments have one variable.
        if len(buffers) < 2 or all(each.decoration(Decoration.NonWritable) for each in buffers):
            continue
        is_ordered = any(map(_orders_buffers, usage.reached_functions(kernel.entry.function)))
        for variable in buffers:
            variable.decorate(Decoration.Aliased)
            variable.undecorate(Decoration.NonWritable)
            if is_ordered and variable.decoration(Decoration.Coherent) is None:
                variable.decorate(Decoration.Coherent)


def _orders_buffers(function: Function) -> bool:
    for inst in function.instructions():
        if is_volatile(inst) and inst.args[0].type.space == StorageClass.StorageBuffer:
            return True
        if inst.op in (op.ControlBarrier, op.MemoryBarrier) or opcodes.is_atomic(inst.op):
            semantics = inst.args[1 if inst.op == op.MemoryBarrier else 2]
            if (known_bits(semantics) or 0) & MemorySemantics.UniformMemory:
                return True
    return False
