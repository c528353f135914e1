"""Find WGSL types that put each part of a buffer at the byte where Vulkan has it.

A *shape* pairs a type of the input, the logical one, with the physical type that stands for it in
a buffer. Shapes are tried from the most readable down, and each gives up only as much as it must:

- the same type, since the writer pads members to their offsets;
- a struct with its members sorted, padded or left out, or an array with padded elements;
- a row-major matrix as its transpose, and a strided one as an array of vectors;
- in a uniform buffer, a misaligned vector as one member for each lane;
- an array of words, in which parts are found by their offsets. Only this holds the numbers that
  WGSL lacks, from the smallest part around them that starts at a word and shares none.
"""

from __future__ import annotations

from spirula.analysis.wgsl_layout import MAX_ELEMENTS, Sizes
from spirula.grammar import op
from spirula.grammar.enums import Decoration, StorageClass
from spirula.ir.module import Module
from spirula.ir.types import Types, nested_types, round_up
from spirula.ir.values import Annotation, Inst, Type, decoration_value
from spirula.passes.common.editing import innermost, is_array, quoted_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

SAME: Final = 0
STRUCT: Final = 1  # `slots` are the physical member of each logical one.
ARRAY: Final = 2
WRAPPED: Final = 3  # A struct of one member, which pads an element to its stride.
TRANSPOSED: Final = 4
SPREAD: Final = 5
WORDS: Final = 6  # `slots` are byte offsets: of each member, or from one element to the next.
ABSENT: Final = 7  # No value has this type, or none can, so the member is left out.

# No WGSL type needs more, and structs and arrays in uniform buffers need this much.
_FULL_ALIGNMENT: Final = 16
# A size or an offset must be an i32.
_MAX_BYTES: Final = 0x7FFFFFFF
_UNLIMITED: Final = 1 << 60


class Shape:
    def __init__(self, kind: int, logical: Type, physical: Type, parts: list[Shape]) -> None:
        self.kind = kind
        self.logical = logical
        self.physical = physical
        self.parts = parts
        self.slots: list[int] = []
        # Whether the two types differ only in padding, so that `op.CopyLogical` converts them.
        self.is_congruent = kind == SAME


class _Matrices:
    """What a struct's member says of the matrices in it."""

    def __init__(self, struct: Type | None, index: int) -> None:
        decorations = None if struct is None else struct.member_decorations.get(index)
        self.stride = decoration_value(decorations, Decoration.MatrixStride, 0)
        self.is_row_major = any(each.kind == Decoration.RowMajor for each in decorations or [])


