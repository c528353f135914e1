"""The collective functions of a workgroup, which go through local memory."""

from __future__ import annotations

from spirula.analysis.usage import Usage
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import (
    BuiltIn,
    Decoration,
    GroupOperation,
    MemorySemantics,
    Scope,
    StorageClass,
)
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block, Phi
from spirula.ir.module import Function
from spirula.ir.printer import opcode_name
from spirula.ir.types import round_up
from spirula.ir.values import Inst, Type
from spirula.passes.common.editing import add_parameter, new_variable
from spirula.passes.common.reductions import AMONG_ACTIVE, identity
from spirula.passes.to_compute.interface.kernels import Interface, Kernel
from spirula.passes.to_compute.interface.work_items import is_sub_group_operation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# For each collective, what combines two values. Truth values are 0 and 1.
_COLLECTIVES: Final = {
    op.GroupAll: op.BitwiseAnd, op.GroupAny: op.BitwiseOr, op.GroupBroadcast: op.Nop,
    op.GroupIAdd: op.IAdd, op.GroupFAdd: op.FAdd,
    op.GroupIMulKHR: op.IMul, op.GroupFMulKHR: op.FMul,
    op.GroupSMin: opencl_std.s_min, op.GroupUMin: opencl_std.u_min, op.GroupFMin: opencl_std.fmin,
    op.GroupSMax: opencl_std.s_max, op.GroupUMax: opencl_std.u_max, op.GroupFMax: opencl_std.fmax,
    op.GroupBitwiseAndKHR: op.BitwiseAnd, op.GroupLogicalAndKHR: op.BitwiseAnd,
    op.GroupBitwiseOrKHR: op.BitwiseOr, op.GroupLogicalOrKHR: op.BitwiseOr,
    op.GroupBitwiseXorKHR: op.BitwiseXor, op.GroupLogicalXorKHR: op.BitwiseXor,
}  # fmt: skip
_SCANS: Final = {
    GroupOperation.InclusiveScan: "scan_inclusive_",
    GroupOperation.ExclusiveScan: "scan_exclusive_",
}


def lower_groups(interface: Interface) -> None:
    lowering = _Groups(interface)
    users = [
        function
        for function in interface.module.functions
        if any(_is_collective(inst) for block in function.blocks for inst in block.body)
    ]
    lowering.make_room(users)
    for function in users:
        lowering.lower(function)


def _is_collective(inst: Inst) -> bool:
    """Of anything but a sub-group."""
    is_scoped = inst.op in _COLLECTIVES or is_sub_group_operation(inst)
    return is_scoped and known_bits(inst.args[0]) != Scope.Subgroup


def _is_across_workgroup(inst: Inst) -> bool:
    return inst.op in _COLLECTIVES and known_bits(inst.args[0]) == Scope.Workgroup


