"""Stores to a part of a word of shared memory, whose other bytes may be other invocations'.

Each changes the word in one atomic step, so racing stores leave one of the values that were stored.
In a fragment shader it takes two, which still leave the other bytes alone.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import ExecutionModel, MemorySemantics, Scope
from spirula.ir.addresses import selected_type
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.graph import Phi
from spirula.ir.module import Function, Module
from spirula.ir.values import Inst
from spirula.passes.common.editing import chain


def element_pointer(build: Builder, variable: Inst, path: list[Inst]) -> Inst:
    return chain(build, variable, path, selected_type(variable.type.element, path))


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
        self.functions: dict[tuple[object, ...], Function] = {}
        # A helper invocation's exchange never succeeds, so it would loop for ever.
        self._may_loop = all(each.model != ExecutionModel.Fragment for each in module.entry_points)

    def store(
        self,
        build: Builder,
        variable: Inst,
        path: list[Inst],
        mask: Inst,
        bits: Inst,
        is_volatile: bool,
    ) -> None:
        """Put `bits` under `mask` in the word that the indices of `path` lead to."""
        is_cleared, is_filled = _unshifted(bits) == 0, bits is mask
        if is_cleared or is_filled or not self._may_loop:
            word = element_pointer(build, variable, path)
            if not is_filled:
                others = build.binary_by(op.BitwiseXor, mask, -1)
                on_part(build, op.AtomicAnd, word, [others], is_volatile)
            if not is_cleared:
                on_part(build, op.AtomicOr, word, [bits], is_volatile)
            return
        # The members of structs are the function's own, and it is passed the other indices.
        members: list[Inst | None] = []
        passed: list[Inst] = []
        type = variable.type.element
        for index in path:
            members.append(index if type.op == op.TypeStruct else None)
            if type.op != op.TypeStruct:
                passed.append(build.resize(index, build.types.u32))
            type = selected_type(type, [index])
        parts: list[object] = [variable, is_volatile]
        parts.extend(members)
        key = tuple(parts)
        if key not in self.functions:
            self.functions[key] = self._loop(variable, members, is_volatile)
        build.emit(op.FunctionCall, build.types.void, [self.functions[key], *passed, mask, bits])

    def _loop(self, variable: Inst, members: list[Inst | None], is_volatile: bool) -> Function:
        build = Builder(self._module)
        build.replacing(variable)
        void, u32 = build.types.void, build.types.u32
        name = f"store_bits_to_{variable.name or 'memory'}"
        function = Function(build.types.function(void, [u32] * (members.count(None) + 2)), name)
        function.source_pos = variable.source_pos
        *indices, mask, bits = function.parameters
        mask.name, bits.name = "mask", "bits"
        for index in indices:
            index.name = "index"
        path = [member or indices.pop(0) for member in members]
        function.blocks = [build.new_block("") for _ in range(3)]
        entry, attempt, done = function.blocks

        build.out = entry.body
        first = on_part(build, op.AtomicLoad, element_pointer(build, variable, path), [], False)
        build.branch(entry, attempt)

        build.out = attempt.body
        old = Phi(u32, [first], [entry, attempt])
        old.name = "old"
        attempt.phis.append(old)
        kept = build.binary(op.BitwiseAnd, old, build.unary(op.Not, mask))
        values = [build.binary(op.BitwiseOr, kept, bits), old]
        word = element_pointer(build, variable, path)
        old.args.append(on_part(build, op.AtomicCompareExchange, word, values, is_volatile))
        build.branch_if(attempt, build.compare(op.IEqual, old.args[1], old), done, attempt)
        done.terminator = build.make(op.Return, void, [])
        return function


def _unshifted(bits: Inst) -> int | None:
    return known_bits(bits.args[0] if bits.op == op.ShiftLeftLogical else bits)
