"""LLVM's types as the IR's, checked as they are made."""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import Decoration, FPEncoding
from spirula.input.limits import MAX_INTEGER_WIDTH, MAX_PARAMETERS, MAX_VECTOR_LENGTH
from spirula.ir.module import Module
from spirula.ir.values import Annotation, Type, pack_string, unpack_string
from spirula.llvm.read.opaque_types import handle_type, target_type
from spirula.llvm.read.triples import SPIR64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64


_FLOATS: Final[dict[str, tuple[int, ...]]] = {
    "half": (16,),
    "bfloat": (16, FPEncoding.BFloat16KHR),
    "float": (32,),
    "double": (64,),
}
# The start of a target extension type's name, and the extension that it needs.
_FOREIGN_HANDLES: Final = {
    "spirv.Avc": "SPV_INTEL_device_side_avc_motion_estimation",
    "spirv.VmeImage": "SPV_INTEL_device_side_avc_motion_estimation",
    "spirv.BufferSurface": "SPV_INTEL_vector_compute",
    "spirv.JointMatrix": "SPV_INTEL_joint_matrix",
    "spirv.TaskSequence": "SPV_INTEL_task_sequence",
}
FOREIGN_TYPES: Final = ("fp128", "ppc_fp128", "x86_fp80", "x86_mmx", "x86_amx")


class TypeMaker:
    """Each method refuses a bad type at `source_pos`, which the reader keeps up to date."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._source = module.source
        self._types = module.types
        # `set_target` replaces it, before any type is made.
        self.triple = SPIR64
        self._pointers: dict[int, Type] = {}
        self.source_pos: i64 = 0
        self.has_bytes = False
        self.metadata = self.opaque("metadata")

    def primitive(self, name: str) -> Type:
        """A type that is one keyword, other than an integer or `ptr`."""
        if name in FOREIGN_TYPES:
            message = f"SPIR-V has no type like '{name}'"
            raise self._source.unsupported(self.source_pos, message, "use double or float")
        if name in _FLOATS:
            return self._types.get(op.TypeFloat, [], _FLOATS[name])
        return self._types.void if name == "void" else self.opaque(name)

    def integer(self, width: int) -> Type:
        if width == 0:
            raise self._source.invalid(self.source_pos, "an integer type needs at least one bit")
        if width > MAX_INTEGER_WIDTH:
            message = f"i{width} is wider than the limit of {MAX_INTEGER_WIDTH} bits"
            raise self._source.unsupported(self.source_pos, message, "use an array of words")
        return self._types.boolean if width == 1 else self._types.integer(width)

    def byte(self, width: int) -> Type:
        """LLVM's `bN` is an integer that may hold a pointer, as any of SPIR-V's may."""
        self.has_bytes = True
        return self.integer(width)

    def pointer(self, address_space: int) -> Type:
        found = self._pointers.get(address_space)
        if found is None:
            if address_space not in self.triple.storage_classes:
                raise self._source.unsupported(
                    self.source_pos,
                    f"address space {address_space} has no meaning in SPIR-V",
                    "use 0 (private), 1 (global), 2 (constant), 3 (local) or 4 (generic)",
                )
            found = self._types.untyped_pointer(self.triple.storage_classes[address_space])
            self._pointers[address_space] = found
        return found

    def pointer_to_struct(self, name: str, address_space: int) -> Type:
        """A typed pointer to a named struct, which may stand for an image or another handle."""
        return handle_type(self.module, name) or self.pointer(address_space)

    def vector(self, element: Type, count: int, is_scalable: bool) -> Type:
        if count <= 0 or not (element.width or element.is_pointer):
            message = "a vector holds one or more integers, floats or pointers"
            raise self._source.invalid(self.source_pos, message)
        if is_scalable or count > MAX_VECTOR_LENGTH:
            message = "a scalable vector" if is_scalable else f"a vector of {count} elements"
            help = f"use a fixed length of at most {MAX_VECTOR_LENGTH}"
            raise self._source.unsupported(self.source_pos, f"{message} is not supported", help)
        return self._types.vector(element, count)

    def array(self, element: Type, count: int) -> Type:
        self._check_members([element])
        return self._types.array(element, count)

    def literal_struct(self, members: list[Type], is_packed: bool) -> Type:
        self._check_members(members)
        return self._types.literal_struct(members, is_packed)

    def named_struct(self, name: str, members: list[Type], is_packed: bool) -> Type:
        self._check_members(members)
        struct = self._types.struct(members, name)
        if is_packed:
            struct.decorations = [Annotation(Decoration.CPacked)]
        return struct

    def opaque(self, name: str) -> Type:
        return self._types.get(op.TypeOpaque, [], pack_string(name))

    def function(self, result: Type, parameters: list[Type]) -> Type:
        if len(parameters) > MAX_PARAMETERS:
            message = f"a function has more than {MAX_PARAMETERS} parameters"
            raise self._source.unsupported(self.source_pos, message, "pass them in a struct")
        self._check_members(parameters if result.op == op.TypeVoid else [result, *parameters])
        return self._types.function(result, parameters)

    def target(self, name: str, members: list[Type], numbers: list[int]) -> Type:
        found = target_type(self.module, name, members, numbers)
        if found is None:
            fault = "is not supported with these parameters"
            for prefix, extension in _FOREIGN_HANDLES.items():
                if name.startswith(prefix):
                    fault = f"needs the extension {extension}, which spirula does not support"
            raise self._source.unsupported(
                self.source_pos,
                f"the target extension type '{name}' {fault}",
                "use the types of OpenCL C: images, samplers, events, pipes and queues",
            )
        return found

    def _check_members(self, members: list[Type]) -> None:
        for member in members:
            if not is_value_type(member):
                raise self._source.invalid(
                    self.source_pos, f"no value has the type '{self.spell(member)}'"
                )

    def spell(self, type: Type, depth: int = 0) -> str:
        """`type` much as LLVM writes it, for a diagnostic."""
        if type.op == op.TypeInt or type.op == op.TypeBool:
            return f"i{type.width}"
        if type.op == op.TypeFloat:
            return next(name for name, literals in _FLOATS.items() if literals == type.literals)
        if type.is_pointer:
            space = self.triple.address_space(type.space)
            return f"ptr addrspace({space})" if space else "ptr"
        if type.op == op.TypeOpaque:
            return unpack_string(type.literals)
        if type.name or depth > 2:
            return f"%{type.name}" if type.name else "..."
        parts = [self.spell(member, depth + 1) for member in type.members[:8]]
        parts += ["..."] * (len(type.members) > 8)
        if type.op == op.TypeVector:
            return f"<{type.count} x {parts[0]}>"
        if type.op == op.TypeArray:
            return f"[{type.count} x {parts[0]}]"
        if type.op == op.TypeStruct:
            return f"{{ {', '.join(parts)} }}"
        if type.op == op.TypeFunction:
            return f"{parts[0]} ({', '.join(parts[1:])})"
        from spirula.ir.printer import type_name

        return type_name(type)


def is_value_type(type: Type) -> bool:
    return type.op != op.TypeVoid and type.op != op.TypeFunction
