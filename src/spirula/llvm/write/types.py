"""LLVM's type for each type of the IR. Signs and pointees are forgotten, so many become one."""

from __future__ import annotations

from spirula.builtins.mangling import ADDRESS_SPACES
from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.grammar.enums import Decoration, FPEncoding, StorageClass
from spirula.ir.constants import known_bits
from spirula.ir.module import Module
from spirula.ir.opcodes import TYPE_METADATA
from spirula.ir.types import is_tiny_float
from spirula.ir.values import Type, unpack_string
from spirula.llvm import vocabulary as llvm
from spirula.llvm.write.names import Names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64


_FLOATS: Final = {16: llvm.TYPE_HALF, 32: llvm.TYPE_FLOAT, 64: llvm.TYPE_DOUBLE}
# LLVM's functions are in address space 0.
_ADDRESS_SPACES: Final = {
    **ADDRESS_SPACES,
    StorageClass.Private: 0,
    StorageClass.CodeSectionINTEL: 0,
}
# The name of each target type, and the address space of the pointer that OpenCL has for it.
_NO_POINTER: Final = -1
_HANDLES: Final = {
    op.TypeImage: ("Image", 1),
    op.TypeSampledImage: ("SampledImage", 1),
    op.TypeSampler: ("Sampler", 2),
    op.TypePipe: ("Pipe", 1),
    op.TypePipeStorage: ("PipeStorage", 1),
    op.TypeEvent: ("Event", 0),
    op.TypeDeviceEvent: ("DeviceEvent", 0),
    op.TypeReserveId: ("ReserveId", 0),
    op.TypeQueue: ("Queue", 0),
    op.TypeNamedBarrier: ("NamedBarrier", 3),
    op.TypeCooperativeMatrixKHR: ("CooperativeMatrixKHR", _NO_POINTER),
    op.TypeBufferSurfaceINTEL: ("BufferSurfaceINTEL", _NO_POINTER),
    op.TypeTaskSequenceALTERA: ("TaskSequenceINTEL", _NO_POINTER),
}
_IMAGE_OPERANDS: Final = 7


class LlvmType:
    """`numbers` hold a width, a length, an address space, or whether it is packed or variadic."""

    def __init__(
        self, index: i64, kind: i64, members: list[LlvmType], numbers: list[int], name: str
    ) -> None:
        self.index = index
        self.kind = kind
        self.members = members
        self.numbers = numbers
        self.name = name
        self.is_sized = kind not in (
            llvm.TYPE_VOID,
            llvm.TYPE_OPAQUE,
            llvm.TYPE_METADATA,
            llvm.TYPE_FUNCTION,
        )
        self.has_zero = kind != llvm.TYPE_TARGET or name != "spirv.Image"
        if kind != llvm.TYPE_TARGET:
            for member in members:
                self.is_sized = self.is_sized and member.is_sized
                self.has_zero = self.has_zero and member.has_zero


