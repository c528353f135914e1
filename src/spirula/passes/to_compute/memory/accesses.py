"""Loads, stores and atomic operations become those of array elements."""

from __future__ import annotations

from spirula.grammar import glsl_std, op
from spirula.grammar.enums import Decoration, MemoryAccess
from spirula.ir import opcodes
from spirula.ir.atomic import is_volatile
from spirula.ir.builder import Builder
from spirula.ir.constants import is_constant, known_bits
from spirula.ir.form import RETYPED_VARIABLES
from spirula.ir.module import Function, follow_forwards
from spirula.ir.printer import opcode_name, type_name
from spirula.ir.values import Inst, Type
from spirula.passes.common.chains import accessed_type, is_plain_data
from spirula.passes.common.partial_stores import PartialStores, on_part
from spirula.passes.common.words import WHOLE_WORD, covered_bits, from_words, to_words
from spirula.passes.to_compute.memory.addresses import Access
from spirula.passes.to_compute.memory.offsets import Arithmetic, Offset
from spirula.passes.to_compute.memory.roots import Root
from spirula.passes.to_compute.memory.storage import Region, Storage, alignment, atomic_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# What each atomic update computes. A generic pointer can bring one to private memory.
_UPDATES: Final = {
    op.AtomicIAdd: op.IAdd, op.AtomicISub: op.ISub, op.AtomicIIncrement: op.IAdd,
    op.AtomicIDecrement: op.ISub, op.AtomicAnd: op.BitwiseAnd, op.AtomicOr: op.BitwiseOr,
    op.AtomicXor: op.BitwiseXor, op.AtomicSMin: glsl_std.SMin, op.AtomicUMin: glsl_std.UMin,
    op.AtomicSMax: glsl_std.SMax, op.AtomicUMax: glsl_std.UMax,
}  # fmt: skip


def lower_accesses(
    storage: Storage, partial: PartialStores, function: Function, accesses: dict[Inst, Access]
) -> bool:
    """Returns whether it has left forwards, or dropped an access."""
    is_untidy = False
    build = Builder(storage.module)
    compute = Arithmetic(build)
    places: dict[Root, _Place] = {}
    for block in function.blocks:
        compute.enter_block()
        build.out = []
        for inst in block.body:
            access = None if opcodes.is_computation(inst.op) else accesses.get(inst)
            if access is None:
                build.out.append(inst)
                continue
            place = places.get(access.root)
            if place is None:
                region = storage.regions[access.root]
                place = places[access.root] = _Place(storage, partial, compute, region)
            build.replacing(inst)
            follow_forwards(inst)
            start = len(build.out)
            place.lower(inst, access)
            if len(build.out) == start or not _take_over(inst, build.out):
                is_untidy = True
        block.body = build.out
    function.blocks[0].body[:0] = storage.locals.get(function, [])
    return is_untidy


def _take_over(inst: Inst, out: list[Inst]) -> bool:
    """Let it become the last of the instructions that replace it, so that its uses stay right."""
    last = out[-1]
    if inst.forward is not last:
        return inst.forward is None
    inst.become(last.op, last.args, last.literals)
    inst.forward, inst.decorations, inst.flags = None, None, 0
    out[-1] = inst
    return True