class _Groups(Builder):
    def __init__(self, interface: Interface) -> None:
        super().__init__(interface.module)
        self._interface = interface
        self._helpers: dict[tuple[int, int, Type], Function] = {}
        # The local memory that values pass through, as each function that needs it knows it.
        self._rooms: dict[Function, Inst] = {}
        self._room = self.u32(0)
        self._passes_room = False

    def make_room(self, users: list[Function]) -> None:
        """Each invocation has one slot, for the widest value that its kernel passes.

        If kernels differ in that, the functions that they call take the room as an argument.
        """
        widths: dict[Function, int] = {}
        for function in users:
            passed = [each.type for each in function.instructions() if _is_across_workgroup(each)]
            if passed:
                widths[function] = max([round_up(self.types.size(type), 4) for type in passed])
        if not widths:
            return
        usage = Usage(self.module)
        needing = usage.with_callers(list(widths))
        variables: dict[tuple[object, ...], Inst] = {}
        for kernel in self._interface.kernels:
            function = kernel.entry.function
            if function in needing:
                width = max([widths.get(each, 0) for each in usage.reached_functions(function)])
                key = (width, kernel.size[0], kernel.size[1], kernel.size[2])
                if key not in variables:
                    variables[key] = self._new_room(kernel, width)
                self._room = self._rooms[function] = variables[key]
        self._passes_room = len(variables) > 1
        if self._passes_room:
            self._hand_down([each for each in self.module.functions if each in needing])

    def _new_room(self, kernel: Kernel, width: int) -> Inst:
        interface, types, space = self._interface, self.types, StorageClass.Workgroup
        x, y, z = kernel.size
        count = interface.derive(op.IMul, x, y, "workgroup_area")
        count = interface.derive(op.IMul, count, z, "workgroup_volume")
        room = types.operand(interface.sized_array(types.array(types.u8, width), count))
        self.replacing(kernel.entry.function)
        variable = self.make(op.UntypedVariableKHR, types.untyped_pointer(space), [room], (space,))
        variable.name = "collective"
        self.module.globals.append(variable)
        return variable

    def _hand_down(self, functions: list[Function]) -> None:
        for function in functions:
            if function not in self._rooms:
                self._rooms[function] = add_parameter(
                    self.module, function, self._room.type, "room"
                )
        for function in functions:
            for inst in function.instructions():
                if inst.op == op.FunctionCall and inst.args[0] in self._rooms:
                    inst.args.append(self._rooms[function])

    def lower(self, function: Function) -> None:
        self._room = self._rooms.get(function, self._room)
        for block in function.blocks:
            self._lower_block(block)
        function.follow_forwards()

    def _lower_block(self, block: Block) -> None:
        self.out = []
        for inst in block.body:
            if _is_across_workgroup(inst):
                self.replacing(inst)
                inst.forward = self._across_workgroup(inst)
            elif _is_collective(inst):
                message = f"Op{opcode_name(inst.op)} has a scope that shaders lack"
                raise self.module.unsupported(inst, message, "use a sub-group or a workgroup")
            else:
                self.out.append(inst)
        block.body = self.out

    def _across_workgroup(self, inst: Inst) -> Inst:
        value = inst.args[1]
        if value.type.op == op.TypeBool:
            value = self.select(value, self.u32(1), self.u32(0))
        arguments = [value]
        if inst.op == op.GroupBroadcast:
            arguments.append(self._linear_id(inst.args[2]))
        if self._passes_room:
            arguments.append(self._room)
        operation = inst.literals[0] if inst.literals else GroupOperation.Reduce
        key = (inst.op, operation, value.type)
        if key not in self._helpers:
            self._helpers[key] = self._new_helper(inst.op, operation, arguments)
        result = self.emit(op.FunctionCall, value.type, [self._helpers[key], *arguments])
        if inst.type.op == op.TypeBool:
            bit = self.binary_by(op.BitwiseAnd, result, 1)
            return self.compare(op.INotEqual, bit, self.u32(0))
        return result

    def _linear_id(self, id: Inst) -> Inst:
        if id.type.op != op.TypeVector:
            return self.resize(id, self.types.u32)
        size = self._builtin(BuiltIn.WorkgroupSize, 3)
        linear = self.u32(0)
        for axis in reversed(range(id.type.count)):
            linear = self.binary(op.IMul, self.extract(size, axis), linear)
            lane = self.resize(self.extract(id, axis), self.types.u32)
            linear = self.binary(op.IAdd, linear, lane)
        return linear

    def _new_helper(self, opcode: int, operation: int, arguments: list[Inst]) -> Function:
        caller, callers_room = self.out, self._room
        signature = self.types.function(arguments[0].type, [each.type for each in arguments])
        stem = opcode_name(opcode).removeprefix("Group").removesuffix("KHR").lower()
        helper = Function(signature, f"work_group_{_SCANS.get(operation, '')}{stem}")
        helper.source_pos = self.source_pos
        self.module.functions.append(helper)
        self._enter(helper)
        value = helper.parameters[0]
        value.name = "value"
        if self._passes_room:
            self._room = helper.parameters[-1]
        own = self._builtin(BuiltIn.LocalInvocationIndex, 1)
        self.store(self._slot(value.type, own), value)
        self._barrier()
        if opcode == op.GroupBroadcast:
            result = self._read(value.type, helper.parameters[1])
        else:
            result = self._scan(helper, opcode, operation, own)
        self._barrier()
        helper.blocks[-1].terminator = self.make(op.ReturnValue, self.types.void, [result])
        self.out, self._room = caller, callers_room
        return helper

    def _scan(self, helper: Function, opcode: int, operation: int, own: Inst) -> Inst:
        """Hillis and Steele's scan: each round doubles the run of values that a slot sums up."""
        type, combine = helper.result_type, _COLLECTIVES[opcode]
        size = self._builtin(BuiltIn.WorkgroupSize, 3)
        count = self.binary(op.IMul, self.extract(size, 0), self.extract(size, 1))
        count = self.binary(op.IMul, count, self.extract(size, 2))
        start, loop = helper.blocks[0], self._enter(helper)
        distance = Phi(self.types.u32, [self.u32(1)], [start, loop])
        distance.name = "reach"
        loop.phis.append(distance)
        has_partner = self.compare(op.UGreaterThanEqual, own, distance)
        partner = self.select(has_partner, self.binary(op.ISub, own, distance), own)
        earlier, mine = self._read(type, partner), self._read(type, own)
        self._barrier()
        total = self.select(has_partner, self.emit(combine, type, [earlier, mine]), mine)
        self.store(self._slot(type, own), total)
        self._barrier()
        distance.args.append(self.binary(op.IAdd, distance, distance))
        goes_on = self.compare(op.ULessThan, distance.args[1], count)
        self.branch(start, loop)
        self.branch_if(loop, goes_on, loop, self._enter(helper))
        if operation == GroupOperation.InclusiveScan:
            return total
        if operation == GroupOperation.Reduce:
            return self._read(type, self.binary_by(op.ISub, count, 1))
        is_first = self.compare(op.IEqual, own, self.u32(0))
        previous = self.select(is_first, own, self.binary_by(op.ISub, own, 1))
        neutral = self.constants.number(type, identity(AMONG_ACTIVE[opcode], type.scalar.width))
        return self.select(is_first, neutral, self._read(type, previous))

    def _enter(self, helper: Function) -> Block:
        helper.blocks.append(self.new_block(""))
        self.out = helper.blocks[-1].body
        return helper.blocks[-1]

    def _barrier(self) -> None:
        scope = self.u32(Scope.Workgroup)
        semantics = self.u32(MemorySemantics.AcquireRelease | MemorySemantics.WorkgroupMemory)
        self.emit(op.ControlBarrier, self.types.void, [scope, scope, semantics])

    def _builtin(self, builtin: int, lanes: int) -> Inst:
        """A load in the form that `work_items` lowers."""
        type = self.types.vector(self.types.u32, lanes) if lanes > 1 else self.types.u32
        origin = self.module.entry_points[0].function
        variable = new_variable(self.module, StorageClass.Input, type, "", origin)
        variable.decorate(Decoration.BuiltIn, (builtin,))
        self.module.globals.append(variable)
        return self.load(variable)

    def _slot(self, type: Type, index: Inst) -> Inst:
        args = [self.types.operand(type), self._room, index]
        return self.emit(op.UntypedInBoundsPtrAccessChainKHR, self._room.type, args)

    def _read(self, type: Type, index: Inst) -> Inst:
        return self.emit(op.Load, type, [self._slot(type, index)])
