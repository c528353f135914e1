"""The table that makes and interns a module's types, and their OpenCL sizes."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration
from spirula.input.limits import MAX_TYPE_DEPTH
from spirula.input.source import Source
from spirula.ir.opcodes import FIRST_VENDOR_OPCODE, TYPE_OPERAND
from spirula.ir.values import Annotation, Inst, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


class Types:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._interned: dict[tuple[object, ...], Type] = {}
        self._integers: dict[int, Type] = {}
        self._pointers: dict[int, dict[Type, Type]] = {}
        self._untyped_pointers: dict[int, Type] = {}
        self._layouts: dict[Type, tuple[int, int]] = {}
        self._offsets: dict[Type, list[int]] = {}
        self.pointer_width = 64
        self.void = _new_type(op.TypeVoid, [], [], ())
        self.boolean = _new_type(op.TypeBool, [], [], ())
        self.u8 = _new_type(op.TypeInt, [], [], (8, 0))
        self.u32 = _new_type(op.TypeInt, [], [], (32, 0))
        self.i32 = _new_type(op.TypeInt, [], [], (32, 1))
        self.u64 = _new_type(op.TypeInt, [], [], (64, 0))
        self.f32 = _new_type(op.TypeFloat, [], [], (32,))
        for made in (self.void, self.boolean, self.u8, self.u32, self.i32, self.u64, self.f32):
            self._interned[tuple([made.op, made.literals, 0, 0])] = made  # noqa: C409

    def get(
        self,
        opcode: i64,
        members: list[Type],
        literals: tuple[int, ...] = (),
        args: list[Inst] | None = None,
        count: int = 0,
        stride: int = 0,
    ) -> Type:
        """Any type but a struct. `count` is an array's length and `stride` its ArrayStride."""
        parts: list[object] = [opcode, literals, count, stride]
        parts.extend(members)
        parts.extend(args or [])
        key = tuple(parts)
        found = self._interned.get(key)
        if found is None:
            found = _new_type(opcode, members, args or [], literals)
            if opcode == op.TypeArray:
                if count >= 1 << 62:
                    raise self._source.unsupported(0, f"an array of {count} elements", "shorten it")
                found.count = count
            if stride:
                found.decorations = [Annotation(Decoration.ArrayStride, (stride,))]
            self._measure_depth(found)
            self._interned[key] = found
        return found

    def integer(self, width: int, signed: bool = False) -> Type:
        key = -width if signed else width
        found = self._integers.get(key)
        if found is None:
            found = self._integers[key] = self.get(op.TypeInt, [], (width, 1 if signed else 0))
        return found

    def floating(self, width: int) -> Type:
        return self.get(op.TypeFloat, [], (width,))

    @property
    def size_t(self) -> Type:
        return self.u64 if self.pointer_width == 64 else self.u32

    def vector(self, element: Type, count: int) -> Type:
        return self.get(op.TypeVector, [element], (count,))

    def shaped_like(self, shape: Type, scalar: Type) -> Type:
        """`scalar`, or a vector of it if `shape` is a vector."""
        return self.vector(scalar, shape.count) if shape.op == op.TypeVector else scalar

    def matrix(self, column: Type, columns: int) -> Type:
        return self.get(op.TypeMatrix, [column], (columns,))

    def array(self, element: Type, count: int, stride: int = 0) -> Type:
        return self.get(op.TypeArray, [element], (), None, count, stride)

    def runtime_array(self, element: Type, stride: int = 0) -> Type:
        return self.get(op.TypeRuntimeArray, [element], (), None, 0, stride)

    def pointer(self, space: int, pointee: Type) -> Type:
        # Passes ask for one of these per access, so they skip the general key.
        known = self._pointers.get(space)
        if known is None:
            known = self._pointers[space] = {}
        found = known.get(pointee)
        if found is None:
            found = known[pointee] = self.get(op.TypePointer, [pointee], (space,))
        return found

    def untyped_pointer(self, space: int) -> Type:
        found = self._untyped_pointers.get(space)
        if found is None:
            found = self._untyped_pointers[space] = self.get(op.TypeUntypedPointerKHR, [], (space,))
        return found

    def function(self, result: Type, parameters: list[Type]) -> Type:
        return self.get(op.TypeFunction, [result, *parameters])

    def struct(self, members: list[Type], name: str = "") -> Type:
        """A new struct, distinct from every other."""
        made = _new_type(op.TypeStruct, [], [], ())
        made.name = name
        self.define_struct(made, members)
        return made

    def define_struct(self, struct: Type, members: list[Type]) -> None:
        """Give members to a struct that was made empty, so that they can point back at it."""
        struct.members = members
        self._measure_depth(struct)

    def literal_struct(self, members: list[Type], packed: bool = False) -> Type:
        """The one nameless struct of these members."""
        parts: list[object] = [op.TypeStruct, packed]
        parts.extend(members)
        key = tuple(parts)
        found = self._interned.get(key)
        if found is None:
            found = self._interned[key] = self.struct(members)
            if packed:
                found.decorations = [Annotation(Decoration.CPacked)]
        return found

    def with_members(self, original: Type, members: list[Type]) -> Type:
        """A type like `original`, made of other members. A struct is copied anew each time."""
        if original.op != op.TypeStruct:
            stride = original.decoration(Decoration.ArrayStride)
            count = original.count if original.op == op.TypeArray else 0
            step = stride.literals[0] if stride else 0
            return self.get(original.op, members, original.literals, original.args, count, step)
        copy = self.struct(members, original.name)
        copy.decorations = original.decorations
        copy.member_names = dict(original.member_names)
        copy.member_decorations = dict(original.member_decorations)
        return copy

    def operand(self, type: Type) -> Inst:
        """`type` in the form of an argument, whose `.type` it is."""
        if type.operand is None:
            type.operand = Inst(TYPE_OPERAND, type, [])
        return type.operand

    def all_interned(self) -> list[Type]:
        """Every type made so far but named structs, which lets a pass see that it has no work."""
        return list(self._interned.values())

    def size(self, type: Type) -> int:
        """Bytes from one element of an array to the next, in OpenCL's layout."""
        return self._layout(type)[0]

    def alignment(self, type: Type) -> int:
        return self._layout(type)[1]

    def offsets(self, struct: Type) -> list[int]:
        """The offset of each member in OpenCL's layout, and last the end of the members."""
        if struct in self._offsets:
            return self._offsets[struct]
        packed = struct.decoration(Decoration.CPacked) is not None
        offsets = []
        end = 0
        for member in struct.members:
            size, alignment = self._layout(member)
            offsets.append(end if packed else round_up(end, alignment))
            end = offsets[-1] + size
        offsets.append(end)
        self._offsets[struct] = offsets
        return offsets

    def _layout(self, type: Type) -> tuple[int, int]:
        if type in self._layouts:
            return self._layouts[type]
        if type.op == op.TypeStruct:
            alignment = 1
            if type.decoration(Decoration.CPacked) is None:
                for member in type.members:
                    alignment = max(alignment, self.alignment(member))
            size = round_up(self.offsets(type)[-1], alignment)
        elif type.op == op.TypeArray:
            size, alignment = self._layout(type.element)
            size *= type.count
        elif type.op == op.TypeVector:
            size = alignment = _power_of_two_bytes(type.count * self._bits(type.element))
        else:
            bits = self._bits(type)
            alignment = min(_power_of_two_bytes(bits), 8)
            size = round_up((bits + 7) // 8, alignment)
        self._layouts[type] = (size, alignment)
        return size, alignment

    def _bits(self, scalar: Type) -> int:
        """Images, events and the like take the room of a pointer."""
        return scalar.width or self.pointer_width

    def _measure_depth(self, type: Type) -> None:
        for member in type.members:
            type.depth = max(type.depth, member.depth + 1)
        if type.depth > MAX_TYPE_DEPTH:
            message = f"a type is nested more than {MAX_TYPE_DEPTH} deep"
            raise self._source.unsupported(0, message, "flatten the type")


def nested_types(type: Type) -> list[Type]:
    """It and all that it is made of or points at, each once: the paths to them can be many."""
    found = [type]
    seen = {type}
    for whole in found:
        for member in whole.members:
            if member not in seen:
                seen.add(member)
                found.append(member)
    return found


def is_tiny_float(type: Type) -> bool:
    """LLVM has no float of eight bits or fewer, and holds one in an integer."""
    return type.op == op.TypeFloat and type.width <= 8


def is_vendor_composite(type: Type) -> bool:
    """A cooperative matrix or vector, say."""
    return type.op >= FIRST_VENDOR_OPCODE and len(type.members) == 1


def round_up(value: int, multiple: int) -> int:
    return (value + multiple - 1) // multiple * multiple


def _power_of_two_bytes(bits: int) -> int:
    return 1 << ((bits + 7) // 8 - 1).bit_length()


def _new_type(
    opcode: i64, members: list[Type], args: list[Inst], literals: tuple[int, ...]
) -> Type:
    type = Type(opcode, members, args, literals)
    if opcode == op.TypeBool:
        type.width = 1
    elif opcode in (op.TypeInt, op.TypeFloat):
        type.width = literals[0]
        type.signed = opcode == op.TypeInt and literals[1] != 0
    elif opcode in (op.TypeVector, op.TypeMatrix):
        type.count = literals[0]
    elif opcode in (op.TypePointer, op.TypeUntypedPointerKHR):
        type.space = literals[0]
    return type


def is_alike(one: Type, other: Type) -> bool:
    """Whether two types are one to LLVM, which does not know what a pointer points at."""
    if one.is_pointer and other.is_pointer:
        return one.space == other.space
    return one is other or (one.op == op.TypePipe and other.op == op.TypePipe)
