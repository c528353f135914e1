"""What CUDA's runtime offers a kernel: `printf`, `assert`, and some things that no target has."""

from __future__ import annotations

import re

from spirula.builtins.cpp_names import source_name
from spirula.builtins.printf import FAILED_ASSERTION
from spirula.grammar import op, opencl_std
from spirula.grammar.enums import BuiltIn, Decoration, StorageClass
from spirula.ir.addresses import CHAINS, add_bytes, byte_offset, origin
from spirula.ir.constants import known_bits
from spirula.ir.types import round_up
from spirula.ir.values import Inst, Type
from spirula.passes.from_llvm.builtin_calls.lowering import Callee, Lowering
from spirula.passes.from_llvm.builtin_calls.work_items import load_built_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ALLOCATION: Final = ("allocating memory in a kernel", "pass a buffer, and divide that up")
_LAUNCH: Final = ("a launch from the device", "launch each kernel from the host")
_GRID: Final = ("a sync of the whole grid", "end the kernel there, and launch another")
# By the start of a function's name.
_REFUSED: Final = {
    "malloc": _ALLOCATION, "free": _ALLOCATION, "_Znw": _ALLOCATION, "_Zna": _ALLOCATION,
    "_Zdl": _ALLOCATION, "_Zda": _ALLOCATION, "cudaLaunch": _LAUNCH, "__cudaCDP": _LAUNCH,
    "cudaGetParameterBuffer": _LAUNCH, "cudaCG": _GRID,
}  # fmt: skip
# The flags, width and precision; the length; and the letter.
_CONVERSION: Final = r"%([-+ #0-9.*]*)(hh|h|ll|l|z|j|t|L|)([a-zA-Z%])"


def classify_cuda_runtime(callee: Callee) -> bool:
    name = callee.name
    if name == "vprintf":
        return callee.accept("i:**", _print)
    if name == "__assertfail":
        return callee.accept("v:**i*z", _fail)
    if name == "__nvvm_reflect":
        return callee.accept("i:*", reflect)
    return not name.startswith("llvm.") and callee.accept(".:+", _undefined)


def _undefined(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    for prefix, (what, help) in _REFUSED.items():
        if callee.name.startswith(prefix):
            raise b.refuse(f"{what} is not supported", help)
    message = f"the function '{source_name(callee.name)[0]}' is declared but not defined"
    raise b.refuse(message, "include the file that defines it")


def reflect(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """A library asks this what it is compiled for."""
    return b.u32(800 if _text_at(args[0]) == "__CUDA_ARCH" else 0)


def _text_at(pointer: Inst) -> str | None:
    variable = origin(pointer)
    if variable.decoration(Decoration.Constant) is None or len(variable.args) != 2:
        return None
    data = bytes([(known_bits(byte) or 0) & 0xFF for byte in variable.args[1].args])
    return data.partition(b"\0")[0].decode("utf-8", "surrogateescape")


def _literal(b: Lowering, text: str) -> Inst:
    """A string, where OpenCL's printf wants one."""
    key = f"string {text}"
    if key not in b.variables:
        data = text.encode("utf-8", "surrogateescape") + b"\0"
        type = b.types.array(b.types.u8, len(data))
        value = b.constants.composite(type, [b.constants.number(b.types.u8, byte) for byte in data])
        b.variables[key] = b.global_variable("text", StorageClass.UniformConstant, type, value)
    return b.variables[key]


def _printf(b: Lowering, format: str, values: list[Inst]) -> None:
    values = [_literal(b, format), *values]
    operands = [b.pointing_at(v, b.types.u8) if v.type.is_pointer else v for v in values]
    b.emit(opencl_std.printf, b.types.u32, operands)


def _print(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """The values lie in a struct, as C promotes them. The result is how many there are."""
    format = _text_at(args[0])
    if format is None:
        raise b.refuse("the format of printf is not known", "pass a string literal")
    stored = _stored_in(b, origin(args[1]))
    values: list[Inst] = []
    offset = 0
    for match in re.finditer(_CONVERSION, format):
        if "*" in match[1]:
            message = f"printf has no width or precision from an argument, as in '{match[0]}'"
            raise b.refuse(message, "write the number in the format")
        if match[3] != "%":
            type = _promoted(b, match[2], match[3])
            offset = round_up(offset, b.types.size(type))
            value = stored.get(offset)
            if value is None or b.types.size(value.type) != b.types.size(type):
                value = b.emit(op.Load, type, [add_bytes(b, args[1], b.u32(offset))])
            values.append(_printed(b, value, type, match[3]))
            offset += b.types.size(type)
    _printf(b, re.sub(_CONVERSION, _in_opencl, format), values)
    return b.u32(len(values))


def _promoted(b: Lowering, length: str, letter: str) -> Type:
    if letter in "aAeEfFgG":
        return b.types.floating(64)
    return b.types.u64 if letter in "sp" or length not in ("", "h", "hh") else b.types.u32


def _in_opencl(match: re.Match[str]) -> str:
    """There, `l` is the only long length, and is for integers."""
    flags, length, letter = match.groups()
    if length not in ("", "h", "hh"):
        length = "l" if letter in "diouxX" else ""
    return f"%{flags}{length}{letter}"


def _stored_in(b: Lowering, variable: Inst) -> dict[int, Inst]:
    """What this block has stored at each offset, since its last call."""
    stored: dict[int, Inst] = {}
    for inst in reversed(b.out):
        if inst.op == op.FunctionCall or inst.op == opencl_std.printf:
            break
        if inst.op == op.Store:
            place, offset = origin(inst.args[0]), 0
            if place.op in CHAINS and all(known_bits(at) is not None for at in place.args[2:]):
                offset = byte_offset(b, place.args[0].type, place.args[2:], b.types.u32).literals[0]
                place = origin(place.args[1])
            if place is variable:
                stored.setdefault(offset, inst.args[1].resolved())
    return stored


def _printed(b: Lowering, value: Inst, type: Type, letter: str) -> Inst:
    if letter == "s":
        return _string(b, value)
    if value.type.is_pointer:
        return value if letter == "p" else b.emit(op.ConvertPtrToU, type, [value])
    value = b.bitcast(value, type)
    # A float need not become a double on its way.
    return value.args[0] if value.op == op.FConvert and value.args[0].type.width == 32 else value


def _string(b: Lowering, pointer: Inst) -> Inst:
    chosen = origin(pointer)
    texts = [_text_at(each) for each in (chosen.args[1:] if chosen.op == op.Select else [chosen])]
    literals = [_literal(b, text) for text in texts if text is not None]
    if len(literals) < len(texts):
        raise b.refuse("printf can only print a string that is a literal", "print it with %c")
    return b.select(chosen.args[0], *literals) if chosen.op == op.Select else literals[0]


def _fail(b: Lowering, callee: Callee, args: list[Inst]) -> Inst | None:
    """Print what CUDA prints, and end the thread."""
    test, file, function = [(_text_at(args[at]) or "?").replace("%", "%%") for at in (0, 1, 3)]
    format = f"{file}:%u: {function}{FAILED_ASSERTION}{test}` failed.\n"
    ids = [load_built_in(b, each) for each in (BuiltIn.WorkgroupId, BuiltIn.LocalInvocationId)]
    places = [b.resize(b.extract(id, axis), b.types.u32) for id in ids for axis in range(3)]
    _printf(b, format, [args[2], *places])
    b.traps.add(callee.function)
    b.out.append(b.call)
    return None
