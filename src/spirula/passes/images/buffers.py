"""A storage buffer that holds an image's texels, and the functions that reach them.

Where the buffer's length cannot tell the image's size, a header does: the width, the height, the
depth or layers, and the texels from one row to the next. Outside the image, a read gives zeros and
a write does nothing.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, MemorySemantics, Scope, StorageClass
from spirula.ir import opcodes
from spirula.ir.builder import Builder
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.module import Function, Module
from spirula.ir.values import Annotation, Inst, Type
from spirula.passes.common.editing import Helper, chain, new_variable
from spirula.passes.common.formulas import Formulas, Number
from spirula.passes.images.formats import TexelFormat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

_HEADER_BYTES: Final = 16


class TexelBuffer:
    """Methods emit a call with `caller`. `build`, which is another builder, writes the callees.

    Coordinates are a list of `u32`: x alone without a header, and x, y and z with one.
    """

    def __init__(
        self, build: Formulas, name: str, format: TexelFormat, has_header: bool, origin: Inst
    ) -> None:
        types = build.types
        self.format = format
        self.texel = types.vector(format.scalar(types), 4)
        self._build = build
        self.has_header = has_header
        self._stored = format.stored(types)
        self._per_word = max(4 // format.size, 1)
        self._helpers: dict[tuple[object, ...], Function] = {}
        members = {"size": types.vector(types.u32, 4)} if has_header else {}
        members["texels"] = types.runtime_array(self._stored, max(format.size, 4))
        block = types.struct(list(members.values()), "Texels")
        block.decorations = [Annotation(Decoration.Block)]
        for index, member in enumerate(members):
            block.member_names[index] = member
            offset = Annotation(Decoration.Offset, (index * _HEADER_BYTES,))
            block.member_decorations[index] = [offset]
        self.variable = new_variable(build.module, StorageClass.StorageBuffer, block, name, origin)

    def describe(self) -> dict[str, object]:
        """The reflection's `texels`."""
        offset = _HEADER_BYTES if self.has_header else 0
        return {"format": self.format.name, "size": self.format.size, "offset": offset}

    def sizes(self, caller: Builder, query: Inst) -> list[Inst]:
        """The size along each coordinate."""
        if self._per_word > 1 and not self.has_header:
            message = (
                f"a buffer's size does not tell how many texels of {self.format.name} it holds"
            )
            raise caller.module.unsupported(query, message, "pass their number as a value")
        return self._extent(caller)[:3]

    def read(self, caller: Builder, at: list[Inst]) -> Inst:
        return self._call(caller, ("read",), self.texel, at, [], self._read)

    def write(self, caller: Builder, at: list[Inst], texel: Inst) -> Inst:
        values = [caller.bitcast(texel, self.texel)]
        return self._call(caller, ("write",), caller.types.void, at, values, self._write)

    def update(self, caller: Builder, at: list[Inst], atomic: Inst) -> Inst:
        """Repeat an atomic on a texel, which is one word. Its scope and semantics are constants."""
        build = self._build
        count = 3 if atomic.op == op.AtomicCompareExchange else 2
        order = atomic.args[1 : 1 + count]
        if not all(map(is_constant, order)):
            raise build.module.invalid(atomic, "a shader's scopes and semantics must be constants")

        def repeat(index: Number, values: list[Inst]) -> Inst:
            return build.emit(atomic.op, atomic.type, [self._pointer(index), *order, *values])

        key = ("update", atomic.op, *order)
        return self._call(caller, key, atomic.type, at, atomic.args[1 + count :], repeat)

    def _read(self, index: Number, values: list[Inst]) -> Inst:
        stored = Number(self._build, self._build.load(self._pointer(index)))
        if self._per_word > 1:
            stored = stored >> self._shift(index)
        return self.format.decode(stored).inst

    def _write(self, index: Number, values: list[Inst]) -> Inst:
        build, pointer = self._build, self._pointer(index)
        stored = self.format.encode(Number(build, values[0]))
        if self._per_word == 1:
            return build.store(pointer, stored.inst)
        # Other invocations may be writing the rest of the word.
        shift, place = self._shift(index), [pointer, build.u32(Scope.Device), build.u32(0)]
        others = ~(stored.like((1 << 8 * self.format.size) - 1) << shift)
        build.emit(op.AtomicAnd, stored.type, [*place, others.inst])
        return build.emit(op.AtomicOr, stored.type, [*place, (stored << shift).inst])

    def _shift(self, index: Number) -> Number:
        return index % self._per_word * (8 * self.format.size)

    def _pointer(self, index: Number) -> Inst:
        path = [self._build.u32(1 if self.has_header else 0), (index / self._per_word).inst]
        return chain(self._build, self.variable, path, self._stored)

    def _extent(self, b: Builder) -> list[Inst]:
        if not self.has_header:
            length = b.emit(op.ArrayLength, b.types.u32, [self.variable], (0,))
            return [b.binary_by(op.IMul, length, self._per_word)]
        header = b.load(chain(b, self.variable, [b.u32(0)], b.types.vector(b.types.u32, 4)))
        return [b.extract(header, lane) for lane in range(4)]

    def _call(
        self,
        caller: Builder,
        key: tuple[object, ...],
        result: Type,
        at: list[Inst],
        values: list[Inst],
        access: Callable[[Number, list[Inst]], Inst],
    ) -> Inst:
        """`key` starts with the helper's verb. `access` takes the texel's index and the values."""
        if key not in self._helpers:
            build = self._build
            build.source_pos = caller.source_pos
            helper = Helper(build, f"{key[0]}_{self.variable.name or 'texel'}", result)
            helper.builder = build
            names = [*"xyz"[: len(at)], "value", "expected"]
            parameters = [
                helper.take(build.make(op.FunctionParameter, each.type, []), names[position])
                for position, each in enumerate(at + values)
            ]
            head = helper.begin()
            index, is_inside = self._locate([Number(build, each) for each in parameters[: len(at)]])
            inside = helper.begin()
            value = access(index, parameters[len(at) :])
            is_void = result is build.types.void
            helper.leave(inside, None if is_void else value)
            outside = helper.begin()
            helper.leave(outside, None if is_void else build.constants.zero(result))
            build.branch_if(head, is_inside.inst, inside, outside)
            self._helpers[key] = helper.function
        return caller.emit(op.FunctionCall, result, [self._helpers[key], *at, *values])

    def _locate(self, at: list[Number]) -> tuple[Number, Number]:
        size = [Number(self._build, each) for each in self._extent(self._build)]
        if not self.has_header:
            return at[0], at[0] < size[0]
        is_inside = (at[0] < size[0]) & (at[1] < size[1]) & (at[2] < size[2])
        return (at[2] * size[1] + at[1]) * size[3] + at[0], is_inside


def order_texels_as_buffers(module: Module) -> None:
    """What orders images must now also order the buffers that stand for some."""
    for function in module.functions:
        for inst in function.instructions():
            if inst.op in (op.ControlBarrier, op.MemoryBarrier) or opcodes.is_atomic(inst.op):
                at = 1 if inst.op == op.MemoryBarrier else 2
                bits = known_bits(inst.args[at]) or 0
                if bits & MemorySemantics.ImageMemory:
                    bits |= MemorySemantics.UniformMemory
                    inst.args[at] = module.constants.number(inst.args[at].type, bits)
