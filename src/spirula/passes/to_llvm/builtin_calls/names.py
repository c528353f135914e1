"""How the types of a builtin's parameters are written in its name.

SPIR-V's integers have no sign and its pointers no qualifiers, so a string of letters supplies
them, one for each parameter. The last letter stands for all further parameters.

    s u  signed, unsigned                 A a  a pointer to a volatile atomic
    K k  a pointer to const               * +  a pointer to void, to const void
    V v  a pointer to volatile            o c  a memory_order, a memory_scope

Of each pair on the left, and of `A a`, the first is signed.
"""

from __future__ import annotations

from spirula.builtins.mangling import ADDRESS_SPACES, Layers
from spirula.grammar import op
from spirula.grammar.enums import FPEncoding
from spirula.ir.constants import known_bits
from spirula.ir.values import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# By width: the name, and the letters of the signed and the unsigned type.
_INTEGERS: Final = {8: ("char", "ch"), 16: ("short", "st"), 32: ("int", "ij"), 64: ("long", "lm")}
_FLOATS: Final = {16: ("half", "Dh"), 32: ("float", "f"), 64: ("double", "d")}
_QUALIFIERS: Final = {"K": "K", "k": "K", "+": "K", "V": "V", "v": "V", "A": "V", "a": "V"}
_ENUMERATIONS: Final = {"o": "12memory_order", "c": "12memory_scope"}


def address_space(pointer: Type) -> int:
    return ADDRESS_SPACES.get(pointer.space, 0)


def is_opencl_number(type: Type) -> bool:
    """Whether OpenCL C has this scalar or vector."""
    scalar = type.scalar
    if type.lanes not in (1, 2, 3, 4, 8, 16):
        return False
    if scalar.op == op.TypeFloat:
        return scalar.width in _FLOATS and len(scalar.literals) == 1
    return scalar.op == op.TypeInt and scalar.width in _INTEGERS


def source_name(type: Type, is_signed: bool) -> str:
    """`uint4`, as it stands in `convert_uint4` and in a `_R` suffix."""
    scalar = type.scalar
    lanes = str(type.count) if type.op == op.TypeVector else ""
    if scalar.op == op.TypeInt:
        name = _INTEGERS[scalar.width][0] if scalar.width in _INTEGERS else f"i{scalar.width}"
        return ("" if is_signed else "u") + name + lanes
    if scalar.op == op.TypeFloat and is_opencl_number(scalar):
        return _FLOATS[scalar.width][0] + lanes
    if scalar.op == op.TypeBool:
        return "bool" + lanes
    return "".join(parameter_layers(type, "s", None, False))


def intrinsic_suffix(type: Type) -> str:
    """`v4i32`, as it stands in the name of an overloaded intrinsic."""
    if type.op == op.TypeVector:
        return f"v{type.count}{intrinsic_suffix(type.element)}"
    if type.is_pointer:
        return f"p{address_space(type)}"
    if type.op == op.TypeFloat:
        return f"f{type.width}" if len(type.literals) == 1 else "bf16"
    return f"i{type.width}"


def parameter_layers(type: Type, letter: str, pointee: Type | None, is_opencl: bool) -> Layers:
    """A parameter's type, for `mangle`. `pointee` stands in for what a pointer points at."""
    if letter in _ENUMERATIONS:
        return (_ENUMERATIONS[letter],)
    is_signed = letter in "sKVA"
    if type.op == op.TypeArray:  # As in C, though the array itself is passed.
        return ("P", *_layers(type.element, is_signed, is_opencl))
    if type.op == op.TypePointer and type.element.op == op.TypeFunction:
        return ("U13block_pointerFvvE",)
    if not type.is_pointer:
        return _layers(type, is_signed, is_opencl)
    outer = _pointer_layers(address_space(type), _QUALIFIERS.get(letter, ""))
    if letter in "*+":
        return (*outer, "v")
    if pointee is None and not type.members:
        return (*outer, "c")
    inner = _layers(pointee or type.element, is_signed, is_opencl)
    return (*outer, "U7_Atomic", *inner) if letter in "Aa" else outer + inner


def _pointer_layers(space: int, qualifier: str) -> Layers:
    qualifiers = (f"U3AS{space}" if space else "") + qualifier
    return ("P", qualifiers) if qualifiers else ("P",)


def _layers(type: Type, is_signed: bool, is_opencl: bool) -> Layers:
    if type.op == op.TypeInt:
        if type.width not in _INTEGERS:
            return (f"D{'B' if is_signed else 'U'}{type.width}_",)
        return (_INTEGERS[type.width][1][0 if is_signed else 1],)
    if type.op == op.TypeFloat:
        if is_opencl_number(type):
            return (_FLOATS[type.width][1],)
        if type.literals == (16, FPEncoding.BFloat16KHR):
            return ("DF16b",)
        return _named("_".join(["__spirv_Float", *[str(number) for number in type.literals]]))
    if type.op in (op.TypeBool, op.TypeVoid):
        return ("b",) if type.op == op.TypeBool else ("v",)
    if type.op in (op.TypeVector, op.TypeArray, op.TypeMatrix):
        layer = f"{'Dv' if type.op == op.TypeVector else 'A'}{type.count}_"
        return (layer, *_layers(type.element, is_signed, is_opencl))
    if type.is_pointer:  # The pointee is left out, since a pointer may lead back to itself.
        return (*_pointer_layers(address_space(type), ""), "c")
    if type.op == op.TypeStruct:
        name = type.name.removeprefix("struct.").removeprefix("class.")
        return _named(name if name.isascii() and name.isidentifier() else "structtype")
    return _handle_layers(type, is_opencl)


def _named(name: str) -> Layers:
    return (f"{len(name)}{name}",)


def _handle_layers(type: Type, is_opencl: bool) -> Layers:
    """An `ocl_` object is spelled as its name, a `__spirv_` one as a pointer to its name."""
    from spirula.builtins.runtime import OPAQUE_TYPES
    from spirula.grammar.instructions import INSTRUCTIONS

    if is_opencl:
        for opcode, _, name, _ in OPAQUE_TYPES:
            if opcode == type.op:
                return _named(name)
        if type.op == op.TypeImage:
            return _named(f"ocl_{image_name(type)}")
    form = type.element if type.op == op.TypeSampledImage else type
    parts = [source_name(member, True) if member.width else "void" for member in form.members]
    parts += [str(number) for number in form.literals]
    parts += [str(known_bits(value) or 0) for value in form.args]
    if form.op == op.TypeImage and len(form.literals) == 6:
        parts.append("0")
    name = "__spirv_" + INSTRUCTIONS[type.op][0].removeprefix("Type")
    is_global = form.op in (op.TypeImage, op.TypePipe, op.TypeCooperativeMatrixKHR)
    space = 1 if is_global else 2 if type.op == op.TypeSampler else 0
    return _pointer_layers(space, "") + _named(f"{name}__{'_'.join(parts)}" if parts else name)


def image_name(image: Type) -> str:
    """`image2d_ro`, or nothing if OpenCL C has no such type."""
    from spirula.builtins.runtime import ACCESSES, IMAGE_TYPES

    literals = image.literals
    wanted = (literals[0], literals[1] & 1, literals[2], literals[3])
    access = literals[6] if len(literals) > 6 else 0
    for name, form in IMAGE_TYPES.items():
        if form == wanted:
            return f"{name}_{list(ACCESSES)[access]}"
    return ""