class Shapes:
    """The shapes for uniform buffers, or those for storage buffers.

    Throughout, `aligned` is what the address of a part is known to be a multiple of, and None is
    the answer where a kind of shape does not do.
    """

    def __init__(self, module: Module, is_uniform: bool) -> None:
        self.module = module
        self.types = module.types
        self.is_uniform = is_uniform
        self.sizes = Sizes()
        self._structs: dict[tuple[Type, int], Shape | None] = {}
        self._variable = Inst(op.Undef, module.types.void, [])
        self._value_types: set[Type] | None = None

    def of_variable(self, variable: Inst) -> Shape:
        self._variable = variable
        type = variable.type.element
        shape = self._fit(type, _Matrices(None, 0), _FULL_ALIGNMENT, _UNLIMITED)
        if shape is None:
            message = f"WGSL cannot express the layout of {quoted_name(variable)}"
            raise self.module.unsupported(variable, message, "lay it out as std430 or std140")
        if shape.kind == WORDS and not _is_bounded(type):
            shape = _in_block(self.types, [shape], shape.physical)[0]
        if self.sizes.size(shape.physical) > _MAX_BYTES:
            message = f"{quoted_name(variable)} takes 2 GiB or more, too much for WGSL"
            raise self.module.unsupported(variable, message, "end it with a runtime array")
        if self.is_uniform and self.sizes.longest_array(shape.physical) > MAX_ELEMENTS:
            message = f"{quoted_name(variable)} has more than {MAX_ELEMENTS} elements"
            raise self.module.unsupported(variable, message, "use a storage buffer")
        return shape

    def of_aliases(self, views: list[Inst]) -> list[Shape]:
        """Shapes of one physical type for views of a storage buffer, or of workgroup memory."""
        scalars: list[Type] = []
        shapes: list[Shape] = []
        longest = 1
        for view in views:
            self._variable = view
            shape, extent = self._addressed(view.type.element, _Matrices(None, 0), scalars, {})
            shapes.append(shape)
            longest = max(longest, extent)
        word = self._word(scalars)
        if views[0].type.space == StorageClass.StorageBuffer:
            return _in_block(self.types, shapes, self.types.runtime_array(word))
        for shape in shapes:
            shape.physical = self._array_of(word, longest)
        return shapes

    def needs_words(self, variable: Inst) -> bool:
        """Whether it holds a number that WGSL lacks, and that the shader has a use for."""
        parts = nested_types(variable.type.element)
        return any(not _is_expressible(part) and self._is_present(part) for part in parts)

    def _is_present(self, type: Type) -> bool:
        """Whether it needs a place in the buffer, leaving aside what a struct or an array holds."""
        if _is_expressible(type):
            return True
        if self._value_types is None:
            self._value_types = _value_types(self.module)
        number = (type.element if type.op == op.TypeMatrix else type).scalar
        return number.width in (8, 16, 64) and type.lanes <= 4 and number in self._value_types

    def _fit(self, type: Type, matrices: _Matrices, aligned: int, room: int) -> Shape | None:
        """The best shape of at most `room` bytes. Less alignment means less padding at the end."""
        if not self._is_present(innermost(type)):
            return Shape(ABSENT, type, type, [])
        assumed = aligned if _is_expressible(innermost(type)) else 0
        while assumed >= (aligned if self.is_uniform else 2):
            shape = self._typed(type, matrices, assumed)
            if shape is None:
                break
            if shape.kind == ABSENT or self._footprint(shape.physical) <= room:
                return shape
            assumed //= 2
        shape = self._words(type, matrices, aligned)
        return shape if shape is not None and self._footprint(shape.physical) <= room else None

    def _footprint(self, physical: Type) -> int:
        size = self.sizes.size(physical)
        is_rounded = self.is_uniform and physical.op == op.TypeStruct
        return round_up(size, _FULL_ALIGNMENT) if is_rounded else size

    def _typed(self, type: Type, matrices: _Matrices, aligned: int) -> Shape | None:
        if type.op == op.TypeMatrix:
            return self._matrix(type, matrices, aligned)
        if is_array(type):
            return self._array(type, self._array_stride(type), matrices, aligned)
        if type.op != op.TypeStruct:
            return Shape(SAME, type, type, []) if self.sizes.alignment(type) <= aligned else None
        if (type, aligned) not in self._structs:
            self._structs[type, aligned] = self._struct(type, aligned)
        return self._structs[type, aligned]

    def _matrix(self, type: Type, matrices: _Matrices, aligned: int) -> Shape | None:
        stored = type
        if matrices.is_row_major:
            row = self.types.vector(type.element.element, type.count)
            stored = self.types.matrix(row, type.element.count)
        stride = self._matrix_stride(matrices)
        # Compilers disagree on matrices in uniform buffers whose columns are not 16 bytes apart.
        is_native = stride == self.sizes.alignment(stored) and stride <= aligned
        shape: Shape | None = Shape(SAME, stored, stored, [])
        if not is_native or (self.is_uniform and stride != _FULL_ALIGNMENT):
            shape = self._array(stored, stride, matrices, aligned)
        if shape is None or not matrices.is_row_major:
            return shape
        return Shape(TRANSPOSED, type, shape.physical, [shape])

    def _array(self, type: Type, stride: int, matrices: _Matrices, aligned: int) -> Shape | None:
        aligned = _common_alignment(aligned, stride)
        if self.is_uniform and aligned < _FULL_ALIGNMENT:
            return None
        element = self._fit(type.element, matrices, aligned, stride)
        if element is None or element.kind == ABSENT:
            return element and Shape(ABSENT, type, type, [])
        if self.sizes.stride(element.physical) != stride:
            element = self._padded(element, stride)
        if element.kind == SAME and is_array(type):
            return Shape(SAME, type, type, [])
        if type.op == op.TypeRuntimeArray:
            physical = self.types.runtime_array(element.physical)
        else:
            physical = self.types.array(element.physical, type.count)
        shape = Shape(ARRAY, type, physical, [element])
        shape.is_congruent = element.is_congruent and is_array(type)
        return shape

    def _padded(self, shape: Shape, size: int) -> Shape:
        logical, physical = shape.logical, shape.physical
        if physical.op == op.TypeStruct:
            copy = self.types.with_members(physical, physical.members)
            count = len(logical.members)
            parts = shape.parts or [Shape(SAME, each, each, []) for each in logical.members]
            padded = Shape(STRUCT, logical, copy, parts)
            padded.slots = shape.slots or list(range(count))
            padded.is_congruent = shape.is_congruent
        else:
            wrapper = self.types.struct([physical], f"Stride{size}")
            wrapper.member_names[0] = "value"
            padded = Shape(WRAPPED, logical, wrapper, [shape])
        padded.physical.decorations = [Annotation(Decoration.ArrayStride, (size,))]
        return padded

    def _struct(self, type: Type, aligned: int) -> Shape | None:
        if self.is_uniform and aligned < _FULL_ALIGNMENT:
            return None
        offsets = self._offsets(type)
        order = [index for _, index in sorted([(at, index) for index, at in enumerate(offsets)])]
        ends = [offsets[index] for index in order[1:]] + [_UNLIMITED]
        parts: dict[int, Shape] = {}
        for position, index in enumerate(order):
            member, offset = type.members[index], offsets[index]
            room = ends[position] - offset
            part = self._fit(
                member, _Matrices(type, index), _common_alignment(aligned, offset), room
            )
            is_vector = member.op == op.TypeVector and _is_expressible(member)
            if is_vector and self.is_uniform and (not part or part.kind == WORDS):
                part = Shape(SPREAD, member, member.element, [])
            if part is None:
                return None
            parts[index] = part
        if all(part.kind == ABSENT for part in parts.values()):
            return Shape(ABSENT, type, type, [])
        is_in_order = offsets[0] == 0 and offsets == sorted(offsets)
        if is_in_order and all(part.kind == SAME for part in parts.values()):
            return Shape(SAME, type, type, [])
        shape = self._rearranged(type, parts, offsets)
        shape.is_congruent = is_in_order and all(part.is_congruent for part in shape.parts)
        return shape

    def _rearranged(self, type: Type, parts: dict[int, Shape], offsets: list[int]) -> Shape:
        """A struct of `parts`, which are in the order of their offsets."""
        physical = self.types.struct([], type.name)
        shape = Shape(STRUCT, type, physical, [parts[index] for index in range(len(parts))])
        shape.slots = [0] * len(parts)
        for index, part in parts.items():
            if part.kind == ABSENT:
                continue
            offset, name = offsets[index], type.member_names.get(index, "")
            if offset and not physical.members:
                filler = self.types.u32 if offset >= 4 else self.types.floating(16)
                _add_member(physical, filler, "padding", 0)
            shape.slots[index] = len(physical.members)
            if part.kind != SPREAD:
                _add_member(physical, part.physical, name, offset)
                continue
            for lane in range(part.logical.count):
                at = offset + lane * self.sizes.size(part.physical)
                _add_member(physical, part.physical, name and f"{name}_{'xyzw'[lane]}", at)
        self.types.define_struct(physical, physical.members)
        return shape

    def _words(self, type: Type, matrices: _Matrices, aligned: int) -> Shape | None:
        scalars: list[Type] = []
        shape, extent = self._addressed(type, matrices, scalars, {})
        word = self._word(scalars)
        if not scalars:
            return None
        if self.is_uniform:
            if aligned < _FULL_ALIGNMENT or not _is_bounded(type):
                return None
            row = self.types.vector(word if word.width == 32 else self.types.u32, 4)
            shape.physical = self.types.array(row, round_up(extent, 16) // 16)
        elif self.sizes.size(word) > aligned:
            return None
        elif _is_bounded(type):
            shape.physical = self._array_of(word, extent)
        else:
            shape.physical = self.types.runtime_array(word)
        return shape

    def _word(self, scalars: list[Type]) -> Type:
        is_plain = len(scalars) == 1 and _is_expressible(scalars[0])
        return scalars[0] if is_plain else self.types.u32

    def _array_of(self, word: Type, extent: int) -> Type:
        size = self.sizes.size(word)
        return self.types.array(word, round_up(extent, size) // size)

    def _addressed(
        self,
        type: Type,
        matrices: _Matrices,
        scalars: list[Type],
        structs: dict[Type, tuple[Shape, int]],
    ) -> tuple[Shape, int]:
        """The shape of a part within words, and its extent in bytes. Adds to `scalars`."""
        if not self._is_present(type):
            return Shape(ABSENT, type, type, []), 0
        if type in structs:
            return structs[type]
        shape = Shape(WORDS, type, type, [])
        if type.width:
            if type not in scalars:
                scalars.append(type)
            return shape, type.width // 8
        if type.op == op.TypeStruct:
            shape.slots = self._offsets(type)
            extent = 0
            for index, member in enumerate(type.members):
                part, size = self._addressed(member, _Matrices(type, index), scalars, structs)
                shape.parts.append(part)
                extent = max(extent, shape.slots[index] + size)
            structs[type] = (shape, extent)
            return shape, extent
        part, extent = self._addressed(type.element, matrices, scalars, structs)
        stride = self._array_stride(type) if is_array(type) else extent
        if type.op == op.TypeMatrix:
            stride = self._matrix_stride(matrices)
            if matrices.is_row_major:
                scalar = part.slots[0]
                part.slots = [stride]
                stride, extent = scalar, stride * (type.element.count - 1) + scalar
        shape.parts, shape.slots = [part], [stride]
        return shape, stride * max(type.count - 1, 0) + extent

    @property
    def _is_laid_out(self) -> bool:
        """Workgroup memory outside a block is not, so it is packed as C would."""
        type = self._variable.type
        is_block = type.element.decoration(Decoration.Block) is not None
        return is_block or type.space != StorageClass.Workgroup

    def _offsets(self, struct: Type) -> list[int]:
        if not self._is_laid_out:
            return self.types.offsets(struct)[:-1]
        return [
            self._required(struct.member_decorations.get(index), Decoration.Offset, "Offset")
            for index in range(len(struct.members))
        ]

    def _array_stride(self, array: Type) -> int:
        if not self._is_laid_out:
            return self.types.size(array.element)
        return self._required(array.decorations, Decoration.ArrayStride, "ArrayStride")

    def _matrix_stride(self, matrices: _Matrices) -> int:
        return matrices.stride or self._required(None, Decoration.MatrixStride, "MatrixStride")

    def _required(self, decorations: list[Annotation] | None, kind: int, name: str) -> int:
        value = decoration_value(decorations, kind)
        if value < 0:
            message = f"a part of {quoted_name(self._variable)} lacks its {name} decoration"
            raise self.module.invalid(self._variable, message)
        return value


def _is_expressible(type: Type) -> bool:
    """Whether WGSL can have it in a buffer, leaving aside what a struct or an array holds."""
    if type.op == op.TypeVector or type.op == op.TypeMatrix:
        return type.count <= 4 and _is_expressible(type.element)
    if type.op == op.TypeFloat:
        return type.width in (16, 32) and len(type.literals) == 1
    return type.width == 32 or type.op == op.TypeStruct or is_array(type)


def _value_types(module: Module) -> set[Type]:
    """What the module's values are made of, and the arrays whose length it asks for."""
    wholes: set[Type] = set()
    for function in module.functions:
        for inst in function.instructions():
            wholes.update([value.type for value in [inst, *inst.args]])
            if inst.op == op.ArrayLength:
                wholes.add(inst.args[0].type.element.members[-1])
    pending = [type for type in wholes if not type.is_pointer and type.op != op.TypeFunction]
    found = set(pending)
    for type in pending:
        parts = [part for part in type.members if part not in found and not part.is_pointer]
        found.update(parts)
        pending += parts
    return found


def _in_block(types: Types, shapes: list[Shape], words: Type) -> list[Shape]:
    """Only the member of a struct has a length to ask for."""
    block = types.struct([words], "Words")
    block.member_names[0] = "words"
    for shape in shapes:
        shape.physical = words
    return [Shape(WRAPPED, shape.logical, block, [shape]) for shape in shapes]


def _is_bounded(type: Type) -> bool:
    last = type.members[-1] if type.op == op.TypeStruct else type
    return last.op != op.TypeRuntimeArray


def _common_alignment(aligned: int, offset: int) -> int:
    both = aligned | offset
    return both & -both


def _add_member(struct: Type, type: Type, name: str, offset: int) -> None:
    index = len(struct.members)
    struct.members.append(type)
    struct.member_decorations[index] = [Annotation(Decoration.Offset, (offset,))]
    if name:
        struct.member_names[index] = name