class TypeTable:
    def __init__(self, module: Module, has_target_types: bool) -> None:
        self._module = module
        self._has_target_types = has_target_types
        # Each follows those that it is made of.
        self.all: list[LlvmType] = []
        self._interned: dict[tuple[object, ...], LlvmType] = {}
        self._struct_names = Names()
        # The types that have been met, and what each became, by their `id`.
        self._sources: list[Type] = []
        self._results: list[LlvmType] = []

    def of(self, type: Type) -> LlvmType:
        """The type of a value. A function, as a value, is a pointer."""
        position = type.id
        if position < len(self._sources) and self._sources[position] is type:
            return self._results[position]
        result = self._convert(type)
        type.id = len(self._sources)
        self._sources.append(type)
        self._results.append(result)
        return result

    def function(self, result: LlvmType, parameters: list[LlvmType], variadic: bool) -> LlvmType:
        return self._get(llvm.TYPE_FUNCTION, [result, *parameters], [int(variadic)])

    def address_space(self, storage_class: int) -> int:
        if storage_class not in _ADDRESS_SPACES:
            from spirula.ir.printer import enumerant_name

            name = enumerant_name("StorageClass", storage_class)
            raise self._refusal(f"the storage class {name}", "use one of OpenCL's")
        return _ADDRESS_SPACES[storage_class]

    def check_stride(self, type: Type, element: Type) -> None:
        """`type` is an array of `element`, or a pointer that steps over such."""
        stride = type.decoration(Decoration.ArrayStride)
        if stride is not None and stride.literals[0] != self._module.types.size(element):
            raise self._refusal("an ArrayStride that is not the element's size", "pad the element")

    def _get(
        self, kind: i64, members: list[LlvmType], numbers: list[int], name: str = ""
    ) -> LlvmType:
        parts: list[object] = [kind, name]
        parts.extend(members)
        parts.extend(numbers)
        key = tuple(parts)
        found = self._interned.get(key)
        if found is None:
            found = self._interned[key] = LlvmType(len(self.all), kind, members, numbers, name)
            self.all.append(found)
        return found

    def _convert(self, type: Type) -> LlvmType:
        opcode = type.op
        if type.is_pointer:
            return self._get(llvm.TYPE_POINTER, [], [self.address_space(type.space)])
        if opcode == op.TypeFunction:
            return self._get(llvm.TYPE_POINTER, [], [0])
        if opcode == op.TypeFloat and not is_tiny_float(type):
            is_brain = type.literals[1:] == (FPEncoding.BFloat16KHR,)
            return self._get(llvm.TYPE_BFLOAT if is_brain else _FLOATS[type.width], [], [])
        if type.width:
            return self._get(llvm.TYPE_INTEGER, [], [type.width])
        if opcode == op.TypeVoid or opcode == TYPE_METADATA:
            return self._get(
                llvm.TYPE_VOID if opcode == op.TypeVoid else llvm.TYPE_METADATA, [], []
            )
        if opcode == op.TypeVector:
            return self._get(llvm.TYPE_VECTOR, [self.of(type.element)], [type.count])
        if opcode in (op.TypeArray, op.TypeRuntimeArray, op.TypeMatrix):
            return self._array(type)
        if opcode == op.TypeStruct:
            return self._struct(type)
        if opcode == op.TypeOpaque:
            name = self._struct_names.claim(unpack_string(type.literals) or "opaque")
            return self._get(llvm.TYPE_OPAQUE, [], [0], name)
        return self._handle(type)

    def _array(self, type: Type) -> LlvmType:
        self.check_stride(type, type.element)
        return self._get(llvm.TYPE_ARRAY, [self.of(type.element)], [type.count])

    def _struct(self, type: Type) -> LlvmType:
        if type.member_decorations:
            self._check_members(type)
        members = [self.of(member) for member in type.members]
        packed = [int(type.decoration(Decoration.CPacked) is not None)]
        # Intrinsics want literal structs. Nested ones could make the text exponentially long.
        if not type.name and all(each.scalar.width or each.is_pointer for each in type.members):
            return self._get(llvm.TYPE_LITERAL_STRUCT, members, packed)
        return self._get(
            llvm.TYPE_STRUCT, members, packed, self._struct_names.claim(type.name or "struct")
        )

    def _check_members(self, struct: Type) -> None:
        from spirula.ir.printer import enumerant_name

        offsets = self._module.types.offsets(struct)
        for index, decorations in struct.member_decorations.items():
            for decoration in decorations:
                if decoration.kind == Decoration.Volatile:
                    raise self._refusal("a member that is Volatile", "mark its accesses instead")
                if decoration.kind != Decoration.Offset:
                    name = enumerant_name("Decoration", decoration.kind)
                    message = f"the decoration {name} of a struct's member is dropped"
                    self._module.warn_at(0, message)
                elif decoration.literals[0] != offsets[index]:
                    raise self._refusal("an Offset that is not OpenCL's", "pad the struct")

    def _handle(self, type: Type) -> LlvmType:
        if type.op not in _HANDLES:
            from spirula.ir.printer import opcode_name

            raise self._refusal(f"Op{opcode_name(type.op)}", "build the module without it")
        name, space = _HANDLES[type.op]
        if space != _NO_POINTER and not self._has_target_types:
            return self._get(llvm.TYPE_POINTER, [], [space])
        described = type.element if type.op == op.TypeSampledImage else type
        numbers = list(described.literals)
        if described.op == op.TypeImage:  # One without an access qualifier is read only.
            numbers = [*numbers, 0][:_IMAGE_OPERANDS]
        for arg in described.args:
            bits = known_bits(arg.resolved())
            if bits is None:
                raise self._refusal(f"a {name} of unknown shape", "give it constants")
            numbers.append(bits & 0xFFFFFFFF)
        members = [self.of(member) for member in described.members]
        return self._get(llvm.TYPE_TARGET, members, numbers, f"spirv.{name}")

    def _refusal(self, what: str, help: str) -> Unsupported:
        return self._module.source.unsupported(0, f"{what} cannot be written as LLVM IR", help)
