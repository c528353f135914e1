"""Emulated sub-groups: runs of consecutive invocations, which pass values through workgroup memory.

An operation is written as `meet`, then any number of `take`s and `fold`s, then `part`. Here all of
the workgroup is in step, so plain barriers do. `rounds.py` has the same for when it is not.
"""

from __future__ import annotations

from spirula.analysis.spec_values import default_value
from spirula.grammar import op
from spirula.grammar.enums import BuiltIn, MemoryAccess, Scope, StorageClass
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst, Type, insert_after_variables
from spirula.passes.barriers.workgroup import (
    LOCAL_FENCE,
    barrier,
    load_input,
    local_index,
    variable_for,
    word_at,
)
from spirula.passes.common.formulas import Formulas, Loop, Number
from spirula.passes.common.words import covered_bits, from_words, to_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

# Each word that a lane can pass at once takes an array, so a larger value goes in parts.
MOST_BYTES: Final = 16
# CUDA's limit. An OpenCL module's arrays are sized before the launch is known.
_MOST_INVOCATIONS: Final = 1024
_ALL: Final = 0xFFFFFFFF


class Shape:
    """How an entry point's workgroup is divided."""

    def __init__(
        self, function: Function, extents: list[Inst], size: int, has_square_quads: bool
    ) -> None:
        self.function = function
        # Three constants or overrides; none if the launch says.
        self.extents = extents
        # A power of two.
        self.size = size
        # 0 unless it is fixed.
        self.invocations = fixed_invocations(extents)
        self.is_single = 0 < self.invocations <= size
        self.are_full = self.invocations > 0 and self.invocations % size == 0
        # Whether four lanes in a row are a square of invocations.
        self.has_square_quads = has_square_quads


def fixed_invocations(extents: list[Inst]) -> int:
    count = 1 if extents else 0
    for extent in extents:
        count *= known_bits(extent) or 0
    return count


