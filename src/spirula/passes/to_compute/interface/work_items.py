"""OpenCL's built-in variables, made from the 32-bit ones that a compute shader has."""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, StorageClass
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.module import Function
from spirula.ir.printer import enumerant_name
from spirula.ir.values import Inst, decoration_value
from spirula.passes.common.editing import add_parameter, new_variable
from spirula.passes.to_compute.interface.kernels import Interface, Kernel
from spirula.passes.to_compute.interface.launch import (
    FIRST_GROUP,
    GLOBAL_OFFSET,
    GLOBAL_SIZE,
    GROUP_COUNT,
    read_parameter,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The name and the lanes of each variable that a shader has.
_NATIVE: Final = {
    BuiltIn.GlobalInvocationId: ("global_id", 3),
    BuiltIn.LocalInvocationId: ("local_id", 3),
    BuiltIn.WorkgroupId: ("group_id", 3),
    BuiltIn.NumWorkgroups: ("num_groups", 3),
    BuiltIn.LocalInvocationIndex: ("local_index", 1),
    BuiltIn.SubgroupSize: ("sub_group_size", 1),
    BuiltIn.NumSubgroups: ("num_sub_groups", 1),
    BuiltIn.SubgroupId: ("sub_group_id", 1),
    BuiltIn.SubgroupLocalInvocationId: ("sub_group_local_id", 1),
    BuiltIn.SubgroupEqMask: ("eq_mask", 4),
    BuiltIn.SubgroupGeMask: ("ge_mask", 4),
    BuiltIn.SubgroupGtMask: ("gt_mask", 4),
    BuiltIn.SubgroupLeMask: ("le_mask", 4),
    BuiltIn.SubgroupLtMask: ("lt_mask", 4),
}
_ALIASES: Final = {
    BuiltIn.SubgroupMaxSize: BuiltIn.SubgroupSize,
    BuiltIn.NumEnqueuedSubgroups: BuiltIn.NumSubgroups,
}
_NEEDING_THE_SIZE: Final = (
    BuiltIn.WorkgroupSize, BuiltIn.EnqueuedWorkgroupSize, BuiltIn.GlobalSize,
    BuiltIn.GlobalLinearId, BuiltIn.SubgroupSize,
)  # fmt: skip


def lower_work_items(interface: Interface) -> None:
    module = interface.module
    readers = [
        function
        for function in module.functions
        if any(_read_builtin(inst) >= 0 for inst in function.instructions())
    ]
    module.globals = [each for each in module.globals if each.type.space != StorageClass.Input]
    lowering = _WorkItems(interface)
    lowering.spread_sizes(readers)
    for function in readers:
        lowering.lower(function)
    for kernel in interface.kernels:
        if not kernel.uses_groups:
            lowering.keep_to_range(kernel)


def _read_builtin(inst: Inst) -> int:
    if inst.op != op.Load:
        return -1
    return decoration_value(inst.args[0].decorations, Decoration.BuiltIn)


class _WorkItems(Builder):
    def __init__(self, interface: Interface) -> None:
        super().__init__(interface.module)
        self._interface = interface
        self._variables: dict[int, Inst] = {}
        # The workgroup size, as each function that needs it knows it.
        self._sizes = {kernel.entry.function: kernel.size for kernel in interface.kernels}
        self._size = interface.kernels[0].size

    def spread_sizes(self, readers: list[Function]) -> None:
        """If kernels differ in their sizes, the functions that they call take them as arguments."""
        if all(kernel.size == self._size for kernel in self._interface.kernels):
            return
        callers = Usage(self.module).callers()
        waiting = [
            function
            for function in readers
            if any(self._needs_size(_read_builtin(inst)) for inst in function.instructions())
        ]
        takers: set[Inst] = set()
        for function in waiting:
            if function not in self._sizes:
                takers.add(function)
                self._sizes[function] = [
                    add_parameter(self.module, function, self.types.u32, f"size_{axis}")
                    for axis in "xyz"
                ]
                waiting += callers.get(function, [])
        for function, size in self._sizes.items():
            for inst in function.instructions():
                if inst.op == op.FunctionCall and inst.args[0] in takers:
                    inst.args += size

    def _needs_size(self, builtin: int) -> bool:
        if builtin == BuiltIn.GlobalInvocationId:
            return self._interface.launch is not None
        return builtin in _NEEDING_THE_SIZE

    def lower(self, function: Function) -> None:
        self._size = self._sizes.get(function, self._size)
        lanes_of: dict[Inst, list[Inst]] = {}
        for block in function.blocks:
            self.out = []
            for inst in block.body:
                if _read_builtin(inst) >= 0:
                    self.replacing(inst)
                    lanes = [self.resize(lane, inst.type.scalar) for lane in self._lanes(inst)]
                    lanes_of[inst] = lanes
                    inst.forward = self.construct(inst.type, lanes) if len(lanes) > 1 else lanes[0]
                elif inst.op == op.CompositeExtract and inst.args[0] in lanes_of:
                    # Later passes then see that the upper half of a `size_t` is zero.
                    inst.forward = lanes_of[inst.args[0]][inst.literals[0]]
                else:
                    self.out.append(inst)
            block.body = self.out
        function.follow_forwards()

    def keep_to_range(self, kernel: Kernel) -> None:
        """The last groups may reach past the global size: those invocations return at once."""
        function = kernel.entry.function
        self.replacing(function)
        self._size = kernel.size
        body = function.blocks[0]
        check, outside = self.new_block("range"), self.new_block("outside")
        self.out = check.body = [inst for inst in body.body if opcodes.is_variable(inst.op)]
        body.body = [inst for inst in body.body if not opcodes.is_variable(inst.op)]
        ids, sizes = self._range_id(function), self._global_size(function)
        x, y, z = [self.compare(op.UGreaterThanEqual, ids[at], sizes[at]) for at in range(3)]
        is_outside = self.binary(op.LogicalOr, self.binary(op.LogicalOr, x, y), z)
        self.branch_if(check, is_outside, outside, body)
        outside.terminator = self.make(op.Return, self.types.void, [])
        function.blocks = [check, outside, *function.blocks]

    def _lanes(self, load: Inst) -> list[Inst]:
        lanes = self._value(load, _read_builtin(load))
        if len(lanes) != load.type.lanes or load.type.scalar.op != op.TypeInt:
            raise self.module.invalid(load, "a built-in variable is read with the wrong type")
        return lanes

    def _value(self, load: Inst, builtin: int) -> list[Inst]:
        if builtin in (BuiltIn.WorkgroupSize, BuiltIn.EnqueuedWorkgroupSize):
            return self._size
        if builtin == BuiltIn.GlobalOffset:
            return self._parameter(GLOBAL_OFFSET)
        if builtin == BuiltIn.GlobalInvocationId:
            return self._each(op.IAdd, self._range_id(load), self._parameter(GLOBAL_OFFSET))
        if builtin == BuiltIn.WorkgroupId:
            return self._each(op.IAdd, self._native(load, builtin), self._parameter(FIRST_GROUP))
        if builtin == BuiltIn.NumWorkgroups and self._interface.launch is not None:
            return self._parameter(GROUP_COUNT)
        if builtin == BuiltIn.GlobalSize:
            return self._global_size(load)
        if builtin == BuiltIn.GlobalLinearId:
            x, y, z = self._range_id(load)
            width, height, _ = self._global_size(load)
            row = self.binary(op.IAdd, self.binary(op.IMul, z, height), y)
            return [self.binary(op.IAdd, self.binary(op.IMul, row, width), x)]
        if builtin == BuiltIn.WorkDim:
            interface = self._interface
            if interface.work_dim is None:
                interface.work_dim = interface.add_override("work_dim", 3)
            return [interface.work_dim]
        if builtin == BuiltIn.SubgroupSize:
            return [self._sub_group_size(load)]
        return self._native(load, _ALIASES.get(builtin, builtin))

    def _range_id(self, load: Inst) -> list[Inst]:
        """The global id, less the global offset."""
        ids = self._native(load, BuiltIn.GlobalInvocationId)
        if self._interface.launch is None:
            return ids
        before = self._each(op.IMul, self._parameter(FIRST_GROUP), self._size)
        return self._each(op.IAdd, ids, before)

    def _global_size(self, load: Inst) -> list[Inst]:
        if self._interface.launch is not None:
            return self._parameter(GLOBAL_SIZE)
        return self._each(op.IMul, self._native(load, BuiltIn.NumWorkgroups), self._size)

    def _parameter(self, member: int) -> list[Inst]:
        """Zeros, if there are no launch parameters."""
        if self._interface.launch is None:
            return [self.u32(0)] * 3
        value = read_parameter(self, self._interface, member)
        return [self.extract(value, axis) for axis in range(3)]

    def _each(self, opcode: int, left: list[Inst], right: list[Inst]) -> list[Inst]:
        return [self.binary(opcode, left[axis], right[axis]) for axis in range(3)]

    def _sub_group_size(self, load: Inst) -> Inst:
        """OpenCL counts only the members of the last sub-group, which need not be full."""
        x, y, z = self._size
        total = self.binary(op.IMul, self.binary(op.IMul, x, y), z)
        full = self._native(load, BuiltIn.SubgroupSize)[0]
        before = self.binary(op.IMul, self._native(load, BuiltIn.SubgroupId)[0], full)
        rest = self.binary(op.ISub, total, before)
        return self.select(self.compare(op.ULessThan, rest, full), rest, full)

    def _native(self, load: Inst, builtin: int) -> list[Inst]:
        if builtin not in self._variables:
            self._variables[builtin] = self._new_input(load, builtin)
        value = self.load(self._variables[builtin])
        if value.type.op != op.TypeVector:
            return [value]
        return [self.extract(value, lane) for lane in range(value.type.count)]

    def _new_input(self, load: Inst, builtin: int) -> Inst:
        spelled = enumerant_name("BuiltIn", builtin)
        if builtin not in _NATIVE:
            message = f"a compute shader has no built-in variable {spelled}"
            raise self.module.unsupported(load, message, "pass the value as an argument")
        name, lanes = _NATIVE[builtin]
        type = self.types.vector(self.types.u32, lanes) if lanes > 1 else self.types.u32
        variable = new_variable(self.module, StorageClass.Input, type, name, load)
        variable.decorate(Decoration.BuiltIn, (builtin,))
        self.module.globals.append(variable)
        return variable


def is_sub_group_operation(inst: Inst) -> bool:
    """Whether it is one of those that shaders have."""
    is_core = opcodes.is_non_uniform_group(inst.op)
    return is_core or inst.op == op.GroupNonUniformRotateKHR
