"""Images, samplers, events and the other handles, in the three ways that LLVM spells them.

They are `target("spirv.Image", float, 1, 0, 0, 0, 0, 0, 0)`, or a typed pointer to an opaque struct
named `opencl.image2d_ro_t` or `spirv.Image._float_1_0_0_0_0_0_0`.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.grammar.enums import AccessQualifier, Dim, Scope
from spirula.ir.module import Module
from spirula.ir.values import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_PLAIN: Final = {
    "Event": op.TypeEvent,
    "DeviceEvent": op.TypeDeviceEvent,
    "Queue": op.TypeQueue,
    "ReserveId": op.TypeReserveId,
    "Sampler": op.TypeSampler,
    "PipeStorage": op.TypePipeStorage,
    "NamedBarrier": op.TypeNamedBarrier,
}
_OPENCL_PLAIN: Final = {
    "event": "Event",
    "clk_event": "DeviceEvent",
    "queue": "Queue",
    "reserve_id": "ReserveId",
    "sampler": "Sampler",
}
_DIMENSIONS: Final = {"image1d": 0, "image2d": 1, "image3d": 2}
_ACCESS: Final = {"wo": AccessQualifier.WriteOnly, "rw": AccessQualifier.ReadWrite}
_SAMPLED_WIDTHS: Final = {"half": 16, "float": 32, "int": 32, "uint": 32, "long": 64, "ulong": 64}
# The largest value of each operand of an image type, from Dim to the access qualifier.
_IMAGE_LIMITS: Final = [6, 2, 1, 1, 2, 41, 2]


def target_type(module: Module, name: str, members: list[Type], numbers: list[int]) -> Type | None:
    """The type `target(name, members..., numbers...)`, if SPIR-V has it."""
    types = module.types
    kind = name.removeprefix("spirv.") if name.startswith("spirv.") else ""
    if kind in _PLAIN:
        return types.get(_PLAIN[kind], [])
    if kind == "Pipe" and len(numbers) == 1 and 0 <= numbers[0] <= AccessQualifier.ReadWrite:
        return types.get(op.TypePipe, [], (numbers[0],))
    if kind in ("Image", "SignedImage", "SampledImage") and _is_image(members, numbers):
        image = types.get(op.TypeImage, members, tuple(numbers))
        return types.get(op.TypeSampledImage, [image]) if kind == "SampledImage" else image
    if kind == "CooperativeMatrixKHR" and len(members) == 1 and len(numbers) == 4:
        is_numeric = members[0].op in (op.TypeInt, op.TypeFloat)
        if not is_numeric or numbers[0] not in (Scope.Workgroup, Scope.Subgroup):
            return None
        shape = [module.constants.number(types.u32, number) for number in numbers]
        return types.get(op.TypeCooperativeMatrixKHR, members, (), shape)
    return None


def _is_image(members: list[Type], numbers: list[int]) -> bool:
    return (
        len(members) == 1
        and members[0].op in (op.TypeVoid, op.TypeInt, op.TypeFloat)
        and len(numbers) == len(_IMAGE_LIMITS)
        and all(0 <= numbers[n] <= limit for n, limit in enumerate(_IMAGE_LIMITS))
    )


def handle_type(module: Module, struct_name: str) -> Type | None:
    """What a typed pointer to the struct of this name stands for, if it is a handle."""
    parts = struct_name.split(".")  # Linking may have added a number as a last part.
    if len(parts) > 1 and parts[0] == "opencl" and parts[1].endswith("_t"):
        return _opencl_type(module, parts[1].removesuffix("_t"))
    if len(parts) > 1 and parts[0] == "spirv":
        return _spirv_type(module, parts[1], parts[2].split("_")[1:] if len(parts) > 2 else [])
    return None


def _opencl_type(module: Module, name: str) -> Type | None:
    if name in _OPENCL_PLAIN:
        return target_type(module, f"spirv.{_OPENCL_PLAIN[name]}", [], [])
    words = name.split("_")
    access = _ACCESS.get(words[-1], AccessQualifier.ReadOnly)
    if words[0] == "pipe":
        return target_type(module, "spirv.Pipe", [], [access])
    if words[0] not in _DIMENSIONS:
        return None
    dimension = Dim.Buffer if "buffer" in words else _DIMENSIONS[words[0]]
    traits = [1 if trait in words else 0 for trait in ("depth", "array", "msaa")]
    numbers = [dimension, *traits, 0, 0, access]
    return target_type(module, "spirv.Image", [module.types.void], numbers)


def _spirv_type(module: Module, kind: str, words: list[str]) -> Type | None:
    types = module.types
    members = []
    if words and words[0] == "void":
        members.append(types.void)
    elif words and words[0] in _SAMPLED_WIDTHS:
        width = _SAMPLED_WIDTHS[words[0]]
        is_float = words[0] in ("half", "float")
        members.append(types.floating(width) if is_float else types.integer(width))
    numbers = words[len(members) :]
    if not all(word.isascii() and word.isdigit() and len(word) < 9 for word in numbers):
        return None
    return target_type(module, f"spirv.{kind}", members, [int(word) for word in numbers])
