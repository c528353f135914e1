"""Checks the functions that a module imports by an intrinsic's name.

SPIR-V lets an import have any type, and LLVM fixes that of each of its intrinsics. So one is
written only if its type is known to be right, LLVM has none like it, or the user vouches for it.
"""

from __future__ import annotations

from spirula.builtins.intrinsics import INTRINSICS
from spirula.builtins.rows import ANY, BITS, FLOAT, fits, letters
from spirula.grammar import op
from spirula.ir.constants import known_bits
from spirula.ir.module import Function, Module, addressed_functions
from spirula.ir.types import is_tiny_float
from spirula.ir.values import Inst, Type
from spirula.passes.to_llvm.builtin_calls.names import intrinsic_suffix
from spirula.passes.to_llvm.builtin_calls.speller import symbol_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# The kind and the shape of the overloaded ones. A bool is an immediate, and `.` is a byte.
_OVERLOADED: Final = {
    **{
        row.name: (FLOAT if row.kind == FLOAT else BITS, row.shape.replace("+", "b"))
        for row in INTRINSICS
        if not row.name.startswith("spv.")
    },
    "bitreverse": (BITS, "T:T"),
    "bswap": (BITS, "T:T"),
    "canonicalize": (FLOAT, "T:T"),
    "fshl": (BITS, "T:TTT"),
    "fshr": (BITS, "T:TTT"),
    "maximum": (FLOAT, "T:TT"),
    "memcpy": (ANY, "v:**zb"),
    "memmove": (ANY, "v:**zb"),
    "memset": (ANY, "v:*.zb"),
    "minimum": (FLOAT, "T:TT"),
    "powi": (FLOAT, "T:Tz"),
}
# The widths of the result and the parameters of those that are not overloaded. Void has none.
_FIXED: Final[dict[str, list[int]]] = {
    "assume": [0, 1],
    "debugtrap": [0],
    "donothing": [0],
    "readcyclecounter": [64],
    "readsteadycounter": [64],
    "trap": [0],
}
# What follows `llvm.` in the names of the intrinsics of LLVM 19 to 23.
_FAMILIES: Final = (
    "aarch64 abs acos addressofreturnaddress adjust alloc allow amdgcn annotation arithmetic arm "
    "asin assume atan atan2 bitreverse bpf bswap call callbr canonicalize ceil clear_cache clmul "
    "codeview convert copysign coro cos cosh ctlz ctpop cttz dbg debugtrap donothing dx eh exp "
    "exp10 exp2 expect experimental fabs fake floor flt fma fmuladd fptosi fptoui fptrunc "
    "frameaddress frexp fshl fshr gcread gcroot gcwrite get hexagon hwasan icall init instrprof "
    "invariant is launder ldexp lifetime llrint llround load localaddress localescape "
    "localrecover log log10 log2 loongarch loop lrint lround masked matrix maximum maximumnum "
    "maxnum memcpy memmove memset minimum minimumnum minnum mips modf nearbyint nvvm objc "
    "objectsize pcmarker pow powi ppc prefetch preserve protected pseudoprobe ptr ptrauth ptrmask "
    "public r600 read_register read_volatile_register readcyclecounter readsteadycounter reloc "
    "reset returnaddress rint riscv round roundeven s390 sadd scmp sdiv seh set sideeffect sin "
    "sincos sincospi sinh smax smin smul sponentry spv sqrt ssa sshl ssub stackaddress stackguard "
    "stackprotector stackrestore stacksave start stepvector strip swift tan tanh test thread "
    "threadlocal trap trunc type uadd ubsantrap ucmp udiv umax umin umul ushl usub va_copy va_end "
    "va_start var ve vector vp vscale wasm write_register x86 xcore xray cond looptrap "
    "pdep pext structured write_volatile_register"
)


def check_intrinsics(module: Module, allowed: list[str]) -> None:
    """`allowed` has the prefixes of the names that the user vouches for."""
    families = set(_FAMILIES.split())
    intrinsics: dict[Inst, str] = {}
    for function in module.functions:
        symbol = symbol_of(function)
        if function.blocks or not symbol.startswith("llvm."):
            continue
        intrinsics[function] = symbol
        is_vouched_for = any(symbol.startswith(prefix) for prefix in allowed)
        is_known = _check_type(module, function, symbol)
        if not is_known and not is_vouched_for and symbol.split(".")[1] in families:
            message = f"the type that LLVM requires of the import '{symbol}' is not known"
            help = "if it is right, use spirula-llvm-spirv -r --spirv-allow-unknown-intrinsics"
            raise module.unsupported(function, message, help)
    _check_uses(module, intrinsics)


def _check_type(module: Module, function: Function, symbol: str) -> bool:
    """Refuse a wrong type. Returns whether the right one is known."""
    types = function.type.members
    name = symbol.removeprefix("llvm.")
    stem, suffixes = _split_overloaded(symbol)
    if name in _FIXED:
        is_plain = all(type.op in (op.TypeVoid, op.TypeBool, op.TypeInt) for type in types)
        is_right = is_plain and [type.width for type in types] == _FIXED[name]
    elif not stem or suffixes[0].endswith("bf16"):  # `fits` knows only IEEE's floats.
        return False
    else:
        is_right = _has_shape(stem, types) and suffixes == [
            intrinsic_suffix(types[position]) for position in _named_positions(stem)
        ]
    if not is_right:
        raise module.invalid(function, f"the import '{symbol}' does not have that intrinsic's type")
    return True


def _split_overloaded(symbol: str) -> tuple[str, list[str]]:
    """The key of `_OVERLOADED` and the suffixes that follow it, or an empty key."""
    words = symbol.split(".")[1:]
    for length in (1, 2):
        stem = ".".join(words[:length])
        if stem in _OVERLOADED and len(words) - length == len(_named_positions(stem)):
            # With typed pointers `p1` was `p1i8`, which LLVM renames as it reads.
            return stem, [w.removesuffix("i8") if w[:1] == "p" else w for w in words[length:]]
    return "", []


def _named_positions(stem: str) -> list[int]:
    """Which members of the signature have their type in the name."""
    shape = letters(_OVERLOADED[stem][1])
    return [at for at, letter in enumerate(shape) if letter in "*zI" or at == shape.find("T")]


def _has_shape(stem: str, types: list[Type]) -> bool:
    kind, shape = _OVERLOADED[stem]
    if not fits(shape, kind, types) or is_tiny_float(types[0].scalar):
        return False
    if stem == "memset":
        return types[2].op == op.TypeInt and types[2].width == 8
    return stem != "bswap" or types[0].scalar.width % 16 == 0


def _check_uses(module: Module, intrinsics: dict[Inst, str]) -> None:
    taken = addressed_functions(module)
    with_immediate = {each for each, symbol in intrinsics.items() if _ends_in_immediate(symbol)}
    for function in module.functions:
        for inst in function.instructions():
            operands = inst.args
            if inst.op == op.FunctionCall:
                callee, operands = operands[0], operands[1:]
                if callee in with_immediate and known_bits(operands[-1]) is None:
                    message = f"the last argument of '{intrinsics[callee]}' is not a constant"
                    raise module.invalid(inst, message)
            taken.update([value for value in operands if value.op == op.Function])
    for intrinsic, symbol in intrinsics.items():
        if intrinsic in taken:
            message = f"the intrinsic '{symbol}' has no address in LLVM"
            raise module.unsupported(intrinsic, message, "wrap it in a function of your own")


def _ends_in_immediate(symbol: str) -> bool:
    stem, _ = _split_overloaded(symbol)
    return bool(stem) and _OVERLOADED[stem][1].endswith("b")