class _Place:
    """A region, as one function accesses it."""

    def __init__(
        self, storage: Storage, partial: PartialStores, compute: Arithmetic, region: Region
    ) -> None:
        self.partial = partial
        self.storage = storage
        self.compute = compute
        self.build = compute.build
        self.types = storage.types
        self.region = region
        self.element = storage.element(region)
        self.element_size = self.types.size(self.element)
        self.is_volatile = region.root.origin.decoration(Decoration.Volatile) is not None
        self.pointer_type: Type | None = None
        # The memory operands of the access in hand.
        self.operands: tuple[int, ...] = ()

    def lower(self, inst: Inst, access: Access) -> None:
        build, offset = self.build, access.offset
        if offset.index is not None and offset.index.forward is not None:
            offset = Offset(offset.index.resolved(), offset.scale, offset.constant, offset.divisor)
        self.operands = ()
        if inst.op != op.Load and inst.op != op.Store:
            self._atomic(inst, offset)
            return
        if (self.is_volatile or is_volatile(inst)) and self.region.is_shared:
            self.operands = (MemoryAccess.Volatile,)
        type = accessed_type(inst)
        if inst.op == op.Store and not (self.region.is_read or self.region.root.is_argument):
            return
        if not is_plain_data(type):
            self._handle(inst)
        elif self.element.scalar.width != 32:
            self._by_elements(inst, offset)
        elif not self._is_element(inst, access):
            self._by_words(inst, offset, access)
        elif inst.op == op.Load:
            element = self._read(offset.counted_in(self.compute, self.element_size))
            inst.forward = build.bitcast(element, type)
        else:
            self._write(offset.counted_in(self.compute, self.element_size), inst.args[1])

    def _is_element(self, inst: Inst, access: Access) -> bool:
        if self.element.op == op.TypeVector:
            return True
        is_word = accessed_type(inst).width == 32 and access.mask == WHOLE_WORD
        return is_word and alignment(self.types, inst, access) >= 4

    def _handle(self, inst: Inst) -> None:
        type = accessed_type(inst)
        if type.op != op.TypeEvent:
            message = f"a value of type {type_name(type)} is kept in memory"
            raise self.build.module.unsupported(inst, message, "use the kernel's argument itself")
        if inst.op == op.Load:  # An event says nothing: the copy that made it is over.
            inst.forward = self.build.constants.zero(type)

    def _path(self, index: Inst) -> list[Inst]:
        is_block = self.storage.variable(self.region).type.element.op == op.TypeStruct
        return [self.build.u32(0), index] if is_block else [index]

    def _pointer(self, index: Inst) -> Inst:
        variable = self.storage.variable(self.region)
        if self.pointer_type is None:
            self.pointer_type = self.types.pointer(variable.type.space, self.element)
        args = self._path(index)
        args.insert(0, variable)
        return self.build.emit(op.AccessChain, self.pointer_type, args)

    def _read(self, index: Inst) -> Inst:
        known = known_bits(index)
        if known is not None and self.region.root.is_table:
            return self.storage.constant(self.region, known)
        return self.build.emit(op.Load, self.element, [self._pointer(index)], self.operands)

    def _write(self, index: Inst, value: Inst) -> None:
        operands = [self._pointer(index), self.build.bitcast(value, self.element)]
        self.build.emit(op.Store, self.types.void, operands, self.operands)

    def _by_elements(self, inst: Inst, offset: Offset) -> None:
        """Each lane is one element, or the bits of several."""
        build, type = self.build, accessed_type(inst)
        size = self.element_size
        count = type.scalar.width // self.element.width
        run = self.element if count == 1 else self.types.vector(self.element, count)
        lanes: list[Inst] = []
        for lane in range(type.lanes):
            starts = range(lane * count * size, (lane + 1) * count * size, size)
            indices = [offset.counted_in(self.compute, size, start) for start in starts]
            if inst.op == op.Load:
                parts = [self._read(index) for index in indices]
                bits = parts[0] if count == 1 else build.construct(run, parts)
                lanes.append(build.bitcast(bits, type.scalar))
                continue
            value = inst.args[1] if type.lanes == 1 else build.extract(inst.args[1], lane)
            bits = build.bitcast(value, run)
            for at, index in enumerate(indices):
                self._write(index, bits if count == 1 else build.extract(bits, at))
        if lanes:
            inst.forward = lanes[0] if type.lanes == 1 else build.construct(type, lanes)

    def _by_words(self, inst: Inst, offset: Offset, access: Access) -> None:
        build, types = self.build, self.types
        type = held = accessed_type(inst)
        if type.scalar is types.f32 and type.lanes <= 4 and not _stores_parts(inst):
            held = types.shaped_like(type, self.element)  # One cast serves all lanes.
        if offset.index is not None and offset.scale % 4 == 2 and self._has_atomic_parts():
            # `analysis.ordering` knows a word's index by the division of a count of bytes.
            count = self.compute.times(offset.index, offset.scale)
            offset = Offset(count, 1, offset.constant, offset.divisor)
        words: dict[int, Inst] = {}
        if inst.op == op.Store:
            to_words(build, build.bitcast(inst.args[1], held), 0, words)
        cursor = _Cursor(self.compute, offset, alignment(types, inst, access))
        for word, mask in covered_bits(types, type).items():
            if inst.op == op.Load:
                words[word] = self._load_word(cursor, word, mask & access.mask)
            else:
                self._store_word(cursor, word, mask & access.mask, words[word])
        if inst.op == op.Load:
            inst.forward = build.bitcast(from_words(build, held, 0, words), type)

    def _load_word(self, cursor: _Cursor, word: int, mask: int) -> Inst:
        """Bits outside the mask are arbitrary."""
        build = self.build
        if cursor.is_aligned and mask == WHOLE_WORD:
            return self._read(cursor.index(word))
        bits = build.binary(op.ShiftRightLogical, self._read_part(cursor.index(word)), cursor.shift)
        if cursor.may_straddle(mask):
            rest = self._read_part(cursor.last_index(word, mask))
            bits = build.binary(op.BitwiseOr, bits, cursor.rest(op.ShiftLeftLogical, rest))
        return bits

    def _has_atomic_parts(self) -> bool:
        return self.region.is_shared and self.region.has_narrow_stores

    def _read_part(self, index: Inst) -> Inst:
        """The rest of the word may be changing, so a plain load would be a data race."""
        if self._has_atomic_parts():
            return on_part(self.build, op.AtomicLoad, self._pointer(index), [], bool(self.operands))
        return self._read(index)

    def _store_word(self, cursor: _Cursor, word: int, mask: int, bits: Inst) -> None:
        build = self.build
        if cursor.is_aligned and mask == WHOLE_WORD:
            self._write(cursor.index(word), bits)
            return
        both = [build.u32(mask), build.bitcast(bits, self.types.u32)]
        low = [build.binary(op.ShiftLeftLogical, each, cursor.shift) for each in both]
        self._write_part(cursor.index(word), low[0], low[1])
        if cursor.may_straddle(mask):
            high = [cursor.rest(op.ShiftRightLogical, each) for each in both]
            self._write_part(cursor.last_index(word, mask), high[0], high[1])

    def _write_part(self, index: Inst, mask: Inst, bits: Inst) -> None:
        build = self.build
        if self.region.is_shared:
            variable = self.storage.variable(self.region)
            self.partial.store(build, variable, self._path(index), mask, bits, bool(self.operands))
            return
        pointer = self._pointer(index)
        known = known_bits(mask)
        others = build.unary(op.Not, mask) if known is None else build.u32(~known)
        kept = build.binary(op.BitwiseAnd, build.load(pointer), others)
        build.store(pointer, build.binary(op.BitwiseOr, kept, bits))

    def _atomic(self, inst: Inst, offset: Offset) -> None:
        build = self.build
        whole = self.types.u64 if atomic_type(inst).width == 64 else self.types.u32
        opcode, controls, values = self._as_integer_operation(inst, whole)
        index = offset.counted_in(self.compute, self.element_size)
        if self.region.is_shared:
            pointer = self._pointer(index)
            if whole is not self.element:
                pointer.type = self.types.pointer(pointer.type.space, whole)
                build.module.form |= RETYPED_VARIABLES
            type = self.types.void if opcode == op.AtomicStore else whole
            old = build.emit(opcode, type, [pointer, *controls, *values])
        else:
            indices = [self.compute.plus(index, word) for word in range(whole.width // 32)]
            old = from_words(build, whole, 0, dict(enumerate(map(self._read, indices))))
            words: dict[int, Inst] = {}
            if opcode != op.AtomicLoad:
                to_words(build, _updated(build, opcode, old, values), 0, words)
            for word, value in words.items():
                self._write(indices[word], value)
        if inst.op == op.AtomicFlagTestAndSet:
            inst.forward = build.compare(op.INotEqual, old, build.u32(0))
        elif opcode != op.AtomicStore:
            inst.forward = build.bitcast(old, inst.type)

    def _as_integer_operation(self, inst: Inst, whole: Type) -> tuple[int, list[Inst], list[Inst]]:
        """An opcode that Vulkan has, its scope and semantics, and its values as integers."""
        build = self.build
        opcode: int = inst.op
        if opcode == op.AtomicFlagTestAndSet:
            return op.AtomicExchange, inst.args[1:], [build.u32(1)]
        if opcode == op.AtomicFlagClear:
            return op.AtomicStore, inst.args[1:], [build.u32(0)]
        width = atomic_type(inst).width
        if width != whole.width:
            message = f"this is an atomic operation on {width} bits"
            raise build.module.unsupported(inst, message, "use 32-bit atomics")
        if opcode in (op.AtomicFAddEXT, op.AtomicFMinEXT, op.AtomicFMaxEXT):
            message = f"{opcode_name(opcode)} is not in core Vulkan or WebGPU"
            raise build.module.unsupported(inst, message, "use a compare-exchange loop")
        if opcode == op.AtomicCompareExchangeWeak:
            opcode = op.AtomicCompareExchange
        first = 4 if opcode == op.AtomicCompareExchange else 3
        values = [build.bitcast(value, whole) for value in inst.args[first:]]
        return opcode, inst.args[1:first], values


def _stores_parts(inst: Inst) -> bool:
    """Whether it stores a value whose lanes are at hand."""
    if inst.op != op.Store:
        return False
    return inst.args[1].op == op.CompositeConstruct or is_constant(inst.args[1])


def _updated(build: Builder, opcode: int, old: Inst, values: list[Inst]) -> Inst:
    """What an atomic operation leaves in memory that no other invocation writes."""
    if opcode in _UPDATES:
        operand = values[0] if values else build.like(old, 1)
        return build.emit(_UPDATES[opcode], old.type, [old, operand])
    if opcode == op.AtomicCompareExchange:
        return build.select(build.compare(op.IEqual, old, values[1]), values[0], old)
    return values[0]


class _Cursor:
    """The start of an access, as a word of the array and the `shift` in bits within that word."""

    def __init__(self, compute: Arithmetic, offset: Offset, aligned: int) -> None:
        self.compute = compute
        self.aligned = aligned
        self.is_aligned = aligned >= 4
        self.is_shift_known = self.is_aligned or offset.byte_in_word >= 0
        byte = 0 if self.is_aligned else max(offset.byte_in_word, 0)
        self.offset = offset.plus(-byte)
        self.shift = compute.build.u32(8 * byte)
        if not self.is_shift_known:
            unit = offset.unit
            part = compute.binary_by(op.BitwiseAnd, offset.counted_in(compute, unit), 4 // unit - 1)
            self.shift = compute.times(part, 8 * unit)

    def index(self, word: int) -> Inst:
        if self.offset.scale % 4 == 0:
            return self.offset.counted_in(self.compute, 4, 4 * word)
        return self.compute.plus(self.offset.counted_in(self.compute, 4), word)

    def may_straddle(self, mask: int) -> bool:
        """Whether the bytes of `mask` may run over into the next word."""
        shift = self.shift.literals[0] if self.is_shift_known else 32 - 8 * self.aligned
        return mask << shift > WHOLE_WORD

    def last_index(self, word: int, mask: int) -> Inst:
        """The word that holds the last byte: never the next one unless that is really reached."""
        if self.is_shift_known:
            return self.index(word + 1)
        return self.offset.counted_in(self.compute, 4, 4 * word + (mask.bit_length() - 1) // 8)

    def rest(self, opcode: int, bits: Inst) -> Inst:
        """Shifted by 32 less `shift`, which takes two steps if that may be all 32."""
        build = self.compute.build
        if self.is_shift_known:
            return build.binary_by(opcode, bits, 32 - self.shift.literals[0])
        by = self.compute.binary(op.ISub, build.u32(31), self.shift)
        return build.binary(opcode, build.binary_by(opcode, bits, 1), by)
