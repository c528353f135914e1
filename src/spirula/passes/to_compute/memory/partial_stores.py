"""Stores to a part of a word of shared memory, whose other bytes may be other invocations'.

Each changes the word in one atomic step, so racing stores leave one of the values that were stored.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import MemorySemantics, Scope, StorageClass
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.graph import Phi
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst


def element_pointer(build: Builder, variable: Inst, index: Inst) -> Inst:
    space, array = variable.type.space, variable.type.element
    indices = [index]
    if space == StorageClass.StorageBuffer:
        array, indices = array.members[0], [build.u32(0), index]
    pointer = build.types.pointer(space, array.element)
    return build.emit(op.AccessChain, pointer, [variable, *indices])


def on_part(build: Builder, opcode: int, word: Inst, values: list[Inst], is_volatile: bool) -> Inst:
    """An atomic operation for an access to some of a word's bytes.

    For a plain access it has the scope `Invocation`, since it signals to nobody.
    `lower_synchronization` widens that.
    """
    scope = build.u32(Scope.Device if is_volatile else Scope.Invocation)
    orders = [build.u32(MemorySemantics.Relaxed)] * (2 if opcode == op.AtomicCompareExchange else 1)
    return build.emit(opcode, build.types.u32, [word, scope, *orders, *values])


class PartialStores:
    def __init__(self, module: Module) -> None:
        self._module = module
        self.functions: dict[tuple[Inst, bool], Function] = {}

    def store(
        self, build: Builder, variable: Inst, operands: list[Inst], is_volatile: bool
    ) -> None:
        """The operands are the index of the word, a mask, and the bits to put under the mask."""
        index, mask, bits = operands
        is_cleared = _unshifted(bits) == 0
        if is_cleared or bits is mask:
            word = element_pointer(build, variable, index)
            opcode = op.AtomicAnd if is_cleared else op.AtomicOr
            value = build.binary_by(op.BitwiseXor, mask, -1) if is_cleared else mask
            on_part(build, opcode, word, [value], is_volatile)
            return
        key = (variable, is_volatile)
        if key not in self.functions:
            self.functions[key] = self._loop(variable, is_volatile)
        build.emit(op.FunctionCall, build.types.void, [self.functions[key], *operands])

    def _loop(self, variable: Inst, is_volatile: bool) -> Function:
        build = Builder(self._module)
        build.replacing(variable)
        void, u32 = build.types.void, build.types.u32
        name = f"store_bits_to_{variable.name or 'memory'}"
        function = Function(build.types.function(void, [u32, u32, u32]), name)
        function.source_pos = variable.source_pos
        index, mask, bits = function.parameters
        index.name, mask.name, bits.name = "index", "mask", "bits"
        function.blocks = [build.new_block("") for _ in range(3)]
        entry, attempt, done = function.blocks

        build.out = entry.body
        first = on_part(build, op.AtomicLoad, element_pointer(build, variable, index), [], False)
        build.branch(entry, attempt)

        build.out = attempt.body
        old = Phi(u32, [first], [entry, attempt])
        old.name = "old"
        attempt.phis.append(old)
        kept = build.binary(op.BitwiseAnd, old, build.unary(op.Not, mask))
        values = [build.binary(op.BitwiseOr, kept, bits), old]
        word = element_pointer(build, variable, index)
        old.args.append(on_part(build, op.AtomicCompareExchange, word, values, is_volatile))
        build.branch_if(attempt, build.compare(op.IEqual, old.args[1], old), done, attempt)
        done.terminator = build.make(op.Return, void, [])
        return function


def _unshifted(bits: Inst) -> int | None:
    return known_bits(bits.args[0] if bits.op == op.ShiftLeftLogical else bits)
