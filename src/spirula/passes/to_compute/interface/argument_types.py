"""The type of each value that a kernel takes, and of each buffer's elements, for a host to check.

The source's name for a type is the best witness, since the IR has neither signs nor pointees. Where
there is no name, or it is a struct's, the kernel's accesses tell.
"""

from __future__ import annotations

from spirula.grammar import op
from spirula.ir.addresses import CHAINS
from spirula.ir.module import Function
from spirula.ir.types import Types
from spirula.ir.values import Inst, Type
from spirula.passes.common.chains import accessed_type, is_address, is_union
from spirula.passes.to_compute.interface.kernels import (
    BUFFER,
    VALUE,
    Argument,
    Interface,
    copied_type,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_INTEGER_BYTES: Final = {"char": 1, "short": 2, "int": 4, "long": 8, "longlong": 8}
_FLOAT_BYTES: Final = {"half": 2, "float": 4, "double": 8}
# What is left of clang's spellings without these is a word such as "uint" or "float4".
_RESPELLINGS: Final = (
    ("unsigned ", "u"), ("signed ", ""), ("_Atomic(", ""), ("atomic_", ""),
    (" __attribute__((ext_vector_type(", ""), (")", ""),
    ("long long", "long"), ("__half", "half"), ("bool", "uchar"),
)  # fmt: skip
# Structs can share members so that a description is exponentially long.
_MOST_PARTS: Final = 1024


def find_argument_types(interface: Interface) -> None:
    types, is_cuda = interface.module.types, interface.module.is_cuda
    for kernel in interface.kernels:
        unnamed: list[Argument] = []
        for argument in kernel.arguments:
            if argument.kind == VALUE:
                type = copied_type(argument.parameter) or argument.parameter.type
                named = _named_type(argument.type_name, is_cuda)
                is_right = named is not None and named["size"] == argument.size
                argument.type = named if is_right else _Describer(types).describe(type)
            elif argument.kind == BUFFER and _pointee(argument) != "void":
                argument.type = _named_type(_pointee(argument), is_cuda)
                if argument.type is None:
                    unnamed.append(argument)
        if unnamed:
            uses = _Uses(kernel.entry.function, unnamed)
            for argument in unnamed:
                element = uses.element(argument, is_cuda)
                argument.type = None if element is None else _Describer(types).describe(element)


def _pointee(argument: Argument) -> str:
    return argument.type_name.removesuffix("*").removeprefix("const ").removeprefix("volatile ")


def _struct_name(argument: Argument) -> str:
    return _pointee(argument).removeprefix("struct ").removeprefix("union ")


def _named_type(name: str, is_cuda: bool) -> dict[str, object] | None:
    """A scalar or a vector. OpenCL pads a vector of three, and CUDA does not."""
    for spelling, short in _RESPELLINGS:
        name = name.replace(spelling, short)
    word = name.rstrip("0123456789")
    scalar: dict[str, object]
    if word in _FLOAT_BYTES:
        size = _FLOAT_BYTES[word]
        scalar = {"kind": "float", "size": size}
    elif word.removeprefix("u") in _INTEGER_BYTES:
        size = _INTEGER_BYTES[word.removeprefix("u")]
        scalar = {"kind": "int", "size": size, "signed": word in _INTEGER_BYTES}
    else:
        return None
    if word == name:
        return scalar
    if name[len(word) :] not in ("2", "3", "4", "8", "16"):
        return None
    count = int(name[len(word) :])
    room = 4 if count == 3 and not is_cuda else count
    return {"kind": "vector", "size": size * room, "count": count, "element": scalar}


class _Uses:
    """The types by which a kernel steps through each parameter, and those that it accesses."""

    def __init__(self, function: Function, arguments: list[Argument]) -> None:
        self._steps: dict[Inst, list[Type]] = {each: [] for each in function.parameters}
        self._scalars: dict[Inst, set[Type]] = {each: set() for each in function.parameters}
        self._origins = {each: each for each in function.parameters if is_address(each.type)}
        # A step by the struct that an argument's type names settles it.
        self._unsettled = {each.parameter: _struct_name(each) for each in arguments}
        for block in function.blocks:
            if self._unsettled:
                for phi in block.phis:
                    self._visit(phi)
                for inst in block.body:
                    self._visit(inst)

    def _visit(self, inst: Inst) -> None:
        origins = self._origins
        if inst.op == op.Load or inst.op == op.Store:
            if inst.args[0] in origins:
                self._scalars[origins[inst.args[0]]].add(accessed_type(inst).scalar)
        elif is_address(inst.type):
            for arg in inst.args:
                if arg in origins:
                    origins[inst] = origins[arg]
            if inst.op in CHAINS and inst.args[1] in self._steps:
                parameter, type = inst.args[1], inst.args[0].type
                self._steps[parameter].append(type)
                name = self._unsettled.get(parameter)
                if name and type.op == op.TypeStruct and _is_called(type, name):
                    del self._unsettled[parameter]

    def element(self, argument: Argument, is_cuda: bool) -> Type | None:
        steps = self._steps[argument.parameter]
        name = _struct_name(argument)
        # NVPTX IR may have no names, and CUDA's code often casts its buffers to vectors.
        is_only = len(set(steps)) == 1 and not is_cuda
        for type in steps:
            is_named = _is_called(type, name) if name else is_only
            if type.op == op.TypeStruct and is_named:
                return type
        scalars = list(self._scalars[argument.parameter])
        if len(scalars) != 1 or scalars[0].width < 16:
            return None
        # LLVM copies any small struct as one integer.
        is_sure = scalars[0].op == op.TypeFloat or (not name and scalars[0] in steps)
        return scalars[0] if is_sure else None


def _is_called(struct: Type, name: str) -> bool:
    """clang numbers the instances of a template, as in `struct.Pair.3` for `Pair<int>`."""
    own = struct.name.partition(".")[2]
    return own == name or (name.endswith(">") and own.partition(".")[0] == name.partition("<")[0])


class _Describer:
    def __init__(self, types: Types) -> None:
        self._types = types
        self._room = _MOST_PARTS

    def describe(self, type: Type) -> dict[str, object]:
        described: dict[str, object] = {"kind": "opaque", "size": self._types.size(type)}
        self._room -= len(type.members)
        if type.width in (1, 8, 16, 32, 64):
            if type.op != op.TypeFloat:
                described["kind"] = "int"
            elif type.width > 8 and len(type.literals) == 1:  # A second one names an encoding.
                described["kind"] = "float"
        elif self._room < 0 or is_union(type):
            pass
        elif type.op == op.TypeVector or type.op == op.TypeArray:
            described["kind"] = "vector" if type.op == op.TypeVector else "array"
            described["count"] = type.count
            described["element"] = self.describe(type.element)
        elif type.op == op.TypeStruct:
            offsets = self._types.offsets(type)
            described["kind"] = "struct"
            described["members"] = [
                {"offset": offsets[at], "type": self.describe(member)}
                for at, member in enumerate(type.members)
            ]
        return described
