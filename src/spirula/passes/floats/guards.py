"""Pass values through an operation that changes nothing, where a driver cannot know that.

A guard ors a value's bits with a zero that is computed from a built-in input. Unlike exclusive
ors, two of them in a row do not cancel. A *variant* shifts the zero, which makes it another value.
"""

from __future__ import annotations

from spirula.analysis.scopes import Scopes
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, Decoration, ExecutionModel, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.graph import Block, Phi
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.values import Inst, Type, decoration_value, insert_after_variables
from spirula.passes.common.editing import Helper, new_variable, variables_in
from spirula.passes.floats.algebra import is_float
from spirula.passes.floats.fast_math import is_precise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

_UNGUARDED: Final = -1
_NO_VARIANTS: Final[list[int]] = []
_COMPUTE: Final = (ExecutionModel.GLCompute, ExecutionModel.Kernel)
# An input that each stage has: its name, its lanes, and whether it is a float.
_INPUTS: Final = {
    **dict.fromkeys(_COMPUTE, (BuiltIn.NumWorkgroups, "num_groups", 3, False)),
    ExecutionModel.Vertex: (BuiltIn.VertexIndex, "vertex_index", 1, False),
    ExecutionModel.Fragment: (BuiltIn.FragCoord, "position", 4, True),
}


class Guards(Builder):
    """Collects the operands and the results to guard, and then inserts a function's guards."""

    def __init__(self, module: Module) -> None:
        super().__init__(module)
        # By `Inst.mark`: an instruction, and the variant or `_UNGUARDED` for each of its operands.
        self._users: list[Inst] = []
        self._variants: list[list[int]] = []
        self._results: set[Inst] = set()
        self._helpers: dict[Type, Function] = {}
        self._variable: Inst | None = None
        self._inputs: dict[int, Inst] = {}
        self._is_compute = all(entry.model in _COMPUTE for entry in module.entry_points)
        # Of the function at hand: what computes its zeros, and each variant.
        self._prologue: list[Inst] = []
        self._zeros: dict[int, Inst] = {}
        # For each variant, the latest guard of each value. Its mark is the index of its block.
        self._latest: dict[int, dict[Inst, Inst]] = {}

    def add(self, inst: Inst, position: i64, variant: i64) -> None:
        variants = self._variants_of(inst)
        if not variants:
            variants = [_UNGUARDED] * len(inst.args)
            inst.mark = len(self._users)
            self._users.append(inst)
            self._variants.append(variants)
        if variant > variants[position]:
            variants[position] = variant

    def has(self, inst: Inst, position: i64) -> bool:
        variants = self._variants_of(inst)
        return 0 <= position < len(variants) and variants[position] != _UNGUARDED

    def _variants_of(self, inst: Inst) -> list[int]:
        has_some = 0 <= inst.mark < len(self._users) and self._users[inst.mark] is inst
        return self._variants[inst.mark] if has_some else _NO_VARIANTS

    def isolate_precise(self, function: Function) -> None:
        """Leave a driver nothing to see of each precise operation but itself."""
        for block in function.blocks:
            for inst in block.body:
                if is_precise(inst):
                    self._isolate(inst)

    def _isolate(self, inst: Inst) -> None:
        for position, arg in enumerate(inst.args):
            if is_float(arg.type) and (position or arg not in self._results):
                self.add(inst, position, position)
        if is_float(inst.type):
            self._results.add(inst)

    def insert(self, function: Function, scopes: Scopes) -> None:
        """Equal guards are one, as they would be once a driver has inlined them."""
        self._prologue, self._zeros, self._latest = [], {}, {}
        leaving = self._phis_by_source(function)
        for block in scopes.preorder():
            self.out = []
            for inst in block.body:
                self._guard_instruction(inst, block, scopes)
                self.out.append(inst)
            for phi, position, variant in leaving.get(block) or []:
                self.replacing(phi)
                phi.args[position] = self._guarded(phi.args[position], variant, block, scopes)
            block.body = self.out
        insert_after_variables(function.blocks[0].body, self._prologue)

    def finish(self) -> None:
        """Have each entry point set the zero, if that is in a variable."""
        variable = self._variable
        for entry in self.module.entry_points:
            if variable is not None and entry.model in _INPUTS:
                self.out = []
                self.replacing(entry.function)
                self.store(variable, self._from_input(entry))
                insert_after_variables(entry.function.blocks[0].body, self.out)

    def _phis_by_source(self, function: Function) -> dict[Block, list[tuple[Phi, int, int]]]:
        """The position and the variant of each guard that stands at the end of a block."""
        leaving: dict[Block, list[tuple[Phi, int, int]]] = {}
        for block in function.blocks:
            for phi in block.phis:
                for position, variant in enumerate(self._variants_of(phi)):
                    if variant != _UNGUARDED:
                        source = phi.sources[position]
                        leaving.setdefault(source, []).append((phi, position, variant))
        return leaving

    def _guard_instruction(self, inst: Inst, block: Block, scopes: Scopes) -> None:
        variants = self._variants_of(inst)
        if variants:
            self.replacing(inst)
            for position, variant in enumerate(variants):
                if variant != _UNGUARDED:
                    inst.args[position] = self._guarded(inst.args[position], variant, block, scopes)
        if inst.decorations is not None and inst in self._results:
            self.replacing(inst)
            plain = self.emit(inst.op, inst.type, inst.args, inst.literals)
            plain.decorations, inst.decorations = inst.decorations, None
            inst.become(op.FunctionCall, [self._helper(inst.type), plain, self._zero(0)])

    def _guarded(self, value: Inst, variant: int, block: Block, scopes: Scopes) -> Inst:
        latest = self._latest.get(variant)
        if latest is None:
            latest = self._latest[variant] = {}
        guard = latest.get(value)
        if guard is None or not scopes.reaches(scopes.flow.blocks[guard.mark], block):
            args = [self._helper(value.type), value, self._zero(variant)]
            guard = latest[value] = self.emit(op.FunctionCall, value.type, args)
            guard.mark = block.index
        return guard

    def _helper(self, type: Type) -> Function:
        if type not in self._helpers:
            helper = Helper(self, _helper_name(type), type)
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
        if self._is_compute:
            return self._from_input(entries[0])
        if self._variable is None:
            space, origin = StorageClass.Private, entries[0].function
            self._variable = new_variable(self.module, space, self.types.u32, "hidden_zero", origin)
            self.module.globals.append(self._variable)
        return self.load(self._variable)

    def _from_input(self, entry: EntryPoint) -> Inst:
        if entry.model not in self._inputs:
            self._inputs[entry.model] = self._input(entry)
        value = self.load(self._inputs[entry.model])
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


def _helper_name(type: Type) -> str:
    name = "opaque" if type.lanes == 1 else f"opaque_vec{type.lanes}"
    if not is_float(type):
        return f"{name}_bits"
    return name if type.scalar.width == 32 else f"{name}_f{type.scalar.width}"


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
