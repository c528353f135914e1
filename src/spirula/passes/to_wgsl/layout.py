"""Buffer layout: each buffer gets the physical type of its shape, and its accesses follow.

Values keep their logical types: a load gathers one from its parts, and a store scatters it. So the
numbers that WGSL lacks are left only as values, for `passes/numbers`.
"""

from __future__ import annotations

from math import gcd

from spirula.analysis.usage import indices_of, is_chain, root_of
from spirula.grammar import op
from spirula.grammar.enums import Decoration, MemoryAccess, StorageClass
from spirula.ir.atomic import is_volatile
from spirula.ir.builder import Builder
from spirula.ir.constants import known_bits
from spirula.ir.graph import Block
from spirula.ir.module import Module
from spirula.ir.opcodes import is_atomic
from spirula.ir.printer import opcode_name, type_name
from spirula.ir.values import Inst, Type
from spirula.passes.common.editing import (
    Helper,
    chain,
    display_name,
    new_variable,
    quoted_name,
    replace_globals,
    retype,
    variables_in,
)
from spirula.passes.common.growth import Growth
from spirula.passes.common.partial_stores import PartialStores
from spirula.passes.common.words import WHOLE_WORD, covered_bits, from_words, to_words
from spirula.passes.to_wgsl.aliases import find_packed_workgroup_variables
from spirula.passes.to_wgsl.shapes import (
    ABSENT,
    ARRAY,
    SAME,
    SPREAD,
    STRUCT,
    TRANSPOSED,
    WORDS,
    WRAPPED,
    Shape,
    Shapes,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# A longer array, or one of deeply nested elements, is copied by a loop in a helper.
_MAX_UNROLLED: Final = 4
# Structs of structs can have exponentially many parts. All accesses together may reach this many,
# and this many more for each instruction.
_BASE_STEPS: Final = 100_000
_STEPS_PER_INSTRUCTION: Final = 64
# No runtime array has more elements.
_LONGEST: Final = 1 << 30


def lay_out_buffers(module: Module, aliases: list[list[Inst]]) -> None:
    """It also puts a group of `aliases` into its first variable, if one is written or in words."""
    storage = Shapes(module, False)
    uniform = Shapes(module, "uniform-layout" not in module.target.features)
    roots: dict[Inst, _Place] = {}
    for views in aliases + find_packed_workgroup_variables(module):
        is_written = any(view.decoration(Decoration.NonWritable) is None for view in views)
        if is_written or any(storage.needs_words(view) for view in views):
            for view, shape in zip(views, storage.of_aliases(views), strict=True):
                roots[view] = _Place(views[0], shape)
                view.args = []  # WGSL's workgroup memory starts as zeros anyway.
        if is_written:
            views[0].undecorate(Decoration.NonWritable)
    for variable in variables_in(module, StorageClass.Uniform, StorageClass.StorageBuffer):
        if variable not in roots:
            shapes = uniform if variable.type.space == StorageClass.Uniform else storage
            shape = shapes.of_variable(variable)
            if shape.kind != SAME:
                roots[variable] = _Place(variable, shape)
    if not roots:
        return
    for variable, place in roots.items():
        if not variable.name and not place.shape.physical.name:
            stem = display_name(variable)
            variable.name = stem[:1].lower() + stem[1:]
        retype(module, variable, variable.type.space, place.shape.physical)
    replace_globals(module, {view: [] for view, place in roots.items() if place.root is not view})
    builder = Builder(module)
    growth = Growth(module, _BASE_STEPS, _STEPS_PER_INSTRUCTION)
    partial = PartialStores(module)
    for function in list(module.functions):
        for block in function.blocks:
            _rewrite_block(builder, block, roots, growth, partial)
        function.follow_forwards()
    module.functions += partial.functions.values()


def _rewrite_block(
    builder: Builder,
    block: Block,
    roots: dict[Inst, _Place],
    growth: Growth,
    partial: PartialStores,
) -> None:
    builder.out = []
    for inst in block.body:
        stays = True
        for position, arg in enumerate(inst.args):
            if arg.type.space >= 0 and root_of(arg) in roots:
                builder.replacing(inst)
                stays = not is_chain(inst) and _rewrite(
                    _Access(builder, inst, growth, partial), position, roots
                )
        if stays:
            builder.out.append(inst)
    block.body = builder.out


def _rewrite(access: _Access, position: int, roots: dict[Inst, _Place]) -> bool:
    """Redirect a use of the pointer at `position`, and return whether the instruction stays."""
    builder, inst = access.builder, access.inst
    pointer = inst.args[position]
    root = root_of(pointer)
    place = access.enter(roots[root], roots[root].shape)
    for index in indices_of(pointer):
        place = access.step(place, index)
    if inst.op == op.ArrayLength:
        array = access.step(place, builder.u32(inst.literals[0]))
        if array.words is not None:
            inst.forward = access.length_in_words(array)
            return False
        inst.args = [access.pointer(place)]
        inst.literals = (place.shape.slots[inst.literals[0]],)
    elif place.shape.kind == SAME and place.lane is None:
        inst.args[position] = access.pointer(place)
    elif inst.op == op.Load:
        inst.forward = access.load(place)
        return False
    elif inst.op == op.Store and position == 0:
        access.store(place, inst.args[1])
        return False
    elif place.words is not None and place.words.element is place.shape.logical:
        inst.args[position] = access.word(place)
    elif is_atomic(inst.op) and place.shape.logical.width != 32:
        message = f"WGSL has no atomic operations on {type_name(place.shape.logical)}"
        raise builder.module.unsupported(inst, message, "use 32-bit atomics")
    elif place.words is not None and op.AtomicLoad <= inst.op <= op.AtomicXor:
        access.atomic(place)
        return False
    else:
        message = f"Op{opcode_name(inst.op)} cannot reach into the layout of {quoted_name(root)}"
        raise builder.module.unsupported(inst, message, "go through a local variable")
    return True


class _Place:
    """A part of a buffer: its shape, and the physical indices that lead to it."""

    def __init__(self, root: Inst, shape: Shape) -> None:
        self.root = root
        self.shape = shape
        self.indices: list[Inst] = []
        # Within words: their type, and the byte offset as `offset` plus indices times strides.
        self.words: Type | None = None
        self.terms: list[tuple[Inst, int]] = []
        # Also the first member of a spread vector.
        self.offset = 0
        # An index not yet applied: a row-major matrix's column, or a spread vector's lane.
        self.lane: Inst | None = None

    def moved(self, shape: Shape, indices: list[Inst]) -> _Place:
        place = _Place(self.root, shape)
        place.indices = self.indices + indices
        place.words = self.words
        place.terms = self.terms
        place.offset = self.offset if self.words is not None else 0
        return place

    def within(self, helper: Helper) -> _Place:
        """The same place, as a helper sees it."""
        place = self.moved(self.shape, [])
        place.indices = [helper.take(index, "index") for index in self.indices]
        place.terms = [(helper.take(index, "index"), stride) for index, stride in self.terms]
        return place


class _Access:
    """The code for one load, store or other use of a buffer."""

    def __init__(
        self, builder: Builder, inst: Inst, growth: Growth, partial: PartialStores
    ) -> None:
        self.builder = builder
        self.types = builder.types
        self.inst = inst
        self.growth = growth
        self.partial = partial
        self._operands: tuple[int, ...] = (MemoryAccess.Volatile,) if is_volatile(inst) else ()

    def enter(self, outer: _Place, shape: Shape, index: Inst | None = None) -> _Place:
        if shape.kind == ABSENT:
            lacking = shape.logical
            while lacking.members and not lacking.is_pointer:
                lacking = lacking.members[0]
            message = f"{quoted_name(outer.root)} holds {type_name(lacking)}, which WGSL lacks"
            raise self.builder.module.unsupported(self.inst, message, "use 32-bit types")
        if not self.growth.allows(1):
            message = f"this value has too many parts to convert from {quoted_name(outer.root)}"
            raise self.builder.module.unsupported(self.inst, message, "copy it part by part")
        place = outer.moved(shape, [] if index is None else [index])
        if shape.kind == WRAPPED:
            return self.enter(place, shape.parts[0], self.builder.u32(0))
        if shape.kind == WORDS and place.words is None:
            place.words = shape.physical
        return place

    def step(self, place: _Place, index: Inst) -> _Place:
        """The part that a logical index selects."""
        shape = place.shape
        known = known_bits(index)
        if shape.kind == SAME:
            type = shape.logical.member(known or 0)
            return self.enter(place, Shape(SAME, type, type, []), index)
        if shape.kind == ARRAY:
            return self.enter(place, shape.parts[0], index)
        if shape.kind == STRUCT:
            part, slot = shape.parts[known or 0], shape.slots[known or 0]
            inner = self.enter(place, part, None if part.kind == SPREAD else self.builder.u32(slot))
            inner.offset = slot if part.kind == SPREAD else 0
            return inner
        if shape.kind == WORDS:
            return self._step_in_words(place, index, known)
        if shape.kind == SPREAD and known is not None:
            slot = place.offset + min(known, shape.logical.count - 1)
            scalar = Shape(SAME, shape.physical, shape.physical, [])
            return self.enter(place, scalar, self.builder.u32(slot))
        if place.lane is not None:
            return self.step(self.step(self.enter(place, shape.parts[0]), index), place.lane)
        inner = place.moved(shape, [])
        inner.offset = place.offset
        inner.lane = index
        return inner

    def _step_in_words(self, place: _Place, index: Inst, known: int | None) -> _Place:
        shape = place.shape
        if shape.logical.op == op.TypeStruct:
            inner = self.enter(place, shape.parts[known or 0])
            inner.offset += shape.slots[known or 0]
            return inner
        inner = self.enter(place, shape.parts[0])
        if known is None:
            inner.terms = [*place.terms, (index, shape.slots[0])]
        else:
            inner.offset += min(known, (shape.logical.count or _LONGEST) - 1) * shape.slots[0]
        return inner

    def pointer(self, place: _Place) -> Inst:
        return chain(self.builder, place.root, place.indices, place.shape.physical)

    def word(self, place: _Place) -> Inst:
        """A pointer to the word that holds a scalar."""
        return self._word_at(place, self._locate(place)[0])

    def _locate(self, place: _Place) -> tuple[Inst, Inst]:
        """The index of the word in which a number starts, and how many bytes into that."""
        assert place.words is not None
        builder, size = self.builder, place.words.element.scalar.width // 8
        if all(stride % size == 0 for _, stride in place.terms):
            return self._index(place, size), builder.u32(place.offset % size)
        bytes = self._index(place, 1)
        index = builder.binary_by(op.ShiftRightLogical, bytes, 2)
        return index, builder.binary_by(op.BitwiseAnd, bytes, 3)

    def _word_at(self, place: _Place, index: Inst) -> Inst:
        assert place.words is not None
        builder, row = self.builder, place.words.element
        indices = [index]
        if row.op == op.TypeVector:
            first = builder.binary_by(op.ShiftRightLogical, index, 2)
            indices = [first, builder.binary_by(op.BitwiseAnd, index, 3)]
        return chain(builder, place.root, place.indices + indices, row.scalar)

    def _index(self, place: _Place, unit: int) -> Inst:
        builder = self.builder
        total = builder.u32(0)
        for index, stride in place.terms:
            term = builder.binary_by(op.IMul, builder.resize(index, self.types.u32), stride // unit)
            total = builder.binary(op.IAdd, total, term)
        return builder.binary_by(op.IAdd, total, place.offset // unit)

    def length_in_words(self, array: _Place) -> Inst:
        assert array.words is not None
        builder, size = self.builder, array.words.element.width // 8
        member = array.indices[0].literals
        words = builder.emit(op.ArrayLength, self.types.u32, [array.root], member)
        unit = gcd(size, array.offset, array.shape.slots[0])
        total = builder.binary_by(op.IMul, words, size // unit)
        rest = builder.binary_by(op.ISub, total, array.offset // unit)
        return builder.binary_by(op.UDiv, rest, array.shape.slots[0] // unit)

    def atomic(self, place: _Place) -> None:
        """Repeat the atomic operation on a word of another type. Its opcode has the signedness."""
        builder, inst = self.builder, self.inst
        pointer = self.word(place)
        word = pointer.type.element
        values = [builder.bitcast(arg, word) for arg in inst.args[1:]]
        if inst.op == op.AtomicStore:
            builder.emit(inst.op, inst.type, [pointer, *values])
        else:
            inst.forward = builder.bitcast(
                builder.emit(inst.op, word, [pointer, *values]), inst.type
            )

    def load(self, place: _Place) -> Inst:
        builder, shape = self.builder, place.shape
        type = shape.logical
        if shape.is_congruent:
            return self._converted(self._read(self.pointer(place)), type)
        if place.lane is not None and shape.kind == SPREAD:
            lanes = [self.load(self.step(place, builder.u32(at))) for at in range(type.count)]
            vector = builder.construct(type, lanes)
            return builder.emit(op.VectorExtractDynamic, type.element, [vector, place.lane])
        if place.lane is not None:
            type = type.element
        elif shape.kind == TRANSPOSED:
            return builder.emit(op.Transpose, type, [self.load(self.enter(place, shape.parts[0]))])
        elif type.width or self._is_packed_vector(place):
            return self._load_numbers(place)
        elif _is_looped(type):
            return self._copy_by_loop(place, None)
        parts = [self.load(self.step(place, builder.u32(at))) for at in range(type.part_count)]
        return builder.construct(type, parts)

    def _is_packed_vector(self, place: _Place) -> bool:
        """Whether it has narrow integers side by side, at a known place in their words."""
        type = place.shape.logical
        is_narrow = type.op == op.TypeVector and type.element.op == op.TypeInt
        is_narrow = is_narrow and type.element.width < 32
        return is_narrow and all(stride % 4 == 0 for _, stride in place.terms)

    def _load_numbers(self, place: _Place) -> Inst:
        builder, type = self.builder, place.shape.logical
        index, start = self._locate(place)
        first = self._read(self._word_at(place, index))
        if first.type.width == type.width:
            return builder.bitcast(first, type)
        known = known_bits(start)
        if type is self.types.floating(16):
            halves = builder.bitcast(first, self.types.vector(type, 2))
            if known is not None:
                return builder.extract(halves, known >> 1)
            half = builder.binary_by(op.ShiftRightLogical, start, 1)
            return builder.emit(op.VectorExtractDynamic, type, [halves, half])
        if known is None:
            shift = builder.binary_by(op.IMul, start, 8)
            first = builder.binary(op.ShiftRightLogical, first, shift)
        words = {0: first}
        for word in range(1, len(covered_bits(self.types, type, known or 0))):
            words[word] = self._read(self._word_at(place, builder.binary_by(op.IAdd, index, word)))
        return from_words(builder, type, known or 0, words)

    def _store_numbers(self, place: _Place, value: Inst) -> None:
        assert place.words is not None
        builder = self.builder
        index, start = self._locate(place)
        if place.words.element.width == value.type.width:
            self._write(self._word_at(place, index), builder.bitcast(value, place.words.element))
            return
        known = known_bits(start)
        shift = builder.binary_by(op.IMul, start, 8) if known is None else builder.u32(0)
        words: dict[int, Inst] = {}
        to_words(builder, value, known or 0, words)
        for word, covered in covered_bits(self.types, value.type, known or 0).items():
            at = builder.binary_by(op.IAdd, index, word)
            if covered == WHOLE_WORD:
                self._write(self._word_at(place, at), words[word])
                continue
            mask = builder.binary(op.ShiftLeftLogical, builder.u32(covered), shift)
            bits = builder.binary(op.ShiftLeftLogical, words[word], shift)
            path = [*place.indices, at]
            self.partial.store(builder, place.root, path, mask, bits, bool(self._operands))

    def store(self, place: _Place, value: Inst) -> None:
        builder, shape = self.builder, place.shape
        if place.root.type.space == StorageClass.Uniform:
            raise builder.module.invalid(self.inst, "a uniform buffer cannot be written")
        if shape.is_congruent:
            self._write(self.pointer(place), self._converted(value, shape.physical))
        elif shape.kind == TRANSPOSED and place.lane is None:
            rows = shape.parts[0]
            self.store(self.enter(place, rows), builder.emit(op.Transpose, rows.logical, [value]))
        elif value.type.width or self._is_packed_vector(place):
            self._store_numbers(place, value)
        elif _is_looped(value.type):
            self._copy_by_loop(place, value)
        else:
            for at in range(value.type.part_count):
                self.store(self.step(place, builder.u32(at)), builder.extract(value, at))

    def _read(self, pointer: Inst) -> Inst:
        return self.builder.emit(op.Load, pointer.type.element, [pointer], self._operands)

    def _write(self, pointer: Inst, value: Inst) -> None:
        self.builder.emit(op.Store, self.types.void, [pointer, value], self._operands)

    def _converted(self, value: Inst, type: Type) -> Inst:
        return value if value.type is type else self.builder.emit(op.CopyLogical, type, [value])

    def _copy_by_loop(self, outer: _Place, value: Inst | None) -> Inst:
        """Call a new helper that stores `value`, an array, or that loads one if it is None."""
        module, u32 = self.builder.module, self.types.u32
        type = outer.shape.logical
        name = f"{'store_to' if value else 'load_from'}_{display_name(outer.root) or 'buffer'}"
        helper = Helper(self.builder, name, self.types.void if value else type)
        builder, place = helper.builder, outer.within(helper)
        access = _Access(builder, self.inst, self.growth, self.partial)

        start = helper.begin()
        copy = new_variable(module, StorageClass.Function, type, "elements", self.inst)
        counter = new_variable(module, StorageClass.Function, u32, "i", self.inst)
        builder.out += [copy, counter]
        if value is not None:
            builder.store(copy, helper.take(value, "value"))
        builder.store(counter, builder.u32(0))

        header = helper.begin()
        goes_on = builder.compare(op.ULessThan, builder.load(counter), builder.u32(type.count))

        body = helper.begin()
        index = builder.load(counter)
        element = chain(builder, copy, [index], type.element)
        if value is None:
            builder.store(element, access.load(access.step(place, index)))
        else:
            access.store(access.step(place, index), builder.load(element))
        builder.store(counter, builder.binary_by(op.IAdd, index, 1))

        end = helper.begin()
        helper.leave(end, None if value else builder.load(copy))
        builder.branch(start, header)
        builder.branch_if(header, goes_on, body, end)
        builder.branch(body, header)
        result = helper.function.result_type
        return self.builder.emit(op.FunctionCall, result, helper.call_arguments())


def _is_looped(type: Type) -> bool:
    return type.op == op.TypeArray and (type.count > _MAX_UNROLLED or type.depth > 3)
