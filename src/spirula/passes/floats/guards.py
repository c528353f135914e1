"""Pass values through an operation that changes nothing, where a driver cannot know that.

A guard ors a value's bits with a zero that is computed from a built-in input. Unlike exclusive
ors, two of them in a row do not cancel. A *variant* shifts the zero, which makes it another value.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, ExecutionModel, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.graph import Block
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.values import Inst, Type, decoration_value, insert_after_variables
from spirula.passes.common.editing import Helper, new_variable, variables_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_COMPUTE: Final = (ExecutionModel.GLCompute, ExecutionModel.Kernel)
# An input that each stage has: its name, its lanes, and whether it is a float.
_INPUTS: Final = {
    **dict.fromkeys(_COMPUTE, (BuiltIn.NumWorkgroups, "num_groups", 3, False)),
    ExecutionModel.Vertex: (BuiltIn.VertexIndex, "vertex_index", 1, False),
    ExecutionModel.Fragment: (BuiltIn.FragCoord, "position", 4, True),
}


class Guards(Builder):
    """Collects the operands and the results to guard, and then inserts all the guards."""

    def __init__(self, module: Module) -> None:
        super().__init__(module)
        # The variant for each position among an instruction's operands.
        self._operands: dict[Inst, dict[int, int]] = {}
        self.results: set[Inst] = set()
        self._helpers: dict[Type, Function] = {}
        self._variable: Inst | None = None
        # Of the function at hand: what computes its zeros, and each variant.
        self._prologue: list[Inst] = []
        self._zeros: dict[int, Inst] = {}

    def add(self, inst: Inst, position: int, variant: int) -> None:
        variants = self._operands.setdefault(inst, {})
        variants[position] = max(variant, variants.get(position, 0))

    def has(self, inst: Inst, position: int) -> bool:
        return inst in self._operands and position in self._operands[inst]

    def insert(self) -> None:
        if not self._operands and not self.results:
            return
        for function in list(self.module.functions):
            self._prologue, self._zeros = [], {}
            for block in function.blocks:
                self._guard_body(block)
            for block in function.blocks:
                self._guard_phis(block)
            insert_after_variables(function.blocks[0].body, self._prologue)
        if self._variable is not None:
            self._fill(self._variable)

    def _guard_body(self, block: Block) -> None:
        self.out = []
        for inst in block.body:
            self.replacing(inst)
            for position, variant in self._operands.get(inst, {}).items():
                inst.args[position] = self._guarded(inst.args[position], variant)
            if inst in self.results:
                plain = self.emit(inst.op, inst.type, inst.args, inst.literals)
                plain.decorations, inst.decorations = inst.decorations, None
                inst.become(op.FunctionCall, [self._helper(inst.type), plain, self._zero(0)])
            self.out.append(inst)
        block.body = self.out

    def _guard_phis(self, block: Block) -> None:
        for phi in block.phis:
            self.replacing(phi)
            for position, variant in self._operands.get(phi, {}).items():
                self.out = phi.sources[position].body
                phi.args[position] = self._guarded(phi.args[position], variant)

    def _guarded(self, value: Inst, variant: int) -> Inst:
        args = [self._helper(value.type), value, self._zero(variant)]
        return self.emit(op.FunctionCall, value.type, args)

    def _helper(self, type: Type) -> Function:
        if type not in self._helpers:
            helper = Helper(self, "opaque", type)
            block = helper.begin()
            value = helper.take(self.make(op.FunctionParameter, type, []), "x")
            zero = helper.take(self.make(op.FunctionParameter, self.types.u32, []), "zero")
            helper.leave(block, _hidden(helper.builder, value, zero))
            self._helpers[type] = helper.function
        return self._helpers[type]

    def _zero(self, variant: int) -> Inst:
        if variant not in self._zeros:
            out, self.out = self.out, self._prologue
            if variant:
                zero = self.binary_by(op.ShiftLeftLogical, self._zero(0), variant)
            else:
                zero = self._first_zero()
            zero.name = f"zero_{variant}" if variant else "zero"
            self._zeros[variant], self.out = zero, out
        return self._zeros[variant]

    def _first_zero(self) -> Inst:
        """In a compute shader it stays out of memory, so that WGSL sees that it is uniform."""
        entries = self.module.entry_points
        if all(entry.model in _COMPUTE for entry in entries):
            return self._from_input(entries[0])
        if self._variable is None:
            space, origin = StorageClass.Private, entries[0].function
            self._variable = new_variable(self.module, space, self.types.u32, "hidden_zero", origin)
            self.module.globals.append(self._variable)
        return self.load(self._variable)

    def _fill(self, variable: Inst) -> None:
        for entry in self.module.entry_points:
            if entry.model in _INPUTS:
                self.out = []
                self.replacing(entry.function)
                self.store(variable, self._from_input(entry))
                insert_after_variables(entry.function.blocks[0].body, self.out)

    def _from_input(self, entry: EntryPoint) -> Inst:
        value = self.load(self._input(entry))
        word = self.bitcast(self.extract(value, 0) if value.type.members else value, self.types.u32)
        if entry.model in _COMPUTE:
            never = self.compare(op.IEqual, word, self.u32(0))
            word = self.bitcast(self.extract(value, 1), self.types.u32)
        else:  # These inputs can be anything, but 1 is no palindrome.
            palindrome = self.binary(op.BitwiseXor, word, self.unary(op.BitReverse, word))
            never = self.compare(op.IEqual, palindrome, self.u32(1))
        # A choice of two constants would let a driver work out each case.
        return self.select(never, word, self.u32(0))

    def _input(self, entry: EntryPoint) -> Inst:
        module, types = self.module, self.types
        builtin, name, lanes, is_float = _INPUTS[entry.model]
        for variable in variables_in(module, StorageClass.Input):
            if decoration_value(variable.decorations, Decoration.BuiltIn) == builtin:
                return variable
        scalar = types.f32 if is_float else types.u32
        type = types.vector(scalar, lanes) if lanes > 1 else scalar
        variable = new_variable(module, StorageClass.Input, type, name, entry.function)
        variable.decorate(Decoration.BuiltIn, (builtin,))
        module.globals.append(variable)
        return variable


def _hidden(build: Builder, value: Inst, zero: Inst) -> Inst:
    """Each lane has a zero of its own, or a dot product could factor equal lanes out."""
    types, type = build.types, value.type
    width, count = type.scalar.width, type.lanes
    zeros = [build.binary_by(op.IMul, zero, 2 * lane + 1) for lane in range(count)]
    if width == 64:
        pair, lanes = types.vector(types.u32, 2), []
        for lane in range(count):
            words = build.bitcast(build.extract(value, lane) if count > 1 else value, pair)
            words = build.binary(op.BitwiseOr, words, build.splat(zeros[lane], 2))
            lanes.append(build.bitcast(words, type.scalar))
        return build.construct(type, lanes) if count > 1 else lanes[0]
    zero = build.construct(types.vector(types.u32, count), zeros) if count > 1 else zero
    if width == 16 and type.scalar.op == op.TypeFloat:  # WGSL cannot reach the bits of a half.
        is_zero = build.compare(op.IEqual, zero, build.like(zero, 0))
        return build.select(is_zero, value, build.emit(op.ConvertUToF, type, [zero]))
    bits = build.bitcast(value, types.shaped_like(type, types.integer(width)))
    return build.bitcast(build.binary(op.BitwiseOr, bits, build.resize(zero, bits.type)), type)