class Lanes(Formulas):
    def __init__(self, module: Module, shape: Shape) -> None:
        super().__init__(module)
        self.shape = shape
        self.size = shape.size
        self.replacing(shape.function)
        # What stands first in the entry point, where it dominates whatever the rest becomes.
        self.prologue = self.out
        extents = self._extents()
        self.invocations = extents[0] * extents[1] * extents[2]
        self.index = self._position(extents)
        self.lane = self.index & self.size - 1
        # The index of lane 0, and the number of lanes, which the last sub-group may be short of.
        self.start = self.word(0) if shape.is_single else self.index - self.lane
        rest = self.invocations - self.start
        self.count = (
            self.word(self.size) if shape.are_full else (rest < self.size).pick(rest, self.size)
        )
        # The lanes that the present operation names, if it is one of CUDA's.
        self.mask: Number | None = None
        self._arrays: dict[str, Inst] = {}
        self._length: Inst | None = None
        self._has_met = False

    def word(self, value: int) -> Number:
        return Number(self, self.u32(value))

    def begin(self, blocks: list[Block]) -> None:
        """Write on in the last of these blocks, and add new ones to them."""
        self._blocks = blocks
        self.out = self.block.body

    def finish(self) -> None:
        insert_after_variables(self.shape.function.blocks[0].body, self.prologue)

    def meet(self, value: Number | None) -> None:
        """Wait for the lanes that take part, and offer them a value."""
        if value is not None:
            for position, word in enumerate(self._words(value)):
                self.store(self.slot(f"exchange_{position}", self.index), word)
            barrier(self, Scope.Workgroup, Scope.Workgroup, LOCAL_FENCE)
            self._has_met = True

    def part(self) -> None:
        """No lane takes anything after this."""
        if self._has_met:
            barrier(self, Scope.Workgroup, Scope.Workgroup, LOCAL_FENCE)
            self._has_met = False

    def synchronize(self, scope: int, semantics: int) -> None:
        """A sub-group's barrier."""
        barrier(self, Scope.Workgroup, scope, semantics)

    def are_all_active(self) -> bool:
        return self.mask is None or self.mask.known == _ALL

    def takes_part(self, lane: Number) -> Number:
        """Of a lane below `count`."""
        if self.mask is None or self.mask.known == _ALL:
            return Number(self, self.constants.number(self.types.boolean, 1))
        return (self.mask >> lane & 1).differs(0)

    def take(self, type: Type, lane: Number) -> Number:
        """What a lane below `size` has offered."""
        index = self.start + lane
        words = {
            position: self.read(f"exchange_{position}", index).inst
            for position in covered_bits(self.types, type)
        }
        return Number(self, from_words(self, type, 0, words))

    def fold(
        self, first: Number, end: Number, total: Number, step: Callable[[Number, Number], Number]
    ) -> Number:
        """`step(total, lane)` for each lane from `first` up to `end` that takes part."""
        loop = Loop([first, total])
        lane, total = loop.values
        loop.runs_while(lane < end)
        loop.repeats_with([lane + 1, self.takes_part(lane).pick(step(total, lane), total)])
        return total

    def slot(self, name: str, index: Number) -> Inst:
        """In an array with a word for each invocation."""
        if name not in self._arrays:
            self._arrays[name] = self.shared(name, self._array_type())
        return word_at(self, self._arrays[name], index.inst)

    def read(self, name: str, index: Number) -> Number:
        # PoCL 7 would repeat a plain load after the next barrier, to spare keeping its value.
        access: tuple[int, ...] = (
            () if self.module.target.runs_shaders else (MemoryAccess.Volatile,)
        )
        return Number(self, self.emit(op.Load, self.types.u32, [self.slot(name, index)], access))

    def shared(self, name: str, type: Type) -> Inst:
        return variable_for(self.module, StorageClass.Workgroup, type, name, self.shape.function)

    def _words(self, value: Number) -> list[Inst]:
        words: dict[int, Inst] = {}
        to_words(self, value.inst, 0, words)
        return [self.bitcast(words[position], self.types.u32) for position in range(len(words))]

    def _extents(self) -> list[Number]:
        if self.shape.extents:
            return [Number(self, each).bits() for each in self.shape.extents]
        return self._input(BuiltIn.WorkgroupSize)

    def _input(self, builtin: int) -> list[Number]:
        return Number(self, load_input(self, self.shape.function, builtin, 3)).lanes()

    def _position(self, extents: list[Number]) -> Number:
        if not self.shape.has_square_quads:
            return Number(self, local_index(self, self.shape.function))
        x, y, z = self._input(BuiltIn.LocalInvocationId)
        rows = (z * extents[1] + (y & ~1)) * extents[0]
        return rows + ((x & ~1) << 1 | (y & 1) << 1 | x & 1)

    def _array_type(self) -> Type:
        """It ends with a whole sub-group, so that any lane can be read."""
        types, shape = self.types, self.shape
        if shape.invocations or not shape.extents:
            count = shape.invocations or _MOST_INVOCATIONS
            return types.array(types.u32, count + -count % self.size)
        if self._length is None:
            self._length = shape.extents[0]
            steps = [(op.IMul, shape.extents[1]), (op.IMul, shape.extents[2])]
            steps += [(op.IAdd, self.u32(self.size - 1)), (op.UDiv, self.u32(self.size))]
            for opcode, operand in [*steps, (op.IMul, self.u32(self.size))]:
                if known_bits(operand) != (0 if opcode == op.IAdd else 1):
                    args = [self._length, operand]
                    self._length = self.make(op.SpecConstantOp, types.u32, args, (opcode,))
                    self.module.globals.append(self._length)
            self._length.name = self._length.name or "lanes_in_workgroup"
        count = known_bits(default_value(self.module, self._length) or self._length) or 1
        return types.get(op.TypeArray, [types.u32], (), [self._length], count)
